//! The plan that `preview --save-plan` writes.

use serde::Deserialize;

use super::entry::{EntryFields, StateEntry};
use super::gaps;
use super::phase::CommandPhase;
use super::step::{EngineStep, Op};
use super::wire::{self, List, OrderedMembers, SharedJson, SharedText, texts, value_or_null};
use crate::sealed::input::json::{Json, Stop};
use crate::sealed::input::read::urns::facts_mut;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::pulumi::{STACK_TYPE, Urn};
use crate::sealed::model::{Bag, Detail, FileText, Map, Path, Resource, Value, parse_version};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedPlan {
    manifest: Option<SharedJson>,
    config: Option<SharedJson>,
    resource_plans: Option<OrderedMembers<ResourcePlan>>,
}

#[derive(Deserialize)]
struct ResourcePlan {
    goal: Option<Goal>,
    steps: List<SharedText>,
    state: Option<SharedJson>,
}

#[derive(Deserialize)]
#[serde(from = "EntryFields")]
struct Goal {
    resource: Box<Resource>,
    input_diff: Option<SharedJson>,
    structured_aliases: Option<SharedJson>,
}

impl From<EntryFields> for Goal {
    fn from(mut fields: EntryFields) -> Self {
        let (input_diff, structured_aliases) = (fields.input_diff.take(), fields.structured_aliases.take());
        Self { resource: Box::new(StateEntry::from(fields).0), input_diff, structured_aliases }
    }
}

pub(super) fn read(json: &Json) -> Result<Reading, Stop> {
    let plan: SavedPlan = wire::parse(&json.text)?;
    let mut steps = Vec::new();
    if let Some(OrderedMembers(resource_plans)) = plan.resource_plans {
        for (urn, planned) in resource_plans {
            steps.extend(steps_of(&urn, planned));
        }
    }
    let phase = CommandPhase {
        whole: json.whole && steps.iter().any(EngineStep::is_root),
        steps,
        config: wire::config(plan.config),
        detail: Detail::Actions,
        shows_leftovers: true,
        gaps: vec![gaps::plan_is_thin()],
        ..CommandPhase::default()
    };
    let manifest = value_or_null(plan.manifest);
    let running_cli = manifest.get("version").and_then(Value::as_text).and_then(|version| parse_version(version));
    Ok(Reading { running_cli, ..phase.into_reading() })
}

fn steps_of(urn: &FileText, planned: ResourcePlan) -> Vec<EngineStep> {
    let ops = texts(planned.steps);
    let mut steps: Vec<_> = ops.iter().map(|op| EngineStep::new(Op::named(op), urn.clone())).collect();
    let declares_resource = |op| matches!(op, Op::Same | Op::Create | Op::Update | Op::Replace | Op::Import);
    if let Some(goal) = planned.goal
        && let Some(step) = steps.iter_mut().find(|step| declares_resource(step.op))
    {
        add_goal(step, goal, planned.state);
    }
    steps
}

fn add_goal(step: &mut EngineStep, goal: Goal, outputs: Option<SharedJson>) {
    let mut new = goal.resource;
    new.address = step.urn.clone();
    new.outputs = outputs.map(SharedJson::bag).unwrap_or_default();

    let diff = value_or_null(goal.input_diff);
    let inputs = differing_inputs(&diff);
    if step.op != Op::Create {
        let given = inputs.properties().map(|(key, _)| key);
        let deleted = diff.get("deletes").map(Value::items).unwrap_or_default().iter().filter_map(Value::as_text);
        step.diff_keys = given.chain(deleted).map(Path::key).collect();
    }
    new.inputs = if step.op == Op::Same { Bag::default() } else { Value::Map(inputs).into() };

    for alias in value_or_null(goal.structured_aliases).items() {
        if let Some(urn) = aliased_urn(&step.urn, alias)
            && let Some(facts) = facts_mut(&mut new)
        {
            facts.rare.get_or_insert_default().aliases.push(urn);
        }
    }
    step.new = Some(new);
}

/// The plan has only the inputs that differ, which for a create is all of them.
fn differing_inputs(diff: &Value) -> Map {
    let mut inputs = Vec::new();
    for section in ["adds", "updates"] {
        if let Some(Value::Map(given)) = diff.get(section) {
            inputs.extend(given.cloned_members());
        }
    }
    inputs.into_iter().collect()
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
