//! Opens a bundle. What this release does not know is read as the worse case, and never as an all-clear.

use super::format::{self, Word};
use super::{read_step, trust};
use crate::fix::{Fix, FixKind, Risk};
use crate::model::{Action, Datum, Engine, FileText, Gap, Quote, QuoteKind, ReplaceOrder, Sentence, Span, count, say};
use crate::report::Language;
use crate::rules::{Confidence, DiffRow, Evidence, Finding, Link, Outcome, RowRole, Severity};
use crate::triage::{Card, ChangeSummary, Diagnosis, VersionRow};

/// How many distinct rule ids, commands and links are taken from one bundle.
const MAX_LASTING: usize = 200;

/// The diagnosis lists no files: the bundle is the caller's to list.
pub(crate) fn read(text: &FileText) -> Result<Diagnosis, Sentence> {
    let damaged = |why: Sentence| say!("This hand-over bundle is {}. Ask for it again, as an attachment.", why);
    let bundle: format::Bundle = serde_json::from_str(text).map_err(|error| {
        damaged(if error.is_eof() { say!("cut off") } else { say!("damaged at line {}", error.line()) })
    })?;
    let engine =
        Engine::from_word(&bundle.engine).filter(|_| bundle.whyreplace_bundle > 0 && !bundle.verdict.is_empty());
    match engine {
        _ if bundle.whyreplace_bundle > format::VERSION => Err(say!(
            "This hand-over bundle has format version {}. Open it in a later release of whyreplace.",
            bundle.whyreplace_bundle as usize
        )),
        Some(engine) => Ok(Reader::default().diagnosis(&bundle, engine)),
        None => Err(damaged(say!("incomplete"))),
    }
}

#[derive(Default)]
struct Reader {
    /// Texts that the model holds for the life of the program.
    lasting: Vec<&'static str>,
}

impl Reader {
    fn lasting(&mut self, text: &str) -> Option<&'static str> {
        if !self.lasting.contains(&text) && self.lasting.len() < MAX_LASTING {
            self.lasting.push(text.to_owned().leak());
        }
        self.lasting.iter().copied().find(|known| *known == text)
    }

    fn diagnosis(mut self, bundle: &format::Bundle, engine: Engine) -> Diagnosis {
        let mut gaps: Vec<_> = bundle.gaps.iter().map(|gap| self.gap(gap)).collect();
        let changes: Vec<_> = bundle.changes.iter().filter_map(change).collect();
        if let unread @ 1.. = bundle.changes.len() - changes.len() {
            let unread = count(unread, "change", "changes");
            let text = say!("Only a later release of whyreplace can show {} in this bundle.", unread);
            gaps.push(Gap { text, command: None });
        }
        Diagnosis {
            engine,
            language: Language::from_name(&bundle.language).map(Language::name),
            outcome: Outcome::from_word(&bundle.outcome).unwrap_or(Outcome::Unknown),
            verdict: sentence(&bundle.verdict),
            gaps,
            files: Vec::new(),
            changes,
            cards: bundle.cards.iter().filter(|card| !card.findings.is_empty()).map(|card| self.card(card)).collect(),
            versions: bundle.versions.iter().map(version_row).collect(),
        }
    }

    fn gap(&mut self, gap: &format::Gap) -> Gap {
        let command = trust::is_command(&gap.command).then(|| self.lasting(&gap.command)).flatten();
        Gap { text: sentence(&gap.text), command }
    }

    fn card(&mut self, card: &format::Card) -> Card {
        let findings = card.findings.iter().map(|finding| self.finding(finding)).collect();
        Card { headline: sentence(&card.headline), findings }
    }

    fn finding(&mut self, finding: &format::Finding) -> Finding {
        let all = |kind, texts: &[String]| texts.iter().map(|text| trust::quote(kind, text)).collect();
        let path = optional(QuoteKind::Path, &finding.through);
        Finding {
            rule: trust::is_word(&finding.rule).then(|| self.lasting(&finding.rule)).flatten().unwrap_or("unknown"),
            severity: Severity::from_word(&finding.severity).unwrap_or(Severity::Error),
            confidence: Confidence::from_word(&finding.confidence).unwrap_or(Confidence::Possible),
            confidence_reason: sentence(&finding.confidence_reason),
            outcome: Outcome::from_word(&finding.outcome),
            headline: sentence(&finding.headline),
            because: sentence(&finding.because),
            effect: sentence(&finding.effect),
            why: sentence(&finding.why),
            resources: all(QuoteKind::Resource, &finding.resources),
            paths: all(QuoteKind::Path, &finding.paths),
            root: optional(QuoteKind::Resource, &finding.root),
            link: optional(QuoteKind::Resource, &finding.upstream).map(|upstream| Link {
                upstream,
                path,
                inferred: finding.inferred,
            }),
            pairs: finding.pairs.iter().filter_map(|both| pair(QuoteKind::Resource, both)).collect(),
            evidence: finding.evidence.iter().filter_map(evidence).collect(),
            fixes: finding.fixes.iter().map(fix).collect(),
            url: trust::bug_url(&finding.bug).and_then(|url| self.lasting(&url)),
        }
    }
}

