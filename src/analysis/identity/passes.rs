//! The kinds of evidence that a delete and a create are one object, strongest first.

use super::candidate::Candidate;
use super::checks::{are_distinct, unknowns_agree};
use super::components::{by_children, by_contents};
use super::fingerprint::{Fingerprint, hash};
use super::inputs::{by_inputs, by_inputs_across_types, by_similar_inputs};
use super::matcher::{Matcher, container_now, within_family};
use super::{Basis, Comparison};
use crate::analysis::naming::{compare_names, fixed_name};
use crate::catalog::{Kinship, physical_name};
use crate::model::pulumi::STACK_TYPE;
use crate::model::{Likeness, Resource, Value};

/// A match settles those that hang on it in the next round, so this bounds how long such a chain can be.
const MAX_ROUNDS: usize = 24;

pub(super) fn run(matcher: &mut Matcher<'_, '_>) {
    by_physical_name(matcher);
    by_declaration(matcher);
    // A weaker pass runs only when the stronger ones have nothing left to settle.
    for _ in 0..MAX_ROUNDS {
        let progressed = by_children(matcher) > 0
            || by_parent(matcher) > 0
            || by_logical_name(matcher) > 0
            || by_inputs(matcher) > 0
            || by_contents(matcher) > 0
            || by_inputs_across_types(matcher) > 0
            || by_similar_inputs(matcher) > 0;
        if !progressed {
            break;
        }
    }
}

fn by_physical_name(matcher: &mut Matcher<'_, '_>) -> usize {
    let print = |resource: &Resource, values: &mut dyn Iterator<Item = Option<&Value>>| {
        let print = Fingerprint::new(resource, None);
        values.fold(0, |sum, value| hash((sum, print.of_property("", value, None))))
    };
    let mut settled = 0;
    for with_scope in [true, false] {
        let buckets = within_family(matcher, |candidate, _| {
            let resource = candidate.resource;
            let name = fixed_name(resource)?;
            let scope =
                physical_name(&resource.kind).filter(|_| with_scope).map(|table| table.scope).unwrap_or_default();
            let scope = scope.iter().map(|path| resource.inputs.lookup(path));
            Some(print(resource, &mut name.iter().map(|(_, value)| *value).chain(scope)))
        });
        settled += matcher.settle(&buckets, Basis::PhysicalName, |matcher, old, new| {
            let (old, new) = (old.resource, new.resource);
            let table = physical_name(&new.kind);
            // In a container that is itself new, the same name is another object, unless that container is matched too.
            let in_new_container = table.iter().flat_map(|table| &table.scope).any(|path| {
                new.inputs.lookup(path).is_some_and(Value::has_unknown)
                    && new.is_configured(path) != Some(false)
                    && !matcher.has_same_source(old, new, path, old.inputs.lookup(path))
            });
            compare_names(old, new) == Likeness::Same
                && !are_distinct(matcher, old, new)
                && !in_new_container
                && (table.is_some() || Comparison::of(old, new).mostly_matches())
        });
    }
    settled
}

/// The same name in the same place, where only the project or the spelling of the type differs.
fn by_declaration(matcher: &mut Matcher<'_, '_>) -> usize {
    let buckets = within_family(matcher, |Candidate { place, resource, .. }, _| {
        Some(if resource.kind == STACK_TYPE { ("", "", "") } else { (place.ancestors, place.name, place.key) })
    });
    matcher.settle(&buckets, Basis::Declaration, |matcher, old, new| {
        old.resource.kind == new.resource.kind
            || compare_names(old.resource, new.resource) != Likeness::Different
            || matcher.kinship(old.resource, new.resource) == Some(Kinship::Aliased)
    })
}

/// Children of matched parents, by their own part of the name, or as the only one of their type.
fn by_parent(matcher: &mut Matcher<'_, '_>) -> usize {
    let mut total = 0;
    // One level of nesting at a time. Going on here spares the other passes as many rounds.
    loop {
        let in_moved = |matcher: &Matcher<'_, '_>, candidate: &Candidate<'_>, is_old: bool| {
            !is_old || matcher.has_moved(candidate.place.container)
        };
        let named = within_family(matcher, |candidate, is_old| {
            let place = candidate.place;
            in_moved(matcher, candidate, is_old)
                .then(|| (container_now(matcher, candidate, is_old), place.own_name(), place.key))
        });
        let mut settled = matcher.settle(&named, Basis::Parent, |matcher, old, new| {
            old.resource.pulumi().is_some() || !are_distinct(matcher, old.resource, new.resource)
        });
        let only = within_family(matcher, |candidate, is_old| {
            in_moved(matcher, candidate, is_old).then(|| container_now(matcher, candidate, is_old))
        });
        let only: Vec<_> = only.into_iter().filter(|bucket| bucket.old.len() == 1 && bucket.new.len() == 1).collect();
        settled += matcher.settle(&only, Basis::Parent, |matcher, old, new| {
            !are_distinct(matcher, old.resource, new.resource)
                && Comparison::of(old.resource, new.resource).different.is_empty()
        });
        if settled == 0 {
            return total;
        }
        total += settled;
    }
}

/// The same logical name under another parent or module.
fn by_logical_name(matcher: &mut Matcher<'_, '_>) -> usize {
    // Names in a container that was unknown may be settled by now.
    let settled = by_physical_name(matcher);
    let buckets = within_family(matcher, |candidate, _| Some((candidate.place.name, candidate.place.key)));
    settled
        + matcher.settle(&buckets, Basis::LogicalName, |matcher, old, new| {
            let (old, new) = (old.resource, new.resource);
            let comparison = Comparison::of(old, new);
            // Modules reuse names such as `this`, so there the name says little.
            let inputs_agree =
                if old.pulumi().is_some() { comparison.mostly_matches() } else { comparison.different.is_empty() };
            inputs_agree
                && !are_distinct(matcher, old, new)
                && (old.pulumi().is_some() || unknowns_agree(matcher, old, new, &comparison))
        })
}
