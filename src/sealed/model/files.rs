//! What became of each given file, in the form that is not masked yet.

use super::{Quote, Sentence};
use crate::diagnosis;

pub(crate) type FileReport = diagnosis::FileReport<Sentence, Quote>;
pub(crate) type Gap = diagnosis::Gap<Sentence>;

impl Gap {
    pub(crate) fn new(text: impl Into<Sentence>) -> Self {
        Self { text: text.into(), command: None }
    }

    pub(crate) fn settled_by(text: impl Into<Sentence>, command: &'static str) -> Self {
        Self { text: text.into(), command: Some(command.into()) }
    }

    pub(crate) fn asks_for(&self, command: &str) -> bool {
        self.command.as_deref() == Some(command)
    }
}
