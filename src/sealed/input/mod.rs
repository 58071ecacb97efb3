//! Bytes to model, in five stages: decode → recognise → read → group → join.
//!
//! A stage imports only earlier stages and the shared modules `advice`, `file`, `found`, `json`, `part` and `reading`.

mod advice;
mod decode;
mod file;
mod found;
#[cfg(fuzzing)]
pub mod fuzzing;
mod group;
mod join;
mod json;
mod part;
mod read;
mod reading;
mod recognise;

pub(crate) use decode::is_mail_space;
pub use file::{Content, InputFile, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES};
pub(crate) use join::{JoinedUnit, Moment, UnitContent};

use std::cmp::Reverse;

use crate::sealed::catalog::Catalog;
use crate::sealed::model::{FileKind, FileReport, Quote};
use crate::sealed::secret::Masker;
use decode::{Decoder, Unpacked};
use file::SourceFile;
use read::FileReader;
use reading::{FileContents, ReadFile};

/// All files, read and sorted into units.
pub(crate) struct Input {
    pub(crate) units: Vec<JoinedUnit>,
    pub(crate) files: Vec<FileReport>,
    /// How many entries of folders and archives have nothing to do with any run.
    pub(crate) skipped: usize,
    /// The bundled catalog, with the provider schemas that were dropped.
    pub(crate) catalog: Catalog,
    /// Knows the secrets of every file, used or not.
    pub(crate) masker: Masker,
}

pub(crate) fn read(files: Vec<InputFile>) -> Input {
    let Unpacked { mut files, skipped } = decode::unpack(files);
    files.sort_by(|(_, a), (_, b)| reading_order(a).cmp(&reading_order(b)));

    let mut decoder = Decoder::default();
    let mut reader = FileReader::default();
    let mut read_files = Vec::new();
    for (index, InputFile { name, content, placement }) in files {
        let path = placement.path.as_ref().unwrap_or(&name).split('/').map(str::to_owned).collect();
        let source = SourceFile { index, name: Quote::file(name), path, placement };
        let contents = match decoder.decode(content) {
            Ok(decoded) => reader.read(&decoded, &source),
            Err(problem) => FileContents::refused(FileKind::Unknown, problem),
        };
        read_files.push(ReadFile { source, contents });
    }
    found::set_aside_stray_logs(&mut read_files);
    let skipped = skipped + found::leave_out_unrelated(&mut read_files);
    let (masker, catalog) = reader.finish();
    let (units, files) = join::join(read_files, &catalog);
    Input { units, files, skipped, catalog, masker }
}

/// The latest drop first, then by content. Every later tie goes to the first file, so the order in which the files
/// were given changes nothing.
fn reading_order(file: &InputFile) -> impl Ord {
    let bytes = file.content.bytes();
    (Reverse(file.placement.drop), Reverse(bytes.len()), bytes, &file.name)
}
