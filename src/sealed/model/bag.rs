//! A resource's properties, parsed only when something asks for them.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::json::skip::{after_space, first_member};
use super::{FileText, Path, Segment, Value};

/// Dereferences to a map, or to null when the file does not hold these properties. Clones share the tree.
#[derive(Clone, Default)]
pub(crate) struct Bag(Option<Rc<dyn BagSource>>);

/// A value, and the closure that makes it on first use, in one allocation.
trait BagSource {
    fn value(&self) -> &Value;

    /// JSON that has every text of the value.
    fn json(&self) -> Option<&str> {
        None
    }

    fn member(&self, key: &str) -> Option<Cow<'_, Value>> {
        self.value().get(key).map(Cow::Borrowed)
    }
}

impl<F: FnOnce() -> Value> BagSource for LazyCell<Value, F> {
    fn value(&self) -> &Value {
        self
    }
}

struct Unparsed<F> {
    json: FileText,
    parse: F,
    is_separable: bool,
    value: OnceCell<Value>,
}

impl<F: Fn(&FileText) -> Value> BagSource for Unparsed<F> {
    fn value(&self) -> &Value {
        self.value.get_or_init(|| (self.parse)(&self.json))
    }

    fn json(&self) -> Option<&str> {
        Some(&self.json)
    }

    fn member(&self, key: &str) -> Option<Cow<'_, Value>> {
        if !self.is_separable || self.value.get().is_some() {
            return self.value().get(key).map(Cow::Borrowed);
        }
        memchr::memmem::find(self.json.as_bytes(), key.as_bytes())?;
        Some(Cow::Owned((self.parse)(&self.json.share(first_member(&self.json, key)?))))
    }
}

impl Bag {
    pub(crate) fn lazy(make: impl FnOnce() -> Value + 'static) -> Self {
        Self(Some(Rc::new(LazyCell::new(make))))
    }

    pub(crate) fn of_json(json: FileText, parse: impl Fn(&FileText) -> Value + 'static) -> Self {
        Self(Some(Rc::new(Unparsed { json, parse, is_separable: false, value: OnceCell::new() })))
    }

    /// False when the file has no such bag, which is not the same as an empty one.
    pub(crate) fn is_known(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn json(&self) -> Option<&str> {
        self.0.as_ref()?.json()
    }

    /// For JSON of which `parse` can also read any one member.
    pub(crate) fn of_separable_json(json: FileText, parse: fn(&FileText) -> Value) -> Self {
        Self(Some(Rc::new(Unparsed { json, parse, is_separable: true, value: OnceCell::new() })))
    }

    /// As `lookup`, for a question that is put to every resource. Where it can, it parses only that property.
    pub(crate) fn peek(&self, path: &str) -> Option<Cow<'_, Value>> {
        let source = self.0.as_ref()?;
        if path.contains(['.', '[']) { self.lookup(path).map(Cow::Borrowed) } else { source.member(path) }
    }

    /// As `at`. For a top-level property that is there, it parses no other.
    pub(crate) fn peek_at(&self, path: &Path) -> Option<Cow<'_, Value>> {
        let member = match path.segments() {
            [Segment::Key(key)] => self.0.as_ref()?.member(key),
            _ => None,
        };
        // All of the properties may be one secret.
        member.or_else(|| self.at(path).map(Cow::Borrowed))
    }

    /// Whether both are written alike, but for their indentation. Parses nothing.
    pub(crate) fn is_written_like(&self, other: &Self) -> bool {
        let both = self.json().zip(other.json());
        both.is_some_and(|(own, other)| differ_in_indentation_only(own.as_bytes(), other.as_bytes()))
    }
}

/// A JSON string holds no line break, so the space after one means nothing.
fn differ_in_indentation_only(one: &[u8], other: &[u8]) -> bool {
    let (mut own, mut theirs) = (0, 0);
    while let Some(length) = memchr::memchr(b'\n', &one[own..]) {
        if other.get(theirs..=theirs + length) != Some(&one[own..=own + length]) {
            return false;
        }
        (own, theirs) = (after_space(one, own + length), after_space(other, theirs + length));
    }
    one[own..] == other[theirs..]
}

impl From<Value> for Bag {
    fn from(value: Value) -> Self {
        Self::lazy(|| value)
    }
}

impl Deref for Bag {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.0.as_ref().map_or(&Value::Null, |source| source.value())
    }
}

impl fmt::Debug for Bag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Bag")
    }
}
