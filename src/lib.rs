//! The core of whyreplace. It has no public Rust API: what is `pub` here serves the project's own binaries.

#[doc(hidden)]
pub mod diagnosis;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod heap;
mod present;
#[doc(hidden)]
pub mod report;
mod sealed;
mod session;
mod share;
#[doc(hidden)]
pub mod skip;
mod translate;

#[cfg(fuzzing)]
pub use sealed::fuzzing;
#[doc(hidden)]
pub use sealed::{Content, InputFile, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES, Repaired};
#[doc(hidden)]
pub use session::{Session, diagnose, diagnose_as};
#[doc(hidden)]
pub use translate::{MAX_REPLY_BYTES, translate};

/// Each rule's id and its page, in Markdown.
#[doc(hidden)]
pub fn rule_pages() -> impl Iterator<Item = (&'static str, &'static str)> {
    sealed::rule_pages()
}
