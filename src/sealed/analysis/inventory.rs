//! Finds resources by address, before and after the run, in whichever file has them.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use crate::sealed::model::pulumi::{PendingOperation, Token, Urn};
use crate::sealed::model::terraform::Address;
use crate::sealed::model::{Action, Change, Detail, Drift, Engine, FileText, Resource, Stack, StateFacts};

pub(crate) struct Inventory<'a> {
    pub(crate) stack: &'a Stack,
    entries: Vec<&'a Resource>,
    /// Positions in `entries`.
    before: HashMap<&'a str, usize>,
    changes: HashMap<&'a str, usize>,
    unlisted: HashMap<&'a str, &'a Change>,
    drifts: HashMap<&'a str, &'a Drift>,
    /// For each of `entries`.
    steps_of_entries: OnceCell<Vec<Option<&'a Change>>>,
    dependents: OnceCell<HashMap<&'a str, Vec<&'a Resource>>>,
    referrers: OnceCell<HashMap<&'a str, Vec<&'a Resource>>>,
    children: OnceCell<HashMap<&'a str, Vec<&'a Resource>>>,
    instances: OnceCell<HashMap<String, Vec<&'a Change>>>,
}

impl<'a> Inventory<'a> {
    pub(crate) fn new(stack: &'a Stack) -> Self {
        let mut entries = Vec::new();
        let mut before = HashMap::with_capacity(stack.state.as_ref().map_or(0, |state| state.resources.len()));
        for entry in entries_before_run(stack).into_iter().filter(|entry| !entry.leftover) {
            if let Entry::Vacant(slot) = before.entry(entry.address.as_str()) {
                slot.insert(entries.len());
                entries.push(entry);
            }
        }
        let drifts = stack.refresh.iter().flat_map(|refresh| &refresh.drifts);
        Self {
            stack,
            entries,
            before,
            changes: index_changes(stack.changes()),
            unlisted: index_unlisted(stack),
            drifts: drifts.map(|drift| (drift.stored.address.as_str(), drift)).collect(),
            steps_of_entries: OnceCell::new(),
            dependents: OnceCell::new(),
            referrers: OnceCell::new(),
            children: OnceCell::new(),
            instances: OnceCell::new(),
        }
    }

    /// How much the run says about each change; `None` without a run.
    pub(super) fn run_detail(&self) -> Option<Detail> {
        self.stack.run.as_ref().map(|run| run.detail)
    }

    /// Whether the run is in a form that leaves most properties out.
    pub(crate) fn is_run_thin(&self) -> bool {
        matches!(self.run_detail(), Some(Detail::Actions | Detail::Text))
    }

    /// Every live entry that any file shows from before the run, in file order.
    pub(crate) fn entries(&self) -> &[&'a Resource] {
        &self.entries
    }

    /// The same, each with its [`Self::step`]. There are far fewer steps to look up than entries.
    pub(crate) fn entries_with_steps(&self) -> impl Iterator<Item = (&'a Resource, Option<&'a Change>)> + use<'a, '_> {
        let steps = self.steps_of_entries.get_or_init(|| {
            let mut steps = vec![None; self.entries.len()];
            for address in self.unlisted.keys().chain(self.changes.keys()) {
                if let Some(&position) = self.before.get(address) {
                    steps[position] = self.step(address);
                }
            }
            steps
        });
        self.entries.iter().copied().zip(steps.iter().copied())
    }