pub(super) fn sentence(text: &str) -> Sentence {
    let span = |(kind, content): (String, String)| match content.parse() {
        Ok(number) if kind == format::COUNT => Span::Number(number),
        _ if kind.is_empty() => Span::Quote(trust::quote(QuoteKind::Prose, &content)),
        // Words cut into pieces could be joined into a link again.
        _ => {
            let kind = QuoteKind::from_word(&kind).filter(|kind| *kind != QuoteKind::Prose);
            Span::Quote(trust::quote(kind.unwrap_or(QuoteKind::Name), &content))
        }
    };
    Sentence(format::pieces(text).into_iter().map(span).collect())
}

fn optional(kind: QuoteKind, text: &str) -> Option<Quote> {
    (!text.is_empty()).then(|| trust::quote(kind, text))
}

fn pair(kind: QuoteKind, texts: &[String]) -> Option<(Quote, Quote)> {
    let [old, new] = texts else { return None };
    Some((trust::quote(kind, old), trust::quote(kind, new)))
}

fn version_row(row: &format::Version) -> VersionRow {
    let (before, after) = (optional(QuoteKind::Version, &row.before), optional(QuoteKind::Version, &row.after));
    VersionRow { name: sentence(&row.of), before, after, resources: row.resources }
}

fn change(change: &format::Change) -> Option<ChangeSummary> {
    Some(ChangeSummary {
        resource: trust::quote(QuoteKind::Resource, &change.resource),
        action: Action::from_word(&change.action)?,
        order: ReplaceOrder::from_word(&change.order),
        rows: change.rows.iter().map(row).collect(),
        unchanged: change.unchanged,
    })
}

fn row(row: &format::Row) -> DiffRow {
    let placeholder = |text: &str| Datum::Text(Quote::value(text));
    let side = |word: &str| match word {
        "absent" => Datum::Absent,
        "null" => Datum::Null,
        "empty" => placeholder(""),
        "unknown" => Datum::Unknown,
        "secret" => Datum::Secret,
        "asset" => Datum::Asset,
        _ => Datum::Withheld,
    };
    let (before, after) = match row.compare.as_str() {
        "equal" => (placeholder("<same value>"), placeholder("<same value>")),
        "case-only" => (placeholder("<same but for case>"), placeholder("<SAME BUT FOR CASE>")),
        "differs" => (placeholder("<old value>"), placeholder("<new value>")),
        _ => (side(&row.before), side(&row.after)),
    };
    let role = RowRole::from_word(&row.role).unwrap_or(RowRole::Differs);
    DiffRow { path: trust::quote(QuoteKind::Path, &row.path), before, after, role }
}

fn evidence(evidence: &format::Evidence) -> Option<Evidence> {
    let text = sentence(&evidence.text);
    match evidence.kind.as_str() {
        "list" => {
            Some(Evidence::List { title: text, items: evidence.items.iter().map(|item| sentence(item)).collect() })
        }
        "diff" => Some(Evidence::Diff { rows: evidence.rows.iter().map(row).collect(), unchanged: evidence.unchanged }),
        "types" => pair(QuoteKind::Type, &evidence.items).map(|(old, new)| Evidence::Types { old, new }),
        "message" => Some(Evidence::Note(say!("The text of the error was left out of the bundle."))),
        _ => (!text.is_empty()).then_some(Evidence::Note(text)),
    }
}

fn fix(fix: &format::Fix) -> Fix {
    let kind = FixKind::ALL.iter().copied().find(|kind| kind.name() == fix.kind);
    let risk = Risk::from_word(&fix.risk).unwrap_or(Risk::Destructive);
    Fix::new(kind.unwrap_or(FixKind::RecheckFiles), risk, sentence(&fix.title))
        .caution(sentence(&fix.caution))
        .caution(kind.is_none().then_some("This fix is from a later release of whyreplace, which may show more of it."))
        .steps(fix.steps.iter().map(read_step::step))
        .expect(sentence(&fix.expect))
        .undo(sentence(&fix.undo))
}
