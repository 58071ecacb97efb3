//! Makes what is said of a file that cannot be used or cannot show everything. Each stage has its own words.

use crate::model::{Engine, Gap, Sentence};

pub(crate) const EXPORT: &str = Engine::Pulumi.state_command();
pub(crate) const PREVIEW: &str = Engine::Pulumi.preview_command();
pub(crate) const TERRAFORM_PLAN: &str = Engine::Terraform.preview_command();

/// `command` makes a better file.
pub(crate) fn with_command(text: impl Into<Sentence>, command: &'static str) -> Gap {
    Gap { text: text.into(), command: Some(command) }
}

pub(crate) fn without_command(text: impl Into<Sentence>) -> Gap {
    Gap { text: text.into(), command: None }
}
