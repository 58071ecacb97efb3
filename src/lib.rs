//! The core of whyreplace. It has no public Rust API: what is `pub` here serves the project's own binaries.

mod catalog;
mod fix;
mod input;
mod model;
mod present;
mod repair;
#[doc(hidden)]
pub mod report;
mod rules;
mod secret;
mod share;
mod triage;

#[doc(hidden)]
pub use input::{Content, InputFile, MAX_FILE_BYTES, MAX_TOTAL_BYTES};
#[doc(hidden)]
pub use repair::Repaired;
