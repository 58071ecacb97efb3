use foldhash::HashSet;

use super::hazard::{abandon, ask_for_files, avoid, errors_of, protected_address, who};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::is_protected;
use crate::catalog::ErrorKind;
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};

use crate::model::{Action, Failure, FileText, Quote, Sentence, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let logged = errors_of(facts, &[ErrorKind::Protected, ErrorKind::ProtectedReplace]);
    let logged = logged.map(|(failure, error)| (protected_address(failure, error), Some((failure, error.kind))));
    let protected = facts.stack.changes().iter().filter(|change| is_protected(facts, change));
    let mut seen = HashSet::default();
    let mut refusals = Vec::new();
    for (address, log) in logged.chain(protected.map(|change| (Some(change.address.clone()), None))) {
        if address.clone().is_none_or(|address| seen.insert(address)) {
            refusals.push(report(facts, address.as_ref(), log));
        }
    }
    refusals
}

fn report(facts: &Facts<'_>, address: Option<&FileText>, log: Option<(&Failure, ErrorKind)>) -> Finding {
    let (failure, kind) = log.unzip();
    let index = address.and_then(|address| facts.inventory.change_index(address));
    let change = index.map(|index| facts.change(index));
    let is_replace =
        change.map_or(kind == Some(ErrorKind::ProtectedReplace), |change| change.action == Action::Replace);
    let subject: Sentence =
        address.map(|address| Quote::resource(address).into()).or(failure.map(who)).unwrap_or_default();
    let option = if facts.stack.is_pulumi() { "`protect`" } else { "`prevent_destroy`" };
    let verb = if is_replace { "replace" } else { "delete" };
    let reason = if failure.is_some() {
        "the engine reports it"
    } else {
        "the files show the option and the step that it forbids"
    };
    let is_dependent = failure.is_some_and(|failure| failure.message.contains("as part of replacing"));
    let old = address.and_then(|address| facts.inventory.before(address));
    let lift = address.map(|address| {
        let new = change.and_then(|change| change.new.as_deref()).or(old);
        let fix = Fix::new(
            FixKind::Unprotect,
            Risk::Destructive,
            say!("If you do mean to {} {}, lift its protection", verb, &subject),
        );
        // A replace is allowed as soon as the program drops the option, but a delete goes by the state.
        let step = match new.filter(|_| is_replace && !is_dependent) {
            Some(new) => Step::option(new, ResourceOption::Protect(false)),
            None => Command::Unprotect(Quote::resource(address)).into(),
        };
        fix.step(step).caution("The next run then deletes the object.")
    });
    Finding::new(Severity::Error, say!("the run stops at the protected {}, which it would {}", &subject, verb))
        .confidence(Confidence::Certain, reason)
        .outcome(Outcome::Fails)
        .about(address.map(Quote::resource))
        .quoting(failure)
        .effect(say!(
            "{} refuses, so the object is safe, and the {} may not show every change.",
            facts.stack.engine.name(),
            facts.stack.engine.preview_word()
        ))
        .why(say!("It has {} set. Find out why the run would {} it before you lift that.", option, verb))
        .why(
            is_dependent
                .then_some("It would be deleted only because a resource that it uses is replaced by deleting first."),
        )
        .fix(index.and_then(|index| avoid(facts, index)))
        .fix(index.is_none().then(|| ask_for_files(facts, say!("Find out why the run would {} it", verb))).flatten())
        .fix(old.filter(|_| change.is_some() && !is_replace).map(|old| abandon(facts, old)))
        .fix(lift)
}
