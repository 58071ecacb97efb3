//! The forcing value is unknown until the run, and nothing upstream is replaced.

use super::replace::{self, Replace, named};
use super::{Confidence, Finding};
use crate::analysis::{Cause, Facts};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Action, Change, FileText, Path, Quote, Reason, Role, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let unknown = facts.replaces().filter_map(|(index, cause)| match cause {
        Cause::Unknown { paths, sources } => Some(finding(facts, Replace::at(facts, index)?, paths, sources)),
        _ => None,
    });
    unknown.collect()
}

fn finding(facts: &Facts<'_>, change: Replace<'_>, paths: &[Path], sources: &[FileText]) -> Finding {
    let steps: Vec<&Change> = sources.iter().filter_map(|source| facts.inventory.step(source)).collect();
    let source = |action| steps.iter().find(|step| step.action == action);
    let names = named(paths);
    let base = replace::finding(facts, change.index).paths(paths);
    let revert =
        change.restore(say!("To avoid the replace, keep the old value of {}", &names), paths, &change.old.inputs);
    let ignore = (change.new.role == Role::Managed).then(|| change.ignore(paths));

    if let Some(created) = source(Action::Create) {
        return base
            .because(say!("{} now comes from {}, which does not exist yet", &names, created.quote()))
            .why("The value is not known until that is created, and this property cannot be updated in place. A new object has a new id, so expect the replace to happen.")
            .confidence(Confidence::Likely, "the value comes from a resource that is still to be created")
            .fix(revert)
            .fix(ignore);
    }
    if let Some(read) = source(Action::Read).filter(|_| !facts.stack.is_pulumi()) {
        let (why, remedy) = match read.reason {
            Some(Reason::ReadAwaitsDependency) => (
                "It waits because something that it depends on has changes, often through a module's `depends_on`.",
                "Remove the `depends_on` that covers it, or read the value outside the module and pass it in.",
            ),
            _ => (
                "It waits because one of its arguments is not known yet.",
                "Give it arguments that are known when planning, or pass the value in.",
            ),
        };
        let read_early =
            Fix::new(FixKind::DetachDependent, Risk::Safe, say!("Let {} be read while planning", read.quote()))
                .step(say!("{}", remedy))
                .expect(change.not_replaced());
        return base
            .because(say!("{} comes from {}, which is not read until the apply", &names, read.quote()))
            .why(why)
            .why("The replace is carried out as planned, even if the value turns out to be the same.")
            .confidence(Confidence::Certain, "the plan defers the read, and names these paths")
            .fixes([read_early, revert])
            .fix(ignore);
    }
    let outlook = match facts.stack.is_pulumi() {
        true => {
            "A preview assumes the worst. The update compares again with the real value, so the replace may not happen; if the value differs, it will."
        }
        false => "The replace is carried out as planned, even if the value turns out to be the same.",
    };
    let origin = (!sources.is_empty()).then(|| say!("It comes from {}.", list(sources.iter().map(Quote::resource))));
    let in_two_runs = source(Action::Update).map(|updated| {
        Fix::new(FixKind::RecheckFiles, Risk::Care, say!("Update {} by itself, then look again", updated.quote()))
            .caution("This applies that update and nothing else.")
            .steps([Command::UpdateTarget(updated.quote()), Command::Preview])
            .expect("The value is known, so the replace is either gone or has a definite cause.")
    });
    base.because(say!("{} is not known until the run and cannot be updated in place", &names))
        .why(origin)
        .why(outlook)
        .confidence(Confidence::Likely, "the new value is unknown, and no replaced resource was found to feed it")
        .fix(in_two_runs)
        .fix(revert)
        .fix(ignore)
}
