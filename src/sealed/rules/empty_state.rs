//! The state is empty, although there are signs that it should not be.

use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::{is_state_empty, is_state_lost};
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::{Engine, Role, count, say};

const HEADLINE: &str = "the state may be missing";

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let existing = facts.hazards.unowned.len();
    let earlier = match &facts.stack.earlier_state {
        Some(state) => state.resources.iter().filter(|entry| entry.role == Role::Managed).count(),
        None => 0,
    };
    // Without either sign, this is what every first deploy looks like.
    if existing + earlier == 0 || !is_state_empty(facts) {
        return Vec::new();
    }
    let finding = if existing > 0 { objects_exist(facts, existing) } else { entries_vanished(earlier) };
    let finding = finding
        .effect(
            "Everything is created again. Objects with fixed names fail as duplicates, and the others are made twice.",
        )
        .why(
            "This happens with another backend, stack or workspace than last time, a renamed project, or a state that \
             was not kept.",
        )
        .fix(find_state(facts.stack.engine));
    vec![finding]
}

fn objects_exist(facts: &Facts, existing: usize) -> Finding {
    let because = say!("it is empty although {} already", count(existing, "object exists", "objects exist"));
    if is_state_lost(facts) {
        return Finding::new(Severity::Error, HEADLINE)
            .because(because)
            .confidence(Confidence::Likely, "the state is empty, and every create found its object there")
            .outcome(Outcome::Fails);
    }
    Finding::new(Severity::Warning, HEADLINE)
        .because(because)
        .confidence(Confidence::Possible, "a first deploy that meets objects made by hand looks the same")
}

fn entries_vanished(earlier: usize) -> Finding {
    let reason =
        say!("the earlier state has {}, but they may have been destroyed", count(earlier, "resource", "resources"));
    Finding::new(Severity::Warning, HEADLINE)
        .because("an earlier one had entries and this one has none")
        .confidence(Confidence::Possible, reason)
}

fn find_state(engine: Engine) -> Fix {
    let places = match engine {
        Engine::Pulumi => say!(
            "Check the backend with `pulumi whoami --verbose`, and the project and stack with `pulumi stack ls --all`."
        ),
        Engine::Terraform | Engine::OpenTofu => {
            say!("Check the `backend` block, the options given to `init`, and the workspace with `workspace list`.")
        }
    };
    Fix::new(FixKind::RecheckFiles, Risk::Safe, "Find the state that owns these objects")
        .step(places)
        .step(say!("In a pipeline, check that the state is kept in a backend and not on the runner's disk."))
        .step(Command::Preview)
        .caution("Import nothing until you are sure: two states that own one object can each delete it.")
        .expect("With the right state, what exists is no longer created.")
}
