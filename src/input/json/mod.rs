//! JSON at the speed that a file of hundreds of megabytes needs.
//!
//! Nearly all of such a file is property bags that nothing will ask about, and indentation. Passing over those is
//! what takes the time, so it is done here, eight bytes at a step; serde_json parses a bag when it is needed.

mod deserializer;
mod skip;
mod split;

pub(super) use deserializer::{Unparsed, parse};
pub(super) use skip::{MAX_NESTING, Stop};
pub(super) use split::{Json, Pieces, TooDeep, split};
