//! An `Error:` block, with or without the gutter that coloured output draws beside it.

use itertools::Itertools;

use super::header::ResourceHeader;
use super::notice::Notice;
use super::progress::{ProgressLine, parse_totals};
use crate::sealed::input::read::lines::{PeekableLines, indentation};
use crate::sealed::input::read::terraform::failure::ErrorParts;
use crate::sealed::model::terraform::split_address;
use crate::sealed::model::{Failure, FileText};

/// Without a gutter, nothing marks the end of the last error of a log.
const MAX_LINES: usize = 60;

pub(super) struct PrintedError {
    pub(super) failure: Failure,
    /// Its form shows that Terraform or OpenTofu wrote it. Many programs print `Error:`.
    pub(super) is_from_engine: bool,
}

/// `None` when the line has no gutter.
fn without_gutter(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(['│', '|']).map(|rest| rest.strip_prefix(' ').unwrap_or(rest))
}

fn ends_error(line: &str) -> bool {
    let line = line.trim();
    let is_frame = ["Error: ", "Warning: ", "╷", "╵", "##[", "::", "Releasing state lock"];
    is_frame.iter().any(|opening| line.starts_with(opening))
        || ProgressLine::parse(line).is_some()
        || parse_totals(line).is_some()
        || Notice::parse(line).is_some_and(Notice::can_come_first)
        || ResourceHeader::parse(&FileText::default(), line).is_some()
}

/// The error that begins at `first`. The lines that quote the configuration and its values are left out, since they
/// may hold secrets.
pub(super) fn read(first: &str, lines: &mut PeekableLines) -> Option<PrintedError> {
    let inside_gutter = without_gutter(first);
    let summary = inside_gutter.unwrap_or(first).trim_start().strip_prefix("Error: ")?;
    let body = if inside_gutter.is_some() { lines_inside_gutter(lines) } else { lines_up_to_end(lines) };
    let mut address = None;
    let mut block = None;
    let mut detail = Vec::new();
    let mut in_snippet = false;
    for indented in body {
        let line = indented.trim();
        // Terragrunt drops the blank line that ends a snippet.
        let is_at_margin = inside_gutter.is_none() && indentation(indented) <= indentation(first);
        in_snippet &= !(is_at_margin && is_sentence(line));
        if let Some((named, ",")) = line.strip_prefix("with ").and_then(split_address) {
            address = Some(named);
        } else if opens_snippet(line) {
            block = Some(line.split_once(", in ").map_or("", |(_, block)| block));
            in_snippet = true;
        } else if in_snippet {
            in_snippet = !line.is_empty();
        } else if detail.len() < MAX_LINES {
            detail.push(line);
        }
    }
    let is_from_engine = first.contains('│') || address.is_some() || block.is_some();
    let parts = ErrorParts { summary, detail: &detail.join(" "), address, block: block.unwrap_or_default() };
    Some(PrintedError { failure: parts.into_failure(), is_from_engine })
}

fn lines_inside_gutter<'a>(lines: &mut PeekableLines<'a>) -> Vec<&'a str> {
    let mut body = Vec::new();
    while let Some(inner) = lines.peek().copied().and_then(without_gutter)
        && !inner.starts_with("Error: ")
    {
        body.push(inner);
        lines.next();
    }
    body
}

fn lines_up_to_end<'a>(lines: &mut PeekableLines<'a>) -> Vec<&'a str> {
    lines.peeking_take_while(|line| !ends_error(line)).collect()
}

/// The lines of a snippet begin with a number or a rule.
fn is_sentence(line: &str) -> bool {
    line.starts_with(char::is_alphabetic) && !line.contains(" = ")
}

/// `on main.tf line 3, in resource "a" "b":`
fn opens_snippet(line: &str) -> bool {
    line.starts_with("on ") && line.contains(" line ") && line.ends_with(':')
}
