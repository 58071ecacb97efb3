//! A shared value that is compared by identity, so that passing one down costs nothing however large it is.

use std::ops::Deref;
use std::rc::Rc;

use yew::html::ImplicitClone;

pub(super) struct ByIdentity<T>(pub(super) Rc<T>);

impl<T> ByIdentity<T> {
    pub(super) fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for ByIdentity<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> ImplicitClone for ByIdentity<T> {}

impl<T> PartialEq for ByIdentity<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByIdentity<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
