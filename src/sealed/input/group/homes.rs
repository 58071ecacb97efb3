//! The stack and project that a Pulumi file is from.

use crate::sealed::input::read::{SOME_PROJECT, SOME_STACK};
use crate::sealed::input::reading::Reading;
use crate::sealed::model::pulumi::{STACK_TYPE, Urn};
use crate::sealed::model::{Action, Completeness};

/// A run that renames its project has two; more than a few can only be damage.
const MAX_HOMES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Home<'a> {
    pub(super) stack: &'a str,
    /// Text does not always show it.
    pub(super) project: Option<&'a str>,
}

/// The one that the program now names comes first.
pub(super) fn homes(reading: &Reading) -> Vec<Home<'_>> {
    let mut found = FoundHomes::default();
    if let Some(run) = &reading.run {
        let steps = || run.unlisted.iter().chain(&run.changes);
        let new_sides = steps().filter_map(|step| step.new.as_deref());
        for side in new_sides.chain(steps().filter_map(|step| step.old.as_deref())) {
            found.add(&side.address);
        }
    }
    // An import checks that all of a state's URNs are of one stack, so its ends speak for it.
    if let Some(state) = &reading.state
        && let (Some(first), Some(last)) = (state.resources.first(), state.resources.last())
    {
        found.add(&first.address);
        found.add(&last.address);
    }
    if let Some(refresh) = &reading.refresh {
        for drift in &refresh.drifts {
            found.add(&drift.stored.address);
        }
    }
    for address in reading.failures.iter().filter_map(|failure| failure.resource.as_ref()) {
        found.add(address);
    }
    if let Some(address) = &reading.any_urn {
        found.add(address);
    }
    found.homes
}

#[derive(Default)]
struct FoundHomes<'a> {
    homes: Vec<Home<'a>>,
    /// The latest URN up to its type. Nearly every next one starts alike, and need not be parsed.
    last_prefix: Option<&'a str>,
}

impl<'a> FoundHomes<'a> {
    fn add(&mut self, address: &'a str) {
        if self.last_prefix.is_some_and(|prefix| address.starts_with(prefix)) {
            return;
        }
        let Some(urn) = Urn::parse(address).filter(|urn| urn.stack != SOME_STACK) else { return };
        let prefix_length = "urn:pulumi:".len() + urn.stack.len() + "::".len() + urn.project.len() + "::".len();
        self.last_prefix = address.get(..prefix_length);
        let project = if urn.project == SOME_PROJECT { None } else { Some(urn.project) };
        let home = Home { stack: urn.stack, project };
        if self.homes.len() < MAX_HOMES && !self.homes.contains(&home) {
            self.homes.push(home);
        }
    }
}

/// A run that creates its root and stops early has not reached the deletes that would show the old project.
pub(super) fn may_rename_project(reading: &Reading) -> bool {
    let Some(run) = &reading.run else { return false };
    let mut creates = run.changes.iter().filter(|change| change.action == Action::Create);
    run.completeness != Completeness::Complete
        && creates.any(|change| change.resource().is_some_and(|new| new.kind == STACK_TYPE))
}
