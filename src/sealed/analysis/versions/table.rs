//! The versions table.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::moves::successors_of_defaults;
use super::{Binding, Provider, Versions};
use crate::diagnosis;
use crate::sealed::model::pulumi::ENGINE_PACKAGE;
use crate::sealed::model::{Quote, Sentence, say};

type VersionRow = diagnosis::VersionRow<Sentence, Quote>;

/// The URNs of the provider entry that serves a resource before and after the run. `None` is a side on which the
/// entry does not serve it, or on which the files do not show that it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Tenure<'a> {
    before: Option<&'a str>,
    after: Option<&'a str>,
}

/// For each stored entry, the entries that the run shows to go on with its resources.
type Successors<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

impl<'a> Versions<'a> {
    /// The CLI, then each "before" and "after" of a provider, with the number of resources that have just that pair.
    pub(crate) fn rows(&self) -> Vec<VersionRow> {
        let mut rows = Vec::new();
        if self.cli().is_some() {
            rows.push(VersionRow {
                name: "CLI".into(),
                before: self.writer.map(Quote::version),
                after: self.running_cli.map(Quote::version),
                resources: None,
            });
        }
        let mut counts = self.count_resources();
        self.add_idle_entries(&mut counts);
        let newcomers_last = counts.into_iter().sorted_by_key(|(tenure, _)| tenure.before.is_none());
        rows.extend(newcomers_last.filter_map(|(tenure, resources)| self.provider_row(tenure, resources)));
        rows.extend(self.stated.iter().map(|stated| VersionRow {
            name: say!("{} provider, as stated", Quote::type_name(&stated.package)),
            before: None,
            after: Some(Quote::version(&stated.version)),
            resources: None,
        }));
        rows
    }

    fn count_resources(&self) -> BTreeMap<Tenure<'a>, usize> {
        let successors = self.successors();
        let mut counts = BTreeMap::new();
        let mut count = |before, after| *counts.entry(Tenure { before, after }).or_default() += 1;
        for binding in &self.bindings {
            match (provider_before(binding), provider_after(binding)) {
                (Some(before), Some(after)) if succeeds(before, after) => count(Some(before.urn), Some(after.urn)),
                // The versions of unrelated entries do not compare, so each counts the resource on its own side.
                (Some(before), Some(after)) => {
                    count(Some(before.urn), None);
                    count(None, Some(after.urn));
                }
                (Some(before), None) if is_deleted(binding) => count(Some(before.urn), None),
                (Some(before), None) => count(Some(before.urn), self.presumed_after(before.urn, &successors)),
                (None, Some(after)) => count(None, Some(after.urn)),
                (None, None) => {}
            }
        }
        counts
    }

    fn successors(&self) -> Successors<'a> {
        let mut successors = Successors::new();
        for binding in &self.bindings {
            if let (Some(before), Some(after)) = (provider_before(binding), provider_after(binding))
                && succeeds(before, after)
            {
                successors.entry(before.urn).or_default().insert(after.urn);
            }
        }
        for (old, new) in successors_of_defaults(&self.bindings, &self.providers) {
            successors.entry(old).or_insert_with(|| BTreeSet::from([new.urn]));
        }
        successors
    }

    /// A preview leaves out unchanged resources. They go where the entry's others go, if those all go one way.
    fn presumed_after(&self, urn: &str, successors: &Successors<'a>) -> Option<&'a str> {
        match successors.get(urn) {
            Some(seen) => seen.iter().copied().exactly_one().ok(),
            None => Some(self.entry_after(urn)?.urn),
        }
    }

    /// Gives a row to each version of an entry that serves no resource.
    fn add_idle_entries(&self, counts: &mut BTreeMap<Tenure<'a>, usize>) {
        let shown_before: BTreeSet<_> = counts.keys().filter_map(|tenure| tenure.before).collect();
        let shown_after: BTreeSet<_> = counts.keys().filter_map(|tenure| tenure.after).collect();
        let idle_before = self.providers.stored.keys().filter(|urn| !shown_before.contains(*urn));
        let idle_after = self.providers.planned.keys().filter(|urn| !shown_after.contains(*urn));
        for urn in idle_before.chain(idle_after) {
            let before = self.providers.stored.get(urn).map(|provider| provider.urn);
            let after = self.entry_after(urn).map(|provider| provider.urn);
            counts.entry(Tenure { before, after }).or_default();
        }
    }

    fn entry_after(&self, urn: &str) -> Option<&Provider<'a>> {
        if let Some(planned) = self.providers.planned.get(urn) {
            return Some(planned);
        }
        // A whole run that has no step for an explicit provider leaves it as it is.
        let stored = self.providers.stored.get(urn)?;
        let is_untouched = self.has_complete_run && !stored.is_default && !self.providers.deleted.contains(urn);
        if is_untouched { Some(stored) } else { None }
    }

    fn provider_row(&self, tenure: Tenure, resources: usize) -> Option<VersionRow> {
        let before = tenure.before.and_then(|urn| self.providers.stored.get(urn)).map(Rc::as_ref);
        let after = tenure.after.and_then(|urn| self.entry_after(urn));
        let provider = before.or(after)?;
        if provider.package == ENGINE_PACKAGE {
            return None;
        }
        let version = |provider: &Provider| provider.version.as_ref().map(Quote::version);
        Some(VersionRow {
            name: say!("{} provider {}", Quote::type_name(provider.package), Quote::resource(provider.urn)),
            before: before.and_then(version),
            after: after.and_then(version),
            resources: Some(resources),
        })
    }
}

/// Whether `after` is the same entry, or a default entry that takes over from another of its package.
fn succeeds(before: &Provider, after: &Provider) -> bool {
    let are_defaults_of_one_package = before.is_default && after.is_default && before.package == after.package;
    before.urn == after.urn || are_defaults_of_one_package
}

fn is_deleted(binding: &Binding) -> bool {
    binding.change.is_some_and(|change| change.new.is_none())
}

fn provider_before<'b, 'a>(binding: &'b Binding<'a>) -> Option<&'b Provider<'a>> {
    Some(&binding.before.as_ref()?.provider)
}

fn provider_after<'b, 'a>(binding: &'b Binding<'a>) -> Option<&'b Provider<'a>> {
    if is_deleted(binding) {
        return None;
    }
    Some(&binding.after.as_ref()?.provider)
}
