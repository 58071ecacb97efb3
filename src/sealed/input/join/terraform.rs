//! A Terraform plan and a shown state have no lineage, so only their objects tell whether they belong together.

use foldhash::HashSet;

use super::mismatch::leave_out;
use super::part::{FilePart, best};
use crate::sealed::input::reading::Reading;
use crate::sealed::model::terraform::TerraformState;
use crate::sealed::model::{FileKind, FileText, Mismatch, Resource, Role, Sentence, StateFacts, say};

/// Sets aside each state that shares no object with the plan, or with the latest state.
pub(super) fn unrelated_states(parts: &mut [FilePart], mismatches: &mut Vec<Mismatch>) {
    let rank = |_, part: &FilePart| {
        whole_state(part)?;
        Some((is_plan(part), part.drop))
    };
    let Some(anchor) = best(parts, rank) else { return };
    let known = objects(&parts[anchor].reading);
    let clauses = parts.iter().map(|part| difference(part, &parts[anchor], &known)).collect();
    leave_out(parts, anchor, clauses, mismatches);
}

/// `known` are the objects of `anchor`.
fn difference(part: &FilePart, anchor: &FilePart, known: &HashSet<FileText>) -> Option<Sentence> {
    let lineage = &whole_state(part)?.lineage;
    let has_same_lineage = lineage.is_some() && *lineage == whole_state(anchor)?.lineage;
    if is_plan(part) || has_same_lineage {
        return None;
    }
    let stored = objects(&part.reading);
    let both_are_empty = stored.is_empty() && known.is_empty();
    if both_are_empty || !stored.is_disjoint(known) {
        return None;
    }
    Some(say!("{} and {} have no object in common", &part.file, &anchor.file))
}

/// A plan's own state is taken after the refresh, the moves and the imports, so a stored state may differ in
/// those. Other differences mean that something was applied in between.
pub(super) fn compare_with_plan(parts: &mut [FilePart]) {
    let Some(plan) = best(parts, |_, part| if is_plan(part) { Some(part.drop) } else { None }) else { return };
    let is_stored = |part: &FilePart| !is_plan(part) && whole_state(part).is_some();
    if !parts.iter().any(is_stored) {
        return;
    }
    let name = parts[plan].file.clone();
    let known = objects(&parts[plan].reading);
    for part in parts.iter_mut().filter(|part| is_stored(part)) {
        part.used = true;
        part.remark = Some(if objects(&part.reading) == known {
            say!("It agrees with {}, which holds the same state after a refresh.", &name)
        } else {
            say!("It does not have the same objects as {}. If it is the newer of the two, make the plan again.", &name)
        });
    }
}

fn is_plan(part: &FilePart) -> bool {
    part.kind == FileKind::TerraformPlan
}

fn whole_state(part: &FilePart) -> Option<&TerraformState> {
    let state = part.reading.state.as_ref()?;
    match &state.engine {
        StateFacts::Terraform(facts) if !state.cut_off => Some(facts),
        _ => None,
    }
}

/// The ids of the objects that were stored before the file's refresh and imports; for one without, its type.
fn objects(reading: &Reading) -> HashSet<FileText> {
    let identity = |entry: &Resource| entry.id.as_ref().unwrap_or(&entry.kind).clone();
    let mut objects = HashSet::default();
    // The addresses at which the plan's state holds something other than what was stored.
    let mut superseded = HashSet::default();
    if let Some(run) = &reading.run {
        for new in run.changes.iter().filter_map(|change| change.new.as_deref()) {
            if new.terraform().is_some_and(|facts| facts.import_id.is_some()) {
                superseded.insert(&new.address);
            }
        }
    }
    if let Some(refresh) = &reading.refresh {
        for drift in &refresh.drifts {
            superseded.insert(&drift.stored.address);
            objects.insert(identity(&drift.stored));
        }
    }
    if let Some(state) = &reading.state {
        for entry in state.resources.iter().filter(|entry| entry.role == Role::Managed) {
            if entry.leftover || !superseded.contains(&entry.address) {
                objects.insert(identity(entry));
            }
        }
    }
    objects
}
