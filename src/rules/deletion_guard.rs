use foldhash::HashSet;

use super::hazard::{abandon, ask_for_files, avoid, doomed, errors_of, set_input, who};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::catalog::{DeletionEffect, DeletionSetting, ErrorKind, deletion_settings};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Action, Failure, Progress, Resource, Sentence, Value, say};

const KINDS: [ErrorKind; 3] = [ErrorKind::DeletionGuard, ErrorKind::DeletionLock, ErrorKind::NotEmpty];

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let mut logged = HashSet::default();
    let mut findings = Vec::new();
    for (failure, error) in errors_of(facts, &KINDS) {
        if failure.resource.as_ref().is_none_or(|address| logged.insert(address)) {
            findings.push(from_log(facts, failure, error.kind));
        }
    }
    let guarded = facts.hazards.removals.iter().filter(|removal| removal.is_guarded());
    let pending =
        guarded.filter(|removal| removal.index.is_none_or(|index| facts.change(index).progress != Progress::Done));
    for removal in pending.filter(|removal| !logged.contains(&removal.old.address)) {
        let guards: Vec<_> = removal.with(DeletionEffect::Guard).collect();
        let reason = match guards.iter().any(|guard| guard.is_specific) {
            true => "the state has the setting, and this type honours it",
            false => "the state has the setting, and providers that offer it refuse the delete",
        };
        let finding = Finding::new(
            Severity::Error,
            say!("the run will fail on the deletion protection of {}", doomed(facts, removal.old)),
        );
        findings.push(explain(
            facts,
            finding.confidence(Confidence::Likely, reason).about([removal.old.quote()]),
            removal.old,
            &guards,
        ));
    }
    findings
}

fn from_log(facts: &Facts<'_>, failure: &Failure, kind: ErrorKind) -> Finding {
    let (obstacle, effect, why, advice) = match kind {
        ErrorKind::DeletionLock => (
            "a lock on",
            None,
            "An Azure lock on it, or on its resource group or subscription, forbids deleting it.",
            "Find the lock with `az lock list`, ask its owner, and remove it.",
        ),
        ErrorKind::NotEmpty => (
            "the contents of",
            Some(DeletionEffect::EmptyOnly),
            "It is not empty, and the provider was not told to delete what it holds.",
            "Move or delete what it holds, then run again.",
        ),
        _ => (
            "the deletion protection of",
            Some(DeletionEffect::Guard),
            "The resource has a protection setting of its own, which can be on by default.",
            "Declare it as it was, change the setting that the error names, and deploy that on its own. Then delete it.",
        ),
    };
    let finding = Finding::new(
        Severity::Error,
        say!("the run failed on {} {}, which it tried to delete", obstacle, who(failure)),
    )
    .confidence(Confidence::Certain, "the log says so")
    .about_failure(failure);
    let old = failure.resource.as_ref().and_then(|address| facts.inventory.before(address));
    let settings = old.map(deletion_settings).unwrap_or_default();
    let guards: Vec<_> =
        settings.iter().filter(|setting| Some(setting.effect) == effect && setting.remedy.is_some()).collect();
    match old.filter(|_| !guards.is_empty()) {
        Some(old) => explain(facts, finding, old, &guards),
        None => common(facts, finding.why(why), old).fix(lift(who(failure)).step(say!("{}", advice))),
    }
}

fn explain(facts: &Facts<'_>, finding: Finding, old: &Resource, guards: &[&DeletionSetting]) -> Finding {
    let remedies: Vec<_> = guards.iter().filter_map(|guard| guard.remedy.as_ref()).collect();
    let new = facts.inventory.change(&old.address).and_then(|change| change.new.as_deref()).filter(|_| !old.leftover);
    let is_lifted_now = new.is_some_and(|new| {
        remedies.iter().any(|(path, _)| new.inputs.at(path).and_then(Value::as_bool) == Some(false))
    });
    let fix = match old.leftover {
        true => lift(old.quote().into())
            .step(say!("The code no longer reaches this old copy. Delete it in the cloud, then refresh."))
            .step(Command::Refresh),
        false => lift(old.quote().into())
            .step(say!(
                "Declare {} as it is deployed now, without the change that removes or replaces it.",
                old.quote()
            ))
            .steps(remedies.iter().map(|(path, value)| set_input(old, path, value)))
            .step(Command::Update)
            .step(say!("Make the change that removes or replaces it again.")),
    };
    let finding = finding
        .paths(remedies.iter().map(|(path, _)| path))
        .why(guards.iter().fold(Sentence::default(), |text, guard| text.then(&guard.sentence)))
        .why(
            is_lifted_now
                .then_some("Turning it off in the same run does not help: a delete uses the settings in the state."),
        );
    common(facts, finding, Some(old)).fix(fix)
}

/// What holds for every guard, with the fixes that delete nothing.
fn common(facts: &Facts<'_>, finding: Finding, old: Option<&Resource>) -> Finding {
    let old = old.filter(|old| !old.leftover);
    let index = old.and_then(|old| facts.inventory.change_index(&old.address));
    let is_delete = index.is_some_and(|index| facts.change(index).action == Action::Delete);
    let other = if facts.stack.is_pulumi() {
        "`pulumi state unprotect` does not lift it"
    } else {
        "it is not `prevent_destroy`"
    };
    finding
        .outcome(Outcome::Fails)
        .effect("The object stays, but other changes of the same run may be applied.")
        .why(say!("This guard belongs to the provider or the cloud: {}.", other))
        .fix(index.and_then(|index| avoid(facts, index)))
        .fix(index.is_none().then(|| ask_for_files(facts, "Find out why it is deleted")).flatten())
        .fix(old.filter(|_| is_delete).map(|old| abandon(facts, old)))
}

fn lift(subject: Sentence) -> Fix {
    Fix::new(
        FixKind::DisableDeletionGuard,
        Risk::Destructive,
        say!("If you do mean to delete {}, lift the guard first", subject),
    )
    .caution("The delete then goes ahead, with whatever the object holds.")
}
