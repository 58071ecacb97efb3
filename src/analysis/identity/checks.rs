//! What speaks against a match, whichever pass proposes it.

use super::Comparison;
use super::matcher::Matcher;
use crate::analysis::naming::compare_names;
use crate::catalog::{Kinship, physical_name};
use crate::model::{Likeness, Resource, Value};

/// Whether anything shows that these are two objects: another name, container, region or kind of thing.
pub(super) fn are_distinct(matcher: &Matcher<'_, '_>, old: &Resource, new: &Resource) -> bool {
    let table = physical_name(&new.kind);
    let differs = |path: &str| {
        let (before, after) = (old.inputs.lookup(path), new.inputs.lookup(path));
        before.is_some() && after.is_some() && Value::compare(before, after) == Likeness::Different
    };
    let mut scope = table.iter().flat_map(|table| &table.scope).map(String::as_str);
    let regions = matcher.inventory.setting_before(old, "region").zip(matcher.inventory.setting_after(new, "region"));
    let elsewhere = differs("region") || regions.is_some_and(|(before, after)| before != after);
    compare_names(old, new) == Likeness::Different
        || scope.any(differs)
        || table.is_none() && ["metadata.namespace", "resourceGroupName", "project"].into_iter().any(differs)
        || elsewhere && table.as_ref().is_none_or(|table| table.regional)
        || matcher.kinship(old, new) == Some(Kinship::Different)
}

pub(super) fn unknowns_agree<'a>(
    matcher: &Matcher<'a, '_>,
    old: &'a Resource,
    new: &'a Resource,
    comparison: &Comparison<'a>,
) -> bool {
    comparison.unknown.iter().all(|(key, before, _)| matcher.has_same_source(old, new, key, *before))
}
