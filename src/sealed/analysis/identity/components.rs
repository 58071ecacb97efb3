//! Matches components, which have no inputs to go by, through what they hold.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::buckets::{self, Bucket};
use super::candidate::{Candidate, Half};
use super::checks::are_distinct;
use super::clues::{Clue, tell_apart};
use super::matcher::Matcher;
use super::names::{instance_keys, names_are_related};
use super::proposals::Fit;
use super::series::fit_in_series;
use super::sources::Sources;
use super::{Basis, InputComparison};
use crate::sealed::analysis::inventory::steps;
use crate::sealed::analysis::values::hash;
use crate::sealed::model::Role;
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::terraform::is_index;

/// How many equal descendants outweigh each of several that differ, in components whose names are unrelated.
const SAME_PER_DIFFERENT: usize = 3;
/// How many descendants without a counterpart one equal descendant makes up for.
const UNMATCHED_PER_SAME: usize = 2;

/// Components whose matched children all went from the one to the other.
pub(super) fn by_children(matcher: &mut Matcher<'_, '_>) -> usize {
    let matched = matcher.settled().map(|(old, new, _)| (old.resource, new.resource));
    // A child whose name is not built from its parent's keeps its URN, and only its `parent` changes.
    let kept = steps(matcher.inventory.stack).filter_map(|step| step.sides());
    // For each parent, a hash of each route that children take from it or to it.
    let mut routes: HashMap<(Half, &str), Vec<u64>> = HashMap::default();
    for (old, new) in matched.chain(kept) {
        let (Some(from), Some(to)) = (old.parent(), new.parent()) else { continue };
        if from == to {
            continue;
        }
        let route = hash((from, to));
        for parent in [(Half::Old, from.as_str()), (Half::New, to.as_str())] {
            let known = routes.entry(parent).or_default();
            if !known.contains(&route) {
                known.push(route);
            }
        }
    }
    let buckets = buckets::by_hashes(matcher, |candidate| {
        if candidate.resource.role != Role::Component {
            return Vec::new();
        }
        routes.get(&(candidate.half, candidate.resource.address.as_str())).cloned().unwrap_or_default()
    });
    matcher.settle(&buckets, Basis::Children, |_, _, _| true)
}

/// Components of one name, or else in one place, that hold the same things.
pub(super) fn by_contents(matcher: &mut Matcher<'_, '_>) -> usize {
    let namesakes = components_by(matcher, |candidate| candidate.place.name);
    let mut settled = matcher.settle(&namesakes, Basis::Children, hold_the_same);

    let of_one_type = neighbours_of_one_type(matcher);
    settled +=
        tell_apart(matcher, &of_one_type, [Clue::Name, Clue::Siblings, Clue::Number], |_| Basis::Children, may_be_one);

    // With a new name and a new type, only contents can tell.
    let neighbours = components_by(matcher, |candidate| matcher.container_after(candidate));
    settled += matcher.settle(&neighbours, Basis::Children, |matcher, old, new| {
        if matcher.children(Half::Old, &old.resource.address).len() > 0 {
            may_be_one(matcher, old, new)
        } else {
            Fit::No
        }
    });
    settled
}

fn may_be_one<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> Fit {
    if !hold_the_same(matcher, old, new) {
        return Fit::No;
    }
    fit_in_series(matcher, old, new, &InputComparison::default(), Sources::Matched)
}

pub(super) fn neighbours_of_one_type(matcher: &Matcher<'_, '_>) -> Vec<Bucket> {
    components_by(matcher, |candidate| (matcher.container_after(candidate), &candidate.resource.kind))
}

fn components_by<'a, K: Hash>(matcher: &Matcher<'a, '_>, key: impl Fn(&Candidate<'a>) -> K) -> Vec<Bucket> {
    buckets::by_key(matcher, |candidate| {
        let is_component = candidate.resource.role == Role::Component && candidate.resource.kind != STACK_TYPE;
        if is_component { Some(key(candidate)) } else { None }
    })
}

