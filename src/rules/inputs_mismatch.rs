//! The files are from different stacks or moments.

use foldhash::HashMap;

use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Action, Change, Detail, Likeness, Mismatch, Path, Progress, Resource, Sentence, Value, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    facts.stack.mismatches.iter().map(other_stack).chain(other_moment(facts)).collect()
}

fn finding(because: impl Into<Sentence>) -> Finding {
    let again =
        Fix::new(FixKind::RecheckFiles, Risk::Safe, "Make both files again, from one stack and one after the other")
            .steps([Command::SaveState, Command::SavePreview]);
    Finding::new(Severity::Warning, "these files do not belong together")
        .because(because)
        .outcome(Outcome::Unknown)
        .fix(again)
}

fn other_stack(mismatch: &Mismatch) -> Finding {
    finding(&mismatch.clause)
        .why(say!("{} cannot be read as one, so part of what you dropped was left out.", list(&mismatch.files)))
        .confidence(Confidence::Certain, "the files say where they are from")
}

/// A preview repeats the state that it started from, so that must be the export's.
fn other_moment(facts: &Facts<'_>) -> Option<Finding> {
    let stack = facts.stack;
    let (state, run) = stack.state.as_ref().zip(stack.run.as_ref()).filter(|_| stack.is_pulumi())?;
    // An export made after the run differs from its start for a good reason, and so does a refreshed state.
    let has_run = run.applied || run.changes.iter().any(|change| change.progress != Progress::Planned);
    if has_run || !matches!(run.detail, Detail::Full | Detail::Values) {
        return None;
    }
    let stored: HashMap<_, _> =
        state.resources.iter().filter(|entry| !entry.leftover).map(|entry| (entry.address.as_str(), entry)).collect();
    let refreshed = stack.refresh.is_some();
    let steps = run.changes.iter().chain(run.unlisted.iter().filter(|step| step.action == Action::Keep));
    let differences = steps.filter_map(|step| {
        let address = step.old.as_ref().map_or(&step.address, |old| &old.address);
        let difference = match (step.action, stored.get(address.as_str()), step.old.as_deref()) {
            (Action::DeleteLeftover, ..) => None,
            (Action::Create, Some(_), _) if !refreshed && stack.failures.is_empty() => {
                Some(say!("is created, but the export has it already"))
            }
            (_, None, Some(_)) if !state.cut_off => Some(say!("is not in the export")),
            (_, Some(stored), Some(old)) if !refreshed => difference(step, stored, old),
            _ => None,
        };
        Some((step.quote(), difference?))
    });
    let (resources, items): (Vec<_>, Vec<_>) =
        differences.map(|(resource, difference)| (resource.clone(), say!("{} {}.", resource, difference))).unzip();
    let found = finding(say!("the export and the preview disagree about {}", list(&resources)))
        .why("The state changed between the two, most likely by an update or a refresh. What is said from the export may be out of date.")
        .confidence(Confidence::Likely, "the preview's old state differs from the export")
        .evidence(Evidence::list(say!("In the preview"), items));
    (!resources.is_empty()).then(|| found.about(resources))
}

fn difference(step: &Change, stored: &Resource, old: &Resource) -> Option<Sentence> {
    if stored.id.as_ref().zip(old.id.as_ref()).is_some_and(|(stored, old)| stored != old && !old.contains("[secret]")) {
        return Some(say!("has another id"));
    }
    let (stored, old) =
        (step.action != Action::Keep).then(|| stored.inputs.as_map().zip(old.inputs.as_map())).flatten()?;
    // Events mask secret configuration even inside ordinary strings.
    let is_masked = |value: &Value| value.any(&mut |part| part.as_text().is_some_and(|text| text.contains("[secret]")));
    let mut members = stored.zip(old).filter(|(_, _, old)| !old.is_some_and(is_masked));
    let (key, ..) = members.find(|(_, stored, old)| Value::compare(*stored, *old) == Likeness::Different)?;
    Some(say!("starts from another {}", &Path::key(key)))
}
