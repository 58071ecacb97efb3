//! The rules that Pulumi checks before it uses a state. The CLI stops at the first violation; this finds them all.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use sha2::{Digest, Sha256};

use super::pulumi::{ProviderReference, PulumiState, UNKNOWN};
use super::{FileText, Resource, Role, State, StateFacts};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Provider,
    Parent,
    Dependency,
    PropertyDependency,
    DeletedWith,
    ReplaceWith,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// `manifest.magic` is not the hash of `manifest.version`.
    Magic,
    /// A snippet's `uuid` is empty or used twice.
    SnippetId,
    NoUrn,
    NoType,
    ComponentWithId,
    /// A provider entry's own URN or id cannot be referred to.
    UnusableProvider,
    BadProviderReference,
    /// An earlier entry has this URN, and neither is marked for deletion.
    Duplicate,
    /// The entry refers to this URN, which the state lacks.
    Missing(Relation, FileText),
    /// The entry refers to this URN, which comes after it or is the entry itself.
    Later(Relation, FileText),
    /// The state has a provider with this URN, but under another id.
    ProviderId(FileText),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Violation {
    /// An index into the state's resources; `None` for the state as a whole.
    pub(crate) entry: Option<usize>,
    pub(crate) fault: Fault,
}

/// In file order. A Terraform state has no such rules.
pub(crate) fn violations(state: &State) -> &[Violation] {
    state.violations.get_or_init(|| find(state))
}

fn find(state: &State) -> Vec<Violation> {
    let StateFacts::Pulumi(facts) = &state.engine else { return Vec::new() };
    let mut found: Vec<_> = manifest_faults(facts).map(|fault| Violation { entry: None, fault }).collect();
    let positions = Positions::new(&state.resources);
    let mut live = HashSet::with_capacity(state.resources.len());
    for (at, resource) in state.resources.iter().enumerate() {
        let is_duplicate = !resource.leftover && !resource.address.is_empty() && !live.insert(&resource.address);
        let faults = own_faults(resource)
            .chain(positions.provider_fault(resource, at))
            .chain(references(resource).filter_map(|(relation, urn)| positions.fault(relation, urn, at)))
            .chain(is_duplicate.then_some(Fault::Duplicate));
        found.extend(faults.map(|fault| Violation { entry: Some(at), fault }));
    }
    found
}

/// What `manifest.magic` must be for a `manifest.version`.
pub(crate) fn magic(manifest_version: &str) -> String {
    if manifest_version.is_empty() {
        return String::new();
    }
    Sha256::digest(manifest_version).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn manifest_faults(facts: &PulumiState) -> impl Iterator<Item = Fault> {
    let mut ids = HashSet::default();
    let bad_snippet = facts.snippet_ids.iter().any(|id| id.is_empty() || !ids.insert(id));
    let bad_magic = *facts.magic != magic(&facts.manifest_version);
    [(bad_magic, Fault::Magic), (bad_snippet, Fault::SnippetId)]
        .into_iter()
        .filter_map(|(is, fault)| is.then_some(fault))
}

fn own_faults(resource: &Resource) -> impl Iterator<Item = Fault> {
    let is_unusable = resource.role == Role::Provider && (resource.urn().is_none() || resource.id.is_none());
    [
        (resource.address.is_empty(), Fault::NoUrn),
        (resource.kind.is_empty(), Fault::NoType),
        (resource.role == Role::Component && resource.id.is_some(), Fault::ComponentWithId),
        (is_unusable, Fault::UnusableProvider),
    ]
    .into_iter()
    .filter_map(|(is, fault)| is.then_some(fault))
}

fn references(resource: &Resource) -> impl Iterator<Item = (Relation, &FileText)> {
    let rare = resource.pulumi().and_then(|facts| facts.rare());
    let by_property = resource.property_dependencies.iter().flatten().flat_map(|row| &row.sources);
    (resource.parent().into_iter().map(|urn| (Relation::Parent, urn)))
        .chain(resource.dependencies.iter().map(|urn| (Relation::Dependency, urn)))
        .chain(by_property.map(|urn| (Relation::PropertyDependency, urn)))
        .chain(rare.into_iter().flat_map(|rare| &rare.deleted_with).map(|urn| (Relation::DeletedWith, urn)))
        .chain(rare.into_iter().flat_map(|rare| &rare.replace_with).map(|urn| (Relation::ReplaceWith, urn)))
        .filter(|(_, urn)| !urn.is_empty())
}

/// Where each URN, and each provider with its id, first stands.
struct Positions<'a> {
    urns: HashMap<&'a str, usize>,
    providers: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Positions<'a> {
    fn new(resources: &'a [Resource]) -> Self {
        let mut positions = Self { urns: HashMap::with_capacity(resources.len()), providers: HashMap::default() };
        for (at, resource) in resources.iter().enumerate() {
            positions.urns.entry(&resource.address).or_insert(at);
            if resource.role == Role::Provider {
                positions.providers.entry((&resource.address, resource.id.as_deref().unwrap_or(UNKNOWN))).or_insert(at);
            }
        }
        positions
    }

    fn fault(&self, relation: Relation, urn: &FileText, at: usize) -> Option<Fault> {
        match self.urns.get(urn.as_str()) {
            Some(&position) => (position >= at).then(|| Fault::Later(relation, urn.clone())),
            None => Some(Fault::Missing(relation, urn.clone())),
        }
    }

    fn provider_fault(&self, resource: &Resource, at: usize) -> Option<Fault> {
        let text = resource.provider.as_ref().filter(|_| resource.role != Role::Provider)?;
        let Some(reference) = ProviderReference::parse(text) else { return Some(Fault::BadProviderReference) };
        // The provider of an entry that awaits its replacement may itself be gone already.
        if resource.pulumi()?.pending_replacement {
            return None;
        }
        let urn = text.share(reference.urn);
        match self.providers.get(&(reference.urn, reference.id)) {
            Some(&position) => (position >= at).then_some(Fault::Later(Relation::Provider, urn)),
            None if self.urns.contains_key(reference.urn) => Some(Fault::ProviderId(urn)),
            None => Some(Fault::Missing(Relation::Provider, urn)),
        }
    }
}
