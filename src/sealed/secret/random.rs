//! Finds text that looks generated, whatever its alphabet and whatever stands around it.
//!
//! A *run* is letters and digits in a row, or a UUID. A *stretch* is runs that only punctuation divides, up to the
//! next word or public run. It is judged and hidden as a whole, since a password can hold any punctuation.

use std::ops::Range;

use super::english::{is_known, is_wordlike, oddities, syllables};
use super::{looks, public};

/// Shorter text cannot be told from an abbreviation.
const SHORTEST: usize = 8;
const UUID_LENGTH: usize = 36;
/// Signs that passwords have, and names, paths and addresses do not.
const PASSWORD_SIGNS: &[u8] = b"!#$%^&*+~@?";
/// Those of them that never divide a key from its value, or one part of a URL from the next.
const INNER_SIGNS: &[u8] = b"!^*~";

/// The stretches that look generated and are not public. `is_named` knows the runs of ids and names.
pub(super) fn find(text: &str, is_named: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if text.len() < SHORTEST {
        return found;
    }
    let mut public_spans = public::spans(text).into_iter().peekable();
    let mut stretch: Vec<Range<usize>> = Vec::new();
    for run in runs(text) {
        while public_spans.next_if(|span| span.end <= run.start).is_some() {}
        let is_in_public_span = public_spans.peek().is_some_and(|span| span.start <= run.start);
        let is_word = is_words(&text[run.clone()]) && !is_in_password(text, &run);
        let is_harmless = is_in_public_span || is_word || public::is_run(text, &run);
        let follows_gap = stretch.last().is_some_and(|last| text[last.end..run.start].contains(ends_stretch));
        if is_harmless || follows_gap {
            judge(text, &std::mem::take(&mut stretch), &is_named, &mut found);
        }
        if !is_harmless {
            stretch.push(run);
        }
    }
    judge(text, &stretch, &is_named, &mut found);
    found
}

pub(super) fn is_in(text: &str) -> bool {
    !find(text, |_| false).is_empty()
}

/// A few letters can be a word by chance. Beside a sign of a password, they are more of that password.
fn is_in_password(text: &str, run: &Range<usize>) -> bool {
    const LONGEST_CHANCE_WORD: usize = 5;
    let neighbours = [text[..run.start].bytes().next_back(), text[run.end..].bytes().next()];
    run.len() <= LONGEST_CHANCE_WORD && neighbours.iter().flatten().any(|sign| INNER_SIGNS.contains(sign))
}

fn ends_stretch(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, '"' | '\'' | '`') || !sign.is_ascii()
}

pub(super) fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        while !bytes.get(at)?.is_ascii_alphanumeric() {
            at += sign_length(&bytes[at..]);
        }
        let start = at;
        let letters = bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        at += if opens_with_uuid(&bytes[at..]) { UUID_LENGTH } else { letters };
        Some(start..at)
    })
}

/// An escape is one sign, though it is spelled with letters and digits.
fn sign_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'%', b'2' | b'3' | b'5' | b'7', b'0'..=b'9' | b'A'..=b'F', ..] => "%2F".len(),
        [b'\\', b'u', b'0' | b'd', _, _, _, ..] => r"\u003e".len(),
        [b'\\', b'n' | b'r' | b't', ..] => r"\n".len(),
        _ => 1,
    }
}

fn opens_with_uuid(bytes: &[u8]) -> bool {
    const DASHES: [usize; 4] = [8, 13, 18, 23];
    let Some((uuid, after)) = bytes.split_at_checked(UUID_LENGTH) else { return false };
    let fits = |(at, byte): (usize, &u8)| if DASHES.contains(&at) { *byte == b'-' } else { byte.is_ascii_hexdigit() };
    uuid[DASHES[0]] == b'-'
        && uuid.iter().enumerate().all(fits)
        && !after.first().is_some_and(u8::is_ascii_alphanumeric)
}

/// Mostly words: `orders`, `EC2InstanceRole`, `python312`.
fn is_words(run: &str) -> bool {
    let in_words: usize = syllables(run).filter(|piece| is_wordlike(piece)).map(str::len).sum();
    in_words * 2 > run.len() && !is_random_run(run)
}

fn judge(text: &str, runs: &[Range<usize>], is_named: &impl Fn(&str) -> bool, found: &mut Vec<Range<usize>>) {
    let Some(whole) = random_part(text, runs) else { return };
    if public::is_announced(&text[..whole.start]) && !text[whole].contains([',', ';', '&']) {
        return;
    }
    for unnamed in runs.split(|run| is_named(&text[run.clone()])) {
        found.extend(random_part(text, unnamed).map(|part| with_signs(text, part)));
    }
}

