//! What a rule reports. It holds no reference into the model, so a bundle can carry it.

use crate::analysis::{Diff, Row, RowRole};
use crate::fix::Fix;
use crate::model::{Datum, Path, Quote, Resource, Sentence, Value, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    Error,
    Warning,
    Info,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Confidence {
    Certain,
    Likely,
    Possible,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Destroys,
    Fails,
    Replaces,
    Unknown,
    InPlace,
    NoChanges,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// Set by the rule table.
    pub(crate) rule: &'static str,
    pub(crate) severity: Severity,
    pub(crate) confidence: Confidence,
    /// Why it is that sure and no surer: a clause without a full stop.
    pub(crate) confidence_reason: Sentence,
    /// The verdict is at least this bad. `None` leaves it to the changes.
    pub(crate) outcome: Option<Outcome>,
    /// What will happen, as a clause that can open the verdict, with no full stop:
    /// "The database `orders` would be deleted with its data".
    pub(crate) headline: Sentence,
    /// A clause that can follow "because" in the verdict, with no full stop. May be empty.
    pub(crate) because: Sentence,
    /// What will happen, in full sentences. May be empty.
    pub(crate) effect: Sentence,
    /// Why, in full sentences.
    pub(crate) why: Sentence,
    /// The first decides which card the finding joins.
    pub(crate) resources: Vec<Quote>,
    pub(crate) paths: Vec<Quote>,
    /// The first cause, when that is another resource.
    pub(crate) root: Option<Quote>,
    /// The step before this one on the way from `root`.
    pub(crate) link: Option<Link>,
    pub(crate) pairs: Vec<(Quote, Quote)>,
    pub(crate) evidence: Vec<Evidence>,
    /// Best first.
    pub(crate) fixes: Vec<Fix>,
    /// A public report of the bug, from our own data.
    pub(crate) url: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) upstream: Quote,
    /// The property that carries it.
    pub(crate) path: Option<Quote>,
    /// Worked out from values, not recorded by the engine.
    pub(crate) inferred: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Evidence {
    Note(Sentence),
    List {
        title: Sentence,
        items: Vec<Sentence>,
    },
    /// `unchanged` counts the properties that are left out.
    Diff {
        rows: Vec<DiffRow>,
        unchanged: usize,
    },
    /// Two type tokens; the part that differs is marked when they are shown.
    Types {
        old: Quote,
        new: Quote,
    },
    /// What a log says.
    Message(Quote),
}

#[derive(Clone, Debug)]
pub(crate) struct DiffRow {
    pub(crate) path: Quote,
    pub(crate) before: Datum,
    pub(crate) after: Datum,
    pub(crate) role: RowRole,
}

impl From<&Row<'_>> for DiffRow {
    fn from(row: &Row<'_>) -> Self {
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
        let (before, after) = Datum::pair(owners, path, before, after);
        Self { path: path.quote(), before, after, role }
    }
}

impl Evidence {
    /// `None` for a diff without rows.
    pub(crate) fn diff(diff: &Diff<'_>) -> Option<Self> {
        let rows: Vec<_> = diff.rows.iter().map(DiffRow::from).collect();
        (!rows.is_empty()).then_some(Self::Diff { rows, unchanged: diff.unchanged })
    }
}

impl Finding {
    pub(crate) fn new(severity: Severity, headline: impl Into<Sentence>) -> Self {
        Self {
            rule: "",
            severity,
            confidence: Confidence::Possible,
            confidence_reason: Sentence::default(),
            outcome: None,
            headline: headline.into(),
            because: Sentence::default(),
            effect: Sentence::default(),
            why: Sentence::default(),
            resources: Vec::new(),
            paths: Vec::new(),
            root: None,
            link: None,
            pairs: Vec::new(),
            evidence: Vec::new(),
            fixes: Vec::new(),
            url: None,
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
        self.link = link.into();
        self
    }

    pub(crate) fn pair(mut self, pair: Option<(Quote, Quote)>) -> Self {
        self.pairs.extend(pair);
        self
    }

    pub(crate) fn url(mut self, url: &'static str) -> Self {
        self.url = Some(url);
        self
    }

    pub(crate) fn evidence(mut self, evidence: impl Into<Option<Evidence>>) -> Self {
        self.evidence.extend(evidence.into());
        self
    }

    pub(crate) fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes(fix.into())
    }

    pub(crate) fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }
}
