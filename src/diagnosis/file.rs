//! What became of each given file, and what the files cannot show.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Convert, Form, QuoteKind, UnitKey};

/// The names are promised in the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FileKind {
    PulumiExport,
    PulumiCheckpoint,
    PulumiPreview,
    PulumiEvents,
    PulumiPlan,
    PulumiSummary,
    PulumiHistory,
    PulumiText,
    PulumiSchema,
    TerraformPlan,
    TerraformState,
    TerraformStream,
    TerraformText,
    Log,
    Bundle,
    Unknown,
}

impl FileKind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::PulumiExport => "Pulumi stack export",
            Self::PulumiCheckpoint => "Pulumi checkpoint",
            Self::PulumiPreview => "Pulumi preview",
            Self::PulumiEvents => "Pulumi events",
            Self::PulumiPlan => "Pulumi saved plan",
            Self::PulumiSummary => "Pulumi summary",
            Self::PulumiHistory => "Pulumi history record",
            Self::PulumiText => "Pulumi output",
            Self::PulumiSchema => "Provider schema",
            Self::TerraformPlan => "Terraform plan",
            Self::TerraformState => "Terraform state",
            Self::TerraformStream => "Terraform JSON log",
            Self::TerraformText => "Terraform output",
            Self::Log => "Error log",
            Self::Bundle => "Hand-over bundle",
            Self::Unknown => "Not recognised",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileReport<Text, Quote> {
    /// The file's place among those given, so that the page can remove it.
    pub index: usize,
    pub name: Quote,
    pub kind: FileKind,
    /// Why the file was not used. It never quotes the file.
    pub problem: Option<Gap<Text>>,
    /// Something to know about a file that was used, such as that it is cut off.
    pub note: Option<Text>,
    /// It is only of an earlier moment.
    pub before: bool,
    /// `None` when it is of several units, or of none.
    pub unit: Option<UnitKey>,
}

/// Something that the files cannot show, and the command that makes a file that can.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap<Text> {
    pub text: Text,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Cow<'static, str>>,
}

impl<Text, Quote> FileReport<Text, Quote> {
    pub fn new(index: usize, name: Quote, kind: FileKind) -> Self {
        Self { index, name, kind, problem: None, note: None, before: false, unit: None }
    }

    pub fn convert<A, B: Form>(&self, to: &mut impl Convert<A, B>) -> FileReport<B::Text, B::Quote>
    where
        A: Form<Text = Text, Quote = Quote>,
    {
        FileReport {
            index: self.index,
            name: to.quote(QuoteKind::File, &self.name),
            kind: self.kind,
            problem: self.problem.as_ref().map(|problem| problem.convert(to)),
            note: self.note.as_ref().map(|note| to.text(note)),
            before: self.before,
            unit: self.unit,
        }
    }
}

impl<Text> Gap<Text> {
    pub fn convert<A: Form<Text = Text>, B: Form>(&self, to: &mut impl Convert<A, B>) -> Gap<B::Text> {
        Gap { text: to.text(&self.text), command: self.command.clone() }
    }
}
