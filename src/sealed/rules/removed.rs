//! A resource is deleted because the code no longer declares it.

use super::identity::choice;
use super::identity::shifted::Shifts;
use super::identity::tie::ask_about_rename;
use super::keep::{abandon, declare_again};
use super::{Confidence, Finding, Link, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Fix, FixKind, Risk};
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::{
    Action, Change, Circumstance, Detail, Engine, Progress, Pronoun, Quote, Reason, Resource, Role, Sentence, say,
};

/// A hand-edited state can make parents go round in a circle.
const MAX_ANCESTORS: usize = 1_000;

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let shifts = Shifts::new(facts);
    let mut findings = Vec::new();
    for (index, change) in facts.changes(Action::Delete) {
        if !is_removed(facts, index) {
            continue;
        }
        // No list explains the delete of what the code lacks altogether.
        let is_undeclared = change.old.as_deref().is_some_and(Resource::has_left_configuration);
        if !is_undeclared && let Some(root) = shifts.root_of(&change.address) {
            findings.push(after_shift(change, root));
        } else if let Some(old) = change.old.as_deref() {
            findings.push(report(facts, change, old));
        }
    }
    findings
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

fn is_removed(facts: &Facts, index: usize) -> bool {
    let change = facts.change(index);
    change.action == Action::Delete
        && facts.identity.pair_of_old(index).is_none()
        && !facts.identity.is_tied(&change.address)
        && facts.crossings.of_delete(index).is_none()
}

fn removed_parent<'a>(facts: &Facts<'a>, resource: &Resource) -> Option<&'a Resource> {
    let index = facts.inventory.change_index(resource.parent()?)?;
    if !is_removed(facts, index) {
        return None;
    }
    facts.change(index).old.as_deref()
}

/// The outermost of its ancestors that go with it.
pub(super) fn outermost_removed<'a>(facts: &Facts<'a>, resource: &Resource) -> Option<&'a Resource> {
    let parent = removed_parent(facts, resource);
    std::iter::successors(parent, |parent| removed_parent(facts, parent)).take(MAX_ANCESTORS).last()
}

fn report(facts: &Facts, change: &Change, old: &Resource) -> Finding {
    let parent = removed_parent(facts, old);
    let top = outermost_removed(facts, old);
    let fate = if change.keeps_old_object { "dropped from the state and kept in the cloud" } else { "deleted" };
    let loses_object = old.role.owns_object() && !change.keeps_old_object;
    let severity = if loses_object { Severity::Warning } else { Severity::Info };
    let finding = Finding::new(severity, say!("{} {} {}", change.quote(), change.will_be(), fate))
        .about([change.quote()])
        .because(because(facts, change, old, top))
        .confidence(Confidence::Certain, "the engine plans the delete")
        .choice(choice::of_near_matches(facts, old))
        .fixes(fixes(facts, change, old));
    match (parent, top) {
        (Some(parent), Some(top)) => {
            finding.link(Link { upstream: parent.quote(), path: None, inferred: false }).root(top.quote())
        }
        _ => finding
            .why(search_for_rename(facts))
            .why("Check that this is the branch and the configuration that you meant."),
    }
}

/// `top` is the outermost ancestor that is removed too.
fn because(facts: &Facts, change: &Change, old: &Resource, top: Option<&Resource>) -> Sentence {
    if old.kind == STACK_TYPE {
        return say!("the whole stack is being destroyed");
    }
    if let Some(top) = top {
        return say!("{} is inside {}", Pronoun::It, top.quote());
    }
    match change.reason {
        Some(Reason::NoMoveTarget) => say!("a `moved` block sends it to an address that the configuration lacks"),
        Some(Reason::KeyGone) => say!("{} key is no longer in `count` or `for_each`", Pronoun::Its),
        Some(Reason::Disabled) => say!("{} `enabled` is false", Pronoun::Its),
        Some(Reason::BlockGone) if is_still_declared(old) => match facts.stack.engine {
            Engine::OpenTofu => {
                say!("{} module's `enabled` is false, or its `count` or `for_each` lost this key", Pronoun::Its)
            }
            _ => say!("{} module's key is no longer in `count` or `for_each`", Pronoun::Its),
        },
        _ if may_be_destroy(facts, change) => {
            say!("{} is no longer in the configuration, or this is a destroy", Pronoun::It)
        }
        None if facts.stack.is_excerpt() => say!("of something that these lines do not show"),
        _ if facts.stack.is_excerpt() => say!("the code no longer has it under this address"),
        _ => say!("{} is no longer in the code", Pronoun::It),
    }
}

