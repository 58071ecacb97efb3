//! Orders and merges what is done between two deploys.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::item::{PlanItem, is_whole_refresh, touches_state};
use super::repeats::without_repeats;
use crate::sealed::fix::{Command, Fix, FixKind, Step};

/// With more items of one kind than this, they become one.
const MAX_ALIKE: usize = 5;

/// In the order in which they are done.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum WorkStage {
    BackUpData,
    Cli,
    /// A repaired export holds the state as it was exported, so importing it would undo any earlier command.
    Repair,
    Packages,
    State,
    Program,
    /// Runs the program or asks the cloud, and so needs every edit in place.
    Run,
}

pub(super) fn merge(mut items: Vec<PlanItem>) -> Vec<Fix> {
    items.sort_by_cached_key(stage);
    let mut items = one_repair(items);
    keep_last_refresh(&mut items);
    let items = group_alike(without_repeats(items));
    items.into_iter().map(PlanItem::into_fix).collect()
}

fn stage(item: &PlanItem) -> WorkStage {
    let has = |test: fn(&Step) -> bool| item.steps.iter().any(test);
    if has(is_state_edit) {
        WorkStage::Repair
    } else if item.kind == FixKind::BackupFirst {
        WorkStage::BackUpData
    } else if item.kind == FixKind::UpgradeCli {
        WorkStage::Cli
    } else if has(is_whole_refresh) || has(|step| matches!(step, Step::Run(Command::UpdateTarget(_)))) {
        WorkStage::Run
    } else if has(|step| matches!(step, Step::UsePackage { .. })) {
        WorkStage::Packages
    } else if has(touches_state) {
        WorkStage::State
    } else {
        WorkStage::Program
    }
}

fn is_state_edit(step: &Step) -> bool {
    matches!(step, Step::EditState(_))
}

/// Puts all edits into one repaired export, between what the fixes do before and after theirs.
fn one_repair(items: Vec<PlanItem>) -> Vec<PlanItem> {
    let mut kept: Vec<PlanItem> = Vec::new();
    let mut repair_position: Option<usize> = None;
    let mut edits = Vec::new();
    let mut afterwards = Vec::new();
    for mut item in items {
        let Some(first_edit) = item.steps.iter().position(is_state_edit) else {
            kept.push(item);
            continue;
        };
        for step in item.steps.split_off(first_edit) {
            match step {
                Step::EditState(own) => edits.extend(own),
                step => afterwards.push(step),
            }
        }
        if let Some(position) = repair_position {
            kept[position].absorb(item);
        } else {
            repair_position = Some(kept.len());
            kept.push(item);
        }
    }
    if let Some(position) = repair_position {
        let steps = &mut kept[position].steps;
        steps.push(Step::EditState(edits.into_iter().unique().collect()));
        steps.extend(afterwards);
    }
    kept
}

/// Of several fixes that end in the same refresh after steps of their own, only the last need run it.
fn keep_last_refresh(items: &mut [PlanItem]) {
    let mut later = HashSet::default();
    for item in items.iter_mut().rev() {
        if let [_, .., last] = item.steps.as_slice()
            && is_whole_refresh(last)
            && !later.insert(last.clone())
        {
            item.steps.pop();
        }
    }
}

/// Keeps the plan short however many resources there are.
fn group_alike(items: Vec<PlanItem>) -> Vec<PlanItem> {
    let keys: Vec<_> = items.iter().map(|item| (stage(item), item.kind)).collect();
    let counts = keys.iter().counts();
    let mut group_positions: HashMap<_, usize> = HashMap::default();
    let mut kept: Vec<PlanItem> = Vec::new();
    for (key, item) in keys.iter().zip(items) {
        if let Some(&position) = group_positions.get(key) {
            kept[position].absorb(item);
            continue;
        }
        if counts[key] > MAX_ALIKE {
            group_positions.insert(key, kept.len());
        }
        kept.push(item);
    }
    kept
}
