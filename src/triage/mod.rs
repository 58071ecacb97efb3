//! Groups findings under their causes, ranks them, and reaches the verdict.

use crate::model::{Action, Engine, FileReport, Gap, Quote, ReplaceOrder, Sentence};
use crate::rules::{DiffRow, Finding, Outcome};

/// All that is shown. It holds no reference into the model, so a bundle can carry it.
#[derive(Debug)]
pub(crate) struct Diagnosis {
    pub(crate) engine: Engine,
    /// The name of the program's language, when the files hint at it.
    pub(crate) language: Option<&'static str>,
    pub(crate) outcome: Outcome,
    /// A clause without a full stop.
    pub(crate) verdict: Sentence,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) files: Vec<FileReport>,
    pub(crate) changes: Vec<ChangeSummary>,
    /// Worst first.
    pub(crate) cards: Vec<Card>,
    pub(crate) versions: Vec<VersionRow>,
}

#[derive(Debug)]
pub(crate) struct ChangeSummary {
    pub(crate) resource: Quote,
    pub(crate) action: Action,
    pub(crate) order: Option<ReplaceOrder>,
    /// The forcing paths are those of role `Forces`, the other paths those of role `Updates`.
    pub(crate) rows: Vec<DiffRow>,
    pub(crate) unchanged: usize,
}

/// One cause with all that follows from it.
#[derive(Debug)]
pub(crate) struct Card {
    /// A clause without a full stop.
    pub(crate) headline: Sentence,
    /// The cause first.
    pub(crate) findings: Vec<Finding>,
}

#[derive(Debug)]
pub(crate) struct VersionRow {
    /// The CLI, or a provider entry.
    pub(crate) name: Sentence,
    pub(crate) before: Option<Quote>,
    pub(crate) after: Option<Quote>,
    /// How many resources it serves; `None` for the CLI.
    pub(crate) resources: Option<usize>,
}
