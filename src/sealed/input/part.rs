//! One record of a file, with where it came from.

use std::cmp::Reverse;
use std::rc::Rc;

use super::file::SourceFile;
use super::reading::Reading;
use crate::diagnosis::UnitKey;
use crate::sealed::model::{Completeness, FileKind, Run, State};

#[derive(Clone)]
pub(super) struct Part {
    pub(super) key: UnitKey,
    pub(super) kind: FileKind,
    pub(super) reading: Reading,
    pub(super) file: Rc<SourceFile>,
    /// The place of its file among those that were read.
    pub(super) file_place: usize,
}

/// What a part is mainly, in the order in which parts are placed into units.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PartRole {
    Preview,
    Update,
    Refresh,
    State,
    Log,
    /// As from `pulumi about`.
    Version,
    Bundle,
}

impl Part {
    pub(super) fn role(&self) -> PartRole {
        let reading = &self.reading;
        if self.kind == FileKind::Bundle {
            PartRole::Bundle
        } else if let Some(run) = &reading.run {
            if run.applied { PartRole::Update } else { PartRole::Preview }
        } else if reading.refresh.is_some() {
            PartRole::Refresh
        } else if reading.state.is_some() {
            PartRole::State
        } else if reading.running_cli.is_some() && reading.failures.is_empty() {
            PartRole::Version
        } else {
            PartRole::Log
        }
    }

    pub(super) fn run(&self) -> Option<&Run> {
        self.reading.run.as_ref()
    }

    pub(super) fn state(&self) -> Option<&State> {
        self.reading.state.as_deref()
    }

    pub(super) fn drop(&self) -> u32 {
        self.file.placement.drop
    }

    pub(super) fn is_in_file_of(&self, other: &Self) -> bool {
        self.file_place == other.file_place
    }

    pub(super) fn directly_follows(&self, other: &Self) -> bool {
        self.is_in_file_of(other) && self.key.record == other.key.record + 1
    }

    /// Whether it ends early, is an excerpt, or leaves things out.
    pub(super) fn is_partial(&self) -> bool {
        match (self.run(), &self.reading.refresh) {
            (Some(run), _) => run.completeness == Completeness::Partial,
            (None, Some(refresh)) => refresh.completeness == Completeness::Partial,
            (None, None) => self.state().is_some_and(|state| state.cut_off),
        }
    }
}

/// The place of the item that `rank` puts highest, among those that it ranks at all. A tie goes to the first.
pub(super) fn best<T, K: Ord>(items: &[T], rank: impl Fn(usize, &T) -> Option<K>) -> Option<usize> {
    let ranked = items.iter().enumerate().filter_map(|(at, item)| Some((rank(at, item)?, Reverse(at))));
    ranked.max().map(|(_, Reverse(at))| at)
}
