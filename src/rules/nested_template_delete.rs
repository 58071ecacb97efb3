use foldhash::HashSet;

use super::hazard::{ask_for_files, avoid, doomed, errors_of, listing, set_input, who};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Nesting, Removal, nesting};
use crate::catalog::{ErrorKind, KnownError, type_key};
use crate::fix::{Block, Command, Fix, FixKind, Risk};
use crate::model::pulumi::{ProviderReference, Urn};
use crate::model::terraform::ProviderConfig;
use crate::model::{Action, Failure, Path, Progress, Quote, QuoteKind, Resource, Sentence, Value, say};

/// The other kinds of deployment never delete what their template made.
const TYPES: [&str; 2] = ["azure:core:resourcegrouptemplatedeployment", "azurerm_resource_group_template_deployment"];
const PULUMI_SETTING: &str = "templateDeployment.deleteNestedItemsDuringDeletion";
const TERRAFORM_SETTING: &str = "features[0].template_deployment[0].delete_nested_items_during_deletion";

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let mut logged = HashSet::default();
    let errors = errors_of(facts, &[ErrorKind::NestedTemplate]);
    let errors = errors.filter(|(failure, _)| logged.insert((&failure.resource, &failure.name)));
    let mut findings: Vec<_> = errors.map(|(failure, error)| from_log(facts, failure, error)).collect();
    let logged: HashSet<_> = logged.into_iter().filter_map(|(address, _)| address.as_ref()).collect();
    let deployments =
        facts.hazards.removals.iter().filter(|removal| TYPES.contains(&type_key(&removal.old.kind).as_str()));
    let deployments = deployments.filter(|removal| !logged.contains(&removal.old.address));
    findings.extend(deployments.filter_map(|removal| predict(facts, removal)));
    findings
}

fn predict(facts: &Facts<'_>, removal: &Removal<'_>) -> Option<Finding> {
    let old = removal.old;
    if removal.index.is_some_and(|index| facts.change(index).progress == Progress::Done) || is_cleanup_off(facts, old) {
        return None;
    }
    let nesting = read(old)?;
    let (severity, confidence, reason, fails) = match nesting.stranded.iter().map(|resource| resource.is_doubtful).min()
    {
        Some(false) => {
            (Severity::Error, Confidence::Likely, "it follows from the template and the provider's source", "will fail")
        }
        Some(true) => {
            (Severity::Warning, Confidence::Possible, "a condition or a scope in the template may spare it", "may fail")
        }
        None if nesting.has_hidden => (
            Severity::Warning,
            Confidence::Possible,
            "the files do not show what the inner template deploys",
            "may fail",
        ),
        None => return None,
    };
    let finding = Finding::new(severity, say!("the run {} on the nested template of {}", fails, doomed(facts, old)));
    Some(explain(facts, finding.confidence(confidence, reason).about([old.quote()]), Some(old), &nesting))
}

fn from_log(facts: &Facts<'_>, failure: &Failure, error: &KnownError) -> Finding {
    let old = failure.resource.as_ref().and_then(|address| facts.inventory.before(address));
    let nesting = old.and_then(read);
    let (confidence, reason) = match &nesting {
        Some(nesting) if !nesting.stranded.is_empty() => {
            (Confidence::Certain, "the log shows the error, and the template accounts for it")
        }
        Some(nesting) if !nesting.has_hidden => {
            (Confidence::Possible, "the template does not account for the error, which has other causes too")
        }
        _ => (Confidence::Likely, "the log shows the error, but the files do not show the inner template"),
    };
    let subject = if old.is_some() || failure.name.is_some() || failure.resource.is_some() {
        say!("the template deployment {}", who(failure))
    } else {
        say!("a template deployment")
    };
    let named = error.subject.as_ref().map(|subject| say!("It stopped at {}.", Quote::value(subject.as_str())));
    let finding =
        Finding::new(Severity::Error, say!("the run failed to clean up after {}, which it tried to delete", subject));
    explain(
        facts,
        finding.confidence(confidence, reason).about_failure(failure).effect(named),
        old,
        &nesting.unwrap_or_default(),
    )
    .fix(old.is_none().then(|| ask_for_files(facts, "List the resources that would stay behind")).flatten())
}

/// `None` when the files do not show the template, as when it is secret.
fn read(old: &Resource) -> Option<Nesting> {
    let content = old.property("templateContent").or_else(|| old.property("template_content"));
    Some(nesting(&Value::from_json(content?.as_text()?)?))
}

