//! The run failed for a reason that no other rule knows.

use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::storing_providers;
use crate::catalog::{ErrorKind, KnownError};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Completeness, Failure, Progress, Quote, Sentence, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let stack = facts.stack;
    // An error with no wording in the table is explained by a rule of its own.
    let own = facts.errors.iter().filter(|(_, known)| known.as_ref().is_none_or(|known| !known.meaning.is_empty()));
    let own = own.filter(|(failure, known)| {
        known.as_ref().is_none_or(|known| known.kind != ErrorKind::Credentials)
            || storing_providers(facts, failure).is_empty()
    });
    let ends =
        stack.run.iter().map(|run| run.completeness).chain(stack.refresh.iter().map(|refresh| refresh.completeness));
    let silent = stack.failures.is_empty() && ends.into_iter().any(|end| end == Completeness::Failed);
    own.map(|(failure, known)| of_error(facts, failure, known.as_ref()))
        .chain(silent.then(|| without_message(facts)))
        .collect()
}

fn failed(facts: &Facts<'_>, place: Option<Quote>) -> Finding {
    let stack = facts.stack;
    let dry_run = stack.run.as_ref().filter(|run| !run.applied && run.completeness == Completeness::Failed);
    let (what, effect) = match dry_run {
        Some(_) => (stack.engine.preview_word(), "It stopped early, so it does not show everything that would change."),
        None => ("run", "The run stopped there. What it had already done stays done."),
    };
    Finding::new(Severity::Error, say!("the {} failed{}", what, place.map(|place| say!(" on {}", place))))
        .outcome(Outcome::Fails)
        .effect(effect)
}

fn of_error(facts: &Facts<'_>, failure: &Failure, known: Option<&KnownError>) -> Finding {
    let resource = failure.resource.as_ref().map(Quote::resource);
    let is_stack = failure
        .resource
        .as_deref()
        .into_iter()
        .chain(failure.kind.as_deref())
        .any(|name| name.contains("pulumi:pulumi:Stack"));
    let place = resource.clone().or(failure.name.as_ref().map(Quote::name)).filter(|_| !is_stack);
    let because = known.map_or(say!("of an error that is quoted below"), |known| known.meaning.into());
    let advice = known.map_or("Fix what the message names.", |known| known.advice);
    failed(facts, place)
        .because(because)
        .about(resource.filter(|_| !is_stack))
        .why(known.is_none().then_some("This is not an error that whyreplace knows, so the message is the best guide."))
        .confidence(Confidence::Certain, "the error is in the file")
        .evidence(Evidence::message(Quote::message(&failure.message)))
        .fix(
            Fix::new(FixKind::RecheckFiles, Risk::Safe, "Fix the error, then look again")
                .step(Sentence::from(advice))
                .step(Command::SavePreview),
        )
}

fn without_message(facts: &Facts<'_>) -> Finding {
    let step =
        facts.stack.changes().iter().find(|change| change.progress == Progress::Failed).map(|change| change.quote());
    let again = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the text that the command printed")
        .step(say!("Run it again, and paste its output here."))
        .step(Command::Preview);
    failed(facts, step.clone())
        .about(step)
        .because("of an error that is not in these files")
        .why("The error went to the terminal or the CI log.")
        .confidence(Confidence::Certain, "the file shows that the engine did not finish")
        .fix(again)
}
