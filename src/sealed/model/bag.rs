//! A resource's properties, parsed only when something asks for them.

use std::cell::{LazyCell, OnceCell};
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::json::skip::after_space;
use super::{FileText, Value};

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

    fn is_parsed(&self) -> bool {
        true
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
    value: OnceCell<Value>,
}

impl<F: Fn(&FileText) -> Value> BagSource for Unparsed<F> {
    fn value(&self) -> &Value {
        self.value.get_or_init(|| (self.parse)(&self.json))
    }

    fn json(&self) -> Option<&str> {
        Some(&self.json)
    }

    fn is_parsed(&self) -> bool {
        self.value.get().is_some()
    }
}

impl Bag {
    pub(crate) fn lazy(make: impl FnOnce() -> Value + 'static) -> Self {
        Self(Some(Rc::new(LazyCell::new(make))))
    }

    pub(crate) fn of_json(json: FileText, parse: impl Fn(&FileText) -> Value + 'static) -> Self {
        Self(Some(Rc::new(Unparsed { json, parse, value: OnceCell::new() })))
    }

    /// False when the file has no such bag, which is not the same as an empty one.
    pub(crate) fn is_known(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn json(&self) -> Option<&str> {
        self.0.as_ref()?.json()
    }

    /// As `get`, but parses nothing when its JSON lacks the key. That does not hold for what Terraform's masks add.
    pub(crate) fn written_member(&self, key: &str) -> Option<&Value> {
        let source = self.0.as_ref()?;
        let lacks_key = |json: &str| memchr::memmem::find(json.as_bytes(), key.as_bytes()).is_none();
        if !source.is_parsed() && source.json().is_some_and(lacks_key) { None } else { source.value().get(key) }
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
