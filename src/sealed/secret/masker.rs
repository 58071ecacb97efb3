//! Hides each copy of each secret.

use std::ops::{Deref, Range};

use super::base64::base64_text;
use super::folded::Folded;
use super::looks::word_starts;
use super::patterns::Patterns;
use super::reach::reaches;
use super::{Quote, QuoteKind, shapes};

/// What stands where a secret was.
pub(crate) const MASK: &str = "[secret]";
/// How many layers of base64 are opened.
const MAX_LAYERS: usize = 2;

#[derive(Default)]
pub(crate) struct Masker {
    patterns: Patterns,
}

impl Masker {
    pub(super) fn new(patterns: Patterns) -> Self {
        Self { patterns }
    }

    pub(crate) fn show(&self, quote: &Quote) -> Shown {
        let text = quote.text.as_str();
        let mut holes = self.holes(text, quote.kind, MAX_LAYERS);
        holes.sort_by_key(|hole| hole.start);
        let mut shown = String::with_capacity(text.len());
        let mut done = 0;
        for hole in holes {
            // Holes that touch or overlap share one mask.
            let joins_last_hole = !shown.is_empty() && hole.start <= done;
            if !joins_last_hole {
                shown.push_str(text.get(done..text.floor_char_boundary(hole.start)).unwrap_or_default());
                shown.push_str(MASK);
            }
            done = done.max(text.ceil_char_boundary(hole.end));
        }
        shown.push_str(&text[done..]);
        Shown(shown)
    }

    /// The parts of `text` to hide, in no order. `layers_left` is how many layers of base64 may be opened.
    fn holes(&self, text: &str, kind: QuoteKind, layers_left: usize) -> Vec<Range<usize>> {
        let mut holes = self.copies_of_secrets(text, kind);
        shapes::find(text, &mut |range| {
            if !range.is_empty() {
                holes.push(range);
            }
        });
        if layers_left > 0 {
            holes.append(&mut self.base64_with_secrets(text, kind, layers_left - 1));
        }
        holes
    }

    fn copies_of_secrets(&self, text: &str, kind: QuoteKind) -> Vec<Range<usize>> {
        let mut copies = Vec::new();
        if self.patterns.is_empty() {
            return copies;
        }
        let mut found = |range: Range<usize>, reach| {
            if reaches(reach, kind, text, &range) {
                copies.push(range);
            }
        };
        self.patterns.find(text.as_bytes(), &mut found);
        for folded in Folded::windows(text) {
            self.patterns.find(&folded.bytes, |range, reach| found(folded.origin(range), reach));
        }
        copies
    }

    fn base64_with_secrets(&self, text: &str, kind: QuoteKind, layers_left: usize) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let mut done = 0;
        for start in word_starts(text.as_bytes()) {
            if start >= done
                && let Some(decoded) = base64_text(&text.as_bytes()[start..])
            {
                done = start + decoded.encoded_length;
                if !self.holes(&decoded.text, kind, layers_left).is_empty() {
                    runs.push(start..done);
                }
            }
        }
        runs
    }
}

/// Text from a file with its secrets hidden. Clip or compare it only after masking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shown(String);

impl Deref for Shown {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Shown> for String {
    fn from(shown: Shown) -> Self {
        shown.0
    }
}
