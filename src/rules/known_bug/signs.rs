//! Finds where a bug's sign shows, whatever the versions are.

use foldhash::{HashMap, HashSet};

use super::{Sighting, Strength};
use crate::analysis::Facts;
use crate::analysis::versions::Provider;
use crate::catalog::{Catalog, ErrorKind, Kinship, KnownBug, Presence, Sign, Stopgap, Token};
use crate::model::pulumi::Urn;
use crate::model::{Action, Change, Failure, FileText, Likeness, Quote, Resource, Role, Value};
use crate::rules::rejected_types::rejected_types;
use crate::rules::version_advice::errors;

pub(super) fn sightings<'a>(facts: &'a Facts, bug: &KnownBug) -> Vec<Sighting<'a>> {
    let changes = facts.stack.changes().iter();
    let replaces = changes.clone().filter(|change| change.action == Action::Replace);
    let by_provider =
        replaces.clone().filter(|change| change.replace_keys.iter().any(|key| key.as_str() == "provider"));
    match bug.sign {
        Sign::Replace => {
            let mut found: Vec<_> = replaces.filter(|change| is_replace(bug, change)).map(matching).collect();
            if found.is_empty() && bug.stopgap == Some(Stopgap::DeleteFirst) {
                found = stored(facts, bug);
            }
            found
        }
        Sign::NewInput => changes.filter(|change| gains_input(bug, change)).map(matching).collect(),
        Sign::Error => facts.stack.failures.iter().filter_map(|failure| error(bug, failure)).collect(),
        Sign::LostTypeAlias => lost_type_aliases(facts),
        Sign::PackagedComponent => packaged_components(facts),
        Sign::ProviderReplace => {
            by_provider.map(|change| Sighting { strength: Strength::Resembles, ..matching(change) }).collect()
        }
        Sign::EqualProviders => {
            // A renamed provider needs only an alias.
            let is_renamed = |change: &Change| {
                let provider = change.new.as_deref().and_then(|new| facts.inventory.provider_after(new));
                let index = provider.and_then(|provider| facts.inventory.change_index(&provider.address));
                index.is_some_and(|index| facts.identity.pair_of_new(index).is_some())
            };
            let moved = by_provider.filter(|change| !is_renamed(change));
            moved.filter(|change| has_equal_providers(facts, change) == Some(true)).map(matching).collect()
        }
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

fn is_replace(bug: &KnownBug, change: &Change) -> bool {
    let Some((old, new)) = change.sides().filter(|(_, new)| bug.affects(&new.kind)) else { return false };
    let detailed = change.detailed.iter().flatten().filter(|diff| diff.forces_replace).map(|diff| &diff.path);
    let mut forcing = change.replace_keys.iter().chain(detailed);
    let condition = match bug.detail.split_once(' ') {
        Some(("had", path)) => {
            let is_set =
                |value: Option<&Value>| value.is_some_and(|value| !value.is_empty() && value.as_bool() != Some(false));
            is_set(old.property(path)) && !is_set(new.inputs.lookup(path))
        }
        Some((_, ancestor)) => new.urn().is_some_and(|urn| urn.ancestors.split('$').any(|kind| kind == ancestor)),
        None => true,
    };
    condition && (bug.properties.is_empty() || forcing.any(|path| bug.properties.contains(&path.root())))
}

/// Entries whose replace has collided according to a log and, with no preview, those that a change would replace.
fn stored<'a>(facts: &'a Facts, bug: &KnownBug) -> Vec<Sighting<'a>> {
    let collided: HashSet<_> = collisions(facts).filter_map(|failure| failure.resource.as_deref()).collect();
    let entries = facts.stack.state.iter().flat_map(|state| &state.resources);
    let affected = entries.filter(|entry| {
        entry.role == Role::Managed
            && !entry.leftover
            && entry.kind.starts_with(bug.package)
            && bug.affects(&entry.kind)
    });
    let sighting = |entry: &'a Resource| Sighting {
        resource: Some(entry.quote()),
        old: Some(entry),
        new: None,
        strength: if collided.contains(entry.address.as_str()) { Strength::Matches } else { Strength::Exposed },
    };
    affected.map(sighting).filter(|found| found.strength == Strength::Matches || facts.stack.run.is_none()).collect()
}

fn collisions<'a>(facts: &'a Facts) -> impl Iterator<Item = &'a Failure> {
    errors(facts, ErrorKind::AlreadyExists).map(|(failure, _)| failure)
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
    let mut kinds = failure.kind.as_deref().into_iter().chain(failure.message.split([' ', '.']));
    kinds
        .any(|kind| bug.affects(kind))
        .then(|| Sighting { resource: failure.resource.as_ref().map(Quote::resource), ..Sighting::default() })
}

fn with_action<'a>(facts: &'a Facts, action: Action) -> impl Iterator<Item = &'a Resource> {
    facts.stack.changes().iter().filter(move |change| change.action == action).filter_map(Change::resource)
}

