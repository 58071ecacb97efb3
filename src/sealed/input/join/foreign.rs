//! Sets aside the files of another engine or another stack.

use super::mismatch::leave_out;
use super::part::{FilePart, best};
use super::terraform::unrelated_states;
use crate::sealed::input::read::{SOME_PROJECT, SOME_STACK};
use crate::sealed::input::reading::Reading;
use crate::sealed::model::pulumi::{STACK_TYPE, Urn};
use crate::sealed::model::{
    Action, Completeness, Detail, Engine, FileText, Mismatch, Quote, Sentence, StateFacts, say,
};

/// A run that renames its project has two; more than a few can only be damage.
const MAX_HOMES: usize = 4;
/// Bounds the work when there are many states.
const MAX_STORED_HOMES: usize = 16;

/// Where a file's resources live.
#[derive(Clone, PartialEq)]
enum Home {
    Pulumi { stack: FileText, project: FileText },
    Terraform { lineage: FileText },
}

impl Home {
    fn is_same_stack(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pulumi { stack, .. }, Self::Pulumi { stack: other, .. }) => stack == other,
            _ => self == other,
        }
    }

    /// A project that text does not show may be any.
    fn is_same_stack_and_project(&self, other: &Self) -> bool {
        let lacks_project = |home: &Self| matches!(home, Self::Pulumi { project, .. } if project == SOME_PROJECT);
        self == other || (self.is_same_stack(other) && (lacks_project(self) || lacks_project(other)))
    }
}

pub(super) fn set_aside(parts: &mut [FilePart]) -> Vec<Mismatch> {
    let mut mismatches = Vec::new();
    if parts.len() > 1 {
        other_engines(parts, &mut mismatches);
        other_stacks(parts, &mut mismatches);
        unrelated_states(parts, &mut mismatches);
    }
    mismatches
}

fn other_engines(parts: &mut [FilePart], mismatches: &mut Vec<Mismatch>) {
    let rank = |_, part: &FilePart| {
        part.reading.engine?;
        Some((part.drop, part.has_run_or_refresh(), part.has_state()))
    };
    let Some(anchor) = best(parts, rank) else { return };
    let clauses = parts.iter().map(|part| engine_difference(part, &parts[anchor])).collect();
    leave_out(parts, anchor, clauses, mismatches);
}

fn engine_difference(part: &FilePart, anchor: &FilePart) -> Option<Sentence> {
    match (part.reading.engine?, anchor.reading.engine?) {
        (Engine::Pulumi, Engine::Pulumi) => None,
        (Engine::Terraform | Engine::OpenTofu, Engine::Terraform | Engine::OpenTofu) => None,
        (own, other) => Some(say!("{} is from {} and {} from {}", &part.file, own.name(), &anchor.file, other.name())),
    }
}

fn other_stacks(parts: &mut [FilePart], mismatches: &mut Vec<Mismatch>) {
    let homes: Vec<_> = parts.iter().map(|part| homes(&part.reading)).collect();
    let Some(anchor) = stack_anchor(parts, &homes) else { return };
    let fits =
        if may_rename_project(&parts[anchor].reading) { Home::is_same_stack } else { Home::is_same_stack_and_project };
    let mut clauses = Vec::new();
    for (part, own) in parts.iter().zip(&homes) {
        if own.is_empty() || any_fit(own, &homes[anchor], fits) {
            clauses.push(None);
        } else {
            clauses.push(Some(home_difference(&part.file, &own[0], &parts[anchor].file, &homes[anchor][0])));
        }
    }
    leave_out(parts, anchor, clauses, mismatches);
}

/// The part whose stack is diagnosed. It has at least one home.
fn stack_anchor(parts: &[FilePart], homes: &[Vec<Home>]) -> Option<usize> {
    let homes_of_states = parts.iter().zip(homes).filter(|(part, _)| part.has_state()).flat_map(|(_, homes)| homes);
    let stored: Vec<_> = homes_of_states.take(MAX_STORED_HOMES).cloned().collect();
    best(parts, |at, part| {
        if homes[at].is_empty() {
            return None;
        }
        let its_state_is_given = any_fit(&homes[at], &stored, Home::is_same_stack_and_project);
        let has_json_run = part.reading.run.as_ref().is_some_and(|run| run.detail != Detail::Text);
        Some((part.has_run_or_refresh(), part.drop, its_state_is_given, has_json_run, part.has_state()))
    })
}

fn any_fit(some: &[Home], others: &[Home], fits: fn(&Home, &Home) -> bool) -> bool {
    some.iter().any(|one| others.iter().any(|other| fits(one, other)))
}

fn home_difference(file: &Quote, home: &Home, other_file: &Quote, other: &Home) -> Sentence {
    let (Home::Pulumi { stack, project }, Home::Pulumi { stack: other_stack, project: other_project }) = (home, other)
    else {
        return say!("{} and {} are states of different lineages", file, other_file);
    };
    let (what, own, theirs) =
        if stack == other_stack { ("project", project, other_project) } else { ("stack", stack, other_stack) };
    say!("{} is from {} {} and {} from {}", file, what, Quote::name(own), other_file, Quote::name(theirs))
}

fn homes(reading: &Reading) -> Vec<Home> {
    match reading.state.as_ref().map(|state| &state.engine) {
        Some(StateFacts::Terraform(facts)) => match &facts.lineage {
            Some(lineage) => vec![Home::Terraform { lineage: lineage.clone() }],
            None => Vec::new(),
        },
        Some(StateFacts::Pulumi(_)) | None => pulumi_homes(reading),
    }
}

fn pulumi_homes(reading: &Reading) -> Vec<Home> {
    let mut found = FoundHomes::default();
    // An import checks that all of a state's URNs are of one stack, so its ends speak for it.
    if let Some(state) = &reading.state
        && let (Some(first), Some(last)) = (state.resources.first(), state.resources.last())
    {
        found.add(&first.address);
        found.add(&last.address);
    }
    if let Some(run) = &reading.run {
        for change in run.unlisted.iter().chain(&run.changes) {
            for side in change.new.iter().chain(&change.old) {
                found.add(&side.address);
            }
        }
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
    homes: Vec<Home>,
    /// The latest URN up to its type. Nearly every next one starts alike, and need not be parsed.
    last_prefix: Option<&'a str>,
}

impl<'a> FoundHomes<'a> {
    fn add(&mut self, address: &'a FileText) {
        if self.last_prefix.is_some_and(|prefix| address.starts_with(prefix)) {
            return;
        }
        let Some(urn) = Urn::parse(address).filter(|urn| urn.stack != SOME_STACK) else { return };
        let prefix_length = "urn:pulumi:".len() + urn.stack.len() + "::".len() + urn.project.len() + "::".len();
        self.last_prefix = address.get(..prefix_length);
        let home = Home::Pulumi { stack: address.share(urn.stack), project: address.share(urn.project) };
        if self.homes.len() < MAX_HOMES && !self.homes.contains(&home) {
            self.homes.push(home);
        }
    }
}

/// A run that creates its root and stops early has not reached the deletes that would show the old project.
fn may_rename_project(reading: &Reading) -> bool {
    let Some(run) = &reading.run else { return false };
    let mut creates = run.changes.iter().filter(|change| change.action == Action::Create);
    run.completeness != Completeness::Complete
        && creates.any(|change| change.resource().is_some_and(|new| new.kind == STACK_TYPE))
}