fn is_still_declared(old: &Resource) -> bool {
    old.terraform().is_some_and(|own| own.block.is_some())
}

/// A Terraform destroy gives no reason for its deletes.
fn may_be_destroy(facts: &Facts, change: &Change) -> bool {
    change.reason.is_none() && !facts.stack.is_pulumi()
}

fn search_for_rename(facts: &Facts) -> &'static str {
    let has_values =
        facts.stack.is_pulumi() || facts.stack.run.as_ref().is_some_and(|run| run.detail != Detail::Actions);
    if facts.stack.is_excerpt() {
        "Most often the code no longer has it under this address. A part of a run cannot show whether it was renamed or moved."
    } else if has_values {
        "No new resource was matched with it as a rename."
    } else {
        "These files have no values, so they cannot show whether it was only renamed."
    }
}

fn fixes(facts: &Facts, change: &Change, old: &Resource) -> Vec<Fix> {
    if change.keeps_old_object {
        return vec![Fix::new(FixKind::NoneNeeded, Risk::Safe, "Nothing to do, if you meant to stop managing it")];
    }
    if change.reason == Some(Reason::NoMoveTarget) {
        let title = "Correct the `to` of the `moved` block, or the name of the resource that it means";
        return vec![
            Fix::new(FixKind::MovedBlock, Risk::Safe, title).expect(say!("{} is no longer deleted.", change.quote())),
        ];
    }
    let mut fixes = Vec::new();
    // A child comes back with its parent.
    if removed_parent(facts, old).is_none() {
        fixes.extend(moved_out_of_sight(facts, change));
        fixes.push(keep(facts, change, old));
    }
    if old.role == Role::Managed {
        fixes.push(abandon(facts, old));
    }
    fixes
}

/// An excerpt may leave out the create that goes with the delete.
pub(super) fn moved_out_of_sight(facts: &Facts, change: &Change) -> Option<Fix> {
    let stack = facts.stack;
    if !stack.is_excerpt() || stack.tells_of(Circumstance::Destroy) || change.progress != Progress::Planned {
        return None;
    }
    let (kind, title, how) = if stack.is_pulumi() {
        let how = "Give the new resource the option `aliases` with the old `name`, `type` or `parent`.";
        (FixKind::Alias, "If you or an upgrade renamed, moved or retyped it, add an alias", say!("{}", how))
    } else {
        let how = say!(
            "Give it {} as `from` and the new address as `to`. One block can move a whole module. Before Terraform 1.1, \
             use `state mv` with both addresses.",
            change.quote()
        );
        (FixKind::MovedBlock, "If you or an upgrade renamed it, moved it or changed its key, add a `moved` block", how)
    };
    let why = "A resource is known by its address, so a new address is a delete and a create.";
    Some(Fix::new(kind, Risk::Care, title).branch().caution(why).step(how))
}

fn keep(facts: &Facts, change: &Change, old: &Resource) -> Fix {
    let title = if old.kind == STACK_TYPE {
        say!("If you want to keep the stack, do not run the destroy")
    } else if change.reason == Some(Reason::Disabled) {
        say!("If you did not mean to remove {}, make its `enabled` true again", change.quote())
    } else if may_be_destroy(facts, change) {
        say!("If you want to keep {}, keep it declared and do not run a destroy", change.quote())
    } else {
        return declare_again(facts, change);
    };
    Fix::new(FixKind::RevertInput, Risk::Safe, title).steps(ask_about_rename(facts, &old.address))
}
