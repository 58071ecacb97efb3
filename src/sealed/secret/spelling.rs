//! Undoes the encodings in which a copy of a secret turns up.

use std::borrow::Cow;
use std::ops::Range;

/// Text without URL encoding, backslash escapes of any depth, or white space, so that all spellings are equal.
pub(super) struct Folded {
    pub(super) bytes: Vec<u8>,
    /// Where each byte came from.
    origins: Vec<Range<usize>>,
}

/// Reads one unit from the start of the bytes into the buffer, and returns how many it took.
type Unit = fn(&[u8], &mut Vec<u8>) -> usize;

impl Folded {
    /// A long text comes in overlapping windows, which bounds the memory. Those with nothing to undo are left out.
    pub(super) fn windows(text: &str) -> impl Iterator<Item = Self> {
        const STEP: usize = 1 << 16;
        const OVERLAP: usize = 1 << 12;
        let foldable = |&byte: &u8| byte <= b' ' || matches!(byte, b'%' | b'\\' | b'+' | 0xE2);
        (0..text.len()).step_by(STEP).filter_map(move |start| {
            let window = &text.as_bytes()[..text.len().min(start + STEP + OVERLAP)];
            window[start..].iter().any(foldable).then(|| Self::read(window, start, percent_unit).then(escape_unit))
        })
    }

    pub(super) fn origin(&self, range: Range<usize>) -> Range<usize> {
        let mut origins = self.origins.get(range).unwrap_or_default().iter();
        let first = origins.next().cloned().unwrap_or_default();
        first.start..origins.next_back().map_or(first.end, |last| last.end)
    }

    fn read(text: &[u8], mut at: usize, unit: Unit) -> Self {
        let (mut bytes, mut origins) = (Vec::with_capacity(text.len() - at), Vec::with_capacity(text.len() - at));
        while at < text.len() {
            let end = at + unit(&text[at..], &mut bytes);
            origins.resize(bytes.len(), at..end);
            at = end;
        }
        Self { bytes, origins }
    }

    fn then(self, unit: Unit) -> Self {
        let mut next = Self::read(&self.bytes, 0, unit);
        for origin in &mut next.origins {
            *origin = self.origin(origin.clone());
        }
        next
    }
}

fn percent_unit(text: &[u8], out: &mut Vec<u8>) -> usize {
    let (mut byte, mut taken) = (text[0], 1);
    while byte == b'%'
        && let Some(code) = hex(text, taken, 2)
    {
        (byte, taken) = (code as u8, taken + 2);
    }
    out.push(byte);
    taken
}

fn escape_unit(text: &[u8], out: &mut Vec<u8>) -> usize {
    // Terraform draws a bar before each line of a wrapped error.
    if text.starts_with("│".as_bytes()) {
        return "│".len();
    }
    let slashes = text.iter().take_while(|&&byte| byte == b'\\').count();
    // A plus sign is a space in a query string.
    let is_kept = |byte: &u8| *byte > b' ' && !matches!(byte, b'+' | b'\\');
    if slashes == 0 {
        out.extend(text.first().copied().filter(is_kept));
        return 1;
    }
    match unicode_escape(&text[slashes..]) {
        Some((letter, taken)) => {
            out.extend(letter.encode_utf8(&mut [0; 4]).bytes().filter(is_kept));
            slashes + taken
        }
        None => slashes + usize::from(matches!(text.get(slashes), Some(b'n' | b'r' | b't'))),
    }
}

/// Reads what follows a backslash: `u00e9`, or both halves of a surrogate pair.
fn unicode_escape(text: &[u8]) -> Option<(char, usize)> {
    let first = hex(text.strip_prefix(b"u")?, 0, 4)?;
    char::from_u32(first).map(|letter| (letter, 5)).or_else(|| {
        let at = 5 + text[5..].iter().take_while(|&&byte| byte == b'\\').count();
        let second = hex(text[at..].strip_prefix(b"u")?, 0, 4)?;
        Some((char::decode_utf16([first as u16, second as u16]).next()?.ok()?, at + 5))
    })
}

