//! Which resources go from one provider version to another.

use foldhash::HashMap;
use semver::Version;

use super::providers::{ByUrn, Provider, Providers};
use super::{Binding, Served};
use crate::model::{Change, Resource, State};
use crate::sort::ordered_values;

/// The resources that go from one version of a package to another.
#[derive(Debug)]
pub(crate) struct Move<'a> {
    pub(crate) package: &'a str,
    pub(crate) from: Version,
    pub(crate) to: Version,
    /// Each as it was stored, with its step if the files show one.
    pub(crate) resources: Vec<(&'a Resource, Option<&'a Change>)>,
    /// The explicit entries among those that move.
    pub(crate) explicit: Vec<&'a str>,
    /// Seen between two states, so it has already happened.
    pub(crate) past: bool,
}

#[derive(Default)]
struct Moves<'a> {
    found: HashMap<(&'a str, Version, Version), Move<'a>>,
    past: bool,
}

pub(super) fn in_run<'a>(bindings: &[Binding<'a>], providers: &Providers<'a>) -> Vec<Move<'a>> {
    // A run lists only what changes, but the other users of a default provider follow those that it lists,
    // unless a step shows that the program still uses the old one.
    let mut followed = HashMap::default();
    for (before, after) in bindings.iter().filter_map(|binding| binding.before.as_ref().zip(binding.after.as_ref())) {
        let (old, new) = (&before.provider, &after.provider);
        if old.is_default && new.is_default && !providers.planned.contains_key(old.urn) {
            followed.entry(old.urn).or_insert(new);
        }
    }
    let mut moves = Moves::default();
    for Binding { before, after, change } in bindings {
        let Some(Served { resource, provider: old }) = before else { continue };
        let new = after.as_ref().map(|after| &after.provider).or(followed.get(old.urn).copied());
        if let Some(found) = new.and_then(|new| moves.between(old, new)) {
            found.resources.push((resource, *change));
        }
    }
    moves.with_entries(&providers.stored, &providers.planned)
}

pub(super) fn since<'a>(earlier: &'a State, later: &[Binding<'a>], providers: &Providers<'a>) -> Vec<Move<'a>> {
    let later = later.iter().filter_map(|binding| binding.before.as_ref());
    let later: HashMap<_, _> = later.map(|served| (&served.resource.address, &served.provider)).collect();
    let former = Providers::new(Some(earlier), &[]);
    let mut moves = Moves { past: true, ..Moves::default() };
    for Served { resource, provider: old } in
        former.bind(Some(earlier), &[]).into_iter().filter_map(|binding| binding.before)
    {
        if let Some(found) = later.get(&resource.address).and_then(|new| moves.between(&old, new)) {
            found.resources.push((resource, None));
        }
    }
    moves.with_entries(&former.stored, &providers.stored)
}

impl<'a> Moves<'a> {
    fn between(&mut self, old: &Provider<'a>, new: &Provider) -> Option<&mut Move<'a>> {
        let (from, to) = old.version.as_ref().zip(new.version.as_ref())?;
        (old.package == new.package && from.cmp_precedence(to).is_ne()).then(|| {
            self.found.entry((old.package, from.clone(), to.clone())).or_insert_with(|| Move {
                package: old.package,
                from: from.clone(),
                to: to.clone(),
                resources: Vec::new(),
                explicit: Vec::new(),
                past: self.past,
            })
        })
    }

    /// An explicit entry moves even where the files show none of its resources.
    fn with_entries(mut self, before: &ByUrn<'a>, after: &ByUrn) -> Vec<Move<'a>> {
        for old in before.values().filter(|old| !old.is_default) {
            if let Some(found) = after.get(old.urn).and_then(|new| self.between(old, new)) {
                found.explicit.push(old.urn);
            }
        }
        ordered_values(self.found)
    }
}
