//! Takes files into wasm memory a piece at a time, within the size limits.

use js_sys::Uint8Array;
use whyreplace::diagnosis::Placement;
use whyreplace::{Content, InputFile, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES};

#[derive(Default)]
pub(crate) struct Intake {
    files: Vec<InputFile>,
    total_bytes: u64,
}

impl Intake {
    /// Begins the next file, and says whether there is room for its bytes.
    pub(crate) fn open(&mut self, name: String, size: u64) -> bool {
        let mut bytes = Vec::new();
        let content = if size > MAX_FILE_BYTES {
            Content::TooLarge
        } else if self.files.len() >= MAX_FILES {
            InputFile::too_many().content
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

    pub(crate) fn fail(&mut self, obstacle: &str) {
        if let Some(file) = self.files.last_mut() {
            file.content = refusal(obstacle);
        }
    }

    pub(crate) fn into_files(mut self, placements: &[Placement]) -> Vec<InputFile> {
        for (file, placement) in self.files.iter_mut().zip(placements) {
            file.placement = placement.clone();
        }
        self.files
    }
}

/// The obstacles are named in `web/folders.js`.
fn refusal(obstacle: &str) -> Content {
    Content::Unreadable(match obstacle {
        "too-many" => return InputFile::too_many().content,
        "nothing-to-read" => "it is a folder with no plan, preview, state or log in it",
        "closed-folder" => {
            "the browser does not let this page look into the folder. Choose it with the folder button, or zip it"
        }
        _ => "the browser could not open it. It may have changed or moved since it was given, or be closed to you",
    })
}
