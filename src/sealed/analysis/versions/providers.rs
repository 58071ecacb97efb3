//! Resolves provider references to entries and versions.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashMapExt, HashSet};
use itertools::Itertools;
use semver::Version;

use super::{Binding, Served};
use crate::sealed::model::pulumi::{PROVIDER_TYPE_PREFIX, Urn};
use crate::sealed::model::{Action, Change, FileText, Resource, Role, State, Value, parse_version};

/// A provider entry, as the state has it or as the run leaves it.
#[derive(Debug)]
pub(crate) struct Provider<'a> {
    pub(crate) urn: &'a str,
    pub(crate) package: &'a str,
    pub(crate) is_default: bool,
    pub(crate) version: Option<Version>,
    /// `None` when the files hold only a reference to it.
    pub(crate) entry: Option<&'a Resource>,
}

impl<'a> Provider<'a> {
    fn new(urn: &'a str, entry: Option<&'a Resource>) -> Option<Rc<Self>> {
        let parts = Urn::parse(urn)?;
        let stated = entry.and_then(|entry| entry.inputs.get("version")).and_then(Value::as_text);
        Some(Rc::new(Self {
            urn,
            package: parts.kind.strip_prefix(PROVIDER_TYPE_PREFIX)?,
            is_default: parts.is_default_provider(),
            version: stated.and_then(|text| parse_version(text)).or_else(|| version_in_name(parts.name)),
            entry,
        }))
    }

    /// Whether it was generated from another provider, so that its name and version are not those of an official SDK.
    pub(crate) fn is_parameterized(&self) -> bool {
        let marks = ["parameterization", "__internal.parameterization"];
        self.entry.is_some_and(|entry| marks.iter().any(|mark| entry.inputs.lookup(mark).is_some()))
    }
}

/// `default_6_45_0`, then the pieces of a pre-release or a download address.
fn version_in_name(name: &str) -> Option<Version> {
    let mut pieces = name.strip_prefix("default_")?.split('_');
    let mut number = || pieces.next()?.parse().ok();
    let mut version = Version::new(number()?, number()?, number()?);
    if let Some(pre) = pieces.next().filter(|piece| ["alpha", "beta", "rc", "dev"].contains(piece)) {
        version.pre = pre.parse().ok()?;
    }
    Some(version)
}

pub(super) type ByUrn<'a> = BTreeMap<&'a str, Rc<Provider<'a>>>;

#[derive(Debug, Default)]
pub(super) struct ProviderIndex<'a> {
    pub(super) stored: ByUrn<'a>,
    /// Each provider that the new side of a step is or names.
    pub(super) planned: ByUrn<'a>,
    /// Those from before the run. The old copy of a replaced provider shares its URN with the live one.
    by_reference: HashMap<FileText, Rc<Provider<'a>>>,
    /// The URNs of entries that the run changes in place, which moves every resource that they serve.
    updated: HashSet<&'a str>,
    pub(super) deleted: HashSet<&'a str>,
}

