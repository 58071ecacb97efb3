//! A diagnosis laid out for people. The page, the terminal and the Markdown draw it; no program may rely on it.

use serde::{Deserialize, Serialize};

pub use super::masked::*;
pub use super::rich::{Rich, Style, TextRun, plain};
use super::{Language, Shell};
use crate::diagnosis::{Outcome, Severity};

/// The first items of a longer list, and how many were left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clipped<T> {
    pub items: Vec<T>,
    pub more: usize,
}

impl<T> Clipped<T> {
    /// Shows the first `limit` items and counts the rest.
    pub fn new<U>(items: impl IntoIterator<Item = U>, limit: usize, show: impl FnMut(U) -> T) -> Self {
        let mut items = items.into_iter();
        Self { items: items.by_ref().take(limit).map(show).collect(), more: items.count() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub outcome: Outcome,
    pub verdict: Rich,
    pub first_step: Option<Rich>,
    /// Changes per action, worst first.
    pub counts: Vec<(String, usize)>,
    /// What could not be checked.
    pub gaps: Vec<Gap>,
    pub files: Vec<FileReport>,
    /// False when no file could be used.
    pub diagnosed: bool,
    pub from_bundle: bool,
    /// The language of the snippets; `None` for Terraform, which has only one.
    pub language: Option<Language>,
    pub shell: Shell,
    /// Worst first.
    pub cards: Clipped<CardView>,
    /// One ordered plan for the whole diagnosis; empty when there is nothing to do.
    pub plan: Clipped<Fix>,
    pub versions: Vec<VersionRow>,
    /// How recent the provider catalog is.
    pub catalog_date: String,
    /// Edits that a repaired export can have.
    pub repairs: Vec<Repair>,
    /// Against the diagnosis before a newer preview was dropped.
    pub comparison: Option<Comparison>,
}

/// One cause, with all that follows from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardView {
    /// That of its worst finding.
    pub severity: Severity,
    pub headline: Rich,
    pub cause: Finding,
    /// Hazards and further causes, each shown in full below the cause.
    pub attached: Clipped<Finding>,
    /// Resources that only follow the cause, or have a like finding, in tree order.
    pub chain: Clipped<ChainLink>,
    /// For the whole card: the recommended fix first, then the alternatives.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChainLink {
    /// 0 for the cause itself and for like findings.
    pub depth: usize,
    pub rule: String,
    pub resource: ResourceLabel,
    /// How it follows, such as "through `vpcId`".
    pub how: Rich,
    pub inferred: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub text: Rich,
    /// Only edits that lose nothing are chosen by default.
    pub lossless: bool,
}

/// Headlines of findings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub cleared: Clipped<Rich>,
    pub remaining: Clipped<Rich>,
    pub new: Clipped<Rich>,
}

/// Asks for one window of the list of all changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChangeQuery {
    /// Words that must each be in the name, type or a changed path.
    pub search: String,
    pub action: Option<String>,
    pub severity: Option<Severity>,
    pub kind: Option<String>,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChangePage {
    /// How many changes match.
    pub total: usize,
    pub rows: Vec<ChangeRow>,
    /// The commonest types among all changes, for the filter.
    pub kinds: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeRow {
    /// Names the change when its diff is asked for.
    pub index: usize,
    pub resource: ResourceLabel,
    pub action: String,
    /// The paths and the order, in brief.
    pub summary: Rich,
    /// That of its worst finding.
    pub severity: Option<Severity>,
    pub has_diff: bool,
}

/// A hand-over bundle, for the customer to read before saving it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandOver {
    pub text: String,
    /// Each stand-in and the real name. These stay with the customer.
    pub stand_ins: Vec<(String, String)>,
}
