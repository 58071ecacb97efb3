//! Splits any text into JSON's tokens. It never fails: what is not JSON comes out as prose.

use std::ops::Range;

use super::chunks::{self, Chunk, at_most, equal_to};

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

    #[inline(always)]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn find(&mut self, flag: impl Fn(Chunk) -> Chunk) -> Option<u8> {
        self.at = chunks::find(self.text.as_bytes(), self.at, flag);
        self.byte()
    }

    /// A string also ends with its line, so that one stray quote does not turn the rest inside out.
    #[inline(always)]
    fn string(&mut self) -> JsonToken<'a> {
        let start = self.at;
        let mut stop = self.find(flag_ends_and_phrases);
        let is_phrase = !matches!(stop, None | Some(b'"' | b'\n'));
        while let Some(byte) = stop.filter(|byte| !matches!(byte, b'"' | b'\n')) {
            self.at += if byte == b'\\' { 2 } else { 1 };
            stop = self.find(|chunk| equal_to(chunk, b'"') | equal_to(chunk, b'\n') | equal_to(chunk, b'\\'));
        }
        let raw = self.text.get(start..self.at).unwrap_or_default();
        self.at += 1;
        let mut next = self.byte();
        if next == Some(b' ') {
            next = self.find(|chunk| !equal_to(chunk, b' '));
        }
        if next == Some(b':') { JsonToken::Key(raw) } else { JsonToken::Text { raw, is_phrase } }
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
        let byte = self.find(|chunk| !(at_most(chunk, b' ') | equal_to(chunk, b',') | equal_to(chunk, b':')))?;
        let start = self.at;
        self.at += 1;
        let token = match byte {
            b'"' => self.string(),
            b'{' | b'[' => JsonToken::Open,
            b'}' | b']' => JsonToken::Close,
            _ => self.bare_word(start),
        };
        Some((token, start..self.at.min(self.text.len())))
    }
}

fn continues_bare_word(byte: u8) -> bool {
    byte > b' ' && !matches!(byte, b'"' | b',' | b'[' | b']' | b'{' | b'}')
}

fn is_literal(word: &str) -> bool {
    matches!(word, "true" | "false" | "null") || word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
}

/// Flags the bytes that end a string or make it a phrase.
#[inline(always)]
fn flag_ends_and_phrases(chunk: Chunk) -> Chunk {
    let signs = equal_to(chunk, b'<') | equal_to(chunk, b'=') | equal_to(chunk, b'@');
    at_most(chunk, b'"') | signs | equal_to(chunk, b'\\')
}
