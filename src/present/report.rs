//! The diagnosis as the promised report.

use super::Presenter;
use super::snippet;
use crate::diagnosis::RowRole;
use crate::report::outline::evidence_lines;
use crate::report::rich::{capitalised, flatten};
use crate::report::wire::{self, Report, SCHEMA_VERSION};
use crate::sealed::{ChangeSummary, FileReport, Finding, Fix, Gap, Quote, Step};

impl Presenter<'_> {
    pub(crate) fn report(self) -> Report {
        let diagnosis = self.diagnosis;
        Report {
            schema_version: SCHEMA_VERSION,
            verdict: wire::Verdict {
                outcome: diagnosis.outcome,
                text: flatten(&self.closed(&diagnosis.verdict)),
                gaps: diagnosis.gaps.iter().map(|gap| self.gap_text(gap)).collect(),
            },
            files: self.files.iter().map(|file| self.reported_file(file)).collect(),
            changes: diagnosis.changes.iter().map(|change| self.reported_change(change)).collect(),
            findings: diagnosis.findings().map(|finding| self.reported_finding(finding)).collect(),
        }
    }

    /// Masked, and never cut.
    fn whole(self, quote: &Quote) -> String {
        self.wording.show(quote).into()
    }

    fn gap_text(self, gap: &Gap) -> String {
        let text = self.line(&gap.text);
        match &gap.command {
            Some(command) => format!("{text} Run: `{command}`"),
            None => text,
        }
    }

    fn reported_file(self, file: &FileReport) -> wire::File {
        wire::File {
            name: self.whole(&file.name),
            kind: file.kind.name().to_owned(),
            problem: file.problem.as_ref().map(|problem| self.gap_text(problem)),
            note: file.note.as_ref().map(|note| self.line(note)),
        }
    }

    fn reported_change(self, change: &ChangeSummary) -> wire::Change {
        wire::Change {
            resource: self.whole(&change.resource),
            action: change.action.name().to_owned(),
            order: change.order.map(|order| order.name().to_owned()),
            forcing_paths: change.paths(RowRole::Forces).map(|path| self.whole(path)).collect(),
            other_paths: change.paths(RowRole::Updates).map(|path| self.whole(path)).collect(),
        }
    }

    fn reported_finding(self, finding: &Finding) -> wire::Finding {
        let evidence = finding.evidence.iter().flat_map(|one| evidence_lines(&one.convert(&mut self.masking())));
        wire::Finding {
            rule: finding.rule.to_string(),
            severity: finding.severity,
            confidence: finding.confidence,
            confidence_reason: self.line(&finding.confidence_reason),
            title: flatten(&capitalised(self.wording.rich(&finding.title()))),
            text: self.line(&finding.effect.clone().then(&finding.why)),
            resources: finding.resources.iter().map(|resource| self.whole(resource)).collect(),
            paths: finding.paths.iter().map(|path| self.whole(path)).collect(),
            root: finding.root.as_ref().map(|root| self.whole(root)),
            pairs: finding.pairs.iter().map(|(old, new)| [self.whole(old), self.whole(new)]).collect(),
            evidence: evidence.map(|item| flatten(&item.text)).collect(),
            url: finding.bug_url(),
            fixes: finding.fixes.iter().map(|fix| self.reported_fix(fix)).collect(),
        }
    }

    fn reported_fix(self, fix: &Fix) -> wire::Fix {
        wire::Fix {
            kind: fix.kind.name().to_owned(),
            title: self.line(&fix.title),
            risk: fix.risk,
            text: self.line(&fix.caution.clone().then(&fix.expect).then(&fix.undo)),
            steps: fix.steps.iter().map(|step| self.reported_step(step)).collect(),
        }
    }

    fn reported_step(self, step: &Step) -> wire::Step {
        let step = snippet::render(step, self.dialect);
        let (language, code) = step.snippet.map(|snippet| (snippet.language, snippet.code)).unzip();
        wire::Step { text: flatten(&step.text), resource: step.resource, language, code }
    }
}
