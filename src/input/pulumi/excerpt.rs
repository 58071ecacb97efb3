//! Steps or state entries that were copied out of their document, or that outlived its start.

use serde::de::DeserializeOwned;

use super::entry::Entry;
use super::phase::Phase;
use super::wire;
use crate::input::{Json, Part, Reading, advice};
use crate::model::{Engine, FileKind, State, say};

pub(in crate::input) fn read(values: &[Json]) -> Option<Part> {
    let steps = all_with(values, ["op", "urn"]);
    if !steps.is_empty() {
        return Some(Part::new(FileKind::PulumiPreview, Phase { steps, ..Phase::default() }.into_reading()));
    }
    let resources: Vec<_> = all_with(values, ["urn", "custom"]).into_iter().map(|Entry(entry)| entry).collect();
    let state = State::of_pulumi_entries(resources, true);
    let reading = Reading {
        engine: Some(Engine::Pulumi),
        state: Some(Some(state).filter(|state| !state.resources.is_empty())?),
        note: Some(say!("It holds only some entries of an export.")),
        gaps: vec![advice::cut_off_export()],
        ..Reading::default()
    };
    Some(Part::new(FileKind::PulumiExport, reading))
}

fn all_with<T: DeserializeOwned>(values: &[Json], keys: [&str; 2]) -> Vec<T> {
    let parse = |json: &Json| match json.is_list() {
        true => wire::parse(&json.text).ok(),
        false => wire::parse(&json.text).ok().filter(|_| json.whole).map(|one| vec![one]),
    };
    values.iter().filter(|json| keys.iter().all(|key| json.has(key))).filter_map(parse).flatten().collect()
}
