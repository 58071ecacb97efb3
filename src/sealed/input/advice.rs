//! The commands that make a better file, for what is said of one that cannot be used.

use crate::sealed::model::Engine;

pub(crate) const EXPORT: &str = Engine::Pulumi.state_command();
pub(crate) const PREVIEW: &str = Engine::Pulumi.preview_command();
pub(crate) const TERRAFORM_PLAN: &str = Engine::Terraform.preview_command();
