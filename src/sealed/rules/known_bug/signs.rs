//! Finds where a bug's sign shows, whatever the versions are.

use foldhash::{HashMap, HashSet};

use super::{Sighting, Strength, lost_aliases};
use crate::sealed::analysis::Facts;
use crate::sealed::catalog::{Catalog, ErrorKind, KnownBug, Presence, Sign, Stopgap};
use crate::sealed::model::{Action, Change, Failure, Likeness, Quote, Resource, Role, Value};
use crate::sealed::rules::logged::errors_of;
use crate::sealed::rules::rejected_types::rejected_types;

pub(super) fn sightings<'a>(facts: &'a Facts, bug: &KnownBug) -> Vec<Sighting<'a>> {
    match bug.sign {
        Sign::Replace => replaces(facts, bug),
        Sign::NewInput => {
            facts.stack.changes().iter().filter(|change| gains_input(bug, change)).map(matching).collect()
        }
        Sign::Error => facts.stack.failures.iter().filter_map(|failure| error(bug, failure)).collect(),
        Sign::LostTypeAlias => lost_aliases::sightings(facts),
        Sign::PackagedComponent => packaged_components(facts),
        Sign::ProviderReplace => replaced_by_provider(facts).map(resembling).collect(),
        Sign::EqualProviders => replaced_by_provider(facts)
            .filter(|change| !has_renamed_provider(facts, change) && has_equal_providers(facts, change) == Some(true))
            .map(matching)
            .collect(),
        Sign::StaleType => stale_types(facts),
    }
}

fn matching(change: &Change) -> Sighting<'_> {
    Sighting {
        resource: Some(change.quote()),
        old: change.old.as_deref(),
        new: change.new.as_deref(),
        strength: Strength::Matches,
    }
}

fn resembling(change: &Change) -> Sighting<'_> {
    Sighting { strength: Strength::Resembles, ..matching(change) }
}

fn replaces<'a>(facts: &'a Facts, bug: &KnownBug) -> Vec<Sighting<'a>> {
    let mut found = Vec::new();
    for (_, change) in facts.changes(Action::Replace) {
        if let Some((old, new)) = change.sides()
            && bug.affects(&new.kind)
            && meets_condition(bug, old, new)
            && is_forced_by_its_properties(bug, change)
        {
            found.push(matching(change));
        }
    }
    if found.is_empty() && bug.stopgap == Some(Stopgap::DeleteFirst) {
        return stored(facts, bug);
    }
    found
}

/// The table writes a condition as `had PATH` or `under TYPE`.
fn meets_condition(bug: &KnownBug, old: &Resource, new: &Resource) -> bool {
    if let Some(path) = bug.detail.strip_prefix("had ") {
        return is_set(old.property(path)) && !is_set(new.inputs.lookup(path));
    }
    if let Some(ancestor) = bug.detail.strip_prefix("under ") {
        return new.urn().is_some_and(|urn| urn.ancestors.split('$').any(|kind| kind == ancestor));
    }
    true
}

fn is_set(value: Option<&Value>) -> bool {
    value.is_some_and(|value| !value.is_empty() && value.as_bool() != Some(false))
}

fn is_forced_by_its_properties(bug: &KnownBug, change: &Change) -> bool {
    let detailed = change.detailed.as_deref().unwrap_or_default().iter().filter(|diff| diff.forces_replace);
    let mut forcing = change.replace_keys.iter().chain(detailed.map(|diff| &diff.path));
    bug.properties.is_empty() || forcing.any(|path| bug.properties.contains(&path.root()))
}

/// Entries whose replace has collided according to a log and, with no preview, those that a change would replace.
fn stored<'a>(facts: &'a Facts, bug: &KnownBug) -> Vec<Sighting<'a>> {
    let Some(state) = &facts.stack.state else { return Vec::new() };
    let collided: HashSet<_> = collisions(facts).filter_map(|failure| failure.resource.as_deref()).collect();
    let mut found = Vec::new();
    for entry in &state.resources {
        let is_live = entry.role == Role::Managed && !entry.leftover;
        if !(is_live && entry.kind.starts_with(bug.package) && bug.affects(&entry.kind)) {
            continue;
        }
        let strength = if collided.contains(entry.address.as_str()) { Strength::Matches } else { Strength::Exposed };
        if strength == Strength::Matches || facts.stack.run.is_none() {
            found.push(Sighting { resource: Some(entry.quote()), old: Some(entry), new: None, strength });
        }
    }
    found
}

pub(super) fn collisions<'a>(facts: &'a Facts) -> impl Iterator<Item = &'a Failure> {
    errors_of(facts, &[ErrorKind::AlreadyExists]).map(|(failure, _)| failure)
}

fn gains_input(bug: &KnownBug, change: &Change) -> bool {
    change.sides().is_some_and(|(old, new)| {
        bug.affects(&new.kind)
            && old.inputs.is_known()
            && old.inputs.get(bug.detail).is_none()
            && new.inputs.get(bug.detail).is_some()
    })
}

