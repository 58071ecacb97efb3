use foldhash::HashMap;

use super::rejected_types::{Rejection, rejected_types};
use super::version_advice::subject;
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::versions::Served;
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::pulumi::Token;
use crate::model::{Quote, Sentence, StateFacts, say};
use crate::sort::ordered;

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut rejected = rejected_types(facts);
    let mut groups: HashMap<_, Vec<&Served>> = HashMap::default();
    for binding in facts.versions.bindings.iter().filter(|_| !uses_extensions(facts)) {
        // The program's mistake comes first: putting it right also mends the state.
        let sides = [
            (false, binding.after.as_ref().filter(|_| binding.change.is_some_and(|change| change.new.is_some()))),
            (true, binding.before.as_ref()),
        ];
        if let Some((stored, served)) =
            sides.into_iter().find_map(|(stored, side)| Some((stored, side.filter(|side| side.is_foreign())?)))
        {
            groups
                .entry((Token::parse(&served.resource.kind).package, served.provider.urn, stored))
                .or_default()
                .push(served);
        }
    }
    let mut findings = Vec::new();
    for ((package, urn, stored), group) in ordered(groups) {
        let rejections: Vec<_> =
            group.iter().filter_map(|served| rejected.remove(served.resource.kind.as_str())).collect();
        let resources: Vec<_> = group.iter().map(|served| served.resource.quote()).collect();
        let theirs = Quote::type_name(group.first().map_or("", |served| served.provider.package));
        let (source, them) =
            (if stored { "state" } else { "program" }, if resources.len() == 1 { "it" } else { "them" });
        let because = say!(
            "the {} gives {} to {}, a provider for {} and not {}",
            source,
            them,
            Quote::resource(urn),
            theirs,
            Quote::type_name(package)
        );
        let finding = finding(say!("{} cannot be managed", subject(&resources)), package, rejections.first());
        let finding = match rejections.first() {
            Some(_) => {
                finding.confidence(Confidence::Certain, "the packages differ, and the provider's error confirms it")
            }
            None => finding.confidence(Confidence::Likely, "the packages differ, but no file shows the error"),
        };
        findings.push(finding.because(because).about(resources).fix(stored.then(|| edit_state(package))));
    }
    for (token, rejection) in rejected.iter().filter(|(_, rejection)| rejection.foreign) {
        findings.push(
            finding("the run failed".into(), Token::parse(token).package, Some(rejection))
                .confidence(Confidence::Likely, "the error is worded as another package's provider words it")
                .because(say!("a provider of another package was asked for {}", Quote::type_name(token.as_str())))
                .about(rejection.resources.iter().cloned()),
        );
    }
    findings
}

/// A provider that is extended also serves the types of its extensions, which are packages of their own.
fn uses_extensions(facts: &Facts) -> bool {
    facts.stack.state.as_ref().is_some_and(|state| match &state.engine {
        StateFacts::Pulumi(state) => state.features.iter().any(|feature| feature == "extensionParameterization"),
        StateFacts::Terraform(_) => false,
    })
}

fn finding(headline: Sentence, package: &str, rejection: Option<&Rejection>) -> Finding {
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
        .evidence(rejection.map(|rejection| Evidence::message(Quote::message(&rejection.failure.message))))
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
