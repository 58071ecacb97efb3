//! What a rule reports.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::form::is_default;
use super::{Choice, Confidence, Convert, Evidence, Fix, Form, Outcome, Portable, QuoteKind, Severity};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable", default, rename_all = "camelCase")]
pub struct Finding<F: Form> {
    /// Set by the rule table.
    pub rule: Cow<'static, str>,
    pub severity: Severity,
    pub confidence: Confidence,
    /// Why it is that sure and no surer: a clause without a full stop.
    pub confidence_reason: F::Text,
    /// The verdict is at least this bad. `None` leaves it to the changes.
    #[serde(skip_serializing_if = "is_default")]
    pub outcome: Option<Outcome>,
    /// What will happen, as a clause that can open the verdict, with no full stop:
    /// "the database `orders` would be deleted with its data".
    pub headline: F::Text,
    /// A clause that can follow "because" in the verdict, with no full stop.
    #[serde(skip_serializing_if = "is_default")]
    pub because: F::Text,
    /// What will happen, in full sentences.
    #[serde(skip_serializing_if = "is_default")]
    pub effect: F::Text,
    /// Why, in full sentences.
    #[serde(skip_serializing_if = "is_default")]
    pub why: F::Text,
    /// The first decides which card the finding joins.
    pub resources: Vec<F::Resource>,
    /// How many resources were cut off the end.
    #[serde(skip_serializing_if = "is_default")]
    pub more_resources: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub paths: Vec<F::Quote>,
    /// The first cause, when that is another resource.
    #[serde(skip_serializing_if = "is_default")]
    pub root: Option<F::Resource>,
    #[serde(flatten)]
    pub link: Option<Box<Link<F>>>,
    /// Settled matches of an old resource with a new one.
    #[serde(skip_serializing_if = "is_default")]
    pub pairs: Vec<(F::Resource, F::Resource)>,
    /// The match that the files leave open.
    #[serde(skip_serializing_if = "is_default")]
    pub choice: Option<Box<Choice<F>>>,
    /// A public report or document, as its path on GitHub. It never comes from a file.
    #[serde(skip_serializing_if = "is_default")]
    pub bug: Option<Cow<'static, str>>,
    #[serde(skip_serializing_if = "is_default")]
    pub evidence: Vec<Evidence<F>>,
    /// The user means the replace or delete that it is about, so its first fix is the way ahead.
    #[serde(skip_serializing_if = "is_default")]
    pub is_meant: bool,
    /// Best first.
    #[serde(skip_serializing_if = "is_default")]
    pub fixes: Vec<Fix<F>>,
}

/// The step before a finding on the way from its root.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable")]
pub struct Link<F: Form> {
    pub upstream: F::Resource,
    /// The property that carries it.
    #[serde(default, rename = "through", skip_serializing_if = "is_default")]
    pub path: Option<F::Quote>,
    /// Worked out from values, not recorded by the engine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inferred: bool,
}

impl<A: Form> Finding<A> {
    pub const BUG_HOST: &str = "https://github.com/";

    pub fn bug_url(&self) -> Option<String> {
        self.bug.as_ref().map(|bug| format!("{}{bug}", Self::BUG_HOST))
    }

    /// Whether it says that something is destroyed, or that the run fails.
    pub fn is_hazard(&self) -> bool {
        self.outcome.is_some_and(Outcome::is_hazard)
    }

    pub fn convert<B: Form>(&self, to: &mut impl Convert<A, B>) -> Finding<B> {
        let limits = to.limits();
        let most = limits.resources;
        to.enter(&self.resources);
        Finding {
            rule: self.rule.clone(),
            severity: self.severity,
            confidence: self.confidence,
            confidence_reason: to.text(&self.confidence_reason),
            outcome: self.outcome,
            headline: to.text(&self.headline),
            because: to.text(&self.because),
            effect: to.text(&self.effect),
            why: to.text(&self.why),
            resources: self.resources.iter().take(most).map(|resource| to.resource(resource)).collect(),
            more_resources: self.more_resources.saturating_add(self.resources.len().saturating_sub(most)),
            paths: self.paths.iter().take(limits.rows).map(|path| to.quote(QuoteKind::Path, path)).collect(),
            root: self.root.as_ref().map(|root| to.resource(root)),
            link: self.link.as_ref().map(|link| Box::new(link.convert(to))),
            pairs: self.pairs.iter().take(most).map(|(old, new)| (to.resource(old), to.resource(new))).collect(),
            choice: self.choice.as_ref().map(|choice| Box::new(choice.convert(to))),
            is_meant: self.is_meant,
            bug: self.bug.clone(),
            evidence: self.evidence.iter().map(|evidence| evidence.convert(to)).collect(),
            fixes: self.fixes.iter().take(limits.fixes).map(|fix| fix.convert(to)).collect(),
        }
    }
}

impl<A: Form> Link<A> {
    fn convert<B: Form>(&self, to: &mut impl Convert<A, B>) -> Link<B> {
        Link {
            upstream: to.resource(&self.upstream),
            path: self.path.as_ref().map(|path| to.quote(QuoteKind::Path, path)),
            inferred: self.inferred,
        }
    }
}
