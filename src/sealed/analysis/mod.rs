//! Works out, once, the facts that rules share. A change is named by its index in [`Stack::changes`].

mod accepted;
mod causes;
mod chance;
mod cosmetic;
mod crossings;
mod declarations;
mod diff;
mod engine_reason;
mod errors;
pub(crate) mod hazards;
mod identifiers;
mod identity;
mod inventory;
pub(crate) mod naming;
pub(crate) mod providers;
mod upstream;
mod values;
pub(crate) mod versions;

pub(crate) use accepted::Accepted;
pub(crate) use causes::{Cause, ReplaceRequest};
pub(crate) use chance::{differ_by_chance, holds_a_time};
pub(crate) use cosmetic::Cosmetic;
pub(crate) use crossings::{Crossing, Crossings, Proof};
use declarations::Declarations;
pub(crate) use diff::{ChangeDiff, ChangedProperty, RowRole};
pub(crate) use errors::Trigger;
use hazards::Hazards;
pub(crate) use identity::{
    AddressChange, Basis, Compared, Identity, InputComparison, Pair, Refusal, Tie, Undecided, Whole, former_path,
};
pub(crate) use inventory::Inventory;
use itertools::Itertools;
use providers::ProviderChange;
pub(crate) use upstream::Feed;
use versions::Versions;

use crate::diagnosis::Intent;
use crate::sealed::catalog::{Catalog, DeletionEffect, DeletionSetting, KnownError, Loss, deletion_settings, loss};
use crate::sealed::model::{Action, Change, Completeness, Failure, Resource, Stack};

pub(crate) struct Facts<'a> {
    pub(crate) stack: &'a Stack,
    pub(crate) catalog: &'a Catalog,
    pub(crate) intent: &'a Intent,
    pub(crate) inventory: Inventory<'a>,
    pub(crate) declarations: Declarations<'a>,
    pub(crate) versions: Versions<'a>,
    /// Deletes and creates that are one object.
    pub(crate) identity: Identity<'a>,
    /// One per change; empty for all but updates and replaces.
    pub(crate) diffs: Vec<ChangeDiff<'a>>,
    /// One list per change; empty for all but replaces, and for those that `identity` explains.
    pub(crate) causes: Vec<Vec<Cause>>,
    /// Each failure, and what it means when the table of errors knows it.
    pub(crate) errors: Vec<(&'a Failure, Option<KnownError>)>,
    pub(crate) hazards: Hazards<'a>,
    /// What moves to and from other units. [`Facts::new`] leaves it empty.
    pub(crate) crossings: Crossings,
}

impl<'a> Facts<'a> {
    pub(crate) fn new(stack: &'a Stack, catalog: &'a Catalog, intent: &'a Intent) -> Self {
        let inventory = Inventory::new(stack);
        let versions = Versions::new(stack);
        let mut diffs: Vec<_> = stack.changes().iter().map(ChangeDiff::of).collect();
        let identity = Identity::find(&inventory, &versions, catalog, &diffs, &intent.pairs);
        let causes = causes::explain(&inventory, &identity, &mut diffs);
        let read = |failure| (failure, errors::read(failure, stack, &inventory, &versions, catalog));
        let errors = stack.failures.iter().map(read).collect();
        let (hazards, crossings) = Default::default();
        let declarations = Declarations::default();
        let facts = Self {
            stack,
            catalog,
            intent,
            inventory,
            declarations,
            versions,
            identity,
            diffs,
            causes,
            errors,
            hazards,
            crossings,
        };
        Self { hazards: Hazards::find(&facts), ..facts }
    }

    pub(crate) fn change(&self, index: usize) -> &'a Change {
        self.inventory.change_at(index)
    }

    pub(crate) fn changes(&self, action: Action) -> impl Iterator<Item = (usize, &'a Change)> + use<'a> {
        self.stack.changes().iter().enumerate().filter(move |(_, change)| change.action == action)
    }

    /// Whether the step creates something that is no deleted resource under a new address.
    pub(crate) fn adds_resource(&self, step: &Change) -> bool {
        let index = self.inventory.change_index(&step.address).filter(|_| step.action == Action::Create);
        index.is_some_and(|index| self.identity.pair_of_new(index).is_none())
    }

    /// The create that makes a forcing value of change `index` unknown, if it may be a deleted resource renamed.
    pub(crate) fn undecided_source(&self, index: usize) -> Option<&'a Change> {
        let sources = self.causes.get(index)?.iter().find_map(|cause| match cause {
            Cause::Unknown { sources, .. } => Some(sources),
            _ => None,
        })?;
        let mut steps = sources.iter().flat_map(|source| self.inventory.meant_by(source));
        steps.find(|step| step.action == Action::Create && self.identity.undecided(&step.address).is_some())
    }

    pub(crate) fn provider_change<'s>(&'s self, old: &'s Resource, new: &Resource) -> Option<ProviderChange<'s>> {
        ProviderChange::of(&self.inventory, &self.identity, old, new)
    }

    /// The changes whose new object replaces this one.
    pub(crate) fn upstreams(&self, index: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for cause in &self.causes[index] {
            match cause {
                Cause::Edited { feeds, .. } | Cause::Cascade { feeds, .. } => {
                    found.extend(feeds.iter().map(|feed| feed.upstream));
                }
                Cause::Provider { provider } => found.extend(provider),
                _ => {}
            }
        }
        found
    }

    /// The settings that change what deleting `old` does.
    pub(crate) fn deletion_settings(&self, old: &Resource) -> Vec<DeletionSetting> {
        deletion_settings(old, self.versions.before(old).and_then(|provider| provider.version.as_ref()))
    }

    /// The objects that the run deletes with such a loss. None unless the run is whole and has not failed:
    /// nobody takes any other for an all-clear.
    pub(crate) fn objects_that_lose(&self, is_wanted: impl Fn(Loss) -> bool) -> Vec<&'a Resource> {
        let is_whole = self.stack.run.as_ref().is_some_and(|run| run.completeness == Completeness::Complete);
        let removals = self.hazards.removals.iter().filter(|_| is_whole && self.stack.failures.is_empty());
        let deleted = removals.filter(|removal| removal.index.is_some() && !removal.has(DeletionEffect::NoData));
        let objects =
            deleted.map(|removal| removal.old).filter(|old| !old.kind.is_empty() && is_wanted(loss(&old.kind)));
        objects.unique_by(|old| &old.address).collect()
    }

    /// Each replace with each of its causes.
    pub(crate) fn replaces(&self) -> impl Iterator<Item = (usize, &Cause)> {
        self.causes.iter().enumerate().flat_map(|(index, causes)| causes.iter().map(move |cause| (index, cause)))
    }
}
