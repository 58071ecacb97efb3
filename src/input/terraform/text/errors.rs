//! An `Error:` block, with or without the gutter that coloured output draws beside it.

use super::{Lines, header, step_of, totals_of};
use crate::model::terraform::{Address, split_address};
use crate::model::{Failure, FileText};

/// Without a gutter, nothing marks the end of the last error of a log.
const MAX_LINES: usize = 60;

fn without_gutter(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(['│', '|']).map(|rest| rest.strip_prefix(' ').unwrap_or(rest))
}

fn ends_error(line: &str) -> bool {
    let line = line.trim();
    let is_frame = ["Error: ", "Warning: ", "╷", "╵", "##[", "::", "Releasing state lock"];
    is_frame.iter().any(|opening| line.starts_with(opening))
        || step_of(line).is_some()
        || totals_of(line).is_some()
        || header::Header::parse(&FileText::default(), line).is_some()
}

/// The error that begins at `first`, and whether its form shows that Terraform or OpenTofu wrote it.
/// The lines that quote the configuration and its values are left out, since they may hold secrets.
pub(super) fn read(first: &str, lines: &mut Lines) -> Option<(Failure, bool)> {
    let framed = without_gutter(first);
    let summary = framed.unwrap_or(first).trim_start().strip_prefix("Error: ")?;
    let belongs = |line: &&str| match without_gutter(line) {
        Some(inner) if framed.is_some() => !inner.starts_with("Error: "),
        _ => framed.is_none() && !ends_error(line),
    };
    let (mut address, mut context, mut detail) = (None, None, Vec::new());
    let mut in_snippet = false;
    for line in std::iter::from_fn(|| lines.next_if(belongs)) {
        let line = framed.and(without_gutter(line)).unwrap_or(line).trim();
        if let Some((named, ",")) = line.strip_prefix("with ").and_then(split_address) {
            address = Some(named);
        } else if line.starts_with("on ") && line.contains(" line ") && line.ends_with(':') {
            context = Some(line.split_once(", in ").map_or("", |(_, block)| block));
            in_snippet = true;
        } else if in_snippet {
            in_snippet = !line.is_empty();
        } else if detail.len() < MAX_LINES {
            detail.push(line);
        }
    }
    let is_theirs = first.contains('│') || address.is_some() || context.is_some();
    Some((failure([summary, &detail.join(" ")], address, context.unwrap_or_default()), is_theirs))
}

/// `parts` are the summary and the detail. `context` is the block that the error points at: `resource "a" "b"`.
pub(in crate::input::terraform) fn failure(parts: [&str; 2], address: Option<&str>, context: &str) -> Failure {
    let [summary, detail] = parts.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    let joint = match () {
        () if detail.is_empty() => "",
        () if summary.ends_with(['.', ':']) => " ",
        () => ": ",
    };
    let resource = address.or_else(|| guarded_address(&detail)).map(FileText::from);
    let labels = context.strip_prefix("resource \"").and_then(|labels| labels.split_once("\" \""));
    let labels = labels.map(|(kind, name)| (kind, name.trim_end_matches([':', '"'])));
    let parsed = resource.as_deref().and_then(Address::parse).map(|address| (address.kind, address.instance.name));
    let (kind, name) = parsed.or(labels).map(|(kind, name)| (kind.into(), name.into())).unzip();
    Failure { resource, kind, name, message: [&summary, joint, &detail].concat().into() }
}

/// `prevent_destroy` names its resource only in the detail.
fn guarded_address(detail: &str) -> Option<&str> {
    let named = detail.strip_prefix("Resource instance ").or(detail.strip_prefix("Resource "))?;
    split_address(named).map(|(address, _)| address)
}
