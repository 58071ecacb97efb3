//! A resource is deleted because the code no longer declares it.

use super::identity::shifted::Shifts;
use super::{Confidence, Finding, Link, Severity};
use crate::analysis::Facts;
use crate::fix::{Block, Command, Fix, FixKind, Risk};
use crate::model::pulumi::STACK_TYPE;
use crate::model::{Action, Change, Detail, Pronoun, Quote, Reason, Resource, Role, Sentence, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let deletes = facts.changes(Action::Delete).filter(|(index, _)| is_removed(facts, *index));
    let shifts = Shifts::new(facts);
    let explain = |(_, change): (usize, &Change)| match shifts.root_of(&change.address) {
        Some(root) => Some(after_shift(change, root)),
        None => Some(finding(facts, change, change.old.as_deref()?)),
    };
    deletes.filter_map(explain).collect()
}

fn after_shift(change: &Change, root: Quote) -> Finding {
    Finding::new(Severity::Warning, say!("{} {} deleted", change.quote(), change.will_be()))
        .about([change.quote()])
        .because("the list behind `count` got shorter")
        .why("It is the last instance that goes, although the item that left the list stood earlier.")
        .confidence(Confidence::Likely, "its count changes together with that of the instances that slid")
        .fix(Fix::new(FixKind::MovedBlock, Risk::Safe, say!("Apply the fix for {}, which covers this resource", &root)))
        .root(root)
}

fn is_removed(facts: &Facts<'_>, index: usize) -> bool {
    let change = facts.change(index);
    change.action == Action::Delete
        && facts.identity.pair_of_old(index).is_none()
        && !facts.identity.is_tied(&change.address)
}

fn finding(facts: &Facts<'_>, change: &Change, old: &Resource) -> Finding {
    let removed_parent = |resource: &Resource| {
        let index = facts.inventory.change_index(resource.parent()?).filter(|&index| is_removed(facts, index))?;
        facts.change(index).old.as_deref()
    };
    // A hand-edited state can make parents go round in a circle.
    let top = std::iter::successors(removed_parent(old), |parent| removed_parent(parent)).take(1_000).last();
    let link = removed_parent(old).map(|parent| Link { upstream: parent.quote(), path: None, inferred: false });
    let because = match (top, change.reason) {
        _ if old.kind == STACK_TYPE => say!("the whole stack is being destroyed"),
        (Some(top), _) => say!("{} is inside {}", Pronoun::It, top.quote()),
        (_, Some(Reason::NoMoveTarget)) => say!("a `moved` block sends it to an address that the configuration lacks"),
        (_, Some(Reason::KeyGone)) => say!("{} key is no longer in `count` or `for_each`", Pronoun::Its),
        (_, None) if !facts.stack.is_pulumi() => {
            say!("{} is no longer in the configuration, or this is a destroy", Pronoun::It)
        }
        _ => say!("{} is no longer in the code", Pronoun::It),
    };
    let (headline, severity) = match change.keeps_old_object {
        true => (
            say!("{} {} dropped from the state and kept in the cloud", change.quote(), change.will_be()),
            Severity::Info,
        ),
        false => (say!("{} {} deleted", change.quote(), change.will_be()), Severity::Warning),
    };
    let severity = if old.role == Role::Managed { severity } else { Severity::Info };
    Finding::new(severity, headline)
        .link(link)
        .about([change.quote()])
        .root(top.map(Resource::quote))
        .because(because)
        .why(top.is_none().then(|| look_alikes(facts)))
        .confidence(Confidence::Certain, "the engine plans the delete")
        .fixes(fixes(facts, change, old, top.is_some()))
}

fn look_alikes(facts: &Facts<'_>) -> Sentence {
    let has_values =
        facts.stack.is_pulumi() || facts.stack.run.as_ref().is_some_and(|run| run.detail != Detail::Actions);
    let searched = match has_values {
        true => say!("No new resource was matched with it as a rename."),
        false => say!("These files have no values, so they cannot show whether it was only renamed."),
    };
    searched.then("Check that this is the branch and the configuration that you meant.")
}

fn fixes(facts: &Facts<'_>, change: &Change, old: &Resource, follows: bool) -> Vec<Fix> {
    let restore =
        |kind, title| Fix::new(kind, Risk::Safe, title).expect(say!("{} is no longer deleted.", change.quote()));
    if change.keeps_old_object {
        return vec![Fix::new(FixKind::NoneNeeded, Risk::Safe, "Nothing to do, if you meant to stop managing it")];
    }
    if change.reason == Some(Reason::NoMoveTarget) {
        let title = say!("Correct the `to` of the `moved` block, or the name of the resource that it means");
        return vec![restore(FixKind::MovedBlock, title)];
    }
    let keep = Fix::new(FixKind::RetainOnDelete, Risk::Care, say!("Keep {} and stop managing it", old.quote()))
        .caution("It stays, and is still billed if it costs anything.")
        .expect("Nothing is deleted.");
    let protected = facts.inventory.before(&old.address).and_then(Resource::pulumi).is_some_and(|facts| facts.protect);
    let keep = match facts.stack.is_pulumi() {
        true => keep.steps([Command::BackUpState, Command::StateRemove { resource: old.quote(), force: protected }]),
        false => keep.step(Block::forget(old)),
    };
    let title = if old.kind == STACK_TYPE {
        say!("If you want to keep the stack, do not run the destroy")
    } else if change.reason.is_none() && !facts.stack.is_pulumi() {
        say!("If you want to keep {}, keep it declared and do not run a destroy", change.quote())
    } else {
        say!("If you did not mean to remove {}, declare it again", change.quote())
    };
    [(!follows).then(|| restore(FixKind::RevertInput, title)), (old.role == Role::Managed).then_some(keep)]
        .into_iter()
        .flatten()
        .collect()
}
