//! The entries that hold an object in the cloud, and what becomes of them.

use crate::sealed::analysis::Facts;
use crate::sealed::model::{Action, Change, Resource, Role};

/// The managed entries from before the run, each once: the files can show a moved one under both its addresses.
pub(super) fn managed_entries<'a>(facts: &Facts<'a>) -> impl Iterator<Item = &'a Resource> {
    managed_with_steps(facts).map(|(entry, _)| entry)
}

fn managed_with_steps<'a>(facts: &Facts<'a>) -> impl Iterator<Item = (&'a Resource, Option<&'a Change>)> {
    let is_also_under_new_address = |entry: &Resource, step: &Change| {
        step.address != entry.address && facts.inventory.before(&step.address).is_some()
    };
    facts.inventory.entries_with_steps().filter(move |(entry, step)| {
        entry.role == Role::Managed && !step.is_some_and(|step| is_also_under_new_address(entry, step))
    })
}

/// The managed resources that exist once the run is done. Stored copies have outputs, so they are preferred.
pub(super) fn managed_after_run<'a>(facts: &Facts<'a>) -> Vec<&'a Resource> {
    let staying = managed_with_steps(facts).filter(|(_, step)| step.is_none_or(|step| step.result().is_some()));
    let staying = staying.map(|(entry, _)| entry);
    let created = facts.changes(Action::Create).filter_map(|(_, change)| change.new.as_deref());
    let created = created.filter(|new| new.role == Role::Managed && facts.inventory.before(&new.address).is_none());
    staying.chain(created).collect()
}

/// Its object outlives its entry.
pub(super) fn is_retained(facts: &Facts<'_>, entry: &Resource) -> bool {
    let change = facts.inventory.change(&entry.address);
    change.is_some_and(|change| change.keeps_old_object || change.action == Action::Forget)
}

/// Its object was deleted by an earlier run, or by hand.
pub(super) fn is_gone(facts: &Facts<'_>, entry: &Resource) -> bool {
    let stored = facts.inventory.before(&entry.address).unwrap_or(entry);
    stored.awaits_replacement() || facts.inventory.drift(&entry.address).is_some_and(|drift| drift.found.is_none())
}
