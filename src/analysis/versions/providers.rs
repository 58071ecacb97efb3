//! Resolves provider references to entries and versions.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use semver::Version;

use super::{Binding, Served};
use crate::model::pulumi::{PROVIDER_TYPE_PREFIX, ProviderReference, Urn};
use crate::model::{Action, Change, Resource, Role, State, Value, parse_version};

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
pub(super) struct Providers<'a> {
    pub(super) stored: ByUrn<'a>,
    /// Each provider that the new side of a step is or names.
    pub(super) planned: ByUrn<'a>,
    /// By whole reference: the old copy of a replaced provider shares its URN with the live one.
    leftovers: HashMap<String, Rc<Provider<'a>>>,
    /// The URNs of entries that the run changes in place, which moves every resource that they serve.
    updated: HashSet<&'a str>,
    pub(super) deleted: HashSet<&'a str>,
}

impl<'a> Providers<'a> {
    pub(super) fn new(state: Option<&'a State>, steps: &[&'a Change]) -> Self {
        let mut providers = Self::default();
        let old_sides = steps.iter().filter_map(|step| step.old.as_deref());
        let old = state.into_iter().flat_map(|state| &state.resources).chain(old_sides);
        for entry in old.clone().filter(|resource| resource.role == Role::Provider) {
            let Some(provider) = Provider::new(&entry.address, Some(entry)) else { continue };
            match entry.id.as_ref().filter(|_| entry.leftover) {
                Some(id) => providers.leftovers.entry([provider.urn, id].join("::")).or_insert(provider),
                None => providers.stored.entry(provider.urn).or_insert(provider),
            };
        }
        let mut seen = HashSet::default();
        for urn in old.filter(|entry| seen.insert(&entry.provider)).filter_map(provider_urn) {
            if !providers.stored.contains_key(urn) {
                providers.stored.extend(Provider::new(urn, None).map(|provider| (urn, provider)));
            }
        }
        providers.plan(steps);
        providers
    }

    fn plan(&mut self, steps: &[&'a Change]) {
        for step in steps {
            if step.action == Action::Delete && self.stored.contains_key(step.address.as_str()) {
                self.deleted.insert(&step.address);
            }
            let Some(entry) = step.new.as_deref().filter(|new| new.role == Role::Provider) else { continue };
            self.planned.extend(Provider::new(&entry.address, Some(entry)).map(|new| (new.urn, new)));
            if matches!(step.action, Action::Update | Action::Keep) {
                self.updated.insert(&entry.address);
            }
        }
        for urn in steps.iter().filter_map(|step| provider_urn(step.new.as_deref()?)) {
            if !self.planned.contains_key(urn) {
                // Without a step of its own it is unchanged, or else a default provider, which previews hide.
                let provider = self.stored.get(urn).cloned().or_else(|| Provider::new(urn, None));
                self.planned.extend(provider.map(|provider| (urn, provider)));
            }
        }
    }

    pub(super) fn before(&self, resource: &Resource) -> Option<&Rc<Provider<'a>>> {
        self.leftovers.get(resource.provider.as_deref()?).or_else(|| self.stored.get(provider_urn(resource)?))
    }

    pub(super) fn after(&self, resource: &Resource) -> Option<&Rc<Provider<'a>>> {
        self.planned.get(provider_urn(resource)?)
    }

    pub(super) fn bind(&self, state: Option<&'a State>, steps: &[&'a Change]) -> Vec<Binding<'a>> {
        let is_object = |resource: &&Resource| matches!(resource.role, Role::Managed | Role::External);
        let key = |old: &'a Resource| (old.address.as_str(), old.leftover);
        let mut unclaimed = HashMap::default();
        for (at, step) in steps.iter().enumerate() {
            if let Some(old) = step.old.as_deref() {
                unclaimed.entry(key(old)).or_insert(at);
            }
        }
        let mut rest: Vec<_> = steps.iter().copied().map(Some).collect();
        let mut bindings = Vec::new();
        for stored in state.into_iter().flat_map(|state| &state.resources).filter(is_object) {
            let step = unclaimed.remove(&key(stored)).and_then(|at| rest.get_mut(at)?.take());
            bindings.push(self.binding(Some(stored), step));
        }
        let rest = rest.into_iter().flatten().filter(|step| step.resource().filter(is_object).is_some());
        bindings.extend(rest.map(|step| self.binding(step.old.as_deref(), Some(step))));
        bindings
    }

    fn binding(&self, old: Option<&'a Resource>, change: Option<&'a Change>) -> Binding<'a> {
        let served = |resource, provider: &Rc<_>| Served { resource, provider: Rc::clone(provider) };
        let before = old.and_then(|old| Some(served(old, self.before(old)?)));
        let after = match change.and_then(|change| change.new.as_deref()) {
            Some(new) => self.after(new).map(|provider| served(new, provider)),
            None => old
                .filter(|old| provider_urn(old).is_some_and(|urn| self.updated.contains(urn)))
                .and_then(|old| Some(served(old, self.after(old)?))),
        };
        Binding { before, after, change }
    }
}

fn provider_urn(resource: &Resource) -> Option<&str> {
    Some(ProviderReference::parse(resource.provider.as_deref()?)?.urn)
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
