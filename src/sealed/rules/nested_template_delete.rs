//! Azure's provider cannot delete what a nested template made.

mod cleanup;

use foldhash::HashSet;

use super::evidence::listing;
use super::keep::avoid;
use super::logged::{errors_of, who};
use super::more_files::ask_for_files;
use super::removal::{doomed, is_done};
use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::{Nesting, Removal, nesting};
use crate::sealed::catalog::{ErrorKind, KnownError, type_key};
use crate::sealed::model::{Action, Failure, Quote, Resource, Sentence, Value, say};

/// The other kinds of deployment never delete what their template made.
const TYPES: [&str; 2] = ["azure:core:resourcegrouptemplatedeployment", "azurerm_resource_group_template_deployment"];

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut logged = HashSet::default();
    for (failure, error) in errors_of(facts, &[ErrorKind::NestedTemplate]) {
        if logged.insert((&failure.resource, &failure.name)) {
            findings.push(from_log(facts, failure, error));
        }
    }
    let logged: HashSet<_> = logged.into_iter().filter_map(|(address, _)| address.as_ref()).collect();
    for removal in &facts.hazards.removals {
        if TYPES.contains(&type_key(&removal.old.kind).as_str())
            && !logged.contains(&removal.old.address)
            && let Some(finding) = predict(facts, removal)
        {
            findings.push(finding);
        }
    }
    findings
}

fn predict(facts: &Facts, removal: &Removal) -> Option<Finding> {
    let old = removal.old;
    if is_done(facts, removal) || cleanup::is_off(facts, old) {
        return None;
    }
    let nesting = read(old)?;
    let headline = |fails: &'static str| say!("the run {} on the nested template of {}", fails, doomed(facts, old));
    let finding = if nesting.stranded.iter().any(|resource| !resource.is_doubtful) {
        Finding::new(Severity::Error, headline("will fail"))
            .confidence(Confidence::Likely, "it follows from the template and the provider's source")
    } else if !nesting.stranded.is_empty() {
        Finding::new(Severity::Warning, headline("may fail"))
            .confidence(Confidence::Possible, "a condition or a scope in the template may spare it")
    } else if nesting.has_hidden {
        Finding::new(Severity::Warning, headline("may fail"))
            .confidence(Confidence::Possible, "the files do not show what the inner template deploys")
    } else {
        return None;
    };
    Some(explain(facts, finding.about([old.quote()]), Some(old), &nesting))
}

fn from_log(facts: &Facts, failure: &Failure, error: &KnownError) -> Finding {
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
    let subject = if failure.resource.is_some() || failure.name.is_some() {
        say!("the template deployment {}", who(failure))
    } else {
        say!("a template deployment")
    };
    let headline = say!("the run failed to clean up after {}, which it tried to delete", subject);
    let mut finding = Finding::new(Severity::Error, headline).confidence(confidence, reason).about_failure(failure);
    if let Some(inner) = &error.subject {
        finding = finding.effect(say!("It stopped at {}.", Quote::value(inner.as_str())));
    }
    finding = explain(facts, finding, old, &nesting.unwrap_or_default());
    if old.is_none() {
        finding = finding.fix(ask_for_files(facts, "List the resources that would stay behind"));
    }
    finding
}

/// `None` when the files do not show the template, as when it is secret.
fn read(old: &Resource) -> Option<Nesting> {
    let content = old.property("templateContent").or_else(|| old.property("template_content"))?;
    let template = Value::from_json(content.as_text()?)?;
    Some(nesting(&template))
}

fn explain(facts: &Facts, finding: Finding, old: Option<&Resource>, nesting: &Nesting) -> Finding {
    let stranded = nesting.stranded.iter().map(|resource| {
        Sentence::from(Quote::type_name(&resource.kind)).then(resource.name.as_ref().map(Quote::value))
    });
    let mut finding = finding
        .outcome(Outcome::Fails)
        .effect(
            "The provider deletes what it can and then stops, so the deployment stays in the state, half destroyed.",
        )
        .effect("Each retry fails in the same way.")
        .why(
            "The provider needs an API version to delete each resource, and finds one only for namespaces that the \
             outer template uses.",
        )
        .why("Every Bicep module is a nested template. No release of azurerm up to 5.2.0 fixes this.")
        .evidence(listing("The provider cannot delete these", stranded));
    if let Some(index) = old.and_then(|old| facts.inventory.change_index(&old.address)) {
        let is_still_wanted =
            facts.change(index).action == Action::Replace || facts.identity.pair_of_old(index).is_some();
        if is_still_wanted {
            finding = finding.fix(avoid(facts, index));
        }
    }
    finding.fix(cleanup::turn_off(facts, old))
}
