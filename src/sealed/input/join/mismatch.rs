//! Leaves out the parts that do not belong with the others.

use super::part::FilePart;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::{Mismatch, Sentence, say};

/// Empties each part that has a clause, which says how it differs from the part at `anchor`. One that a later file
/// has taken the place of is no mismatch: the user has already put it right.
pub(super) fn leave_out(
    parts: &mut [FilePart],
    anchor: usize,
    clauses: Vec<Option<Sentence>>,
    mismatches: &mut Vec<Mismatch>,
) {
    let mut latest_run = None;
    let mut latest_state = None;
    for (part, _) in parts.iter().zip(&clauses).filter(|(_, clause)| clause.is_none()) {
        if part.has_run_or_refresh() {
            latest_run = latest_run.max(Some(part.drop));
        }
        if part.has_state() {
            latest_state = latest_state.max(Some(part.drop));
        }
    }
    let anchor = parts[anchor].file.clone();
    for (part, clause) in parts.iter_mut().zip(clauses) {
        let Some(clause) = clause else { continue };
        let is_only_a_state = part.has_state() && !part.has_run_or_refresh();
        let successor = if is_only_a_state { latest_state } else { latest_run };
        let is_superseded = successor.is_some_and(|drop| drop > part.drop);
        let is_repeat = mismatches.last().is_some_and(|last| last.clause == clause);
        part.reading = Reading::default();
        part.remark = Some(say!("It does not belong with the other files: {}.", &clause));
        if !is_superseded && !is_repeat {
            mismatches.push(Mismatch { clause, files: vec![part.file.clone(), anchor.clone()] });
        }
    }
}
