//! The plan that `preview --save-plan` writes.

use serde::Deserialize;

use super::entry::{Entry, Fields, facts};
use super::phase::Phase;
use super::step::{Op, Step};
use super::wire::{self, List, Members, Raw, Text};
use crate::input::json::Stop;
use crate::input::{Json, Reading, advice};
use crate::model::pulumi::{STACK_TYPE, Urn};
use crate::model::{Bag, Detail, FileText, Map, Path, Resource, Value, parse_version};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Plan {
    manifest: Option<Raw>,
    config: Option<Raw>,
    resource_plans: Option<Members<Planned>>,
}

#[derive(Deserialize)]
struct Planned {
    goal: Option<Goal>,
    steps: List<Text>,
    state: Option<Raw>,
}

#[derive(Deserialize)]
#[serde(from = "Fields")]
struct Goal {
    resource: Box<Resource>,
    input_diff: Option<Raw>,
    structured_aliases: Option<Raw>,
}

impl From<Fields> for Goal {
    fn from(mut fields: Fields) -> Self {
        let (input_diff, structured_aliases) = (fields.input_diff.take(), fields.structured_aliases.take());
        Self { resource: Box::new(Entry::from(fields).0), input_diff, structured_aliases }
    }
}

pub(super) fn read(json: &Json) -> Result<Reading, Stop> {
    let plan: Plan = wire::parse(&json.text)?;
    let planned = plan.resource_plans.into_iter().flat_map(|plans| plans.0);
    let steps: Vec<_> = planned.flat_map(|(urn, planned)| steps(&urn, planned)).collect();
    let phase = Phase {
        whole: json.whole && steps.iter().any(Step::is_root),
        steps,
        config: wire::config(plan.config),
        detail: Detail::Actions,
        shows_leftovers: true,
        gaps: vec![advice::plan_is_thin()],
        ..Phase::default()
    };
    let manifest = plan.manifest.map(|raw| raw.value()).unwrap_or_default();
    let running_cli = manifest.get("version").and_then(Value::as_text).and_then(|version| parse_version(version));
    Ok(Reading { running_cli, ..phase.into_reading() })
}

fn steps(urn: &FileText, planned: Planned) -> Vec<Step> {
    let step = |op: Text| Step::new(Op::named(&op.0), urn.clone());
    let mut steps: Vec<_> = planned.steps.into_iter().flatten().map(step).collect();
    let declares = |op| matches!(op, Op::Same | Op::Create | Op::Update | Op::Replace | Op::Import);
    let (Some(goal), Some(step)) = (planned.goal, steps.iter_mut().find(|step| declares(step.op))) else {
        return steps;
    };
    let mut new = goal.resource;
    new.address = urn.clone();
    new.outputs = planned.state.map(Raw::bag).unwrap_or_default();
    // The plan has only the inputs that differ, which for a create is all of them.
    let diff = goal.input_diff.map(|raw| raw.value()).unwrap_or_default();
    let given = ["adds", "updates"].into_iter().filter_map(|kind| diff.get(kind)?.as_map()).flat_map(Map::iter);
    let inputs: Map = given.map(|(key, value)| (key.clone(), value.clone())).collect();
    if step.op != Op::Create {
        let deleted = diff.get("deletes").into_iter().flat_map(Value::items).filter_map(Value::as_text);
        step.diffs = inputs.properties().map(|(key, _)| key).chain(deleted).map(Path::key).collect();
    }
    new.inputs = if step.op == Op::Same { Bag::default() } else { Value::Map(inputs).into() };
    let aliases = goal.structured_aliases.map(|raw| raw.value()).unwrap_or_default();
    let aliases: Vec<_> = aliases.items().iter().filter_map(|alias| aliased_urn(urn, alias)).collect();
    if let Some(facts) = facts(&mut new).filter(|_| !aliases.is_empty()) {
        facts.rare.get_or_insert_default().aliases.extend(aliases);
    }
    step.new = Some(new);
    steps
}

/// Each part that an alias leaves out is the resource's own.
fn aliased_urn(own: &str, alias: &Value) -> Option<FileText> {
    let part = |key| alias.get(key).and_then(Value::as_text).map(FileText::as_str).filter(|part| !part.is_empty());
    if let Some(urn) = part("URN") {
        return Some(urn.into());
    }
    let own = Urn::parse(own)?;
    let ancestors = match part("Parent").and_then(Urn::parse) {
        Some(parent) if parent.kind == STACK_TYPE => String::new(),
        Some(parent) if parent.ancestors.is_empty() => parent.kind.to_owned(),
        Some(parent) => [parent.ancestors, parent.kind].join("$"),
        None if alias.get("NoParent").and_then(Value::as_bool) == Some(true) => String::new(),
        None => own.ancestors.to_owned(),
    };
    let urn = Urn {
        stack: part("Stack").unwrap_or(own.stack),
        project: part("Project").unwrap_or(own.project),
        ancestors: &ancestors,
        kind: part("Type").unwrap_or(own.kind),
        name: part("Name").unwrap_or(own.name),
    };
    Some(urn.spell().into())
}