impl<'a> ProviderIndex<'a> {
    pub(super) fn new(state: Option<&'a State>, steps: &[&'a Change]) -> Self {
        let old_sides = steps.iter().filter_map(|step| step.old.as_deref());
        let before_run = entries(state).iter().chain(old_sides);
        let mut providers = Self::default();
        for entry in before_run.clone().filter(|entry| entry.role == Role::Provider) {
            providers.add_stored(entry);
        }
        // Most resources share a reference, which is parsed only once.
        let mut seen = HashSet::default();
        for resource in before_run.dedup_by(|one, next| one.provider == next.provider) {
            if seen.insert(&resource.provider) {
                providers.add_stored_reference(resource);
            }
        }
        for step in steps {
            providers.add_step(step);
        }
        for new in steps.iter().filter_map(|step| step.new.as_deref()) {
            providers.add_planned_reference(new);
        }
        providers
    }

    fn add_stored(&mut self, entry: &'a Resource) {
        let Some(provider) = Provider::new(&entry.address, Some(entry)) else { return };
        if entry.leftover
            && let Some(id) = &entry.id
        {
            self.by_reference.entry([provider.urn, id].join("::").into()).or_insert(provider);
        } else {
            self.stored.entry(provider.urn).or_insert(provider);
        }
    }

    fn add_stored_reference(&mut self, old: &'a Resource) {
        if let Some(urn) = old.provider_urn()
            && !self.stored.contains_key(urn)
            && let Some(provider) = Provider::new(urn, None)
        {
            self.stored.insert(urn, provider);
        }
        if let Some((reference, provider)) = old.provider.as_ref().zip(self.before(old).cloned()) {
            self.by_reference.insert(reference.clone(), provider);
        }
    }

    fn add_step(&mut self, step: &'a Change) {
        if step.action == Action::Delete && self.stored.contains_key(step.address.as_str()) {
            self.deleted.insert(&step.address);
        }
        let Some(entry) = step.new.as_deref().filter(|new| new.role == Role::Provider) else { return };
        if let Some(provider) = Provider::new(&entry.address, Some(entry)) {
            self.planned.insert(provider.urn, provider);
        }
        if matches!(step.action, Action::Update | Action::Keep) {
            self.updated.insert(&entry.address);
        }
    }

    /// A provider without a step of its own is unchanged, or else a default one, which previews hide.
    fn add_planned_reference(&mut self, new: &'a Resource) {
        if let Some(urn) = new.provider_urn()
            && !self.planned.contains_key(urn)
            && let Some(provider) = self.stored.get(urn).cloned().or_else(|| Provider::new(urn, None))
        {
            self.planned.insert(urn, provider);
        }
    }

    pub(super) fn before(&self, resource: &Resource) -> Option<&Rc<Provider<'a>>> {
        self.by_reference.get(resource.provider.as_ref()?).or_else(|| self.stored.get(resource.provider_urn()?))
    }

    pub(super) fn after(&self, resource: &Resource) -> Option<&Rc<Provider<'a>>> {
        self.planned.get(resource.provider_urn()?)
    }

    pub(super) fn bind(&self, state: Option<&'a State>, steps: &[&'a Change]) -> Vec<Binding<'a>> {
        let mut step_positions = HashMap::with_capacity(steps.len());
        for (position, step) in steps.iter().enumerate() {
            if let Some(old) = step.old.as_deref() {
                step_positions.entry((old.address.as_str(), old.leftover)).or_insert(position);
            }
        }
        let mut is_bound = vec![false; steps.len()];
        let mut bindings = Vec::new();
        for stored in entries(state).iter().filter(|entry| is_cloud_object(entry)) {
            let mut step = None;
            if let Some(position) = step_positions.remove(&(stored.address.as_str(), stored.leftover)) {
                is_bound[position] = true;
                step = Some(steps[position]);
            }
            bindings.push(self.binding(Some(stored), step));
        }
        for (position, step) in steps.iter().enumerate() {
            if !is_bound[position] && step.resource().is_some_and(is_cloud_object) {
                bindings.push(self.binding(step.old.as_deref(), Some(step)));
            }
        }
        bindings
    }

    fn binding(&self, old: Option<&'a Resource>, change: Option<&'a Change>) -> Binding<'a> {
        let before = old.and_then(|old| Some(Served { resource: old, provider: Rc::clone(self.before(old)?) }));
        let new = change.and_then(|change| change.new.as_deref());
        let served_after = new.or_else(|| old.filter(|old| self.has_updated_provider(old)));
        let after =
            served_after.and_then(|resource| Some(Served { resource, provider: Rc::clone(self.after(resource)?) }));
        Binding { before, after, change }
    }

    fn has_updated_provider(&self, old: &Resource) -> bool {
        !self.updated.is_empty() && old.provider_urn().is_some_and(|urn| self.updated.contains(urn))
    }
}

fn entries(state: Option<&State>) -> &[Resource] {
    state.map_or(&[], |state| &state.resources)
}

fn is_cloud_object(resource: &Resource) -> bool {
    matches!(resource.role, Role::Managed | Role::External)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_version_in_a_default_name() {
        for (name, version) in [
            ("default_6_45_0", Some("6.45.0")),
            ("default_3_0_0_alpha_0_dev", Some("3.0.0-alpha")),
            ("default_1_2_3_github_/api.github.com/acme", Some("1.2.3")),
            ("default", None),
            ("default_west", None),
        ] {
            assert_eq!(version_in_name(name).map(|version| version.to_string()).as_deref(), version, "{name}");
        }
    }
}
