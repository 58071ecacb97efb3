//! An error, from the parts that streams and printed output both have.

use itertools::Itertools;

use crate::sealed::model::terraform::{Address, split_address};
use crate::sealed::model::{Failure, FileText};

pub(super) struct ErrorParts<'a> {
    pub(super) summary: &'a str,
    pub(super) detail: &'a str,
    pub(super) address: Option<&'a str>,
    /// The block that the error points at, such as `resource "a" "b"`, or nothing.
    pub(super) block: &'a str,
}

impl ErrorParts<'_> {
    pub(super) fn into_failure(self) -> Failure {
        let summary = self.summary.split_whitespace().join(" ");
        let detail = self.detail.split_whitespace().join(" ");
        let address = self.address.or_else(|| guarded_address(&detail));
        let labels = match address.and_then(Address::parse) {
            Some(parsed) => Some((parsed.kind, parsed.instance.name)),
            None => block_labels(self.block),
        };
        Failure {
            resource: address.map(FileText::from),
            kind: labels.map(|(kind, _)| kind.into()),
            name: labels.map(|(_, name)| name.into()),
            message: message(&summary, &detail),
        }
    }
}

fn message(summary: &str, detail: &str) -> FileText {
    if detail.is_empty() {
        return summary.into();
    }
    let joint = if summary.ends_with(['.', ':']) { " " } else { ": " };
    [summary, joint, detail].concat().into()
}

/// The type and the name.
fn block_labels(block: &str) -> Option<(&str, &str)> {
    let (kind, name) = block.strip_prefix("resource \"")?.split_once("\" \"")?;
    Some((kind, name.trim_end_matches([':', '"'])))
}

/// `prevent_destroy` names its resource only in the detail.
fn guarded_address(detail: &str) -> Option<&str> {
    let named = detail.strip_prefix("Resource instance ").or(detail.strip_prefix("Resource "))?;
    split_address(named).map(|(address, _)| address)
}
