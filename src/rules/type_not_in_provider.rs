mod advice;
mod wording;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use semver::Version;

use super::Finding;
use super::rejected_types::{Rejection, rejected_types};
use crate::analysis::Facts;
use crate::analysis::versions::{Binding, Provider, Served};
use crate::catalog::{Catalog, Presence, Span};
use crate::model::{Completeness, Quote, Resource};
use crate::sort::ordered_values;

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

/// Resources of one type under one provider.
struct Gap<'a> {
    token: &'a str,
    asked: Asked,
    provider: Option<&'a Provider<'a>>,
    presence: Presence,
    resources: Vec<&'a Resource>,
    rejection: Option<&'a Rejection<'a>>,
}

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let rejected = rejected_types(facts);
    if !facts.stack.is_pulumi() {
        return rejected.iter().map(|(kind, rejection)| advice::terraform(facts, kind, rejection)).collect();
    }
    let (mut gaps, rest): (Vec<_>, Vec<_>) = candidates(facts, &rejected).into_iter().partition(Gap::is_lacking);
    // A refresh that went through outranks the catalog.
    if facts.stack.refresh.as_ref().is_some_and(|refresh| refresh.completeness == Completeness::Complete) {
        gaps.retain(|gap| gap.asked != Asked::Stored || gap.rejection.is_some() || facts.stack.earlier_state.is_some());
    }
    let mut explained: HashSet<_> = gaps.iter().map(|gap| gap.token).collect();
    let sides = facts.versions.bindings.iter().flat_map(|binding| binding.before.iter().chain(&binding.after));
    explained.extend(sides.filter(|served| served.is_foreign()).map(|served| served.resource.kind.as_str()));
    for (token, rejection) in &rejected {
        if !rejection.foreign && !explained.contains(token.as_str()) {
            gaps.push(logged(token, rejection, &rest));
        }
    }
    gaps.iter().map(|gap| gap.finding(facts)).collect()
}

fn candidates<'a>(facts: &'a Facts, rejected: &'a BTreeMap<String, Rejection>) -> Vec<Gap<'a>> {
    let mut gaps = HashMap::default();
    for (asked, served) in facts.versions.bindings.iter().flat_map(|binding| questions(facts, binding)).flatten() {
        let Served { resource, provider } = served;
        if served.is_foreign() {
            continue;
        }
        let token = resource.kind.as_str();
        let gap = gaps.entry((token, provider.urn, &provider.version, asked)).or_insert_with(|| {
            let version = provider.version.as_ref().filter(|_| !provider.is_parameterized());
            let presence = version.map_or(Presence::Unknown, |version| facts.catalog.presence(token, version));
            Gap {
                token,
                asked,
                provider: Some(provider),
                presence,
                resources: Vec::new(),
                rejection: rejected.get(token),
            }
        });
        gap.resources.push(resource);
    }
    ordered_values(gaps)
}

fn questions<'b, 'a>(facts: &Facts, binding: &'b Binding<'a>) -> [Option<(Asked, &'b Served<'a>)>; 2] {
    let Binding { before, after, change } = binding;
    let is_new = |after: &&Served| {
        before.as_ref().is_none_or(|before| {
            before.resource.kind != after.resource.kind || before.provider.version != after.provider.version
        })
    };
    let asked = match change {
        Some(change) if change.new.is_some() => Some(Asked::Planned),
        Some(change) => (change.action.removes() && !change.keeps_old_object).then_some(Asked::Deleted),
        // A run that got through has aliased what it leaves out. An update that failed has left it behind.
        None => {
            let failed =
                facts.stack.run.as_ref().is_some_and(|run| run.applied && run.completeness == Completeness::Failed);
            failed.then_some(Asked::Stored)
        }
    };
    [before.as_ref().map(|before| (Asked::Stored, before)), asked.zip(after.as_ref().filter(is_new))]
}

/// An error that the catalog does not account for.
fn logged<'a>(token: &'a str, rejection: &'a Rejection, others: &[Gap<'a>]) -> Gap<'a> {
    let same =
        || others.iter().skip(others.partition_point(|gap| gap.token < token)).take_while(|gap| gap.token == token);
    let stored = same().find(|gap| gap.asked == Asked::Stored);
    let resources = same().filter(|gap| gap.asked == Asked::Stored).flat_map(|gap| gap.resources.iter().copied());
    Gap {
        token,
        asked: Asked::Logged,
        provider: stored.and_then(|gap| gap.provider),
        presence: stored.map_or(Presence::Unknown, |gap| gap.presence),
        resources: resources.collect(),
        rejection: Some(rejection),
    }
}

impl Gap<'_> {
    fn is_lacking(&self) -> bool {
        matches!(self.presence, Presence::Absent | Presence::ProbablyAbsent)
    }

    fn package(&self) -> &str {
        self.token.split(':').next().unwrap_or_default()
    }

    /// The version that lacks the type: as far as the files show, or else the nearest that the catalog has.
    fn lacking(&self) -> Option<&Version> {
        let named = self.provider.and_then(|provider| provider.version.as_ref());
        named.filter(|_| self.presence != Presence::Present).or_else(|| {
            let span = Catalog::span(self.token, named)?;
            span.after.or(span.before)
        })
    }

    /// The release in which to look for the type's equivalent. A major's first release is often short of types, so
    /// its last stands in where the files name no version, or where only a later release has an equivalent.
    fn counterpart(&self, catalog: &Catalog) -> Option<&Version> {
        let lacking = self.lacking()?;
        let has_equivalent = |version: &&Version| !catalog.equivalents(self.token, version).is_empty();
        let is_named = self.provider.is_some_and(|provider| provider.version.as_ref() == Some(lacking));
        let last = Catalog::last_of_major(self.package(), lacking.major)
            .filter(|last| *last > lacking && !self.arrives_later());
        Some(lacking)
            .filter(|version| is_named && has_equivalent(version))
            .or(last.filter(has_equivalent))
            .or(Some(lacking))
    }

    fn span(&self) -> Option<Span> {
        Catalog::span(self.token, self.provider.and_then(|provider| provider.version.as_ref()))
    }

    /// Whether the type is newer than the provider, not older.
    fn arrives_later(&self) -> bool {
        self.span().zip(self.lacking()).is_some_and(|(span, lacking)| lacking < span.last && span.before.is_some())
    }

    fn quotes(&self) -> Vec<Quote> {
        let stored: Vec<_> = self.resources.iter().map(|resource| resource.quote()).collect();
        if stored.is_empty() { self.rejection.map_or(stored, |rejection| rejection.resources.clone()) } else { stored }
    }
}
