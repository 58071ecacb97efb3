//! Error messages, reduced to what they say.

use super::clean::without_colours;
use crate::model::FileText;

/// Stands for the error of a run that failed without the file saying why.
pub(super) const NO_MESSAGE: &str = "the run failed, and the file does not hold the error message";

const PREFIXES: [&str; 5] = ["error: ", "Error: ", "Preview failed: ", "1 error occurred: ", "* "];

/// One line, without colours or the words that Pulumi puts before every error.
pub(super) fn tidy(text: &str) -> FileText {
    let line = without_colours(text).split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = line.as_str();
    while let Some(shorter) = PREFIXES.iter().find_map(|prefix| rest.strip_prefix(prefix)) {
        rest = shorter;
    }
    rest.into()
}

/// The lines that close every failed run.
pub(super) fn says_nothing(message: &str) -> bool {
    let closing = ["", "update failed", "preview failed", "refresh failed", "destroy failed", "1 error occurred:"];
    closing.contains(&message) || message == NO_MESSAGE
}