    /// The live entry from before the run. The state's copy is preferred, since it has options and dependencies.
    pub(crate) fn before(&self, address: &str) -> Option<&'a Resource> {
        self.before.get(address).map(|&position| self.entries[position])
    }

    /// The fullest copy of the old side of a change.
    pub(crate) fn stored(&self, old: &'a Resource) -> &'a Resource {
        let Some(entry) = self.before(&old.address) else { return old };
        // After a chain of Terraform moves, another object has the old address.
        let is_another_object = old.terraform().is_some() && old.id.is_some() && entry.id != old.id;
        if is_another_object { old } else { entry }
    }

    /// The entry once the run is done; `None` when it is deleted or no file shows it.
    pub(crate) fn after(&self, address: &str) -> Option<&'a Resource> {
        self.step(address).map_or_else(|| self.before(address), Change::result)
    }

    /// The change of the live entry, by its new or its former address.
    pub(crate) fn change_index(&self, address: &str) -> Option<usize> {
        self.changes.get(address).copied()
    }

    pub(super) fn change_at(&self, index: usize) -> &'a Change {
        &self.stack.changes()[index]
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
        self.instances.get_or_init(|| index_instances(self.stack)).get(reference).map_or(&[], Vec::as_slice)
    }

    /// The same, or else the step with just this address or URN.
    pub(crate) fn meant_by(&self, reference: &str) -> impl Iterator<Item = &'a Change> + use<'a, '_> {
        let instances = self.instances(reference);
        instances.iter().copied().chain(self.step(reference).filter(|_| instances.is_empty()))
    }

    /// What an interrupted Pulumi run left unfinished.
    pub(crate) fn pending_operations(&self) -> &'a [PendingOperation] {
        match self.stack.state.as_ref().map(|state| &state.engine) {
            Some(StateFacts::Pulumi(pulumi)) => &pulumi.pending,
            _ => &[],
        }
    }

    pub(crate) fn drift(&self, address: &str) -> Option<&'a Drift> {
        self.drifts.get(address).copied()
    }

    /// The entries that depended on `address` before the run. Terraform records it without instance keys.
    pub(crate) fn dependents(&self, address: &str) -> &[&'a Resource] {
        self.dependents.get_or_init(|| index_dependents(&self.entries)).get(address).map_or(&[], Vec::as_slice)
    }

    /// The Pulumi entries that name `address` as a dependency, as their parent or as their provider.
    pub(crate) fn referrers(&self, address: &str) -> &[&'a Resource] {
        self.referrers.get_or_init(|| index_referrers(&self.entries)).get(address).map_or(&[], Vec::as_slice)
    }

    /// The Pulumi entries that have `address` as their parent.
    pub(crate) fn children(&self, address: &str) -> &[&'a Resource] {
        self.children.get_or_init(|| index_children(&self.entries)).get(address).map_or(&[], Vec::as_slice)
    }

    /// The Pulumi provider entry that served an old resource.
    pub(crate) fn provider_before(&self, old: &Resource) -> Option<&'a Resource> {
        self.before(old.provider_urn()?)
    }

    /// The Pulumi provider entry that will serve a new resource. A preview document hides new default providers.
    pub(crate) fn provider_after(&self, new: &Resource) -> Option<&'a Resource> {
        self.after(new.provider_urn()?)
    }

    /// A setting, such as `region`, of the provider that served an old resource.
    pub(crate) fn setting_before(&self, old: &Resource, key: &str) -> Option<&'a FileText> {
        self.provider_before(old)?.inputs.get(key)?.as_text()
    }

    /// The same for a new resource. A default provider takes its settings from the stack's configuration.
    pub(crate) fn setting_after(&self, new: &Resource, key: &str) -> Option<&'a FileText> {
        if Urn::parse(new.provider_urn()?)?.is_default_provider()
            && let Some(value) = self.configured(Token::parse(&new.kind).package, key)
        {
            return Some(value);
        }
        self.provider_after(new)?.inputs.get(key)?.as_text()
    }

    pub(super) fn configured(&self, package: &str, key: &str) -> Option<&'a FileText> {
        let config = &self.stack.run.as_ref()?.config;
        config.iter().find(|(name, _)| name.split_once(':') == Some((package, key))).map(|(_, value)| value)
    }
}

/// The changes, then the steps that are not listed as changes.
pub(super) fn steps(stack: &Stack) -> impl Iterator<Item = &Change> {
    stack.run.iter().flat_map(|run| run.changes.iter().chain(&run.unlisted))
}

/// Whether the run is a Terraform plan in JSON, which lists everything that the state and the configuration have.
pub(super) fn is_saved_plan(stack: &Stack) -> bool {
    match stack.engine {
        Engine::Pulumi => false,
        Engine::Terraform | Engine::OpenTofu => stack.run.as_ref().is_some_and(|run| run.detail == Detail::Full),
    }
}

