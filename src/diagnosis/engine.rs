//! The engines, and what each calls things.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Pulumi,
    Terraform,
    OpenTofu,
}

impl Engine {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pulumi => "Pulumi",
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        }
    }

    /// What this engine calls a dry run.
    pub const fn preview_word(self) -> &'static str {
        match self {
            Self::Pulumi => "preview",
            Self::Terraform | Self::OpenTofu => "plan",
        }
    }

    /// Writes the dry run in the form that shows the most.
    pub const fn preview_command(self) -> &'static str {
        match self {
            Self::Pulumi => "pulumi preview --json --show-sames --show-replacement-steps > preview.json",
            Self::Terraform => "terraform plan -out=tfplan && terraform show -json tfplan > plan.json",
            Self::OpenTofu => "tofu plan -out=tfplan && tofu show -json tfplan > plan.json",
        }
    }

    pub const fn state_command(self) -> &'static str {
        match self {
            Self::Pulumi => "pulumi stack export --file export.json",
            Self::Terraform => "terraform state pull > state.json",
            Self::OpenTofu => "tofu state pull > state.json",
        }
    }
}
