//! What is said of a file that is of no form that can be read.

use crate::sealed::input::advice::{PREVIEW, TERRAFORM_PLAN};
use crate::sealed::input::json::MAX_NESTING;
use crate::sealed::model::{Engine, Gap, say};

pub(super) fn too_deep() -> Gap {
    Gap::settled_by(say!("Its JSON is nested more than {} levels deep, which is over the limit.", MAX_NESTING), PREVIEW)
}

pub(super) fn unrelated_json() -> Gap {
    Gap::settled_by("It is JSON, but not a state, preview, plan or event log of Pulumi or Terraform.", PREVIEW)
}

pub(super) fn broken_json() -> Gap {
    Gap::settled_by("It starts like JSON, but is cut off or damaged before it shows what it is.", PREVIEW)
}

pub(super) fn empty_json() -> Gap {
    Gap::settled_by("It is JSON with nothing in it, so the command that wrote it did not run to its end.", PREVIEW)
}

pub(super) fn cut_off_early() -> Gap {
    Gap::settled_by("It starts like a plan or a state, but is cut off before its first resource.", TERRAFORM_PLAN)
}

pub(super) fn unrelated_text() -> Gap {
    Gap::settled_by("It is text, but has no step and no error from Pulumi or Terraform.", PREVIEW)
}

pub(super) fn backend_pointer() -> Gap {
    Gap::settled_by(
        "This file only says where the state is kept, and it can hold the backend's credentials. Fetch the state itself.",
        Engine::Terraform.state_command(),
    )
}

pub(super) fn neither_plan_nor_state() -> Gap {
    Gap::settled_by("This is Terraform or OpenTofu output, but neither a plan nor a state.", TERRAFORM_PLAN)
}

pub(super) fn encrypted_state() -> Gap {
    Gap::settled_by("This state is encrypted. Let OpenTofu decrypt it.", "tofu show -json > state.json")
}

pub(super) fn encrypted_plan() -> Gap {
    Gap::settled_by("This plan is encrypted. Let OpenTofu decrypt it.", "tofu show -json tfplan > plan.json")
}

pub(super) fn newer_format() -> Gap {
    Gap::new("This file is in a newer format than this version of whyreplace can read.")
}
