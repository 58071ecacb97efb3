//! Matches components, which have no inputs to go by, through what they hold.

use foldhash::HashMap;

use super::candidate::{Candidate, names_are_related};
use super::fingerprint::hash;
use super::matcher::{Bucket, Matcher, container_now};
use super::{Basis, Comparison};
use crate::model::Role;
use crate::model::pulumi::STACK_TYPE;

/// Components whose matched children all went from the one to the other.
pub(super) fn by_children(matcher: &mut Matcher<'_, '_>) -> usize {
    let (mut of_old, mut of_new) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
    let moves = matcher.settled().map(|(old, new, _)| (old.resource, new.resource));
    // A child whose name is not built from its parent's keeps its URN, and only its `parent` changes.
    let steps = matcher.inventory.stack.run.iter().flat_map(|run| run.changes.iter().chain(&run.unlisted));
    for (old, new) in moves.chain(steps.filter_map(|step| step.sides())) {
        if let Some((from, to)) = old.parent().zip(new.parent()).filter(|(from, to)| from != to) {
            for keys in [of_old.entry(from.as_str()).or_default(), of_new.entry(to.as_str()).or_default()] {
                let key = hash((from, to));
                keys.extend((!keys.contains(&key)).then_some(key));
            }
        }
    }
    let keys = |index: &HashMap<&str, Vec<u64>>, candidate: &Candidate<'_>| {
        index.get(candidate.resource.address.as_str()).filter(|_| candidate.resource.role == Role::Component).cloned()
    };
    let buckets =
        matcher.buckets(|old| keys(&of_old, old).unwrap_or_default(), |new| keys(&of_new, new).unwrap_or_default());
    matcher.settle(&buckets, Basis::Children, |_, _, _| true)
}

/// Components in one place, of one name or else of one type, that hold the same things.
pub(super) fn by_contents(matcher: &mut Matcher<'_, '_>) -> usize {
    let named = buckets(matcher, |candidate, _| hash(candidate.place.name));
    let settled = matcher.settle(&named, Basis::Children, hold_the_same);
    let typed = of_one_type(matcher);
    let settled = settled + matcher.settle(&typed, Basis::Children, hold_the_same);
    let neighbours = buckets(matcher, |candidate, is_old| hash(container_now(matcher, candidate, is_old)));
    // With a new name and a new type, only contents can tell.
    settled
        + matcher.settle(&neighbours, Basis::Children, |matcher, old, new| {
            !matcher.children(&old.resource.address, true).is_empty() && hold_the_same(matcher, old, new)
        })
}

pub(super) fn of_one_type(matcher: &Matcher<'_, '_>) -> Vec<Bucket> {
    buckets(matcher, |candidate, is_old| hash((container_now(matcher, candidate, is_old), &candidate.resource.kind)))
}

fn buckets<'a>(matcher: &Matcher<'a, '_>, key: impl Fn(&Candidate<'a>, bool) -> u64) -> Vec<Bucket> {
    let keys = |candidate: &Candidate<'a>, is_old| {
        let is_component = candidate.resource.role == Role::Component && candidate.resource.kind != STACK_TYPE;
        Vec::from_iter(is_component.then(|| key(candidate, is_old)))
    };
    matcher.buckets(|old| keys(old, true), |new| keys(new, false))
}

/// Two instances of one component share much by design, so a child that is the same in both proves nothing when
/// their other children differ.
pub(super) fn are_in_unlike_components<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
    new: &Candidate<'a>,
) -> bool {
    let parents = matcher.open_parent(old, true).zip(matcher.open_parent(new, false));
    parents.is_some_and(|(old, new)| old.resource.kind == new.resource.kind && !hold_the_same(matcher, old, new))
}

/// Whether most descendants have a counterpart in the same place with the same inputs.
pub(super) fn hold_the_same<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    if let Some(known) = matcher.alike_contents.borrow().get(&(old.index, new.index)) {
        return *known;
    }
    let (mut same, mut different, mut unmatched) = (0, 0, 0);
    let mut pending = vec![(old, new)];
    while let Some((old, new)) = pending.pop() {
        let place = |child: &Candidate<'a>| (matcher.family(child), child.place.own_name());
        let created = matcher.children(&new.resource.address, false).iter().map(|&child| &matcher.new[child]);
        let mut created: HashMap<_, _> = created.map(|child| (place(child), child)).collect();
        for child in matcher.children(&old.resource.address, true).iter().map(|&child| &matcher.old[child]) {
            match created.remove(&place(child)) {
                Some(twin) if twin.resource.role == Role::Component => pending.push((child, twin)),
                Some(twin) if Comparison::of(child.resource, twin.resource).different.is_empty() => same += 1,
                Some(_) => different += 1,
                None => unmatched += 1,
            }
        }
        unmatched += created.len();
    }
    let tolerance = if names_are_related(old.place.name, new.place.name) { 1 } else { 3 };
    let alike = same >= tolerance * different && 2 * same >= unmatched;
    matcher.alike_contents.borrow_mut().insert((old.index, new.index), alike);
    alike
}
