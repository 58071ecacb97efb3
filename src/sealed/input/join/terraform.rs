//! Says how a stored Terraform state stands to the plan that it is given with.

use foldhash::HashSet;

use super::part::JoinPart;
use crate::sealed::input::part::best;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::terraform::TerraformState;
use crate::sealed::model::{FileKind, FileText, Resource, Role, StateFacts, say};

/// A plan's own state is taken after the refresh, the moves and the imports, so a stored state may differ in
/// those. Other differences mean that something was applied in between.
pub(super) fn compare_with_plan(parts: &mut [JoinPart]) {
    let Some(plan) = best(parts, |_, part| if is_plan(part) { Some(part.drop) } else { None }) else { return };
    let is_stored = |part: &JoinPart| !is_plan(part) && whole_state(part).is_some();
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

fn is_plan(part: &JoinPart) -> bool {
    part.kind == FileKind::TerraformPlan
}

fn whole_state(part: &JoinPart) -> Option<&TerraformState> {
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
