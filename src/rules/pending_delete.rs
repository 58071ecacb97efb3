use foldhash::HashMap;

use super::hazard::{MAX_NAMED, listing};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Action, Completeness, Progress, Quote, Resource, Role, count, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let stored = facts.stack.state.iter().flat_map(|state| &state.resources).filter(|entry| entry.leftover);
    let mut copies: Vec<Vec<&Resource>> = Vec::new();
    let mut places = HashMap::default();
    let mut add = |entry, is_extra: bool| {
        let entry: &Resource = entry;
        let place = *places.entry(entry.address.clone()).or_insert(copies.len());
        match copies.get_mut(place) {
            Some(known) if is_extra => known.push(entry),
            Some(_) => {}
            None => copies.push(vec![entry]),
        }
    };
    stored.for_each(|entry| add(entry, true));
    let planned = facts.changes(Action::DeleteLeftover).filter(|(_, change)| change.progress != Progress::Done);
    planned.filter_map(|(_, change)| change.old.as_deref()).for_each(|entry| add(entry, facts.stack.state.is_none()));
    copies.iter().filter_map(|copies| report(facts, copies)).collect()
}

fn report(facts: &Facts<'_>, copies: &[&Resource]) -> Option<Finding> {
    let first = copies.first().filter(|first| first.role != Role::Provider)?;
    let run = facts.stack.run.as_ref();
    let is_complete = run.is_some_and(|run| run.completeness == Completeness::Complete);
    let is_hidden = run.is_some_and(|run| !run.shows_leftovers);
    let number = if copies.len() == 1 { say!("an old copy") } else { count(copies.len(), "old copy", "old copies") };
    let ids = copies.iter().filter_map(|copy| copy.id.as_ref()).take(MAX_NAMED).map(Quote::value);
    let finish = Fix::new(FixKind::ClearPending, Risk::Care, "Let the next run delete the old copy")
        .step(say!("Check that nothing still uses the old copy, and fix whatever made the last run fail."))
        .step(Command::Update)
        .caution("Deletes run last, so any other failure keeps them waiting. If the copy is gone already, a refresh drops its entry.");
    let finding = Finding::new(Severity::Warning, say!("the next run will delete {} of {}", number, first.quote()))
        .because("an earlier replace did not finish")
        .confidence(Confidence::Certain, "the state marks the copy for deletion")
        .outcome(is_complete.then_some(Outcome::Replaces))
        .about([first.quote()])
        .effect(is_hidden.then_some("This preview does not show that step; `--show-replacement-steps` does."))
        .why("A replace that creates first keeps the old object in the state until it is deleted. Such a state is valid.")
        .evidence(listing("Ids of the old copies", ids));
    Some(finding.fix(finish))
}
