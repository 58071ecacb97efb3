//! One step of the engine, whichever form it was written in.

use serde::Deserialize;

use super::entry::StepSide;
use super::wire::{Count, List, OrderedMembers, SharedText, intern, paths};
use crate::sealed::model::pulumi::{STACK_TYPE, Urn};
use crate::sealed::model::{Bag, FileText, Path, PathDiff, Progress, Resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Same,
    Create,
    Update,
    Delete,
    Import,
    Read,
    Discard,
    Refresh,
    Replace,
    CreateReplacement,
    ImportReplacement,
    ReadReplacement,
    DeleteReplaced,
    DiscardReplaced,
    /// The engine's own bookkeeping.
    Internal,
    /// Newer than this tool, so the run cannot be called complete.
    Unknown,
}

impl Op {
    /// What a refresh calls a resource that it found changed or gone.
    pub(crate) const DRIFT_VERDICTS: [Self; 2] = [Self::Update, Self::Delete];

    pub(crate) fn is_drift_verdict(self) -> bool {
        Self::DRIFT_VERDICTS.contains(&self)
    }

    pub(crate) fn named(name: &str) -> Self {
        match name {
            "same" => Self::Same,
            "create" => Self::Create,
            "update" => Self::Update,
            "delete" => Self::Delete,
            "import" => Self::Import,
            "read" => Self::Read,
            "discard" => Self::Discard,
            "refresh" => Self::Refresh,
            "replace" => Self::Replace,
            "create-replacement" => Self::CreateReplacement,
            "import-replacement" => Self::ImportReplacement,
            "read-replacement" => Self::ReadReplacement,
            "delete-replaced" => Self::DeleteReplaced,
            "discard-replaced" => Self::DiscardReplaced,
            "remove-pending-replace" | "extend-parameterize" | "diff" => Self::Internal,
            _ => Self::Unknown,
        }
    }
}

/// One figure of the summary that ends a phase.
pub(crate) struct OpCount {
    pub(crate) op: Op,
    pub(crate) steps: usize,
}

pub(super) fn op_counts(summary: OrderedMembers<Count>) -> Vec<OpCount> {
    summary.0.into_iter().map(|(name, Count(steps))| OpCount { op: Op::named(&name), steps }).collect()
}

#[derive(Deserialize)]
#[serde(from = "StepFields")]
pub(crate) struct EngineStep {
    pub(crate) op: Op,
    pub(crate) urn: FileText,
    pub(crate) old: Option<Box<Resource>>,
    pub(crate) new: Option<Box<Resource>>,
    pub(crate) replace_keys: Vec<Path>,
    pub(crate) diff_keys: Vec<Path>,
    pub(crate) is_cut_off: bool,
    pub(crate) detailed: Option<Vec<PathDiff>>,
    pub(crate) progress: Progress,
    /// Both sides spell their outputs alike.
    pub(crate) same_outputs: bool,
}

impl EngineStep {
    pub(crate) fn new(op: Op, urn: FileText) -> Self {
        Self {
            op,
            urn,
            old: None,
            new: None,
            replace_keys: Vec::new(),
            diff_keys: Vec::new(),
            is_cut_off: false,
            detailed: None,
            progress: Progress::Planned,
            same_outputs: false,
        }
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = &Resource> {
        self.old.as_deref().into_iter().chain(self.new.as_deref())
    }

    pub(super) fn starts_from_leftover(&self) -> bool {
        self.old.as_ref().is_some_and(|old| old.leftover)
    }

    pub(super) fn is_root(&self) -> bool {
        Urn::parse(&self.urn).is_some_and(|urn| urn.kind == STACK_TYPE)
    }
}

/// Named as in a preview document, with the names that events use as aliases.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StepFields {
    op: SharedText,
    urn: SharedText,
    #[serde(alias = "old")]
    old_state: Option<StepSide>,
    #[serde(alias = "new")]
    new_state: Option<StepSide>,
    #[serde(alias = "keys")]
    replace_reasons: List<SharedText>,
    #[serde(alias = "diffs")]
    diff_reasons: List<SharedText>,
    #[serde(alias = "detailed_diff")]
    detailed_diff: Option<OrderedMembers<DiffFields>>,
    /// Only in a summary.
    failed: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DiffFields {
    #[serde(alias = "diffKind", alias = "diff_kind")]
    kind: SharedText,
}

impl From<StepFields> for EngineStep {
    fn from(fields: StepFields) -> Self {
        let old_outputs = fields.old_state.as_ref().map(|side| &side.outputs);
        let new_outputs = fields.new_state.as_ref().map(|side| &side.outputs);
        let same_outputs = old_outputs == new_outputs;
        Self {
            op: Op::named(&fields.op.0),
            urn: intern(fields.urn.0),
            old: fields.old_state.map(|side| side.resource),
            new: fields.new_state.map(new_side),
            replace_keys: paths(fields.replace_reasons),
            diff_keys: paths(fields.diff_reasons),
            is_cut_off: false,
            detailed: fields.detailed_diff.map(path_diffs),
            progress: if fields.failed == Some(true) { Progress::Failed } else { Progress::Planned },
            same_outputs,
        }
    }
}

/// A step is recorded before it runs, so a new side without outputs has not got them yet.
fn new_side(mut side: StepSide) -> Box<Resource> {
    if side.outputs.is_none() {
        side.resource.outputs = Bag::default();
    }
    side.resource
}

fn path_diffs(detailed: OrderedMembers<DiffFields>) -> Vec<PathDiff> {
    let mut diffs = Vec::with_capacity(detailed.0.len());
    for (path, diff) in detailed.0 {
        diffs.push(PathDiff { path: Path::parse(path), forces_replace: diff.kind.0.ends_with("-replace") });
    }
    diffs
}
