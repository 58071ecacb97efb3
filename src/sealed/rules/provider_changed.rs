//! Another provider instance or configuration serves the resource.

use std::collections::BTreeSet;

use super::replace::{self, Replace};
use super::{Confidence, DiffRow, Evidence, Finding, Link, RowRole};
use crate::sealed::analysis::{Cause, Facts};
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::pulumi::{Token, Urn};
use crate::sealed::model::{Action, Datum, Likeness, Path, Pronoun, Quote, Resource, Role, Sentence, Value, list, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, cause) in facts.replaces() {
        let Cause::Provider { provider } = cause else { continue };
        if let Some(provider) = provider {
            findings.push(follows_provider(facts, index, *provider));
        } else if let Some(change) = Replace::at(facts, index) {
            findings.push(other_provider(facts, change));
        }
    }
    findings
}

const WHY: &str =
    "Pulumi cannot tell whether another provider reaches the same account and region, so it makes the object anew.";

fn base(facts: &Facts, index: usize) -> Finding {
    replace::finding(facts, index).confidence(Confidence::Certain, "the engine gives the provider as the reason")
}

fn follows_provider(facts: &Facts, index: usize, provider: usize) -> Finding {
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

fn other_provider(facts: &Facts, change: Replace) -> Finding {
    let Replace { old, new, .. } = change;
    let finding = base(facts, change.index);
    if (old.role == Role::Component) != (new.role == Role::Component) {
        return finding
            .because(say!("{} changed between a component and a cloud resource", Pronoun::It))
            .why("The same type and name cannot stay one resource when only one of the two has a provider.")
            .fix(keep(change, say!("Declare it as before, or give the new resource another name.")));
    }
    let finding = finding.why(WHY);
    let (Some(before), Some(after)) = (old.provider_urn(), new.provider_urn()) else {
        let look = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the files that name both providers")
            .steps([Command::SaveState, Command::SavePreview]);
        return finding
            .because(say!("{} provider changed", Pronoun::Its))
            .fix(keep(change, say!("Undo the change to its provider, or to that provider's settings.")))
            .fix(look);
    };
    if before == after || (is_default(before) && is_default(after)) {
        reconfigured(facts, finding, change, after)
    } else {
        moved(facts, finding, change, before, after)
    }
}

fn reconfigured(facts: &Facts, finding: Finding, change: Replace, provider: &str) -> Finding {
    let settings = changed_settings(facts, change);
    let because = if settings.is_empty() {
        say!("the settings or the version of {} changed", name(provider))
    } else {
        say!("{} of {} changed", list(settings.iter().map(|setting| &setting.row.path)), name(provider))
    };
    let mut fix = keep(change, say!("Put the provider's settings and version back as they were."));
    // The stack's configuration reaches only a default provider.
    if is_default(provider) {
        let package = Token::parse(&change.new.kind).package;
        for ChangedSetting { key, row } in &settings {
            if let Datum::Text(value) = &row.values.before {
                let key = Quote::path(format!("{package}:{key}"));
                fix = fix.step(Command::SetConfig { key, value: value.clone() });
            }
        }
    }
    finding.because(because).evidence(diff(settings)).fix(fix)
}

fn moved(facts: &Facts, mut finding: Finding, change: Replace, from: &str, to: &str) -> Finding {
    let Replace { old, new, .. } = change;
    let settings = changed_settings(facts, change);
    let shows_both = facts.inventory.provider_before(old).is_some() && facts.inventory.provider_after(new).is_some();
    if shows_both && settings.is_empty() {
        finding = finding.why("The two have the same settings, as far as the files show.");
    }
    let step = if is_default(from) {
        say!(
            "Take the `provider` option off {}, or the `providers` option off the component that passes it down.",
            new.quote()
        )
    } else {
        say!("Pass {} to {} again.", name(from), new.quote())
    };
    finding
        .because(say!("{} moved from {} to {}", Pronoun::It, name(from), name(to)))
        .evidence(diff(settings))
        .fix(keep(change, step))
}

fn keep(change: Replace, step: Sentence) -> Fix {
    Fix::new(FixKind::KeepProvider, Risk::Safe, "Keep the provider that it had")
        .step(step)
        .expect(change.not_replaced())
}

fn is_default(provider: &str) -> bool {
    Urn::parse(provider).is_none_or(|urn| urn.is_default_provider())
}

fn name(provider: &str) -> Sentence {
    if is_default(provider) { say!("the default provider") } else { say!("the provider {}", Quote::resource(provider)) }
}

struct ChangedSetting {
    key: String,
    row: DiffRow,
}

/// The settings in which the old and the new provider are known to differ.
fn changed_settings(facts: &Facts, change: Replace) -> Vec<ChangedSetting> {
    let Some(old_provider) = facts.inventory.provider_before(change.old) else { return Vec::new() };
    let mut keys = setting_keys(old_provider);
    if let Some(new_provider) = facts.inventory.provider_after(change.new) {
        keys.append(&mut setting_keys(new_provider));
    }
    let mut changed = Vec::new();
    for key in keys {
        let Some(after) = facts.inventory.setting_after(change.new, key) else { continue };
        let (before, after) = (old_provider.inputs.get(key), Value::Text(after.clone()));
        if Value::compare(before, Some(&after)) == Likeness::Different {
            let row = DiffRow::new(&[], &Path::key(key), before, Some(&after), RowRole::Differs);
            changed.push(ChangedSetting { key: key.to_owned(), row });
        }
    }
    changed
}

fn setting_keys(provider: &Resource) -> BTreeSet<&str> {
    let Some(inputs) = provider.inputs.as_map() else { return BTreeSet::new() };
    inputs.properties().map(|(key, _)| key.as_str()).filter(|key| *key != "version").collect()
}

fn diff(settings: Vec<ChangedSetting>) -> Option<Evidence> {
    if settings.is_empty() {
        return None;
    }
    Some(Evidence::rows(settings.into_iter().map(|setting| setting.row).collect(), 0))
}
