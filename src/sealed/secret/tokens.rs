//! Splits any text into JSON's tokens. It never fails: what is not JSON comes out as prose.

use std::ops::Range;

pub(super) enum Token<'a> {
    Open,
    Close,
    /// A string before a colon, still escaped.
    Key(&'a str),
    /// Any other string, still escaped. It is `busy` if it has a space, `<`, `=`, `@` or an escape, as most shapes need.
    Text {
        raw: &'a str,
        busy: bool,
    },
    /// A number, `true`, `false` or `null`.
    Literal(&'a str),
    Prose,
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

const ONES: u64 = u64::from_le_bytes([1; 8]);

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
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
            self.at += (self.chunk() ^ (ONES * u64::from(b' '))).trailing_zeros() as usize / 8;
        }
    }

    /// A string also ends with its line, so that one stray quote does not turn the rest inside out.
    #[inline(always)]
    fn string(&mut self) -> Token<'a> {
        let (start, mut busy) = (self.at, false);
        loop {
            let chunk = self.chunk();
            // With its lowest bit set, `<` is `=`.
            let stops = below(chunk, b'"' + 1) | equal(chunk, b'\\') | equal(chunk | ONES, b'=') | equal(chunk, b'@');
            self.at += stops.trailing_zeros() as usize / 8;
            if stops == 0 {
                continue;
            }
            match self.byte() {
                None | Some(b'"' | b'\n') => break,
                Some(b'\\') => self.at += 2,
                Some(_) => self.at += 1,
            }
            busy = true;
        }
        let raw = self.text.get(start..self.at.min(self.text.len())).unwrap_or_default();
        self.at += 1;
        self.skip_spaces();
        if self.byte() == Some(b':') { Token::Key(raw) } else { Token::Text { raw, busy } }
    }

    fn bare(&mut self, start: usize) -> Token<'a> {
        while self.byte().is_some_and(|byte| byte > b' ' && !matches!(byte, b'"' | b',' | b'[' | b']' | b'{' | b'}')) {
            self.at += 1;
        }
        match self.text.get(start..self.at).unwrap_or_default() {
            word @ ("true" | "false" | "null") => Token::Literal(word),
            word if word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.')) => Token::Literal(word),
            _ => Token::Prose,
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (Token<'a>, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.skip_spaces();
            let (start, byte) = (self.at, self.byte()?);
            self.at += 1;
            let token = match byte {
                b'"' => self.string(),
                b'{' | b'[' => Token::Open,
                b'}' | b']' => Token::Close,
                b',' | b':' | ..=b' ' => continue,
                _ => self.bare(start),
            };
            return Some((token, start..self.at.min(self.text.len())));
        }
    }
}

/// Sets the top bit of the first byte that is less than `limit`, and perhaps of later ones.
#[inline(always)]
fn below(chunk: u64, limit: u8) -> u64 {
    chunk.wrapping_sub(ONES * u64::from(limit)) & !chunk & (ONES << 7)
}

#[inline(always)]
fn equal(chunk: u64, byte: u8) -> u64 {
    below(chunk ^ (ONES * u64::from(byte)), 1)
}
