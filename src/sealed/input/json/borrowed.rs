//! Field types that borrow from the JSON text.

use std::borrow::Cow;
use std::ops::Deref;

use serde::Deserialize;

/// The name by which the deserializer knows a [`RawJson`].
pub(super) const RAW_JSON: &str = "RawJson";

/// Any value, as the file spells it.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct RawJson<'a>(&'a str);

impl<'a> RawJson<'a> {
    pub(crate) fn get(self) -> &'a str {
        self.0
    }
}

/// `None` when the member is absent or null.
pub(crate) type RawField<'a> = Option<RawJson<'a>>;

/// A string that borrows from the file even inside an option or a list.
#[derive(Default, Deserialize)]
pub(crate) struct BorrowedText<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for BorrowedText<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
