//! Divides the parts of one unit into moments. A file that is added later takes the place of those that it outdates.

use super::agreement::{agree, changes_failed_resource, fit, stopped_midway};
use crate::sealed::input::part::{Part, PartRole};
use crate::sealed::input::read::says_nothing;
use crate::sealed::model::{Completeness, Resource, Run, State, StateFacts};

#[derive(Default)]
pub(super) struct Moments {
    pub(super) now: Vec<usize>,
    /// Oldest first.
    pub(super) earlier: Vec<Vec<usize>>,
    /// A new state outdated the last run, and no run has come since.
    pub(super) awaits_preview: bool,
}

/// What a new part outdates.
#[derive(Clone, Copy, Default)]
struct Outdated {
    runs: bool,
    /// Logs, and updates that stopped on an error.
    errors: bool,
    refreshes: bool,
    states: bool,
}

impl Moments {
    pub(super) fn of(members: &[usize], parts: &[Part]) -> Self {
        let is_moved = |at: usize| parts[at].file.placement.unit.is_some();
        let mut members = members.to_vec();
        members.sort_by_key(|&at| (is_moved(at), parts[at].drop()));
        let mut moments = Self::default();
        // Nothing has checked that moved parts agree with each other, so each comes by itself.
        for added in members.chunk_by(|&one, &next| parts[one].drop() == parts[next].drop() && !is_moved(next)) {
            moments.add(added, parts);
        }
        moments
    }

    pub(super) fn into_all(mut self) -> Vec<Vec<usize>> {
        self.earlier.push(self.now);
        self.earlier
    }

    fn add(&mut self, added: &[usize], parts: &[Part]) {
        let present: Vec<_> = self.now.iter().map(|&at| &parts[at]).collect();
        let outdated: Vec<_> = added.iter().map(|&at| outdated_by(&parts[at], &present)).collect();
        let mut kept = self.now.clone();
        kept.retain(|&at| !outdated.iter().any(|outdated| outdated.covers(&parts[at])));
        let has_run = |places: &[usize]| places.iter().any(|&at| parts[at].run().is_some());
        self.awaits_preview = (self.awaits_preview || has_run(&self.now)) && !has_run(&kept) && !has_run(added);
        if kept.len() < self.now.len() {
            self.earlier.push(std::mem::replace(&mut self.now, kept));
        }
        self.now.extend(added);
    }
}

impl Outdated {
    fn covers(self, part: &Part) -> bool {
        match part.role() {
            PartRole::Update if part.run().is_some_and(stopped_midway) => self.errors,
            PartRole::Preview | PartRole::Update => self.runs,
            PartRole::Log => self.errors,
            PartRole::Refresh => self.refreshes,
            PartRole::State => self.states,
            PartRole::Version | PartRole::Bundle => false,
        }
    }
}

fn outdated_by(new: &Part, present: &[&Part]) -> Outdated {
    if let Some(run) = new.run() {
        by_run(new, run, present)
    } else if let Some(refresh) = &new.reading.refresh {
        let mut earlier = present.iter().filter_map(|part| part.reading.refresh.as_ref());
        let shows_as_much = !refresh.may_hide_drift || earlier.all(|earlier| earlier.may_hide_drift);
        Outdated { refreshes: !new.is_partial() && shows_as_much, ..Outdated::default() }
    } else if let Some(state) = new.state() {
        by_state(state, present)
    } else {
        Outdated::default()
    }
}

fn by_run(new: &Part, run: &Run, present: &[&Part]) -> Outdated {
    let mut rivals = present.iter().filter(|part| part.run().is_some_and(|run| !stopped_midway(run)));
    if rivals.any(|rival| !agree(new, rival)) {
        return Outdated { runs: true, errors: true, ..Outdated::default() };
    }
    // A preview is often added to explain an error. It is past the error only if it no longer touches what failed.
    let failures = present.iter().flat_map(|part| &part.reading.failures);
    let mut failures = failures.filter(|failure| !says_nothing(&failure.message)).peekable();
    let leaves_them_alone =
        failures.peek().is_some() && failures.all(|failure| changes_failed_resource(run, failure) == Some(false));
    let is_past_the_errors = run.completeness == Completeness::Complete && (run.applied || leaves_them_alone);
    Outdated { errors: is_past_the_errors, ..Outdated::default() }
}

fn by_state(new: &State, present: &[&Part]) -> Outdated {
    let stored = present.iter().filter(|part| part.role() == PartRole::State).filter_map(|part| part.state());
    let Some(old) = stored.last().filter(|old| !have_same_entries(old, new)) else { return Outdated::default() };
    let run = present.iter().find_map(|part| part.run());
    // With nothing else to go by, the two states are compared with each other.
    if present.iter().all(|part| part.role() == PartRole::State) {
        return Outdated::default();
    }
    let corrects_a_slip = old.cut_off || run.is_some_and(|run| !run.applied && fit(new, run) > fit(old, run));
    Outdated { states: true, runs: !corrects_a_slip, errors: !corrects_a_slip, refreshes: !corrects_a_slip }
}

/// Whether a run would start from the same entries in both, as it would from an export and its checkpoint.
fn have_same_entries(one: &State, other: &State) -> bool {
    let is_same_entry = |(own, theirs): (&Resource, &Resource)| {
        own.address == theirs.address
            && own.id == theirs.id
            && own.provider == theirs.provider
            && own.dependencies == theirs.dependencies
            && own.parent() == theirs.parent()
            && own.inputs.lookup("version").and_then(|version| version.as_text())
                == theirs.inputs.lookup("version").and_then(|version| version.as_text())
    };
    let is_same_write = match (&one.engine, &other.engine) {
        (StateFacts::Pulumi(own), StateFacts::Pulumi(theirs)) => {
            own.written_at == theirs.written_at
                && own.magic == theirs.magic
                && own.pending.len() == theirs.pending.len()
        }
        (StateFacts::Terraform(own), StateFacts::Terraform(theirs)) => {
            own.serial.is_none() || theirs.serial.is_none() || own.serial == theirs.serial
        }
        _ => false,
    };
    is_same_write
        && one.resources.len() == other.resources.len()
        && one.resources.iter().zip(&other.resources).all(is_same_entry)
}
