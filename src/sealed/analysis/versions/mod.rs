//! Which provider entry and version serves each Pulumi resource before and after the run, and which CLI is in use.

mod moves;
mod providers;
mod table;

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;
use semver::Version;

use super::inventory::steps;
use crate::sealed::model::{Change, Completeness, Engine, Resource, Stack, StatedVersion};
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
    /// Whether the type is of another package than the provider.
    pub(crate) fn is_foreign(&self) -> bool {
        self.resource.kind.split_once(':').is_some_and(|(package, _)| package != self.provider.package)
    }
}

/// One resource across the run.
#[derive(Debug)]
pub(crate) struct Binding<'a> {
    pub(crate) before: Option<Served<'a>>,
    /// The new side of the change. A resource that is deleted or left out has none: it is then the stored resource,
    /// if the run has an update or keep step for its provider, and otherwise `None`.
    pub(crate) after: Option<Served<'a>>,
    pub(crate) change: Option<&'a Change>,
}

#[derive(Debug, Default)]
pub(crate) struct Versions<'a> {
    /// Cloud objects, owned or read: those of the state in its order, then the rest of the run's.
    pub(crate) bindings: Vec<Binding<'a>>,
    pub(crate) moves: Vec<VersionChange<'a>>,
    /// The CLI that the user runs, when a file shows it.
    pub(crate) running_cli: Option<&'a Version>,
    /// The CLI that last wrote the state. The one in use is seldom older.
    pub(crate) writer: Option<&'a Version>,
    stated: &'a [StatedVersion],
    providers: ProviderIndex<'a>,
    has_complete_run: bool,
    /// The types that each provider entry of the state serves.
    stored_kinds_by_provider: HashMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Versions<'a> {
    pub(crate) fn new(stack: &'a Stack) -> Self {
        let mut versions = Self {
            running_cli: stack.running_cli.as_ref(),
            stated: &stack.stated_versions,
            writer: stack.state.as_ref().and_then(|state| state.writer.as_ref()),
            has_complete_run: stack.run.as_ref().is_some_and(|run| run.completeness == Completeness::Complete),
            ..Self::default()
        };
        match stack.engine {
            Engine::Pulumi => versions.add_providers(stack),
            // Their files name no provider versions.
            Engine::Terraform | Engine::OpenTofu => {}
        }
        versions
    }

    fn add_providers(&mut self, stack: &'a Stack) {
        let state = stack.state.as_deref();
        let changes: Vec<_> = steps(stack).collect();
        self.providers = ProviderIndex::new(state, &changes);
        self.bindings = self.providers.bind(state, &changes);
        self.moves = match &stack.earlier_state {
            Some(earlier) => moves::since(earlier, &self.bindings, &self.providers),
            None => moves::in_run(&self.bindings, &self.providers),
        };
        for Served { resource, provider } in self.bindings.iter().filter_map(|binding| binding.before.as_ref()) {
            self.stored_kinds_by_provider.entry(provider.urn).or_default().insert(resource.kind.as_str());
        }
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
        self.stored_kinds_by_provider.get(provider_urn).map(BTreeSet::iter).unwrap_or_default().copied()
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