/// The stretch without the short words at its ends, such as `key=`, if it looks generated.
fn random_part(text: &str, runs: &[Range<usize>]) -> Option<Range<usize>> {
    let is_short_word = |run: &Range<usize>| {
        let word = &text[run.clone()];
        word.len() > 1 && syllables(word).count() == 1 && is_known(word) && !is_in_password(text, run)
    };
    if runs.last()?.end - runs.first()?.start < SHORTEST {
        return None;
    }
    let first = runs.iter().position(|run| !is_short_word(run))?;
    let last = runs.iter().rposition(|run| !is_short_word(run))?;
    let pieces: Vec<_> = runs[first..=last].iter().map(|run| &text[run.clone()]).collect();
    let part = runs[first].start..runs[last].end;
    let is_random = pieces.iter().any(|run| is_random_run(run))
        || is_random_together(&pieces, &text[with_signs(text, part.clone())]);
    if is_random { Some(part) } else { None }
}

/// With the signs that a password can begin and end in, and the padding of base64.
fn with_signs(text: &str, part: Range<usize>) -> Range<usize> {
    let is_sign = |byte: &&u8| PASSWORD_SIGNS.contains(byte);
    let before = text.as_bytes()[..part.start].iter().rev().take_while(is_sign).count();
    let after = text.as_bytes()[part.end..].iter().take_while(|byte| is_sign(byte) || **byte == b'=').count();
    let leads_on = text.as_bytes().get(part.end + after).is_some_and(u8::is_ascii_alphanumeric);
    part.start - before..if leads_on { part.end } else { part.end + after }
}

/// How often a run does what a word does not: it changes its kind of character, or has an unusual group of letters.
fn noise(run: &str) -> usize {
    let mut noise = 0;
    for piece in syllables(run).filter(|piece| !is_wordlike(piece)) {
        noise += if looks::is_digits(piece) { 1 } else { 1 + oddities(piece) };
    }
    noise.saturating_sub(1)
}

fn is_random_run(run: &str) -> bool {
    const SHORTEST_HEX: usize = 12;
    /// The least noise, and the most characters for each bit of it.
    const LETTERS_OF_ONE_CASE: (usize, usize) = (6, 3);
    const ALL_KINDS: (usize, usize) = (3, 4);
    const TWO_KINDS: (usize, usize) = (4, 4);
    if run.len() < SHORTEST || looks::is_digits(run) {
        return false;
    }
    if run.len() >= SHORTEST_HEX && looks::is_made_of(run, u8::is_ascii_hexdigit, b"-") {
        return true;
    }
    let (least, most_characters) = match kinds_in(run) {
        1 => LETTERS_OF_ONE_CASE,
        2 => TWO_KINDS,
        _ => ALL_KINDS,
    };
    let noise = noise(run);
    noise >= least && noise * most_characters >= run.len()
}

/// Runs that are each too short to tell: `k#9Lp!2x$Qm7`, `7GX2-QK9D-M4ZT`.
fn is_random_together(runs: &[&str], stretch: &str) -> bool {
    const LEAST_NOISE: usize = 6;
    const LEAST_NOISE_IN_BOTH_CASES: usize = 4;
    const LEAST_SYLLABLES_WITH_SIGNS: usize = 4;
    const MOST_CHARACTERS_PER_NOISE: usize = 4;
    if stretch.len() < SHORTEST || looks::is_figure(stretch) || stretch.parse::<core::net::Ipv6Addr>().is_ok() {
        return false;
    }
    let noise: usize = runs.iter().map(|run| noise(run)).sum();
    let has_both_cases = stretch.contains(char::is_uppercase) && stretch.contains(char::is_lowercase);
    let has_stray_brackets = has_both_cases && noise > 1 && stretch.contains(['{', '}', '<', '>']);
    let has_signs = has_stray_brackets || stretch.bytes().any(|byte| PASSWORD_SIGNS.contains(&byte));
    if has_signs && kinds_in(stretch) > 1 && (has_both_cases || noise > 1) {
        return runs.iter().map(|run| syllables(run).count()).sum::<usize>() >= LEAST_SYLLABLES_WITH_SIGNS;
    }
    let least = if has_both_cases { LEAST_NOISE_IN_BOTH_CASES } else { LEAST_NOISE };
    noise >= least && noise * MOST_CHARACTERS_PER_NOISE >= runs.iter().map(|run| run.len()).sum()
}

/// Of capitals, small letters and digits.
fn kinds_in(text: &str) -> usize {
    let kinds = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    kinds.into_iter().filter(|is_kind| text.as_bytes().iter().any(is_kind)).count()
}
