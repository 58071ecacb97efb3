//! One step of the engine, whichever form it was written in.

use serde::Deserialize;

use super::entry::Side;
use super::wire::{List, Members, Text, paths};
use crate::model::pulumi::{STACK_TYPE, Urn};
use crate::model::{Bag, FileText, Path, PathDiff, Progress, Resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::input) enum Op {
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
    pub(in crate::input) fn named(name: &str) -> Self {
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

#[derive(Deserialize)]
#[serde(from = "Fields")]
pub(in crate::input) struct Step {
    pub(in crate::input) op: Op,
    pub(in crate::input) urn: FileText,
    pub(in crate::input) old: Option<Box<Resource>>,
    pub(in crate::input) new: Option<Box<Resource>>,
    pub(in crate::input) keys: Vec<Path>,
    pub(in crate::input) diffs: Vec<Path>,
    pub(in crate::input) detailed: Option<Vec<PathDiff>>,
    pub(in crate::input) progress: Progress,
    /// Both sides spell their outputs alike.
    pub(in crate::input) same_outputs: bool,
}

impl Step {
    pub(in crate::input) fn new(op: Op, urn: FileText) -> Self {
        let (keys, diffs, progress) = (Vec::new(), Vec::new(), Progress::Planned);
        Self { op, urn, old: None, new: None, keys, diffs, detailed: None, progress, same_outputs: false }
    }

    pub(super) fn is_root(&self) -> bool {
        Urn::parse(&self.urn).is_some_and(|urn| urn.kind == STACK_TYPE)
    }
}

/// Named as in a preview document, with the names that events use as aliases.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    op: Text,
    urn: Text,
    #[serde(alias = "old")]
    old_state: Option<Side>,
    #[serde(alias = "new")]
    new_state: Option<Side>,
    #[serde(alias = "keys")]
    replace_reasons: List<Text>,
    #[serde(alias = "diffs")]
    diff_reasons: List<Text>,
    #[serde(alias = "detailed_diff")]
    detailed_diff: Option<Members<Diff>>,
    /// Only in a summary.
    failed: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Diff {
    #[serde(alias = "diffKind", alias = "diff_kind")]
    kind: Text,
}

impl From<Fields> for Step {
    fn from(fields: Fields) -> Self {
        let outputs = [&fields.old_state, &fields.new_state].map(|side| side.as_ref().map(|side| &side.outputs));
        let same_outputs = outputs[0] == outputs[1];
        let path_diff = |(path, diff): (FileText, Diff)| PathDiff {
            path: Path::parse(path),
            forces_replace: diff.kind.0.ends_with("-replace"),
        };
        // A step is recorded before it runs, so a new side without outputs has not got them yet.
        let new_side = |mut side: Side| {
            if side.outputs.is_none() {
                side.resource.outputs = Bag::default();
            }
            side.resource
        };
        Self {
            op: Op::named(&fields.op.0),
            urn: fields.urn.0,
            old: fields.old_state.map(|side| side.resource),
            new: fields.new_state.map(new_side),
            keys: paths(fields.replace_reasons),
            diffs: paths(fields.diff_reasons),
            detailed: fields.detailed_diff.map(|diffs| diffs.0.into_iter().map(path_diff).collect()),
            progress: if fields.failed == Some(true) { Progress::Failed } else { Progress::Planned },
            same_outputs,
        }
    }
}
