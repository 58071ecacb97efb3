//! Pulumi's JSON forms.

mod diagnostic;
mod document;
mod entry;
mod events;
mod excerpt;
mod fold;
pub(super) mod gaps;
mod phase;
mod plan;
mod state;
mod step;
mod values;
mod wire;

pub(super) use excerpt::read as read_excerpt;
pub(super) use phase::CommandPhase;
pub(super) use step::{EngineStep, Op, OpCount};

use super::placed::PlacedRecord;
use crate::sealed::input::json::Stop;
use crate::sealed::input::reading::Record;
use crate::sealed::input::recognise::PulumiValue;
use crate::sealed::model::FileKind;
use events::EventStream;

pub(super) struct ReadValues {
    /// In the order of the file.
    pub(super) placed: Vec<PlacedRecord>,
    pub(super) damage: Vec<Damage>,
}

/// A place at which a value made no sense.
pub(super) struct Damage {
    pub(super) kind: FileKind,
    pub(super) at: usize,
    /// Nothing of the value was read.
    pub(super) is_lost: bool,
}

/// Reads the values of one section.
pub(super) fn read(values: &[PulumiValue<'_>]) -> ReadValues {
    let mut placed = Vec::new();
    let mut stream = EventStream::default();
    let mut damage = Vec::new();
    for value in values {
        let read = read_value(value, &mut placed, &mut stream);
        let at = match read {
            Ok(()) => value.json.damage,
            Err(Stop::At(at)) => Some(value.json.offset + at),
            Err(Stop::TooDeep) => Some(value.json.offset),
        };
        damage.extend(at.map(|at| Damage { kind: value.kind, at, is_lost: read.is_err() }));
    }
    for (offset, reading) in stream.finish() {
        placed.push(PlacedRecord { offset, record: Record::new(FileKind::PulumiEvents, reading) });
    }
    placed.sort_by_key(|placed| placed.offset);
    ReadValues { placed, damage }
}

/// A document is a record of its own, and an event joins the stream.
fn read_value(value: &PulumiValue<'_>, placed: &mut Vec<PlacedRecord>, stream: &mut EventStream) -> Result<(), Stop> {
    let &PulumiValue { kind, json } = value;
    let reading = match kind {
        FileKind::PulumiEvents => return stream.add_json(json),
        FileKind::PulumiExport | FileKind::PulumiCheckpoint => match state::read(json)? {
            Some(reading) => reading,
            None => return Ok(()),
        },
        FileKind::PulumiPreview => document::read_preview(json)?,
        FileKind::PulumiPlan => plan::read(json)?,
        FileKind::PulumiSummary => document::read_summary(json, placed.last().map(|placed| &placed.record))?,
        _ => return Ok(()),
    };
    placed.push(PlacedRecord { offset: json.offset, record: Record::new(kind, reading) });
    Ok(())
}
