//! Builds a finding and its evidence.

use crate::diagnosis::{self, Choice, Confidence, Diff, Outcome, Severity};
use crate::sealed::analysis::{ChangeDiff, ChangedProperty, RowRole};
use crate::sealed::fix::{Fix, Quoted};
use crate::sealed::model::{Path, Quote, Resource, RowValues, Sentence, Value, say};

pub(crate) type Finding = diagnosis::Finding<Quoted>;
pub(crate) type Link = diagnosis::Link<Quoted>;
pub(crate) type Evidence = diagnosis::Evidence<Quoted>;
pub(crate) type DiffRow = diagnosis::DiffRow<Quoted>;

impl From<&ChangedProperty<'_>> for DiffRow {
    fn from(row: &ChangedProperty<'_>) -> Self {
        Self::new(&row.owners, &row.path, row.before, row.after, row.role)
    }
}

impl DiffRow {
    pub(crate) fn new(
        owners: &[&Resource],
        path: &Path,
        before: Option<&Value>,
        after: Option<&Value>,
        role: RowRole,
    ) -> Self {
        Self { path: path.quote(), role, values: RowValues::new(owners, path, before, after) }
    }
}

impl Evidence {
    pub(crate) fn note(text: Sentence) -> Self {
        Self::Note { text }
    }

    pub(crate) fn list(title: Sentence, items: Vec<Sentence>) -> Self {
        Self::List { title, items, more: 0 }
    }

    pub(crate) fn message(text: Quote) -> Self {
        Self::Message { text }
    }

    pub(crate) fn types(old: Quote, new: Quote) -> Self {
        Self::Types { tokens: [old, new] }
    }

    pub(crate) fn rows(rows: Vec<DiffRow>, unchanged: usize) -> Self {
        Self::Diff(Diff::new(rows, unchanged))
    }

    /// `None` for a diff without rows.
    pub(crate) fn diff(diff: &ChangeDiff<'_>) -> Option<Self> {
        if diff.rows.is_empty() {
            return None;
        }
        Some(Self::rows(diff.rows.iter().map(DiffRow::from).collect(), diff.unchanged))
    }
}

impl Finding {
    pub(crate) fn new(severity: Severity, headline: impl Into<Sentence>) -> Self {
        Self {
            rule: "".into(),
            severity,
            confidence: Confidence::Possible,
            confidence_reason: Sentence::default(),
            outcome: None,
            headline: headline.into(),
            because: Sentence::default(),
            effect: Sentence::default(),
            why: Sentence::default(),
            resources: Vec::new(),
            more_resources: 0,
            paths: Vec::new(),
            root: None,
            link: None,
            pairs: Vec::new(),
            choice: None,
            evidence: Vec::new(),
            fixes: Vec::new(),
            is_meant: false,
            bug: None,
        }
    }

    /// The headline with its reason.
    pub(crate) fn title(&self) -> Sentence {
        self.title_under(&self.headline)
    }

    /// Another headline with this finding's reason.
    pub(crate) fn title_under(&self, headline: &Sentence) -> Sentence {
        if self.because.is_empty() { headline.clone() } else { say!("{}, because {}", headline, &self.because) }
    }

    pub(crate) fn headline(mut self, headline: Sentence) -> Self {
        self.headline = headline;
        self
    }

    pub(crate) fn confidence(mut self, confidence: Confidence, reason: impl Into<Sentence>) -> Self {
        (self.confidence, self.confidence_reason) = (confidence, reason.into());
        self
    }

    pub(crate) fn outcome(mut self, outcome: impl Into<Option<Outcome>>) -> Self {
        self.outcome = outcome.into();
        self
    }

    pub(crate) fn because(mut self, clause: impl Into<Sentence>) -> Self {
        self.because = clause.into();
        self
    }

    /// Adds to what will happen.
    pub(crate) fn effect(mut self, text: impl Into<Sentence>) -> Self {
        self.effect = std::mem::take(&mut self.effect).then(text);
        self
    }

    /// Adds to the explanation.
    pub(crate) fn why(mut self, text: impl Into<Sentence>) -> Self {
        self.why = std::mem::take(&mut self.why).then(text);
        self
    }

    pub(crate) fn about(mut self, resources: impl IntoIterator<Item = Quote>) -> Self {
        self.resources.extend(resources);
        self
    }

    pub(crate) fn paths<'a>(mut self, paths: impl IntoIterator<Item = &'a Path>) -> Self {
        self.paths.extend(paths.into_iter().map(Path::quote));
        self
    }

    pub(crate) fn root(mut self, root: impl Into<Option<Quote>>) -> Self {
        self.root = root.into();
        self
    }

    pub(crate) fn link(mut self, link: impl Into<Option<Link>>) -> Self {
        self.link = link.into().map(Box::new);
        self
    }

    pub(crate) fn pair(mut self, pair: Option<(Quote, Quote)>) -> Self {
        extend_exactly(&mut self.pairs, pair);
        self
    }

    pub(crate) fn choice(mut self, choice: Option<Choice<Quoted>>) -> Self {
        self.choice = choice.map(Box::new);
        self
    }

    pub(crate) fn url(mut self, url: &'static str) -> Self {
        self.bug = url.strip_prefix(Self::BUG_HOST).map(Into::into);
        self
    }

    pub(crate) fn evidence(mut self, evidence: impl Into<Option<Evidence>>) -> Self {
        extend_exactly(&mut self.evidence, evidence.into());
        self
    }

    pub(crate) fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes(fix.into())
    }

    pub(crate) fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        extend_exactly(&mut self.fixes, fixes);
        self
    }
}

/// A list would at once take room for four, and a large run has tens of thousands of findings.
fn extend_exactly<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        list.reserve_exact(1);
        list.push(item);
    }
}
