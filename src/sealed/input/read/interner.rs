//! One copy for all mentions of an address, type or provider. Every rule reads these, and in the file they lie too far
//! apart for the processor's cache.

use bytes::BytesMut;
use bytestring::ByteString;
use foldhash::HashSet;

use crate::sealed::model::FileText;

const MOST_ROOM: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Interner {
    known: HashSet<FileText>,
    /// Where the next copies go, side by side.
    room: BytesMut,
}

impl Interner {
    pub(super) fn intern(&mut self, text: FileText) -> FileText {
        if let Some(first) = self.known.get(&text) {
            return first.clone();
        }
        if self.room.capacity() < text.len() {
            // In step with what came before, since each event of a stream is parsed alone.
            self.room = BytesMut::with_capacity(text.len().max(MOST_ROOM.min(self.known.len() * text.len())));
        }
        self.room.extend_from_slice(text.as_bytes());
        let copy = ByteString::try_from(self.room.split()).map_or(text, FileText::from);
        self.known.insert(copy.clone());
        copy
    }
}
