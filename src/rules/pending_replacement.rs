use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::naming::compare_names;
use crate::catalog::stored_data;
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::{Action, Likeness, ReplaceOrder, Resource, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let pending = facts.inventory.entries().iter().filter(|entry| entry.awaits_replacement());
    pending.map(|entry| if deletes_it_again(facts, entry) { lost_again(entry) } else { report(facts, entry) }).collect()
}

/// A replace that creates first ends by deleting the old id, which the new object has too when its name is the same.
fn deletes_it_again(facts: &Facts<'_>, entry: &Resource) -> bool {
    let change =
        facts.inventory.change(&entry.address).filter(|change| change.order == Some(ReplaceOrder::CreateFirst));
    let new = change.and_then(|change| change.new.as_deref());
    new.is_some_and(|new| compare_names(entry, new) == Likeness::Same)
}

fn lost_again(entry: &Resource) -> Finding {
    Finding::new(Severity::Error, say!("Do not apply this: {} would be created and then deleted again", entry.quote()))
        .because("an earlier run deleted it, and this replace ends by deleting its old id")
        .confidence(Confidence::Likely, "Pulumi 3.125 does so, and the new object has the name of the old one")
        .outcome(Outcome::Destroys)
        .about([entry.quote()])
        .effect("It does not exist at present. The run reports success, and it is still missing afterwards.")
        .why("The state marks it as awaiting its replacement, but this time nothing asks to delete first.")
        .fix(
            Fix::new(
                FixKind::DeleteBeforeReplace,
                Risk::Care,
                say!("Finish the replace of {} in the order in which it began", entry.quote()),
            )
            .step(Step::option(entry, ResourceOption::DeleteBeforeReplace))
            .caution("What it held does not come back.")
            .expect("The preview still replaces it, and the update only creates it."),
        )
}

fn report(facts: &Facts<'_>, entry: &Resource) -> Finding {
    let is_dropped = facts.inventory.change(&entry.address).is_some_and(|change| change.action == Action::Delete);
    let data = stored_data(&entry.kind).map(|data| say!("It was deleted along with {}.", data.holds));
    let fix = match is_dropped {
        true => Fix::new(FixKind::NoneNeeded, Risk::Safe, "Nothing to do: the next update only drops its entry"),
        false => Fix::new(FixKind::ClearPending, Risk::Care, say!("Create {} again", entry.quote()))
            .step(say!("Fix whatever made the last run fail; its log has the error."))
            .step(Command::Update)
            .caution("Undoing the change in the code does not bring the old object back. It can also leave the object missing, so check the preview here first."),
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
