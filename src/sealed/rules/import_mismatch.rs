//! An import, or a read, disagrees with what the state owns.

use super::logged::{errors_of, who};
use super::replace::{self, Replace};
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::sealed::analysis::{Cause, Facts};
use crate::sealed::catalog::ErrorKind;
use crate::sealed::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::sealed::model::{Action, Change, Engine, Failure, Pronoun, Quote, Role, Sentence, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, cause) in facts.replaces() {
        if let Cause::Import = cause
            && let Some(change) = Replace::at(facts, index)
        {
            findings.push(of_replace(facts, change));
        }
    }
    let mut is_logged = false;
    for (failure, _) in errors_of(facts, &[ErrorKind::ImportMismatch]) {
        is_logged = true;
        findings.push(of_error(facts, failure));
    }
    // The engine's warning goes to standard error. From 3.174 on, the difference is an update of its own.
    if facts.stack.is_pulumi() && !is_logged {
        for (_, change) in facts.changes(Action::Import) {
            if !change.diff_keys.is_empty() {
                findings.push(of_difference(change));
            }
        }
    }
    findings
}

fn of_replace(facts: &Facts, change: Replace) -> Finding {
    let finding = replace::finding(facts, change.index)
        .confidence(Confidence::Certain, "the engine's steps show the import or read");
    match facts.stack.engine {
        Engine::Pulumi if change.new.role == Role::External => now_read(finding, change),
        Engine::Pulumi if change.old.role == Role::External => now_declared(finding, change),
        Engine::Pulumi => other_id(finding, change),
        Engine::Terraform | Engine::OpenTofu => unlike_configuration(facts, finding, change),
    }
}

fn now_read(finding: Finding, change: Replace) -> Finding {
    let let_go = Fix::new(FixKind::StateEdit, Risk::Care, "Let go of the owned object first")
        .caution("It then stays in the cloud with nothing managing it.")
        .steps([Command::BackUpState, Command::StateRemove { resource: change.old.quote(), force: false }])
        .expect("Nothing is deleted.");
    finding
        .because("the program now reads another object under its name")
        .why(
            "A `.get()` took the place of a resource that this stack owns, and its id differs, so Pulumi deletes the \
             owned object.",
        )
        .fix(let_go)
}

fn now_declared(finding: Finding, change: Replace) -> Finding {
    let mut import = Fix::new(FixKind::Import, Risk::Safe, "Import the object that was read")
        .expect("The object is imported, and none is created.");
    if let Some(id) = &change.old.id {
        import = import.step(Step::option(change.new, ResourceOption::Import(Quote::value(id))));
    }
    finding
        .because(say!("{} used to be read with `.get()` and is now declared", Pronoun::It))
        .why(
            "Reading an object does not make the stack own it, so Pulumi creates another one. The object that was \
             read stays.",
        )
        .fix(import)
}

fn other_id(mut finding: Finding, change: Replace) -> Finding {
    if let Some(held) = &change.old.id
        && let Some(wanted) = change.new.rare_options().and_then(|options| options.import_id.as_ref())
    {
        let note = say!("The state has {}, and the option says {}.", Quote::value(held), Quote::value(wanted));
        finding = finding.evidence(Evidence::note(note));
    }
    finding
        .because(say!("{} `import` option names another id than the state has", Pronoun::Its))
        .why(
            "Pulumi imports what that id names and deletes the object that it had. If both ids are spellings of one \
             object, that object is deleted.",
        )
        .fix(remove_option(Some(change.new.quote()), Risk::Safe).expect(change.not_replaced()))
}

fn unlike_configuration(facts: &Facts, finding: Finding, change: Replace) -> Finding {
    let paths: Vec<_> = facts.diffs[change.index].forcing().map(|row| row.path.clone()).collect();
    let fix = change
        .restore("Make the configuration match the object", &paths, &change.old.inputs)
        .expect(say!("{} is imported and not replaced.", change.new.quote()));
    finding
        .paths(&paths)
        .because(say!("{} is imported with a configuration that does not match the object", Pronoun::It))
        .why(
            "The object is adopted and then destroyed at once, because an argument that cannot be updated differs \
             from it.",
        )
        .outcome(Outcome::Destroys)
        .fix(fix)
}

fn remove_option(resource: Option<Quote>, risk: Risk) -> Fix {
    let resource = resource.map_or(say!("the resource"), Sentence::from);
    Fix::new(FixKind::RemoveImportOption, risk, "Remove the `import` option")
        .step(say!("Take the `import` option off {}. It is needed for one update only.", resource))
}

fn of_error(facts: &Facts, failure: &Failure) -> Finding {
    let is_forecast = facts.stack.run.as_ref().is_some_and(|run| !run.applied);
    let fails = if is_forecast { "the update will fail" } else { "the run failed" };
    let finding = Finding::new(Severity::Error, say!("{} on {}", fails, who(failure)))
        .outcome(Outcome::Fails)
        .confidence(Confidence::Certain, "the engine says so")
        .about_failure(failure);
    let planned = failure.resource.as_ref().and_then(|address| facts.inventory.change(address));
    let is_replace =
        planned.is_some_and(|change| change.action == Action::Replace) || failure.message.contains("replaced");
    if !is_replace {
        return unlike_object(finding);
    }
    let remove = remove_option(failure.resource.as_ref().map(Quote::resource), Risk::Destructive).caution(
        "The replace then goes ahead and deletes the imported object. If you did not mean that, undo the change that \
         forces it first.",
    );
    finding
        .because(say!("{} has to be replaced while it still has the `import` option", Pronoun::It))
        .why("Pulumi refuses to replace a resource whose code still names the object to import.")
        .fix(remove)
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
    let match_object = Fix::new(FixKind::RevertInput, Risk::Safe, "Make the code match the object")
        .step(say!(
            "Run `pulumi preview --diff`, and give each property that it lists the object's value. Change them again \
             once the import is done."
        ))
        .expect("The preview shows an import and no difference.");
    let upgrade = Fix::new(FixKind::UpgradeCli, Risk::Care, "Use Pulumi 3.174 or later")
        .caution("It imports the object and then updates it to match your code.");
    finding
        .because(say!("{} inputs do not match the object that it imports", Pronoun::Its))
        .why("Before Pulumi 3.174, the `import` option works only when the code describes the object exactly.")
        .fixes([match_object, upgrade])
}
