//! The kinds of evidence that a delete and a create are one object, strongest first.

use foldhash::HashSet;

use super::buckets::Bucket;
use super::candidate::{Candidate, Half};
use super::checks::{are_apart, are_distinct, fit_by_inputs};
use super::components::{by_children, by_contents};
use super::fingerprint::{Fingerprint, OwnNames, combine_ordered};
use super::inputs::{by_inputs, by_inputs_across_types, by_inputs_within_list};
use super::matcher::Matcher;
use super::names::instance_keys;
use super::proposals::Fit;
use super::series::{fit_in_series, keeps_count, other_instances};
use super::similar::by_similar_inputs;
use super::sources::{Sources, has_same_source};
use super::{Basis, buckets};
use crate::sealed::analysis::naming::{compare_names, fixed_name};
use crate::sealed::catalog::{Kinship, physical_name};
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::terraform::is_index;
use crate::sealed::model::{EngineFacts, Likeness, Resource, Value};

/// A match settles those that hang on it in the next round, so this bounds how long such a chain can be.
const MAX_ROUNDS: usize = 64;

pub(super) fn run(matcher: &mut Matcher<'_, '_>) {
    by_physical_name(matcher);
    by_inputs_within_list(matcher);
    by_declaration(matcher);
    // A weaker pass runs only when the stronger ones have nothing left to settle.
    for _ in 0..MAX_ROUNDS {
        let progressed = by_children(matcher) > 0
            || by_parent(matcher) > 0
            || by_logical_name(matcher) > 0
            || by_inputs(matcher, Sources::Matched) > 0
            || by_contents(matcher) > 0
            || by_inputs_across_types(matcher) > 0
            || by_similar_inputs(matcher, Sources::Matched) > 0
            || through_unmatched_sources(matcher);
        if !progressed {
            break;
        }
    }
}

fn through_unmatched_sources(matcher: &mut Matcher<'_, '_>) -> bool {
    let awaits_a_source = matcher.unmatched_new().any(|(_, new)| new.resource.inputs.has_unknown());
    awaits_a_source
        && (by_inputs(matcher, Sources::Alike) > 0
            || by_similar_inputs(matcher, Sources::Alike) > 0
            || by_inputs(matcher, Sources::Open) > 0)
}

/// The same name in the cloud: first with the same container too, then where that may be unknown.
fn by_physical_name(matcher: &mut Matcher<'_, '_>) -> usize {
    let scoped = buckets::by_family_and_key(matcher, |candidate| {
        let known = physical_name(&candidate.resource.kind);
        hash_name(candidate.resource, known.as_ref().map_or(&[], |known| &known.scope))
    });
    let settled = matcher.settle(&scoped, Basis::PhysicalName, share_physical_name);
    let unscoped = buckets::by_family_and_key(matcher, |candidate| hash_name(candidate.resource, &[]));
    settled + matcher.settle(&unscoped, Basis::PhysicalName, share_physical_name)
}

/// Of the name that the user chose, and the inputs at the paths in `scope`.
fn hash_name(resource: &Resource, scope: &[String]) -> Option<u64> {
    let name = fixed_name(resource)?.into_iter().map(|(_, value)| value);
    let scope = scope.iter().map(|path| resource.inputs.lookup(path));
    let fingerprint = Fingerprint::new(resource, OwnNames::Kept);
    Some(combine_ordered(name.chain(scope).map(|value| fingerprint.of_value(value))))
}

fn share_physical_name<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let (old, new) = (old.resource, new.resource);
    if compare_names(old, new) != Likeness::Same || are_distinct(matcher, old, new) {
        return false;
    }
    match physical_name(&new.kind) {
        Some(known) => !known.scope.iter().any(|path| is_new_container(matcher, old, new, path)),
        // What names this type is a guess, so the inputs must bear it out.
        None => matcher.compare(old, new).mostly_matches(),
    }
}

/// In a container that is itself new, the same name is another object, unless that container is matched too.
fn is_new_container<'a>(matcher: &Matcher<'a, '_>, old: &'a Resource, new: &'a Resource, path: &str) -> bool {
    new.inputs.lookup(path).is_some_and(Value::has_unknown)
        && new.is_configured(path) != Some(false)
        && !has_same_source(matcher, old, new, path, old.inputs.lookup(path))
}

/// The same name in the same place, where only the project or the spelling of the type differs.
fn by_declaration(matcher: &mut Matcher<'_, '_>) -> usize {
    let buckets = buckets::by_family_and_key(matcher, |Candidate { place, resource, .. }| {
        // The root stack is named after the project, and there is only one.
        Some(if resource.kind == STACK_TYPE { ("", "", "") } else { (place.ancestors, place.name, place.key) })
    });
    matcher.settle(&buckets, Basis::Declaration, |matcher, old, new| {
        let may_be_one = old.resource.kind == new.resource.kind
            || compare_names(old.resource, new.resource) != Likeness::Different
            || matcher.kinship(old.resource, new.resource) == Some(Kinship::Aliased);
        may_be_one && !fits_other_index(matcher, old, new)
    })
}

