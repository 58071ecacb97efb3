use super::{Confidence, Finding, Severity};
use crate::analysis::Facts;
use crate::catalog::stored_data;
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Action, Resource, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let entries = facts.stack.state.iter().flat_map(|state| &state.resources);
    let pending =
        entries.filter(|entry| !entry.leftover && entry.pulumi().is_some_and(|facts| facts.pending_replacement));
    pending.map(|entry| report(facts, entry)).collect()
}

fn report(facts: &Facts<'_>, entry: &Resource) -> Finding {
    let is_dropped = facts.inventory.change(&entry.address).is_some_and(|change| change.action == Action::Delete);
    let data = stored_data(&entry.kind).map(|data| say!("It was deleted along with {}.", data.holds));
    let fix = match is_dropped {
        true => Fix::new(FixKind::NoneNeeded, Risk::Safe, "Nothing to do: the next update only drops its entry"),
        false => Fix::new(FixKind::ClearPending, Risk::Care, say!("Create {} again", entry.quote()))
            .step(say!("Fix whatever made the last run fail; its log has the error."))
            .step(Command::Update)
            .caution("Undoing the change in the code does not bring the old object back. Before Pulumi 3.122 it also leaves the object missing."),
    };
    Finding::new(
        if is_dropped { Severity::Info } else { Severity::Warning },
        say!("{} does not exist at present", entry.quote()),
    )
    .because("an earlier run deleted it and did not create its replacement")
    .confidence(Confidence::Certain, "the state marks it as awaiting its replacement")
    .about([entry.quote()])
    .effect(
        (!is_dropped).then_some("It stays missing until an update creates it, which the preview shows as a replace."),
    )
    .effect(data)
    .why("A replace that deletes first keeps the entry in the state until the create succeeds.")
    .fix(fix)
}
