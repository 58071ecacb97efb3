//! Splits any text into JSON's tokens. It never fails: what is not JSON comes out as prose.
//!
//! Strings and indentation are most of a file, so both are read eight bytes at a time, as one `u64`.

use std::ops::Range;

/// The lowest bit of each byte in a chunk.
const LOW_BITS: u64 = repeated(0x01);
const HIGH_BITS: u64 = repeated(0x80);

pub(super) enum JsonToken<'a> {
    Open,
    Close,
    /// A string before a colon, still escaped.
    Key(&'a str),
    /// Any other string, still escaped.
    Text {
        raw: &'a str,
        /// It has a space, `<`, `=`, `@` or an escape, as most shapes of a credential do.
        is_phrase: bool,
    },
    /// A number, `true`, `false` or `null`.
    Literal(&'a str),
    Prose,
}

pub(super) struct JsonTokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> JsonTokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub(super) fn skip_to(&mut self, at: usize) {
        self.at = at;
    }

    /// Eight bytes, so that they can be tested at once. Line ends stand in for those past the end.
    #[inline(always)]
    fn chunk(&self) -> u64 {
        match self.text.as_bytes().split_at_checked(self.at) {
            Some((_, &[a, b, c, d, e, f, g, h, ..])) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            _ => self.last_chunk(),
        }
    }

    #[cold]
    fn last_chunk(&self) -> u64 {
        let rest = self.text.as_bytes().get(self.at..).unwrap_or_default();
        let mut padded = [b'\n'; 8];
        padded[..rest.len()].copy_from_slice(rest);
        u64::from_le_bytes(padded)
    }

    #[inline(always)]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        while self.byte() == Some(b' ') {
            self.at += leading_zero_bytes(self.chunk() ^ repeated(b' '));
        }
    }

    /// A string also ends with its line, so that one stray quote does not turn the rest inside out.
    #[inline(always)]
    fn string(&mut self) -> JsonToken<'a> {
        let start = self.at;
        let mut is_phrase = false;
        loop {
            let stops = flag_stops(self.chunk());
            self.at += leading_zero_bytes(stops);
            if stops == 0 {
                continue;
            }
            match self.byte() {
                None | Some(b'"' | b'\n') => break,
                Some(b'\\') => self.at += 2,
                Some(_) => self.at += 1,
            }
            is_phrase = true;
        }
        let raw = self.text.get(start..self.at.min(self.text.len())).unwrap_or_default();
        self.at += 1;
        self.skip_spaces();
        if self.byte() == Some(b':') { JsonToken::Key(raw) } else { JsonToken::Text { raw, is_phrase } }
    }

    fn bare_word(&mut self, start: usize) -> JsonToken<'a> {
        while self.byte().is_some_and(continues_bare_word) {
            self.at += 1;
        }
        let word = self.text.get(start..self.at).unwrap_or_default();
        if is_literal(word) { JsonToken::Literal(word) } else { JsonToken::Prose }
    }
}

impl<'a> Iterator for JsonTokens<'a> {
    type Item = (JsonToken<'a>, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.skip_spaces();
            let (start, byte) = (self.at, self.byte()?);
            self.at += 1;
            let token = match byte {
                b'"' => self.string(),
                b'{' | b'[' => JsonToken::Open,
                b'}' | b']' => JsonToken::Close,
                b',' | b':' | ..=b' ' => continue,
                _ => self.bare_word(start),
            };
            return Some((token, start..self.at.min(self.text.len())));
        }
    }
}

fn continues_bare_word(byte: u8) -> bool {
    byte > b' ' && !matches!(byte, b'"' | b',' | b'[' | b']' | b'{' | b'}')
}

fn is_literal(word: &str) -> bool {
    matches!(word, "true" | "false" | "null") || word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
}

/// Flags the first byte that ends a string or makes it a phrase.
#[inline(always)]
fn flag_stops(chunk: u64) -> u64 {
    let quotes_and_spaces = flag_below(chunk, b'"' + 1);
    // With its lowest bit set, `<` is `=`.
    let signs = flag_equal(chunk | LOW_BITS, b'=') | flag_equal(chunk, b'@');
    quotes_and_spaces | signs | flag_equal(chunk, b'\\')
}

/// Sets the top bit of the first byte that is less than `limit`, and perhaps of later ones.
#[inline(always)]
fn flag_below(chunk: u64, limit: u8) -> u64 {
    chunk.wrapping_sub(repeated(limit)) & !chunk & HIGH_BITS
}

#[inline(always)]
fn flag_equal(chunk: u64, byte: u8) -> u64 {
    flag_below(chunk ^ repeated(byte), 1)
}

/// In the order of the text, whose first byte is the chunk's lowest.
#[inline(always)]
fn leading_zero_bytes(chunk: u64) -> usize {
    (chunk.trailing_zeros() / u8::BITS) as usize
}

#[inline(always)]
const fn repeated(byte: u8) -> u64 {
    0x0101_0101_0101_0101 * byte as u64
}
