//! The fix for when the files cannot settle a question.

use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::{Detail, Sentence};

/// Asks for whichever of the state and the preview is missing. Printed text does not stand in for a preview.
pub(super) fn ask_for_files(facts: &Facts, title: impl Into<Sentence>) -> Option<Fix> {
    let stack = facts.stack;
    let mut commands = Vec::new();
    if stack.is_pulumi() && stack.state.is_none() {
        commands.push(Command::SaveState);
    }
    if stack.run.as_ref().is_none_or(|run| run.detail == Detail::Text) {
        commands.push(Command::SavePreview);
    }
    if commands.is_empty() {
        return None;
    }
    Some(Fix::new(FixKind::RecheckFiles, Risk::Safe, title).steps(commands))
}
