//! The second stage: takes a text apart, and tells the form of each JSON value by its keys.
//!
//! Printed output has no such marks. It is whatever the read stage finds a step or an error in.

mod pulumi;
mod refusals;
mod terraform;

pub(super) use pulumi::{PulumiValue, presume_document};
pub(super) use terraform::{TerraformDocument, TopLevel};

use crate::sealed::input::decode::clean;
use crate::sealed::input::json::{Json, Pieces, TooDeep, split};
use crate::sealed::input::reading::{Fault, Refusal};
use crate::sealed::model::{FileText, Gap};

/// A file's text, in pieces.
pub(super) struct Recognised {
    /// Without colours and line prefixes.
    pub(super) text: FileText,
    /// Empty when `is_too_deep`.
    pieces: Pieces,
    is_too_deep: bool,
}

/// A file that is nothing but sound JSON is not cleaned, and so never copied.
pub(super) fn recognise(text: &FileText) -> Recognised {
    let as_given = Recognised::new(text.clone());
    if as_given.pieces.prose.is_empty() {
        return as_given;
    }
    // Its pieces may hold a copy of most of the file.
    drop(as_given);
    Recognised::new(clean(text))
}

impl Recognised {
    fn new(text: FileText) -> Self {
        match split(&text) {
            Ok(pieces) => Self { text, pieces, is_too_deep: false },
            Err(TooDeep) => Self { text, pieces: Pieces::default(), is_too_deep: true },
        }
    }

    pub(super) fn check_nesting(&self) -> Result<(), Gap> {
        if self.is_too_deep { Err(refusals::too_deep()) } else { Ok(()) }
    }

    pub(super) fn bundle(&self) -> Option<&Json> {
        self.pieces.values.iter().find(|json| json.has("whyreplaceBundle") && !json.is_list())
    }

    pub(super) fn provider_schema(&self) -> Option<&Json> {
        self.pieces.values.first().filter(|json| pulumi::is_schema(json))
    }

    pub(super) fn terraform_documents(&self) -> impl Iterator<Item = TerraformDocument<'_>> {
        self.pieces.values.iter().filter_map(terraform::document)
    }

    pub(super) fn has_terraform_stream(&self) -> bool {
        self.pieces.values.iter().any(terraform::is_stream_message)
    }

    pub(super) fn pulumi_values(&self) -> Vec<PulumiValue<'_>> {
        pulumi::values(&self.pieces)
    }

    /// Steps, or lists of them, that were copied out of a preview.
    pub(super) fn loose_pulumi_steps(&self) -> impl Iterator<Item = &Json> {
        self.pieces.values.iter().filter(|json| json.has_all(&["op", "urn"]))
    }

    /// Entries, or lists of them, that were copied out of an export.
    pub(super) fn loose_pulumi_entries(&self) -> impl Iterator<Item = &Json> {
        self.pieces.values.iter().filter(|json| json.has_all(&["urn", "custom"]))
    }

    /// What stands between the JSON values.
    pub(super) fn prose(&self) -> FileText {
        let stretches: Vec<&str> = self.pieces.prose.iter().map(FileText::as_str).collect();
        stretches.join("\n").into()
    }

    /// The value with which the file starts.
    pub(super) fn opening_json(&self) -> Option<&Json> {
        let start = self.text.len() - self.text.trim_ascii_start().len();
        self.pieces.values.first().filter(|json| json.offset == start)
    }

    /// What to say when nothing in the file could be read.
    pub(super) fn refusal(&self) -> Refusal {
        match self.opening_json() {
            Some(json) if json.whole => Fault::Unrelated.with(refusals::unrelated_json()),
            Some(_) => Fault::Unusable.with(refusals::broken_json()),
            None => Fault::Unrelated.with(refusals::unrelated_text()),
        }
    }
}
