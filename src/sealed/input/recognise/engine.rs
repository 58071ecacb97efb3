//! Tells whose user wrote a file that holds no run, so that the advice is for the right engine.

use crate::sealed::model::Engine;

const SIGNS_OF_PULUMI: [&str; 2] = ["pulumi", "Pulumi"];
const SIGNS_OF_OPENTOFU: [&str; 4] = ["OpenTofu", "opentofu", "tofu ", "tofu."];
/// Not the name alone, which is also in the errors of the providers that Pulumi borrows.
const SIGNS_OF_TERRAFORM: [&str; 18] = [
    "Terraform v",
    "Terraform has ",
    "Terraform will ",
    "Terraform used ",
    "Terraform acquires ",
    "Terraform exited ",
    "terraform init",
    "terraform plan",
    "terraform apply",
    "terraform destroy",
    "terraform_version",
    "terraform.ui",
    "registry.terraform.io",
    "Initializing the backend",
    "\"format_version\"",
    "resource \"",
    "terragrunt",
    "Terragrunt",
];

/// `None` unless the text shows Terraform or OpenTofu, and does not show Pulumi.
pub(crate) fn terraform_shown_by(text: &str) -> Option<Engine> {
    let shows = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    if shows(&SIGNS_OF_PULUMI) {
        None
    } else if shows(&SIGNS_OF_OPENTOFU) {
        Some(Engine::OpenTofu)
    } else if shows(&SIGNS_OF_TERRAFORM) {
        Some(Engine::Terraform)
    } else {
        None
    }
}
