//! Takes files into wasm memory a piece at a time, within the size limits.

use js_sys::Uint8Array;
use whyreplace::{Content, InputFile, MAX_FILE_BYTES, MAX_TOTAL_BYTES};

#[derive(Default)]
pub(crate) struct Intake {
    pub(crate) files: Vec<InputFile>,
    total_bytes: u64,
}

impl Intake {
    /// Begins the next file, and says whether there is room for its bytes.
    pub(crate) fn open(&mut self, name: String, size: u64) -> bool {
        let mut bytes = Vec::new();
        let content = if size > MAX_FILE_BYTES {
            Content::TooLarge
        } else if self.total_bytes + size > MAX_TOTAL_BYTES {
            Content::OverTotal
        } else if bytes.try_reserve_exact(size as usize).is_err() {
            Content::Unreadable("this tab does not have enough memory for it")
        } else {
            self.total_bytes += size;
            Content::Bytes(bytes)
        };
        let has_room = matches!(content, Content::Bytes(_));
        self.files.push(InputFile::new(name, content));
        has_room
    }

    pub(crate) fn append(&mut self, piece: &Uint8Array) {
        if let Some(InputFile { content: Content::Bytes(bytes), .. }) = self.files.last_mut() {
            let filled = bytes.len();
            bytes.resize(filled + piece.length() as usize, 0);
            piece.copy_to(&mut bytes[filled..]);
        }
    }

    pub(crate) fn fail(&mut self) {
        if let Some(file) = self.files.last_mut() {
            file.content = Content::Unreadable("it is a folder, or it was changed or moved after it was dropped");
        }
    }
}
