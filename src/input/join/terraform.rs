//! A Terraform plan and a shown state have no lineage, so only their objects tell whether they belong together.

use foldhash::HashSet;

use super::best;
use super::foreign::leave_out;
use crate::input::{Part, Reading};
use crate::model::{FileKind, FileText, Mismatch, Resource, Role, StateFacts, say};

/// Sets aside each state that shares no object with the plan, or with the latest state.
pub(super) fn unrelated_states(parts: &mut [Part], mismatches: &mut Vec<Mismatch>) {
    let rank = |_, part: &Part| lineage(&part.reading).map(|_| (is_plan(part), part.drop));
    let Some(anchor) = best(parts, rank) else { return };
    let own = &parts[anchor];
    let known = objects(&own.reading);
    let clause = |part: &Part| {
        let same_lineage = lineage(&part.reading)?.is_some() && lineage(&part.reading) == lineage(&own.reading);
        let stored = objects(&part.reading);
        let is_related = same_lineage || stored == known || !stored.is_disjoint(&known);
        (!is_related && !is_plan(part)).then(|| say!("{} and {} have no object in common", &part.file, &own.file))
    };
    let clauses = parts.iter().map(clause).collect();
    leave_out(parts, anchor, clauses, mismatches);
}

/// A plan's own state is taken after the refresh, the moves and the imports, so a stored state may differ in
/// those. Other differences mean that something was applied in between.
pub(super) fn compare_with_plan(parts: &mut [Part]) {
    let Some(plan) = best(parts, |_, part| is_plan(part).then_some(part.drop)) else { return };
    let name = parts[plan].file.clone();
    let is_stored = |part: &Part| !is_plan(part) && lineage(&part.reading).is_some();
    let known = if parts.iter().any(is_stored) { objects(&parts[plan].reading) } else { HashSet::default() };
    for part in parts.iter_mut().filter(|part| is_stored(part)) {
        part.used = true;
        part.remark = Some(if objects(&part.reading) == known {
            say!("It agrees with {}, which holds the same state after a refresh.", &name)
        } else {
            say!("It does not have the same objects as {}. If it is the newer of the two, make the plan again.", &name)
        });
    }
}

fn is_plan(part: &Part) -> bool {
    part.kind == FileKind::TerraformPlan
}

/// `None` unless the file holds a whole Terraform state.
fn lineage(reading: &Reading) -> Option<Option<&FileText>> {
    match &reading.state.as_ref().filter(|state| !state.cut_off)?.engine {
        StateFacts::Terraform(facts) => Some(facts.lineage.as_ref()),
        StateFacts::Pulumi(_) => None,
    }
}

/// The ids of the objects that were stored before the file's refresh and imports; for one without, its type.
fn objects(reading: &Reading) -> HashSet<FileText> {
    let changes = reading.run.iter().flat_map(|run| &run.changes);
    let is_imported = |new: &&Resource| new.terraform().is_some_and(|facts| facts.import_id.is_some());
    let imported = changes.filter_map(|change| change.new.as_deref()).filter(is_imported);
    let drifted: Vec<_> =
        reading.refresh.iter().flat_map(|refresh| &refresh.drifts).map(|drift| &drift.stored).collect();
    let superseded: HashSet<_> = imported.chain(drifted.iter().copied()).map(|entry| &entry.address).collect();
    let stored = reading.state.iter().flat_map(|state| &state.resources);
    let stored =
        stored.filter(|entry| entry.role == Role::Managed && (entry.leftover || !superseded.contains(&entry.address)));
    stored.chain(drifted).map(|entry| entry.id.as_ref().unwrap_or(&entry.kind).clone()).collect()
}
