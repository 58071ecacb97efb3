//! The core of whyreplace. It has no public Rust API: what is `pub` here serves the project's own binaries.

mod analysis;
mod catalog;
#[doc(hidden)]
pub mod diagnosis;
mod fix;
mod input;
mod model;
mod present;
mod repair;
#[doc(hidden)]
pub mod report;
mod rules;
mod secret;
mod session;
mod share;
mod sort;
mod triage;

#[cfg(fuzzing)]
pub use input::fuzzing;
#[doc(hidden)]
pub use input::{Content, InputFile, MAX_FILE_BYTES, MAX_TOTAL_BYTES};
pub use present::Baseline;
#[doc(hidden)]
pub use repair::Repaired;
#[doc(hidden)]
pub use session::{Session, diagnose};

/// Each rule's id and its page, in Markdown.
#[doc(hidden)]
pub fn rule_pages() -> impl Iterator<Item = (&'static str, &'static str)> {
    rules::pages()
}
