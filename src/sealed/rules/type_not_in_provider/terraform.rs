//! No Terraform file names a provider's version, so only the error can show that it lacks a type.

use super::advice;
use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::{Quote, Resource, say};
use crate::sealed::rules::rejected_types::Rejection;
use crate::sealed::rules::version_advice::subject;
use crate::sealed::rules::{Confidence, Finding, Outcome, Severity};

pub(super) fn report(facts: &Facts, kind: &str, rejection: &Rejection) -> Finding {
    let mut resources = Vec::new();
    if let Some(state) = &facts.stack.state {
        resources.extend(state.resources.iter().filter(|entry| entry.kind == kind).map(Resource::quote));
    }
    let is_in_state = !resources.is_empty() || rejection.failure.message.contains("reading state");
    resources.extend(rejection.resources.iter().cloned());
    resources.sort();
    resources.dedup();

    let restore = Fix::new(FixKind::PinProvider, Risk::Safe, "Use a provider release that has this type")
        .step(say!(
            "Restore the version constraint and `.terraform.lock.hcl` with which it last worked, and run `init`."
        ))
        .step(Command::Preview)
        .expect("On that release, move to the type that the provider's upgrade guide names, and then upgrade.");
    let mut finding = Finding::new(Severity::Error, "the run failed")
        .outcome(Outcome::Fails)
        .confidence(Confidence::Certain, "the engine's own error says so")
        .because(say!("the installed provider does not have the type {}", Quote::type_name(kind)))
        .quoting(rejection.failure)
        .fix(restore);
    if is_in_state {
        let removals =
            resources.iter().map(|resource| Command::StateRemove { resource: resource.clone(), force: false });
        finding = finding
            .why(say!(
                "The state still holds {}, but the installed release has dropped the type or is older than it.",
                subject(&resources)
            ))
            .fix(advice::forget(removals.collect()));
    } else {
        finding =
            finding.why("The type is misspelled, belongs to another provider, or is not in the installed release.");
    }
    finding.about(resources)
}
