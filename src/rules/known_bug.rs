mod signs;

use foldhash::HashMap;
use semver::Version;

use super::version_advice::{release, subject, upgrade_cli, urn_alias, use_package};
use super::{Confidence, Finding, Severity};
use crate::analysis::Facts;
use crate::analysis::versions::Provider;
use crate::catalog::{KnownBug, Stopgap, known_bugs};
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::{Path, Quote, Resource, Sentence, say};
use crate::sort::ordered;

/// One place where a bug's sign shows.
#[derive(Default)]
struct Sighting<'a> {
    /// The new URN or address. A log may not give one.
    resource: Option<Quote>,
    old: Option<&'a Resource>,
    new: Option<&'a Resource>,
    strength: Strength,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Strength {
    #[default]
    Matches,
    /// The files cannot show one of the bug's conditions.
    Resembles,
    /// Nothing has gone wrong yet.
    Exposed,
}

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for bug in known_bugs().iter().filter(|bug| bug.is_pulumi() == facts.stack.is_pulumi()) {
        let cli = facts.versions.cli().filter(|_| bug.is_in_cli());
        if cli.is_some_and(|cli| !covers(bug, cli)) || !is_allowed(facts, bug) {
            continue;
        }
        let mut groups: HashMap<_, Vec<_>> = HashMap::default();
        for sighting in signs::sightings(facts, bug) {
            let version = if bug.is_in_cli() { cli } else { package_version(facts, bug, &sighting) };
            // Without a version, only a sign that is seldom seen otherwise is worth a finding.
            let fits = version.map_or(sighting.strength == Strength::Matches, |version| covers(bug, version));
            if fits && is_upgrade(facts, bug, &sighting) {
                groups.entry((version, sighting.strength)).or_default().push(sighting);
            }
        }
        findings.extend(
            ordered(groups).iter().map(|((version, strength), group)| finding(facts, bug, *version, *strength, group)),
        );
    }
    findings
}

fn covers(bug: &KnownBug, version: &Version) -> bool {
    bug.versions.contains(&Version::new(version.major, version.minor, version.patch))
}

/// The version of the bug's package that the run uses.
fn package_version<'a>(facts: &'a Facts, bug: &KnownBug, sighting: &Sighting) -> Option<&'a Version> {
    let versions = &facts.versions;
    let own = |provider: Option<&'a Provider>| provider.filter(|provider| provider.package == bug.package);
    if let Some(provider) = own(sighting.new.and_then(|new| versions.after(new))) {
        return provider.version.as_ref();
    }
    let stored = own(sighting.old.and_then(|old| versions.before(old)));
    let stored = stored.map_or_else(|| versions.newest_stored(bug.package), |provider| provider.version.as_ref());
    // A state that is older than the bug says nothing, since the program may have moved on.
    versions.newest_planned(bug.package).or(stored.filter(|stored| **stored >= bug.versions.start))
}

fn is_upgrade(facts: &Facts, bug: &KnownBug, sighting: &Sighting) -> bool {
    let old = sighting.old.and_then(|old| facts.versions.before(old)?.version.as_ref());
    old.zip(bug.from_below.as_ref()).is_none_or(|(old, limit)| old < limit)
}

fn is_allowed(facts: &Facts, bug: &KnownBug) -> bool {
    let configs =
        facts.stack.run.iter().flat_map(|run| &run.provider_configs).filter(|config| config.name == bug.package);
    configs.filter_map(|config| config.version_constraint.as_ref()).all(|constraint| bug.is_allowed_by(constraint))
}

