//! The list of all changes, which the page asks for one window at a time.

use std::cell::OnceCell;
use std::cmp::Reverse;

use foldhash::HashMap;

use super::Presenter;
use crate::model::{ReplaceOrder, Sentence, list, say};
use crate::report::view::{self, ChangePage, ChangeQuery, ChangeRow};
use crate::rules::{RowRole, Severity};
use crate::sort::Sort;
use crate::triage::ChangeSummary;

const MAX_KINDS: usize = 100;
const MAX_ROWS: usize = 500;

pub(crate) struct ChangeList {
    /// Worst action first, and otherwise in the order of the file.
    entries: Vec<Entry>,
    kinds: Vec<String>,
}

struct Entry {
    index: usize,
    severity: Option<Severity>,
    kind: usize,
    /// Masked, so that a search cannot probe for a secret. Made at the first search.
    searched: OnceCell<String>,
}

impl Presenter<'_> {
    pub(crate) fn change_list(self) -> ChangeList {
        let mut severities = HashMap::default();
        for finding in self.diagnosis.cards.iter().flat_map(|card| &card.findings) {
            for resource in &finding.resources {
                let worst = severities.entry(resource).or_insert(finding.severity);
                *worst = finding.severity.min(*worst);
            }
        }
        let changes = &self.diagnosis.changes;
        let names: Vec<_> = changes.iter().map(|change| self.wording.resource(&change.resource).kind).collect();
        let mut counts = HashMap::<&str, usize>::default();
        names.iter().for_each(|kind| *counts.entry(kind).or_default() += 1);
        let mut kinds: Vec<_> = counts.keys().copied().collect();
        kinds.order_by_key(|kind| (Reverse(counts[kind]), *kind));
        let places: HashMap<_, _> = kinds.iter().copied().zip(0..).collect();
        let entries = changes.iter().zip(&names).enumerate().map(|(index, (change, kind))| Entry {
            index,
            severity: severities.get(&change.resource).copied(),
            kind: places[kind.as_str()],
            searched: OnceCell::new(),
        });
        let mut entries: Vec<_> = entries.collect();
        entries.order_by_key(|entry| changes[entry.index].action);
        ChangeList { entries, kinds: kinds.into_iter().map(String::from).collect() }
    }

    pub(crate) fn change_page(self, changes: &ChangeList, query: &ChangeQuery) -> ChangePage {
        let words = query.search.to_lowercase();
        let matching = changes.entries.iter().map(|entry| (entry, &self.diagnosis.changes[entry.index])).filter(
            |(entry, change)| {
                query.action.as_ref().is_none_or(|action| action == change.action.name())
                    && query.severity.is_none_or(|severity| entry.severity.map(Into::into) == Some(severity))
                    && query.kind.as_ref().is_none_or(|kind| *kind == changes.kinds[entry.kind])
                    && words
                        .split_whitespace()
                        .all(|word| entry.searched.get_or_init(|| self.searched(change)).contains(word))
            },
        );
        let rows =
            matching.clone().skip(query.offset).take(query.limit.min(MAX_ROWS)).map(|(entry, change)| ChangeRow {
                index: entry.index,
                resource: self.wording.resource(&change.resource),
                action: change.action.name().to_owned(),
                summary: self.wording.rich(&summary(change)),
                severity: entry.severity.map(Into::into),
                has_diff: !change.rows.is_empty(),
            });
        let kinds = changes.kinds.iter().take(MAX_KINDS).cloned().collect();
        ChangePage { rows: rows.collect(), total: matching.count(), kinds }
    }

    pub(crate) fn change_diff(self, index: usize) -> Option<view::Diff> {
        self.diagnosis.changes.get(index).map(|change| self.diff(&change.rows, change.unchanged))
    }

    fn searched(self, change: &ChangeSummary) -> String {
        let resource = self.wording.resource(&change.resource);
        let paths = change.rows.iter().map(|row| String::from(self.wording.show(&row.path)));
        [resource.name, resource.kind].into_iter().chain(paths).collect::<Vec<_>>().join(" ").to_lowercase()
    }
}

fn summary(change: &ChangeSummary) -> Sentence {
    let paths = |role| list(change.rows.iter().filter(|row| row.role == role).map(|row| &row.path));
    let (forcing, other) = (paths(RowRole::Forces), paths(RowRole::Updates));
    let order = change.order.map(|order| match order {
        ReplaceOrder::CreateFirst => say!("created first"),
        ReplaceOrder::DeleteFirst => say!("deleted first"),
    });
    let what = if forcing.is_empty() { other } else { say!("forced by {}", forcing) };
    [Some(what), order].into_iter().flatten().filter(|part| !part.is_empty()).reduce(|a, b| say!("{}; {}", a, b)).into()
}
