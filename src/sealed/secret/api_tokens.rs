//! Finds the tokens of well-known services by how they begin.

use std::ops::Range;
use std::sync::LazyLock;

use super::looks;

const SHORTEST: usize = 14;
/// Keeps the search linear on text that is one endless word.
const LONGEST: usize = 8192;
/// Gzip in base64, which cannot be looked into.
const GZIP_START: &str = "H4sI";

/// How well-known tokens begin, and the fewest characters that follow.
const TOKEN_STARTS: &[(&str, usize)] = &[
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("AGE-SECRET-KEY-", 20),
    ("GOCSPX-", 20),
    (GZIP_START, 20),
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

/// By their first two bytes, whether some entry of the two tables begins so.
static OPENINGS: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let mut is_listed = vec![false; 1 << u16::BITS];
    for start in TOKEN_STARTS.iter().map(|(start, _)| start).chain(LEAD_INS) {
        if let [first, second, ..] = *start.as_bytes() {
            is_listed[usize::from(u16::from_be_bytes([first, second]))] = true;
        }
    }
    is_listed
});

pub(super) fn find(text: &str, found: &mut impl FnMut(Range<usize>)) {
    let mut done = 0;
    for word_start in looks::word_starts(text.as_bytes()) {
        if word_start >= done
            && let Some(token) = at_start(&text[word_start..])
        {
            done = word_start + token.end;
            found(word_start + token.start..done);
        }
    }
}

/// The credential that `text` begins with, or that its first words announce.
#[inline(always)]
pub(super) fn at_start(text: &str) -> Option<Range<usize>> {
    if text.len() < SHORTEST {
        return None;
    }
    match *text.as_bytes() {
        [b'e', b'y', b'J', ..] => json_web_token(text),
        // A Microsoft Entra client secret.
        [_, _, _, b'7' | b'8', b'Q', b'~', ..] => Some(0..word_length(text, b"-_.~")),
        [first, second, ..] if may_be_listed(first, second) => announced_token(text).or_else(|| prefixed_token(text)),
        _ => None,
    }
}

/// Spares nearly every word the walk through both tables.
#[inline(always)]
fn may_be_listed(first: u8, second: u8) -> bool {
    OPENINGS[usize::from(u16::from_be_bytes([first, second]))]
}

/// Any JSON object in base64 begins the same way, but does not have three parts.
fn json_web_token(text: &str) -> Option<Range<usize>> {
    const LONGEST_OTHER_JSON: usize = 1023;
    let length = word_length(text, b"-_.");
    let has_three_parts = text[..length].matches('.').count() >= 2;
    if has_three_parts || length > LONGEST_OTHER_JSON { Some(0..length) } else { None }
}

/// The word after one of the [`LEAD_INS`], unless it is a word of a sentence.
fn announced_token(text: &str) -> Option<Range<usize>> {
    const SHORTEST_TOKEN: usize = 8;
    const LONGEST_PROSE_WORD: usize = 23;
    let start = LEAD_INS.iter().find(|lead_in| text.starts_with(**lead_in))?.len();
    let end = start + word_length(&text[start..], b"-_.~+/=@");
    let word = &text[start..end];
    let is_prose = word.len() <= LONGEST_PROSE_WORD && !looks::is_unlike_prose(word);
    if word.len() < SHORTEST_TOKEN || is_prose { None } else { Some(start..end) }
}

/// A word that begins with one of the [`TOKEN_STARTS`].
fn prefixed_token(text: &str) -> Option<Range<usize>> {
    let &(prefix, fewest) = TOKEN_STARTS.iter().find(|(prefix, _)| text.starts_with(prefix))?;
    let signs: &[u8] = if prefix == GZIP_START {
        b"+/="
    } else if prefix.ends_with('.') {
        b"-_."
    } else {
        b"-_"
    };
    let end = prefix.len() + word_length(&text[prefix.len()..], signs);
    let tail = &text[prefix.len()..end];
    if tail.len() >= fewest && is_generated(prefix, tail) { Some(0..end) } else { None }
}

/// Names can begin as tokens do, but are made of short words.
fn is_generated(prefix: &str, tail: &str) -> bool {
    const LONGEST_NAME: usize = 255;
    const LONGEST_WORD: usize = 15;
    const LONGEST_CHANCE_PREFIX: usize = 4;
    const SEPARATORS: [char; 2] = ['-', '_'];
    let is_short_words = tail.contains(SEPARATORS) && tail.split(SEPARATORS).all(|word| word.len() <= LONGEST_WORD);
    let could_be_name = tail.len() <= LONGEST_NAME && is_short_words;
    !could_be_name || (prefix.len() > LONGEST_CHANCE_PREFIX && looks::is_unlike_prose(tail))
}

/// How many letters, digits and `signs` the text begins with.
fn word_length(text: &str, signs: &[u8]) -> usize {
    text.bytes().take(LONGEST).take_while(|byte| byte.is_ascii_alphanumeric() || signs.contains(byte)).count()
}
