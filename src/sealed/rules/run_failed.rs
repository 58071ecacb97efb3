//! The run failed for a reason that no other rule knows.

use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::storing_providers;
use crate::sealed::catalog::{ErrorKind, KnownError};
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::{Completeness, Failure, FileText, Progress, Quote, Sentence, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let stack = facts.stack;
    let mut findings = Vec::new();
    for (failure, known) in &facts.errors {
        if !known.as_ref().is_some_and(|known| has_own_rule(facts, failure, known)) {
            findings.push(of_error(facts, failure, known.as_ref()));
        }
    }
    let run_failed = stack.run.as_ref().is_some_and(|run| run.completeness == Completeness::Failed);
    let refresh_failed = stack.refresh.as_ref().is_some_and(|refresh| refresh.completeness == Completeness::Failed);
    if stack.failures.is_empty() && (run_failed || refresh_failed) {
        findings.push(without_message(facts));
    }
    findings
}

/// The table of errors gives no meaning for a kind that a rule of its own explains.
fn has_own_rule(facts: &Facts, failure: &Failure, known: &KnownError) -> bool {
    let is_stored_credential = known.kind == ErrorKind::Credentials && !storing_providers(facts, failure).is_empty();
    known.meaning.is_empty() || is_stored_credential
}

fn failed(facts: &Facts, place: Option<Quote>) -> Finding {
    let stack = facts.stack;
    let is_dry_run = stack.run.as_ref().is_some_and(|run| !run.applied && run.completeness == Completeness::Failed);
    let (what, effect) = if is_dry_run {
        (stack.engine.preview_word(), "It stopped early, so it does not show everything that would change.")
    } else {
        ("run", "The run stopped there. What it had already done stays done.")
    };
    let headline = match place {
        Some(place) => say!("the {} failed on {}", what, place),
        None => say!("the {} failed", what),
    };
    Finding::new(Severity::Error, headline).outcome(Outcome::Fails).effect(effect)
}

fn of_error(facts: &Facts, failure: &Failure, known: Option<&KnownError>) -> Finding {
    let finding = if is_on_stack(failure) {
        failed(facts, None)
    } else {
        let resource = failure.resource.as_ref().map(Quote::resource);
        let name = failure.name.as_ref().map(Quote::name);
        failed(facts, resource.clone().or(name)).about(resource)
    };
    let finding = finding.confidence(Confidence::Certain, "the error is in the file").quoting(failure);
    match known {
        Some(known) => finding.because(known.meaning).fix(try_again(known.advice)),
        None => finding
            .because("of an error that is quoted below")
            .why("This is not an error that whyreplace knows, so the message is the best guide.")
            .fix(try_again("Fix what the message names.")),
    }
}

/// Pulumi reports on the stack itself an error that belongs to no resource.
fn is_on_stack(failure: &Failure) -> bool {
    let names_stack = |text: &Option<FileText>| text.as_ref().is_some_and(|text| text.contains(STACK_TYPE));
    names_stack(&failure.resource) || names_stack(&failure.kind)
}

fn try_again(advice: &'static str) -> Fix {
    Fix::new(FixKind::RecheckFiles, Risk::Safe, "Fix the error, then look again")
        .step(Sentence::from(advice))
        .step(Command::SavePreview)
}

fn without_message(facts: &Facts) -> Finding {
    let failed_step = facts.stack.changes().iter().find(|change| change.progress == Progress::Failed);
    let resource = failed_step.map(|change| change.quote());
    let again = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the text that the command printed")
        .step(say!("Run it again, and paste its output here."))
        .step(Command::Preview);
    failed(facts, resource.clone())
        .about(resource)
        .because("of an error that is not in these files")
        .why("The error went to the terminal or the CI log.")
        .confidence(Confidence::Certain, "the file shows that the engine did not finish")
        .fix(again)
}
