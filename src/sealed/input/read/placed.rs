//! A record with its place, for putting those of several readers in the order of the file.

use crate::sealed::input::reading::Record;

pub(super) struct PlacedRecord {
    /// The byte of its section at which it starts.
    pub(super) offset: usize,
    pub(super) record: Record,
}
