//! The provider's version lacks a resource's type.

mod advice;
mod terraform;
mod wording;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use semver::Version;

use super::Finding;
use super::rejected_types::{Rejection, rejected_types};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::versions::{Binding, Provider, Served};
use crate::sealed::catalog::{Catalog, Presence, ReleaseSpan};
use crate::sealed::model::{Change, Completeness, Engine, Quote, Resource};

/// When the provider is asked about the type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Asked {
    /// By any refresh or destroy, which take the provider from the state.
    Stored,
    /// By the run, to create or update it.
    Planned,
    /// By the run, to delete it after the provider has changed version.
    Deleted,
    /// By a provider version that only the error tells of.
    Logged,
}

/// Resources of one type under one provider, which may lack that type.
struct MissingType<'a> {
    token: &'a str,
    asked: Asked,
    provider: Option<&'a Provider<'a>>,
    presence: Presence,
    resources: Vec<&'a Resource>,
    rejection: Option<&'a Rejection<'a>>,
}

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let rejected = rejected_types(facts);
    match facts.stack.engine {
        Engine::Pulumi => missing_types(facts, &rejected).iter().map(|missing| missing.finding(facts)).collect(),
        Engine::Terraform | Engine::OpenTofu => {
            rejected.iter().map(|(kind, rejection)| terraform::report(facts, kind, rejection)).collect()
        }
    }
}

fn missing_types<'a>(facts: &'a Facts, rejected: &'a BTreeMap<String, Rejection>) -> Vec<MissingType<'a>> {
    let (mut missing, others): (Vec<_>, Vec<_>) =
        candidates(facts, rejected).into_iter().partition(MissingType::is_lacking);
    // A refresh that went through outranks the catalog.
    let is_refreshed =
        facts.stack.refresh.as_ref().is_some_and(|refresh| refresh.completeness == Completeness::Complete);
    if is_refreshed && facts.stack.earlier_state.is_none() {
        missing.retain(|group| group.asked != Asked::Stored || group.rejection.is_some());
    }
    let mut explained: HashSet<_> = missing.iter().map(|group| group.token).collect();
    for binding in &facts.versions.bindings {
        for served in binding.before.iter().chain(&binding.after) {
            if served.is_foreign() {
                explained.insert(served.resource.kind.as_str());
            }
        }
    }
    for (token, rejection) in rejected {
        if !rejection.foreign && !explained.contains(token.as_str()) {
            missing.push(logged(token, rejection, &others));
        }
    }
    missing
}

/// Every type that a provider is asked about, in the order of their tokens.
fn candidates<'a>(facts: &'a Facts, rejected: &'a BTreeMap<String, Rejection>) -> Vec<MissingType<'a>> {
    let mut groups = HashMap::default();
    for (asked, served) in questions(facts) {
        if served.is_foreign() {
            continue;
        }
        let Served { resource, provider } = served;
        let token = resource.kind.as_str();
        let group = groups.entry((token, provider.urn, &provider.version, asked)).or_insert_with(|| MissingType {
            token,
            asked,
            provider: Some(provider),
            presence: presence(facts.catalog, provider, token),
            resources: Vec::new(),
            rejection: rejected.get(token),
        });
        group.resources.push(resource);
    }
    groups.into_iter().sorted_by_key(|(key, _)| *key).map(|(_, group)| group).collect()
}

fn presence(catalog: &Catalog, provider: &Provider, token: &str) -> Presence {
    match &provider.version {
        Some(version) if !provider.is_parameterized() => catalog.presence(token, version),
        _ => Presence::Unknown,
    }
}

/// Each time that a provider is asked about a resource.
fn questions<'f, 'a>(facts: &'f Facts<'a>) -> Vec<(Asked, &'f Served<'a>)> {
    let mut questions = Vec::new();
    for Binding { before, after, change } in &facts.versions.bindings {
        if let Some(before) = before {
            questions.push((Asked::Stored, before));
        }
        let Some(after) = after else { continue };
        let is_same_question = before.as_ref().is_some_and(|before| {
            before.resource.kind == after.resource.kind && before.provider.version == after.provider.version
        });
        if !is_same_question && let Some(asked) = when_new_provider_is_asked(facts, *change) {
            questions.push((asked, after));
        }
    }
    questions
}

fn when_new_provider_is_asked(facts: &Facts, change: Option<&Change>) -> Option<Asked> {
    let update_failed =
        facts.stack.run.as_ref().is_some_and(|run| run.applied && run.completeness == Completeness::Failed);
    match change {
        Some(change) if change.new.is_some() => Some(Asked::Planned),
        Some(change) if change.action.removes() && !change.keeps_old_object => Some(Asked::Deleted),
        // A run that got through has aliased what it leaves out. An update that failed has left it behind.
        None if update_failed => Some(Asked::Stored),
        _ => None,
    }
}

/// An error that the catalog does not account for. `others` are in the order of their tokens.
fn logged<'a>(token: &'a str, rejection: &'a Rejection, others: &[MissingType<'a>]) -> MissingType<'a> {
    let start = others.partition_point(|other| other.token < token);
    let of_type = others[start..].iter().take_while(|other| other.token == token);
    let stored: Vec<_> = of_type.filter(|other| other.asked == Asked::Stored).collect();
    MissingType {
        token,
        asked: Asked::Logged,
        provider: stored.first().and_then(|first| first.provider),
        presence: stored.first().map_or(Presence::Unknown, |first| first.presence),
        resources: stored.iter().flat_map(|group| &group.resources).copied().collect(),
        rejection: Some(rejection),
    }
}

impl MissingType<'_> {
    fn is_lacking(&self) -> bool {
        matches!(self.presence, Presence::Absent | Presence::ProbablyAbsent)
    }

    fn package(&self) -> &str {
        self.token.split(':').next().unwrap_or_default()
    }

    /// The provider's version, if the files name it.
    fn version(&self) -> Option<&Version> {
        self.provider?.version.as_ref()
    }

    /// The version that lacks the type: as far as the files show, or else the nearest that the catalog has.
    fn lacking(&self) -> Option<&Version> {
        if self.version().is_some() && self.presence != Presence::Present {
            return self.version();
        }
        let span = self.span()?;
        span.after.or(span.before)
    }

    /// The release in which to look for the type's equivalent. A major's first release is often short of types, so
    /// its last stands in where the files name no version, or where only a later release has an equivalent.
    fn counterpart(&self, catalog: &Catalog) -> Option<&Version> {
        let lacking = self.lacking()?;
        let has_equivalent = |version| !catalog.equivalents(self.token, version).is_empty();
        if self.version() == Some(lacking) && has_equivalent(lacking) {
            return Some(lacking);
        }
        if let Some(last) = Catalog::last_of_major(self.package(), lacking.major)
            && last > lacking
            && !self.arrives_later()
            && has_equivalent(last)
        {
            return Some(last);
        }
        Some(lacking)
    }

    fn span(&self) -> Option<ReleaseSpan> {
        Catalog::span(self.token, self.version())
    }

    /// Whether the type is newer than the provider, not older.
    fn arrives_later(&self) -> bool {
        let (Some(span), Some(lacking)) = (self.span(), self.lacking()) else { return false };
        lacking < span.last && span.before.is_some()
    }

    fn quotes(&self) -> Vec<Quote> {
        match self.rejection {
            Some(rejection) if self.resources.is_empty() => rejection.resources.clone(),
            _ => self.resources.iter().map(|resource| resource.quote()).collect(),
        }
    }
}
