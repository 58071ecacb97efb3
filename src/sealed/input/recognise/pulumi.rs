//! Tells Pulumi's JSON forms apart.

use crate::sealed::input::json::{Json, Pieces};
use crate::sealed::model::FileKind;

/// All that a preview holds when it stopped before its first step.
const KEYS_OF_EMPTY_PREVIEW: [&str; 4] = ["config", "diagnostics", "duration", "maybeCorrupt"];

pub(crate) struct PulumiValue<'a> {
    pub(crate) kind: FileKind,
    pub(crate) json: &'a Json,
}

/// The usual large file, one export or preview, known by its start alone so that it is read in a single pass.
pub(crate) fn presumed_kind(json: &Json) -> Option<FileKind> {
    if !json.has_any(&["deployment", "checkpoint", "steps"]) {
        return None;
    }
    kind_of(json)
}

pub(super) fn values(pieces: &Pieces) -> Vec<PulumiValue<'_>> {
    let mut values = Vec::new();
    for json in &pieces.values {
        values.extend(kind_of(json).map(|kind| PulumiValue { kind, json }));
    }
    values
}

pub(super) fn is_schema(json: &Json) -> bool {
    let may_have_resources = json.has("resources") || !json.whole;
    let has_schema_key = json.has_any(&["provider", "types", "functions", "meta", "language", "version"]);
    let is_of_terraform = json.has_any(&["mode", "type", "instances", "address"]);
    json.has("name") && may_have_resources && has_schema_key && !json.is_list() && !is_of_terraform
}

fn kind_of(json: &Json) -> Option<FileKind> {
    if is_event(json) {
        Some(FileKind::PulumiEvents)
    } else if json.has_all(&["kind", "startTime", "environment"]) {
        Some(FileKind::PulumiHistory)
    } else if json.is_list() {
        None
    } else {
        kind_of_document(json)
    }
}

fn is_event(json: &Json) -> bool {
    let has_payload = json.keys().any(|key| key.ends_with("Event") || key.ends_with("_event"));
    has_payload || json.has_all(&["sequence", "timestamp"])
}

fn kind_of_document(json: &Json) -> Option<FileKind> {
    let is_unversioned_checkpoint = json.has("latest") && !json.has("version");
    let is_empty_preview = json.keys().next().is_some() && json.keys().all(|key| KEYS_OF_EMPTY_PREVIEW.contains(&key));
    if json.has("deployment") {
        Some(FileKind::PulumiExport)
    } else if json.has("checkpoint") || is_unversioned_checkpoint {
        Some(FileKind::PulumiCheckpoint)
    } else if json.has_all(&["manifest", "resources"]) {
        Some(FileKind::PulumiExport)
    } else if json.has("resourcePlans") {
        Some(FileKind::PulumiPlan)
    } else if json.has("events") {
        Some(FileKind::PulumiEvents)
    } else if json.has_all(&["result", "duration"]) {
        Some(FileKind::PulumiSummary)
    } else if json.has_any(&["steps", "changeSummary"]) || is_empty_preview {
        Some(FileKind::PulumiPreview)
    } else {
        None
    }
}
