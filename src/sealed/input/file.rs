//! A file as it is given, and the limits on its size.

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

impl Content {
    /// Empty for a file that was not read.
    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::TooLarge | Self::OverTotal | Self::Unreadable(_) => &[],
        }
    }
}
