//! Chooses, from the fixes of a card's findings, what to recommend.

use std::ptr;

use foldhash::HashSet;

use super::Card;
use crate::diagnosis::{FixKind, Outcome, Risk, Severity};
use crate::sealed::fix::{Fix, Step};
use crate::sealed::model::say;
use crate::sealed::rules::{CardRole, Finding};

/// Where a fix stands among those of its card, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// Knows a deeper reason than the cause, or stops a loss that it is too late for the cause's own fix to stop.
    Overrides,
    /// Lets a change that may well be meant go through.
    ClearsTheWay,
    AvoidsTheCause,
    AvoidsAnotherCause,
    SideIssue,
    Destructive,
    /// Says only that a finding beside the cause needs nothing.
    NothingToDo,
}

/// What the ranking needs to know of a card.
struct Situation<'a> {
    cause: &'a Finding,
    /// The replace may be meant and loses nothing, so making it succeed comes before avoiding it.
    may_proceed: bool,
    /// The old object is gone already.
    is_too_late: bool,
}

/// A fix, with the rule that offers it.
#[derive(Clone)]
pub(crate) struct Advice<'a> {
    pub(crate) rule: &'a str,
    pub(crate) fix: Fix,
    /// It is the recommended fix, or deals with something that the recommended one leaves.
    pub(crate) is_needed: bool,
    pub(super) answers: Vec<&'a Finding>,
}

impl Card {
    /// For the findings that are not meant, best first. Like fixes of several findings become one.
    pub(super) fn ranked_advice(&self) -> Vec<Advice<'_>> {
        let Some(situation) = Situation::of(self) else { return Vec::new() };
        let is_error = self.severity() == Severity::Error;
        let mut merged: Vec<MergedFix<'_>> = Vec::new();
        for finding in self.findings.iter().filter(|finding| !finding.is_meant) {
            for (place, fix) in finding.fixes.iter().enumerate() {
                let only_points_at_the_cause = finding.root.is_some() && fix.steps.is_empty();
                // That one finding needs nothing is no way out of another's error.
                let is_beside_the_point = is_error && fix.kind == FixKind::NoneNeeded && !finding.is_cause();
                if only_points_at_the_cause || is_beside_the_point {
                    continue;
                }
                // Two fixes of one kind in one finding are alternatives.
                let alternative = finding.fixes[..place].iter().filter(|other| are_of_a_kind(other, fix)).count();
                let mut like = merged.iter_mut().filter(|known| known.is_like(finding, fix));
                if let Some(known) = like.nth(alternative) {
                    known.add(finding, fix);
                } else {
                    let standing = situation.standing(finding, fix);
                    merged.push(MergedFix {
                        fix: fix.clone(),
                        finding,
                        answers: vec![finding],
                        standing,
                        place,
                        others: 0,
                    });
                }
            }
        }
        // To clear one obstacle is no use while another calls for avoiding the change.
        merged.sort_by_key(|merged| {
            let goes_ahead = merged.standing == Standing::ClearsTheWay && merged.fix.kind.lets_removal_run();
            (merged.standing, merged.place, goes_ahead)
        });
        let Some(recommended) = merged.first_mut() else { return Vec::new() };
        let course = recommended.fix.kind;
        // A hazard's way of avoiding the change is that of its cause.
        if course.avoids_removal() && !recommended.finding.is_cause() && !recommended.finding.is_in_state() {
            let offers_it = |finding: &&Finding| finding.fixes.iter().any(|fix| fix.kind == course);
            recommended.answers.extend(self.findings.iter().filter(|found| found.is_first_cause()).filter(offers_it));
        }
        let mut answered = HashSet::default();

        let mut fixes: Vec<Advice<'_>> = Vec::new();
        let mut offered: Vec<(FixKind, &str)> = Vec::new();
        for mut next in merged {
            let (kind, rule) = (next.fix.kind, &*next.finding.rule);
            // Rules often give the same way out, each in its own words. Two causes each need their own.
            let is_repeat = offered.iter().any(|&(offered, by)| offered == kind && by != rule);
            let is_own_way_out = next.fix.is_branch || (next.finding.is_cause() && kind != FixKind::RevertInput);
            offered.push((kind, rule));
            let is_open = !answered.contains(&ptr::from_ref(next.finding));
            let completes_it = next.fix.is_rest && matches!(course, FixKind::Alias | FixKind::MovedBlock);
            let is_needed = fixes.is_empty() || completes_it || (is_open && next.is_needed_beside(course));
            if is_needed {
                answered.extend(next.answers.iter().copied().map(ptr::from_ref));
            }
            let (answers, fix) = (std::mem::take(&mut next.answers), next.finish());
            let is_said = fixes.iter().any(|said| said.fix.title == fix.title && said.fix.steps == fix.steps);
            if is_needed || !is_repeat || (is_own_way_out && !is_said) {
                fixes.push(Advice { rule, is_needed, answers, fix });
            }
        }
        fixes
    }
}

fn are_of_a_kind(one: &Fix, other: &Fix) -> bool {
    one.kind == other.kind && one.is_branch == other.is_branch && one.is_rest == other.is_rest
}

