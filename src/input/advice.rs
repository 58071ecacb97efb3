//! What is said of a file that cannot be used or cannot show everything, and the command that makes a better one.

use super::file::MAX_PARTS;
use super::json::MAX_NESTING;
use crate::model::{Engine, FileKind, Gap, Sentence, say};

const EXPORT: &str = Engine::Pulumi.state_command();
const PREVIEW: &str = Engine::Pulumi.preview_command();

fn gap(text: impl Into<Sentence>, command: &'static str) -> Gap {
    Gap::settled_by(text, command)
}

fn plain(text: impl Into<Sentence>) -> Gap {
    Gap::new(text)
}

pub(super) fn too_large() -> Gap {
    gap(
        "It is over the limit of 512 MB for one file. A preview without unchanged resources is much smaller.",
        "pulumi preview --json > preview.json",
    )
}

pub(super) fn inflates_too_far() -> Gap {
    gap("It unpacks to more than the limit of 512 MB for one file.", EXPORT)
}

pub(super) fn over_total() -> Gap {
    plain("It would take the files over the limit of 1 GB in all. Leave out a file that is not needed.")
}

pub(super) fn unreadable(reason: &'static str) -> Gap {
    plain(say!("It could not be read: {}.", reason))
}

pub(super) fn empty() -> Gap {
    gap("It is empty. The command that wrote it probably failed: run it again and look for an error.", PREVIEW)
}

pub(super) fn binary() -> Gap {
    gap("It is a binary file, not JSON or text.", PREVIEW)
}

pub(super) fn damaged_archive() -> Gap {
    gap("It is compressed, and too damaged to unpack.", EXPORT)
}

pub(super) fn too_deep() -> Gap {
    gap(say!("Its JSON is nested more than {} levels deep, which is over the limit.", MAX_NESTING), PREVIEW)
}

pub(super) fn unrelated_json() -> Gap {
    gap("It is JSON, but not a state, preview, plan or event log of Pulumi or Terraform.", PREVIEW)
}

pub(super) fn broken_json() -> Gap {
    gap("It starts like JSON, but is cut off or damaged before it shows what it is.", PREVIEW)
}

pub(super) fn unrelated_text() -> Gap {
    gap("It is text, but has no step and no error from Pulumi or Terraform.", PREVIEW)
}

pub(super) fn too_many_runs() -> Gap {
    gap(say!("It holds more than {} runs or states. Give only the one in question.", MAX_PARTS), PREVIEW)
}

pub(super) fn history_record() -> Gap {
    gap("It is a record from the stack's history, which lists no resources.", EXPORT)
}

pub(super) fn damaged_schema() -> Gap {
    gap(
        "It looks like a provider schema, but is cut off or damaged.",
        "pulumi package get-schema PROVIDER > schema.json",
    )
}

pub(super) fn damaged_bundle() -> Gap {
    plain("It is a hand-over bundle, but is cut off or damaged. Ask for it again.")
}

pub(super) fn damaged(kind: FileKind, line: usize, column: usize) -> Gap {
    let text = say!("Its JSON is damaged, or is not what Pulumi writes, at line {}, column {}.", line, column);
    gap(text, if matches!(kind, FileKind::PulumiExport | FileKind::PulumiCheckpoint) { EXPORT } else { PREVIEW })
}

pub(super) fn cut_off_export() -> Gap {
    gap("The export is not whole, so the resources that it lacks were not checked.", EXPORT)
}

pub(super) fn plan_is_thin() -> Gap {
    gap(
        "A saved plan has no old values, and does not mark the property that forces a replace: any named here is the likeliest.",
        PREVIEW,
    )
}

pub(super) fn summary_is_thin() -> Gap {
    gap("A summary shows no values, and no reason for any change.", PREVIEW)
}

pub(super) fn text_is_thin() -> Gap {
    gap(
        "Pulumi's text output shortens values, and does not mark the property that forces a replace: any named here is the likeliest.",
        PREVIEW,
    )
}

pub(super) fn unknown_provider_settings() -> Gap {
    plain(
        "A provider's settings are not known until the update, which may replace resources that the preview only updates.",
    )
}

pub(super) fn runs_differ() -> Gap {
    gap("The files hold runs that do not agree, and do not show which is the latest. One was used.", PREVIEW)
}
