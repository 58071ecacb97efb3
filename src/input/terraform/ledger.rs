//! Builds a run from a log, which announces the planned changes and then each step of the apply.

use foldhash::{HashMap, HashSet};

use super::entry::resource_at;
use super::plan::{has_new, run_of};
use crate::model::{Action, Change, Completeness, Detail, Failure, FileText, Progress, ReplaceOrder, Role, Run};

/// What a summary line counts: creates, updates and deletes, with a replace as one create and one delete.
pub(super) type Totals = [u64; 3];

pub(super) const TARGETING_WARNING: &str = "Resource targeting is in effect";

#[derive(Default)]
pub(super) struct Ledger {
    entries: Vec<Entry>,
    /// By address, and whether it is the deposed copy.
    places: HashMap<(FileText, bool), usize>,
    pub(super) failures: Vec<Failure>,
    pub(super) totals: Option<Totals>,
    pub(super) applied: bool,
    /// The engine warned that it looked at only some resources.
    pub(super) targeted: bool,
}

struct Entry {
    change: Change,
    announced: bool,
    steps_done: usize,
    /// A step has begun and not ended.
    busy: bool,
}

/// A change with sides whose values are not known. `None` when `address` is not one.
pub(super) fn bare_change(address: &FileText, action: Action) -> Option<Change> {
    let mut side = Box::new(resource_at(address)?);
    let action = if side.role == Role::External { Action::Read } else { action };
    side.leftover = action == Action::DeleteLeftover;
    let mut change = Change::new(address.clone(), action);
    change.keeps_old_object = action == Action::Forget;
    change.old = (!matches!(action, Action::Create | Action::Import | Action::Read)).then(|| side.clone());
    change.new = has_new(action).then_some(side);
    Some(change)
}

impl Ledger {
    /// A plan that is printed twice, as by `plan` and then `apply`, counts once.
    pub(super) fn announce(&mut self, change: Change) {
        self.put(Entry { change, announced: true, steps_done: 0, busy: false });
    }

    fn put(&mut self, entry: Entry) -> usize {
        let key = (entry.change.address.clone(), entry.change.action == Action::DeleteLeftover);
        let at = *self.places.entry(key).or_insert(self.entries.len());
        match self.entries.get_mut(at) {
            Some(earlier) => *earlier = entry,
            None => self.entries.push(entry),
        }
        at
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.failures.is_empty() && self.totals.is_none()
    }

    /// Records that a create, update or delete has started, ended or failed.
    pub(super) fn step(&mut self, address: &FileText, step: Action, progress: Progress) {
        let Some(at) = self.place_of_step(address, step) else { return };
        let entry = &mut self.entries[at];
        let order = match (entry.change.action, step) {
            (Action::Create, Action::Delete | Action::DeleteLeftover) => Some(ReplaceOrder::CreateFirst),
            (Action::Delete, Action::Create) => Some(ReplaceOrder::DeleteFirst),
            _ => None,
        };
        if let Some(replace) = order.filter(|_| !entry.announced).and_then(|_| bare_change(address, Action::Replace)) {
            entry.change = Change { order, ..replace };
        }
        let change = &mut entry.change;
        if change.action == Action::Replace && change.order.is_none() {
            change.order =
                Some(if step == Action::Create { ReplaceOrder::CreateFirst } else { ReplaceOrder::DeleteFirst });
        }
        change.delete_ended |= step != Action::Create && progress == Progress::Done;
        entry.steps_done += usize::from(progress == Progress::Done);
        entry.busy = progress == Progress::Started;
        let half_done = progress == Progress::Done && change.action == Action::Replace && entry.steps_done < 2;
        change.progress = if half_done { Progress::Started } else { progress };
        self.applied = true;
    }

    /// The second half of a create-first replace deletes a deposed copy, but belongs to the live entry.
    fn place_of_step(&mut self, address: &FileText, step: Action) -> Option<usize> {
        let place = |deposed| self.places.get(&(address.clone(), deposed)).copied();
        // The line that ends a delete does not say whether the object was the deposed one.
        let ends_deposed = step == Action::Delete && place(true).is_some_and(|at| self.entries[at].busy);
        let deposed = step == Action::DeleteLeftover || ends_deposed;
        let known = place(deposed).or(place(!deposed));
        known.or_else(|| {
            let change = bare_change(address, step).filter(|change| change.action != Action::Read)?;
            Some(self.put(Entry { change, announced: false, steps_done: 0, busy: false }))
        })
    }

    /// A failed delete names no resource. When one error and one step are left over, they belong together.
    fn place_failures(&mut self) {
        for failure in &self.failures {
            let place = failure.resource.clone().and_then(|address| self.places.get(&(address, false)));
            if let Some(entry) = place.map(|&at| &mut self.entries[at]).filter(|entry| entry.busy) {
                (entry.change.progress, entry.busy) = (Progress::Failed, false);
            }
        }
        let named: HashSet<_> = self.failures.iter().filter_map(|f| f.resource.clone()).collect();
        let mut unended = self.entries.iter_mut().filter(|entry| {
            entry.busy || (entry.change.progress == Progress::Failed && !named.contains(&entry.change.address))
        });
        let mut unplaced =
            self.failures.iter_mut().filter(|failure| failure.resource.is_none() && failure.name.is_none());
        if let ((Some(entry), None), (Some(failure), None)) =
            ((unended.next(), unended.next()), (unplaced.next(), unplaced.next()))
        {
            failure.resource = Some(entry.change.address.clone());
            entry.change.progress = Progress::Failed;
        }
    }

    /// No run when the log shows neither a change nor a summary.
    pub(super) fn finish(mut self, detail: Detail) -> (Option<Run>, Vec<Failure>) {
        self.place_failures();
        let changes: Vec<Change> = self.entries.into_iter().map(|entry| entry.change).collect();
        let total =
            |actions: &[Action]| changes.iter().filter(|change| actions.contains(&change.action)).count() as u64;
        let kept = changes.iter().filter(|change| change.action == Action::Replace && change.keeps_old_object).count();
        let counted = [
            total(&[Action::Create, Action::Replace]),
            total(&[Action::Update]),
            total(&[Action::Delete, Action::DeleteLeftover, Action::Replace]) - kept as u64,
        ];
        let unfinished = |change: &Change| change.progress == Progress::Started;
        let completeness = match self.totals {
            _ if !self.failures.is_empty() => Completeness::Failed,
            Some(totals) if totals == counted && !self.targeted && !changes.iter().any(unfinished) => {
                Completeness::Complete
            }
            _ => Completeness::Partial,
        };
        let shows_run = !changes.is_empty() || self.totals.is_some();
        (shows_run.then(|| Run { applied: self.applied, completeness, ..run_of(changes, detail) }), self.failures)
    }
}