/// Two instances of one component or module share much by design, so a child that is the same in both proves nothing
/// when their other children differ.
pub(super) fn are_in_unlike_containers<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
    new: &Candidate<'a>,
) -> bool {
    if let (Some(old_parent), Some(new_parent)) = (matcher.unmatched_parent(old), matcher.unmatched_parent(new)) {
        return old_parent.resource.kind == new_parent.resource.kind && !hold_the_same(matcher, old_parent, new_parent);
    }
    let (from, to) = (old.place.container, new.place.container);
    let is_of_one_size = matcher.children(Half::Old, from).len() == matcher.children(Half::New, to).len();
    if old.resource.terraform().is_none() || !is_of_one_size || matcher.containers_after(old).contains(&to) {
        return false;
    }
    let contents = Contents::of(matcher, from, to);
    let is_counted = |address: &str| instance_keys(address).iter().any(|key| is_index(key));
    let (old_address, new_address) = (old.resource.address.as_str(), new.resource.address.as_str());
    let module_keys = |address, own_key: &str| {
        let mut keys = instance_keys(address);
        keys.pop_if(|_| !own_key.is_empty());
        keys
    };
    let keys = module_keys(old_address, old.place.key);
    // The instances of a module differ in what each is given, which looks just like an edit.
    let is_one_instance = keys == module_keys(new_address, new.place.key) && !keys.iter().any(|key| is_index(key));
    let is_edit = contents.has_one_edit && is_one_instance;
    let changes_kind_of_key = is_counted(old_address) != is_counted(new_address);
    contents.unmatched == 0
        && !is_edit
        && !contents.are_mostly_equal(changes_kind_of_key || names_are_related(from, to))
}

/// Whether most descendants have a counterpart in the same place with the same inputs.
pub(super) fn hold_the_same<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let contents = Contents::of(matcher, &old.resource.address, &new.resource.address);
    let are_related = names_are_related(old.place.name, new.place.name);
    // Among several of one type, any difference may be just what each is given.
    if !are_related && matcher.precedents().has_peers(old.resource) {
        return contents.different + contents.unmatched == 0 && !contents.has_other_object;
    }
    let is_edit = contents.has_one_edit && (contents.same > 0 || are_related);
    (is_edit || contents.are_mostly_equal(are_related)) && contents.unmatched <= UNMATCHED_PER_SAME * contents.same
}

/// How the descendants of two components or modules compare, place by place.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    same: usize,
    different: usize,
    unmatched: usize,
    /// All that differ are of one declaration, and nothing shows them to be other objects.
    has_one_edit: bool,
    has_other_object: bool,
}

impl Contents {
    fn of<'a>(matcher: &Matcher<'a, '_>, old: &'a str, new: &'a str) -> Self {
        *matcher.contents.borrow_mut().entry((old, new)).or_insert_with(|| Self::compare(matcher, old, new))
    }

    fn are_mostly_equal(self, names_are_related: bool) -> bool {
        self.same >= self.different * if names_are_related { 1 } else { SAME_PER_DIFFERENT }
    }

    fn compare<'a>(matcher: &Matcher<'a, '_>, old: &'a str, new: &'a str) -> Self {
        let slot = |child: &Candidate<'a>| (matcher.families.own(child), child.place.own_name(), child.place.key);
        let mut contents = Self::default();
        let (mut edited, mut edits_other_object) = (HashSet::default(), false);
        let mut pending = vec![(old, new)];
        while let Some((old, new)) = pending.pop() {
            let mut created: HashMap<_, _> =
                matcher.children(Half::New, new).map(|child| (slot(child), child)).collect();
            for child in matcher.children(Half::Old, old) {
                let (before, after) = (child.resource, created.remove(&slot(child)).map(|twin| twin.resource));
                let is_other_object = after.is_some_and(|after| are_distinct(matcher, before, after));
                contents.has_other_object |= is_other_object;
                match after {
                    Some(after) if after.role == Role::Component => pending.push((&before.address, &after.address)),
                    Some(after) if matcher.compare(before, after).different.is_empty() => contents.same += 1,
                    Some(_) => {
                        contents.different += 1;
                        edited.insert((&before.kind, child.place.name));
                        edits_other_object |= is_other_object;
                    }
                    None => contents.unmatched += 1,
                }
            }
            contents.unmatched += created.len();
        }
        Self { has_one_edit: edited.len() == 1 && !edits_other_object, ..contents }
    }
}
