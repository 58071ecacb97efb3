//! The diagnosis as the promised report.

use super::Presenter;
use super::wording::{capitalised, flatten};
use crate::fix::Fix;
use crate::model::{Gap, Quote, Sentence};
use crate::report::outline::evidence_lines;
use crate::report::wire::{self, Report, SCHEMA_VERSION};
use crate::rules::{Finding, RowRole};
use crate::triage::ChangeSummary;

impl Presenter<'_> {
    pub(crate) fn report(self) -> Report {
        let diagnosis = self.diagnosis;
        let files = diagnosis.files.iter().map(|file| wire::File {
            name: self.whole(&file.name),
            kind: file.kind.names().0.to_owned(),
            problem: file.problem.as_ref().map(|problem| self.gap_text(problem)),
            note: file.note.as_ref().map(|note| self.text(note)),
        });
        let findings = diagnosis.cards.iter().flat_map(|card| &card.findings);
        Report {
            schema_version: SCHEMA_VERSION,
            verdict: wire::Verdict {
                outcome: diagnosis.outcome.into(),
                text: flatten(&self.wording.closed(&diagnosis.verdict)),
                gaps: diagnosis.gaps.iter().map(|gap| self.gap_text(gap)).collect(),
            },
            files: files.collect(),
            changes: diagnosis.changes.iter().map(|change| self.reported_change(change)).collect(),
            findings: findings.map(|finding| self.reported_finding(finding)).collect(),
        }
    }

    fn text(self, sentence: &Sentence) -> String {
        flatten(&self.wording.rich(sentence))
    }

    fn whole(self, quote: &Quote) -> String {
        self.wording.show(quote).into()
    }

    fn gap_text(self, gap: &Gap) -> String {
        let text = self.text(&gap.text);
        gap.command.map_or(text.clone(), |command| format!("{text} Run: `{command}`"))
    }

    fn reported_change(self, change: &ChangeSummary) -> wire::Change {
        let paths = |role| change.rows.iter().filter(|row| row.role == role).map(|row| self.whole(&row.path)).collect();
        wire::Change {
            resource: self.whole(&change.resource),
            action: change.action.name().to_owned(),
            order: change.order.map(|order| order.name().to_owned()),
            forcing_paths: paths(RowRole::Forces),
            other_paths: paths(RowRole::Updates),
        }
    }

    fn reported_finding(self, finding: &Finding) -> wire::Finding {
        let evidence = finding.evidence.iter().flat_map(|evidence| evidence_lines(&self.evidence(evidence)));
        wire::Finding {
            rule: finding.rule.to_owned(),
            severity: finding.severity.into(),
            confidence: finding.confidence.into(),
            confidence_reason: self.text(&finding.confidence_reason),
            title: flatten(&capitalised(self.wording.rich(&finding.title()))),
            text: self.text(&finding.effect.clone().then(&finding.why)),
            resources: finding.resources.iter().map(|resource| self.whole(resource)).collect(),
            paths: finding.paths.iter().map(|path| self.whole(path)).collect(),
            root: finding.root.as_ref().map(|root| self.whole(root)),
            pairs: finding.pairs.iter().map(|(old, new)| [self.whole(old), self.whole(new)]).collect(),
            evidence: evidence.map(|(_, line)| flatten(&line)).collect(),
            url: finding.url.map(String::from),
            fixes: finding.fixes.iter().map(|fix| self.reported_fix(fix)).collect(),
        }
    }

    fn reported_fix(self, fix: &Fix) -> wire::Fix {
        let steps = self.fix(fix, usize::MAX).steps.items.into_iter().map(|step| {
            let (language, code) = step.snippet.map(|snippet| (snippet.language, snippet.code)).unzip();
            wire::Step { text: flatten(&step.text), resource: step.resource, language, code }
        });
        wire::Fix {
            kind: fix.kind.name().to_owned(),
            title: self.text(&fix.title),
            risk: fix.risk.into(),
            text: self.text(&fix.caution.clone().then(&fix.expect).then(&fix.undo)),
            steps: steps.collect(),
        }
    }
}
