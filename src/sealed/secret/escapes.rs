//! Backslash escapes, as JSON and most languages write them.

use std::borrow::Cow;

/// The length of `u00e9`.
const UNICODE_ESCAPE: usize = 5;

/// The content of a JSON string. Unlike a JSON parser, it also reads one that is cut off or malformed.
pub(super) fn unescape(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\\') {
        return raw.into();
    }
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let (letter, taken) = match after.as_bytes().first() {
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(b't') => ('\t', 1),
            Some(b'b') => ('\u{8}', 1),
            Some(b'f') => ('\u{c}', 1),
            Some(&byte @ (b'"' | b'\\' | b'/')) => (byte.into(), 1),
            _ => unicode_escape(after.as_bytes()).unwrap_or(('\\', 0)),
        };
        text.push(letter);
        rest = &after[taken..];
    }
    (text + rest).into()
}

/// Reads what follows a backslash: `u00e9`, or both halves of a surrogate pair. Also returns how many bytes that is.
pub(super) fn unicode_escape(text: &[u8]) -> Option<(char, usize)> {
    let first = code_unit(text)?;
    if let Some(letter) = char::from_u32(first.into()) {
        return Some((letter, UNICODE_ESCAPE));
    }
    let second_start = UNICODE_ESCAPE + leading_backslashes(&text[UNICODE_ESCAPE..]);
    let second = code_unit(&text[second_start..])?;
    let letter = char::decode_utf16([first, second]).next()?.ok()?;
    Some((letter, second_start + UNICODE_ESCAPE))
}

fn code_unit(text: &[u8]) -> Option<u16> {
    let &[b'u', a, b, c, d, ..] = text else { return None };
    Some(u16::from_be_bytes([hex_byte(a, b)?, hex_byte(c, d)?]))
}

pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    u8::try_from(char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?).ok()
}

pub(super) fn leading_backslashes(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b'\\').count()
}
