//! Builds a bundle from allowed fields only. Every piece of the user's text passes through [`Writer::quote`].

use super::format::{self, Text, Word};
use super::layout::lay_out;
use super::stand_ins::{Owner, StandIns};
use super::{public, trust};
use crate::fix::Fix;
use crate::model::{Datum, Gap, Quote, QuoteKind, Sentence, Span};
use crate::report::view::HandOver;
use crate::rules::{DiffRow, Evidence, Finding};
use crate::secret::{MASK, Masker};
use crate::triage::{Card, ChangeSummary, Diagnosis, VersionRow};

const ABOUT: &str = "A diagnosis made by whyreplace, without property values, ids or log lines.";

pub(crate) fn write(diagnosis: &Diagnosis, masker: &Masker, keep_names: bool) -> HandOver {
    let mut stand_ins = StandIns::new(keep_names, diagnosis.engine);
    let named = diagnosis.cards.iter().flat_map(|card| &card.findings).flat_map(|finding| &finding.resources);
    for resource in named.chain(diagnosis.changes.iter().map(|change| &change.resource)) {
        stand_ins.learn(&masker.show(resource));
    }
    let mut writer = Writer { masker, stand_ins, owner: Owner::User };
    let names = if keep_names { "Names are real." } else { "Names are stand-ins." };
    let bundle = format::Bundle { about: [ABOUT, names].join(" "), ..writer.bundle(diagnosis) };
    // Strings, numbers and lists always serialise.
    let text = lay_out(&serde_json::to_string(&bundle).unwrap_or_default());
    HandOver { text, stand_ins: writer.stand_ins.into_legend() }
}

pub(super) struct Writer<'a> {
    masker: &'a Masker,
    stand_ins: StandIns,
    /// Whose properties the paths now being written are.
    owner: Owner,
}

