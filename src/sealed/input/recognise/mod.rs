//! The second stage: sorts a text into the sections that its jobs and units wrote, and tells the form of each JSON
//! value by its keys.
//!
//! Printed output has no such marks. It is whatever the read stage finds a step or an error in.

mod comments;
mod engine;
mod jobs;
mod pulumi;
mod refusals;
mod section;
mod terraform;
mod terragrunt;
mod workspaces;

pub(super) use engine::{EngineEvidence, SignWeight, engine_shown_by, terraform_or_opentofu, weigh_engines};
pub(super) use pulumi::{PulumiValue, presumed_kind};
pub(super) use section::{Expected, Headed, Origin, UnitTally, cut_at_headings};
pub(super) use terraform::{TerraformDocument, TopLevel, document as terraform_document};

use crate::sealed::input::decode::{BACKSPACE, clean};
use crate::sealed::input::json::{Json, Pieces, TooDeep, split};
use crate::sealed::input::reading::{FileFault, Refusal};
use crate::sealed::model::{FileText, Gap};
use section::Section;

pub(super) struct RecognisedFile {
    /// All that the file says, without colours and line prefixes, for finding its secrets.
    pub(super) text: FileText,
    /// Most files are one.
    pub(super) sections: Vec<Recognised>,
    pub(super) tally: UnitTally,
}

/// A section's text, in pieces.
pub(super) struct Recognised {
    /// Without colours and line prefixes.
    pub(super) text: FileText,
    pub(super) origin: Origin,
    /// Empty when `is_too_deep`.
    pieces: Pieces,
    is_too_deep: bool,
}

/// A file that is nothing but sound JSON is not cleaned, and so never copied.
pub(super) fn recognise(text: &FileText) -> RecognisedFile {
    let mut tally = UnitTally::default();
    let as_given = Recognised::new(Section { text: text.clone(), origin: Origin::default() });
    let is_structured_log = as_given.pieces.values.iter().any(|json| json.has_all(&["level", "msg"]));
    if as_given.pieces.prose.is_empty() && !is_structured_log {
        return RecognisedFile { text: text.clone(), sections: vec![as_given], tally };
    }
    // Its pieces may hold a copy of most of the file.
    drop(as_given);
    let projects = jobs::split(text).into_iter().flat_map(comments::split);
    let units: Vec<_> = projects.flat_map(|project| terragrunt::split(project, &mut tally)).collect();
    let is_undivided = matches!(&units[..], [only] if only.text == *text);
    let cleaned: Vec<_> = units.into_iter().map(cleaned).collect();
    let text = match &cleaned[..] {
        [only] if is_undivided => only.text.clone(),
        _ => all_text(text, &cleaned),
    };
    let sections = cleaned.into_iter().flat_map(workspaces::split).map(Recognised::new).collect();
    RecognisedFile { text, sections, tally }
}

fn cleaned(Section { text, origin }: Section) -> Section {
    let has_both_streams = jobs::logged_the_summary(&text) || text.contains(BACKSPACE);
    Section { text: clean(&text), origin: Origin { has_both_streams, ..origin } }
}

/// The sections leave out what Terragrunt says of the whole run, but only they have a unit's lines together and unescaped.
fn all_text(file: &FileText, sections: &[Section]) -> FileText {
    let mut text = clean(file).to_string();
    for Section { text: own, origin } in sections {
        text.extend(["\n", own, "\n", origin.complaint.as_deref().unwrap_or_default()]);
    }
    text.into()
}

impl RecognisedFile {
    /// What to say when nothing in the file could be read.
    pub(super) fn refusal(&self) -> Refusal {
        match self.sections.first().and_then(Recognised::opening_json) {
            Some(json) if !json.whole => FileFault::Unusable.with(refusals::broken_json()),
            Some(json) if json.keys().next().is_none() => FileFault::Unusable.with(refusals::empty_json()),
            Some(_) => FileFault::Unrelated.with(refusals::unrelated_json()),
            None => FileFault::UnknownText.with(refusals::unrelated_text()),
        }
    }
}

impl Recognised {
    fn new(Section { text, origin }: Section) -> Self {
        match split(&text) {
            Ok(pieces) => Self { text, origin, pieces, is_too_deep: false },
            Err(TooDeep) => Self { text, origin, pieces: Pieces::default(), is_too_deep: true },
        }
    }

    pub(super) fn check_nesting(&self) -> Result<(), Gap> {
        if self.is_too_deep { Err(refusals::too_deep()) } else { Ok(()) }
    }

    pub(super) fn bundle(&self) -> Option<&Json> {
        self.pieces.values.iter().find(|json| json.has("whyreplaceBundle") && !json.is_list())
    }

    pub(super) fn provider_schema(&self) -> Option<&Json> {
        // A fragment among other text shows too little to be told from any JSON with a name.
        let whole = self.pieces.values.first().filter(|json| json.whole);
        whole.or(self.opening_json()).filter(|json| pulumi::is_schema(json))
    }

    pub(super) fn terraform_documents(&self) -> impl Iterator<Item = TerraformDocument<'_>> {
        self.pieces.values.iter().filter_map(terraform::document)
    }

    pub(super) fn terraform_messages(&self) -> impl Iterator<Item = &Json> {
        self.pieces.values.iter().filter(|json| terraform::is_stream_message(json))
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

    /// The value in the middle of which the section ends.
    pub(super) fn cut_off_json(&self) -> Option<&Json> {
        self.pieces.values.last().filter(|json| !json.whole && json.damage.is_none())
    }
}
