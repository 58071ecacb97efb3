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

use crate::sealed::input::json::Stop;
use crate::sealed::input::reading::Record;
use crate::sealed::input::recognise::PulumiValue;
use crate::sealed::model::FileKind;
use events::EventStream;

pub(super) struct ReadValues {
    pub(super) records: Vec<Record>,
    /// The first byte of the file at which a value made no sense.
    pub(super) first_damage: Option<usize>,
}

/// Reads the values of one file.
pub(super) fn read(values: &[PulumiValue<'_>]) -> ReadValues {
    let mut records = Vec::new();
    let mut stream = EventStream::default();
    let mut first_damage = None;
    for value in values {
        let damage = match read_value(value, &mut records, &mut stream) {
            Ok(()) => value.json.damage,
            Err(Stop::At(at)) => Some(value.json.offset + at),
            Err(Stop::TooDeep) => Some(value.json.offset),
        };
        first_damage = first_damage.or(damage);
    }
    for reading in stream.finish() {
        records.push(Record::new(FileKind::PulumiEvents, reading));
    }
    ReadValues { records, first_damage }
}

/// A document is a record of its own, and an event joins the stream.
fn read_value(value: &PulumiValue<'_>, records: &mut Vec<Record>, stream: &mut EventStream) -> Result<(), Stop> {
    let &PulumiValue { kind, json } = value;
    let reading = match kind {
        FileKind::PulumiEvents => return stream.add_json(json),
        FileKind::PulumiExport | FileKind::PulumiCheckpoint => state::read(json)?,
        FileKind::PulumiPreview => document::read_preview(json)?,
        FileKind::PulumiPlan => plan::read(json)?,
        FileKind::PulumiSummary => document::read_summary(json, records.last())?,
        _ => return Ok(()),
    };
    records.push(Record::new(kind, reading));
    Ok(())
}