impl Writer<'_> {
    pub(super) fn quote(&mut self, quote: &Quote) -> String {
        let shown = self.masker.show(quote);
        match quote.kind() {
            QuoteKind::Resource => self.stand_ins.resource(&shown),
            QuoteKind::Name => self.stand_ins.name(&shown),
            QuoteKind::Type => self.stand_ins.kind(&shown),
            QuoteKind::Path => self.stand_ins.path(&shown, &self.owner),
            QuoteKind::Version => version(&shown).to_owned(),
            QuoteKind::Prose => shown.into(),
            // Two masks may hide different values, so they get no number that would call them equal.
            QuoteKind::Value if shown.contains(MASK) => "<value>".to_owned(),
            QuoteKind::Value => format!("<value {}>", self.stand_ins.number("value", &shown)),
            QuoteKind::Message => "<message>".to_owned(),
            QuoteKind::File => format!("<file {}>", self.stand_ins.number("file", &shown)),
        }
    }

    pub(super) fn proposed(&mut self, address: &Quote) -> String {
        self.stand_ins.proposed(&self.masker.show(address))
    }

    pub(super) fn provider_block(&mut self, provider: &Quote) -> String {
        self.stand_ins.provider_block(&self.masker.show(provider))
    }

    /// The value if it is `true` or `false`.
    pub(super) fn switch(&self, value: &Quote) -> Option<bool> {
        self.masker.show(value).parse().ok()
    }

    pub(super) fn quotes(&mut self, quotes: &[Quote]) -> Vec<String> {
        quotes.iter().map(|quote| self.quote(quote)).collect()
    }

    fn optional(&mut self, quote: Option<&Quote>) -> String {
        quote.map(|quote| self.quote(quote)).unwrap_or_default()
    }

    pub(super) fn text(&mut self, sentence: &Sentence) -> Text {
        let mut text = Text::new();
        for span in &sentence.0 {
            match span {
                Span::Words(words) => format::push_words(&mut text, words),
                Span::Subject(pronoun) => format::push_words(&mut text, pronoun.word()),
                Span::Number(number) => format::push_piece(&mut text, format::COUNT, &number.to_string()),
                Span::Quote(quote) if quote.kind() == QuoteKind::Prose => {
                    format::push_words(&mut text, &self.quote(quote))
                }
                Span::Quote(quote) => format::push_piece(&mut text, quote.kind().word(), &self.quote(quote)),
            }
        }
        text
    }

    /// Takes the paths that follow for properties of these resources.
    pub(super) fn enter<'q>(&mut self, resources: impl IntoIterator<Item = &'q Quote>) {
        let resources: Vec<_> = resources.into_iter().map(|resource| self.masker.show(resource).into()).collect();
        self.owner = self.stand_ins.owner(&resources);
    }

    fn enter_cause(&mut self, card: Option<&Card>) {
        self.enter(card.and_then(|card| card.findings.first()).into_iter().flat_map(|finding| &finding.resources));
    }

    fn bundle(&mut self, diagnosis: &Diagnosis) -> format::Bundle {
        let Diagnosis { engine, language, outcome, verdict, gaps, files, changes, cards, versions } = diagnosis;
        self.enter_cause(cards.first());
        let verdict = self.text(verdict);
        let mut gaps: Vec<_> = gaps.iter().map(|gap| self.gap(gap)).collect();
        for file in files {
            let name = Sentence::from(&file.name);
            let unused = file.problem.iter().map(|gap| (" was not used. ", &gap.text, gap.command));
            for (joint, text, command) in unused.chain(file.note.iter().map(|note| (": ", note, None))) {
                gaps.push(self.gap(&Gap { text: crate::model::say!("{}{}{}", &name, joint, text), command }));
            }
        }
        format::Bundle {
            whyreplace_bundle: format::VERSION,
            about: String::new(),
            written_by: env!("CARGO_PKG_VERSION").to_owned(),
            engine: engine.word().into(),
            language: language.unwrap_or_default().into(),
            outcome: outcome.word().into(),
            verdict,
            files: files.iter().map(|file| file.kind.names().0.into()).collect(),
            gaps,
            versions: versions.iter().map(|row| self.version_row(row)).collect(),
            cards: cards.iter().map(|card| self.card(card)).collect(),
            changes: changes.iter().map(|change| self.change(change)).collect(),
        }
    }

    fn gap(&mut self, gap: &Gap) -> format::Gap {
        format::Gap { text: self.text(&gap.text), command: gap.command.unwrap_or_default().into() }
    }

    fn version_row(&mut self, row: &VersionRow) -> format::Version {
        let (before, after) = (self.optional(row.before.as_ref()), self.optional(row.after.as_ref()));
        format::Version { of: self.text(&row.name), before, after, resources: row.resources }
    }

    fn change(&mut self, change: &ChangeSummary) -> format::Change {
        self.enter([&change.resource]);
        format::Change {
            resource: self.quote(&change.resource),
            action: change.action.word().into(),
            order: change.order.map_or("", Word::word).into(),
            unchanged: change.unchanged,
            rows: self.rows(&change.rows),
        }
    }

    fn rows(&mut self, rows: &[DiffRow]) -> Vec<format::Row> {
        let row = |row: &DiffRow| {
            let (before, after) = (self.side(&row.before), self.side(&row.after));
            let compare = if (before, after) == ("set", "set") { self.compare(&row.before, &row.after) } else { "" };
            let (path, role) = (self.quote(&row.path), row.role.word().into());
            format::Row { path, role, before: before.into(), after: after.into(), compare: compare.into() }
        };
        rows.iter().map(row).collect()
    }

    pub(super) fn side(&self, value: &Datum) -> &'static str {
        match value {
            Datum::Absent => "absent",
            Datum::Null => "null",
            Datum::Unknown => "unknown",
            Datum::Secret => "secret",
            Datum::Asset => "asset",
            Datum::Text(text) if *self.masker.show(text) == *MASK => "secret",
            Datum::Text(text) if self.masker.show(text).is_empty() => "empty",
            Datum::List(items) if items.is_empty() => "empty",
            Datum::Map(members) if members.is_empty() => "empty",
            Datum::Withheld | Datum::Bool(_) | Datum::Number(_) | Datum::Text(_) | Datum::List(_) | Datum::Map(_) => {
                "set"
            }
        }
    }

    /// Empty when it cannot be told.
    fn compare(&self, before: &Datum, after: &Datum) -> &'static str {
        match (before, after) {
            (Datum::Text(before), Datum::Text(after)) => match (self.masker.show(before), self.masker.show(after)) {
                (before, after) if before.to_lowercase() != after.to_lowercase() => "differs",
                (before, _) if before.contains(MASK) => "",
                (before, after) if before == after => "equal",
                _ => "case-only",
            },
            (Datum::Withheld, _) | (_, Datum::Withheld) => "",
            _ if before != after => "differs",
            _ if is_fully_known(before) => "equal",
            _ => "",
        }
    }

    fn card(&mut self, card: &Card) -> format::Card {
        self.enter_cause(Some(card));
        let headline = self.text(&card.headline);
        format::Card { headline, findings: card.findings.iter().map(|finding| self.finding(finding)).collect() }
    }

    fn finding(&mut self, finding: &Finding) -> format::Finding {
        let link = finding.link.as_ref();
        self.enter(&finding.resources);
        format::Finding {
            rule: finding.rule.into(),
            severity: finding.severity.word().into(),
            confidence: finding.confidence.word().into(),
            confidence_reason: self.text(&finding.confidence_reason),
            outcome: finding.outcome.map_or("", Word::word).into(),
            headline: self.text(&finding.headline),
            because: self.text(&finding.because),
            effect: self.text(&finding.effect),
            why: self.text(&finding.why),
            resources: self.quotes(&finding.resources),
            paths: self.quotes(&finding.paths),
            root: self.optional(finding.root.as_ref()),
            upstream: self.optional(link.map(|link| &link.upstream)),
            through: self.optional(link.and_then(|link| link.path.as_ref())),
            inferred: link.is_some_and(|link| link.inferred),
            pairs: finding.pairs.iter().map(|(old, new)| vec![self.quote(old), self.quote(new)]).collect(),
            bug: finding.url.and_then(|url| url.strip_prefix(trust::BUG_HOST)).unwrap_or_default().into(),
            evidence: finding.evidence.iter().map(|evidence| self.evidence(evidence)).collect(),
            fixes: finding.fixes.iter().map(|fix| self.fix(fix)).collect(),
        }
    }

    fn evidence(&mut self, evidence: &Evidence) -> format::Evidence {
        let of = |kind: &str| format::Evidence { kind: kind.into(), ..format::Evidence::default() };
        match evidence {
            Evidence::Note(note) => format::Evidence { text: self.text(note), ..of("note") },
            Evidence::List { title, items } => {
                let text = self.text(title);
                format::Evidence { text, items: items.iter().map(|item| self.text(item)).collect(), ..of("list") }
            }
            Evidence::Diff { rows, unchanged } => {
                format::Evidence { rows: self.rows(rows), unchanged: *unchanged, ..of("diff") }
            }
            Evidence::Types { old, new } => {
                format::Evidence { items: vec![self.quote(old), self.quote(new)], ..of("types") }
            }
            Evidence::Message(_) => of("message"),
        }
    }

    fn fix(&mut self, fix: &Fix) -> format::Fix {
        let owner = self.owner.clone();
        let written = format::Fix {
            kind: fix.kind.name().into(),
            risk: fix.risk.word().into(),
            title: self.text(&fix.title),
            caution: self.text(&fix.caution),
            expect: self.text(&fix.expect),
            undo: self.text(&fix.undo),
            steps: fix.steps.iter().flat_map(|step| self.steps(step, fix.kind)).collect(),
        };
        self.owner = owner;
        written
    }
}

/// A private build's suffix can name a branch or a person.
fn version(text: &str) -> &str {
    let without = |marks: &[char]| text.split(marks).next().unwrap_or_default();
    [text, without(&['+']), without(&['+', '-'])]
        .into_iter()
        .find(|text| public::is_release(text))
        .unwrap_or("<version>")
}

fn is_fully_known(value: &Datum) -> bool {
    match value {
        Datum::Unknown | Datum::Secret | Datum::Asset | Datum::Withheld => false,
        Datum::List(items) => items.iter().all(is_fully_known),
        Datum::Map(members) => members.iter().all(|(_, member)| is_fully_known(member)),
        Datum::Absent | Datum::Null | Datum::Bool(_) | Datum::Number(_) | Datum::Text(_) => true,
    }
}
