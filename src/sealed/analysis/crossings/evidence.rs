//! What speaks for and against an old and a new resource, of two units, being one object.

use std::mem::discriminant;

use super::end::End;
use super::party::arn_part;
use crate::sealed::analysis::InputComparison;
use crate::sealed::analysis::naming::compare_names;
use crate::sealed::catalog::{Habit, immutable_inputs, physical_name};
use crate::sealed::model::{FileText, Likeness, Resource, Value};

/// Whether both are in one account and, where that matters for the name, one region.
pub(super) fn compare_places(old: End<'_, '_>, new: End<'_, '_>) -> Likeness {
    let known = physical_name(&new.resource.kind);
    let regions = region(old, old.setting_before("region")).zip(region(new, new.setting_after("region")));
    let is_regional = known.as_ref().is_none_or(|known| known.regional);
    if is_regional && regions.is_some_and(|(before, after)| before != after) {
        return Likeness::Different;
    }
    match compare_accounts(old, new) {
        Likeness::Same if is_regional && regions.is_none() && has_regions(old) => Likeness::CannotTell,
        Likeness::CannotTell if known.is_some_and(|known| known.global) => Likeness::Same,
        accounts => accounts,
    }
}

fn has_regions(old: End<'_, '_>) -> bool {
    region(old, old.setting_before("region")).is_some()
}

fn region<'a>(end: End<'_, 'a>, of_provider: Option<&'a FileText>) -> Option<&'a str> {
    let own = end.resource.property("region").and_then(Value::as_text).or(of_provider);
    // Google reports a region as a URL that ends in its name.
    own.and_then(|region| region.rsplit('/').next()).or_else(|| arn_part(end.resource, 3))
}

/// The resource's own region, where that is not its provider's and an import id can say so.
pub(super) fn other_region<'a>(new: End<'_, 'a>) -> Option<&'a FileText> {
    let is_stated =
        Habit::RegionInImportId.is_of(&new.resource.kind) && new.resource.is_configured("region") == Some(true);
    let own = new.resource.inputs.get("region")?.as_text().filter(|_| is_stated);
    own.filter(|&own| new.setting_after("region") != Some(own))
}

fn compare_accounts(old: End<'_, '_>, new: End<'_, '_>) -> Likeness {
    for key in ["project", "subscriptionId", "subscription_id"] {
        let own = |resource| Resource::property(resource, key).and_then(Value::as_text);
        let before = own(old.resource).or_else(|| old.setting_before(key));
        if let Some((before, after)) = before.zip(own(new.resource).or_else(|| new.setting_after(key))) {
            return if before == after { Likeness::Same } else { Likeness::Different };
        }
    }
    let (before, after) = (old.accounts(), new.accounts());
    let is_comparable = |own| after.iter().any(|its| discriminant(own) == discriminant(its));
    if before.iter().any(|own| after.contains(own)) {
        // A unit that spans several accounts may put it in any of them.
        if before.len() == 1 && after.len() == 1 { Likeness::Same } else { Likeness::CannotTell }
    } else if before.iter().any(is_comparable) {
        Likeness::Different
    } else {
        Likeness::CannotTell
    }
}

/// Whether anything shows that they are two objects.
pub(super) fn are_distinct(old: End<'_, '_>, new: End<'_, '_>) -> bool {
    let differs = |path: &String| {
        let (before, after) = (old.resource.inputs.lookup(path), new.resource.inputs.lookup(path));
        before.is_some() && after.is_some() && Value::compare(before, after) == Likeness::Different
    };
    compare_names(old.resource, new.resource) == Likeness::Different
        || scope(new.resource).iter().any(differs)
        || compare_places(old, new) == Likeness::Different
}

/// Whether the container in which its name is unique is not known until the run.
pub(super) fn awaits_container(new: &Resource) -> bool {
    let is_unknown = |path: &String| new.inputs.lookup(path).is_some_and(Value::has_unknown);
    scope(new).iter().any(|path| is_unknown(path) && new.is_configured(path) != Some(false))
}

fn scope(resource: &Resource) -> Vec<String> {
    physical_name(&resource.kind).map(|known| known.scope.clone()).unwrap_or_default()
}

/// False for what lives in the state alone, such as a random string.
pub(super) fn is_object(resource: &Resource) -> bool {
    physical_name(&resource.kind).is_none_or(|known| known.is_object)
}

/// Without what Terraform's state has filled in and the code leaves unset, unless that is known to force a replace.
pub(super) fn compare_inputs<'a>(old: &'a Resource, new: &'a Resource) -> InputComparison<'a> {
    let mut inputs = InputComparison::of(old, new);
    let immutable = immutable_inputs(&new.kind);
    let is_left_unset = |key: &str| new.terraform().is_some() && new.is_configured(key) == Some(false);
    inputs.different.retain(|(key, ..)| !is_left_unset(key) || immutable.iter().any(|path| **key == **path));
    inputs
}
