//! Finds every copy of many strings at once, in a fraction of an automaton's code and memory.

use std::ops::Range;

use crate::sort::Sort;

/// Shorter strings turn up by chance.
pub(super) const SHORTEST: usize = 6;
/// A longer string is searched for in pieces, which bounds the work at each position.
const LONGEST: usize = 256;
/// How much of a string counts as a copy when an ellipsis follows.
const SHORTEST_CLIPPED: usize = 10;

/// Where the copies of a secret are hidden, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// Only where it is a whole value.
    Alone,
    /// In values and messages, but not in names: it may well be one.
    Values,
    /// Wherever it stands as a word, except in a type.
    Words,
    Everywhere,
}

#[derive(Default)]
pub(super) struct Patterns {
    /// Sorted and distinct once [`Patterns::index`] has run.
    entries: Vec<(Box<[u8]>, Reach)>,
    /// Whether any entry may begin with the bytes that hash to this place.
    starts: Vec<bool>,
}

impl Patterns {
    pub(super) fn add(&mut self, text: &[u8], reach: Reach) {
        if text.len() >= SHORTEST {
            let last = text.len().saturating_sub(LONGEST);
            let pieces = (0..last).step_by(LONGEST).chain([last]).map(|at| &text[at..text.len().min(at + LONGEST)]);
            self.entries.extend(pieces.map(|piece| (piece.into(), reach)));
        }
    }

    pub(super) fn index(mut self) -> Self {
        self.entries.order_by(|a, b| b.cmp(a));
        self.entries.dedup_by(|narrower, wider| narrower.0 == wider.0);
        self.entries.reverse();
        self.starts = vec![false; (self.entries.len() * 64).next_power_of_two().clamp(1 << 12, 1 << 22)];
        for (text, _) in &self.entries {
            let place = self.place(text);
            self.starts[place] = true;
        }
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline(always)]
    fn place(&self, text: &[u8]) -> usize {
        let [a, b, c, d, e, f] = text.first_chunk().copied().unwrap_or([0; SHORTEST]);
        let hash = u64::from_le_bytes([a, b, c, d, e, f, 0, 0]).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (hash >> 40) as usize & (self.starts.len() - 1)
    }

    /// Reports all copies, those that overlap too.
    pub(super) fn find(&self, text: &[u8], found: &mut dyn FnMut(Range<usize>, Reach)) {
        if self.is_empty() {
            return;
        }
        for at in 0..text.len().saturating_sub(SHORTEST - 1) {
            if self.starts[self.place(&text[at..])] {
                self.prefixes(&text[at..], &mut |length, reach| found(at..at + length, reach));
            }
        }
    }

    fn prefixes(&self, text: &[u8], found: &mut dyn FnMut(usize, Reach)) {
        let shared = |entry: &[u8]| entry.iter().zip(text).take_while(|(a, b)| a == b).count();
        let mut end = self.entries.partition_point(|(entry, _)| **entry <= *text);
        for (entry, reach) in self.entries.iter().skip(end.saturating_sub(1)).take(2) {
            let (length, is_clipped) =
                (shared(entry), |rest: &[u8]| rest.starts_with(b"..") || rest.starts_with("…".as_bytes()));
            if length >= SHORTEST_CLIPPED && is_clipped(&text[length..]) {
                found(length, *reach);
            }
        }
        // Any entry that begins the text also begins the last entry that sorts before the text.
        while let Some((entry, reach)) = self.entries[..end].last() {
            let length = shared(entry);
            if length < SHORTEST {
                return;
            } else if length == entry.len() {
                found(length, *reach);
            }
            end = self.entries[..end - 1].partition_point(|(entry, _)| **entry <= text[..length]);
        }
    }
}
