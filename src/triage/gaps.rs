//! What could not be checked, and which file would settle it.

use crate::model::{Completeness, Gap, Stack, say};

pub(super) fn of(stack: &Stack) -> Vec<Gap> {
    if stack.files.iter().all(|file| file.problem.is_some()) {
        return Vec::new();
    }
    let engine = stack.engine;
    let preview = engine.preview_word();
    let mut gaps = stack.gaps.clone();
    let mut add = |text, command| {
        if !gaps.iter().any(|gap| gap.command == Some(command)) {
            gaps.push(Gap { text, command: Some(command) });
        }
    };
    match stack.run.as_ref().map(|run| (run.completeness, run.applied)) {
        None => add(say!("What the next run will do. Add a {}.", preview), engine.preview_command()),
        Some((Completeness::Failed, false)) => {
            add(
                say!("What comes after the error that stopped the {}. Add a new one once it runs through.", preview),
                engine.preview_command(),
            );
        }
        Some((Completeness::Failed, true)) => {
            add(say!("What the failed run left undone. Add a new {}.", preview), engine.preview_command());
        }
        Some((Completeness::Partial, _)) => {
            add(say!("The changes that this {} leaves out. Add a whole one.", preview), engine.preview_command());
        }
        Some((Completeness::Complete, _)) => {}
    }
    if stack.is_pulumi() && stack.state.is_none() {
        add(
            say!("Unchanged resources, provider versions and leftovers of earlier runs. Add the stack export."),
            engine.state_command(),
        );
    }
    if stack.refresh.as_ref().is_some_and(|refresh| refresh.may_hide_drift) && stack.is_pulumi() {
        add(
            say!(
                "Changed outputs and deleted objects, which this form of refresh leaves out. Its event stream has them."
            ),
            "PULUMI_ENABLE_STREAMING_JSON_PREVIEW=true pulumi refresh --preview-only --json > refresh.jsonl",
        );
    }
    gaps
}
