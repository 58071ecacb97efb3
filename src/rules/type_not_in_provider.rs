mod advice;

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::rejected_types::{Rejection, rejected_types};
use super::version_advice::{equivalent_in, release, subject};
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::versions::{Binding, Provider, Served};
use crate::catalog::{Catalog, Presence, Span};
use crate::model::{Completeness, Quote, Resource, Sentence, say};

/// When the provider is asked about the type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    let mut explained: BTreeSet<_> = gaps.iter().map(|gap| gap.token).collect();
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
    let mut gaps = BTreeMap::new();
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
    gaps.into_values().collect()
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

    fn finding(&self, facts: &Facts) -> Finding {
        let resources = self.quotes();
        let (headline, because) = self.clauses(&resources);
        let (severity, outcome, confidence, reason) = self.weight(facts);
        let equivalent = self.lacking().filter(|_| self.span().is_some() || self.is_lacking());
        Finding::new(severity, headline)
            .outcome(outcome)
            .confidence(confidence, reason)
            .because(because)
            .why(self.history())
            .why(equivalent.map(|version| equivalent_in(facts.catalog, self.token, version)))
            .why("Nothing is wrong in the cloud: the provider turns the type down before it looks there.")
            .why(self.mechanism())
            .about(resources)
            .evidence(self.rejection.map(|rejection| Evidence::Message(Quote::message(&rejection.failure.message))))
            .fixes(advice::pulumi(facts, self))
    }

    fn clauses(&self, resources: &[Quote]) -> (Sentence, Sentence) {
        let token = Quote::type_name(self.token);
        let Some(version) = self.lacking().filter(|_| self.asked != Asked::Logged) else {
            let which = if self.token.is_empty() { say!("a resource's type") } else { say!("the type {}", token) };
            return ("The run failed".into(), say!("the provider version that ran does not have {}", which));
        };
        let (who, them) = (subject(resources), if resources.len() == 1 { "it" } else { "them" });
        let sure = self.presence == Presence::Absent || self.rejection.is_some();
        let (fails, has) = if sure { ("fails", "has") } else { ("may fail", "seems to have") };
        let lacking = say!("{}, which {} no type {}", release(self.package(), version), has, token);
        match self.asked {
            Asked::Planned => (say!("Deploying {} may fail", who), say!("the program gives {} to {}", them, lacking)),
            Asked::Deleted => {
                (say!("Deleting {} {}", who, fails), say!("the run first moves the provider to {}", lacking))
            }
            _ => (say!("Refreshing or destroying {} {}", who, fails), say!("the state binds {} to {}", them, lacking)),
        }
    }

    fn weight(&self, facts: &Facts) -> (Severity, Option<Outcome>, Confidence, &'static str) {
        let got_through = facts.stack.run.as_ref().is_some_and(|run| run.completeness == Completeness::Complete);
        if self.rejection.is_some() {
            (Severity::Error, Some(Outcome::Fails), Confidence::Certain, "the provider's own error says so")
        } else if self.presence != Presence::Absent {
            (
                Severity::Warning,
                None,
                Confidence::Possible,
                "the catalog has the releases near this one, but not this one",
            )
        } else if self.asked == Asked::Planned && got_through {
            let reason = "that release lacks the type, yet the run got through, so another plugin may have answered";
            (Severity::Warning, Some(Outcome::Unknown), Confidence::Possible, reason)
        } else {
            (
                Severity::Error,
                Some(Outcome::Fails),
                Confidence::Likely,
                "that release lacks the type, but no file shows the error",
            )
        }
    }

    /// When the type came or went, as closely as the sampled releases tell.
    fn history(&self) -> Sentence {
        let package = self.package();
        let Some(span) = self.span() else {
            let covered = Catalog::newest(package).filter(|_| !self.is_lacking());
            return covered
                .map(|newest| say!("The catalog, which ends at {}, does not list this type.", release(package, newest)))
                .into();
        };
        let (verb, bounds) = if self.arrives_later() {
            ("arrived", span.before.map(|before| (before, span.first)))
        } else {
            ("was removed", span.after.map(|after| (span.last, after)))
        };
        match bounds {
            Some((_, by)) if by.minor == 0 && by.patch == 0 => say!("This type {} in {}.", verb, release(package, by)),
            Some((after, by)) => {
                say!("This type {} after {}, by {}.", verb, release(package, after), Quote::version(by))
            }
            None => say!(
                "Every release in the catalog, from {} to {}, has this type.",
                release(package, span.first),
                Quote::version(span.last)
            ),
        }
    }

    fn mechanism(&self) -> Sentence {
        let stored = self.provider.and_then(|provider| Some((provider, provider.version.as_ref()?)));
        match (self.asked, stored) {
            (Asked::Stored, Some((provider, _))) => say!(
                "A plain refresh does not run the program. It starts the version in the state's provider entry {} and \
                 asks it for the stored type, so installing another package changes nothing.",
                Quote::resource(provider.urn)
            )
            .then((!provider.is_default).then_some(
                "An update that fails can leave this behind, because it saves an explicit provider's new version first.",
            )),
            (Asked::Planned, _) => {
                say!("A `version` option, or a provider made with another release of the package, sets that version.")
            }
            (Asked::Deleted, _) => {
                say!("An explicit provider is updated in place, so the old version is no longer there to do the delete.")
            }
            (_, Some((provider, version))) if self.presence == Presence::Present => say!(
                "The state names {}, which has the type, so another version answered: the program's, or a plugin on the `PATH`.",
                release(provider.package, version)
            ),
            (_, Some((provider, version))) => say!("The state binds it to {}.", release(provider.package, version)),
            (_, None) if self.provider.is_some() => {
                say!("The state names no version for its provider, so Pulumi starts the newest plugin that is installed.")
            }
            (_, None) => say!("A plain refresh takes the provider's version from the state, not from the program."),
        }
    }
}
