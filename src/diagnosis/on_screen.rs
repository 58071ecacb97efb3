//! Text that is hidden only as a precaution. A diagnosis holds a ticket for it, and never the text.

use serde::{Deserialize, Serialize};

/// Stands for one text within one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ticket(pub(crate) usize);

/// What a ticket stands for. It has no `Display` or `Debug`, and no report, view or bundle has a place for it.
#[derive(Serialize, Deserialize)]
pub struct OnScreen(String);

impl OnScreen {
    pub(crate) fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// For drawing after a click, and nothing else.
    pub fn for_drawing(&self) -> &str {
        &self.0
    }
}
