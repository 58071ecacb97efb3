//! One row of the progress display: `+-  ├─ aws:ec2:Vpc  main  replace  [diff: ~cidrBlock]`.

use super::header::{MARK_CHARACTERS, is_type};
use crate::sealed::input::read::lines::column;
use crate::sealed::input::read::pulumi::Op;
use crate::sealed::model::Progress;

pub(super) struct ProgressRow<'a> {
    /// Shortened.
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    pub(super) op: Op,
    pub(super) progress: Progress,
    /// Where the type starts, which in a tree gives the depth.
    pub(super) column: usize,
    pub(super) retains: bool,
    /// What follows the status.
    info: &'a str,
}

/// The end of a row, from its status on.
struct RowStatus<'a> {
    op: Op,
    progress: Progress,
    info: &'a str,
}

/// The mark of a replace, and of each of its steps, has this many characters.
const REPLACE_MARK_LENGTH: usize = 2;

/// Each step's mark, and its status while planned, running and done. Longer phrases come first.
const STATUSES: [(Op, &str, [&str; 3]); 14] = [
    (Op::CreateReplacement, "++", ["create replacement", "creating replacement", "created replacement"]),
    (Op::DeleteReplaced, "--", ["delete original", "deleting original", "deleted original"]),
    (Op::ImportReplacement, "=>", ["import replacement", "importing replacement", "imported replacement"]),
    (Op::ReadReplacement, ">>", ["read for replacement", "reading for replacement", "read for replacement"]),
    (Op::DiscardReplaced, "<<", ["discard original", "discarding original", "discarded original"]),
    (Op::Replace, "+-", ["replace", "replacing", "replaced"]),
    (Op::Create, "+", ["create", "creating", "created"]),
    (Op::Update, "~", ["update", "updating", "updated"]),
    (Op::Delete, "-", ["delete", "deleting", "deleted"]),
    (Op::Import, "=", ["import", "importing", "imported"]),
    (Op::Refresh, "~", ["refresh", "refreshing", "refreshed"]),
    (Op::Read, ">", ["read", "reading", "read"]),
    (Op::Discard, "<", ["discard", "discarding", "discarded"]),
    (Op::Same, "", ["no change", "running", "done"]),
];

/// Names are short, and a message can be long.
const MAX_NAME_WORDS: usize = 12;

impl<'a> ProgressRow<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let marked = line.trim_start();
        let tree = marked.trim_start_matches(MARK_CHARACTERS);
        let mark = marked.strip_suffix(tree)?.trim_matches('*');
        // Whatever a wrong code page has made of the tree's lines, it is not ASCII.
        let typed = tree.trim_start_matches(|letter: char| !letter.is_ascii() || " \t|`-?".contains(letter));
        let (kind, rest) = typed.split_once(' ')?;
        let rest = rest.trim_start();
        // `pulumi about` lists types with their URNs.
        if !is_type(kind) || rest.starts_with("urn:pulumi:") {
            return None;
        }
        let column = column(line, typed);
        let (name, RowStatus { op, progress, info }) = split_name(rest, mark, column)?;
        Some(Self { kind, name: name.trim_end(), op, progress, column, retains: info.starts_with("[retain]"), info })
    }

    /// The top-level keys in `[diff: +a-b~c,d]`.
    pub(super) fn changed_keys(&self) -> Vec<&'a str> {
        let (_, diff) = self.info.split_once("[diff: ").unwrap_or_default();
        let (keys, _) = diff.split_once(']').unwrap_or_default();
        keys.split(['+', '-', '~', ',', ' ']).filter(|key| !key.is_empty()).collect()
    }

    /// The first line of the latest error.
    pub(super) fn error(&self) -> Option<&'a str> {
        self.info.split_once("error: ").map(|(_, message)| message)
    }
}

/// A name can hold spaces, so it runs up to the status. The row of an unchanged resource has no mark and no status.
fn split_name<'a>(text: &'a str, mark: &str, column: usize) -> Option<(&'a str, RowStatus<'a>)> {
    let unchanged = |info| RowStatus { op: Op::Same, progress: Progress::Planned, info };
    for (at, _) in text.match_indices(' ').take(MAX_NAME_WORDS) {
        let (name, after) = text.split_at(at);
        if let Some(status) = parse_status(after.trim_start(), mark) {
            return Some((name, status));
        }
        let name_ends_here = after.starts_with("  ") || after.starts_with(" [diff: ");
        if name_ends_here {
            return if mark.is_empty() { Some((name, unchanged(after))) } else { None };
        }
    }
    let is_one_word = !text.is_empty() && !text.trim_end().contains(' ');
    let is_error_heading = text.starts_with('(') && text.trim_end().ends_with("):");
    if mark.is_empty() && column > 0 && is_one_word && !is_error_heading {
        return Some((text, unchanged("")));
    }
    None
}

/// The status that `text` starts with. It must go with the mark, since a name can hold any word.
fn parse_status<'a>(text: &'a str, mark: &str) -> Option<RowStatus<'a>> {
    if let Some((phrase, info)) = text.strip_prefix("**").and_then(|rest| rest.split_once("failed**")) {
        return Some(RowStatus { op: failed_op(phrase.trim(), mark), progress: Progress::Failed, info });
    }
    for (op, own_mark, [planned, running, done]) in STATUSES {
        if !marks_fit(mark, own_mark) {
            continue;
        }
        for (progress, phrase) in [(Progress::Planned, planned), (Progress::Started, running), (Progress::Done, done)] {
            let Some(info) = text.strip_prefix(phrase) else { continue };
            if info.is_empty() || info.starts_with([' ', '.', '[']) {
                // A table keeps one row for a replace, and marks it so, whichever step it names.
                let op = if mark == "+-" { Op::Replace } else { op };
                return Some(RowStatus { op, progress, info });
            }
        }
    }
    None
}

/// Whether a row with the mark `printed` can name the step whose mark is `own`.
fn marks_fit(printed: &str, own: &str) -> bool {
    if printed.len() == REPLACE_MARK_LENGTH {
        own.len() == REPLACE_MARK_LENGTH || printed.starts_with(own)
    } else {
        printed.is_empty() || printed == own
    }
}

/// The replacing steps fail under the names of the plain ones, and only the mark tells them apart.
fn failed_op(phrase: &str, mark: &str) -> Op {
    if mark.len() == REPLACE_MARK_LENGTH
        && let Some((op, ..)) = STATUSES.iter().find(|(_, own_mark, _)| *own_mark == mark)
    {
        return *op;
    }
    STATUSES.iter().find(|(.., [_, running, _])| *running == phrase).map_or(Op::Same, |(op, ..)| *op)
}
