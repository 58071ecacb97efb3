//! Groups of deletes and creates that match equally well.

use super::candidate::Candidate;
use super::checks::are_distinct;
use super::components::{hold_the_same, of_one_type};
use super::fingerprint::Fingerprint;
use super::inputs::{Refinement, equal_inputs, inputs_agree};
use super::matcher::{Bucket, Matcher, within_family};
use super::{Move, Tie};
use crate::analysis::naming::fixed_name;
use crate::model::{Detail, Role};
use crate::sort::Sort;

pub(super) fn find<'a>(matcher: &Matcher<'a, '_>) -> Vec<Tie<'a>> {
    let mut listed = vec![false; matcher.old.len()];
    let mut ties = Vec::new();
    let mut add = |buckets: Vec<Bucket>, compared: bool, alike: &dyn Fn(&Candidate<'a>, &Candidate<'a>) -> bool| {
        for bucket in buckets.iter().filter(|bucket| !compared || bucket.old.len() + bucket.new.len() > 2) {
            let (old, new) = (&matcher.old[bucket.old[0]], &matcher.new[bucket.new[0]]);
            if bucket.old.iter().any(|&place| listed[place]) || !alike(old, new) {
                continue;
            }
            bucket.old.iter().for_each(|&place| listed[place] = true);
            let resources =
                |places: &[usize], all: &[Candidate<'a>]| places.iter().map(|&place| all[place].resource).collect();
            let same_place =
                old.place.ancestors == new.place.ancestors || matcher.now(old.place.container) == new.place.container;
            let kind =
                Move::between(old.resource, new.resource, same_place && old.resource.address != new.resource.address);
            ties.push(Tie {
                old: resources(&bucket.old, &matcher.old),
                new: resources(&bucket.new, &matcher.new),
                kind,
                compared,
            });
        }
    };
    let named = within_family(matcher, |candidate, _| {
        let print = Fingerprint::new(candidate.resource, None);
        Some(print.of_property("", fixed_name(candidate.resource)?.first()?.1, None))
    });
    add(named, true, &|old, new| !are_distinct(matcher, old.resource, new.resource));
    add(of_one_type(matcher), true, &|old, new| hold_the_same(matcher, old, new));
    for blank_names in [false, true] {
        add(equal_inputs(matcher, blank_names, Refinement::None), true, &|old, new| inputs_agree(matcher, old, new));
    }
    let is_thin =
        matcher.inventory.stack.run.as_ref().is_some_and(|run| matches!(run.detail, Detail::Actions | Detail::Text));
    let has_values = |side: &Candidate<'a>| !side.resource.inputs.is_empty();
    let of_a_family =
        within_family(matcher, |candidate, _| (is_thin && candidate.resource.role == Role::Managed).then_some(()));
    add(of_a_family, false, &|old, new| !has_values(old) || !has_values(new));
    ties.order_by_key(|tie| tie.old.first().map(|old| &old.address));
    ties
}
