//! A part while it is joined, with what becomes of it.

use crate::sealed::input::part::Part;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::{FileKind, Quote, Sentence};

pub(super) struct JoinPart {
    pub(super) kind: FileKind,
    pub(super) reading: Reading,
    pub(super) file: Quote,
    pub(super) file_place: usize,
    pub(super) drop: u32,
    /// Why the join used this part as it did.
    pub(super) remark: Option<Sentence>,
    pub(super) used: bool,
}

impl From<Part> for JoinPart {
    fn from(Part { kind, reading, file, file_place, .. }: Part) -> Self {
        let (file, drop) = (file.name.clone(), file.placement.drop);
        Self { kind, reading, file, file_place, drop, remark: None, used: false }
    }
}

impl JoinPart {
    pub(super) fn has_state(&self) -> bool {
        self.reading.state.is_some()
    }
}