fn hex(text: &[u8], at: usize, digits: usize) -> Option<u32> {
    text.get(at..at + digits)?.iter().try_fold(0, |sum, &byte| Some(sum * 16 + char::from(byte).to_digit(16)?))
}

/// The content of a JSON string. Unlike a JSON parser, it also reads one that is cut off or malformed.
pub(super) fn unescape(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\\') {
        return raw.into();
    }
    let (mut text, mut rest) = (String::with_capacity(raw.len()), raw);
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

/// Decodes base64 of either alphabet for as long as it gives text. Returns the text and how many bytes gave it.
pub(super) fn base64_text(encoded: &[u8]) -> Option<(String, usize)> {
    const SHORTEST: usize = 6;
    // Most words fail within a few letters, so the first pass allocates nothing.
    if !may_open_text(encoded) {
        return None;
    }
    base64_bytes(encoded).nth(SHORTEST - 1)?;
    let mut end = 0;
    let bytes: Vec<u8> = base64_bytes(encoded).inspect(|(_, at)| end = *at).map(|(byte, _)| byte).collect();
    let text = bytes.utf8_chunks().next().map(|chunk| chunk.valid()).filter(|text| text.len() >= SHORTEST)?;
    let padding = encoded[end..].iter().take_while(|&&byte| byte == b'=').count();
    // Bytes that are not text cover no input, or the next word would be skipped.
    Some((text.to_owned(), if text.len() == bytes.len() { end + padding } else { (text.len() * 4).div_ceil(3) }))
}

/// A quick look at the first three bytes.
fn may_open_text(encoded: &[u8]) -> bool {
    let &[a, b, c, d, ..] = encoded else { return false };
    let (Some(a), Some(b), Some(c), Some(d)) = (base64_digit(a), base64_digit(b), base64_digit(c), base64_digit(d))
    else {
        return [a, b, c, d].iter().any(|byte| matches!(byte, b'\n' | b'\r'));
    };
    let (first, second, third) = (a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d);
    fits(0, first) && fits(first, second) && fits(second, third)
}

fn base64_bytes(encoded: &[u8]) -> impl Iterator<Item = (u8, usize)> {
    let digits = encoded.iter().enumerate().filter(|(_, byte)| !matches!(byte, b'\n' | b'\r'));
    let (mut bits, mut count, mut previous) = (0_u32, 0, 0);
    digits
        .map_while(|(at, &byte)| Some((base64_digit(byte)?, at + 1)))
        .filter_map(move |(digit, end)| {
            (bits, count) = (bits << 6 | u32::from(digit), count + 6);
            (count >= 8).then(|| {
                count -= 8;
                ((bits >> count) as u8, end)
            })
        })
        .take_while(move |&(byte, _)| fits(std::mem::replace(&mut previous, byte), byte))
}

/// Whether `byte` can follow `before` in printable UTF-8.
fn fits(before: u8, byte: u8) -> bool {
    match byte {
        0x80..0xC0 => before >= 0x80,
        _ => before < 0xC2 && matches!(byte, b'\t' | b'\n' | b'\r' | b' '..=b'~' | 0xC2..=0xF4),
    }
}

fn base64_digit(byte: u8) -> Option<u8> {
    match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        b'0'..=b'9' => Some(byte - b'0' + 52),
        b'+' | b'-' => Some(62),
        b'/' | b'_' => Some(63),
        _ => None,
    }
}

/// The text that all of `encoded` stands for.
pub(super) fn whole_base64_text(encoded: &str) -> Option<String> {
    base64_text(encoded.as_bytes()).filter(|(_, taken)| *taken == encoded.len()).map(|(text, _)| text)
}

/// Where each run of letters and digits starts.
pub(super) fn word_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut in_word = false;
    (0..text.len()).filter(move |&at| !std::mem::replace(&mut in_word, text[at].is_ascii_alphanumeric()) && in_word)
}
