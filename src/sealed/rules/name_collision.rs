//! A create asks for a name that an entry of the state still holds.

mod overlap;

use super::adopt::{NAMED_BY_POSITION, adopt};
use super::delete_first::{DeleteFirst, holds_data};
use super::evidence::MAX_NAMED;
use super::keep::avoid;
use super::logged::who;
use super::more_files::ask_for_files;
use super::{Confidence, Finding, Outcome, Severity, new_name};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::{Claim, Grounds, HolderFate};
use crate::sealed::analysis::naming::name_paths;
use crate::sealed::catalog::{Duplicate, exclusive_claim};
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::{
    Action, Change, Engine, FileText, Path, Quote, ReplaceOrder, Resource, Sentence, list, say,
};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for claim in &facts.hazards.claims {
        // The finding that pairs a delete with a create already predicts this failure.
        let is_predicted =
            claim.failure.is_none() && claim.index.is_some_and(|index| facts.identity.pair_of_new(index).is_some());
        if let Some(overlap) = &claim.overlap {
            findings.extend(overlap::report(facts, claim, overlap));
        } else if claim.duplicate == Duplicate::Fails && !is_predicted {
            findings.push(report(facts, claim));
        }
    }
    findings
}

fn report<'a>(facts: &Facts<'a>, claim: &Claim<'a>) -> Finding {
    let change = claim.index.map(|index| facts.change(index));
    let address = change.map(|change| &change.address).or(claim.failure.and_then(|failure| failure.resource.as_ref()));
    let name = name_paths(claim.holder).into_iter().next().map(Path::parse);
    let mut finding = harm(claim, change, address).about(address.map(Quote::resource)).paths(&name);
    if let Some(failure) = claim.failure {
        finding = finding.quoting(failure);
    }
    match claim.fate {
        HolderFate::Itself => with_itself(facts, claim, change, finding, name.as_ref()),
        HolderFate::Stays => {
            let new = address.and_then(|address| facts.inventory.after(address));
            with_staying(finding, claim.holder, rename(facts, new, name.as_ref()))
        }
        HolderFate::Displaced => with_displaced(finding, claim.holder),
        HolderFate::Deleted | HolderFate::Unseen => with_predecessor(facts, claim, finding, address),
    }
}

fn harm(claim: &Claim, change: Option<&Change>, address: Option<&FileText>) -> Finding {
    let subject: Sentence = match address {
        Some(address) => Quote::resource(address).into(),
        None => claim.failure.map(who).into(),
    };
    let fails = match claim.grounds {
        Grounds::Logged | Grounds::LoggedName | Grounds::LoggedType => "failed",
        Grounds::Table => "will fail",
        Grounds::Guess | Grounds::OtherAccess => "may fail",
    };
    let what = noun(claim.holder);
    let headline = match claim.fate {
        _ if claim.grounds == Grounds::LoggedType => {
            say!("creating {} failed on an existing object, perhaps that of {}", subject, claim.holder.quote())
        }
        HolderFate::Itself if is_moved(change) => {
            say!("creating {} {} on {} that the stack already owns", subject, fails, what)
        }
        HolderFate::Itself => say!("replacing {} {} on {} that is still taken", subject, fails, what),
        _ => say!("creating {} {} on {} that {} holds", subject, fails, what, claim.holder.quote()),
    };
    let (confidence, reason) = match claim.grounds {
        Grounds::Logged => (Confidence::Certain, "the log shows the error, and the state holds that name"),
        Grounds::LoggedName => (Confidence::Likely, "the log shows the error, but no preview shows the name asked for"),
        Grounds::LoggedType => (
            Confidence::Possible,
            "the run deletes an object of this type, and the files do not show whether it is that one",
        ),
        Grounds::Table => {
            (Confidence::Likely, "this type's names must be unique, but a preview never tries the create")
        }
        Grounds::Guess => {
            (Confidence::Possible, "the names are equal, but we do not know whether this type allows that")
        }
        Grounds::OtherAccess => {
            (Confidence::Possible, "the names are equal, but the providers may use different accounts")
        }
    };
    if claim.grounds == Grounds::OtherAccess {
        return Finding::new(Severity::Warning, headline).confidence(confidence, reason);
    }
    Finding::new(Severity::Error, headline).confidence(confidence, reason).outcome(Outcome::Fails)
}

/// What names an object is a range, a port or a priority for some types.
fn noun(holder: &Resource) -> &'static str {
    match (exclusive_claim(&holder.kind), name_paths(holder).first()) {
        (Some(exclusive), Some(main)) if main != "name" && exclusive.properties.contains(main) => exclusive.what,
        _ => "a name",
    }
}

fn with_staying(finding: Finding, holder: &Resource, rename: Option<Fix>) -> Finding {
    let declare_once = Fix::new(FixKind::RevertInput, Risk::Safe, "Declare the object once")
        .step(say!("Remove the new declaration, and use the outputs of {} in its place.", holder.quote()));
    finding
        .about([holder.quote()])
        .why(say!("Both resources ask for the same name, and {} already owns the object.", holder.quote()))
        .why("Importing it would give one object two owners.")
        .fix(rename)
        .fix(declare_once)
}

