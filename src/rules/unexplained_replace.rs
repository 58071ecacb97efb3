//! The files do not show why a resource is replaced.

use super::{Confidence, Finding, replace};
use crate::analysis::{Cause, Facts};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Detail, ReplaceOrder};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let unexplained = facts.replaces().filter(|(_, cause)| matches!(cause, Cause::Unexplained));
    unexplained.map(|(index, _)| finding(facts, index)).collect()
}

fn finding(facts: &Facts<'_>, index: usize) -> Finding {
    let stack = facts.stack;
    let detail = stack.run.as_ref().map(|run| run.detail).unwrap_or_default();
    let deleted_first = facts.change(index).order == Some(ReplaceOrder::DeleteFirst);
    let why = match (stack.is_pulumi(), detail) {
        (_, Detail::Actions | Detail::Text) => "This form lists the action, but not the properties behind it.",
        (false, _) => {
            "The plan names no reason. Plans from before Terraform 0.15.4 never do; the printed plan marks the argument with `# forces replacement`."
        }
        (true, _) if deleted_first && stack.state.is_none() => {
            "The step names no property. Either something that it depends on is deleted first, or an earlier run deleted it and stopped. The export tells which."
        }
        (true, Detail::Values) => {
            "The step names no property. A changed `replacementTrigger` looks like this in events, and only the preview document shows it."
        }
        (true, Detail::Full) => {
            "The step names no property and no option explains it. The hidden replacement steps may name one."
        }
    };
    let wanted = [Command::SavePreview]
        .into_iter()
        .chain((stack.is_pulumi() && stack.state.is_none()).then_some(Command::SaveState));
    replace::finding(facts, index)
        .because("of something that these files do not show")
        .why(why)
        .confidence(Confidence::Certain, "the replace is in the file, and its reason is not")
        .fix(Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the files that show the reason").steps(wanted))
}
