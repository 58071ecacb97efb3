//! A flag, taint or trigger asked for the replace.

use super::{Confidence, Finding, replace};
use crate::analysis::{Cause, Facts, Request};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Pronoun, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let requested = facts.replaces().filter_map(|(index, cause)| match cause {
        Cause::Requested(request) => Some(finding(facts, index, *request)),
        _ => None,
    });
    requested.collect()
}

fn finding(facts: &Facts<'_>, index: usize, request: Request) -> Finding {
    let resource = facts.change(index).quote();
    let is_pulumi = facts.stack.is_pulumi();
    let withdraw = |title: &'static str| Fix::new(FixKind::RevertInput, Risk::Safe, title);
    let drop_flag = withdraw(if is_pulumi {
        "Run it without `--replace` or `--target-replace`"
    } else {
        "Plan again without `-replace`"
    })
    .step(Command::Preview);
    let untaint = Fix::new(FixKind::StateEdit, Risk::Care, "Remove the taint")
        .caution("Do this only if the object is healthy: a create that failed half-way may have left it unfinished.")
        .steps([Command::BackUpState, Command::Untaint(resource.clone())]);
    let (because, why, fixes) = match request {
        Request::Flag => (
            say!("the command asked for it"),
            "A flag on the command line names this resource, so it is replaced whatever its code says.",
            vec![drop_flag],
        ),
        Request::Taint => (
            say!("{} is marked as tainted", Pronoun::It),
            "Someone tainted it, or its create or a provisioner failed. The mark stays in the state until the object is replaced.",
            vec![untaint],
        ),
        Request::FlagOrTaint => (
            say!("a flag or a taint asked for it"),
            "Either the command has `--replace`, or the state marks it as tainted. The stack export shows a taint.",
            vec![drop_flag, untaint],
        ),
        Request::Trigger if is_pulumi => (
            say!("{} `replacementTrigger` changed", Pronoun::Its),
            "That option replaces the resource whenever its value changes, or is unknown.",
            vec![withdraw("Give `replacementTrigger` its old value, or remove the option")],
        ),
        Request::Trigger => (
            say!("something in its `replace_triggered_by` changes"),
            "That setting replaces the resource whenever a listed resource or attribute changes. The plan does not say which one did.",
            vec![withdraw("Undo the change that triggers it, or take that entry out of `replace_triggered_by`")],
        ),
        Request::Companion => (
            say!("a resource in its `replaceWith` or `deletedWith` option is replaced"),
            "These options tie its life to another resource's. The preview document and the export show which.",
            vec![withdraw("Avoid the other replace, or remove the option")],
        ),
        Request::FailedInitialization => (
            say!("{} was created unhealthy and has `replaceOnChanges` set to `*`", Pronoun::It),
            "Pulumi retries such a resource with an update, and that option turns every update into a replace.",
            vec![withdraw("List only the paths that you mean in `replaceOnChanges`")],
        ),
    };
    let also_forced = facts.causes[index].len() > 1;
    let expect = match also_forced {
        true => say!("{} is still replaced for its other cause.", &resource),
        false => say!("{} is no longer replaced, unless a change in its code forces that too.", &resource),
    };
    replace::finding(facts, index)
        .because(because)
        .why(why)
        .why(
            also_forced
                .then_some("A changed property forces the replace as well, so withdrawing the request is not enough."),
        )
        .confidence(Confidence::Certain, "the engine gives this as the reason")
        .fixes(fixes.into_iter().map(|fix| fix.expect(&expect)))
}
