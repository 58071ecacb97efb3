//! Builds a run from a log, which announces the planned changes and then each step of the apply.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::actions::{bare_change, run_of};
use super::gaps;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::{Action, Change, Completeness, Detail, Failure, FileText, Gap, Progress, ReplaceOrder, Run};

pub(super) const TARGETING_WARNING: &str = "Resource targeting is in effect";
/// A create and a delete.
const STEPS_OF_REPLACE: usize = 2;

/// What a summary line counts. A replace is one add and one destroy.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Totals {
    pub(super) add: u64,
    pub(super) change: u64,
    pub(super) destroy: u64,
}

impl Totals {
    fn of(changes: &[Change]) -> Self {
        let mut totals = Self::default();
        for change in changes {
            match change.action {
                Action::Create => totals.add += 1,
                Action::Update => totals.change += 1,
                Action::Delete | Action::DeleteLeftover => totals.destroy += 1,
                Action::Replace => {
                    totals.add += 1;
                    totals.destroy += u64::from(!change.keeps_old_object);
                }
                Action::Import | Action::Forget | Action::Read | Action::Keep => {}
            }
        }
        totals
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    tracked: Vec<TrackedChange>,
    /// Places in `tracked`, by address.
    live: HashMap<FileText, usize>,
    deposed: HashMap<FileText, usize>,
    pub(super) failures: Vec<Failure>,
    pub(super) totals: Option<Totals>,
    pub(super) applied: bool,
    /// The engine warned that it looked at only some resources.
    pub(super) targeted: bool,
}

struct TrackedChange {
    change: Change,
    /// The plan listed it. Otherwise, only its steps show what it is.
    announced: bool,
    steps_done: usize,
    /// A step has begun and not ended.
    busy: bool,
}

impl TrackedChange {
    fn add_step(&mut self, step: Action, progress: Progress) {
        if !self.announced {
            self.become_replace_if_both_halves(step);
        }
        let change = &mut self.change;
        if change.action == Action::Replace {
            let order = if step == Action::Create { ReplaceOrder::CreateFirst } else { ReplaceOrder::DeleteFirst };
            change.order.get_or_insert(order);
        }
        self.busy = progress == Progress::Started;
        change.progress = progress;
        if progress == Progress::Done {
            self.steps_done += 1;
            change.delete_ended |= step != Action::Create;
            if change.action == Action::Replace && self.steps_done < STEPS_OF_REPLACE {
                change.progress = Progress::Started;
            }
        }
    }

    fn become_replace_if_both_halves(&mut self, step: Action) {
        let order = match (self.change.action, step) {
            (Action::Create, Action::Delete | Action::DeleteLeftover) => ReplaceOrder::CreateFirst,
            (Action::Delete, Action::Create) => ReplaceOrder::DeleteFirst,
            _ => return,
        };
        if let Some(replace) = bare_change(&self.change.address, Action::Replace) {
            self.change = Change { order: Some(order), ..replace };
        }
    }
}

impl Ledger {
    /// A plan that is printed twice, as by `plan` and then `apply`, counts once.
    pub(super) fn announce(&mut self, change: Change) {
        self.track(TrackedChange { change, announced: true, steps_done: 0, busy: false });
    }

    fn track(&mut self, tracked: TrackedChange) -> usize {
        let places = if tracked.change.action == Action::DeleteLeftover { &mut self.deposed } else { &mut self.live };
        let at = *places.entry(tracked.change.address.clone()).or_insert(self.tracked.len());
        match self.tracked.get_mut(at) {
            Some(earlier) => *earlier = tracked,
            None => self.tracked.push(tracked),
        }
        at
    }

    /// Whether the log has a change or a summary.
    pub(super) fn shows_run(&self) -> bool {
        !self.tracked.is_empty() || self.totals.is_some()
    }

    /// Records that a create, update or delete has started, ended or failed.
    pub(super) fn step(&mut self, address: &FileText, step: Action, progress: Progress) {
        let Some(at) = self.place_of_step(address, step) else { return };
        self.tracked[at].add_step(step, progress);
        self.applied = true;
    }

    /// The second half of a create-first replace deletes a deposed copy, but belongs to the live entry.
    fn place_of_step(&mut self, address: &FileText, step: Action) -> Option<usize> {
        let live = self.live.get(address).copied();
        let deposed = self.deposed.get(address).copied();
        // The line that ends a delete does not say whether the object was the deposed one.
        let ends_deposed = step == Action::Delete && deposed.is_some_and(|at| self.tracked[at].busy);
        let known = if step == Action::DeleteLeftover || ends_deposed { deposed.or(live) } else { live.or(deposed) };
        if known.is_some() {
            return known;
        }
        let change = bare_change(address, step).filter(|change| change.action != Action::Read)?;
        Some(self.track(TrackedChange { change, announced: false, steps_done: 0, busy: false }))
    }

    fn fail_named_steps(&mut self) {
        for address in self.failures.iter().filter_map(|failure| failure.resource.as_ref()) {
            let Some(&at) = self.live.get(address) else { continue };
            let tracked = &mut self.tracked[at];
            if tracked.busy {
                tracked.change.progress = Progress::Failed;
                tracked.busy = false;
            }
        }
    }

    /// A failed delete names no resource. When one error and one step are left over, they belong together.
    fn pair_last_failure(&mut self) {
        let named: HashSet<_> = self.failures.iter().filter_map(|failure| failure.resource.clone()).collect();
        let lacks_error = |change: &Change| change.progress == Progress::Failed && !named.contains(&change.address);
        let steps = self.tracked.iter_mut().filter(|tracked| tracked.busy || lacks_error(&tracked.change));
        let failures = self.failures.iter_mut().filter(|failure| failure.resource.is_none() && failure.name.is_none());
        if let (Ok(tracked), Ok(failure)) = (steps.exactly_one(), failures.exactly_one()) {
            failure.resource = Some(tracked.change.address.clone());
            tracked.change.progress = Progress::Failed;
        }
    }

    /// `thin` says what the form leaves out about a change.
    pub(super) fn into_reading(mut self, detail: Detail, thin: Gap) -> Reading {
        self.fail_named_steps();
        self.pair_last_failure();
        let mut reading = Reading::default();
        if self.targeted {
            reading.gaps.push(gaps::targeted());
        }
        if self.shows_run() {
            let changes: Vec<Change> = self.tracked.drain(..).map(|tracked| tracked.change).collect();
            let completeness = self.completeness(&changes);
            let run = Run { applied: self.applied, completeness, ..run_of(changes, detail) };
            if !run.changes.is_empty() {
                reading.gaps.push(thin);
            }
            reading.run = Some(run);
        }
        Reading { failures: self.failures, ..reading }
    }

    fn completeness(&self, changes: &[Change]) -> Completeness {
        let totals_agree = self.totals == Some(Totals::of(changes));
        let all_ended = changes.iter().all(|change| change.progress != Progress::Started);
        if !self.failures.is_empty() {
            Completeness::Failed
        } else if totals_agree && all_ended && !self.targeted {
            Completeness::Complete
        } else {
            Completeness::Partial
        }
    }
}
