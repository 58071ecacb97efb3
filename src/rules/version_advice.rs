//! Wording and fixes that the rules about versions share.

use semver::Version;

use crate::analysis::Facts;
use crate::analysis::versions::Move;
use crate::catalog::{Catalog, ErrorKind, KnownError, Presence, Token};
use crate::fix::{Alias, Command, Fix, FixKind, ResourceOption, Risk, Step, Target};
use crate::model::{Action, Failure, Quote, Resource, Sentence, count, list, say};
use crate::sort::Sort;

/// Earlier releases take `--run-program`, but still send the provider a type that an alias has replaced.
const RUN_PROGRAM_WITH_ALIASES: Version = Version::new(3, 175, 0);

pub(super) fn errors<'f, 'a>(
    facts: &'f Facts<'a>,
    kind: ErrorKind,
) -> impl Iterator<Item = (&'a Failure, &'f KnownError)> {
    facts
        .errors
        .iter()
        .filter_map(move |(failure, error)| Some((*failure, error.as_ref().filter(|error| error.kind == kind)?)))
}

/// Whether a provider refuses state because a later release wrote it, not because its own conversion failed.
pub(super) fn state_is_newer(failure: &Failure) -> bool {
    let message = failure.message.to_ascii_lowercase();
    ["managed by newer provider version", "is greater than schema version"].iter().any(|words| message.contains(words))
}

/// "`aws` `6.45.0`"
pub(super) fn release(package: &str, version: &Version) -> Sentence {
    say!("{} {}", Quote::type_name(package), Quote::version(version))
}

/// One resource by name, and several by their number.
pub(super) fn subject(resources: &[Quote]) -> Sentence {
    match resources {
        [only] => only.into(),
        _ => count(resources.len(), "resource", "resources"),
    }
}

pub(super) fn use_package(package: &str, version: &Version, or_later: bool) -> Step {
    Step::UsePackage { package: Quote::type_name(package), version: Quote::version(version), or_later }
}

/// Has the resource that is declared as `new` take over the entry `old`.
pub(super) fn urn_alias(old: &Resource, new: Quote) -> Step {
    let alias = Alias { old_urn: old.quote(), name: None, kind: None, parent: None, project: None };
    Step::SetOptions { target: Target { resource: new, ..old.into() }, options: vec![ResourceOption::Alias(alias)] }
}

pub(super) fn upgrade_cli(facts: &Facts, version: &Version) -> Fix {
    let name = if facts.stack.is_pulumi() { "the Pulumi CLI" } else { "Terraform" };
    Fix::new(FixKind::UpgradeCli, Risk::Safe, say!("Upgrade {} to {} or later", name, Quote::version(version)))
        .step(say!("Install {} or later wherever this stack is deployed from, CI included.", Quote::version(version)))
        .step(Command::Preview)
}

/// The ways to make the program, not the state, choose the provider, once `prepare` has put the program right.
/// The first is one that the CLI in use can do.
pub(super) fn rebind_fixes(facts: &Facts, prepare: &[Step]) -> Vec<Fix> {
    let needed = Quote::version(&RUN_PROGRAM_WITH_ALIASES);
    let is_old = |cli: &&Version| **cli < RUN_PROGRAM_WITH_ALIASES;
    let running = facts.versions.running_cli.filter(is_old);
    let upgrade = facts.versions.cli().filter(is_old).map(|cli| {
        let seen = if running.is_some() { "You run" } else { "The state was last written by" };
        say!(
            "Upgrade the CLI first. {} {}, and only from {} does a refresh follow the program's aliases.",
            seen,
            Quote::version(cli),
            needed
        )
    });
    let refresh = Fix::new(FixKind::RefreshRunProgram, Risk::Safe, "Refresh with the program's provider")
        .steps(prepare.iter().cloned())
        .steps(upgrade)
        .steps([Command::RefreshRunProgram, Command::RefreshRunProgramByEnvironment])
        .expect("The refresh succeeds and records the program's provider version.");
    let update = Fix::new(FixKind::UpdateWithoutRefresh, Risk::Safe, "Run one update without a refresh")
        .steps(prepare.iter().cloned())
        .steps([Command::Preview, Command::Update, Command::Refresh])
        .caution("Works on any CLI, but also applies whatever else the program changes: read the preview first.")
        .caution("If `Pulumi.yaml` or a wrapper turns refresh on, turn it off for this run.")
        .expect("The preview creates and deletes none of these resources, and a plain refresh works afterwards.");
    if running.is_some() { vec![update, refresh] } else { vec![refresh, update] }
}

/// "In `2.89.0` the same resource is `azure-native:network:RecordSet`."
pub(super) fn equivalent_in(catalog: &Catalog, token: &str, version: &Version) -> Sentence {
    let equivalents = catalog.equivalents(token, version);
    let Some((best, others)) = equivalents.split_first() else {
        return say!("No type in {} is known to be the same resource.", Quote::version(version));
    };
    // Other API versions of the best match say nothing new.
    let folded = |token: &str| Token::parse(token).map(|token| token.folded());
    let mut others: Vec<_> = others.iter().filter_map(|other| folded(&other.token)).collect();
    others.retain(|other| Some(other) != folded(&best.token).as_ref());
    others.order();
    others.dedup();
    let also = (!others.is_empty()).then(|| say!("It may also be {}.", list(others.into_iter().map(Quote::type_name))));
    say!("In {} the same resource is {}.", Quote::version(version), Quote::type_name(best.token.as_str())).then(also)
}

impl Move<'_> {
    /// The stored types, each once.
    pub(super) fn kinds(&self) -> Vec<&str> {
        let mut kinds: Vec<_> = self.resources.iter().map(|(resource, _)| resource.kind.as_str()).collect();
        kinds.order();
        kinds.dedup();
        kinds
    }

    /// The stored types that the version moved to lacks.
    pub(super) fn lost_kinds(&self, catalog: &Catalog) -> Vec<&str> {
        let mut kinds = self.kinds();
        kinds.retain(|kind| matches!(catalog.presence(kind, &self.to), Presence::Absent | Presence::ProbablyAbsent));
        kinds
    }

    pub(super) fn removed(&self) -> Vec<Quote> {
        let changes = self.resources.iter().filter_map(|(_, change)| *change);
        changes
            .filter(|change| matches!(change.action, Action::Replace | Action::Delete))
            .map(|change| change.quote())
            .collect()
    }

    /// "`aws` goes from `5.43.0` to `6.45.0`"
    pub(super) fn clause(&self, direction: &'static str) -> Sentence {
        let (from, to) = (Quote::version(&self.from), Quote::version(&self.to));
        let goes = if self.past { "went" } else { "goes" };
        say!("the {} provider {} {} from {} to {}", Quote::type_name(self.package), goes, direction, from, to)
    }

    /// Says nothing when the files show no resource, as a preview of an unchanged stack does not.
    pub(super) fn reach(&self) -> Option<Sentence> {
        (!self.resources.is_empty())
            .then(|| say!("The files show {} that it serves.", count(self.resources.len(), "resource", "resources")))
    }

    pub(super) fn seen_in(&self) -> &'static str {
        if self.past { "the two states name both versions" } else { "the run names both versions" }
    }

    /// Returns to the version that wrote the state.
    pub(super) fn stay(&self) -> Fix {
        let title = say!("Go back to {}", release(self.package, &self.from));
        Fix::new(FixKind::PinProvider, Risk::Safe, title)
            .step(use_package(self.package, &self.from, false))
            .step(Command::Preview)
    }
}
