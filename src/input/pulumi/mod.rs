//! Pulumi's JSON forms.

mod document;
mod entry;
mod events;
mod excerpt;
mod fold;
mod phase;
mod plan;
mod state;
mod step;
mod values;
mod wire;

pub(super) use entry::{bare, facts};
pub(super) use excerpt::read as read_excerpt;
pub(super) use phase::Phase;
pub(super) use step::{Op, Step};

use super::json::Stop;
use super::{Json, Part};
use crate::model::FileKind;

/// Which of Pulumi's forms a value is, going by its keys.
pub(super) fn recognise(json: &Json) -> Option<FileKind> {
    let has = |key| json.has(key);
    Some(match () {
        () if json.keys().any(|key| key.ends_with("Event") || key.ends_with("_event")) => FileKind::PulumiEvents,
        () if has("sequence") && has("timestamp") => FileKind::PulumiEvents,
        () if has("kind") && has("startTime") && has("environment") => FileKind::PulumiHistory,
        () if json.is_list() => return None,
        () if has("deployment") => FileKind::PulumiExport,
        () if has("checkpoint") || has("latest") && !has("version") => FileKind::PulumiCheckpoint,
        () if has("manifest") && has("resources") => FileKind::PulumiExport,
        () if has("resourcePlans") => FileKind::PulumiPlan,
        () if has("events") => FileKind::PulumiEvents,
        () if has("result") && has("duration") => FileKind::PulumiSummary,
        () if has("steps") || has("changeSummary") => FileKind::PulumiPreview,
        () if json.keys().all(|key| ["config", "diagnostics", "duration", "maybeCorrupt"].contains(&key)) => {
            FileKind::PulumiPreview
        }
        () => return None,
    })
}

/// Reads the values of one file. Also gives the first place in it at which one of them made no sense.
pub(super) fn read(values: &[(FileKind, &Json)]) -> (Vec<Part>, Option<usize>) {
    let mut parts: Vec<Part> = Vec::new();
    let mut stream = events::Stream::default();
    let mut first_damage = None;
    for &(kind, json) in values {
        let read = match kind {
            FileKind::PulumiEvents => stream.add_json(json).map(|()| None),
            FileKind::PulumiExport | FileKind::PulumiCheckpoint => state::read(json).map(Some),
            FileKind::PulumiPreview => document::read_preview(json).map(Some),
            FileKind::PulumiPlan => plan::read(json).map(Some),
            FileKind::PulumiSummary => {
                document::read_summary(json, parts.last().is_some_and(|part| part.kind == kind)).map(Some)
            }
            _ => Ok(None),
        };
        match read {
            Ok(reading) => parts.extend(reading.map(|reading| {
                let text = (reading.state.is_some() && json.whole).then(|| json.text.clone());
                Part { text, ..Part::new(kind, reading) }
            })),
            Err(stop) => {
                first_damage = first_damage.or(Some(json.offset + if let Stop::At(at) = stop { at } else { 0 }))
            }
        }
        first_damage = first_damage.or(json.damage);
    }
    parts.extend(stream.finish().into_iter().map(|reading| Part::new(FileKind::PulumiEvents, reading)));
    (parts, first_damage)
}
