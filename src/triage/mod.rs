//! Groups findings under their causes, ranks them, and reaches the verdict.

mod advice;
mod cards;
mod gaps;
mod verdict;

pub(crate) use crate::analysis::versions::VersionRow;
pub(crate) use cards::Card;

use crate::analysis::Facts;
use crate::fix::guess_language;
use crate::model::{Action, Engine, FileReport, Gap, Quote, ReplaceOrder, Sentence};
use crate::rules::{self, DiffRow, Outcome};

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

pub(crate) fn diagnose(facts: &Facts<'_>) -> Diagnosis {
    let stack = facts.stack;
    let cards = cards::group(rules::check_all(facts));
    let (outcome, verdict) = verdict::reach(stack, &cards);
    let changes = stack.changes().iter().zip(&facts.diffs).map(|(change, diff)| ChangeSummary {
        resource: change.quote(),
        action: change.action,
        order: change.order,
        rows: diff.rows.iter().map(DiffRow::from).collect(),
        unchanged: diff.unchanged,
    });
    Diagnosis {
        engine: stack.engine,
        language: guess_language(stack),
        outcome,
        verdict,
        gaps: gaps::of(stack),
        files: stack.files.clone(),
        changes: changes.collect(),
        cards,
        versions: facts.versions.rows(),
    }
}
