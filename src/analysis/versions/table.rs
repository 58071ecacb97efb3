//! The versions table.

use std::rc::Rc;

use foldhash::HashMap;

use super::{Binding, Provider, Versions};
use crate::diagnosis;
use crate::model::{Quote, Sentence, say};
use crate::sort::ordered;

type VersionRow = diagnosis::VersionRow<Sentence, Quote>;

impl Versions<'_> {
    /// The CLI, then each provider entry. One that takes over from a default entry is that entry's "after".
    pub(crate) fn rows(&self) -> Vec<VersionRow> {
        let mut served: HashMap<&str, (usize, Option<&Provider>)> = HashMap::default();
        let mut gained: HashMap<&str, usize> = self.providers.planned.keys().map(|urn| (*urn, 0)).collect();
        served.extend(self.providers.stored.values().map(|provider| (provider.urn, (0, None))));
        for Binding { before, after, change } in &self.bindings {
            let deleted = change.is_some_and(|change| change.new.is_none());
            let after = after.as_ref().filter(|_| !deleted).map(|after| after.provider.as_ref());
            if let Some(before) = before {
                let row = served.entry(before.provider.urn).or_default();
                *row = (row.0 + 1, row.1.or(after.filter(|after| after.is_default && before.provider.is_default)));
            }
            if let Some(after) = after {
                *gained.entry(after.urn).or_default() += 1;
            }
        }
        let cli = VersionRow {
            name: "CLI".into(),
            before: self.writer.map(Quote::version),
            after: self.running_cli.map(Quote::version),
            resources: None,
        };
        let mut rows = Vec::from_iter(self.cli().map(|_| cli));
        for (urn, (count, successor)) in ordered(served) {
            let (before, planned) = (self.providers.stored.get(urn), self.providers.planned.get(urn));
            // A whole run that has no step for an explicit provider leaves it as it is.
            let untouched =
                before.filter(|before| self.whole_run && !before.is_default && !self.providers.deleted.contains(urn));
            let after = successor.or(planned.or(untouched).map(Rc::as_ref));
            gained.remove(urn);
            gained.remove(after.map_or(urn, |after| after.urn));
            rows.extend(row(urn, before.map(Rc::as_ref), after, count));
        }
        let planned = |urn| self.providers.planned.get(urn).map(Rc::as_ref);
        rows.extend(ordered(gained).into_iter().filter_map(|(urn, count)| row(urn, None, planned(urn), count)));
        rows
    }
}

/// `None` for the engine's built-in provider, which has no version of its own.
fn row(urn: &str, before: Option<&Provider>, after: Option<&Provider>, count: usize) -> Option<VersionRow> {
    let version = |provider: Option<&Provider>| provider?.version.as_ref().map(Quote::version);
    let package = before.or(after)?.package;
    (package != "pulumi").then(|| VersionRow {
        name: say!("{} provider {}", Quote::type_name(package), Quote::resource(urn)),
        before: version(before),
        after: version(after),
        resources: Some(count),
    })
}
