//! The character before a copy. An escape can end in a letter, and is no part of the word that follows it.
//!
//! A folded text cannot tell, because it drops the white space that ends a word.

use super::escapes::{hex_byte, leading_backslashes, unicode_escape};

/// How many bytes are read, which bounds the work for each copy. Escapes nested many times over are shorter.
const LONGEST_ESCAPE: usize = 64;
/// Stands for an escaped character that is no part of a word.
const SEPARATOR: u8 = b' ';

/// Whether the last character of `before` is in an ASCII class.
pub(super) fn ends_with_decoded(before: &str, is_in_class: impl Fn(&u8) -> bool) -> bool {
    let end = decode(&before.as_bytes()[before.len().saturating_sub(LONGEST_ESCAPE)..]);
    end.last().is_some_and(is_in_class) && !ends_with_colour(&end)
}

/// A terminal's colour code, such as `[1;31m`.
fn ends_with_colour(text: &[u8]) -> bool {
    let Some(code) = text.strip_suffix(b"m") else { return false };
    code.iter().rfind(|&&byte| !byte.is_ascii_digit() && byte != b';') == Some(&b'[')
}

/// Undoes layer after layer, since either kind of escape can hold the other.
fn decode(text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    loop {
        let decoded = decode_layer(&text);
        if decoded.len() == text.len() {
            return decoded;
        }
        text = decoded;
    }
}

fn decode_layer(mut text: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::with_capacity(text.len());
    while let Some((&first, rest)) = text.split_first() {
        let (byte, taken) = match (first, rest) {
            (b'%', &[high, low, ..]) => hex_byte(high, low).map_or((first, 0), |byte| (byte, 2)),
            (b'\\', _) => {
                let further_backslashes = leading_backslashes(rest);
                let (byte, taken) = backslash_escape(&rest[further_backslashes..]);
                (byte, further_backslashes + taken)
            }
            _ => (first, 0),
        };
        // In doubt a copy is hidden, so even an escaped letter ends a word.
        let is_escaped_letter = taken > 0 && (byte.is_ascii_alphabetic() || byte == b'_');
        decoded.push(if is_escaped_letter { SEPARATOR } else { byte });
        text = &rest[taken..];
    }
    decoded
}

/// Reads what follows a backslash. Also returns how many bytes that is.
fn backslash_escape(text: &[u8]) -> (u8, usize) {
    /// How Go and Python write a character that four digits cannot hold.
    const LONG_UNICODE: usize = "U0001f60a".len();
    if let Some((letter, taken)) = unicode_escape(text) {
        return (u8::try_from(letter).unwrap_or(SEPARATOR), taken);
    }
    if let &[b'x', high, low, ..] = text
        && let Some(byte) = hex_byte(high, low)
    {
        return (byte, "x3e".len());
    }
    if let Some([b'U', digits @ ..]) = text.get(..LONG_UNICODE)
        && digits.iter().all(u8::is_ascii_hexdigit)
    {
        return (SEPARATOR, LONG_UNICODE);
    }
    match text {
        [b'%', ..] | [] => (SEPARATOR, 0),
        // `\n` and its like.
        [_, ..] => (SEPARATOR, 1),
    }
}
