//! What Pulumi prints for people, whole or as an excerpt with prose around it, and error logs.

mod block;
mod errors;
mod frame;
mod properties;
mod row;
mod section;

use std::iter::Peekable;

use super::clean::without_colours;
use super::{Part, Reading};
use crate::model::{Engine, Failure, FileKind, FileText, parse_version};
use block::Block;
use errors::Errors;
use frame::Frame;
use row::Row;
use section::Section;

type Lines<'a> = Peekable<std::str::Lines<'a>>;

/// One part for each phase, and none when the text has neither a step nor an error.
pub(super) fn read(text: &FileText) -> Vec<Part> {
    let text = without_colours(&unescaped(text));
    let mut parts = Vec::new();
    let mut section = Section::default();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let line = unwrapped(line);
        if let Some(frame) = Frame::parse(line) {
            if section.ends_at(&frame) {
                parts.extend(section.finish());
            }
            section.add_frame(frame, &mut lines);
        } else if let Some(block) = Block::read(line, &mut lines) {
            section.add_block(block);
        } else if let Some(row) = Row::parse(line) {
            if section.has_counts() {
                parts.extend(section.finish());
            }
            section.add_row(&row);
        } else {
            section.errors.add_line(line);
        }
    }
    if parts.is_empty() && !section.has_counts() {
        section.errors.fall_back_on_prose();
    }
    parts.extend(section.finish());
    parts.extend(about(&text));
    parts
}

/// The CLI's version, from the first table of `pulumi about`.
fn about(text: &str) -> Option<Part> {
    let mut lines = text.lines().map(str::trim).skip_while(|&line| line != "CLI").skip(1);
    let running_cli = parse_version(lines.find(|line| !line.is_empty())?.strip_prefix("Version ")?);
    let reading = Reading { engine: Some(Engine::Pulumi), running_cli, ..Reading::default() };
    reading.is_only_a_version().then(|| Part::new(FileKind::PulumiText, reading))
}

/// The errors that standard error left beside JSON.
pub(super) fn failures(text: &FileText) -> Vec<Failure> {
    let mut errors = Errors::default();
    text.lines().for_each(|line| errors.add_line(unwrapped(line)));
    errors.finish()
}

/// A log that has errors and nothing that only Pulumi writes.
fn log(failures: Vec<Failure>) -> Part {
    Part::new(FileKind::Log, Reading { failures, ..Reading::default() })
}

/// A structured logger writes the whole output as one string.
fn unescaped(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains("\\nDiagnostics:\\n") {
        return text.into();
    }
    text.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"").into()
}

/// Without the label that the Automation API, or a program built on it, puts before Pulumi's output.
fn unwrapped(line: &str) -> &str {
    let labels = ["stdout: ", "stderr: ", "err?: ", "Pulumi error: "];
    labels.iter().find_map(|label| line.trim_start().strip_prefix(label)).unwrap_or(line)
}

/// How many characters of `line` stand before `part`, which is its tail.
fn column(line: &str, part: &str) -> usize {
    line.get(..line.len().saturating_sub(part.len())).map_or(0, |before| before.chars().count())
}

/// `package:module:Name`. A component's may have two pieces, or four.
fn is_type(word: &str) -> bool {
    let is_piece = |piece: &str| {
        piece.starts_with(char::is_alphanumeric) && piece.chars().all(|c| c.is_alphanumeric() || "-_./@".contains(c))
    };
    word.starts_with(char::is_alphabetic)
        && word.contains(':')
        && word.split(':').filter(|piece| !piece.is_empty()).all(is_piece)
        && !word.ends_with(':')
        && !word.starts_with("urn:")
        && !word.starts_with("arn:")
}
