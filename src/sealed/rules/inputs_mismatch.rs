//! The files are from different stacks or moments.

use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::{
    Action, Change, Detail, Likeness, Mismatch, Path, Progress, Resource, Sentence, Stack, State, Value, list, say,
};

/// Events put this in place of secret configuration, even inside ordinary strings.
const MASK: &str = "[secret]";

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(mismatch) = &facts.stack.mismatch {
        findings.push(other_stack(mismatch));
    }
    if let Some(finding) = other_moment(facts) {
        findings.push(finding);
    }
    findings
}

fn finding(because: impl Into<Sentence>) -> Finding {
    let again =
        Fix::new(FixKind::RecheckFiles, Risk::Safe, "Make both files again, from one stack and one after the other")
            .steps([Command::SaveState, Command::SavePreview])
            .caution("Diagnose them before you take any other step. If the preview fails, use the export alone.");
    Finding::new(Severity::Warning, "these files do not belong together")
        .because(because)
        .outcome(Outcome::Unknown)
        .fix(again)
}

fn other_stack(mismatch: &Mismatch) -> Finding {
    finding(&mismatch.clause)
        .why(say!("{} cannot be read as one, so each was diagnosed alone.", list(&mismatch.files)))
        .confidence(Confidence::Certain, "the files say where they are from")
}

/// A preview repeats the state that it started from, so that must be the export's.
fn other_moment(facts: &Facts) -> Option<Finding> {
    let stack = facts.stack;
    let (state, run) = (stack.state.as_ref()?, stack.run.as_ref()?);
    // An export made after the run differs from its start for a good reason.
    let has_run = run.applied || run.changes.iter().any(|change| change.progress != Progress::Planned);
    let has_values = matches!(run.detail, Detail::Full | Detail::Values);
    if !stack.is_pulumi() || has_run || !has_values {
        return None;
    }
    // The inventory prefers the state's copy, and knows the run's own only where there is none.
    let is_in_state = |entry: &&Resource| state.resources.as_ptr_range().contains(&std::ptr::from_ref(*entry));
    let kept = run.unlisted.iter().filter(|step| step.action == Action::Keep);
    let (mut resources, mut items) = (Vec::new(), Vec::new());
    for step in run.changes.iter().chain(kept) {
        let address = step.old.as_ref().map_or(&step.address, |old| &old.address);
        if let Some(clause) = disagreement(stack, state, step, facts.inventory.before(address).filter(is_in_state)) {
            resources.push(step.quote());
            items.push(say!("{} {}.", step.quote(), clause));
        }
    }
    if resources.is_empty() {
        return None;
    }
    let found = finding(say!("the export and the preview disagree about {}", list(&resources)))
        .why(
            "The state changed between the two, most likely by an update or a refresh. What is said from the export \
             may be out of date.",
        )
        .confidence(Confidence::Likely, "the preview's old state differs from the export")
        .evidence(Evidence::list(say!("In the preview"), items))
        .about(resources);
    Some(found)
}

/// How a step contradicts `stored`, the export's entry for it.
fn disagreement(stack: &Stack, state: &State, step: &Change, stored: Option<&Resource>) -> Option<Sentence> {
    if step.action == Action::DeleteLeftover {
        return None;
    }
    let Some(stored) = stored else {
        if step.old.is_some() && !state.cut_off {
            return Some(say!("is not in the export"));
        }
        return None;
    };
    // A refresh changes what the preview starts from.
    if stack.refresh.is_some() {
        return None;
    }
    if step.action == Action::Create && stack.failures.is_empty() {
        return Some(say!("is created, but the export has it already"));
    }
    let old = step.old.as_deref()?;
    if let (Some(stored_id), Some(old_id)) = (&stored.id, &old.id)
        && stored_id != old_id
        && !old_id.contains(MASK)
    {
        return Some(say!("has another id"));
    }
    if step.action == Action::Keep || stored.inputs.is_written_like(&old.inputs) {
        return None;
    }
    for (key, stored, old) in stored.inputs.as_map()?.zip(old.inputs.as_map()?) {
        if !old.is_some_and(is_masked) && Value::compare(stored, old) == Likeness::Different {
            return Some(say!("starts from another {}", &Path::key(key)));
        }
    }
    None
}

fn is_masked(value: &Value) -> bool {
    value.any(&mut |part| part.as_text().is_some_and(|text| text.contains(MASK)))
}
