//! Says what a missing type means, and how it came about.

use super::{Asked, Gap, advice};
use crate::analysis::Facts;
use crate::catalog::{Catalog, Presence};
use crate::model::{Completeness, Quote, Sentence, say};
use crate::rules::version_advice::{equivalent_in, release, subject};
use crate::rules::{Confidence, Evidence, Finding, Outcome, Severity};

impl Gap<'_> {
    pub(super) fn finding(&self, facts: &Facts) -> Finding {
        let resources = self.quotes();
        let (headline, because) = self.clauses(&resources);
        // Naming the provider first puts the finding with its change of version, not with the reason for the delete.
        let moved =
            self.provider.filter(|_| self.asked == Asked::Deleted).map(|provider| Quote::resource(provider.urn));
        let (severity, outcome, confidence, reason) = self.weight(facts);
        let equivalent = self.counterpart(facts.catalog).filter(|_| self.span().is_some() || self.is_lacking());
        Finding::new(severity, headline)
            .outcome(outcome)
            .confidence(confidence, reason)
            .because(because)
            .why(self.history())
            .why(equivalent.map(|version| equivalent_in(facts.catalog, self.token, version)))
            .why("Nothing is wrong in the cloud: the provider turns the type down before it looks there.")
            .why(self.mechanism())
            .about(moved)
            .about(resources)
            .evidence(self.rejection.map(|rejection| Evidence::message(Quote::message(&rejection.failure.message))))
            .fixes(advice::pulumi(facts, self))
    }

    fn clauses(&self, resources: &[Quote]) -> (Sentence, Sentence) {
        let token = Quote::type_name(self.token);
        let Some(version) = self.lacking().filter(|_| self.asked != Asked::Logged) else {
            let which = if self.token.is_empty() { say!("a resource's type") } else { say!("the type {}", token) };
            return ("the run failed".into(), say!("the provider version that ran does not have {}", which));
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
