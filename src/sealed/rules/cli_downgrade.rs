//! The CLI is older than the one that wrote the state.

use semver::Version;

use super::logged::errors_of;
use super::version_advice::upgrade_cli;
use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::catalog::ErrorKind;
use crate::sealed::fix::{Fix, FixKind, Risk};
use crate::sealed::model::{Engine, FileText, Quote, Sentence, StateFacts, list, parse_version, say};

/// The first Pulumi CLI that reads a state with features.
const READS_FEATURES: Version = Version::new(3, 183, 0);
const READS_TAINT: Version = Version::new(3, 192, 0);

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    // Only the strongest sign is reported.
    for sign in [refused, locked_out, older, needs_newer] {
        if let Some(finding) = sign(facts) {
            return vec![finding];
        }
    }
    Vec::new()
}

fn refused(facts: &Facts) -> Option<Finding> {
    let (failure, error) = errors_of(facts, &[ErrorKind::CliTooOld]).next()?;
    let versions = &facts.versions;
    let quoted = error.subject.as_deref().and_then(parse_version);
    let recorded = versions.writer.filter(|writer| versions.running_cli.is_none_or(|running| running < *writer));
    let mut finding = Finding::new(Severity::Error, "the run failed")
        .outcome(Outcome::Fails)
        .confidence(Confidence::Certain, "the CLI's own error says so")
        .because("a newer CLI wrote the state, in a form that this one refuses")
        .quoting(failure);
    if let Some(writer) = quoted.as_ref().or(recorded) {
        finding = finding
            .why(say!("The state was last written by {}.", Quote::version(writer)))
            .fix(upgrade_cli(facts, writer));
    } else {
        let newest = Fix::new(FixKind::UpgradeCli, Risk::Safe, "Upgrade the CLI")
            .step(say!("Install the newest release wherever this stack is deployed from, CI included."));
        finding = finding.fix(newest);
    }
    Some(finding.why(features_in_use(facts)).why("The state is intact: the CLI stopped before changing anything."))
}

fn locked_out(facts: &Facts) -> Option<Finding> {
    let needed = oldest_reader(facts)?;
    let running = facts.versions.running_cli?;
    if *running >= needed {
        return None;
    }
    let finding = Finding::new(Severity::Error, say!("Pulumi {} will refuse this state", Quote::version(running)))
        .outcome(Outcome::Fails)
        .confidence(Confidence::Likely, "the versions say so, but no file shows the error")
        .because(say!("it uses a feature that needs {} or later", Quote::version(&needed)))
        .why(features_in_use(facts))
        .fix(upgrade_to_at_least(facts, &needed));
    Some(finding)
}

fn older(facts: &Facts) -> Option<Finding> {
    // A state does not say whether Terraform or OpenTofu wrote it, and their numbers do not compare.
    if facts.stack.engine == Engine::OpenTofu {
        return None;
    }
    let writer = facts.versions.writer?;
    if let Some(running) = facts.versions.running_cli
        && is_older(running, writer)
    {
        let headline = say!(
            "the CLI in use, {}, is older than the {} that last wrote the state",
            Quote::version(running),
            Quote::version(writer)
        );
        return Some(downgrade(facts, headline, running, writer));
    }
    let earlier_writer = facts.stack.earlier_state.as_ref()?.writer.as_ref()?;
    if is_older(writer, earlier_writer) {
        let headline = say!(
            "the state was rewritten by CLI {}, after {} had written it",
            Quote::version(writer),
            Quote::version(earlier_writer)
        );
        return Some(downgrade(facts, headline, writer, earlier_writer));
    }
    None
}

/// A pre-release counts as its release.
fn is_older(one: &Version, other: &Version) -> bool {
    (one.major, one.minor, one.patch) < (other.major, other.minor, other.patch)
}

fn downgrade(facts: &Facts, headline: Sentence, older: &Version, newer: &Version) -> Finding {
    let is_only_a_patch = (older.major, older.minor) == (newer.major, newer.minor);
    let severity = if facts.stack.is_pulumi() && !is_only_a_patch { Severity::Warning } else { Severity::Info };
    Finding::new(severity, headline)
        .confidence(Confidence::Certain, "the files name both versions")
        .why(
            "An older CLI drops the parts of the state that it does not know, and brings back bugs that were fixed \
             since.",
        )
        .why("A version that is pinned in CI or in a wrapper is the usual cause.")
        .fix(upgrade_cli(facts, newer))
}

/// With no file that shows the CLI in use, says which ones the state shuts out.
fn needs_newer(facts: &Facts) -> Option<Finding> {
    if facts.versions.running_cli.is_some() || facts.stack.run.is_some() {
        return None;
    }
    let needed = oldest_reader(facts)?;
    let headline = say!("a Pulumi CLI older than {} cannot read this state", Quote::version(&needed));
    let finding = Finding::new(Severity::Info, headline)
        .confidence(Confidence::Possible, "no file shows which CLI is in use")
        .why(features_in_use(facts))
        .fix(upgrade_to_at_least(facts, &needed));
    Some(finding)
}

/// Advises the release that wrote the state, if that is later than the one needed.
fn upgrade_to_at_least(facts: &Facts, needed: &Version) -> Fix {
    match facts.versions.writer {
        Some(writer) if writer > needed => upgrade_cli(facts, writer),
        _ => upgrade_cli(facts, needed),
    }
}

fn features<'a>(facts: &Facts<'a>) -> &'a [FileText] {
    match facts.stack.state.as_ref().map(|state| &state.engine) {
        Some(StateFacts::Pulumi(state)) => &state.features,
        _ => &[],
    }
}

/// A lower bound: a feature that is not listed may need a later release still.
fn oldest_reader(facts: &Facts) -> Option<Version> {
    features(facts).iter().map(|feature| first_reader(feature)).max()
}

fn first_reader(feature: &str) -> Version {
    match feature {
        "taint" => READS_TAINT,
        _ => READS_FEATURES,
    }
}

fn features_in_use(facts: &Facts) -> Option<Sentence> {
    let features = features(facts);
    if features.is_empty() {
        return None;
    }
    Some(say!(
        "The state uses {}, and a CLI refuses a feature that it does not know.",
        list(features.iter().map(Quote::path))
    ))
}
