//! Whether two resources are in the same account, project and region.

use crate::sealed::analysis::Inventory;
use crate::sealed::catalog::PhysicalName;
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::terraform::TerraformFacts;
use crate::sealed::model::{EngineFacts, FileText, Likeness, Resource, Value};

/// Parts of a scope that a resource can leave to its provider.
pub(super) const INHERITED: [&str; 3] = ["project", "region", "zone"];
/// Provider settings that name the account or cluster.
const ACCOUNTS: [&str; 6] = ["subscriptionId", "tenantId", "accountId", "owner", "context", "clusterIdentifier"];
/// Provider settings that may lead to another account or cluster, or be another way into the same one.
const ACCESS: [&str; 9] = [
    "profile",
    "assumeRole",
    "assumeRoles",
    "accessKey",
    "allowedAccountIds",
    "kubeconfig",
    "cluster",
    "host",
    "namespace",
];

/// A resource as the state has it, or as the run would create it.
#[derive(Clone, Copy)]
pub(super) enum Counterpart<'a> {
    Stored(&'a Resource),
    Planned(&'a Resource),
}

impl<'a> Counterpart<'a> {
    pub(super) fn resource(self) -> &'a Resource {
        match self {
            Self::Stored(resource) | Self::Planned(resource) => resource,
        }
    }

    fn setting(self, inventory: &Inventory<'a>, key: &str) -> Option<&'a FileText> {
        match self {
            Self::Stored(resource) => inventory.setting_before(resource, key),
            Self::Planned(resource) => inventory.setting_after(resource, key),
        }
    }

    /// Its own project, region or zone, else its provider's.
    fn place(self, inventory: &Inventory<'a>, key: &str) -> Option<&'a FileText> {
        self.resource().property(key).and_then(Value::as_text).or_else(|| self.setting(inventory, key))
    }

    fn provider(self, inventory: &Inventory<'a>) -> Option<&'a Resource> {
        match self {
            Self::Stored(resource) => inventory.provider_before(resource),
            Self::Planned(resource) => inventory.provider_after(resource),
        }
    }
}

/// The region counts only for the types whose names are per region.
pub(super) fn compare_places<'a>(
    inventory: &Inventory<'a>,
    stored: &'a Resource,
    other: Counterpart<'a>,
    known: Option<&PhysicalName>,
) -> Likeness {
    if known.is_some_and(|known| known.global) {
        return Likeness::Same;
    }
    let stored = Counterpart::Stored(stored);
    let mut unsettled = Vec::new();
    for key in INHERITED {
        if known.is_some_and(|known| !is_named_within(known, key)) {
            continue;
        }
        match (stored.place(inventory, key), other.place(inventory, key)) {
            (Some(first), Some(second)) if last_segment(first) != last_segment(second) => return Likeness::Different,
            (Some(_), Some(_)) => {}
            _ => unsettled.push(key),
        }
    }
    match (&stored.resource().engine, &other.resource().engine) {
        (EngineFacts::Terraform(first), EngineFacts::Terraform(second)) => compare_provider_blocks(first, second),
        _ => compare_provider_entries(inventory, stored, other, &unsettled),
    }
}

/// Whether the same name is free in another project, region or zone.
fn is_named_within(known: &PhysicalName, key: &str) -> bool {
    let is_its_region = key == "region" && known.regional;
    is_its_region || known.scope.iter().any(|path| path == key)
}

fn compare_provider_blocks(first: &TerraformFacts, second: &TerraformFacts) -> Likeness {
    match (first.provider_config(), second.provider_config()) {
        (Some(first), Some(second)) if first != second => Likeness::CannotTell,
        _ => Likeness::Same,
    }
}

/// `unsettled` are the places that the resources themselves did not show.
fn compare_provider_entries<'a>(
    inventory: &Inventory<'a>,
    first: Counterpart<'a>,
    second: Counterpart<'a>,
    unsettled: &[&str],
) -> Likeness {
    let setting_differs = |key| match (first.setting(inventory, key), second.setting(inventory, key)) {
        (Some(first), Some(second)) => first != second,
        _ => false,
    };
    if ACCOUNTS.into_iter().any(setting_differs) {
        return Likeness::Different;
    }
    let (Some(first_urn), Some(second_urn)) = (first.resource().provider_urn(), second.resource().provider_urn())
    else {
        return Likeness::Same;
    };
    let is_one_unchanged_provider = first_urn == second_urn && inventory.change(first_urn).is_none();
    if is_one_unchanged_provider || [first_urn, second_urn].into_iter().all(is_default_provider) {
        return if ACCESS.into_iter().any(setting_differs) { Likeness::CannotTell } else { Likeness::Same };
    }
    let (Some(first), Some(second)) = (first.provider(inventory), second.provider(inventory)) else {
        return Likeness::CannotTell;
    };
    let is_equal = |key: &&str| Value::compare(first.inputs.get(key), second.inputs.get(key)) == Likeness::Same;
    if ACCESS.iter().chain(&ACCOUNTS).chain(unsettled).all(is_equal) { Likeness::Same } else { Likeness::CannotTell }
}

fn is_default_provider(urn: &str) -> bool {
    Urn::parse(urn).is_some_and(|urn| urn.is_default_provider())
}

/// Google reports a region or project as a URL that ends in its name.
fn last_segment(text: &str) -> &str {
    text.rsplit('/').next().unwrap_or(text)
}
