//! Imports of an object that an entry of the state already owns.

use foldhash::HashMap;

use super::claims::{is_gone, objects};
use super::objects::{Side, compare, compare_places, family};
use crate::analysis::Facts;
use crate::catalog::physical_name;
use crate::model::{Action, FileText, Likeness, Resource};

/// Each such resource, with the owner.
pub(crate) fn owned_imports<'a>(facts: &Facts<'a>) -> Vec<(&'a Resource, &'a Resource)> {
    let imported = facts.changes(Action::Import).filter_map(|(_, change)| change.new.as_deref());
    let mut wanted = HashMap::<_, Vec<_>>::default();
    // The state in a Terraform plan already has what it imports, so there the two are found as twins.
    for new in imported.filter(|new| facts.inventory.before(&new.address).is_none()) {
        ids(new).for_each(|id| wanted.entry(id).or_default().push(new));
    }
    if wanted.is_empty() {
        return Vec::new();
    }
    let is_same = |owner: &'a Resource, new: &'a Resource| {
        let (known, planned) = (physical_name(&new.kind), Side::Planned(new));
        let place = || compare_places(&facts.inventory, owner, planned, known.as_ref());
        owner.address != new.address
            && family(&owner.kind) == family(&new.kind)
            && compare(&facts.inventory, owner, planned, known.as_ref()).unwrap_or_else(place) != Likeness::Different
    };
    let owners = objects(facts).filter(|entry| !is_gone(facts, entry));
    let owners = owners.filter(|entry| facts.inventory.change(&entry.address).is_none_or(|own| own.old.is_some()));
    owners
        .filter_map(|owner| Some((*wanted.get(owner.id.as_ref()?)?.iter().find(|new| is_same(owner, new))?, owner)))
        .collect()
}

/// What the code names, and what the provider read under that name.
fn ids(new: &Resource) -> impl Iterator<Item = &FileText> {
    let asked = new.pulumi().and_then(|facts| facts.rare()?.import_id.as_ref());
    asked.or(new.terraform().and_then(|facts| facts.import_id.as_ref())).into_iter().chain(&new.id)
}
