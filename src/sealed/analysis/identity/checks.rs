//! What speaks against a match, whichever pass proposes it.

use super::InputComparison;
use super::candidate::Candidate;
use super::components::are_in_unlike_containers;
use super::matcher::Matcher;
use super::proposals::Fit;
use super::series::fit_in_series;
use super::sources::{Sources, unknowns_agree};
use crate::sealed::analysis::Inventory;
use crate::sealed::analysis::naming::compare_names;
use crate::sealed::catalog::{Kinship, physical_name};
use crate::sealed::model::{Likeness, Resource, Value};

/// Where a type that is in no table is likely to name its container.
const USUAL_SCOPE: [&str; 3] = ["metadata.namespace", "resourceGroupName", "project"];

/// For a match that rests on the inputs.
pub(super) fn fit_by_inputs<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
    new: &Candidate<'a>,
    comparison: &InputComparison<'a>,
    sources: Sources,
) -> Fit {
    if are_distinct(matcher, old.resource, new.resource)
        || !unknowns_agree(matcher, old.resource, new.resource, comparison, sources)
    {
        return Fit::No;
    }
    match fit_in_series(matcher, old, new, comparison, sources) {
        Fit::Yes if are_in_unlike_containers(matcher, old, new) => Fit::Doubtful,
        fit => fit,
    }
}

/// Whether anything shows that these are two objects: another name, container, region or kind of thing.
pub(super) fn are_distinct(matcher: &Matcher<'_, '_>, old: &Resource, new: &Resource) -> bool {
    compare_names(old, new) == Likeness::Different || are_apart(matcher, old, new)
}

/// The same, whatever their names in the cloud.
pub(super) fn are_apart(matcher: &Matcher<'_, '_>, old: &Resource, new: &Resource) -> bool {
    let known = physical_name(&new.kind);
    let is_in_another_container = match &known {
        Some(known) => known.scope.iter().any(|path| input_differs(old, new, path)),
        None => USUAL_SCOPE.iter().any(|path| input_differs(old, new, path)),
    };
    if is_in_another_container {
        return true;
    }
    let may_be_regional = known.is_none_or(|known| known.regional);
    if may_be_regional && is_in_another_region(matcher.inventory, old, new) {
        return true;
    }
    matcher.kinship(old, new) == Some(Kinship::Different)
}

fn is_in_another_region(inventory: &Inventory<'_>, old: &Resource, new: &Resource) -> bool {
    let provider_regions = inventory.setting_before(old, "region").zip(inventory.setting_after(new, "region"));
    input_differs(old, new, "region") || provider_regions.is_some_and(|(before, after)| before != after)
}

/// Whether both set it, to different values.
fn input_differs(old: &Resource, new: &Resource, path: &str) -> bool {
    let (before, after) = (old.inputs.lookup(path), new.inputs.lookup(path));
    before.is_some() && after.is_some() && Value::compare(before, after) == Likeness::Different
}
