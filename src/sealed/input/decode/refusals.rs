//! What is said of a file that gives no text.

use crate::sealed::input::advice::{EXPORT, PREVIEW};
use crate::sealed::model::{Gap, say};

pub(super) fn too_large() -> Gap {
    Gap::settled_by(
        "It is over the limit of 512 MB for one file. A preview without unchanged resources is much smaller.",
        "pulumi preview --json > preview.json",
    )
}

pub(super) fn inflates_too_far() -> Gap {
    Gap::settled_by("It unpacks to more than the limit of 512 MB for one file.", EXPORT)
}

pub(super) fn over_total() -> Gap {
    Gap::new("It would take the files over the limit of 1 GB in all. Leave out a file that is not needed.")
}

pub(super) fn unreadable(reason: &'static str) -> Gap {
    Gap::new(say!("It could not be read: {}.", reason))
}

pub(super) fn empty() -> Gap {
    Gap::settled_by(
        "It is empty. The command that wrote it probably failed: run it again and look for an error.",
        PREVIEW,
    )
}

pub(super) fn damaged_archive() -> Gap {
    Gap::settled_by("It is compressed, and too damaged to unpack.", EXPORT)
}

pub(super) fn other_archive() -> Gap {
    Gap::new("It is a tar or another archive that is not read. Unpack it and give the folder, or zip it.")
}

pub(super) fn binary_plan() -> Gap {
    Gap::settled_by(
        "This is a binary plan, which only the engine that made it can read. Convert it to JSON in the same folder, \
         with `tofu` in place of `terraform` for OpenTofu.",
        "terraform show -json tfplan > plan.json",
    )
}

pub(super) fn not_text() -> Gap {
    Gap::settled_by(
        "It is a binary file, or text in an encoding that is not read, such as UTF-16 without a byte order mark. \
         Save text as UTF-8.",
        PREVIEW,
    )
}