impl<'a> Situation<'a> {
    fn of(card: &'a Card) -> Option<Self> {
        let cause = card.findings.iter().find(|finding| !finding.is_meant)?;
        let mut fixes = card.findings.iter().flat_map(|finding| &finding.fixes);
        let loses = card.outcome() == Some(Outcome::Destroys) || fixes.any(|fix| fix.kind == FixKind::BackupFirst);
        let is_accident = card.findings.iter().any(|finding| finding.role() == CardRole::Accident);
        let may_follow_from_a_rename =
            cause.fixes.first().is_some_and(|fix| matches!(fix.kind, FixKind::Alias | FixKind::MovedBlock));
        Some(Self {
            cause,
            may_proceed: cause.role() == CardRole::Cause && !loses && !is_accident && !may_follow_from_a_rename,
            is_too_late: cause.fixes.first().is_some_and(|fix| fix.kind == FixKind::NoneNeeded),
        })
    }

    fn standing(&self, finding: &Finding, fix: &Fix) -> Standing {
        let role = finding.role();
        let is_of_the_cause = finding.rule == self.cause.rule;
        if fix.kind == FixKind::NoneNeeded && !is_of_the_cause && !self.saves_what_is_left(finding, fix) {
            Standing::NothingToDo
        } else if fix.risk == Risk::Destructive || fix.kind == FixKind::Migrate {
            Standing::Destructive
        } else if self.saves_what_is_left(finding, fix) || self.knows_better(finding, fix) {
            Standing::Overrides
        } else if role == CardRole::Other && self.stands_in_the_way(finding) {
            Standing::ClearsTheWay
        } else if is_of_the_cause {
            Standing::AvoidsTheCause
        } else if role.is_cause() {
            Standing::AvoidsAnotherCause
        } else {
            Standing::SideIssue
        }
    }

    fn saves_what_is_left(&self, finding: &Finding, fix: &Fix) -> bool {
        let reports_a_loss = finding.role() == CardRole::Other && finding.outcome == Some(Outcome::Destroys);
        self.is_too_late && reports_a_loss && fix.risk < Risk::Destructive
    }

    fn knows_better(&self, finding: &Finding, fix: &Fix) -> bool {
        finding.role() == CardRole::Insight && (fix.risk < Risk::Downtime || self.may_proceed)
    }

    fn stands_in_the_way(&self, finding: &Finding) -> bool {
        let stops_a_replace = self.may_proceed && finding.outcome == Some(Outcome::Fails);
        let concerns_a_removal = self.cause.role() == CardRole::Removal && finding.is_hazard();
        stops_a_replace || concerns_a_removal
    }
}

/// The fixes of one kind that the findings of one rule offer.
struct MergedFix<'a> {
    fix: Fix,
    /// The first finding that offered it, and its place among that one's fixes.
    finding: &'a Finding,
    place: usize,
    standing: Standing,
    answers: Vec<&'a Finding>,
    /// How many further findings added their steps.
    others: usize,
}

impl<'a> MergedFix<'a> {
    /// A step that many findings repeat, such as a backup, is among the first few of the fix.
    const SEARCHED_STEPS: usize = 16;

    fn is_like(&self, finding: &Finding, fix: &Fix) -> bool {
        are_of_a_kind(&self.fix, fix) && self.finding.rule == finding.rule
    }

    /// Whether its finding still stands once the card's recommended fix, of the kind `course`, is done.
    fn is_needed_beside(&self, course: FixKind) -> bool {
        let Self { fix, finding, .. } = self;
        let changes_something = !matches!(fix.kind, FixKind::NoneNeeded | FixKind::RecheckFiles);
        if self.place > 0 || !changes_something || fix.risk == Risk::Destructive || finding.severity == Severity::Info {
            return false;
        }
        let is_further_cause = course.avoids_removal() && finding.is_first_cause() && fix.kind.avoids_removal();
        let is_further_obstacle = course.lets_removal_run() && self.standing == Standing::ClearsTheWay;
        finding.is_in_state() || is_further_cause || is_further_obstacle
    }

    fn add(&mut self, finding: &'a Finding, fix: &Fix) {
        self.answers.push(finding);
        // A route's order is all that makes it safe, so the first one stands for the others.
        if fix.kind == FixKind::Migrate {
            self.others += usize::from(fix.title != self.fix.title);
            return;
        }
        let steps = &self.fix.steps;
        // Edits go before the shared steps that end a fix, such as the run that applies them.
        let shared_tail = fix.steps.iter().rev().zip(steps.iter().rev()).take_while(|(a, b)| a == b).count();
        let is_known = |step: &Step| steps.iter().take(Self::SEARCHED_STEPS).any(|known| known == step);
        let own = &fix.steps[..fix.steps.len() - shared_tail];
        let new: Vec<_> = own.iter().filter(|step| !is_known(step)).cloned().collect();
        if !new.is_empty() {
            self.others += 1;
        }
        // The caution gives the reason for the risk.
        if fix.risk > self.fix.risk {
            self.fix.risk = fix.risk;
            if self.fix.caution != fix.caution {
                self.fix.caution = std::mem::take(&mut self.fix.caution).then(&fix.caution);
            }
        }
        let at = self.fix.steps.len() - shared_tail;
        self.fix.steps.splice(at..at, new);
    }

    fn finish(self) -> Fix {
        let mut fix = self.fix;
        if self.others == 0 {
            return fix;
        }
        fix.title = say!("{}, and likewise for {} more", fix.title, self.others);
        if !fix.expect.is_empty() {
            fix.expect = fix.expect.then("The same goes for the others.");
        }
        // Added again, so that neighbours that are one edit become one step.
        let steps = std::mem::take(&mut fix.steps);
        fix.steps(steps)
    }
}
