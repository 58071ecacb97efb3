//! Turns a diagnosis into the report and the view.

mod cards;
mod changes;
mod comparison;
mod findings;
mod report;
mod snippet;
mod values;
mod view;
mod wording;

pub(crate) use changes::ChangeList;
pub use comparison::Baseline;
pub(crate) use comparison::Drops;
use wording::Wording;

use crate::model::Sentence;
use crate::report::view::Rich;
use crate::report::{Language, Options};
use crate::secret::Masker;
use crate::triage::Diagnosis;
use snippet::Dialect;

/// A diagnosis, and how it is to be shown.
#[derive(Clone, Copy)]
pub(crate) struct Presenter<'a> {
    diagnosis: &'a Diagnosis,
    wording: Wording<'a>,
    dialect: Dialect<'a>,
}

impl<'a> Presenter<'a> {
    pub(crate) fn new(diagnosis: &'a Diagnosis, masker: &'a Masker, options: Options) -> Self {
        let wording = Wording { masker };
        let language = options.language.or(diagnosis.language.and_then(Language::from_name)).unwrap_or_default();
        Self {
            diagnosis,
            wording,
            dialect: Dialect { wording, engine: diagnosis.engine, language, shell: options.shell },
        }
    }

    /// A clause as a sentence of its own.
    pub(crate) fn closed(self, clause: &Sentence) -> Rich {
        self.wording.closed(clause)
    }

    /// Sentences as plain text, with code in backticks.
    pub(crate) fn line(self, sentences: &Sentence) -> String {
        wording::flatten(&self.wording.rich(sentences))
    }
}
