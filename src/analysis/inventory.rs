//! Finds resources by address, before and after the run, in whichever file has them.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt};

use crate::model::pulumi::{ProviderReference, Token, Urn};
use crate::model::terraform::Address;
use crate::model::{Action, Change, Detail, Drift, FileText, Resource, Stack};

pub(crate) struct Inventory<'a> {
    pub(crate) stack: &'a Stack,
    /// Whether an alias or a `moved` block gives any entry a new address.
    pub(super) has_moves: bool,
    entries: Vec<&'a Resource>,
    before: HashMap<&'a str, &'a Resource>,
    changes: HashMap<&'a str, usize>,
    unlisted: HashMap<&'a str, &'a Change>,
    drifts: HashMap<&'a str, &'a Drift>,
    dependents: OnceCell<HashMap<&'a str, Vec<&'a Resource>>>,
    instances: OnceCell<HashMap<String, Vec<&'a Change>>>,
}

impl<'a> Inventory<'a> {
    pub(crate) fn new(stack: &'a Stack) -> Self {
        let unlisted = stack.run.iter().flat_map(|run| &run.unlisted);
        let stored = stack.state.iter().flat_map(|state| &state.resources);
        let planned =
            stack.changes().iter().chain(unlisted.clone()).filter(|step| step.action != Action::DeleteLeftover);
        let drifts = stack.refresh.iter().flat_map(|refresh| &refresh.drifts);
        // Terraform's drift is already part of the state that it planned from.
        let refreshed = drifts.clone().map(|drift| &drift.stored).filter(|_| stack.is_pulumi());
        let refreshed = refreshed.chain(stack.refresh.iter().flat_map(|refresh| &refresh.unchanged));
        let drifts = drifts.map(|drift| (drift.stored.address.as_str(), drift)).collect();

        let mut entries = Vec::new();
        let mut before = HashMap::with_capacity(stack.state.as_ref().map_or(0, |state| state.resources.len()));
        // The state in a Terraform plan already has a moved object, under its new address.
        let is_stored = |step: &&Change| {
            let is_plan = stack.run.as_ref().is_some_and(|run| run.detail == Detail::Full);
            !stack.is_pulumi() && is_plan && stack.state.is_some() && former_address(step).is_some()
        };
        for resource in stored
            .chain(planned.filter(|step| !is_stored(step)).filter_map(|step| step.old.as_deref()))
            .chain(refreshed)
        {
            if !resource.leftover {
                before.entry(resource.address.as_str()).or_insert_with(|| {
                    entries.push(resource);
                    resource
                });
            }
        }
        let live = stack.changes().iter().enumerate().filter(|(_, change)| change.action != Action::DeleteLeftover);
        let mut changes = HashMap::with_capacity(stack.changes().len());
        changes.extend(live.clone().filter_map(|(index, change)| Some((former_address(change)?, index))));
        changes.extend(live.map(|(index, change)| (change.address.as_str(), index)));
        let has_moves = stack.changes().iter().chain(unlisted.clone()).any(|step| former_address(step).is_some());
        let unlisted = unlisted
            .flat_map(|step| former_address(step).into_iter().chain([step.address.as_str()]).map(move |at| (at, step)))
            .collect();
        Self {
            stack,
            has_moves,
            entries,
            before,
            changes,
            unlisted,
            drifts,
            dependents: OnceCell::new(),
            instances: OnceCell::new(),
        }
    }

    /// Every live entry that any file shows from before the run, in file order.
    pub(crate) fn entries(&self) -> &[&'a Resource] {
        &self.entries
    }

