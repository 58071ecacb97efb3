//! A record while it is joined: where it came from, and what became of it.

use std::cmp::Reverse;

use crate::sealed::input::reading::Reading;
use crate::sealed::model::{FileKind, Quote, Sentence};

pub(super) struct FilePart {
    pub(super) kind: FileKind,
    pub(super) reading: Reading,
    pub(super) file: Quote,
    pub(super) drop: u32,
    /// Why the join used this part as it did.
    pub(super) remark: Option<Sentence>,
    pub(super) used: bool,
}

impl FilePart {
    pub(super) fn has_state(&self) -> bool {
        self.reading.state.is_some()
    }

    pub(super) fn has_run_or_refresh(&self) -> bool {
        self.reading.has_run_or_refresh()
    }
}

/// The place of the part that `rank` puts highest, among those that it ranks at all. A tie goes to the first.
pub(super) fn best<K: Ord>(parts: &[FilePart], rank: impl Fn(usize, &FilePart) -> Option<K>) -> Option<usize> {
    let ranked = parts.iter().enumerate().filter_map(|(at, part)| Some((rank(at, part)?, Reverse(at))));
    ranked.max().map(|(_, Reverse(at))| at)
}