fn error<'a>(bug: &KnownBug, failure: &Failure) -> Option<Sighting<'a>> {
    if !failure.message.contains(bug.detail) {
        return None;
    }
    // Terraform names the resource inside the message.
    let names_type = failure.kind.as_deref().is_some_and(|kind| bug.affects(kind))
        || failure.message.split([' ', '.']).any(|word| bug.affects(word));
    if !names_type {
        return None;
    }
    Some(Sighting { resource: failure.resource.as_ref().map(Quote::resource), ..Sighting::default() })
}

pub(super) fn with_action<'a>(facts: &'a Facts, action: Action) -> impl Iterator<Item = &'a Resource> {
    facts.stack.changes().iter().filter(move |change| change.action == action).filter_map(Change::resource)
}

fn packaged_components<'a>(facts: &'a Facts) -> Vec<Sighting<'a>> {
    let components = |action| with_action(facts, action).filter(|resource| resource.role == Role::Component);
    let deleted_types: HashSet<_> = components(Action::Delete).map(|old| &old.kind).collect();
    let mut known_packages = HashMap::default();
    let mut found = Vec::new();
    for new in components(Action::Create).filter(|new| deleted_types.contains(&new.kind)) {
        let package = new.kind.split(':').next().unwrap_or_default();
        let is_packaged = new.provider.is_some()
            || *known_packages.entry(package).or_insert_with(|| is_component_package(facts, package));
        if is_packaged {
            let resource = Some(new.quote());
            found.push(Sighting { resource, old: None, new: Some(new), strength: Strength::Resembles });
        }
    }
    found
}

/// Only a package of components has both a provider entry and component types of that name.
fn is_component_package(facts: &Facts, package: &str) -> bool {
    Catalog::newest(package).is_none() && facts.versions.newest_stored(package).is_some()
}

fn replaced_by_provider<'a>(facts: &'a Facts) -> impl Iterator<Item = &'a Change> {
    let replaces = facts.changes(Action::Replace).map(|(_, change)| change);
    replaces.filter(|change| change.replace_keys.iter().any(|key| key.as_str() == "provider"))
}

/// A renamed provider needs only an alias.
fn has_renamed_provider(facts: &Facts, change: &Change) -> bool {
    let provider = change.new.as_deref().and_then(|new| facts.inventory.provider_after(new));
    let index = provider.and_then(|provider| facts.inventory.change_index(&provider.address));
    index.is_some_and(|index| facts.identity.pair_of_new(index).is_some())
}

/// `None` when the files do not show both providers, or the CLI: on a later one, the provider has its own reason.
fn has_equal_providers(facts: &Facts, change: &Change) -> Option<bool> {
    facts.versions.cli()?;
    let (old, new) = change.sides()?;
    let (before, after) = (facts.versions.before(old)?, facts.versions.after(new)?);
    let settings = before.entry?.inputs.as_map()?.zip(after.entry?.inputs.as_map()?);
    if before.urn == after.urn || (before.is_default && after.is_default) {
        return Some(false);
    }
    for (key, old_value, new_value) in settings {
        // The aws SDK fills these in for an explicit provider only.
        let is_filled_in = key.starts_with("skip") && (old_value.is_none() || new_value.is_none());
        if key != "version" && !is_filled_in && Value::compare(old_value, new_value) != Likeness::Same {
            return Some(false);
        }
    }
    Some(true)
}

fn stale_types<'a>(facts: &'a Facts) -> Vec<Sighting<'a>> {
    let mut rejected = rejected_types(facts);
    rejected.retain(|token, _| is_aliased_later(facts.catalog, token));
    if rejected.is_empty() {
        return Vec::new();
    }
    let stored = facts.versions.bindings.iter().filter_map(|binding| binding.before.as_ref());
    let stored: Vec<_> = stored.filter(|served| rejected.contains_key(served.resource.kind.as_str())).collect();
    if stored.is_empty() {
        return vec![Sighting { strength: Strength::Resembles, ..Sighting::default() }];
    }
    let mut found = Vec::new();
    for served in stored {
        // A plain refresh would have worked, so the program's provider was asked.
        if let Some(version) = &served.provider.version
            && facts.catalog.presence(&served.resource.kind, version) == Presence::Present
        {
            found.push(Sighting { resource: Some(served.resource.quote()), ..Sighting::default() });
        }
    }
    found
}

/// Whether the release that dropped a type, or else the newest, has an alias for it.
fn is_aliased_later(catalog: &Catalog, token: &str) -> bool {
    let removed_in = Catalog::span(token, None).and_then(|span| span.after);
    let newest = token.split(':').next().and_then(Catalog::newest);
    let Some(version) = removed_in.or(newest) else { return false };
    catalog.equivalents(token, version).iter().any(|other| other.aliased)
}