fn explain(facts: &Facts<'_>, finding: Finding, old: Option<&Resource>, nesting: &Nesting) -> Finding {
    let stranded = nesting.stranded.iter().map(|resource| {
        Sentence::from(Quote::type_name(&resource.kind)).then(resource.name.as_ref().map(Quote::value))
    });
    let index = old.and_then(|old| facts.inventory.change_index(&old.address));
    let is_wanted =
        |index: &usize| facts.change(*index).action == Action::Replace || facts.identity.pair_of_old(*index).is_some();
    finding
        .outcome(Outcome::Fails)
        .effect("The provider deletes what it can and then stops, so the deployment stays in the state, half destroyed.")
        .effect("Each retry fails in the same way.")
        .why("The provider needs an API version to delete each resource, and finds one only for namespaces that the outer template uses.")
        .why("Every Bicep module is a nested template. No release of azurerm up to 5.2.0 fixes this.")
        .evidence(listing("The provider cannot delete these", stranded))
        .fix(index.filter(is_wanted).and_then(|index| avoid(facts, index)))
        .fix(turn_cleanup_off(facts, old))
}

fn turn_cleanup_off(facts: &Facts<'_>, old: Option<&Resource>) -> Fix {
    let prose = |text: &'static str| Quote::new(QuoteKind::Prose, text);
    let fix = Fix::new(FixKind::ProviderSetting, Risk::Care, "Have the provider delete only the record of the deployment")
        .caution("Everything that the template made stays in Azure, unmanaged and still billed, until you delete it by hand.")
        .caution("The setting covers every template deployment under this provider, and leftovers can block deleting their resource group.");
    if !facts.stack.is_pulumi() {
        let key = old.and_then(|old| old.terraform()?.provider_config.as_ref());
        let provider = key.map_or(Quote::type_name("azurerm"), Quote::name);
        let path = Quote::path("features.template_deployment.delete_nested_items_during_deletion");
        return fix.step(Block::ProviderSetting { provider, path, value: false });
    }
    let set = match old.filter(|old| !has_default_provider(old)).and_then(|old| facts.inventory.provider_before(old)) {
        Some(provider) => set_input(provider, &Path::parse(["features.", PULUMI_SETTING].concat()), "false"),
        None => {
            Command::SetConfig { key: Quote::path(["azure:features.", PULUMI_SETTING].concat()), value: prose("false") }
                .into()
        }
    };
    fix.step(set)
        .caution("If no other resource uses the provider, deploy the setting before you remove the deployment.")
}

fn has_default_provider(old: &Resource) -> bool {
    let reference = old.provider.as_deref().and_then(ProviderReference::parse);
    reference.and_then(|reference| Urn::parse(reference.urn)).is_none_or(|urn| urn.is_default_provider())
}

fn is_cleanup_off(facts: &Facts<'_>, old: &Resource) -> bool {
    let run = facts.stack.run.as_ref();
    let is_false = |value: Option<&Value>| value.and_then(Value::as_bool) == Some(false);
    if let Some(own) = old.terraform() {
        // A plan does not say which provider block served a resource that has left the configuration.
        let may_serve = |config: &&ProviderConfig| match &own.provider_config {
            Some(key) => config.key == *key,
            None => config.name == "azurerm" && !config.settings.is_empty(),
        };
        let mut configs = run.into_iter().flat_map(|run| &run.provider_configs).filter(may_serve).peekable();
        return configs.peek().is_some() && configs.all(|config| is_false(config.settings.lookup(TERRAFORM_SETTING)));
    }
    // Providers keep an object setting as JSON text.
    let is_off = |features: &Value| match features.as_text() {
        Some(text) => Value::from_json(text).is_some_and(|features| is_false(features.lookup(PULUMI_SETTING))),
        None => is_false(features.lookup(PULUMI_SETTING)),
    };
    let configured = run.into_iter().flat_map(|run| &run.config).find(|(key, _)| *key == "azure:features");
    // A default provider takes up the stack's new configuration only if the program still uses it.
    let is_still_used = || {
        let mut entries = facts.inventory.entries().iter();
        facts.stack.state.is_none()
            || entries.any(|entry| entry.provider == old.provider && facts.inventory.after(&entry.address).is_some())
    };
    if let Some((_, features)) = configured.filter(|_| has_default_provider(old) && is_still_used()) {
        return is_off(&Value::Text(features.clone()));
    }
    let provider = facts.inventory.provider_after(old).or(facts.inventory.provider_before(old));
    provider.and_then(|provider| provider.inputs.get("features")).is_some_and(is_off)
}
