//! Orders and merges what is done between two deploys.

use foldhash::{HashMap, HashSet};

use super::entry::{Entry, edits_program, touches_state};
use crate::fix::{Command, Fix, FixKind, ResourceOption, Step};
use crate::model::Quote;
use crate::sort::Sort;

/// With more entries of one kind than this, they become one.
const MAX_ALIKE: usize = 5;

/// In the order in which they are done.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Phase {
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

pub(super) fn merge(mut entries: Vec<Entry>) -> Vec<Fix> {
    entries.order_by_key(phase);
    let mut entries = one_repair(entries);
    keep_last_refresh(&mut entries);
    let entries = group_alike(without_repeats(entries));
    entries.into_iter().map(Entry::into_fix).collect()
}

fn phase(entry: &Entry) -> Phase {
    let has = |test: fn(&Step) -> bool| entry.steps.iter().any(test);
    match entry.kind {
        _ if has(|step| matches!(step, Step::EditState(_))) => Phase::Repair,
        FixKind::BackupFirst => Phase::BackUpData,
        FixKind::UpgradeCli => Phase::Cli,
        _ if has(|step| is_whole_refresh(step) || matches!(step, Step::Run(Command::UpdateTarget(_)))) => Phase::Run,
        _ if has(|step| matches!(step, Step::UsePackage { .. })) => Phase::Packages,
        _ if has(touches_state) => Phase::State,
        _ => Phase::Program,
    }
}

/// Whether one such step, at the end, does the work of several.
fn is_whole_refresh(step: &Step) -> bool {
    use Command::*;
    matches!(step, Step::Run(Refresh | RefreshRunProgram | RefreshRunProgramByEnvironment | ClearPendingCreates))
}

/// Puts all edits into one repaired export, between what the fixes do before and after theirs.
fn one_repair(entries: Vec<Entry>) -> Vec<Entry> {
    let mut kept: Vec<Entry> = Vec::new();
    let (mut repair, mut edits, mut seen, mut afterwards) = (None, Vec::new(), HashSet::default(), Vec::new());
    for mut entry in entries {
        let Some(first) = entry.steps.iter().position(|step| matches!(step, Step::EditState(_))) else {
            kept.push(entry);
            continue;
        };
        for step in entry.steps.split_off(first) {
            match step {
                Step::EditState(own) => edits.extend(own.into_iter().filter(|edit| seen.insert(edit.clone()))),
                step => afterwards.push(step),
            }
        }
        let place = *repair.get_or_insert(kept.len());
        match kept.get_mut(place) {
            Some(repair) => repair.fold(entry),
            None => kept.push(entry),
        }
    }
    if let Some(repair) = repair.and_then(|place| kept.get_mut(place)) {
        repair.steps.push(Step::EditState(edits));
        repair.steps.append(&mut afterwards);
    }
    kept
}

/// Of several fixes that end in the same refresh after steps of their own, only the last need run it.
fn keep_last_refresh(entries: &mut [Entry]) {
    let mut later = HashSet::default();
    for entry in entries.iter_mut().rev() {
        if let [_, .., last] = entry.steps.as_slice()
            && is_whole_refresh(last)
            && !later.insert(last.clone())
        {
            entry.steps.pop();
        }
    }
}

/// Does each step once, with one block of options for each resource. An entry whose steps are all done
/// elsewhere is folded into the entry that does them.
fn without_repeats(entries: Vec<Entry>) -> Vec<Entry> {
    let mut kept: Vec<Entry> = Vec::new();
    let mut done: HashMap<Step, usize> = HashMap::default();
    // The entry and step that hold a resource's options.
    let mut blocks: HashMap<Quote, (usize, usize)> = HashMap::default();
    for mut entry in entries {
        let mut done_by = None;
        // After a command, a step may undo or repeat an earlier one on purpose.
        let mut after_command = false;
        let mut own = Vec::new();
        for step in std::mem::take(&mut entry.steps) {
            let may_move = !after_command || !(is_whole_refresh(&step) || edits_program(&step));
            after_command |= matches!(step, Step::Run(_));
            match step {
                Step::SetOptions { target, options } if may_move => {
                    let fresh = (kept.len(), own.len());
                    let (holder, place) = *blocks.entry(target.resource.clone()).or_insert(fresh);
                    let steps = match kept.get_mut(holder) {
                        Some(earlier) => {
                            earlier.raise_risk(entry.risk);
                            done_by = Some(holder);
                            &mut earlier.steps
                        }
                        None => &mut own,
                    };
                    match steps.get_mut(place) {
                        Some(Step::SetOptions { options: block, .. }) => add_options(block, options),
                        _ => steps.push(Step::SetOptions { target, options }),
                    }
                }
                // An earlier refresh does not serve once something has been edited since.
                step if is_whole_refresh(&step) && !own.is_empty() => own.push(step),
                step => match done.get(&step) {
                    Some(&holder) if may_move => done_by = Some(holder),
                    _ => {
                        done.insert(step.clone(), kept.len());
                        own.push(step);
                    }
                },
            }
        }
        match done_by.filter(|_| own.is_empty()).and_then(|holder| kept.get_mut(holder)) {
            Some(holder) => holder.fold(entry),
            None => {
                entry.steps = own;
                kept.push(entry);
            }
        }
    }
    kept
}

fn add_options(block: &mut Vec<ResourceOption>, options: Vec<ResourceOption>) {
    for option in options {
        if block.contains(&option) {
            continue;
        }
        let ignored = block.iter_mut().find_map(|known| match known {
            ResourceOption::IgnoreChanges(paths) => Some(paths),
            _ => None,
        });
        match (option, ignored) {
            (ResourceOption::IgnoreChanges(more), Some(paths)) => {
                paths.extend(more);
                paths.order();
                paths.dedup();
            }
            (option, _) => block.push(option),
        }
    }
}

/// Keeps the plan short however many resources there are.
fn group_alike(entries: Vec<Entry>) -> Vec<Entry> {
    let key = |entry: &Entry| (phase(entry), entry.kind);
    let keyed: Vec<_> = entries.into_iter().map(|entry| (key(&entry), entry)).collect();
    let mut counts: HashMap<_, usize> = HashMap::default();
    for (key, _) in &keyed {
        *counts.entry(*key).or_default() += 1;
    }
    let mut groups = HashMap::default();
    let mut kept: Vec<Entry> = Vec::new();
    for (key, entry) in keyed {
        let crowded = counts.get(&key).is_some_and(|&count| count > MAX_ALIKE);
        let place = if crowded { *groups.entry(key).or_insert(kept.len()) } else { kept.len() };
        match kept.get_mut(place) {
            Some(group) => group.fold(entry),
            None => kept.push(entry),
        }
    }
    kept
}
