use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{is_state_empty, is_state_lost};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Role, count, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let existing = facts.hazards.unowned.len();
    let earlier = facts.stack.earlier_state.iter().flat_map(|state| &state.resources);
    let earlier = earlier.filter(|entry| entry.role == Role::Managed).count();
    // Without either sign, this is what every first deploy looks like.
    if existing + earlier == 0 || !is_state_empty(facts) {
        return Vec::new();
    }
    let (confidence, reason) = match existing {
        0 => (
            Confidence::Possible,
            say!("the earlier state has {}, but they may have been destroyed", count(earlier, "resource", "resources")),
        ),
        _ if is_state_lost(facts) => {
            (Confidence::Likely, say!("the state is empty, and every create found its object there"))
        }
        _ => (Confidence::Possible, say!("a first deploy that meets objects made by hand looks the same")),
    };
    let places = match facts.stack.is_pulumi() {
        true => {
            "Check the backend with `pulumi whoami --verbose`, and the project and stack with `pulumi stack ls --all`."
        }
        false => "Check the `backend` block, the options given to `init`, and the workspace with `workspace list`.",
    };
    let fix = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Find the state that owns these objects")
        .step(say!("{}", places))
        .step(say!("In a pipeline, check that the state is kept in a backend and not on the runner's disk."))
        .step(Command::Preview)
        .caution("Import nothing until you are sure: two states that own one object can each delete it.")
        .expect("With the right state, what exists is no longer created.");
    let because = match existing {
        0 => say!("an earlier one had entries and this one has none"),
        _ => say!("it is empty although {} already", count(existing, "object exists", "objects exist")),
    };
    let severity = if confidence == Confidence::Likely { Severity::Error } else { Severity::Warning };
    let finding = Finding::new(severity, "the state may be missing")
        .because(because)
        .confidence(confidence, reason)
        .outcome((confidence == Confidence::Likely).then_some(Outcome::Fails))
        .effect("Everything is created again. Objects with fixed names fail as duplicates, and the others are made twice.")
        .why("This happens with another backend, stack or workspace than last time, a renamed project, or a state that was not kept.");
    vec![finding.fix(fix)]
}
