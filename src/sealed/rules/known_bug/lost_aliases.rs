//! Finds children whose provider aliases their old type, yet which the run takes for new resources.

use foldhash::{HashMap, HashSet};

use super::signs::{collisions, with_action};
use super::{Sighting, Strength};
use crate::sealed::analysis::Facts;
use crate::sealed::catalog::{Kinship, SdkToken};
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::{Action, Quote, Resource};

pub(super) fn sightings<'a>(facts: &'a Facts) -> Vec<Sighting<'a>> {
    let failed_creates: Vec<_> =
        collisions(facts).filter_map(|failure| Some((failure.kind.as_deref()?, failure.name.as_deref()?))).collect();
    let mut candidates: Vec<_> = with_action(facts, Action::Delete).collect();
    // A run that fails on the create never gets to the delete, so then any entry of the state can be the old one.
    if !failed_creates.is_empty()
        && let Some(state) = &facts.stack.state
    {
        let deleted: HashSet<_> = candidates.iter().map(|old| old.address.as_str()).collect();
        candidates.extend(state.resources.iter().filter(|entry| !deleted.contains(entry.address.as_str())));
    }
    let children = OldChildren::among(candidates);
    if children.by_name_and_family.is_empty() {
        return Vec::new();
    }

    let mut found = Vec::new();
    let mut matched = HashSet::default();
    for new in with_action(facts, Action::Create) {
        if let Some(urn) = new.urn()
            && let Some((_, old)) = children.sole_match(facts, &new.kind, urn.name, Some(new))
            && matched.insert(&old.address)
        {
            let resource = Some(new.quote());
            found.push(Sighting { resource, old: Some(old), new: Some(new), strength: Strength::Matches });
        }
    }
    for (kind, name) in failed_creates {
        if let Some((old_urn, old)) = children.sole_match(facts, kind, name, None)
            && matched.insert(&old.address)
        {
            let resource = Some(Quote::resource(Urn { kind, ..old_urn }.spell()));
            found.push(Sighting { resource, old: Some(old), new: None, strength: Strength::Matches });
        }
    }
    found
}

/// Entries that have a parent of their own. A family is a type without its API version.
struct OldChildren<'a> {
    by_name_and_family: HashMap<(&'a str, String), Vec<(Urn<'a>, &'a Resource)>>,
}

impl<'a> OldChildren<'a> {
    fn among(entries: Vec<&'a Resource>) -> Self {
        let mut by_name_and_family = HashMap::<_, Vec<_>>::default();
        for entry in entries {
            if let Some(urn) = entry.urn()
                && !urn.ancestors.is_empty()
                && let Some(token) = SdkToken::parse(&entry.kind)
            {
                by_name_and_family.entry((urn.name, token.folded())).or_default().push((urn, entry));
            }
        }
        Self { by_name_and_family }
    }

    /// The one child of this name whose type the provider aliases to `kind`. A log gives no `new`.
    fn sole_match(
        &self,
        facts: &Facts,
        kind: &str,
        name: &'a str,
        new: Option<&Resource>,
    ) -> Option<(Urn<'a>, &'a Resource)> {
        let new_urn = new.and_then(Resource::urn);
        let new_version = new.and_then(|new| facts.versions.after(new)?.version.as_ref());
        let mut families = facts.catalog.predecessors(kind);
        if let Some(token) = SdkToken::parse(kind) {
            families.push(token.folded());
        }
        let mut sole = None;
        for family in families {
            let Some(children) = self.by_name_and_family.get(&(name, family)) else { continue };
            for &(urn, old) in children {
                if new_urn.is_some_and(|new_urn| new_urn.ancestors != urn.ancestors) {
                    continue;
                }
                let old_version = facts.versions.before(old).and_then(|provider| provider.version.as_ref());
                if facts.catalog.kinship(&old.kind, kind, old_version, new_version) != Kinship::Aliased {
                    continue;
                }
                if sole.is_some() {
                    return None;
                }
                sole = Some((urn, old));
            }
        }
        sole
    }
}
