//! Divides the parts of one unit into moments. A file that is added later takes the place of those that it outdates.

use foldhash::HashSet;

use super::agreement::{agree, changes_failed_resource, fit, stopped_midway};
use super::gather::Sorter;
use crate::sealed::input::part::{Part, PartRole};
use crate::sealed::input::read::says_nothing;
use crate::sealed::model::{Action, Completeness, Resource, Run, State, StateFacts};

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
    pub(super) fn of(members: &[usize], sorter: &Sorter<'_>) -> Self {
        let parts = sorter.parts;
        let is_moved = |at: usize| parts[at].file.placement.unit.is_some();
        let mut members = members.to_vec();
        members.sort_by_key(|&at| (is_moved(at), parts[at].drop()));
        let mut moments = Self::default();
        // Nothing has checked that moved parts agree with each other, so each comes by itself.
        for added in members.chunk_by(|&one, &next| parts[one].drop() == parts[next].drop() && !is_moved(next)) {
            moments.add(added, sorter);
        }
        moments
    }

    pub(super) fn into_all(mut self) -> Vec<Vec<usize>> {
        self.earlier.push(self.now);
        self.earlier
    }

    fn add(&mut self, added: &[usize], sorter: &Sorter<'_>) {
        let parts = sorter.parts;
        let present: Vec<_> = self.now.iter().map(|&at| &parts[at]).collect();
        let proven = added.iter().filter(|&&at| sorter.is_surely_of(at, &self.now));
        let outdated: Vec<_> = proven.map(|&at| outdated_by(&parts[at], &present)).collect();
        self.retire(parts, |at| outdated.iter().any(|outdated| outdated.covers(&parts[at])));
        self.now.extend(added);
        if added.iter().any(|&at| parts[at].run().is_some()) {
            self.awaits_preview = false;
        }

        // However the files were given, a state can show by itself that it is newer than the preview.
        let previews = || self.now.iter().filter_map(|&at| parts[at].run()).filter(|run| !run.applied);
        let is_newer = |&at: &usize| {
            let state = if parts[at].role() == PartRole::State { parts[at].state() } else { None };
            state.is_some_and(|state| previews().any(|run| has_made_a_move_of(state, run)))
        };
        if let Some(place) = self.now.iter().position(is_newer) {
            let newer = self.now.remove(place);
            self.retire(parts, |at| parts[at].role() != PartRole::Version);
            self.now.push(newer);
        }
    }

    /// Ends the present moment if any of its parts is outdated. The others go on into the next.
    fn retire(&mut self, parts: &[Part], is_outdated: impl Fn(usize) -> bool) {
        let (outdated, kept): (Vec<_>, Vec<_>) = self.now.iter().partition(|&&at| is_outdated(at));
        if outdated.is_empty() {
            return;
        }
        let has_run = |places: &[usize]| places.iter().any(|&at| parts[at].run().is_some());
        self.awaits_preview |= has_run(&outdated) && !has_run(&kept);
        self.earlier.push(std::mem::replace(&mut self.now, kept));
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
    let mut stored = present.iter().filter(|part| part.role() == PartRole::State).filter_map(|part| part.state());
    let Some(old) = stored.next_back().filter(|old| !have_same_entries(old, new)) else { return Outdated::default() };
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

/// Whether the state has an object that the run deletes, and only under an address that the run creates.
fn has_made_a_move_of(state: &State, run: &Run) -> bool {
    let with_action = |action| run.changes.iter().filter(move |change| change.action == action);
    let created: HashSet<_> = with_action(Action::Create).map(|change| &change.address).collect();
    if created.is_empty() {
        return false;
    }
    let arrived = state.resources.iter().filter(|entry| created.contains(&entry.address));
    let arrived_ids: HashSet<_> = arrived.filter_map(|entry| entry.id.as_ref()).collect();
    let deleted = with_action(Action::Delete).filter_map(|change| change.old.as_deref());
    let mut moved = deleted.filter(|old| old.id.as_ref().is_some_and(|id| arrived_ids.contains(id)));
    moved.next().is_some_and(|old| state.resources.iter().all(|entry| entry.address != old.address))
}
