//! A resource is given to a provider of another package.

use std::collections::BTreeMap;

use super::rejected_types::{Rejection, rejected_types};
use super::version_advice::subject;
use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::versions::Served;
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::pulumi::Token;
use crate::sealed::model::{Quote, Sentence, StateFacts, say};

/// What gives a resource to the wrong provider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Culprit {
    Program,
    State,
}

/// What the resources of one finding have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MixUp<'a> {
    /// The package of the resources' types.
    package: &'a str,
    provider_urn: &'a str,
    culprit: Culprit,
}

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut rejected = rejected_types(facts);
    let mut findings = Vec::new();
    for (mix_up, group) in mix_ups(facts) {
        let rejections: Vec<_> =
            group.iter().filter_map(|served| rejected.remove(served.resource.kind.as_str())).collect();
        findings.push(report(&mix_up, &group, rejections.first()));
    }
    for (token, rejection) in &rejected {
        if rejection.foreign {
            findings.push(from_log(token, rejection));
        }
    }
    findings
}

fn mix_ups<'f>(facts: &'f Facts) -> BTreeMap<MixUp<'f>, Vec<&'f Served<'f>>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    if uses_extensions(facts) {
        return groups;
    }
    for binding in &facts.versions.bindings {
        let is_declared = binding.change.is_some_and(|change| change.new.is_some());
        // The program's mistake comes first: putting it right also mends the state.
        let (culprit, served) = match (&binding.before, &binding.after) {
            (_, Some(after)) if is_declared && after.is_foreign() => (Culprit::Program, after),
            (Some(before), _) if before.is_foreign() => (Culprit::State, before),
            _ => continue,
        };
        let package = Token::parse(&served.resource.kind).package;
        groups.entry(MixUp { package, provider_urn: served.provider.urn, culprit }).or_default().push(served);
    }
    groups
}

fn report(mix_up: &MixUp, group: &[&Served], rejection: Option<&Rejection>) -> Finding {
    let resources: Vec<_> = group.iter().map(|served| served.resource.quote()).collect();
    let providers_package = group.first().map_or("", |served| served.provider.package);
    let culprit = match mix_up.culprit {
        Culprit::Program => "program",
        Culprit::State => "state",
    };
    let them = if resources.len() == 1 { "it" } else { "them" };
    let because = say!(
        "the {} gives {} to {}, a provider for {} and not {}",
        culprit,
        them,
        Quote::resource(mix_up.provider_urn),
        Quote::type_name(providers_package),
        Quote::type_name(mix_up.package)
    );
    let headline = say!("{} cannot be managed", subject(&resources));
    let mut finding = refusal(headline, mix_up.package).because(because).about(resources);
    finding = match rejection {
        Some(rejection) => finding
            .confidence(Confidence::Certain, "the packages differ, and the provider's error confirms it")
            .quoting(rejection.failure),
        None => finding.confidence(Confidence::Likely, "the packages differ, but no file shows the error"),
    };
    if mix_up.culprit == Culprit::State {
        finding = finding.fix(edit_state(mix_up.package));
    }
    finding
}

fn from_log(token: &str, rejection: &Rejection) -> Finding {
    refusal(say!("the run failed"), Token::parse(token).package)
        .confidence(Confidence::Likely, "the error is worded as another package's provider words it")
        .because(say!("a provider of another package was asked for {}", Quote::type_name(token)))
        .about(rejection.resources.iter().cloned())
        .quoting(rejection.failure)
}

/// A provider that is extended also serves the types of its extensions, which are packages of their own.
fn uses_extensions(facts: &Facts) -> bool {
    facts.stack.state.as_ref().is_some_and(|state| match &state.engine {
        StateFacts::Pulumi(state) => state.features.iter().any(|feature| feature == "extensionParameterization"),
        StateFacts::Terraform(_) => false,
    })
}

fn refusal(headline: Sentence, package: &str) -> Finding {
    let package = Quote::type_name(package);
    let fix = Fix::new(FixKind::ProviderSetting, Risk::Safe, say!("Give it a provider for {}", &package))
        .step(say!("Set the `provider` option to a provider for {}, or remove it to use the default one.", &package))
        .step(say!("If the option comes from a parent or from options that are shared, use `providers` there instead."))
        .step(Command::Preview)
        .caution("If the resource exists and the preview replaces it, do not apply that.");
    Finding::new(Severity::Error, headline)
        .outcome(Outcome::Fails)
        .why("A provider knows only the types of its own package, so no version of it will accept this one.")
        .why("Packages with similar names, such as `azure` and `azure-native`, are easily mixed up.")
        .fix(fix)
}

fn edit_state(package: &str) -> Fix {
    Fix::new(FixKind::StateEdit, Risk::Care, "Point the entry at the right provider in the state")
        .step(Command::BackUpState)
        .step(say!(
            "In a copy of the export, set each entry's `provider` to `<URN>::<id>` of a {} provider entry that comes \
             before it. Then load the copy with `pulumi stack import --file`.",
            Quote::type_name(package)
        ))
        .step(Command::Preview)
}
