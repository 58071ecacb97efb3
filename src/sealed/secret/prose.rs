//! The lines of a file that are not JSON.

use std::ops::Range;

/// Runs that are closer than this are joined, since one shape can span both.
const LONGEST_GAP: usize = 200;

#[derive(Default)]
pub(super) struct ProseLines {
    pub(super) runs: Vec<Range<usize>>,
}

impl ProseLines {
    /// Adds the line of `text` that has `position` in it. Positions come in order.
    pub(super) fn add_line_at(&mut self, text: &str, position: usize) {
        let done = self.runs.last().map_or(0, |run| run.end);
        if position < done {
            return;
        }
        let bytes = text.as_bytes();
        let start = memchr::memrchr(b'\n', &bytes[done..position]).map_or(done, |at| done + at + 1);
        let end = memchr::memchr(b'\n', &bytes[position..]).map_or(text.len(), |at| position + at);
        match self.runs.last_mut() {
            Some(run) if start - run.end < LONGEST_GAP => run.end = end,
            _ => self.runs.push(start..end),
        }
    }
}
