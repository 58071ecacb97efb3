//! Finds credentials in free text by their form alone.

use std::ops::Range;

use super::assignments::assignments;
use super::{api_tokens, commands, looks};

/// Reports where each credential is. One may be reported twice, and two may overlap.
pub(super) fn find(text: &str, found: &mut impl FnMut(Range<usize>)) {
    api_tokens::find(text, found);
    let bytes = text.as_bytes();
    // No command line is in a URN, and a large stack shows many.
    let may_hold_command = bytes.contains(&b' ') || (bytes.contains(&b':') && !text.starts_with("urn:"));
    if may_hold_command {
        commands::find(text, found);
    }
    if bytes.contains(&b'@') {
        url_passwords(text, found);
    }
    let has_separator = bytes.iter().any(|byte| matches!(byte, b' ' | b'=' | b'"' | b'\'' | b'>' | b'\n'));
    if has_separator {
        private_keys(text, found);
        manifest_secrets(text, found);
        assignments(text, |class, value| {
            if class.hides(&text[value.clone()]) {
                found(value);
            }
        });
    }
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(super) fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// `scheme://user:password@host`, `scheme://token@host` and Go's `user:password@tcp(host)`.
fn url_passwords(text: &str, found: &mut impl FnMut(Range<usize>)) {
    for word in text.split([' ', '\n', '\t', '"']) {
        for (index, part) in word.split("://").enumerate() {
            let follows_scheme = index > 0;
            let login = if follows_scheme { url_login(part) } else { go_login(part) };
            if let Some(credential) = login.and_then(credential_in_login) {
                found(range_in(text, credential));
            }
        }
    }
}

fn go_login(address: &str) -> Option<&str> {
    let (login, _host) = address.rsplit_once("@tcp(")?;
    Some(login)
}

/// People leave `@` and `/` unescaped in passwords, so the login ends at the last `@` before the host's path.
fn url_login(url: &str) -> Option<&str> {
    let first_at_sign = url.find('@')?;
    let host_end = url[first_at_sign..].find(['/', '?', ',', ';']).map_or(url.len(), |length| first_at_sign + length);
    let (login, host) = url[..host_end].rsplit_once('@')?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let has_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let is_in_path = user.contains('/') || has_port;
    let is_image_digest = host.starts_with("sha256:");
    if is_in_path || is_image_digest { None } else { Some(login) }
}

fn credential_in_login(login: &str) -> Option<&str> {
    match login.split_once(':') {
        Some((_user, password)) if looks::is_literal(password) => Some(password),
        None if looks::is_random(login) || looks::is_mixed(login.as_bytes()) => Some(login),
        _ => None,
    }
}

/// The values of each Kubernetes Secret in YAML.
fn manifest_secrets(text: &str, found: &mut impl FnMut(Range<usize>)) {
    if !text.contains("kind: Secret") {
        return;
    }
    for manifest in text.split("\n---").filter(|manifest| manifest.lines().any(|line| line == "kind: Secret")) {
        let mut is_in_data = false;
        for line in manifest.lines().filter(|line| !line.trim().is_empty()) {
            if !line.starts_with(' ') {
                is_in_data = matches!(line.trim_end(), "data:" | "stringData:");
            } else if is_in_data {
                let value = line.split_once(": ").map_or(line, |(_, value)| value);
                found(range_in(text, value.trim_matches([' ', '"', '\''])));
            }
        }
    }
}

/// The body of each PEM private key; of one that is cut off, all that is left.
fn private_keys(text: &str, found: &mut impl FnMut(Range<usize>)) {
    let mut rest = text;
    while let Some((_, heading)) = rest.split_once("-----BEGIN ")
        && let Some((label, after)) = heading.split_once("-----")
    {
        rest = after;
        if label.contains("PRIVATE KEY") {
            let length = rest.find("-----").or_else(|| rest.find(['"', '.'])).unwrap_or(rest.len());
            found(range_in(text, &rest[..length]));
            rest = &rest[length..];
        }
    }
}