    /// The live entry from before the run. The state's copy is preferred, since it has options and dependencies.
    pub(crate) fn before(&self, address: &str) -> Option<&'a Resource> {
        self.before.get(address).copied()
    }

    /// The fullest copy of the old side of a change.
    pub(crate) fn stored(&self, old: &'a Resource) -> &'a Resource {
        // After a chain of Terraform moves, another object has the old address.
        self.before(&old.address)
            .filter(|entry| old.pulumi().is_some() || old.id.is_none() || entry.id == old.id)
            .unwrap_or(old)
    }

    /// The entry once the run is done; `None` when it is deleted or no file shows it.
    pub(crate) fn after(&self, address: &str) -> Option<&'a Resource> {
        match self.step(address) {
            Some(step) if matches!(step.action, Action::Delete | Action::Forget) => None,
            Some(step) => step.resource(),
            None => self.before(address),
        }
    }

    /// The change of the live entry, by its new or its former address.
    pub(crate) fn change_index(&self, address: &str) -> Option<usize> {
        self.changes.get(address).copied()
    }

    pub(crate) fn change(&self, address: &str) -> Option<&'a Change> {
        self.stack.changes().get(self.change_index(address)?)
    }

    /// A change, or else a step that is not listed as one.
    pub(crate) fn step(&self, address: &str) -> Option<&'a Change> {
        self.change(address).or_else(|| self.unlisted.get(address).copied())
    }

    /// The steps that a Terraform reference can mean, since it may lack instance keys. Nothing for a URN.
    pub(crate) fn instances(&self, reference: &str) -> &[&'a Change] {
        let index = self.instances.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::default();
            let steps = self.stack.run.iter().flat_map(|run| run.changes.iter().chain(&run.unlisted));
            for step in steps.filter(|step| !self.stack.is_pulumi() && step.action != Action::DeleteLeftover) {
                for spelling in Address::parse(&step.address).map(Address::spellings).unwrap_or_default() {
                    index.entry(spelling).or_default().push(step);
                }
            }
            index
        });
        index.get(reference).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn drift(&self, address: &str) -> Option<&'a Drift> {
        self.drifts.get(address).copied()
    }

    /// The entries that depended on `address` before the run. Terraform records it without instance keys.
    pub(crate) fn dependents(&self, address: &str) -> &[&'a Resource] {
        let index = self.dependents.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::default();
            for &resource in &self.entries {
                for dependency in &resource.dependencies {
                    index.entry(dependency.as_str()).or_default().push(resource);
                }
            }
            index
        });
        index.get(address).map_or(&[], Vec::as_slice)
    }

    /// The Pulumi provider entry that served an old resource.
    pub(crate) fn provider_before(&self, old: &Resource) -> Option<&'a Resource> {
        self.before(provider_urn(old)?)
    }

    /// The Pulumi provider entry that will serve a new resource. A preview document hides new default providers.
    pub(crate) fn provider_after(&self, new: &Resource) -> Option<&'a Resource> {
        self.after(provider_urn(new)?)
    }

    /// A setting, such as `region`, of the provider that served an old resource.
    pub(crate) fn setting_before(&self, old: &Resource, key: &str) -> Option<&'a FileText> {
        self.provider_before(old)?.inputs.get(key)?.as_text()
    }

    /// The same for a new resource. A default provider takes its settings from the stack's configuration.
    pub(crate) fn setting_after(&self, new: &Resource, key: &str) -> Option<&'a FileText> {
        let is_default = Urn::parse(provider_urn(new)?)?.is_default_provider();
        let package = Token::parse(&new.kind).package;
        let configured = self.stack.run.iter().flat_map(|run| &run.config).filter(|_| is_default);
        let mut configured = configured.filter(|(name, _)| name.split_once(':') == Some((package, key)));
        configured.next().map(|(_, value)| value).or_else(|| self.provider_after(new)?.inputs.get(key)?.as_text())
    }
}

pub(crate) fn provider_urn(resource: &Resource) -> Option<&str> {
    Some(ProviderReference::parse(resource.provider.as_ref()?)?.urn)
}

fn former_address(change: &Change) -> Option<&str> {
    change.old.as_ref().map(|old| old.address.as_str()).filter(|former| change.address != *former)
}
