//! The versions table.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Binding, Provider, Versions};
use crate::diagnosis;
use crate::sealed::model::pulumi::ENGINE_PACKAGE;
use crate::sealed::model::{Quote, Sentence, say};

type VersionRow = diagnosis::VersionRow<Sentence, Quote>;

/// What a provider entry serves before the run.
#[derive(Default)]
struct Usage<'a> {
    resources: usize,
    /// For a default entry, the default entry that takes its resources over.
    successor: Option<&'a Provider<'a>>,
}

impl Versions<'_> {
    /// The CLI, then each provider entry. One that takes over from a default entry is that entry's "after".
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
        let mut newcomers = self.usage_after();
        for (urn, usage) in self.usage_before() {
            let before = self.providers.stored.get(urn).map(Rc::as_ref);
            let after = usage.successor.or_else(|| self.entry_after(urn));
            newcomers.remove(urn);
            if let Some(after) = after {
                newcomers.remove(after.urn);
            }
            add_provider(&mut rows, urn, before, after, usage.resources);
        }
        for (urn, resources) in newcomers {
            add_provider(&mut rows, urn, None, self.providers.planned.get(urn).map(Rc::as_ref), resources);
        }
        rows
    }

    fn usage_before(&self) -> BTreeMap<&str, Usage<'_>> {
        let mut usages: BTreeMap<_, _> = self.providers.stored.keys().map(|urn| (*urn, Usage::default())).collect();
        for binding in &self.bindings {
            let Some(before) = &binding.before else { continue };
            let usage = usages.entry(before.provider.urn).or_default();
            usage.resources += 1;
            if before.provider.is_default && usage.successor.is_none() {
                usage.successor = provider_after(binding).filter(|after| after.is_default);
            }
        }
        usages
    }

    /// How many resources each entry serves after the run.
    fn usage_after(&self) -> BTreeMap<&str, usize> {
        let mut counts: BTreeMap<_, _> = self.providers.planned.keys().map(|urn| (*urn, 0)).collect();
        for provider in self.bindings.iter().filter_map(provider_after) {
            *counts.entry(provider.urn).or_default() += 1;
        }
        counts
    }

    fn entry_after(&self, urn: &str) -> Option<&Provider<'_>> {
        if let Some(planned) = self.providers.planned.get(urn) {
            return Some(planned);
        }
        // A whole run that has no step for an explicit provider leaves it as it is.
        let stored = self.providers.stored.get(urn)?;
        let is_untouched = self.has_complete_run && !stored.is_default && !self.providers.deleted.contains(urn);
        if is_untouched { Some(stored) } else { None }
    }
}

/// `None` for a resource that is deleted.
fn provider_after<'a>(binding: &'a Binding<'a>) -> Option<&'a Provider<'a>> {
    if binding.change.is_some_and(|change| change.new.is_none()) {
        return None;
    }
    Some(&binding.after.as_ref()?.provider)
}

fn add_provider(
    rows: &mut Vec<VersionRow>,
    urn: &str,
    before: Option<&Provider>,
    after: Option<&Provider>,
    resources: usize,
) {
    let Some(provider) = before.or(after) else { return };
    if provider.package == ENGINE_PACKAGE {
        return;
    }
    let version = |provider: &Provider| provider.version.as_ref().map(Quote::version);
    rows.push(VersionRow {
        name: say!("{} provider {}", Quote::type_name(provider.package), Quote::resource(urn)),
        before: before.and_then(version),
        after: after.and_then(version),
        resources: Some(resources),
    });
}
