//! Single steps that the fixes of several rules have.

use foldhash::HashSet;

use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Alias, Command, InputForm, ResourceOption, Step, Target};
use crate::sealed::model::terraform::Expression;
use crate::sealed::model::{Action, Datum, Engine, Path, Quote, QuoteKind, Resource, Sentence, say};

/// More dependents than this are not taken out of the state one by one.
const MAX_TAKEN_ALONG: usize = 10;

/// Gives an input a value, in the form that its declaration can take.
pub(super) fn set_value(facts: &Facts, resource: &Resource, path: &Path, value: Datum) -> Step {
    let is_blocks =
        resource.terraform().is_some_and(|own| own.expression(path.as_str()) == Some(Expression::NestedBlocks));
    let form = if facts.declarations.would_spread(&facts.inventory, resource, path, &value) {
        InputForm::OneOfSeveral
    } else if is_blocks {
        InputForm::Blocks
    } else {
        InputForm::Argument
    };
    Step::SetInput { target: resource.into(), path: path.quote(), value, form }
}

/// Sets an input to a value from one of our tables.
pub(super) fn set_input(facts: &Facts, resource: &Resource, path: &Path, value: &'static str) -> Step {
    let value = if let Ok(flag) = value.parse() {
        Datum::Bool(flag)
    } else if value.bytes().all(|byte| byte.is_ascii_digit()) {
        Datum::Number(Quote::new(QuoteKind::Prose, value))
    } else {
        Datum::Text(Quote::new(QuoteKind::Prose, value))
    };
    set_value(facts, resource, path, value)
}

/// Opens a deploy that only prepares a replace or delete.
pub(super) fn hold_back(resource: &Quote) -> Sentence {
    say!("Declare {} as it is deployed now, without the change that removes or replaces it.", resource)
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

/// Takes entries out of the state, each after those that refer to it, since Pulumi refuses any other order.
/// `None` when one of those is to stay.
pub(super) fn remove_entries(facts: &Facts, entries: &[&Resource]) -> Option<Vec<Command>> {
    let asked: HashSet<_> = entries.iter().map(|entry| &entry.address).collect();
    let (mut removals, mut seen) = (Vec::new(), HashSet::default());
    let mut pending: Vec<_> =
        entries.iter().rev().map(|&entry| (facts.inventory.before(&entry.address).unwrap_or(entry), false)).collect();
    while let Some((entry, is_free)) = pending.pop() {
        if is_free {
            removals.push(state_remove(entry));
        } else if seen.insert(&entry.address) {
            let is_dropped = facts.inventory.change_index(&entry.address).is_some_and(|index| {
                facts.change(index).action == Action::Delete && facts.identity.pair_of_old(index).is_none()
            });
            if !asked.contains(&entry.address) && (!is_dropped || seen.len() > entries.len() + MAX_TAKEN_ALONG) {
                return None;
            }
            pending.push((entry, true));
            pending.extend(facts.inventory.referrers(&entry.address).iter().map(|&other| (other, false)));
        }
    }
    Some(removals)
}

/// Brings the state up to date before a deploy. A Terraform plan does that by itself.
pub(super) fn refresh_first(facts: &Facts) -> Vec<Command> {
    match facts.stack.engine {
        Engine::Pulumi => vec![Command::Refresh],
        Engine::Terraform | Engine::OpenTofu => Vec::new(),
    }
}
