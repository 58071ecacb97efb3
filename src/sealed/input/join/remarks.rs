//! Says what the join made of each file.

use super::part::FilePart;
use crate::sealed::model::{FileReport, Gap, Sentence, say};

/// A file of many phases could have a note for each.
const MAX_NOTES: usize = 2;

/// `parts` are the file's own.
pub(super) fn add_to(report: &mut FileReport, parts: &[FilePart]) {
    if parts.is_empty() {
        return;
    }
    let (used, unused): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.used);
    if used.is_empty() {
        let reason = last_remark(&unused).cloned().unwrap_or_else(|| say!("It adds nothing to the other files."));
        report.problem = Some(Gap::new(reason));
        return;
    }
    let mut sentences: Vec<_> = used.iter().filter_map(|part| part.reading.note.as_ref()).take(MAX_NOTES).collect();
    if let Some(remark) = last_remark(&used).or_else(|| unused.iter().find_map(|part| part.remark.as_ref())) {
        sentences.push(remark);
    }
    let mut note = Sentence::default();
    for (at, sentence) in sentences.iter().enumerate() {
        if !sentences[..at].contains(sentence) {
            note = note.then(*sentence);
        }
    }
    if !note.is_empty() {
        report.note = Some(note);
    }
}

fn last_remark<'a>(parts: &[&'a FilePart]) -> Option<&'a Sentence> {
    parts.iter().rev().find_map(|part| part.remark.as_ref())
}
