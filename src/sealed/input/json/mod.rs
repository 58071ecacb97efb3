//! JSON at the speed that a file of hundreds of megabytes needs, even when it is cut off or amid other text.
//!
//! Nearly all of such a file is property bags that nothing will ask about, and indentation. Passing over those is
//! what takes the time, so it is done here, eight bytes at a step and twice as fast as by serde_json, which parses a
//! bag when it is needed.

mod borrowed;
mod deserializer;
mod skip;
mod split;

pub(super) use borrowed::{BorrowedText, RawField, RawJson};
pub(super) use deserializer::parse;
pub(super) use skip::{MAX_NESTING, Stop};
pub(super) use split::{Json, Pieces, TooDeep, split};
