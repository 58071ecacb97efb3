//! Bytes to model: decode each file, recognise it by content, read it, then join the files.

mod advice;
mod clean;
mod decode;
mod file;
#[cfg(fuzzing)]
pub mod fuzzing;
mod gzip;
mod join;
mod json;
mod message;
mod pulumi;
mod terraform;
mod text;

use std::cmp::Reverse;

use foldhash::HashSet;
use semver::Version;

use crate::catalog::Catalog;
use crate::model::{
    Completeness, Engine, Failure, FileKind, FileText, Gap, Quote, Refresh, Run, Sentence, Stack, State,
};
use crate::secret::Masker;
use crate::sort::Sort;
use json::Json;

/// The most that one file may hold, after inflating.
pub const MAX_FILE_BYTES: u64 = 512_000_000;
/// The most that all files together may hold, after inflating.
pub const MAX_TOTAL_BYTES: u64 = 1_000_000_000;

pub struct InputFile {
    pub name: String,
    pub content: Content,
    /// Files of a later drop outrank those of an earlier one. Files given together share a number.
    pub drop: u32,
}

pub enum Content {
    Bytes(Vec<u8>),
    /// Not read, because it is over [`MAX_FILE_BYTES`].
    TooLarge,
    /// Not read, because it would take the files over [`MAX_TOTAL_BYTES`].
    OverTotal,
    /// The system could not read it. The reason is a clause, such as "it is a folder".
    Unreadable(&'static str),
}

/// All files, read and joined.
#[derive(Default)]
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

/// What one document, or one phase of a command's output, says.
#[derive(Default)]
pub(crate) struct Reading {
    /// `None` for a log that could be either engine's.
    pub(crate) engine: Option<Engine>,
    pub(crate) state: Option<State>,
    pub(crate) run: Option<Run>,
    pub(crate) refresh: Option<Refresh>,
    pub(crate) failures: Vec<Failure>,
    /// Any URN of a Pulumi run, which tells its stack even when nothing changes.
    pub(crate) any_urn: Option<FileText>,
    pub(crate) running_cli: Option<Version>,
    pub(crate) note: Option<Sentence>,
    pub(crate) gaps: Vec<Gap>,
}

/// A reading on its way into the join. A file can hold several, as the output of `up --json` does.
struct Part {
    kind: FileKind,
    reading: Reading,
    /// The JSON of a whole Pulumi state, or of a bundle.
    text: Option<FileText>,
    /// URNs put together from a shortened type and a name, which another file may know better.
    guessed: HashSet<FileText>,
    file: Quote,
    drop: u32,
    /// Why the join used this part as it did.
    remark: Option<Sentence>,
    used: bool,
}

impl Part {
    fn new(kind: FileKind, reading: Reading) -> Self {
        let (file, guessed) = (Quote::file(""), HashSet::default());
        Self { kind, reading, text: None, guessed, file, drop: 0, remark: None, used: false }
    }
}

pub(crate) fn read(files: Vec<InputFile>) -> Input {
    // Every later tie goes to the first, so this is what makes the order of the files not matter.
    let mut files: Vec<_> = files.into_iter().enumerate().collect();
    files.order_by(|(_, a), (_, b)| a.rank().cmp(&b.rank()));

    reserve_heap(files.iter().map(|(_, file)| file.bytes().len()).sum());
    let mut reader = file::Reader::default();
    let mut parts = Vec::new();
    let mut reports = Vec::new();
    for (index, file) in files {
        let (report, own) = reader.read(index, file);
        reports.push((report, parts.len()..parts.len() + own.len()));
        parts.extend(own);
    }
    let (masker, catalog) = reader.finish();
    let mut input = join::join(&mut parts, &catalog);
    for (report, range) in reports {
        input.stack.files.push(file::conclude(report, parts.get(range).unwrap_or_default()));
    }
    input.stack.files.order_by(|a, b| a.name.cmp(&b.name));
    Input { masker, catalog, ..input }
}

/// In WebAssembly the allocator asks for memory 64 kB at a time, and each request is slow. What it has once been
/// given it keeps, so this asks at one go for about what the model takes.
fn reserve_heap(input_bytes: usize) {
    std::hint::black_box(Vec::<u8>::with_capacity(input_bytes / 5));
}

impl InputFile {
    fn rank(&self) -> impl Ord {
        (Reverse(self.drop), Reverse(self.bytes().len()), self.bytes(), &self.name)
    }

    fn bytes(&self) -> &[u8] {
        if let Content::Bytes(bytes) = &self.content { bytes } else { &[] }
    }
}

impl Reading {
    /// As from `pulumi about`.
    fn is_only_a_version(&self) -> bool {
        self.running_cli.is_some() && self.state.is_none() && self.run.is_none() && self.refresh.is_none()
    }

    /// Errors printed beside a run are its own, so it did not end well.
    fn add_failures(&mut self, failures: Vec<Failure>) {
        let run = self.run.iter_mut().map(|run| &mut run.completeness);
        for completeness in run.chain(self.refresh.iter_mut().map(|refresh| &mut refresh.completeness)) {
            if !failures.is_empty() {
                *completeness = Completeness::Failed;
            }
        }
        self.failures.extend(failures);
    }
}
