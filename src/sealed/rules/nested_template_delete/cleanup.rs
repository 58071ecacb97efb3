//! The provider's setting for whether deleting a deployment also deletes what its template made.

use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Block, Command, Fix, FixKind, Risk, Step};
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::{Engine, FileText, Path, Quote, QuoteKind, Resource, Value};
use crate::sealed::rules::steps::set_input;

/// Within the provider's `features`.
const PULUMI_SETTING: &str = "templateDeployment.deleteNestedItemsDuringDeletion";
const TERRAFORM_SETTING: &str = "features[0].template_deployment[0].delete_nested_items_during_deletion";

pub(super) fn turn_off(facts: &Facts, old: Option<&Resource>) -> Fix {
    let fix =
        Fix::new(FixKind::ProviderSetting, Risk::Care, "Have the provider delete only the record of the deployment")
            .caution(
                "Everything that the template made stays in Azure, unmanaged and still billed, until you delete it by \
                 hand.",
            )
            .caution(
                "The setting covers every template deployment under this provider, and leftovers can block deleting \
                 their resource group.",
            );
    match facts.stack.engine {
        Engine::Pulumi => fix
            .step(pulumi_step(facts, old))
            .caution("If no other resource uses the provider, deploy the setting before you remove the deployment."),
        Engine::Terraform | Engine::OpenTofu => {
            let key = old.and_then(|old| old.terraform()?.provider_config());
            let provider = key.map_or(Quote::type_name("azurerm"), Quote::name);
            let path = Quote::path("features.template_deployment.delete_nested_items_during_deletion");
            fix.step(Block::ProviderSetting { provider, path, value: false })
        }
    }
}

fn pulumi_step(facts: &Facts, old: Option<&Resource>) -> Step {
    if let Some(old) = old
        && !has_default_provider(old)
        && let Some(provider) = facts.inventory.provider_before(old)
    {
        return set_input(facts, provider, &Path::parse(format!("features.{PULUMI_SETTING}")), "false");
    }
    let key = Quote::path(format!("azure:features.{PULUMI_SETTING}"));
    Command::SetConfig { key, value: Quote::new(QuoteKind::Prose, "false") }.into()
}

pub(super) fn is_off(facts: &Facts, old: &Resource) -> bool {
    match old.terraform() {
        Some(own) => is_off_in_terraform(facts, own.provider_config()),
        None => is_off_in_pulumi(facts, old),
    }
}

fn is_off_in_terraform(facts: &Facts, provider_key: Option<&FileText>) -> bool {
    let Some(run) = &facts.stack.run else { return false };
    let mut configs: Vec<_> = run.provider_configs.iter().collect();
    match provider_key {
        Some(key) => configs.retain(|config| config.key == *key),
        // A plan does not say which provider block served a resource that has left the configuration.
        None => configs.retain(|config| config.name == "azurerm" && !config.settings.is_empty()),
    }
    !configs.is_empty() && configs.iter().all(|config| is_false(config.settings.lookup(TERRAFORM_SETTING)))
}

fn is_off_in_pulumi(facts: &Facts, old: &Resource) -> bool {
    // A default provider takes up the stack's new configuration only if the program still uses it.
    if let Some(run) = &facts.stack.run
        && let Some((_, features)) = run.config.iter().find(|(key, _)| *key == "azure:features")
        && has_default_provider(old)
        && is_provider_still_used(facts, old)
    {
        return features_turn_it_off(&Value::Text(features.clone()));
    }
    let provider = facts.inventory.provider_after(old).or(facts.inventory.provider_before(old));
    provider.and_then(|provider| provider.inputs.get("features")).is_some_and(features_turn_it_off)
}

fn is_provider_still_used(facts: &Facts, old: &Resource) -> bool {
    let mut others = facts.inventory.entries().iter().filter(|entry| entry.provider == old.provider);
    facts.stack.state.is_none() || others.any(|entry| facts.inventory.after(&entry.address).is_some())
}

/// Providers keep an object setting as JSON text.
fn features_turn_it_off(features: &Value) -> bool {
    match features.as_text() {
        Some(text) => Value::from_json(text).is_some_and(|features| is_false(features.lookup(PULUMI_SETTING))),
        None => is_false(features.lookup(PULUMI_SETTING)),
    }
}

fn is_false(value: Option<&Value>) -> bool {
    value.and_then(Value::as_bool) == Some(false)
}

fn has_default_provider(old: &Resource) -> bool {
    old.provider_urn().and_then(Urn::parse).is_none_or(|urn| urn.is_default_provider())
}
