//! A resource's properties, parsed only when something asks for them.

use std::cell::LazyCell;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::Value;

type Parse = Box<dyn FnOnce() -> Value>;

/// Dereferences to a map, or to null when the file does not hold these properties. Clones share the tree.
#[derive(Clone, Default)]
pub(crate) struct Bag(Option<Rc<LazyCell<Value, Parse>>>);

impl Bag {
    pub(crate) fn lazy(parse: impl FnOnce() -> Value + 'static) -> Self {
        Self(Some(Rc::new(LazyCell::new(Box::new(parse)))))
    }

    /// False when the file has no such bag, which is not the same as an empty one.
    pub(crate) fn is_known(&self) -> bool {
        self.0.is_some()
    }
}

impl From<Value> for Bag {
    fn from(value: Value) -> Self {
        Self::lazy(|| value)
    }
}

impl Deref for Bag {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.0.as_deref().map_or(&Value::Null, |cell| cell)
    }
}

impl fmt::Debug for Bag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Bag")
    }
}
