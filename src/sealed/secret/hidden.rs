//! Keeps the texts that are hidden only as a precaution, for the page to ask for.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::diagnosis::{OnScreen, Ticket};

/// Only the masker puts text in, and only text that no secret touches. So no ticket leads to a secret.
#[derive(Default)]
pub(super) struct HiddenTexts {
    tickets: RefCell<HashMap<Box<str>, Ticket>>,
}

impl HiddenTexts {
    /// Equal texts get the same ticket.
    pub(super) fn ticket(&self, text: &str) -> Ticket {
        let mut tickets = self.tickets.borrow_mut();
        let next = Ticket(tickets.len());
        *tickets.entry(text.into()).or_insert(next)
    }

    pub(super) fn reveal(&self, ticket: Ticket) -> Option<OnScreen> {
        self.tickets.borrow().iter().find(|(_, own)| **own == ticket).map(|(text, _)| OnScreen::new(text))
    }
}