/// Children of matched parents.
fn by_parent(matcher: &mut Matcher<'_, '_>) -> usize {
    let mut total = 0;
    // One level of nesting at a time. Going on here spares the other passes as many rounds.
    loop {
        let settled = by_inputs_within_list(matcher) + by_name_under_parent(matcher) + by_type_under_parent(matcher);
        if settled == 0 {
            return total;
        }
        total += settled;
    }
}

/// By their own part of the name.
fn by_name_under_parent(matcher: &mut Matcher<'_, '_>) -> usize {
    let buckets = buckets::by_family_and_keys(matcher, |candidate| {
        let place = candidate.place;
        matched_containers(matcher, candidate).into_iter().map(|at| (at, place.own_name(), place.key)).collect()
    });
    matcher.settle(&buckets, Basis::Parent, |matcher, old, new| match old.resource.engine {
        EngineFacts::Pulumi(_) => true,
        // A module often builds the names in the cloud, which then change with it.
        EngineFacts::Terraform(_) if matcher.is_firm_route(old, new) && !is_index(old.place.key) => {
            !are_apart(matcher, old.resource, new.resource)
        }
        EngineFacts::Terraform(_) => {
            !are_distinct(matcher, old.resource, new.resource) && !may_be_other_item(matcher, old, new)
        }
    })
}

/// Other inputs under the same index are an edit only if the list is as long as it was, and no other item fits better.
fn may_be_other_item<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let is_edited = || !matcher.compare(old.resource, new.resource).different.is_empty();
    (is_index(old.place.key) && is_edited() && !keeps_count(matcher, old, new)) || fits_other_index(matcher, old, new)
}

/// Whether the new one is closer to another item of a list, be that its own or a module's.
fn fits_other_index<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    if old.resource.terraform().is_none() || !instance_keys(&old.resource.address).into_iter().any(is_index) {
        return false;
    }
    let distance = |before| matcher.compare(before, new.resource).distance();
    let own = distance(old.resource);
    own > 0 && other_instances(matcher, old).any(|other| distance(other) < own)
}

/// As the only one of their type.
fn by_type_under_parent(matcher: &mut Matcher<'_, '_>) -> usize {
    let buckets = buckets::by_family_and_keys(matcher, |candidate| matched_containers(matcher, candidate));
    let (sole, crowds): (Vec<_>, Vec<_>) = buckets.into_iter().partition(Bucket::is_one_to_one);
    let crowded: HashSet<_> = crowds.iter().flat_map(|crowd| &crowd.old).map(|&old| matcher.old[old].index).collect();
    matcher.settle(&sole, Basis::Parent, |matcher, old, new| {
        let comparison = matcher.compare(old.resource, new.resource);
        !crowded.contains(&old.index)
            && comparison.different.is_empty()
            && !are_distinct(matcher, old.resource, new.resource)
            && fit_in_series(matcher, old, new, &comparison, Sources::Matched) == Fit::Yes
    })
}

/// Empty for an old candidate whose parent or module is not matched.
fn matched_containers<'a>(matcher: &Matcher<'a, '_>, candidate: &Candidate<'a>) -> Vec<&'a str> {
    if candidate.half == Half::Old && matcher.routes(candidate).is_empty() {
        return Vec::new();
    }
    matcher.containers_after(candidate)
}

/// The same logical name under another parent or module.
fn by_logical_name(matcher: &mut Matcher<'_, '_>) -> usize {
    // Names in a container that was unknown may be settled by now.
    let settled = by_physical_name(matcher);
    let buckets = buckets::by_family_and_key(matcher, |candidate| Some((candidate.place.name, candidate.place.key)));
    settled + matcher.settle(&buckets, Basis::LogicalName, inputs_bear_out_name)
}

fn inputs_bear_out_name<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let comparison = matcher.compare(old.resource, new.resource);
    match old.resource.engine {
        EngineFacts::Pulumi(_) => comparison.mostly_matches() && !are_distinct(matcher, old.resource, new.resource),
        // Modules reuse names such as `this`, so the name says little.
        EngineFacts::Terraform(_) => {
            let is_equal = |other| matcher.compare(other, new.resource).different.is_empty();
            let may_have_slid = || {
                is_index(old.place.key)
                    && !keeps_count(matcher, old, new)
                    && other_instances(matcher, old).any(is_equal)
            };
            comparison.different.is_empty()
                && fit_by_inputs(matcher, old, new, &comparison, Sources::Matched) == Fit::Yes
                && !may_have_slid()
        }
    }
}
