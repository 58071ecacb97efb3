//! Steps or state entries that were copied out of their document, or that outlived its start.

use serde::de::DeserializeOwned;

use super::entry::StateEntry;
use super::phase::CommandPhase;
use super::{gaps, wire};
use crate::sealed::input::json::Json;
use crate::sealed::input::reading::{Reading, Record};
use crate::sealed::input::recognise::Recognised;
use crate::sealed::model::{Engine, FileKind, State, say};

pub(crate) fn read(file: &Recognised) -> Option<Record> {
    let steps = parse_all(file.loose_pulumi_steps());
    if !steps.is_empty() {
        let phase = CommandPhase { steps, ..CommandPhase::default() };
        return Some(Record::new(FileKind::PulumiPreview, phase.into_reading()));
    }
    let entries = parse_all(file.loose_pulumi_entries());
    if entries.is_empty() {
        return None;
    }
    let resources = entries.into_iter().map(|StateEntry(resource)| resource).collect();
    let cut_off = true;
    let reading = Reading {
        engine: Some(Engine::Pulumi),
        state: Some(State::of_pulumi_entries(resources, cut_off).into()),
        note: Some(say!("It holds only some entries of an export.")),
        gaps: vec![gaps::cut_off_export()],
        ..Reading::default()
    };
    Some(Record::new(FileKind::PulumiExport, reading))
}

/// Each value is one `T` or a list of them. What does not parse is left out.
fn parse_all<'a, T: DeserializeOwned>(values: impl Iterator<Item = &'a Json>) -> Vec<T> {
    let mut all = Vec::new();
    for json in values {
        if json.is_list() {
            all.extend(wire::parse::<Vec<T>>(&json.text).unwrap_or_default());
        } else if json.whole
            && let Ok(one) = wire::parse(&json.text)
        {
            all.push(one);
        }
    }
    all
}
