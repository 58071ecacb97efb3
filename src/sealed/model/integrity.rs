//! The rules that Pulumi checks before it uses a state. The CLI stops at the first violation; this finds them all.

use foldhash::{HashMap, HashMapExt, HashSet};
use itertools::Itertools;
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
    /// A provider entry's own URN cannot be referred to.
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
    let mut found: Vec<_> = manifest_faults(facts).into_iter().map(|fault| Violation { entry: None, fault }).collect();
    let positions = Positions::new(&state.resources);
    let has_repeated_urns = positions.urns.len() < state.resources.len();
    let (mut live_urns, mut sound_provider) = (HashSet::default(), None);
    for (at, resource) in state.resources.iter().enumerate() {
        let mut faults = own_faults(resource);
        // What came before one entry also comes before the next, and most entries share their provider.
        if resource.provider.as_ref() != sound_provider {
            match positions.provider_fault(resource, at) {
                Some(fault) => faults.push(fault),
                None if resource.role != Role::Provider && !resource.awaits_replacement() => {
                    sound_provider = resource.provider.as_ref();
                }
                None => {}
            }
        }
        faults.append(&mut positions.reference_faults(resource, at));
        let is_live = !resource.leftover && !resource.address.is_empty();
        if has_repeated_urns && is_live && !live_urns.insert(&resource.address) {
            faults.push(Fault::Duplicate);
        }
        found.extend(faults.into_iter().map(|fault| Violation { entry: Some(at), fault }));
    }
    found
}

/// What `manifest.magic` must be for a `manifest.version`.
pub(crate) fn magic(manifest_version: &str) -> String {
    if manifest_version.is_empty() {
        return String::new();
    }
    format!("{:x}", Sha256::digest(manifest_version))
}

fn manifest_faults(facts: &PulumiState) -> Vec<Fault> {
    let mut faults = Vec::new();
    if *facts.magic != magic(&facts.manifest_version) {
        faults.push(Fault::Magic);
    }
    if facts.snippet_ids.iter().any(|id| id.is_empty()) || !facts.snippet_ids.iter().all_unique() {
        faults.push(Fault::SnippetId);
    }
    faults
}

fn own_faults(resource: &Resource) -> Vec<Fault> {
    let mut faults = Vec::new();
    if resource.address.is_empty() {
        faults.push(Fault::NoUrn);
    }
    if resource.kind.is_empty() {
        faults.push(Fault::NoType);
    }
    if resource.role == Role::Component && resource.id.is_some() {
        faults.push(Fault::ComponentWithId);
    }
    if resource.role == Role::Provider && resource.urn().is_none() {
        faults.push(Fault::UnusableProvider);
    }
    faults
}

/// The URNs that must come before an entry, but for its provider's.
pub(crate) fn references(resource: &Resource) -> impl Iterator<Item = (Relation, &FileText)> {
    let options = resource.rare_options();
    let by_property = resource.property_dependencies().iter().flat_map(|dependency| &dependency.sources);
    let parent = resource.parent().map(|urn| (Relation::Parent, urn));
    let deleted_with =
        options.and_then(|options| options.deleted_with.as_ref()).map(|urn| (Relation::DeletedWith, urn));
    let replace_with = options.into_iter().flat_map(|options| &options.replace_with);
    parent
        .into_iter()
        .chain(resource.dependencies.iter().map(|urn| (Relation::Dependency, urn)))
        .chain(by_property.map(|urn| (Relation::PropertyDependency, urn)))
        .chain(deleted_with)
        .chain(replace_with.map(|urn| (Relation::ReplaceWith, urn)))
        .filter(|(_, urn)| !urn.is_empty())
}

/// Where each URN, and each provider with its id, first stands.
struct Positions<'a> {
    urns: HashMap<&'a str, usize>,
    /// By URN and id.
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

    fn reference_faults(&self, resource: &Resource, at: usize) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut last_sound = None;
        for (relation, urn) in references(resource) {
            // Most are listed both for the resource and for a property.
            if last_sound == Some(urn) {
                continue;
            }
            match self.urns.get(urn.as_str()) {
                Some(&position) if position < at => last_sound = Some(urn),
                Some(_) => faults.push(Fault::Later(relation, urn.clone())),
                None => faults.push(Fault::Missing(relation, urn.clone())),
            }
        }
        faults
    }

    fn provider_fault(&self, resource: &Resource, at: usize) -> Option<Fault> {
        if resource.role == Role::Provider {
            return None;
        }
        let text = resource.provider.as_ref()?;
        let Some(reference) = ProviderReference::parse(text) else { return Some(Fault::BadProviderReference) };
        // The provider of an entry that awaits its replacement may itself be gone already.
        if resource.pulumi()?.pending_replacement {
            return None;
        }
        let urn = text.share(reference.urn);
        match self.providers.get(&(reference.urn, reference.id)) {
            Some(&position) if position < at => None,
            Some(_) => Some(Fault::Later(Relation::Provider, urn)),
            None if self.urns.contains_key(reference.urn) => Some(Fault::ProviderId(urn)),
            None => Some(Fault::Missing(Relation::Provider, urn)),
        }
    }
}