fn finding(
    facts: &Facts,
    bug: &KnownBug,
    version: Option<&Version>,
    strength: Strength,
    group: &[Sighting],
) -> Finding {
    let resources: Vec<_> = group.iter().filter_map(|sighting| sighting.resource.clone()).collect();
    let culprit = match version {
        Some(version) if bug.is_in_cli() => say!("Pulumi CLI {}", Quote::version(version)),
        Some(version) => release(bug.package, version),
        None if bug.is_in_cli() => say!("the Pulumi CLI ({})", range(bug)),
        None => say!("the {} provider ({})", Quote::type_name(bug.package), range(bug)),
    };
    let (confidence, reason) = match (version, strength) {
        (None, _) => (Confidence::Possible, "the symptom matches, but no file shows the version"),
        (_, Strength::Resembles) => {
            (Confidence::Possible, "the version matches, but the files cannot show all of the symptom")
        }
        (_, Strength::Exposed) => (Confidence::Likely, "the version matches, though nothing has gone wrong yet"),
        _ if bug.is_in_cli() && facts.versions.running_cli.is_none() => {
            (Confidence::Likely, "the symptom matches, and so does the CLI that last wrote the state")
        }
        _ => (Confidence::Likely, "both the version and the symptom match the report"),
    };
    let whom = if resources.is_empty() { say!("this run") } else { subject(&resources) };
    let is_warning = strength != Strength::Exposed && confidence == Confidence::Likely;
    let verb = if is_warning { "affects" } else { "may affect" };
    let olds = group
        .iter()
        .filter(|sighting| sighting.new.is_some())
        .filter_map(|sighting| sighting.old.filter(|old| Some(old.quote()) != sighting.resource).map(Resource::quote));
    let mut fixes = [upgrade(facts, bug), bug.stopgap.and_then(|stopgap| stopgap_fix(stopgap, group))];
    if bug.is_in_cli() && version.is_none() {
        // Most users are on a later CLI, where only the stopgap helps.
        fixes.reverse();
    }
    let severity = if is_warning { Severity::Warning } else { Severity::Info };
    let finding = Finding::new(severity, say!("a known bug {} {}", verb, whom))
        .confidence(confidence, reason)
        .because(say!("{} {}", &culprit, bug.fault))
        .why(version.map(|_| say!("The bug is in releases {}.", range(bug))))
        .why(bug.notes)
        .about(resources)
        .about(olds)
        .paths(&bug.properties.iter().copied().map(Path::parse).collect::<Vec<_>>())
        .fixes(fixes.into_iter().flatten());
    finding.url(bug.link)
}

fn range(bug: &KnownBug) -> Sentence {
    let (first, end) = (Quote::version(&bug.versions.start), Quote::version(&bug.versions.end));
    match (bug.versions.start == Version::new(0, 0, 0), bug.upgrade_to.is_some()) {
        (true, _) => say!("before {}", end),
        (false, true) => say!("from {} and before {}", first, end),
        (false, false) => say!("from {}, with no fix on record", first),
    }
}

fn upgrade(facts: &Facts, bug: &KnownBug) -> Option<Fix> {
    let version = bug.upgrade_to.as_ref()?;
    if bug.is_in_cli() {
        return Some(upgrade_cli(facts, version));
    }
    let fix =
        Fix::new(FixKind::UpgradeProvider, Risk::Safe, say!("Upgrade to {} or later", release(bug.package, version)));
    Some(
        fix.step(use_package(bug.package, version, true))
            .step(Command::Preview)
            .expect("The preview no longer shows this replace."),
    )
}

fn stopgap_fix(stopgap: Stopgap, group: &[Sighting]) -> Option<Fix> {
    let (fix, steps): (_, Vec<Step>) = match stopgap {
        Stopgap::DeleteFirst => (
            Fix::new(FixKind::DeleteBeforeReplace, Risk::Downtime, "Delete before replacing, until you can upgrade")
                .caution("The object is gone between the delete and the create. Remove the option after the upgrade."),
            group
                .iter()
                .filter_map(|one| Some(Step::option(one.new.or(one.old)?, ResourceOption::DeleteBeforeReplace)))
                .collect(),
        ),
        Stopgap::UrnAlias => (
            Fix::new(FixKind::Alias, Risk::Safe, "Alias the whole old URN, which every CLI honours")
                .expect("The preview no longer creates and deletes it."),
            group.iter().filter_map(|one| Some(urn_alias(one.old?, one.resource.clone()?))).collect(),
        ),
    };
    (!steps.is_empty()).then(|| fix.steps(steps).step(Command::Preview))
}
