//! Yew components over one reducer. They draw a [`View`](whyreplace::report::view::View) and decide nothing.

mod app;
mod card;
mod changes;
mod diagnosis;
mod diff;
mod dom;
mod files;
mod fix;
mod fold;
mod host;
mod listeners;
mod repair;
mod rule;
mod share;
mod state;
mod text;
mod verdict;
mod versions;
mod worker;

use std::ops::Deref;
use std::rc::Rc;

pub(crate) fn start(host: host::Host) {
    // Yew's own hook would write to the console.
    yew::set_custom_panic_hook(Box::new(|_| ()));
    if let Some(root) = dom::by_id("app") {
        yew::Renderer::<app::App>::with_root_and_props(root, app::Props { host: Shared::new(host) }).render();
    }
}

/// Compared by identity, so that passing one down costs nothing however large it is.
struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
