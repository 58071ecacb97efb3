//! What speaks against a match, whichever pass proposes it.

use super::matcher::Matcher;
use crate::sealed::analysis::Inventory;
use crate::sealed::analysis::naming::compare_names;
use crate::sealed::catalog::{Kinship, physical_name};
use crate::sealed::model::{Likeness, Resource, Value};

/// Where a type that is in no table is likely to name its container.
const USUAL_SCOPE: [&str; 3] = ["metadata.namespace", "resourceGroupName", "project"];

/// Whether anything shows that these are two objects: another name, container, region or kind of thing.
pub(super) fn are_distinct(matcher: &Matcher<'_, '_>, old: &Resource, new: &Resource) -> bool {
    if compare_names(old, new) == Likeness::Different {
        return true;
    }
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
