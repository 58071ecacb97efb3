//! Finds credentials in free text by their form alone.

use std::ops::Range;

use super::assignments::assignments;
use super::spelling::word_starts;
use super::{commands, looks};

/// How well-known tokens begin, and the fewest characters that follow.
const TOKEN_STARTS: &[(&str, usize)] = &[
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("AGE-SECRET-KEY-", 20),
    ("GOCSPX-", 20),
    // Gzip in base64, which cannot be looked into.
    ("H4sI", 20),
    ("SG.", 40),
    ("dapi", 32),
    ("dckr_pat_", 20),
    ("dop_v1_", 40),
    ("ghp_", 20),
    ("gho_", 20),
    ("ghr_", 20),
    ("ghs_", 20),
    ("ghu_", 20),
    ("github_pat_", 20),
    ("glpat-", 16),
    ("glrt-", 16),
    ("hf_", 30),
    ("hvs.", 20),
    ("npm_", 30),
    ("pul-", 40),
    ("pypi-", 50),
    ("rk_live_", 10),
    ("shpat_", 30),
    ("sk-", 32),
    ("sk_live_", 10),
    ("sk_test_", 10),
    ("whsec_", 20),
    ("xapp-", 20),
    ("xoxa-", 10),
    ("xoxb-", 10),
    ("xoxp-", 10),
    ("xoxs-", 10),
    ("ya29.", 20),
];
/// What follows these is a credential, up to the end of the word.
const LEAD_INS: &[&str] = &[
    "Bearer ",
    "bearer ",
    "Basic ",
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    "webhook.office.com/webhookb2/",
    "events.pagerduty.com/integration/",
    "hooks.zapier.com/hooks/catch/",
    "atlasv1.",
];

pub(super) const SHORTEST_TOKEN: usize = 14;

pub(super) type Found<'a> = &'a mut dyn FnMut(Range<usize>);

pub(super) fn find(text: &str, found: Found<'_>) {
    let bytes = text.as_bytes();
    let mut done = 0;
    for at in word_starts(bytes) {
        if at >= done
            && let Some(range) = token(&text[at..])
        {
            done = at + range.end;
            found(at + range.start..done);
        }
    }
    // No command line is in a URN, and a large stack shows many.
    if bytes.contains(&b' ') || bytes.contains(&b':') && !text.starts_with("urn:") {
        commands::find(text, found);
    }
    if bytes.contains(&b'@') {
        url_passwords(text, found);
    }
    if bytes.iter().any(|byte| matches!(byte, b' ' | b'=' | b'"' | b'\'' | b'>' | b'\n')) {
        private_keys(text, found);
        assignments(text, &mut |class, value| {
            if class.hides(&text[value.clone()]) {
                found(value);
            }
        });
    }
}

/// The credential that `text` begins with, or that its first words announce.
pub(super) fn token(text: &str) -> Option<Range<usize>> {
    const LONGEST: usize = 8192;
    const LONGEST_NAME: usize = 256;
    let bytes = text.as_bytes();
    let run = |from: usize, extra: &[u8]| {
        let rest = bytes[from..].iter().take(LONGEST);
        from + rest.take_while(|byte| byte.is_ascii_alphanumeric() || extra.contains(byte)).count()
    };
    match bytes {
        _ if bytes.len() < SHORTEST_TOKEN => None,
        [b'e', b'y', b'J', ..] => {
            let end = run(0, b"-_.");
            (end >= LONGEST_NAME * 4 || text[..end].matches('.').count() >= 2).then_some(0..end)
        }
        // A Microsoft Entra client secret.
        [_, _, _, b'7' | b'8', b'Q', b'~', ..] => Some(0..run(0, b"-_.~")),
        [first, second, ..] if may_start_token(*first, *second) => {
            if let Some(lead_in) = LEAD_INS.iter().find(|lead_in| text.starts_with(**lead_in)) {
                let range = lead_in.len()..run(lead_in.len(), b"-_.~+/=@");
                let word = &text[range.clone()];
                return (word.len() >= 8 && (word.len() >= 24 || looks::is_unlike_prose(word))).then_some(range);
            }
            let (start, fewest) = TOKEN_STARTS.iter().find(|(start, _)| text.starts_with(start))?;
            let end = run(
                start.len(),
                if *start == "H4sI" {
                    b"+/="
                } else if start.ends_with('.') {
                    b"-_."
                } else {
                    b"-_"
                },
            );
            let tail = &text[start.len()..end];
            // Names can begin the same way, but are made of short words.
            let is_generated = tail.len() >= LONGEST_NAME
                || tail.split(['-', '_']).any(|part| part.len() >= 16 || part.len() == tail.len())
                || (start.len() > 4 && looks::is_unlike_prose(tail));
            (tail.len() >= *fewest && is_generated).then_some(0..end)
        }
        _ => None,
    }
}

