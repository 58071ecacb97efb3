//! What became of each dropped file.

use super::{Quote, Sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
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
    /// The name in the report, and the words for people.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::PulumiExport => ("pulumi-export", "Pulumi stack export"),
            Self::PulumiCheckpoint => ("pulumi-checkpoint", "Pulumi checkpoint"),
            Self::PulumiPreview => ("pulumi-preview", "Pulumi preview"),
            Self::PulumiEvents => ("pulumi-events", "Pulumi events"),
            Self::PulumiPlan => ("pulumi-plan", "Pulumi saved plan"),
            Self::PulumiSummary => ("pulumi-summary", "Pulumi summary"),
            Self::PulumiHistory => ("pulumi-history", "Pulumi history record"),
            Self::PulumiText => ("pulumi-text", "Pulumi output"),
            Self::PulumiSchema => ("pulumi-schema", "Provider schema"),
            Self::TerraformPlan => ("terraform-plan", "Terraform plan"),
            Self::TerraformState => ("terraform-state", "Terraform state"),
            Self::TerraformStream => ("terraform-stream", "Terraform JSON log"),
            Self::TerraformText => ("terraform-text", "Terraform output"),
            Self::Log => ("log", "Error log"),
            Self::Bundle => ("bundle", "Hand-over bundle"),
            Self::Unknown => ("unknown", "Not recognised"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FileReport {
    /// The file's place among those given, so that the page can remove it.
    pub(crate) index: usize,
    pub(crate) name: Quote,
    pub(crate) kind: FileKind,
    /// Why the file was not used. It never quotes the file.
    pub(crate) problem: Option<Gap>,
    /// Something to know about a file that was used, such as that it is cut off.
    pub(crate) note: Option<Sentence>,
}

/// Something that the files cannot show, and the command that makes a file that can.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gap {
    pub(crate) text: Sentence,
    pub(crate) command: Option<&'static str>,
}
