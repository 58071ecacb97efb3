//! Bytes to model: decode each file, recognise it by content, read it, then join the files.

mod terraform;

use semver::Version;

use crate::model::{Engine, Failure, FileText, Gap, Refresh, Run, Sentence, Stack, State};
use crate::secret::Masker;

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
    /// Knows the secrets of every file, used or not.
    pub(crate) masker: Masker,
    /// The decoded JSON of the Pulumi export or checkpoint in use, if it is whole.
    pub(crate) state_text: Option<FileText>,
    /// The JSON of a hand-over bundle, when that is what is to be shown.
    pub(crate) bundle: Option<FileText>,
}

/// What one file says.
#[derive(Default)]
pub(crate) struct Reading {
    /// `None` for a log that could be either engine's.
    pub(crate) engine: Option<Engine>,
    pub(crate) state: Option<State>,
    pub(crate) run: Option<Run>,
    pub(crate) refresh: Option<Refresh>,
    pub(crate) failures: Vec<Failure>,
    pub(crate) running_cli: Option<Version>,
    pub(crate) note: Option<Sentence>,
    pub(crate) gaps: Vec<Gap>,
}

pub(crate) fn read(_files: Vec<InputFile>) -> Input {
    Input::default()
}
