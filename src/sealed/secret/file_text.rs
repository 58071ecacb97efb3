//! A shared slice of a dropped file, so that the model keeps one copy of the text.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use bytestring::ByteString;
use yoke::Yoke;

use super::recent::{equal, order};

/// Text that may hold a secret. It can be compared and searched, but has no `Display` or `Serialize`.
#[derive(Clone)]
pub(crate) struct FileText(Yoke<&'static str, Rc<ByteString>>);

impl FileText {
    /// Shares `part` when it lies inside this text's file, and copies it otherwise.
    pub(crate) fn share(&self, part: &str) -> Self {
        let file = self.0.backing_cart();
        let start = (part.as_ptr() as usize).wrapping_sub(file.as_ptr() as usize);
        let shared =
            Yoke::try_attach_to_cart(Rc::clone(file), |file| file.get(start..start.wrapping_add(part.len())).ok_or(()));
        shared.map_or_else(|()| part.into(), Self)
    }

    /// A clone is known by its place, without a look at the text.
    fn has_bytes(&self, bytes: &[u8]) -> bool {
        std::ptr::eq(self.as_bytes(), bytes) || equal(self.as_bytes(), bytes)
    }

    #[inline(always)]
    pub(crate) fn as_str(&self) -> &str {
        self.0.get()
    }
}

impl Default for FileText {
    fn default() -> Self {
        ByteString::new().into()
    }
}

impl From<ByteString> for FileText {
    fn from(text: ByteString) -> Self {
        Self(Yoke::attach_to_cart(Rc::new(text), |text| &**text))
    }
}

impl From<String> for FileText {
    fn from(text: String) -> Self {
        ByteString::from(text).into()
    }
}

impl From<&str> for FileText {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&FileText> for FileText {
    fn from(text: &FileText) -> Self {
        text.clone()
    }
}

impl Deref for FileText {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for FileText {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for FileText {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.has_bytes(other.as_bytes())
    }
}

impl PartialEq<str> for FileText {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.len() == other.len() && self.has_bytes(other.as_bytes())
    }
}

impl PartialEq<&str> for FileText {
    fn eq(&self, other: &&str) -> bool {
        *self == **other
    }
}

impl Eq for FileText {}

impl PartialOrd for FileText {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for FileText {
    fn cmp(&self, other: &Self) -> Ordering {
        order(self.as_bytes(), other.as_bytes())
    }
}

impl Hash for FileText {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

/// Prints the text in unit tests only, so that no panic message can quote a file.
impl fmt::Debug for FileText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if cfg!(test) { self.as_str().fmt(formatter) } else { formatter.write_str("FileText") }
    }
}
