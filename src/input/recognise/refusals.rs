//! What is said of a file that is of no form that can be read.

use crate::input::advice::{PREVIEW, TERRAFORM_PLAN, with_command, without_command};
use crate::input::json::MAX_NESTING;
use crate::model::{Engine, Gap, say};

pub(super) fn too_deep() -> Gap {
    with_command(say!("Its JSON is nested more than {} levels deep, which is over the limit.", MAX_NESTING), PREVIEW)
}

pub(super) fn unrelated_json() -> Gap {
    with_command("It is JSON, but not a state, preview, plan or event log of Pulumi or Terraform.", PREVIEW)
}

pub(super) fn broken_json() -> Gap {
    with_command("It starts like JSON, but is cut off or damaged before it shows what it is.", PREVIEW)
}

pub(super) fn unrelated_text() -> Gap {
    with_command("It is text, but has no step and no error from Pulumi or Terraform.", PREVIEW)
}

pub(super) fn backend_pointer() -> Gap {
    with_command(
        "This file only says where the state is kept, and it can hold the backend's credentials. Fetch the state itself.",
        Engine::Terraform.state_command(),
    )
}

pub(super) fn neither_plan_nor_state() -> Gap {
    with_command("This is Terraform or OpenTofu output, but neither a plan nor a state.", TERRAFORM_PLAN)
}

pub(super) fn encrypted_state() -> Gap {
    with_command("This state is encrypted. Let OpenTofu decrypt it.", "tofu show -json > state.json")
}

pub(super) fn encrypted_plan() -> Gap {
    with_command("This plan is encrypted. Let OpenTofu decrypt it.", "tofu show -json tfplan > plan.json")
}

pub(super) fn newer_format() -> Gap {
    without_command("This file is in a newer format than this version of whyreplace can read.")
}
