//! The steps that give a Pulumi resource the provider that it had, with the settings that it had.

use super::steps::set_value;
use super::{DiffRow, RowRole};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::providers::{ChangedSetting, ProviderChange, changed_settings, is_default_provider};
use crate::sealed::fix::{Command, Step};
use crate::sealed::model::pulumi::Token;
use crate::sealed::model::{Datum, Path, Quote, Resource, Role, Sentence, Value, say};

/// Each step names what it is about, since the plan lists it apart from its finding.
pub(super) fn steps(facts: &Facts, old: &Resource, new: &Resource) -> Vec<Step> {
    let Some(change) = facts.provider_change(old, new) else {
        return vec![
            say!("Undo the change to the provider of {}, or to that provider's settings.", new.quote()).into(),
        ];
    };
    let package = Token::parse(&old.kind).package;
    let mut steps: Vec<_> = change.settings.iter().map(|setting| put_back(facts, &change, package, setting)).collect();
    if change.has_moved {
        steps.extend(move_back(facts, &change, new).into_iter().map(Step::from));
    } else if steps.is_empty() {
        steps.push(say!("Put the settings and the version of {} back as they were.", name(change.former)).into());
    }
    steps
}

/// For a provider that gets an alias. With other settings, it would look for its objects in another place.
pub(super) fn restore_settings(facts: &Facts, old: &Resource, new: &Resource) -> Vec<Step> {
    if new.role != Role::Provider {
        return Vec::new();
    }
    let settings = changed_settings(Some(old), Some(new), |key| new.inputs.get(key)?.as_text());
    settings
        .iter()
        .map(|setting| set_value(facts, new, &Path::key(setting.key), row(setting).values.get().before.clone()))
        .collect()
}

fn put_back(facts: &Facts, change: &ProviderChange, package: &str, setting: &ChangedSetting) -> Step {
    let values = row(setting).values.get().into_owned();
    if let Some(provider) = change.declared {
        return set_value(facts, provider, &Path::key(setting.key), values.before);
    }
    // The stack's configuration reaches only a default provider.
    let key = Quote::path(format!("{package}:{}", setting.key));
    match values.before {
        Datum::Text(value) => Command::SetConfig { key, value }.into(),
        _ => say!("Put {} back as it was in the stack's configuration.", key).into(),
    }
}

fn move_back(facts: &Facts, change: &ProviderChange, new: &Resource) -> Vec<Sentence> {
    if is_default_provider(change.former) {
        return vec![say!(
            "Undo what took {} off the default provider: a `provider` option on it, a `providers` option on a \
             component around it, or a move into such a component.",
            new.quote()
        )];
    }
    let provider = change.declared.map_or(change.former, |declared| &declared.address);
    let pass = say!("Pass {} to {} again.", name(provider), new.quote());
    if change.declared.is_none() && facts.inventory.change(provider).is_some() {
        return vec![say!("Declare {} again, with the name and the settings that it had.", name(provider)), pass];
    }
    vec![pass]
}

pub(super) fn name(provider: &str) -> Sentence {
    if is_default_provider(provider) {
        return say!("the default provider");
    }
    say!("the provider {}", Quote::resource(provider))
}

pub(super) fn row(setting: &ChangedSetting) -> DiffRow {
    let after = Value::Text(setting.after.clone());
    DiffRow::new(&[], &Path::key(setting.key), setting.before, Some(&after), RowRole::Differs)
}
