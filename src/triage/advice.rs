//! Chooses, from the fixes of a card's findings, what to recommend.

use super::Card;
use crate::fix::{Fix, FixKind, Risk, Step};
use crate::model::say;
use crate::rules::{Finding, Outcome, Part};

impl Card {
    /// The recommended fix, then the alternatives. Like fixes of several findings become one.
    pub(crate) fn fixes(&self) -> Vec<Fix> {
        let Some(cause) = self.findings.first() else { return Vec::new() };
        // Avoiding a replace that loses something always comes before a way of forcing it through.
        let loses =
            self.findings.iter().any(|finding| finding.fixes.iter().any(|fix| fix.kind == FixKind::BackupFirst));
        let may_proceed = cause.part() == Part::Cause && !loses && self.outcome() != Some(Outcome::Destroys);
        let rank = |finding: &Finding, fix: &Fix| match finding.part() {
            _ if fix.kind == FixKind::NoneNeeded && finding.rule != cause.rule => 6,
            _ if fix.risk == Risk::Destructive => 5,
            Part::Insight if fix.risk < Risk::Downtime || may_proceed => 0,
            Part::Other if may_proceed && finding.outcome == Some(Outcome::Fails) => 1,
            _ if finding.rule == cause.rule => 2,
            Part::Accident | Part::Cause => 3,
            Part::Insight | Part::Other => 4,
        };
        let mut merged: Vec<Merged> = Vec::new();
        for (finding, fix) in
            self.findings.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix)))
        {
            match merged.iter_mut().find(|known| known.fix.kind == fix.kind) {
                Some(known) => known.add(finding, fix, rank(finding, fix)),
                None => {
                    merged.push(Merged { fix: fix.clone(), rule: finding.rule, rank: rank(finding, fix), others: 0 })
                }
            }
        }
        merged.sort_by_key(|merged| merged.rank);
        merged.into_iter().map(Merged::finish).collect()
    }
}

struct Merged {
    fix: Fix,
    rule: &'static str,
    rank: u8,
    /// How many further findings added their steps.
    others: usize,
}

impl Merged {
    /// A step that many findings repeat, such as a refresh, is among the first few of the fix.
    const SEARCHED_STEPS: usize = 16;

    fn add(&mut self, finding: &Finding, fix: &Fix, rank: u8) {
        if finding.rule != self.rule && rank < self.rank {
            *self = Self { fix: fix.clone(), rule: finding.rule, rank, others: 0 };
        } else if finding.rule == self.rule || finding.is_cause() {
            let known = |step: &Step| self.fix.steps.iter().take(Self::SEARCHED_STEPS).any(|known| known == step);
            let new: Vec<_> = fix.steps.iter().filter(|step| !known(step)).cloned().collect();
            // Edits go before the shared steps that end a fix, such as the run that applies them.
            let shared_tail =
                fix.steps.iter().rev().zip(self.fix.steps.iter().rev()).take_while(|(a, b)| a == b).count();
            let at = self.fix.steps.len() - shared_tail;
            self.others += usize::from(!new.is_empty());
            self.fix.risk = self.fix.risk.max(fix.risk);
            self.fix.steps.splice(at..at, new);
        }
    }

    fn finish(self) -> Fix {
        match self.others {
            0 => self.fix,
            others => Fix { title: say!("{}, and likewise for {} more", &self.fix.title, others), ..self.fix },
        }
    }
}
