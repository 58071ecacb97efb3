//! Runs the stages that read the files, and keeps what the later ones may see.

use super::analysis::Facts;
use super::input::{self, InputFile};
use super::model::{Completeness, FileKind, FileReport, FileText, Gap, Sentence, Stack};
use super::repair::Repairable;
use super::secret::Masker;
use super::triage::{self, Diagnosis};

/// The error is whole sentences.
type OpenBundle = fn(&str) -> Result<Diagnosis, Sentence>;

pub(crate) struct Examination {
    pub(crate) diagnosis: Diagnosis,
    pub(crate) files: Vec<FileReport>,
    pub(crate) masker: Masker,
    /// No run in the files stops early.
    pub(crate) is_complete: bool,
    /// The error says why there is nothing to repair.
    pub(crate) repairable: Result<Repairable, Sentence>,
    /// Kept, since freeing a large one would delay the verdict.
    _stack: Stack,
}

pub(crate) fn examine(files: Vec<InputFile>, open_bundle: OpenBundle) -> Examination {
    let mut input = input::read(files);
    let opened = input.bundle.as_ref().and_then(|bundle| open(bundle, &mut input.stack, open_bundle));
    let stack = input.stack;
    let diagnosis = opened.unwrap_or_else(|| triage::diagnose(&Facts::new(&stack, &input.catalog)));
    Examination {
        repairable: repairable(&stack, input.state_text, &diagnosis),
        diagnosis,
        files: stack.files.clone(),
        masker: input.masker,
        is_complete: stack.run.as_ref().is_none_or(|run| run.completeness == Completeness::Complete),
        _stack: stack,
    }
}

/// A bundle that does not open becomes a problem of its file.
fn open(text: &FileText, stack: &mut Stack, open_bundle: OpenBundle) -> Option<Diagnosis> {
    match open_bundle(text) {
        Ok(diagnosis) => Some(diagnosis),
        Err(reason) => {
            let file = stack.files.iter_mut().find(|file| file.kind == FileKind::Bundle && file.problem.is_none())?;
            file.problem = Some(Gap::new(reason));
            None
        }
    }
}

fn repairable(stack: &Stack, text: Option<FileText>, diagnosis: &Diagnosis) -> Result<Repairable, Sentence> {
    if diagnosis.findings().any(|finding| finding.rule == "inputs-mismatch") {
        return Err("The files are from different stacks or moments, and importing an old export would undo later \
                    changes. Export the stack again."
            .into());
    }
    Repairable::new(stack, text, diagnosis.findings().flat_map(|finding| &finding.fixes))
}
