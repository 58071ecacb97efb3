//! What a printed run does beside changing resources: outputs, actions and deferred changes. Only names are kept.

use crate::sealed::input::read::lines::{PeekableLines, column};
use crate::sealed::model::FileText;

pub(super) const OUTPUTS_TITLE: &str = "Changes to Outputs:";

/// Reads the list below [`OUTPUTS_TITLE`]. The lines of a value stand further right than the names.
pub(super) fn read_outputs(file: &FileText, lines: &mut PeekableLines) -> Vec<FileText> {
    let mut names = Vec::new();
    let mut name_column = None;
    while let Some(&line) = lines.peek() {
        let after_symbol = line.trim_start().strip_prefix(['+', '-', '~', '!']).filter(|rest| rest.starts_with(' '));
        let text = after_symbol.unwrap_or(line).trim_start();
        if !text.is_empty() {
            let own_column = column(line, text);
            if after_symbol.is_some() && own_column == *name_column.get_or_insert(own_column) {
                names.extend(text.split_once(" = ").map(|(name, _)| file.share(name.trim_end())));
            } else if name_column.is_none_or(|names| own_column < names) {
                break;
            }
        }
        lines.next();
    }
    names
}

/// The address of the block that `action "type" "name" {` opens.
pub(super) fn planned_action(line: &str) -> Option<FileText> {
    let (kind, name) = line.strip_prefix("action \"")?.strip_suffix("\" {")?.split_once("\" \"")?;
    Some(format!("action.{kind}.{name}").into())
}

pub(super) fn started_action(line: &str) -> Option<&str> {
    Some(line.strip_prefix("Action started: ")?.split_once(" (triggered by ")?.0)
}

pub(super) fn deferred_address(line: &str) -> Option<&str> {
    line.strip_prefix("# ")?.strip_suffix(" was deferred")
}
