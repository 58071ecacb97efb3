//! An import, or a read, disagrees with what the state owns.

use super::replace::Replace;
use super::{Confidence, Evidence, Finding, Outcome, Severity, replace};
use crate::analysis::{Cause, Facts};
use crate::catalog::ErrorKind;
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::{Action, Change, Failure, Pronoun, Quote, Resource, Role, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let planned = facts.replaces().filter(|(_, cause)| matches!(cause, Cause::Import));
    let logged = facts
        .errors
        .iter()
        .filter(|(_, known)| known.as_ref().is_some_and(|known| known.kind == ErrorKind::ImportMismatch));
    let planned = planned.filter_map(|(index, _)| of_replace(facts, index));
    let logged: Vec<_> = logged.map(|(failure, _)| of_error(facts, failure)).collect();
    // The engine's warning goes to standard error. From 3.174 on, the difference is an update of its own.
    let differing = facts.changes(Action::Import).map(|(_, change)| change);
    let differing = differing.filter(|change| facts.stack.is_pulumi() && !change.diff_keys.is_empty());
    let unwarned: Vec<_> = differing.filter(|_| logged.is_empty()).map(of_difference).collect();
    planned.chain(logged).chain(unwarned).collect()
}

fn remove_option(resource: Option<Quote>, risk: Risk) -> Fix {
    Fix::new(FixKind::RemoveImportOption, risk, "Remove the `import` option").step(say!(
        "Take the `import` option off {}. It is needed for one update only.",
        resource.map_or(say!("the resource"), Into::into)
    ))
}

fn of_replace(facts: &Facts<'_>, index: usize) -> Option<Finding> {
    let (old, new) = facts.change(index).sides()?;
    let base =
        replace::finding(facts, index).confidence(Confidence::Certain, "the engine's steps show the import or read");
    let id = |resource: &Resource| resource.id.as_ref().map(Quote::value);
    let kept = say!("{} is no longer replaced.", new.quote());
    Some(if !facts.stack.is_pulumi() {
        let paths: Vec<_> = facts.diffs[index].forcing().map(|row| row.path.clone()).collect();
        let matching =
            Replace::at(facts, index)?.restore("Make the configuration match the object", &paths, &old.inputs);
        base.paths(&paths).because(say!("{} is imported with a configuration that does not match the object", Pronoun::It))
            .why("The object is adopted and then destroyed at once, because an argument that cannot be updated differs from it.")
            .outcome(Outcome::Destroys)
            .fix(matching.expect(say!("{} is imported and not replaced.", new.quote())))
    } else if new.role == Role::External {
        base.because("the program now reads another object under its name")
            .why("A `.get()` took the place of a resource that this stack owns, and its id differs, so Pulumi deletes the owned object.")
            .fix(Fix::new(FixKind::StateEdit, Risk::Care, "Let go of the owned object first")
                .caution("It then stays in the cloud with nothing managing it.")
                .steps([Command::BackUpState, Command::StateRemove { resource: old.quote(), force: false }])
                .expect("Nothing is deleted."))
    } else if old.role == Role::External {
        let import = id(old).map(|id| Step::option(new, ResourceOption::Import(id)));
        base.because(say!("{} used to be read with `.get()` and is now declared", Pronoun::It))
            .why("Reading an object does not make the stack own it, so Pulumi creates another one. The object that was read stays.")
            .fix(Fix::new(FixKind::Import, Risk::Safe, "Import the object that was read").steps(import).expect("The object is imported, and none is created."))
    } else {
        let wanted = new.pulumi().and_then(|facts| facts.rare()?.import_id.as_ref()).map(Quote::value);
        base.because(say!("{} `import` option names another id than the state has", Pronoun::Its))
            .why("Pulumi imports what that id names and deletes the object that it had. If both ids are spellings of one object, that object is deleted.")
            .evidence(id(old).zip(wanted).map(|(held, wanted)| Evidence::note(say!("The state has {}, and the option says {}.", held, wanted))))
            .fix(remove_option(Some(new.quote()), Risk::Safe).expect(kept))
    })
}

fn of_error(facts: &Facts<'_>, failure: &Failure) -> Finding {
    let resource = failure.resource.as_ref().map(Quote::resource);
    let subject = resource.clone().or(failure.name.as_ref().map(Quote::name)).map_or(say!("a resource"), Into::into);
    let planned = failure.resource.as_ref().and_then(|address| facts.inventory.change(address));
    let is_replace =
        planned.is_some_and(|change| change.action == Action::Replace) || failure.message.contains("replaced");
    let is_forecast = facts.stack.run.as_ref().is_some_and(|run| !run.applied);
    let fails = if is_forecast { "the update will fail" } else { "the run failed" };
    let finding = Finding::new(Severity::Error, say!("{} on {}", fails, subject))
        .outcome(Outcome::Fails)
        .about(resource.clone())
        .confidence(Confidence::Certain, "the engine says so")
        .evidence(Evidence::message(Quote::message(&failure.message)));
    if is_replace {
        let remove = remove_option(resource, Risk::Destructive).caution("The replace then goes ahead and deletes the imported object. If you did not mean that, undo the change that forces it first.");
        return finding
            .because(say!("{} has to be replaced while it still has the `import` option", Pronoun::It))
            .why("Pulumi refuses to replace a resource whose code still names the object to import.")
            .fix(remove);
    }
    unlike_object(finding)
}

fn of_difference(change: &Change) -> Finding {
    let finding = Finding::new(Severity::Error, say!("the update will fail on {}", change.quote()))
        .outcome(Outcome::Fails)
        .about([change.quote()])
        .paths(&change.diff_keys)
        .confidence(Confidence::Likely, "the import step itself lists a difference");
    unlike_object(finding)
}

fn unlike_object(finding: Finding) -> Finding {
    finding
        .because(say!("{} inputs do not match the object that it imports", Pronoun::Its))
        .why("Before Pulumi 3.174, the `import` option works only when the code describes the object exactly.")
        .fix(Fix::new(FixKind::RevertInput, Risk::Safe, "Make the code match the object")
            .step(say!("Run `pulumi preview --diff`, and give each property that it lists the object's value. Change them again once the import is done."))
            .expect("The preview shows an import and no difference."))
        .fix(Fix::new(FixKind::UpgradeCli, Risk::Care, "Use Pulumi 3.174 or later").caution("It imports the object and then updates it to match your code."))
}
