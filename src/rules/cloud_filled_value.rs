//! The code did not change; the cloud holds another value.

use super::replace::{self, Replace, named};
use super::{Confidence, Finding};
use crate::analysis::{Cause, Facts};
use crate::model::say;

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let filled = facts.replaces().filter_map(|(index, cause)| {
        let (Cause::CloudFilled { paths }, Some(change)) = (cause, Replace::at(facts, index)) else { return None };
        let finding = replace::finding(facts, index)
            .paths(paths)
            .because(say!("the cloud holds another value for {} than your unchanged code asks for", named(paths)))
            .why("The cloud filled in this value, or someone changed it there. The provider compares your code with that, and cannot update it in place. A new object may be given the same value, and be replaced again.")
            .confidence(Confidence::Likely, "what the code asks for is as it was, and what the cloud reported differs")
            .fix(change.restore(say!("Put the cloud's value for {} in your code", named(paths)), paths, &change.old.outputs))
            .fix(change.ignore(paths));
        Some(finding)
    });
    filled.collect()
}
