//! Single steps that the fixes of several rules have.

use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Alias, Command, ResourceOption, Step, Target};
use crate::sealed::model::{Datum, Engine, Path, Quote, QuoteKind, Resource};

/// Sets an input to a value from one of our tables.
pub(super) fn set_input(resource: &Resource, path: &Path, value: &'static str) -> Step {
    let value = if let Ok(flag) = value.parse() {
        Datum::Bool(flag)
    } else if value.bytes().all(|byte| byte.is_ascii_digit()) {
        Datum::Number(Quote::new(QuoteKind::Prose, value))
    } else {
        Datum::Text(Quote::new(QuoteKind::Prose, value))
    };
    Step::SetInput { target: resource.into(), path: path.quote(), value }
}

/// Has the resource that is declared as `new` take over the entry `old`.
pub(super) fn urn_alias(old: &Resource, new: Quote) -> Step {
    let alias = Alias { old_urn: old.quote(), name: None, kind: None, parent: None, project: None };
    Step::SetOptions { target: Target { resource: new, ..old.into() }, options: vec![ResourceOption::Alias(alias)] }
}

/// Takes an entry out of the state, by force if it is protected.
pub(super) fn state_remove(entry: &Resource) -> Command {
    let force = entry.pulumi().is_some_and(|options| options.protect);
    Command::StateRemove { resource: entry.quote(), force }
}

/// Brings the state up to date before a deploy. A Terraform plan does that by itself.
pub(super) fn refresh_first(facts: &Facts) -> Vec<Command> {
    match facts.stack.engine {
        Engine::Pulumi => vec![Command::Refresh],
        Engine::Terraform | Engine::OpenTofu => Vec::new(),
    }
}
