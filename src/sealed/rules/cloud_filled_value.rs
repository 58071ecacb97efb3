//! The code did not change; the cloud holds another value.

use super::replace::{self, Replace, named};
use super::{Confidence, Finding};
use crate::sealed::analysis::{Cause, Facts};
use crate::sealed::model::{Path, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, cause) in facts.replaces() {
        if let Cause::CloudFilled { paths } = cause
            && let Some(change) = Replace::at(facts, index)
        {
            findings.push(report(facts, change, paths));
        }
    }
    findings
}

fn report(facts: &Facts, change: Replace, paths: &[Path]) -> Finding {
    let names = named(paths);
    replace::finding(facts, change.index)
        .paths(paths)
        .because(say!("the cloud holds another value for {} than your unchanged code asks for", &names))
        .why(
            "The cloud filled in this value, or someone changed it there. The provider compares your code with that, \
             and cannot update it in place. A new object may be given the same value, and be replaced again.",
        )
        .confidence(Confidence::Likely, "what the code asks for is as it was, and what the cloud reported differs")
        .fix(change.restore(say!("Put the cloud's value for {} in your code", &names), paths, &change.old.outputs))
        .fix(change.ignore(paths))
}
