//! Bytes to model, in four stages: decode → recognise → read → join.
//!
//! A stage imports only earlier stages and the shared modules `advice`, `file`, `json` and `reading`.

mod advice;
mod decode;
mod file;
#[cfg(fuzzing)]
pub mod fuzzing;
mod join;
mod json;
mod read;
mod reading;
mod recognise;

pub use file::{Content, InputFile, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES, Placement, UnitKey};

use std::cmp::Reverse;

use crate::sealed::catalog::Catalog;
use crate::sealed::model::{FileKind, FileText, Quote, Stack};
use crate::sealed::secret::Masker;
use decode::{Decoder, Unpacked};
use join::Joined;
use read::FileReader;
use reading::{FileContents, ReadFile};

/// The model takes about one byte for this many bytes of input.
const INPUT_BYTES_PER_MODEL_BYTE: usize = 5;

/// All files, read and joined.
pub(crate) struct Input {
    pub(crate) stack: Stack,
    /// The bundled catalog, with the provider schemas that were dropped.
    pub(crate) catalog: Catalog,
    /// Knows the secrets of every file, used or not.
    pub(crate) masker: Masker,
    /// The decoded JSON of the Pulumi export or checkpoint in use, if it is whole.
    pub(crate) state_text: Option<FileText>,
    /// The JSON of a hand-over bundle, when that is what is to be shown.
    pub(crate) bundle: Option<FileText>,
}

pub(crate) fn read(files: Vec<InputFile>) -> Input {
    let Unpacked { mut files, .. } = decode::unpack(files);
    reserve_heap(&files);
    files.sort_by(|(_, a), (_, b)| reading_order(a).cmp(&reading_order(b)));

    let mut decoder = Decoder::default();
    let mut reader = FileReader::default();
    let mut read_files = Vec::new();
    for (index, file) in files {
        let name = Quote::file(file.name);
        let contents = match decoder.decode(file.content) {
            Ok(decoded) => reader.read(&decoded, &name),
            Err(problem) => FileContents::refused(FileKind::Unknown, problem),
        };
        read_files.push(ReadFile { index, name, drop: file.placement.drop, contents });
    }
    let (masker, catalog) = reader.finish();
    let Joined { stack, state_text, bundle } = join::join(read_files, &catalog);
    Input { stack, catalog, masker, state_text, bundle }
}

/// The latest drop first, then by content. Every later tie goes to the first file, so the order in which the files
/// were given changes nothing.
fn reading_order(file: &InputFile) -> impl Ord {
    let bytes = file.content.bytes();
    (Reverse(file.placement.drop), Reverse(bytes.len()), bytes, &file.name)
}

/// In WebAssembly the allocator asks for memory 64 kB at a time, and each request is slow. What it has once been
/// given it keeps, so this asks at one go for about what the model takes.
fn reserve_heap(files: &[(usize, InputFile)]) {
    let input_bytes: usize = files.iter().map(|(_, file)| file.content.bytes().len()).sum();
    std::hint::black_box(Vec::<u8>::with_capacity(input_bytes / INPUT_BYTES_PER_MODEL_BYTE));
}