/// Spares nearly every word the walk through both tables.
fn may_start_token(first: u8, second: u8) -> bool {
    const fn with(mut pairs: [u128; 128], start: &str) -> [u128; 128] {
        pairs[start.as_bytes()[0] as usize] |= 1 << start.as_bytes()[1];
        pairs
    }
    static PAIRS: [u128; 128] = {
        let (mut pairs, mut at) = ([0; 128], 0);
        while at < TOKEN_STARTS.len() + LEAD_INS.len() {
            pairs = with(pairs, if at < LEAD_INS.len() { LEAD_INS[at] } else { TOKEN_STARTS[at - LEAD_INS.len()].0 });
            at += 1;
        }
        pairs
    };
    second < 128 && PAIRS.get(usize::from(first)).is_some_and(|seconds| seconds >> second & 1 == 1)
}

/// `scheme://user:password@host`, `scheme://token@host` and Go's `user:password@tcp(host)`.
fn url_passwords(text: &str, found: Found<'_>) {
    let mut start = 0;
    for word in text.split([' ', '\n', '\t', '"']) {
        let mut at = start;
        for (index, part) in word.split("://").enumerate() {
            let user_info = if index == 0 { part.rsplit_once("@tcp(").map(|(info, _)| info) } else { user_info(part) };
            match user_info.map(|info| (info, info.split_once(':'))) {
                Some((info, Some((user, password)))) if is_literal(password) => {
                    found(at + user.len() + 1..at + info.len())
                }
                Some((info, None)) if looks::is_random(info) || looks::is_mixed(info.as_bytes()) => {
                    found(at..at + info.len())
                }
                _ => {}
            }
            at += part.len() + "://".len();
        }
        start += word.len() + 1;
    }
}

/// People leave `@` and `/` unescaped in passwords, so it ends at the last `@` before the host's path.
fn user_info(url: &str) -> Option<&str> {
    let first = url.find('@')?;
    let host_end = url[first..].find(['/', '?', ',', ';']).map_or(url.len(), |length| first + length);
    let (info, host) = url[..host_end].rsplit_once('@')?;
    let (user, password) = info.split_once(':').unwrap_or((info, ""));
    let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    (!user.contains('/') && !is_port && !host.starts_with("sha256:")).then_some(info)
}

fn is_literal(value: &str) -> bool {
    !looks::is_stand_in(value) && !looks::is_reference(value)
}

/// The body of each PEM private key; of one that is cut off, all that is left.
fn private_keys(text: &str, found: Found<'_>) {
    let mut at = 0;
    while let Some(begin) = text[at..].find("-----BEGIN ") {
        let label = at + begin + "-----BEGIN ".len();
        let Some(length) = text[label..].find("-----") else { return };
        let body = label + length + "-----".len();
        at = body;
        if text[label..body].contains("PRIVATE KEY") {
            let rest = &text[body..];
            let length = rest.find("-----").or_else(|| rest.find(['"', '.'])).unwrap_or(rest.len());
            at += length;
            found(body..at);
        }
    }
}
