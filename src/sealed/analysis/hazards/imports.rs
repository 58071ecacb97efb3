//! Imports of an object that an entry of the state already owns.

use foldhash::HashMap;

use super::holders::{is_gone, managed_entries};
use super::objects::compare_objects;
use super::places::{Counterpart, compare_places};
use crate::sealed::analysis::Facts;
use crate::sealed::catalog::{object_family, physical_name};
use crate::sealed::model::{Action, EngineFacts, FileText, Likeness, Resource};

/// Each such resource, with the owner.
pub(crate) fn owned_imports<'a>(facts: &Facts<'a>) -> Vec<(&'a Resource, &'a Resource)> {
    let imports = imports_by_id(facts);
    if imports.is_empty() {
        return Vec::new();
    }
    let mut owned = Vec::new();
    for owner in managed_entries(facts) {
        let Some(with_its_id) = owner.id.as_ref().and_then(|id| imports.get(id)) else { continue };
        let is_new_itself = facts.inventory.change(&owner.address).is_some_and(|change| change.old.is_none());
        if is_new_itself || is_gone(facts, owner) {
            continue;
        }
        if let Some(&new) = with_its_id.iter().find(|new| may_be_one_object(facts, owner, new)) {
            owned.push((new, owner));
        }
    }
    owned
}

/// By the id that the code names, and by the one that the provider read under that name.
fn imports_by_id<'a>(facts: &Facts<'a>) -> HashMap<&'a FileText, Vec<&'a Resource>> {
    let mut by_id: HashMap<_, Vec<_>> = HashMap::default();
    for new in facts.changes(Action::Import).filter_map(|(_, change)| change.new.as_deref()) {
        // The state in a Terraform plan already has what it imports, so there the two are found as twins.
        if facts.inventory.before(&new.address).is_some() {
            continue;
        }
        for id in import_id(new).into_iter().chain(&new.id) {
            by_id.entry(id).or_default().push(new);
        }
    }
    by_id
}

fn may_be_one_object<'a>(facts: &Facts<'a>, owner: &'a Resource, new: &'a Resource) -> bool {
    if owner.address == new.address || object_family(&owner.kind) != object_family(&new.kind) {
        return false;
    }
    let known = physical_name(&new.kind);
    let planned = Counterpart::Planned(new);
    let likeness = compare_objects(&facts.inventory, owner, planned, known.as_deref())
        .unwrap_or_else(|| compare_places(&facts.inventory, owner, planned, known.as_deref()));
    likeness != Likeness::Different
}

fn import_id(new: &Resource) -> Option<&FileText> {
    match &new.engine {
        EngineFacts::Pulumi(_) => new.rare_options()?.import_id.as_ref(),
        EngineFacts::Terraform(facts) => facts.import_id.as_ref(),
    }
}
