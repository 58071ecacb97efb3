//! What a finding shows to back itself up.

use serde::{Deserialize, Serialize};

use super::form::is_default;
use super::{Convert, Form, Portable, QuoteKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable", tag = "kind", rename_all = "lowercase")]
pub enum Evidence<F: Form> {
    Note {
        #[serde(default)]
        text: F::Text,
    },
    List {
        #[serde(default, rename = "text")]
        title: F::Text,
        #[serde(default)]
        items: Vec<F::Text>,
        /// How many items were cut off the end.
        #[serde(default, skip_serializing_if = "is_default")]
        more: usize,
    },
    Diff(Diff<F>),
    /// The old and the new type token.
    Types {
        #[serde(rename = "items")]
        tokens: [F::Quote; 2],
    },
    /// What a log says.
    Message {
        text: F::Quote,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable", default)]
pub struct Diff<F: Form> {
    /// How many properties are the same, and have no row.
    #[serde(skip_serializing_if = "is_default")]
    pub unchanged: usize,
    /// Forcing rows first.
    #[serde(skip_serializing_if = "is_default")]
    pub rows: Vec<DiffRow<F>>,
    /// How many rows were cut off the end.
    #[serde(skip_serializing_if = "is_default")]
    pub more: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: Portable", default)]
pub struct DiffRow<F: Form> {
    pub path: F::Quote,
    pub role: RowRole,
    #[serde(flatten)]
    pub values: F::Values,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sides<T> {
    pub before: T,
    pub after: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowRole {
    /// Is part of the address, so the engine sees another resource.
    Identifies,
    /// Forces the replace.
    Forces,
    /// Alone, it would be an update.
    Updates,
    /// Changes because of the replace, as a regenerated name does.
    Follows,
    #[default]
    Differs,
    Matches,
}

impl RowRole {
    pub fn forces(self) -> bool {
        matches!(self, Self::Identifies | Self::Forces)
    }
}

impl<A: Form> Evidence<A> {
    pub fn convert<B: Form>(&self, to: &mut impl Convert<A, B>) -> Evidence<B> {
        match self {
            Self::Note { text } => Evidence::Note { text: to.text(text) },
            Self::List { title, items, more } => {
                let title = to.text(title);
                let kept: Vec<_> = items.iter().take(to.limits().items).map(|item| to.text(item)).collect();
                Evidence::List { title, more: more.saturating_add(items.len() - kept.len()), items: kept }
            }
            Self::Diff(diff) => Evidence::Diff(diff.convert(to)),
            Self::Types { tokens } => {
                Evidence::Types { tokens: tokens.each_ref().map(|token| to.quote(QuoteKind::Type, token)) }
            }
            Self::Message { text } => Evidence::Message { text: to.quote(QuoteKind::Message, text) },
        }
    }
}

impl<A: Form> Diff<A> {
    pub fn new(rows: Vec<DiffRow<A>>, unchanged: usize) -> Self {
        Self { rows, unchanged, more: 0 }
    }

    /// A row's part, in words.
    pub fn label(&self, row: &DiffRow<A>) -> &'static str {
        match row.role {
            RowRole::Identifies => "changes the identity",
            RowRole::Forces => "forces the replace",
            RowRole::Updates if self.rows.iter().any(|other| other.role.forces()) => "alone, an update",
            RowRole::Updates => "changes",
            RowRole::Follows => "an effect, not a cause",
            RowRole::Differs => "differs",
            RowRole::Matches => "matches",
        }
    }

    pub fn convert<B: Form>(&self, to: &mut impl Convert<A, B>) -> Diff<B> {
        let mut rows = Vec::new();
        for row in self.rows.iter().take(to.limits().rows) {
            let path = to.quote(QuoteKind::Path, &row.path);
            rows.push(DiffRow { path, role: row.role, values: to.values(&row.values) });
        }
        Diff { unchanged: self.unchanged, more: self.more.saturating_add(self.rows.len() - rows.len()), rows }
    }
}
