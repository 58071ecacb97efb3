//! Finds every copy of many strings at once.
//!
//! A large stack has tens of thousands of secrets and little text to search. An Aho-Corasick automaton would take far
//! longer to build than this takes to sort and search, and could not find a copy that was clipped.

use std::ops::Range;

use foldhash::HashSet;

use super::reach::Reach;
use super::recent::{equal, order};

/// Shorter strings turn up by chance.
pub(super) const SHORTEST: usize = 6;
/// A marked secret of this length is still hidden where it stands alone.
const SHORTEST_ALONE: usize = 4;
/// A longer string is searched for in pieces, which bounds the work at each position.
const LONGEST: usize = 256;
/// How much of a string counts as a copy when an ellipsis follows.
const SHORTEST_CLIPPED: usize = 10;

#[derive(Default)]
pub(super) struct PatternsBuilder {
    patterns: Vec<Pattern>,
    short: HashSet<Box<str>>,
}

impl PatternsBuilder {
    pub(super) fn add(&mut self, text: &[u8], reach: Reach) {
        if text.len() < SHORTEST {
            return;
        }
        // The last piece overlaps the one before it, so that it is not too short to look for.
        let last_start = text.len().saturating_sub(LONGEST);
        for start in (0..last_start).step_by(LONGEST) {
            self.patterns.push(Pattern { text: text[start..start + LONGEST].into(), reach });
        }
        self.patterns.push(Pattern { text: text[last_start..].into(), reach });
    }

    /// Does nothing for a text that [`Self::add`] takes.
    pub(super) fn add_short(&mut self, text: &str) {
        if (SHORTEST_ALONE..SHORTEST).contains(&text.len()) {
            self.short.insert(text.into());
        }
    }

    pub(super) fn build(self) -> Patterns {
        let mut sorted = self.patterns;
        // Of equal texts, the one with the widest reach comes first, and is kept.
        sorted.sort_unstable_by(|a, b| order(&a.text, &b.text).then(b.reach.cmp(&a.reach)));
        sorted.dedup_by(|a, b| equal(&a.text, &b.text));
        Patterns { openings: Openings::of(&sorted), sorted, short: self.short }
    }
}

struct Pattern {
    text: Box<[u8]>,
    reach: Reach,
}

impl Pattern {
    fn common_prefix_length(&self, text: &[u8]) -> usize {
        self.text.iter().zip(text).take_while(|(own, other)| own == other).count()
    }
}

#[derive(Default)]
pub(super) struct Patterns {
    sorted: Vec<Pattern>,
    openings: Openings,
    short: HashSet<Box<str>>,
}

impl Patterns {
    pub(super) fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    pub(super) fn find_short(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let starts = if self.short.is_empty() { 0..0 } else { 0..text.len() };
        let ranges = starts.flat_map(|start| (SHORTEST_ALONE..SHORTEST).map(move |length| start..start + length));
        ranges.filter(|range| text.get(range.clone()).is_some_and(|part| self.short.contains(part)))
    }

    /// Whether the text and some pattern begin alike, for longer than chance explains.
    pub(super) fn has_start_of(&self, text: &[u8]) -> bool {
        let mut neighbours = self.sorted.iter().skip(up_to(&self.sorted, text).len().saturating_sub(1)).take(2);
        neighbours.any(|neighbour| neighbour.common_prefix_length(text) >= SHORTEST)
    }

    /// Reports all copies, those that overlap too. It may leave out those of less than `least_reach`.
    pub(super) fn find(&self, text: &[u8], least_reach: Reach, mut found: impl FnMut(Range<usize>, Reach)) {
        if self.is_empty() {
            return;
        }
        for start in 0..text.len().saturating_sub(SHORTEST - 1) {
            let rest = &text[start..];
            if self.openings.widest_reach(rest) >= Some(least_reach) {
                self.find_at_start(rest, |length, reach| found(start..start + length, reach));
            }
        }
    }

    /// Reports the length of each copy that `text` begins with.
    fn find_at_start(&self, text: &[u8], mut found: impl FnMut(usize, Reach)) {
        let mut candidates = up_to(&self.sorted, text);
        // The two patterns that `text` sorts between have the most in common with it.
        for neighbour in self.sorted.iter().skip(candidates.len().saturating_sub(1)).take(2) {
            let length = neighbour.common_prefix_length(text);
            if length >= SHORTEST_CLIPPED && starts_with_ellipsis(&text[length..]) {
                found(length, neighbour.reach);
            }
        }
        // Any pattern that begins the text also begins the last pattern that sorts before the text.
        while let Some((nearest, earlier)) = candidates.split_last() {
            let length = nearest.common_prefix_length(text);
            if length < SHORTEST {
                return;
            }
            if length == nearest.text.len() {
                found(length, nearest.reach);
            }
            candidates = up_to(earlier, &text[..length]);
        }
    }
}

/// The patterns that do not sort after `text`.
fn up_to<'a>(sorted: &'a [Pattern], text: &[u8]) -> &'a [Pattern] {
    &sorted[..sorted.partition_point(|pattern| *pattern.text <= *text)]
}

fn starts_with_ellipsis(text: &[u8]) -> bool {
    text.starts_with(b"..") || text.starts_with("…".as_bytes())
}

/// A filter on the first bytes of the patterns, which spares nearly every position of a text the binary search.
#[derive(Default)]
struct Openings {
    /// The widest reach of the patterns whose first bytes hash to each slot. The length is a power of two.
    reaches: Vec<Option<Reach>>,
}

impl Openings {
    const SLOTS_PER_OPENING: usize = 64;
    const FEWEST_SLOTS: usize = 1 << 12;
    const MOST_SLOTS: usize = 1 << 22;

    /// `patterns` are sorted.
    fn of(patterns: &[Pattern]) -> Self {
        let distinct = patterns.chunk_by(|a, b| a.text.first_chunk::<SHORTEST>() == b.text.first_chunk()).count();
        let slots = (distinct * Self::SLOTS_PER_OPENING).clamp(Self::FEWEST_SLOTS, Self::MOST_SLOTS);
        let mut openings = Self { reaches: vec![None; slots.next_power_of_two()] };
        for pattern in patterns {
            let slot = openings.slot(&pattern.text);
            openings.reaches[slot] = openings.reaches[slot].max(Some(pattern.reach));
        }
        openings
    }

    #[inline(always)]
    fn widest_reach(&self, text: &[u8]) -> Option<Reach> {
        self.reaches[self.slot(text)]
    }

    /// Fibonacci hashing: one multiplication, of which the high bits are the best mixed.
    #[inline(always)]
    fn slot(&self, text: &[u8]) -> usize {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let [a, b, c, d, e, f] = text.first_chunk().copied().unwrap_or([0; SHORTEST]);
        let hash = u64::from_le_bytes([a, b, c, d, e, f, 0, 0]).wrapping_mul(GOLDEN_RATIO);
        (hash >> (u64::BITS - Self::MOST_SLOTS.ilog2())) as usize & (self.reaches.len() - 1)
    }
}
