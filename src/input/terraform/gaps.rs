//! What to say about a file that cannot be used, or that shows only part of what happens.

use super::Reading;
use crate::model::{Engine, Gap, Sentence, say};

const SAVE_PLAN: &str = Engine::Terraform.preview_command();
const SAVE_TOFU_PLAN: &str = Engine::OpenTofu.preview_command();

/// Has the reading ask for a plan from the engine that wrote the file.
pub(super) fn for_its_engine(mut reading: Reading) -> Reading {
    let asking = reading.gaps.iter_mut().filter(|gap| gap.asks_for(SAVE_PLAN));
    asking
        .filter(|_| reading.engine == Some(Engine::OpenTofu))
        .for_each(|gap| gap.command = Some(SAVE_TOFU_PLAN.into()));
    reading
}

fn gap(text: impl Into<Sentence>, command: &'static str) -> Gap {
    Gap::settled_by(text, command)
}

pub(crate) fn binary_plan() -> Gap {
    gap(
        "This is a binary plan, which only the engine that made it can read. Convert it to JSON in the same folder, \
         with `tofu` in place of `terraform` for OpenTofu.",
        "terraform show -json tfplan > plan.json",
    )
}

pub(super) fn encrypted(is_state: bool) -> Gap {
    if is_state {
        gap("This state is encrypted. Let OpenTofu decrypt it.", "tofu show -json > state.json")
    } else {
        gap("This plan is encrypted. Let OpenTofu decrypt it.", "tofu show -json tfplan > plan.json")
    }
}

pub(super) fn backend_pointer() -> Gap {
    gap(
        "This file only says where the state is kept, and it can hold the backend's credentials. Fetch the state itself.",
        Engine::Terraform.state_command(),
    )
}

pub(super) fn neither_plan_nor_state() -> Gap {
    gap("This is Terraform or OpenTofu output, but neither a plan nor a state.", SAVE_PLAN)
}

pub(super) fn newer_format() -> Gap {
    Gap::new(say!("This file is in a newer format than this version of whyreplace can read."))
}

pub(super) fn misshapen(key: &'static str) -> Gap {
    gap(
        say!("The file's {} section is not as Terraform or OpenTofu writes it. Save it again, unedited.", key),
        SAVE_PLAN,
    )
}

pub(super) fn unknown_action() -> Gap {
    Gap::new(say!("The plan has actions that this version of whyreplace does not know. They are left out."))
}

pub(super) fn no_change_list() -> Gap {
    gap("The plan has resources but no `resource_changes`, so it was edited. Save it again, whole.", SAVE_PLAN)
}

pub(super) fn targeted() -> Gap {
    gap("The plan covers only part of the configuration, as with `-target`. A full plan may change more.", SAVE_PLAN)
}

pub(super) fn refresh_only() -> Gap {
    gap("The plan does not compare the resources with the configuration, as with `-refresh-only`.", SAVE_PLAN)
}

pub(super) fn old_plan() -> Gap {
    gap(
        "Plans from before Terraform 0.15.4 do not say which attribute forces a replace, and may not mark sensitive \
         values. The plan's text shows both.",
        "terraform show -no-color tfplan > plan.txt",
    )
}

pub(super) fn stream() -> Gap {
    gap("The output of `-json` lists actions but no values. A saved plan shows which attributes changed.", SAVE_PLAN)
}

pub(super) fn text() -> Gap {
    gap(
        "Printed output leaves out unchanged attributes and references between resources. A saved plan has both.",
        SAVE_PLAN,
    )
}
