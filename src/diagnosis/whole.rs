//! All that is said about one unit: a Pulumi stack, or a Terraform root module in one workspace.

use serde::{Deserialize, Serialize};

use super::form::is_default;
use super::{
    ChangeSummary, Convert, Engine, Finding, Forecast, Form, Gap, Language, Outcome, Portable, QuoteKind, Severity,
};

/// It borrows nothing from the model, and so outlives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable")]
pub struct Diagnosis<F: Form> {
    /// The unit's name.
    #[serde(default)]
    pub unit: F::Quote,
    pub engine: Engine,
    /// No file shows the engine, so no step may be spelled for one.
    #[serde(default, rename = "engineIsUnknown", skip_serializing_if = "is_default")]
    pub engine_is_unknown: bool,
    /// Terraform is older than 0.12, and so has an older language and no plan as JSON.
    #[serde(default, rename = "engineIsLegacy", skip_serializing_if = "is_default")]
    pub engine_is_legacy: bool,
    /// The program's language, when the files hint at it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: Option<Language>,
    #[serde(default)]
    pub outcome: Outcome,
    /// What the outcome would be with no finding, and with nothing replaced or deleted.
    #[serde(default, rename = "outcomeOfRun")]
    pub outcome_of_run: Outcome,
    /// A clause without a full stop.
    pub verdict: F::Text,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gaps: Vec<Gap<F::Text>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub versions: Vec<VersionRow<F::Text, F::Quote>>,
    /// Worst first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cards: Vec<Card<F>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub changes: Vec<ChangeSummary<F>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub forecast: Forecast<F>,
}

/// One cause with all that follows from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable", default)]
pub struct Card<F: Form> {
    /// A clause without a full stop.
    pub headline: F::Text,
    /// The cause first.
    pub findings: Vec<Finding<F>>,
}

/// A line of the versions table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VersionRow<Text, Quote> {
    /// The CLI, or a provider entry.
    #[serde(rename = "of")]
    pub name: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Quote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Quote>,
    /// How many resources it serves; `None` for the CLI.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<usize>,
}

impl<A: Form> Diagnosis<A> {
    pub fn findings(&self) -> impl Iterator<Item = &Finding<A>> {
        self.cards.iter().flat_map(|card| &card.findings)
    }

    pub fn convert<B: Form>(&self, to: &mut impl Convert<A, B>) -> Diagnosis<B> {
        to.enter(self.cards.first().map_or(&[], Card::subjects));
        Diagnosis {
            engine: self.engine,
            engine_is_unknown: self.engine_is_unknown,
            engine_is_legacy: self.engine_is_legacy,
            language: self.language,
            outcome: self.outcome,
            outcome_of_run: self.outcome_of_run,
            verdict: to.text(&self.verdict),
            gaps: self.gaps.iter().map(|gap| gap.convert(to)).collect(),
            versions: self.versions.iter().map(|row| row.convert(to)).collect(),
            cards: self.cards.iter().map(|card| card.convert(to)).collect(),
            changes: self.changes.iter().map(|change| change.convert(to)).collect(),
            forecast: self.forecast.convert(to),
            unit: to.quote(QuoteKind::Name, &self.unit),
        }
    }
}

impl<A: Form> Card<A> {
    pub fn severity(&self) -> Severity {
        self.findings.iter().map(|finding| finding.severity).min().unwrap_or(Severity::Info)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.findings.iter().filter_map(|finding| finding.outcome).min()
    }

    /// The resources of the cause.
    fn subjects(&self) -> &[A::Resource] {
        self.findings.first().map_or(&[], |cause| &cause.resources)
    }

    fn convert<B: Form>(&self, to: &mut impl Convert<A, B>) -> Card<B> {
        to.enter(self.subjects());
        let headline = to.text(&self.headline);
        Card { headline, findings: self.findings.iter().map(|finding| finding.convert(to)).collect() }
    }
}

impl<Text, Quote> VersionRow<Text, Quote> {
    pub fn convert<A, B: Form>(&self, to: &mut impl Convert<A, B>) -> VersionRow<B::Text, B::Quote>
    where
        A: Form<Text = Text, Quote = Quote>,
    {
        VersionRow {
            name: to.text(&self.name),
            before: self.before.as_ref().map(|version| to.quote(QuoteKind::Version, version)),
            after: self.after.as_ref().map(|version| to.quote(QuoteKind::Version, version)),
            resources: self.resources,
        }
    }
}
