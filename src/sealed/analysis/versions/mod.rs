//! Which provider entry and version serves each Pulumi resource before and after the run, and which CLI is in use.

mod moves;
mod providers;
mod table;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use semver::Version;

use super::inventory::steps;
use super::references::rare_options;
use crate::sealed::model::{Change, Completeness, Engine, Resource, Stack};
pub(crate) use moves::VersionChange;
pub(crate) use providers::Provider;
use providers::{ByUrn, ProviderIndex};

/// A resource and the provider that serves it.
#[derive(Clone, Debug)]
pub(crate) struct Served<'a> {
    pub(crate) resource: &'a Resource,
    pub(crate) provider: Rc<Provider<'a>>,
}

impl Served<'_> {
    /// Whether the type is of another package than the provider. A view shows a part of another package's resource.
    pub(crate) fn is_foreign(&self) -> bool {
        let is_view = rare_options(self.resource).is_some_and(|options| options.view_of.is_some());
        self.resource.kind.split_once(':').is_some_and(|(package, _)| package != self.provider.package) && !is_view
    }
}

/// One resource across the run.
#[derive(Debug)]
pub(crate) struct Binding<'a> {
    pub(crate) before: Option<Served<'a>>,
    /// For a delete, the stored resource and the provider that is asked to delete it. For a resource that the run
    /// leaves out, the stored resource and its explicit provider, if the run changes that.
    pub(crate) after: Option<Served<'a>>,
    pub(crate) change: Option<&'a Change>,
}

#[derive(Debug)]
pub(crate) struct Versions<'a> {
    /// Cloud objects, owned or read: those of the state in its order, then the rest of the run's.
    pub(crate) bindings: Vec<Binding<'a>>,
    pub(crate) moves: Vec<VersionChange<'a>>,
    /// The CLI that the user runs, when a file shows it.
    pub(crate) running_cli: Option<&'a Version>,
    /// The CLI that last wrote the state. The one in use is seldom older.
    pub(crate) writer: Option<&'a Version>,
    providers: ProviderIndex<'a>,
    whole_run: bool,
    /// The types that each provider entry of the state serves.
    kinds: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Versions<'a> {
    pub(crate) fn new(stack: &'a Stack) -> Self {
        let (state, earlier_state, steps) = match stack.engine {
            Engine::Pulumi => (stack.state.as_deref(), stack.earlier_state.as_deref(), steps(stack).collect()),
            // Their files name no provider versions.
            Engine::Terraform | Engine::OpenTofu => (None, None, Vec::new()),
        };
        let providers = ProviderIndex::new(state, &steps);
        let bindings = providers.bind(state, &steps);
        let moves = match earlier_state {
            Some(earlier) => moves::since(earlier, &bindings, &providers),
            None => moves::in_run(&bindings, &providers),
        };
        let writer = stack.state.as_deref().and_then(|state| state.writer.as_ref());
        let mut kinds: HashMap<_, HashSet<_>> = HashMap::default();
        for Served { resource, provider } in bindings.iter().filter_map(|binding| binding.before.as_ref()) {
            kinds.entry(provider.urn).or_default().insert(resource.kind.as_str());
        }
        let whole_run = stack.run.as_ref().is_some_and(|run| run.completeness == Completeness::Complete);
        Self { bindings, moves, whole_run, running_cli: stack.running_cli.as_ref(), writer, providers, kinds }
    }

    /// The best guess at the CLI in use.
    pub(crate) fn cli(&self) -> Option<&'a Version> {
        self.running_cli.or(self.writer)
    }

    /// The provider of a state entry, or of a change's old side.
    pub(crate) fn before(&self, resource: &Resource) -> Option<&Provider<'a>> {
        self.providers.before(resource).map(Rc::as_ref)
    }

    /// The provider of a change's new side.
    pub(crate) fn after(&self, resource: &Resource) -> Option<&Provider<'a>> {
        self.providers.after(resource).map(Rc::as_ref)
    }

    pub(crate) fn stored_kinds(&self, provider_urn: &str) -> impl Iterator<Item = &'a str> {
        match self.kinds.get(provider_urn) {
            Some(kinds) => kinds.iter().copied().sorted(),
            None => Vec::new().into_iter(),
        }
    }

    /// The newest version of a package that the state names.
    pub(crate) fn newest_stored(&self, package: &str) -> Option<&Version> {
        newest(&self.providers.stored, package)
    }

    /// The newest version of a package that the run's steps name.
    pub(crate) fn newest_planned(&self, package: &str) -> Option<&Version> {
        newest(&self.providers.planned, package)
    }
}

fn newest<'p>(providers: &'p ByUrn, package: &str) -> Option<&'p Version> {
    providers
        .values()
        .filter(|provider| provider.package == package)
        .filter_map(|provider| provider.version.as_ref())
        .max()
}