fn lost_type_aliases<'a>(facts: &'a Facts) -> Vec<Sighting<'a>> {
    // A run that fails on the create never gets to the delete, so then any entry of the state can be the old one.
    let failed: Vec<_> =
        collisions(facts).filter_map(|failure| Some((failure.kind.as_deref()?, failure.name.as_deref()?))).collect();
    let stored = facts.stack.state.iter().flat_map(|state| &state.resources).filter(|_| !failed.is_empty());
    let deleted: HashSet<_> = with_action(facts, Action::Delete).map(|old| old.address.as_str()).collect();
    let mut children: HashMap<_, Vec<(Urn, &Resource)>> = HashMap::default();
    for old in with_action(facts, Action::Delete).chain(stored.filter(|old| !deleted.contains(old.address.as_str()))) {
        if let Some((urn, token)) = old.urn().filter(|urn| !urn.ancestors.is_empty()).zip(Token::parse(&old.kind)) {
            children.entry((urn.name, token.folded())).or_default().push((urn, old));
        }
    }
    if children.is_empty() {
        return Vec::new();
    }
    let aliased = |kind: &str, name: &'a str, new: Option<&Resource>| {
        let version = |provider: Option<&'a Provider>| provider?.version.as_ref();
        let ancestors = new.and_then(Resource::urn).map(|urn| urn.ancestors);
        let families = facts.catalog.predecessors(kind).into_iter().chain(Token::parse(kind).map(Token::folded));
        let candidates = families.filter_map(|family| children.get(&(name, family))).flatten();
        let mut candidates = candidates.filter(|(urn, old)| {
            let (from, to) =
                (version(facts.versions.before(old)), version(new.and_then(|new| facts.versions.after(new))));
            ancestors.is_none_or(|ancestors| ancestors == urn.ancestors)
                && facts.catalog.kinship(&old.kind, kind, from, to) == Kinship::Aliased
        });
        candidates.next().filter(|_| candidates.next().is_none()).copied()
    };
    let mut found = Vec::new();
    let mut matched = HashSet::default();
    for (new, urn) in with_action(facts, Action::Create).filter_map(|new| Some((new, new.urn()?))) {
        let old =
            aliased(&new.kind, urn.name, Some(new)).map(|(_, old)| old).filter(|old| matched.insert(&old.address));
        found.extend(old.map(|old| Sighting {
            resource: Some(new.quote()),
            old: Some(old),
            new: Some(new),
            strength: Strength::Matches,
        }));
    }
    for (kind, name) in failed {
        let old = aliased(kind, name, None).filter(|(_, old)| matched.insert(&old.address));
        found.extend(old.map(|(urn, old)| Sighting {
            resource: Some(Quote::resource(Urn { kind, ..urn }.spell())),
            old: Some(old),
            ..Sighting::default()
        }));
    }
    found
}

fn packaged_components<'a>(facts: &'a Facts) -> Vec<Sighting<'a>> {
    let components = |action| with_action(facts, action).filter(|resource| resource.role == Role::Component);
    let deleted: HashSet<_> = components(Action::Delete).map(|old| &old.kind).collect();
    // Only a package of components has both a provider entry and component types of that name.
    let mut packaged = HashMap::default();
    let created = components(Action::Create).filter(|new| {
        let package = new.kind.split(':').next().unwrap_or_default();
        let has_plugin = || Catalog::newest(package).is_none() && facts.versions.newest_stored(package).is_some();
        deleted.contains(&new.kind) && (new.provider.is_some() || *packaged.entry(package).or_insert_with(has_plugin))
    });
    created
        .map(|new| Sighting { resource: Some(new.quote()), old: None, new: Some(new), strength: Strength::Resembles })
        .collect()
}

/// `None` when the files do not show both providers, or the CLI: on a later one, the provider has its own reason.
fn has_equal_providers(facts: &Facts, change: &Change) -> Option<bool> {
    facts.versions.cli()?;
    let (old, new) = change.sides()?;
    let (before, after) = (facts.versions.before(old)?, facts.versions.after(new)?);
    let (ours, theirs) = (before.entry?.inputs.as_map()?, after.entry?.inputs.as_map()?);
    let is_same = |(key, ours, theirs): (&FileText, Option<&Value>, Option<&Value>)| {
        // The aws SDK fills these in for an explicit provider only.
        let is_filled_in = key.starts_with("skip") && (ours.is_none() || theirs.is_none());
        key == "version" || is_filled_in || Value::compare(ours, theirs) == Likeness::Same
    };
    Some(before.urn != after.urn && !(before.is_default && after.is_default) && ours.zip(theirs).all(is_same))
}

fn stale_types<'a>(facts: &'a Facts) -> Vec<Sighting<'a>> {
    let mut rejected = rejected_types(facts);
    rejected.retain(|token, _| {
        let removed_in = Catalog::span(token, None).and_then(|span| span.after);
        let newest = token.split(':').next().and_then(Catalog::newest);
        let aliases = |version| facts.catalog.equivalents(token, version).iter().any(|other| other.aliased);
        removed_in.or(newest).is_some_and(aliases)
    });
    if rejected.is_empty() {
        return Vec::new();
    }
    let stored = facts.versions.bindings.iter().filter_map(|binding| binding.before.as_ref());
    let stored: Vec<_> = stored.filter(|served| rejected.contains_key(served.resource.kind.as_str())).collect();
    if stored.is_empty() {
        return vec![Sighting { strength: Strength::Resembles, ..Sighting::default() }];
    }
    // A plain refresh would have worked, so the program's provider was asked.
    let served = stored.into_iter().filter(|served| {
        let version = served.provider.version.as_ref();
        version.is_some_and(|version| facts.catalog.presence(&served.resource.kind, version) == Presence::Present)
    });
    served.map(|served| Sighting { resource: Some(served.resource.quote()), ..Sighting::default() }).collect()
}
