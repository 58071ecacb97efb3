//! Answers questions about providers from data files.

pub(crate) mod curated;

pub(crate) use curated::*;
