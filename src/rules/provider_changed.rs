//! Another provider instance or configuration serves the resource.

use super::replace::{self, Replace};
use super::{Confidence, DiffRow, Evidence, Finding, Link, RowRole};
use crate::analysis::{Cause, Facts};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::pulumi::{ProviderReference, Token, Urn};
use crate::model::{Action, Datum, Likeness, Path, Pronoun, Quote, Resource, Role, Sentence, Value, list, say};
use crate::sort::distinct;

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let changed = facts.replaces().filter_map(|(index, cause)| match cause {
        Cause::Provider { provider: Some(provider) } => Some(follows_provider(facts, index, *provider)),
        Cause::Provider { provider: None } => Some(other_provider(facts, Replace::at(facts, index)?)),
        _ => None,
    });
    changed.collect()
}

const WHY: &str =
    "Pulumi cannot tell whether another provider reaches the same account and region, so it makes the object anew.";

fn base(facts: &Facts<'_>, index: usize) -> Finding {
    replace::finding(facts, index).confidence(Confidence::Certain, "the engine gives the provider as the reason")
}

fn follows_provider(facts: &Facts<'_>, index: usize, provider: usize) -> Finding {
    let provider = facts.change(provider);
    let fate = if provider.action == Action::Create { "has a new name" } else { "is replaced" };
    let link = Link { upstream: provider.quote(), path: None, inferred: false };
    base(facts, index)
        .link(link)
        .root(provider.quote())
        .because(say!("{} provider {} {}", Pronoun::Its, provider.quote(), fate))
        .why(WHY)
        .fix(Fix::new(FixKind::KeepProvider, Risk::Safe, say!("Keep the provider {} as it was", provider.quote())))
}

fn other_provider(facts: &Facts<'_>, change: Replace<'_>) -> Finding {
    let Replace { old, new, .. } = change;
    let base = base(facts, change.index);
    let keep = |step: Sentence| {
        Fix::new(FixKind::KeepProvider, Risk::Safe, "Keep the provider that it had")
            .step(step)
            .expect(change.not_replaced())
    };
    if (old.role == Role::Component) != (new.role == Role::Component) {
        return base
            .because(say!("{} changed between a component and a cloud resource", Pronoun::It))
            .why("The same type and name cannot stay one resource when only one of the two has a provider.")
            .fix(keep(say!("Declare it as before, or give the new resource another name.")));
    }
    let urn = |resource: &'_ Resource| Some(ProviderReference::parse(resource.provider.as_ref()?)?.urn.to_owned());
    let (before, after) = (urn(old).unwrap_or_default(), urn(new).unwrap_or_default());
    if before.is_empty() || after.is_empty() {
        let look = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the files that name both providers")
            .steps([Command::SaveState, Command::SavePreview]);
        return base
            .because(say!("{} provider changed", Pronoun::Its))
            .why(WHY)
            .fix(keep(say!("Undo the change to its provider, or to that provider's settings.")))
            .fix(look);
    }
    let is_default = |urn: &str| Urn::parse(urn).is_none_or(|urn| urn.is_default_provider());
    let name = |urn: &str| {
        if is_default(urn) { say!("the default provider") } else { say!("the provider {}", Quote::resource(urn)) }
    };
    let settings = changed_settings(facts, change);
    let evidence = (!settings.is_empty())
        .then(|| Evidence::rows(settings.iter().map(|(_, row)| row.clone()).collect(), 0));
    let keys = list(settings.iter().map(|(_, row)| &row.path));
    if before == after || is_default(&before) && is_default(&after) {
        let package = Token::parse(&new.kind).package;
        let commands = settings.iter().filter(|_| is_default(&after)).filter_map(|(key, row)| match &row.values.before {
            Datum::Text(value) => {
                Some(Command::SetConfig { key: Quote::path(format!("{package}:{key}")), value: value.clone() })
            }
            _ => None,
        });
        let because = match settings.is_empty() {
            true => say!("the settings or the version of {} changed", name(&after)),
            false => say!("{} of {} changed", keys, name(&after)),
        };
        return base
            .because(because)
            .why(WHY)
            .evidence(evidence)
            .fix(keep(say!("Put the provider's settings and version back as they were.")).steps(commands));
    }
    let step = match is_default(&before) {
        true => say!(
            "Take the `provider` option off {}, or the `providers` option off the component that passes it down.",
            new.quote()
        ),
        false => say!("Pass {} to {} again.", name(&before), new.quote()),
    };
    let compared = facts.inventory.provider_before(old).is_some() && facts.inventory.provider_after(new).is_some();
    base.because(say!("{} moved from {} to {}", Pronoun::It, name(&before), name(&after)))
        .why(WHY)
        .why((compared && settings.is_empty()).then_some("The two have the same settings, as far as the files show."))
        .evidence(evidence)
        .fix(keep(step))
}

/// The settings in which the old and the new provider are known to differ, each with its name.
fn changed_settings(facts: &Facts<'_>, change: Replace<'_>) -> Vec<(String, DiffRow)> {
    let Some(provider) = facts.inventory.provider_before(change.old) else { return Vec::new() };
    let entries = [provider].into_iter().chain(facts.inventory.provider_after(change.new));
    let settings = entries.filter_map(|entry| entry.inputs.as_map()).flat_map(|map| map.properties());
    let keys = distinct(settings.map(|(key, _)| key.as_str()).filter(|key| *key != "version"));
    let rows = keys.into_iter().filter_map(|key| {
        let before = provider.inputs.get(key);
        let after = Value::Text(facts.inventory.setting_after(change.new, key)?.clone());
        (Value::compare(before, Some(&after)) == Likeness::Different)
            .then(|| (key.to_owned(), DiffRow::new(&[], &Path::key(key), before, Some(&after), RowRole::Differs)))
    });
    rows.collect()
}
