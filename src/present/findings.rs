//! One finding, its evidence and its fixes, as people see them.

use super::wording::{capitalised, clipped};
use super::{Presenter, snippet, values};
use crate::fix::{Fix, Risk};
use crate::report::view::{self, Clipped};
use crate::report::wire;
use crate::rules::{Confidence, DiffRow, Evidence, Finding, Outcome, RowRole, Severity};

const MAX_RESOURCES: usize = 12;
const MAX_ITEMS: usize = 40;
const MAX_ROWS: usize = 40;

impl Presenter<'_> {
    pub(super) fn finding(self, finding: &Finding) -> view::Finding {
        let wording = self.wording;
        view::Finding {
            rule: finding.rule.to_owned(),
            severity: finding.severity.into(),
            headline: capitalised(wording.rich(&finding.title())),
            resources: clipped(&finding.resources, MAX_RESOURCES, |resource| wording.resource(resource)),
            effect: wording.rich(&finding.effect),
            why: wording.rich(&finding.why),
            evidence: finding.evidence.iter().map(|evidence| self.evidence(evidence)).collect(),
            confidence: finding.confidence.into(),
            confidence_reason: wording.rich(&finding.confidence_reason),
            url: finding.url.map(String::from),
        }
    }

    pub(super) fn evidence(self, evidence: &Evidence) -> view::Evidence {
        let wording = self.wording;
        match evidence {
            Evidence::Note(note) => view::Evidence::Note(wording.rich(note)),
            Evidence::List { title, items } => view::Evidence::List {
                title: wording.rich(title),
                items: clipped(items, MAX_ITEMS, |item| wording.rich(item)),
            },
            Evidence::Diff { rows, unchanged } => view::Evidence::Diff(self.diff(rows, *unchanged)),
            Evidence::Types { old, new } => {
                let (before, after) = values::marked(&wording.show(old), &wording.show(new));
                let row = view::DiffRow {
                    path: "type".to_owned(),
                    before,
                    after,
                    forces: true,
                    label: "changes the identity".to_owned(),
                };
                view::Evidence::Diff(view::Diff { rows: Clipped { items: vec![row], more: 0 }, unchanged: 0 })
            }
            Evidence::Message(message) => view::Evidence::Message(wording.brief(message)),
        }
    }

    pub(super) fn diff(self, rows: &[DiffRow], unchanged: usize) -> view::Diff {
        let replaces = rows.iter().any(|row| row.role == RowRole::Forces);
        let rows = clipped(rows, MAX_ROWS, |row| {
            let (before, after) = values::pair(self.wording, &row.before, &row.after);
            let label = match row.role {
                RowRole::Forces => "forces the replace",
                RowRole::Updates if replaces => "alone, an update",
                RowRole::Updates => "changes",
                RowRole::Follows => "an effect, not a cause",
                RowRole::Differs => "differs",
                RowRole::Matches => "matches",
            };
            let forces = row.role == RowRole::Forces;
            view::DiffRow { path: self.wording.brief(&row.path), before, after, forces, label: label.to_owned() }
        });
        view::Diff { rows, unchanged }
    }

    pub(super) fn fix(self, fix: &Fix, max_steps: usize) -> view::Fix {
        let wording = self.wording;
        view::Fix {
            title: wording.rich(&fix.title),
            risk: fix.risk.into(),
            caution: wording.rich(&fix.caution),
            expect: wording.rich(&fix.expect),
            undo: wording.rich(&fix.undo),
            steps: clipped(&fix.steps, max_steps, |step| snippet::render(step, self.dialect)),
        }
    }
}

/// The promised enums are separate types, so that the core's can change.
macro_rules! same_variants {
    ($name:ident: $($variant:ident),+) => {
        impl From<$name> for wire::$name {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant),+ }
            }
        }
    };
}

same_variants!(Severity: Error, Warning, Info);
same_variants!(Confidence: Certain, Likely, Possible);
same_variants!(Risk: Safe, Care, Downtime, Destructive);
same_variants!(Outcome: Destroys, Fails, Replaces, Unknown, InPlace, NoChanges);
