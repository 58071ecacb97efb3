use super::hazard::drift_rows;
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Drifted, Verdict};
use crate::catalog::stored_data;
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::{Action, Datum, Path, Resource, Role, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let owned = facts.hazards.drifted.iter().filter(|drifted| drifted.drift.stored.role == Role::Managed);
    let findings = owned.filter_map(|drifted| match &drifted.drift.found {
        Some(found) => changed(facts, drifted, found),
        None => gone(facts, &drifted.drift.stored),
    });
    // With no changes to show, the files cannot tell what the next run makes of the drift.
    findings.map(|finding| finding.outcome(facts.stack.changes().is_empty().then_some(Outcome::Unknown))).collect()
}

fn gone(facts: &Facts<'_>, stored: &Resource) -> Option<Finding> {
    let is_expected = stored.leftover || stored.awaits_replacement();
    let action = facts.inventory.change(&stored.address).map(|change| change.action);
    let data = stored_data(&stored.kind).map(|data| say!("A new {} starts without the old one's data.", data.what));
    let recreate = Fix::new(
        FixKind::RecheckFiles,
        Risk::Care,
        say!("Create {} again, or remove it from the code", stored.quote()),
    )
    .steps(facts.stack.is_pulumi().then_some(Command::Refresh))
    .step(Command::Preview)
    .caution("If many objects are gone at once, first check that the provider points at the right account and region.")
    .expect(say!("The {} creates it, if the code still declares it.", facts.stack.engine.preview_word()));
    let finding = match facts.stack.earlier_state {
        Some(_) => Finding::new(Severity::Warning, say!("{} is in the earlier state only", stored.quote()))
            .confidence(Confidence::Possible, "two states cannot show whether a refresh or a deploy removed it")
            .why("Either a refresh found the object gone, or a deploy deleted it."),
        None => Finding::new(
            Severity::Warning,
            say!("{} was deleted outside {}", stored.quote(), facts.stack.engine.name()),
        )
        .confidence(Confidence::Certain, "the provider no longer finds the object")
        .why("The refresh deletes nothing: it only drops the entry of an object that is already gone."),
    };
    let effect = match action {
        Some(Action::Create) => "This run creates it again.",
        _ => "If the code still declares it, the next deploy creates it again.",
    };
    (!is_expected).then(|| finding.about([stored.quote()]).effect(effect).effect(data).fix(recreate))
}

fn changed(facts: &Facts<'_>, drifted: &Drifted<'_>, found: &Resource) -> Option<Finding> {
    let stored = &drifted.drift.stored;
    let with = |wanted: fn(&Verdict<'_>) -> bool| -> Vec<&Path> {
        drifted.paths.iter().filter(|(_, verdict)| wanted(verdict)).map(|(path, _)| path).collect()
    };
    let real = with(|verdict| matches!(verdict, Verdict::Real));
    let is_sure = !real.is_empty() && facts.stack.earlier_state.is_none();
    let paths = if real.is_empty() { with(|verdict| matches!(verdict, Verdict::Open)) } else { real };
    let change = facts.inventory.change(&stored.address);
    if paths.is_empty() {
        return (!drifted.has_values && drifted.paths.is_empty())
            .then(|| unshown(facts, stored, change.is_some()))
            .flatten();
    }
    let (confidence, reason) = match &facts.stack.earlier_state {
        _ if is_sure => (Confidence::Certain, "the refresh shows another value than the code asks for"),
        Some(_) => (Confidence::Possible, "two states cannot show whether a refresh or a deploy made the change"),
        None => (Confidence::Possible, "the files do not show whether the code sets these values"),
    };
    let place = if facts.stack.earlier_state.is_some() { "between the two states" } else { "in the cloud" };
    let is_replaced = change.is_some_and(|change| change.action == Action::Replace);
    let effect = match change.map(|change| change.action) {
        Some(Action::Replace) => "This run replaces the resource.",
        Some(Action::Update) => "This run sets it to what the code says.",
        _ => "Once a refresh has recorded it, the next deploy sets it to what the code says.",
    };
    let finding = Finding::new(Severity::Warning, say!("{} of {} changed {}", list(paths.iter().copied()), stored.quote(), place))
        .confidence(confidence, reason)
        .about([stored.quote()])
        .paths(paths.iter().copied())
        .effect(effect)
        .why("Someone changed it by hand, or another tool or the cloud itself manages it. Find out which before you undo it.")
        .evidence(drift_rows(drifted.drift, paths.iter().copied()));
    Some(finding.fixes(fixes(facts, found, &paths, is_replaced)))
}

/// The engine says that it drifted, and this form has no values.
fn unshown(facts: &Facts<'_>, stored: &Resource, is_changed: bool) -> Option<Finding> {
    let command = if facts.stack.is_pulumi() { Command::ShowDrift } else { Command::SavePreview };
    let finding = Finding::new(Severity::Warning, say!("{} changed in the cloud", stored.quote()))
        .confidence(Confidence::Possible, "this file does not show which values changed")
        .about([stored.quote()])
        .why("The change may be harmless, such as a timestamp, or one that the next deploy undoes.")
        .fix(Fix::new(FixKind::RecheckFiles, Risk::Safe, "Save the form that has the values").step(command));
    // A Terraform plan that leaves the resource alone does not object to its drift. One with no change may be refresh-only.
    (facts.stack.is_pulumi() || is_changed || facts.stack.changes().is_empty()).then_some(finding)
}

fn fixes(facts: &Facts<'_>, found: &Resource, paths: &[&Path], is_replaced: bool) -> Vec<Fix> {
    let target = facts.inventory.after(&found.address).unwrap_or(found);
    let refresh = || facts.stack.is_pulumi().then_some(Command::Refresh);
    let settings = paths.iter().map(|path| Step::SetInput {
        target: target.into(),
        path: path.quote(),
        value: Datum::pair(
            &[target, found],
            path,
            target.inputs.at(path),
            found.outputs.at(path).or(found.inputs.at(path)),
        )
        .1,
    });
    let keep = Fix::new(FixKind::RevertInput, Risk::Safe, "To keep the change, put it in the code")
        .steps(settings)
        .steps(refresh())
        .expect(say!("The {} leaves it alone.", facts.stack.engine.preview_word()));
    let restore = Fix::new(FixKind::RecheckFiles, Risk::Care, "To undo the change, deploy the code as it is")
        .steps(refresh())
        .steps([Command::Preview, Command::Update])
        .caution("If someone made the change to end an incident, this brings the incident back.");
    let ignore = Fix::new(FixKind::IgnoreChanges, Risk::Care, "If something else manages it, ignore it")
        .step(Step::option(target, ResourceOption::IgnoreChanges(paths.iter().map(|path| path.quote()).collect())))
        .steps(refresh())
        .caution("Later edits to it in the code are ignored too.");
    [Some(keep), (!is_replaced).then_some(restore), Some(ignore)].into_iter().flatten().collect()
}
