//! The whole diagnosis, laid out for people.

use foldhash::HashMap;

use super::Presenter;
use super::cards::MAX_STEPS;
use super::wording::clipped;
use crate::catalog::Catalog;
use crate::fix::{self, Fix, FixKind};
use crate::model::{Engine, FileKind, Gap};
use crate::report::view::{self, Clipped, View};
use crate::rules::Severity;
use crate::sort::ordered;

const MAX_CARDS: usize = 50;
const MAX_PLAN_STEPS: usize = 30;
const MAX_VERSION_ROWS: usize = 100;

impl Presenter<'_> {
    pub(crate) fn view(self) -> View {
        let (diagnosis, wording) = (self.diagnosis, self.wording);
        let advised = diagnosis.cards.iter().filter(|card| card.severity() < Severity::Info);
        let recommended: Vec<Fix> = advised.filter_map(|card| card.fixes().into_iter().next()).collect();
        let to_do: Vec<_> = recommended.iter().filter(|fix| fix.kind != FixKind::NoneNeeded).collect();
        let mut counts = HashMap::default();
        diagnosis.changes.iter().for_each(|change| *counts.entry(change.action).or_insert(0) += 1);
        let cards = clipped(&diagnosis.cards, MAX_CARDS, |card| self.card(card));
        let used = || diagnosis.files.iter().filter(|file| file.problem.is_none());
        View {
            outcome: diagnosis.outcome.into(),
            verdict: wording.closed(&diagnosis.verdict),
            first_step: to_do.first().map(|fix| wording.closed(&fix.title)),
            counts: ordered(counts).into_iter().map(|(action, number)| (action.name().to_owned(), number)).collect(),
            gaps: diagnosis.gaps.iter().map(|gap| self.gap(gap)).collect(),
            files: self.files(),
            diagnosed: used().next().is_some(),
            from_bundle: used().any(|file| file.kind == FileKind::Bundle),
            language: (diagnosis.engine == Engine::Pulumi).then_some(self.dialect.language),
            shell: self.dialect.shell,
            cards: Clipped { items: cards.items.into_iter().flatten().collect(), more: cards.more },
            plan: clipped(&fix::plan(&to_do), MAX_PLAN_STEPS, |fix| self.fix(fix, MAX_STEPS)),
            versions: self.versions(),
            catalog_date: Catalog::as_of().to_owned(),
            repairs: Vec::new(),
            comparison: None,
        }
    }

    pub(super) fn gap(self, gap: &Gap) -> view::Gap {
        view::Gap { text: self.wording.rich(&gap.text), command: gap.command.map(String::from) }
    }

    fn files(self) -> Vec<view::File> {
        let files = self.diagnosis.files.iter().map(|file| view::File {
            index: file.index,
            name: self.wording.brief(&file.name),
            kind: file.kind.names().1.to_owned(),
            problem: file.problem.as_ref().map(|problem| self.gap(problem)),
            note: file.note.as_ref().map(|note| self.wording.rich(note)),
        });
        files.collect()
    }

    fn versions(self) -> Vec<view::VersionRow> {
        let rows = self.diagnosis.versions.iter().take(MAX_VERSION_ROWS).map(|row| view::VersionRow {
            name: self.wording.rich(&row.name),
            before: row.before.as_ref().map(|version| self.wording.brief(version)),
            after: row.after.as_ref().map(|version| self.wording.brief(version)),
            resources: row.resources,
        });
        rows.collect()
    }
}
