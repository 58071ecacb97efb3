use semver::Version;

use super::version_advice::{errors, upgrade_cli};
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::catalog::ErrorKind;
use crate::fix::{Fix, FixKind, Risk};
use crate::model::{Engine, FileText, Quote, Sentence, StateFacts, list, parse_version, say};

/// The first Pulumi CLI that reads a state with features, and the features that came later.
const READS_FEATURES: Version = Version::new(3, 183, 0);
const LATER_FEATURES: [(&str, Version); 1] = [("taint", Version::new(3, 192, 0))];

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    refused(facts).or_else(|| locked_out(facts)).or_else(|| older(facts)).or_else(|| needs(facts)).into_iter().collect()
}

fn refused(facts: &Facts) -> Option<Finding> {
    let (failure, error) = errors(facts, ErrorKind::CliTooOld).next()?;
    let quoted = error.subject.as_deref().and_then(parse_version);
    let writer = quoted
        .as_ref()
        .or(facts.versions.writer.filter(|writer| facts.versions.running_cli.is_none_or(|running| running < *writer)));
    let newest = || {
        Fix::new(FixKind::UpgradeCli, Risk::Safe, "Upgrade the CLI")
            .step(say!("Install the newest release wherever this stack is deployed from, CI included."))
    };
    let finding = Finding::new(Severity::Error, "the run failed")
        .outcome(Outcome::Fails)
        .confidence(Confidence::Certain, "the CLI's own error says so")
        .because("a newer CLI wrote the state, in a form that this one refuses")
        .why(writer.map(|writer| say!("The state was last written by {}.", Quote::version(writer))))
        .why(in_use(features(facts)))
        .why("The state is intact: the CLI stopped before changing anything.")
        .evidence(Evidence::message(Quote::message(&failure.message)));
    Some(finding.fix(writer.map_or_else(newest, |writer| upgrade_cli(facts, writer))))
}

fn locked_out(facts: &Facts) -> Option<Finding> {
    let needed = oldest_reader(facts)?;
    let running = facts.versions.running_cli.filter(|running| **running < needed)?;
    let finding = Finding::new(Severity::Error, say!("Pulumi {} will refuse this state", Quote::version(running)))
        .outcome(Outcome::Fails)
        .confidence(Confidence::Likely, "the versions say so, but no file shows the error")
        .because(say!("it uses a feature that needs {} or later", Quote::version(&needed)))
        .why(in_use(features(facts)));
    Some(finding.fix(upgrade_cli(facts, facts.versions.writer.filter(|writer| **writer > needed).unwrap_or(&needed))))
}

fn older(facts: &Facts) -> Option<Finding> {
    let versions = &facts.versions;
    let earlier = facts.stack.earlier_state.as_ref().and_then(|state| state.writer.as_ref());
    let is_older =
        |(old, new): &(&Version, &Version)| (old.major, old.minor, old.patch) < (new.major, new.minor, new.patch);
    let now = versions.running_cli.zip(versions.writer).filter(is_older);
    let (old, new) = now.or(versions.writer.zip(earlier).filter(is_older))?;
    // A state does not say whether Terraform or OpenTofu wrote it, and their numbers do not compare.
    if facts.stack.engine == Engine::OpenTofu {
        return None;
    }
    let (older, newer) = (Quote::version(old), Quote::version(new));
    let headline = match now {
        Some(_) => say!("the CLI in use, {}, is older than the {} that last wrote the state", older, newer),
        None => say!("the state was rewritten by CLI {}, after {} had written it", older, newer),
    };
    let risky = facts.stack.is_pulumi() && (old.major, old.minor) != (new.major, new.minor);
    let finding = Finding::new(if risky { Severity::Warning } else { Severity::Info }, headline)
        .confidence(Confidence::Certain, "the files name both versions")
        .why("An older CLI drops the parts of the state that it does not know, and brings back bugs that were fixed since.")
        .why("A version that is pinned in CI or in a wrapper is the usual cause.");
    Some(finding.fix(upgrade_cli(facts, new)))
}

/// With no file that shows the CLI in use, says which ones the state shuts out.
fn needs(facts: &Facts) -> Option<Finding> {
    let needed = oldest_reader(facts).filter(|_| facts.versions.running_cli.is_none() && facts.stack.run.is_none())?;
    let finding = Finding::new(
        Severity::Info,
        say!("a Pulumi CLI older than {} cannot read this state", Quote::version(&needed)),
    )
    .confidence(Confidence::Possible, "no file shows which CLI is in use")
    .why(in_use(features(facts)));
    Some(finding.fix(upgrade_cli(facts, facts.versions.writer.filter(|writer| **writer > needed).unwrap_or(&needed))))
}

fn features<'a>(facts: &Facts<'a>) -> &'a [FileText] {
    match facts.stack.state.as_ref().map(|state| &state.engine) {
        Some(StateFacts::Pulumi(state)) => &state.features,
        _ => &[],
    }
}

/// A lower bound: a feature that is not listed may need a later release still.
fn oldest_reader(facts: &Facts) -> Option<Version> {
    let since = |feature: &FileText| {
        LATER_FEATURES.into_iter().find(|(name, _)| feature == name).map_or(READS_FEATURES, |(_, since)| since)
    };
    features(facts).iter().map(since).max()
}

fn in_use(features: &[FileText]) -> Option<Sentence> {
    (!features.is_empty()).then(|| {
        say!(
            "The state uses {}, and a CLI refuses a feature that it does not know.",
            list(features.iter().map(Quote::path))
        )
    })
}
