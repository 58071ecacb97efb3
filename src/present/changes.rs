//! The list of all changes, which the page asks for one window at a time.

use std::cell::OnceCell;
use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

use super::Presenter;
use crate::diagnosis::{ReplaceOrder, RowRole, Severity};
use crate::report::view::{self, ChangePage, ChangeQuery, ChangeRow};
use crate::sealed::{ChangeSummary, Sentence, list, say};

const MAX_KINDS: usize = 100;
const MAX_ROWS: usize = 500;

pub(crate) struct ChangeList {
    /// Worst action first, and otherwise in the order of the file.
    changes: Vec<ListedChange>,
    /// The commonest types first.
    kinds: Vec<String>,
}

struct ListedChange {
    /// Its place in the diagnosis.
    index: usize,
    severity: Option<Severity>,
    kind: String,
    /// Masked, so that a search cannot probe for a secret. Made at the first search.
    searched: OnceCell<String>,
}

impl Presenter<'_> {
    pub(crate) fn change_list(self) -> ChangeList {
        let mut severities = HashMap::default();
        for finding in self.diagnosis.findings() {
            for resource in &finding.resources {
                let worst = severities.entry(resource).or_insert(finding.severity);
                *worst = finding.severity.min(*worst);
            }
        }
        let mut changes = Vec::new();
        for (index, change) in self.diagnosis.changes.iter().enumerate().sorted_by_key(|(_, change)| change.action) {
            let severity = severities.get(&change.resource).copied();
            let kind = self.wording.resource(&change.resource).kind;
            changes.push(ListedChange { index, severity, kind, searched: OnceCell::new() });
        }
        let counts = changes.iter().map(|change| &change.kind).counts();
        let commonest = counts.into_iter().sorted_by_key(|&(kind, count)| (Reverse(count), kind));
        let kinds = commonest.take(MAX_KINDS).map(|(kind, _)| kind.clone()).collect();
        ChangeList { changes, kinds }
    }

    pub(crate) fn change_page(self, list: &ChangeList, query: &ChangeQuery) -> ChangePage {
        let search = query.search.to_lowercase();
        let matching: Vec<_> = list.changes.iter().filter(|listed| self.matches(listed, query, &search)).collect();
        let window = matching.iter().skip(query.offset).take(query.limit.min(MAX_ROWS));
        ChangePage {
            rows: window.map(|listed| self.change_row(listed)).collect(),
            total: matching.len(),
            kinds: list.kinds.clone(),
        }
    }

    pub(crate) fn change_diff(self, index: usize) -> Option<view::Diff> {
        Some(self.diagnosis.changes.get(index)?.diff.convert(&mut self.masking()))
    }

    fn matches(self, listed: &ListedChange, query: &ChangeQuery, search: &str) -> bool {
        let change = &self.diagnosis.changes[listed.index];
        let has_word = |word| listed.searched.get_or_init(|| self.searched_text(change)).contains(word);
        query.action.as_ref().is_none_or(|action| action == change.action.name())
            && query.severity.is_none_or(|severity| listed.severity == Some(severity))
            && query.kind.as_ref().is_none_or(|kind| *kind == listed.kind)
            && search.split_whitespace().all(has_word)
    }

    fn searched_text(self, change: &ChangeSummary) -> String {
        let resource = self.wording.resource(&change.resource);
        let paths = change.diff.rows.iter().map(|row| String::from(self.wording.show(&row.path)));
        [resource.name, resource.kind].into_iter().chain(paths).join(" ").to_lowercase()
    }

    fn change_row(self, listed: &ListedChange) -> ChangeRow {
        let change = &self.diagnosis.changes[listed.index];
        ChangeRow {
            index: listed.index,
            resource: self.wording.resource(&change.resource),
            action: change.action.name().to_owned(),
            summary: self.wording.rich(&summary(change)),
            severity: listed.severity,
            has_diff: !change.diff.rows.is_empty(),
        }
    }
}

fn summary(change: &ChangeSummary) -> Sentence {
    let forcing = list(change.paths(RowRole::Forces));
    let paths = if forcing.is_empty() { list(change.paths(RowRole::Updates)) } else { say!("forced by {}", forcing) };
    let order = match change.order {
        Some(ReplaceOrder::CreateFirst) => "created first",
        Some(ReplaceOrder::DeleteFirst) => "deleted first",
        None => return paths,
    };
    if paths.is_empty() { order.into() } else { say!("{}; {}", paths, order) }
}