/// Every copy that the files have, best source first.
fn entries_before_run(stack: &Stack) -> Vec<&Resource> {
    let mut entries = Vec::new();
    if let Some(state) = &stack.state {
        entries.extend(&state.resources);
    }
    // The state in a plan already has a moved object, under its new address.
    let state_has_moved = is_saved_plan(stack) && stack.state.is_some();
    for step in steps(stack).filter(|step| step.action != Action::DeleteLeftover) {
        let is_in_state = state_has_moved && former_address(step).is_some();
        if !is_in_state && let Some(old) = step.old.as_deref() {
            entries.push(old);
        }
    }
    if let Some(refresh) = &stack.refresh {
        // Terraform's drift is already part of the state that it planned from.
        if stack.is_pulumi() {
            entries.extend(refresh.drifts.iter().map(|drift| &drift.stored));
        }
        entries.extend(&refresh.unchanged);
    }
    entries
}

/// Where one change leaves an address and another takes it, the address means the latter.
fn index_changes(changes: &[Change]) -> HashMap<&str, usize> {
    let live = changes.iter().enumerate().filter(|(_, change)| change.action != Action::DeleteLeftover);
    let mut by_address = HashMap::with_capacity(changes.len());
    for (index, change) in live.clone() {
        if let Some(former) = former_address(change) {
            by_address.insert(former, index);
        }
    }
    for (index, change) in live {
        by_address.insert(change.address.as_str(), index);
    }
    by_address
}

fn index_unlisted(stack: &Stack) -> HashMap<&str, &Change> {
    let mut by_address = HashMap::default();
    for step in stack.run.iter().flat_map(|run| &run.unlisted) {
        if let Some(former) = former_address(step) {
            by_address.insert(former, step);
        }
        by_address.insert(step.address.as_str(), step);
    }
    by_address
}

fn index_instances(stack: &Stack) -> HashMap<String, Vec<&Change>> {
    let mut by_spelling: HashMap<_, Vec<_>> = HashMap::default();
    if stack.is_pulumi() {
        return by_spelling;
    }
    for step in steps(stack).filter(|step| step.action != Action::DeleteLeftover) {
        let Some(address) = Address::parse(&step.address) else { continue };
        for spelling in address.spellings() {
            by_spelling.entry(spelling).or_default().push(step);
        }
    }
    by_spelling
}

fn index_dependents<'a>(entries: &[&'a Resource]) -> HashMap<&'a str, Vec<&'a Resource>> {
    let mut by_dependency: HashMap<_, Vec<_>> = HashMap::default();
    for &entry in entries {
        for dependency in &entry.dependencies {
            by_dependency.entry(dependency.as_str()).or_default().push(entry);
        }
    }
    by_dependency
}

fn index_children<'a>(entries: &[&'a Resource]) -> HashMap<&'a str, Vec<&'a Resource>> {
    let mut by_parent: HashMap<_, Vec<_>> = HashMap::default();
    for siblings in entries.chunk_by(|one, next| one.parent() == next.parent()) {
        if let Some(parent) = siblings[0].parent() {
            by_parent.entry(parent.as_str()).or_default().extend(siblings);
        }
    }
    by_parent
}

fn index_referrers<'a>(entries: &[&'a Resource]) -> HashMap<&'a str, Vec<&'a Resource>> {
    let mut by_target: HashMap<_, Vec<_>> = HashMap::default();
    for &entry in entries {
        let by_property = entry.property_dependencies().iter().flat_map(|dependency| &dependency.sources);
        let targets = entry.dependencies.iter().chain(by_property).chain(entry.parent()).map(FileText::as_str);
        for target in targets {
            by_target.entry(target).or_default().push(entry);
        }
    }
    for served in entries.chunk_by(|one, next| one.provider == next.provider) {
        if let Some(provider) = served[0].provider_urn() {
            by_target.entry(provider).or_default().extend(served);
        }
    }
    by_target
}

fn former_address(change: &Change) -> Option<&str> {
    change.old.as_ref().map(|old| old.address.as_str()).filter(|former| change.address != *former)
}
