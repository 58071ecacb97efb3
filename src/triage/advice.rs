//! Chooses, from the fixes of a card's findings, what to recommend.

use super::Card;
use crate::fix::{Fix, FixKind, Risk, Step};
use crate::model::say;
use crate::rules::{CardRole, Finding, Outcome, Severity};
use crate::sort::Sort;

impl Card {
    /// The recommended fix, then the alternatives. Like fixes of several findings become one.
    pub(crate) fn fixes(&self) -> Vec<Fix> {
        let Some(cause) = self.findings.first() else { return Vec::new() };
        // Avoiding a replace that loses something always comes before a way of forcing it through.
        let loses =
            self.findings.iter().any(|finding| finding.fixes.iter().any(|fix| fix.kind == FixKind::BackupFirst));
        let is_accident = self.findings.iter().any(|finding| finding.role() == CardRole::Accident);
        let may_proceed =
            cause.role() == CardRole::Cause && !loses && !is_accident && self.outcome() != Some(Outcome::Destroys);
        let is_spent = cause.fixes.first().is_some_and(|fix| fix.kind == FixKind::NoneNeeded);
        let rank = |finding: &Finding, fix: &Fix| match finding.role() {
            CardRole::Other
                if is_spent && finding.outcome == Some(Outcome::Destroys) && fix.risk < Risk::Destructive =>
            {
                0
            }
            _ if fix.kind == FixKind::NoneNeeded && finding.rule != cause.rule => 6,
            _ if fix.risk == Risk::Destructive => 5,
            CardRole::Insight if fix.risk < Risk::Downtime || may_proceed => 0,
            CardRole::Other if may_proceed && finding.outcome == Some(Outcome::Fails) => 1,
            CardRole::Other
                if cause.role() == CardRole::Removal
                    && finding.outcome.is_some_and(|outcome| outcome <= Outcome::Fails) =>
            {
                1
            }
            _ if finding.rule == cause.rule => 2,
            CardRole::Accident | CardRole::Cause | CardRole::Removal => 3,
            CardRole::Insight | CardRole::Other => 4,
        };
        let mut merged: Vec<Merged> = Vec::new();
        // What only follows the cause has a fix that points at the cause's, and no steps.
        let offered =
            self.findings.iter().flat_map(|finding| finding.fixes.iter().enumerate().map(move |fix| (finding, fix)));
        let offered = offered.filter(|(finding, (_, fix))| finding.root.is_none() || !fix.steps.is_empty());
        // That one finding needs nothing is no way out of another's error.
        let is_error = self.severity() == Severity::Error;
        let is_beside_the_point =
            |finding: &Finding, fix: &Fix| is_error && fix.kind == FixKind::NoneNeeded && !finding.is_cause();
        for (finding, (place, fix)) in offered.filter(|(finding, (_, fix))| !is_beside_the_point(finding, fix)) {
            // Two fixes of one kind in one finding are alternatives.
            let earlier = finding.fixes.iter().take(place).filter(|other| other.kind == fix.kind).count();
            match merged
                .iter_mut()
                .filter(|known| known.fix.kind == fix.kind && known.rule == finding.rule)
                .nth(earlier)
            {
                Some(known) => known.add(fix),
                None => merged.push(Merged {
                    fix: fix.clone(),
                    rule: finding.rule,
                    rank: (rank(finding, fix), place),
                    others: 0,
                }),
            }
        }
        merged.order_by_key(|merged| merged.rank);
        // Rules often give the same way out, each in its own words.
        let is_cause = |rule: &str| self.findings.iter().any(|finding| finding.rule == rule && finding.is_cause());
        let mut offered = Vec::new();
        merged.retain(|other| {
            let is_repeat = offered.iter().any(|&(kind, rule)| kind == other.fix.kind && rule != other.rule);
            offered.push((other.fix.kind, other.rule));
            !is_repeat || is_cause(other.rule) && other.fix.kind != FixKind::RevertInput
        });
        merged.into_iter().map(Merged::finish).collect()
    }
}

/// The fixes of one kind that the findings of one rule offer.
struct Merged {
    fix: Fix,
    rule: &'static str,
    rank: (u8, usize),
    /// How many further findings added their steps.
    others: usize,
}

impl Merged {
    /// A step that many findings repeat, such as a backup, is among the first few of the fix.
    const SEARCHED_STEPS: usize = 16;

    fn add(&mut self, fix: &Fix) {
        let steps = &self.fix.steps;
        // Edits go before the shared steps that end a fix, such as the run that applies them.
        let shared_tail = fix.steps.iter().rev().zip(steps.iter().rev()).take_while(|(a, b)| a == b).count();
        let is_known = |step: &&Step| steps.iter().take(Self::SEARCHED_STEPS).any(|known| known == *step);
        let own = &fix.steps[..fix.steps.len() - shared_tail];
        let new: Vec<_> = own.iter().filter(|step| !is_known(step)).cloned().collect();
        self.others += usize::from(!new.is_empty());
        self.fix.risk = self.fix.risk.max(fix.risk);
        let at = self.fix.steps.len() - shared_tail;
        self.fix.steps.splice(at..at, new);
    }

    fn finish(self) -> Fix {
        if self.others == 0 {
            return self.fix;
        }
        let Fix { kind, title, risk, caution, steps, expect, undo } = self.fix;
        let likewise = (!expect.is_empty()).then_some("The same goes for the others.");
        let merged = Fix::new(kind, risk, say!("{}, and likewise for {} more", title, self.others));
        merged.steps(steps).caution(caution).expect(expect.then(likewise)).undo(undo)
    }
}
