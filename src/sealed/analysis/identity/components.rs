//! Matches components, which have no inputs to go by, through what they hold.

use std::hash::Hash;

use foldhash::HashMap;

use super::buckets::{self, Bucket};
use super::candidate::{Candidate, Half, names_are_related};
use super::fingerprint::hash;
use super::matcher::Matcher;
use super::{Basis, InputComparison};
use crate::sealed::analysis::inventory::steps;
use crate::sealed::model::Role;
use crate::sealed::model::pulumi::STACK_TYPE;

/// How many equal descendants outweigh one that differs, in components whose names are unrelated.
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
    settled += matcher.settle(&of_one_type, Basis::Children, hold_the_same);

    // With a new name and a new type, only contents can tell.
    let neighbours = components_by(matcher, |candidate| matcher.container_after(candidate));
    settled += matcher.settle(&neighbours, Basis::Children, |matcher, old, new| {
        matcher.children(old).next().is_some() && hold_the_same(matcher, old, new)
    });
    settled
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

/// Two instances of one component share much by design, so a child that is the same in both proves nothing when
/// their other children differ.
pub(super) fn are_in_unlike_components<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
    new: &Candidate<'a>,
) -> bool {
    let (Some(old_parent), Some(new_parent)) = (matcher.unmatched_parent(old), matcher.unmatched_parent(new)) else {
        return false;
    };
    old_parent.resource.kind == new_parent.resource.kind && !hold_the_same(matcher, old_parent, new_parent)
}

/// Whether most descendants have a counterpart in the same place with the same inputs.
pub(super) fn hold_the_same<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    if let Some(known) = matcher.alike_contents.borrow().get(&(old.index, new.index)) {
        return *known;
    }
    let DescendantTally { same, different, unmatched } = compare_descendants(matcher, old, new);
    let same_needed =
        if names_are_related(old.place.name, new.place.name) { different } else { SAME_PER_DIFFERENT * different };
    let are_alike = same >= same_needed && unmatched <= UNMATCHED_PER_SAME * same;
    matcher.alike_contents.borrow_mut().insert((old.index, new.index), are_alike);
    are_alike
}

#[derive(Default)]
struct DescendantTally {
    same: usize,
    different: usize,
    unmatched: usize,
}

fn compare_descendants<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> DescendantTally {
    let slot = |child: &Candidate<'a>| (matcher.families.own(child), child.place.own_name());
    let mut tally = DescendantTally::default();
    let mut pending = vec![(old, new)];
    while let Some((old, new)) = pending.pop() {
        let mut created: HashMap<_, _> = matcher.children(new).map(|child| (slot(child), child)).collect();
        for child in matcher.children(old) {
            match created.remove(&slot(child)) {
                Some(twin) if twin.resource.role == Role::Component => pending.push((child, twin)),
                Some(twin) if InputComparison::of(child.resource, twin.resource).different.is_empty() => {
                    tally.same += 1
                }
                Some(_) => tally.different += 1,
                None => tally.unmatched += 1,
            }
        }
        tally.unmatched += created.len();
    }
    tally
}
