//! JSON at the speed that a file of hundreds of megabytes needs, even when it is cut off or amid other text.
//!
//! Nearly all of such a file is property bags that nothing will ask about, and indentation. Passing over those is
//! what takes the time, so `model::json::skip` does it, sixteen bytes at a step and over twice as fast as serde_json.

mod borrowed;
mod deserializer;
mod split;

pub(super) use crate::sealed::model::json::skip::{MAX_NESTING, Stop, first_member};
pub(super) use borrowed::{BorrowedText, RawField, RawJson};
pub(super) use deserializer::parse;
pub(super) use split::{Json, Pieces, TooDeep, split};
