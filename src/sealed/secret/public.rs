//! Text that looks generated and is known to be no secret, by its form or by the word before it.

use std::ops::Range;

use super::english::syllables;
use super::keys::{KeyClass, listed};
use super::looks;
use super::shapes::range_in;

const ID_STARTS: &[&str] =
    &["arn:aws", "urn:pulumi:", "/subscriptions/", "/providers/Microsoft.", "sha256:", "sha512:"];
const PUBLIC_KEY_STARTS: &[&str] = &["AAAAB3NzaC1", "AAAAC3NzaC1", "AAAAE2VjZHNh"];
const PEM_START: &str = "-----BEGIN ";
const PUBLIC_PEM_LABELS: &[&str] = &["CERTIFICATE", "CERTIFICATE REQUEST", "PUBLIC KEY", "RSA PUBLIC KEY"];
const TOP_DOMAINS: &[&str] = &["com", "net", "org", "io", "aws", "dev", "app", "cloud", "internal", "local", "goog"];
/// The last word of a key whose value is an id, a name or a digest.
#[rustfmt::skip]
const NAMING_WORDS: &[&str] = &[
    "id", "ids", "uid", "guid", "arn", "arns", "urn", "identifier", "name", "names", "bucket", "prefix", "suffix",
    "hash", "sha", "md", "digest", "checksum", "etag", "fingerprint", "thumbprint", "thumbprints", "serial", "commit",
    "ref", "revision", "version", "image", "ami", "hostname", "fqdn", "domain", "subscription", "subscriptions",
    "tenant", "tenants", "project", "projects", "role", "group", "groups", "zone", "operation", "operations", "request",
    "requestid", "type", "sku", "size", "link", "cluster", "instance", "filename", "lineage", "provider",
];
/// With one of these in its key, even an id or a hash can open a door.
const GUARDED_WORDS: &[&str] = &["secret", "token", "pass", "session", "external", "auth", "webhook", "license"];
const LONGEST_KEY: usize = 80;
const LONGEST_HOST: usize = 253;

/// Whether the value of this key is an id, a name, a digest or a public key.
pub(super) fn is_naming_key(key: &str) -> bool {
    if key.len() > LONGEST_KEY {
        return false;
    }
    let words = key.split(|sign: char| !sign.is_ascii_alphanumeric()).flat_map(syllables);
    let Some(last) = words.filter(|word| !looks::is_digits(word)).last() else { return false };
    let letters = key.to_ascii_lowercase().replace(['_', '-'], "");
    let is_naming = listed(NAMING_WORDS, last) || letters.contains("publickey") || letters.ends_with("sha256");
    let is_guarded = || !listed(&["name", "arn"], last) && GUARDED_WORDS.iter().any(|word| letters.contains(word));
    is_naming && !is_guarded() && !KeyClass::of(key).may_hide()
}

/// Whether what follows `before` is introduced as an id: `RequestID: `, `@sha256:`, `Distribution (`.
pub(super) fn is_announced(before: &str) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_KEY))..];
    let lead = before.trim_end_matches([' ', ':', '=', '"', '\'', '\\', '/', '(', '[', '-']);
    let key = lead.rsplit(|sign: char| !sign.is_ascii_alphanumeric() && !"_-".contains(sign)).next().unwrap_or(lead);
    let gap = &before[lead.len()..];
    // How Terraform's providers name the object in an error.
    let is_subject = gap == " (" && key.starts_with(char::is_uppercase) && !KeyClass::of(key).may_hide();
    // `name:password` is a login, and `/projects/` and `/id/` are also in the paths of webhooks.
    let is_loose = matches!(gap, ":" | "/" | "-" | "") && !key.starts_with("sha") && key != "operations";
    is_subject || (!is_loose && is_naming_key(key))
}

/// Resource ids, digests and the bodies of public keys, in order.
pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for word in text.split([' ', '\n', '\t', '"', '\'', '\\', ',', ';', '?', '&']) {
        if PUBLIC_KEY_STARTS.iter().any(|start| word.starts_with(start)) {
            spans.push(range_in(text, word));
        } else if word.contains([':', '/'])
            && let Some(start) = ID_STARTS.iter().filter_map(|start| position(start, word)).min()
        {
            spans.push(range_in(text, &word[start..]));
        }
    }
    let armoured = position(PEM_START, text).map(|start| text[start..].split(PEM_START));
    for block in armoured.into_iter().flatten() {
        if let Some((label, rest)) = block.split_once("-----")
            && PUBLIC_PEM_LABELS.contains(&label)
            && let Some((body, _)) = rest.split_once("-----END ")
        {
            spans.push(range_in(text, body));
        }
    }
    spans.sort_by_key(|span| span.start);
    spans
}

/// Unlike `str::find`, it prepares nothing, which would take longer than to search a word.
fn position(part: &str, text: &str) -> Option<usize> {
    let (part, text) = (part.as_bytes(), text.as_bytes());
    text.windows(part.len()).position(|window| window[0] == part[0] && window == part)
}

/// A generated suffix, as in `logs-4f2a9c1` and `sg-0a1b2c3d4e5f67890`, or a part of a host's name.
pub(super) fn is_run(text: &str, run: &Range<usize>) -> bool {
    const SUFFIX_LENGTHS: [usize; 3] = [7, 8, 17];
    let (before, own, after) = (&text[..run.start], &text[run.clone()], &text[run.end..]);
    let follows_name = before.strip_suffix('-').is_some_and(|name| name.ends_with(char::is_lowercase));
    let is_hex = looks::is_made_of(own, u8::is_ascii_digit, b"abcdef");
    let is_suffix = follows_name && is_hex && SUFFIX_LENGTHS.contains(&own.len());
    is_suffix || (!own.contains(char::is_uppercase) && ends_host(after))
}

fn ends_host(after: &str) -> bool {
    let is_in_host = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b".-".contains(byte);
    let length = after.bytes().take(LONGEST_HOST).take_while(is_in_host).count();
    let top = after[..length].trim_end_matches('.').rsplit_once('.');
    top.is_some_and(|(_, top)| TOP_DOMAINS.contains(&top))
}
