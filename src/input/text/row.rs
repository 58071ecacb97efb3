//! One row of the progress display: `+-  ├─ aws:ec2:Vpc  main  replace  [diff: ~cidrBlock]`.

use super::{column, is_type};
use crate::input::pulumi::Op;
use crate::model::Progress;

pub(super) struct Row<'a> {
    /// Shortened.
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    pub(super) op: Op,
    pub(super) progress: Progress,
    /// Where the type starts, which in a tree gives the depth.
    pub(super) column: usize,
    pub(super) retains: bool,
    info: &'a str,
}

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

impl<'a> Row<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let marked = line.trim_start();
        let tree = marked.trim_start_matches(['+', '-', '~', '=', '<', '>', '*']);
        let mark = marked.strip_suffix(tree)?.trim_matches('*');
        // Whatever a wrong code page has made of the tree's lines, it is not ASCII.
        let typed = tree.trim_start_matches(|c: char| !c.is_ascii() || " \t|`-?".contains(c));
        let (kind, rest) = typed.split_once(' ').filter(|(kind, _)| is_type(kind))?;
        // `pulumi about` lists types with their URNs.
        let rest = Some(rest.trim_start()).filter(|rest| !rest.starts_with("urn:pulumi:"))?;
        let column = column(line, typed);
        let row = |name: &'a str, (op, progress), info: &'a str| Self {
            kind,
            name: name.trim_end(),
            op,
            progress,
            column,
            retains: info.starts_with("[retain]"),
            info,
        };
        for (at, _) in rest.match_indices(' ').take(MAX_NAME_WORDS) {
            let (name, after) = rest.split_at_checked(at)?;
            if let Some((step, info)) = status(after.trim_start(), mark) {
                return Some(row(name, step, info));
            }
            if after.starts_with("  ") || after.starts_with(" [diff: ") {
                return mark.is_empty().then(|| row(name, (Op::Same, Progress::Planned), after));
            }
        }
        let is_bare = mark.is_empty() && !rest.is_empty() && !rest.trim_end().contains(' ');
        let is_owner = rest.starts_with('(') && rest.trim_end().ends_with("):");
        (is_bare && !is_owner && column > 0).then(|| row(rest, (Op::Same, Progress::Planned), ""))
    }

    /// The top-level keys in `[diff: +a-b~c,d]`.
    pub(super) fn changed_keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let diff = self.info.split_once("[diff: ").and_then(|(_, rest)| rest.split_once(']'));
        diff.into_iter().flat_map(|(keys, _)| keys.split(['+', '-', '~', ',', ' '])).filter(|key| !key.is_empty())
    }

    /// The first line of the latest error.
    pub(super) fn error(&self) -> Option<&'a str> {
        self.info.split_once("error: ").map(|(_, message)| message)
    }
}

/// The step that `text` starts with, and what follows. It must go with the mark, since a name can hold any word.
fn status<'a>(text: &'a str, mark: &str) -> Option<((Op, Progress), &'a str)> {
    if let Some((failed, info)) = text.strip_prefix("**").and_then(|rest| rest.split_once("failed**")) {
        // The replacing steps fail under the names of the plain ones, and only the mark tells them apart.
        let by_mark = STATUSES.iter().find(|(_, own, _)| *own == mark && mark.len() == 2);
        let by_word = || STATUSES.iter().find(|(.., [_, running, _])| failed.trim() == *running);
        return Some(((by_mark.or_else(by_word).map_or(Op::Same, |(op, ..)| *op), Progress::Failed), info));
    }
    STATUSES.iter().find_map(|&(op, own, phrases)| {
        let fits = mark == own || mark.is_empty() || mark.len() == 2 && (own.len() == 2 || mark.starts_with(own));
        let (progress, info) = [Progress::Planned, Progress::Started, Progress::Done]
            .into_iter()
            .zip(phrases)
            .filter_map(|(progress, phrase)| Some((progress, text.strip_prefix(phrase)?)))
            .find(|(_, info)| info.is_empty() || info.starts_with([' ', '.', '[']))?;
        // A table keeps one row for a replace, and marks it so, whichever step it names.
        let op = if mark == "+-" { Op::Replace } else { op };
        fits.then_some(((op, progress), info))
    })
}
