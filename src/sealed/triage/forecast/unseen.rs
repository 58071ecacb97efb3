//! Removals that a fix brings to light.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::prospects::is_edited;
use crate::diagnosis::{Action, FixKind};
use crate::sealed::analysis::Facts;
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::terraform::{Address, holders};
use crate::sealed::model::{Change, Quote, Resource, Role};
use crate::sealed::triage::Advice;

/// What the next preview may remove although this one does not.
pub(super) fn removals(facts: &Facts, chosen: &[Advice]) -> Vec<Quote> {
    // Not every form of preview shows the delete of an old copy.
    let entries = facts.stack.state.iter().flat_map(|state| &state.resources);
    let mut found = Vec::new();
    for copy in entries.filter(|entry| entry.leftover) {
        let pair = facts.inventory.change_index(&copy.address).and_then(|index| facts.identity.pair_of_old(index));
        found.push(copy.quote());
        // In Terraform it moves with the object that took its place.
        found.extend(pair.filter(|pair| pair.new.terraform().is_some()).map(|pair| pair.new.quote()));
    }

    // What awaits its replacement has no step while the code lacks it.
    let missing = facts.inventory.entries().iter().filter(|entry| entry.awaits_replacement());
    found.extend(missing.filter(|entry| facts.inventory.change(&entry.address).is_none()).map(|entry| entry.quote()));

    let unfinished = facts.inventory.pending_operations();
    for pending in unfinished.iter().filter(|pending| pending.operation == "creating") {
        found.extend(once_imported(facts, &pending.resource));
    }

    // Once a list has keys, the item that left it is deleted, and not the last.
    if facts.identity.pairs.iter().any(|pair| pair.shifted) {
        let deleted = facts.changes(Action::Delete).filter_map(|(_, change)| Address::parse(&change.address));
        for block in deleted.map(|address| address.without_keys().spell()).unique() {
            found.extend(facts.inventory.instances(&block).iter().map(|instance| instance.quote()));
        }
    }

    found.extend(carried_astray(facts));

    // What went to a provider with equal settings is replaced once that provider gets its old ones back.
    let mut edited = facts.stack.changes().iter().filter_map(Change::sides);
    if chosen.iter().any(|advice| advice.fix.kind == FixKind::KeepProvider)
        || edited.any(|(old, _)| old.role == Role::Provider)
    {
        found.extend(switched_unharmed(facts));
    }

    // Deleting first takes dependents along, and a new name reaches them.
    let reaching = chosen.iter().filter(|advice| match advice.fix.kind {
        FixKind::DeleteBeforeReplace => facts.stack.is_pulumi(),
        kind => kind == FixKind::RenamePhysical,
    });
    let subjects = reaching.flat_map(|advice| &advice.answers).filter_map(|finding| finding.resources.first());
    let subjects: HashSet<_> = subjects.collect();
    let changes = facts.stack.changes().iter().filter(|change| subjects.contains(&change.quote()));
    let mut pending: Vec<_> = changes.map(|change| &change.address).collect();
    // So does the new id of an object that a refresh finds gone.
    let half_deleted =
        unfinished.iter().filter(|pending| pending.operation == "deleting" && !pending.resource.leftover);
    pending.extend(half_deleted.map(|pending| &pending.resource.address));
    let mut seen = HashSet::default();
    while let Some(source) = pending.pop() {
        for dependent in facts.inventory.dependents(source) {
            if seen.insert(&dependent.address) {
                found.extend(addresses(facts, dependent));
                pending.push(&dependent.address);
            }
        }
    }
    found
}

fn switched_unharmed(facts: &Facts) -> Vec<Quote> {
    let kept = facts.stack.run.iter().flat_map(|run| run.changes.iter().chain(&run.unlisted));
    let sides = kept.filter(|step| !step.action.removes()).filter_map(Change::sides);
    let is_default = |urn| Urn::parse(urn).is_some_and(|urn| urn.is_default_provider());
    let switched = sides.filter(|(old, new)| {
        let providers = old.provider_urn().zip(new.provider_urn());
        providers.is_some_and(|(before, after)| before != after && !(is_default(before) && is_default(after)))
    });
    switched.map(|(_, new)| new.quote()).collect()
}

/// A module or block that moves as one takes along all that is in it, whether or not that has a place there.
fn carried_astray(facts: &Facts) -> Vec<Quote> {
    let wholes = facts.identity.pairs.iter().filter_map(|pair| pair.whole);
    let wholes: HashMap<_, _> = wholes.map(|whole| (whole.from, whole)).collect();
    let mut found = Vec::new();
    if wholes.is_empty() {
        return found;
    }
    for (index, change) in facts.stack.changes().iter().enumerate().filter(|(_, change)| change.new.is_none()) {
        let Some(whole) = holders(&change.address).into_iter().find_map(|holder| wholes.get(holder)) else { continue };
        if change.action != Action::Delete || facts.identity.pair_of_old(index).is_none() {
            found.push(Quote::resource(whole.carry(&change.address)));
        }
    }
    found
}

/// What an interrupted run made may be imported, and the program may have changed since.
fn once_imported(facts: &Facts, made: &Resource) -> Vec<Quote> {
    if facts.inventory.before(&made.address).is_some() {
        return Vec::new();
    }
    if let Some(declared) = facts.inventory.after(&made.address) {
        return if is_edited(facts, made, declared) || declared.inputs.has_unknown() {
            vec![made.quote()]
        } else {
            Vec::new()
        };
    }
    let created = facts.changes(Action::Create).filter_map(|(_, change)| change.resource());
    created.filter(|new| new.kind == made.kind).chain([made]).map(Resource::quote).collect()
}

/// Its own, and the one that it has once it is matched.
fn addresses(facts: &Facts, entry: &Resource) -> Vec<Quote> {
    let pair = facts.inventory.change_index(&entry.address).and_then(|index| facts.identity.pair_of_old(index));
    [entry].into_iter().chain(pair.map(|pair| pair.new)).map(Resource::quote).collect()
}
