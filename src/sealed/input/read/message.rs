//! Error messages, reduced to what they say.

use crate::sealed::catalog::{ErrorKind, classify_error};
use crate::sealed::input::decode::without_colours;
use crate::sealed::model::FileText;

/// Stands for the error of a run that failed without the file saying why.
pub(crate) const NO_MESSAGE: &str = "the run failed, and the file does not hold the error message";

const PREFIXES: [&str; 6] =
    ["error: ", "Error: ", "Preview failed: ", "Plan apply failed: ", "1 error occurred: ", "* "];

/// One line, without colours or the words that Pulumi puts before every error.
pub(super) fn tidy(text: &str) -> FileText {
    let line = without_colours(text).split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = line.as_str();
    while let Some(shorter) = PREFIXES.iter().find_map(|prefix| rest.strip_prefix(prefix)) {
        rest = shorter;
    }
    without_log_frame(rest).into()
}

/// Terraform-based providers log each error a second time, as `file.go:12: sdk.helper_schema: …: provider=aws`.
fn without_log_frame(line: &str) -> &str {
    let Some((position, logged)) = line.split_once(" sdk.helper_schema: ") else { return line };
    if position.contains(' ') {
        return line;
    }
    logged.rsplit_once(": provider=").map_or(logged, |(message, _)| message)
}

/// What `--expect-no-changes` says of a run that went through.
pub(super) fn is_only_a_check(message: &str) -> bool {
    message.starts_with("no changes were expected but changes ")
}

/// The lines that close every failed run.
pub(crate) fn says_nothing(message: &str) -> bool {
    let closing = ["", "update failed", "preview failed", "refresh failed", "destroy failed", "1 error occurred:"];
    closing.contains(&message) || message == NO_MESSAGE
}

/// Whether a warning of a preview is one that the update reports as an error.
pub(super) fn is_forecast(warning: &str) -> bool {
    classify_error(warning).is_some_and(|known| known.kind == ErrorKind::ImportMismatch)
}
