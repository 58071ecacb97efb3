//! A diagnosis laid out for people. The page, the terminal and the Markdown draw it; no program may rely on it.

use serde::{Deserialize, Serialize};

use super::wire::{Confidence, Outcome, Risk, Severity};
use super::{Language, Shell};

/// Text in runs. Whatever draws it must escape each run.
pub type Rich = Vec<Run>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run(pub Style, pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Plain,
    Code,
    /// The part of a value or type token that differs.
    Marked,
    /// A label that stands for a value: secret, unknown, absent.
    Chip,
}

/// The first items of a longer list, and how many were left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clipped<T> {
    pub items: Vec<T>,
    pub more: usize,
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
    pub files: Vec<File>,
    /// False when no file could be used.
    pub diagnosed: bool,
    pub from_bundle: bool,
    /// The language of the snippets; `None` for Terraform, which has only one.
    pub language: Option<Language>,
    pub shell: Shell,
    /// Worst first.
    pub cards: Clipped<Card>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub text: Rich,
    pub command: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Its place among the files given.
    pub index: usize,
    pub name: String,
    /// What it was taken for, in words.
    pub kind: String,
    pub problem: Option<Gap>,
    pub note: Option<Rich>,
}

/// One cause, with all that follows from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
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
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub headline: Rich,
    pub resources: Clipped<Resource>,
    /// What will happen. May be empty.
    pub effect: Rich,
    pub why: Rich,
    pub evidence: Vec<Evidence>,
    pub confidence: Confidence,
    pub confidence_reason: Rich,
    /// A public bug report. It comes from our own data, never from a file.
    pub url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    pub name: String,
    pub kind: String,
    /// The whole URN or address.
    pub address: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Evidence {
    Note(Rich),
    List { title: Rich, items: Clipped<Rich> },
    Diff(Diff),
    Message(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// Forcing rows first.
    pub rows: Clipped<DiffRow>,
    pub unchanged: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub path: String,
    pub before: Rich,
    pub after: Rich,
    pub forces: bool,
    /// The row's part in words, such as "forces the replace" or "matches".
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChainLink {
    /// 0 for the cause itself and for like findings.
    pub depth: usize,
    pub rule: String,
    pub resource: Resource,
    /// How it follows, such as "through `vpcId`".
    pub how: Rich,
    pub inferred: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: Rich,
    pub risk: Risk,
    /// These three may be empty.
    pub caution: Rich,
    pub expect: Rich,
    pub undo: Rich,
    pub steps: Clipped<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What to do, where, and the release that it needs.
    pub text: Rich,
    /// The URN or address of the declaration that the snippet belongs in.
    pub resource: Option<String>,
    pub snippet: Option<Snippet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snippet {
    /// A language's name, `hcl`, `sh` or `powershell`.
    pub language: String,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VersionRow {
    /// The CLI, or a provider entry.
    pub name: Rich,
    pub before: Option<String>,
    pub after: Option<String>,
    /// How many resources it serves; `None` for the CLI.
    pub resources: Option<usize>,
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
    pub resource: Resource,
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

/// The text without its styles.
pub fn plain(rich: &Rich) -> String {
    rich.iter().map(|run| run.1.as_str()).collect()
}
