//! Whether an input that has turned unknown comes from the same objects as it did before.

use itertools::Itertools;

use super::InputComparison;
use super::candidate::Half;
use super::checks::are_distinct;
use super::links::ANY_PROPERTY;
use super::matcher::Matcher;
use super::names::block_of;
use crate::sealed::model::terraform::Address;
use crate::sealed::model::{Action, Change, EngineFacts, FileText, Resource, Value};

/// How many sources of one input are compared, on each side.
const MAX_SOURCES_TRIED: usize = 8;

/// Which sources count as the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sources {
    Matched,
    /// Also unmatched look-alikes, which may be waiting for their users to tell them apart.
    Alike,
    /// Also any unmatched ones of one type: a user that keeps its name outlives an edit or a swap of its source.
    Open,
}

pub(super) fn unknowns_agree<'a>(
    matcher: &Matcher<'a, '_>,
    old: &'a Resource,
    new: &'a Resource,
    comparison: &InputComparison<'a>,
    sources: Sources,
) -> bool {
    comparison.unknown.iter().all(|(key, before, _)| {
        has_same_source(matcher, old, new, key, *before)
            || (sources != Sources::Matched && has_like_source(matcher, old, new, key, sources))
    })
}

fn has_like_source<'a>(
    matcher: &Matcher<'a, '_>,
    old: &'a Resource,
    new: &'a Resource,
    key: &str,
    sources: Sources,
) -> bool {
    let linked = |half, user| {
        let links = matcher.links().uses(half, user).iter().filter(|link| [key, ANY_PROPERTY].contains(&link.property));
        links.map(|link| link.used).collect_vec()
    };
    let mut used = linked(Half::New, new);
    if used.is_empty() {
        // A reference that picks its instance from a table may mean any.
        let steps = new.declared_sources(key).into_iter().flatten().flat_map(|at| matcher.inventory.meant_by(at));
        used.extend(steps.filter_map(|step| step.new.as_deref()).take(MAX_SOURCES_TRIED));
    }
    let unmatched = |all: Vec<&'a Resource>| {
        all.into_iter().filter(|each| matcher.is_unmatched(&each.address)).take(MAX_SOURCES_TRIED).collect_vec()
    };
    unmatched(linked(Half::Old, old)).into_iter().cartesian_product(unmatched(used)).any(|(before, after)| {
        before.kind == after.kind
            && (sources == Sources::Open || matcher.compare(before, after).different.is_empty())
            && !are_distinct(matcher, before, after)
    })
}

/// `before` is the old value of the input `key`.
pub(super) fn has_same_source<'a>(
    matcher: &Matcher<'a, '_>,
    old: &'a Resource,
    new: &'a Resource,
    key: &str,
    before: Option<&Value>,
) -> bool {
    let Some(before) = before else { return false };
    let sources = new.declared_sources(key).unwrap_or(&new.dependencies);
    let mut owners = matcher.owners().named_in(before, old);
    owners.retain(|owner| matcher.has_moved(&owner.address) || matcher.is_unmatched(&owner.address));
    if owners.is_empty() {
        // With nothing to trace the old value by, any source that was there already may have given it.
        return keeps_dependencies(matcher, old, sources, |source| !is_new_to_state(matcher, source));
    }
    let is_still_source = |owner: &&'a Resource| {
        let moved = matcher.address_after(&owner.address);
        matcher.has_moved(&owner.address)
            && may_be_among(moved, sources)
            && !uses_other_instance(matcher, new, key, moved)
    };
    if owners.iter().any(is_still_source) {
        return true;
    }
    match old.engine {
        EngineFacts::Pulumi(_) => keeps_dependencies(matcher, old, sources, |_| false),
        // Its dependencies name whole blocks, which cannot outweigh a value that names one instance.
        EngineFacts::Terraform(_) => false,
    }
}

/// Whether the configuration shows which instance of that block the input `key` means, and it is not `address`.
fn uses_other_instance<'a>(matcher: &Matcher<'a, '_>, new: &'a Resource, key: &str, address: &str) -> bool {
    let Some(source) = matcher.inventory.after(address).filter(|source| source.terraform().is_some()) else {
        return false;
    };
    let links = matcher.links().uses(Half::New, new).iter().filter(|link| link.property == key && !link.is_by_index);
    let used = links.filter(|link| block_of(link.used) == block_of(source)).collect_vec();
    !used.is_empty() && used.iter().all(|link| link.used.address != address)
}

/// Whether `old` depended on each source, or `is_excused` from it. With no sources, whether its dependencies all stay.
fn keeps_dependencies<'a>(
    matcher: &Matcher<'a, '_>,
    old: &'a Resource,
    sources: &[FileText],
    is_excused: impl Fn(&str) -> bool,
) -> bool {
    let recorded = &matcher.inventory.stored(old).dependencies;
    let dependencies: Vec<_> = recorded.iter().map(|address| matcher.address_after(address)).collect();
    if sources.is_empty() {
        return !dependencies.is_empty() && !dependencies.iter().any(|address| is_deleted(matcher, address));
    }
    sources.iter().all(|source| dependencies.contains(&source.as_str()) || is_excused(source))
}

/// An empty list rules nothing out.
fn may_be_among(address: &str, sources: &[FileText]) -> bool {
    if sources.is_empty() || sources.iter().any(|source| source == address) {
        return true;
    }
    let spellings = Address::parse(address).map(Address::spellings).unwrap_or_default();
    spellings.iter().any(|spelling| sources.iter().any(|source| source == spelling.as_str()))
}

/// A reference to a whole block is new while any of its instances has no match.
fn is_new_to_state(matcher: &Matcher<'_, '_>, reference: &str) -> bool {
    let is_new = |change: &Change| change.action != Action::Update && change.old.is_none();
    let mut instances = matcher.inventory.instances(reference).iter();
    matcher.inventory.change(reference).is_some_and(is_new)
        || instances.any(|instance| is_new(instance) && matcher.is_unmatched(&instance.address))
}

fn is_deleted(matcher: &Matcher<'_, '_>, address: &str) -> bool {
    matcher.inventory.change(address).is_some_and(|change| change.action == Action::Delete)
}
