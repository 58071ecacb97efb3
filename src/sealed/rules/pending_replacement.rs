//! An unfinished replace deleted the old object and did not create the new one.

use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::naming::compare_names;
use crate::sealed::catalog::stored_data;
use crate::sealed::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::sealed::model::{Action, Likeness, ReplaceOrder, Resource, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for entry in facts.inventory.entries().iter().filter(|entry| entry.awaits_replacement()) {
        if deletes_it_again(facts, entry) {
            findings.push(lost_again(entry));
        } else {
            findings.push(report(facts, entry));
        }
    }
    findings
}

/// A replace that creates first ends by deleting the old id, which the new object has too when its name is the same.
fn deletes_it_again(facts: &Facts, entry: &Resource) -> bool {
    let Some(change) = facts.inventory.change(&entry.address) else { return false };
    let Some(new) = change.new.as_deref() else { return false };
    change.order == Some(ReplaceOrder::CreateFirst) && compare_names(entry, new) == Likeness::Same
}

fn lost_again(entry: &Resource) -> Finding {
    let title = say!("Finish the replace of {} in the order in which it began", entry.quote());
    let fix = Fix::new(FixKind::DeleteBeforeReplace, Risk::Care, title)
        .step(Step::option(entry, ResourceOption::DeleteBeforeReplace))
        .caution("What it held does not come back.")
        .expect("The preview still replaces it, and the update only creates it.");
    Finding::new(Severity::Error, say!("do not apply this: {} would be created and then deleted again", entry.quote()))
        .because("an earlier run deleted it, and this replace ends by deleting its old id")
        .confidence(
            Confidence::Likely,
            "the new object has the name of the old one, and Pulumi 3.125 then does so, though 3.277 does not",
        )
        .outcome(Outcome::Destroys)
        .about([entry.quote()])
        .effect("It does not exist at present. The run reports success, and it is still missing afterwards.")
        .why("The state marks it as awaiting its replacement, but this time nothing asks to delete first.")
        .fix(fix)
}

fn report(facts: &Facts, entry: &Resource) -> Finding {
    let headline = say!("{} does not exist at present", entry.quote());
    let is_dropped = facts.inventory.change(&entry.address).is_some_and(|change| change.action == Action::Delete);
    let mut finding = if is_dropped {
        let nothing = Fix::new(FixKind::NoneNeeded, Risk::Safe, "Nothing to do: the next update only drops its entry");
        Finding::new(Severity::Info, headline).fix(nothing)
    } else {
        Finding::new(Severity::Warning, headline)
            .effect("It stays missing until an update creates it, which the preview shows as a replace.")
            .fix(create_again(entry))
    };
    if let Some(data) = stored_data(&entry.kind) {
        finding = finding.effect(say!("It was deleted along with {}.", data.holds));
    }
    finding
        .because("an earlier run deleted it and did not create its replacement")
        .confidence(Confidence::Certain, "the state marks it as awaiting its replacement")
        .about([entry.quote()])
        .why("A replace that deletes first keeps the entry in the state until the create succeeds.")
}

fn create_again(entry: &Resource) -> Fix {
    Fix::new(FixKind::ClearPending, Risk::Care, say!("Create {} again", entry.quote()))
        .step(say!("Fix whatever made the last run fail; its log has the error."))
        .step(Command::Update)
        .caution(
            "Undoing the change in the code does not bring the old object back. It can also leave the object missing, \
             so check the preview here first.",
        )
}