fn with_displaced(finding: Finding, holder: &Resource) -> Finding {
    let keep = Fix::new(FixKind::RevertInput, Risk::Safe, say!("Keep this object under the name {}", holder.quote()))
        .step(say!(
            "Declare it as before, and give only new items new names. To hand the name over instead, deploy the \
             change to {} first.",
            holder.quote()
        ));
    finding
        .about([holder.quote()])
        .why(say!("The old {} is deleted only at the end of the run, so its name is not free yet.", holder.quote()))
        .why(NAMED_BY_POSITION)
        .fix(keep)
}

fn with_predecessor(facts: &Facts, claim: &Claim, finding: Finding, address: Option<&FileText>) -> Finding {
    let mut fix = adopt(facts, claim.holder, address);
    if claim.fate == HolderFate::Unseen {
        fix = fix.caution("If the code still declares both, remove the new one instead.");
    }
    let holder = claim.holder.quote();
    let why = if claim.grounds == Grounds::LoggedType {
        fix = fix.caution(
            "Compare the two first. If they are different objects, something outside this stack is in the way.",
        );
        say!("The same run deletes {}, which has this type and is still there.", &holder)
    } else {
        say!("The state already owns this object as {}, so the resource was probably renamed or moved.", &holder)
    };
    finding
        .about([holder])
        .why(why)
        .why("Do not import it: deleting the old entry would then delete the object.")
        .fix(fix)
        .fix(ask_for_files(facts, "Confirm that the old entry is being deleted"))
}

/// A log has no URNs, and a resource under a new parent or project keeps its type and name.
fn is_moved(change: Option<&Change>) -> bool {
    change.is_some_and(|change| matches!(change.action, Action::Create | Action::Delete))
}

fn with_itself<'a>(
    facts: &Facts<'a>,
    claim: &Claim<'a>,
    change: Option<&'a Change>,
    finding: Finding,
    name: Option<&Path>,
) -> Finding {
    let new = change.and_then(|change| change.new.as_deref()).unwrap_or(claim.holder);
    let rename = rename(facts, Some(new), name);
    let avoid = claim.index.and_then(|index| avoid(facts, index));
    if is_moved(change) {
        return finding
            .why(
                "The log shows a create, not a replace, of a resource that the state has. So it was probably moved to \
                 another parent or project.",
            )
            .why("Do not import it, rename it or delete it first: an alias keeps the object.")
            .fix(ask_for_files(facts, "Find out where it moved, to get the alias"))
            .fix(adopt(facts, claim.holder, None));
    }
    if claim.is_retained {
        return finding
            .why("The old object is kept instead of deleted, so it never gives up its name.")
            .fix(avoid)
            .fix(rename);
    }
    if change.is_some_and(|change| change.order == Some(ReplaceOrder::DeleteFirst)) {
        let retry = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Wait until the name is free, then run again");
        return finding
            .why("The old object was deleted first, but the cloud had not released its name when the create began.")
            .fix(retry.step(Command::Preview))
            .fix(rename);
    }
    let delete_first = DeleteFirst::of(facts, new);
    let finding = finding
        .effect("The create is refused as a duplicate, and the old object stays as it is.")
        .why("The new object is created before the old one is deleted, and both have the same name.")
        .why(origin_of_order(facts, new))
        .why("The state already owns the object, so importing it would not help.")
        .evidence(delete_first.evidence());
    let ask = if change.is_none() { ask_for_files(facts, "Find out why it is replaced") } else { None };
    let engine = facts.stack.engine;
    if holds_data(new) {
        return finding.fix(avoid).fix(ask).fix(rename).fix(delete_first.losing_data().fix(engine));
    }
    match engine {
        Engine::Pulumi => finding.fix(delete_first.fix(engine)).fix(rename).fix(ask),
        // Someone chose to create first, and a name that changes honours that.
        Engine::Terraform | Engine::OpenTofu => finding.fix(rename).fix(delete_first.fix(engine)).fix(ask),
    }
}

/// A plan does not show `lifecycle` blocks, and the setting spreads to all that a resource depends on.
fn origin_of_order(facts: &Facts, new: &Resource) -> Option<Sentence> {
    let block = new.block()?;
    let dependents = facts.inventory.dependents(&block);
    let such_as = if dependents.is_empty() {
        Sentence::default()
    } else {
        say!(", such as {}", list(dependents.iter().take(MAX_NAMED).map(|dependent| dependent.quote())))
    };
    Some(say!(
        "That order comes from `create_before_destroy`, on this resource or on one that depends on it{}.",
        such_as
    ))
}

fn rename(facts: &Facts, new: Option<&Resource>, name: Option<&Path>) -> Option<Fix> {
    let (new, name) = (new?, name?);
    let fix = Fix::new(FixKind::RenamePhysical, Risk::Care, say!("Give the new {} another name", new.quote()));
    Some(fix.caution(new_name::TELL_USERS).steps(new_name::steps(facts, new, name)))
}
