//! Old and new differ only in case, order, JSON spelling, or null against empty.

use super::replace::{self, Replace, named};
use super::{Confidence, Finding};
use crate::analysis::{Cause, Cosmetic, Facts};
use crate::model::{Likeness, Path, Value, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let cosmetic = facts.replaces().filter_map(|(index, cause)| match cause {
        Cause::Cosmetic { paths, kind } => Some(finding(facts, Replace::at(facts, index)?, paths, *kind)),
        _ => None,
    });
    cosmetic.collect()
}

fn finding(facts: &Facts<'_>, change: Replace<'_>, paths: &[Path], kind: Cosmetic) -> Finding {
    let (difference, doubt) = match kind {
        Cosmetic::Emptiness => ("as unset against empty", ""),
        Cosmetic::JsonSpelling => ("in how its JSON is spelled", ""),
        Cosmetic::Order => (
            "in the order of its items",
            "If the order matters here, as it does for a command line, the change is real.",
        ),
        Cosmetic::Case if paths.iter().all(|path| path.as_str() == "location") => ("in how the region is spelled", ""),
        Cosmetic::Case => ("in upper and lower case", "If case matters to this service, the change is real."),
    };
    let (old, new) = (change.old, change.new);
    let edited = paths.iter().any(|path| Value::compare(old.inputs.at(path), new.inputs.at(path)) != Likeness::Same);
    let source = if edited { &old.inputs } else { &old.outputs };
    replace::finding(facts, change.index)
        .paths(paths)
        .because(say!("{} differs only {}", named(paths), difference))
        .why("The provider compares the two spellings literally, and cannot update this property in place.")
        .why((!edited).then_some("Your code did not change: the cloud reports the value in its own spelling."))
        .why(doubt)
        .confidence(
            if doubt.is_empty() { Confidence::Certain } else { Confidence::Likely },
            "both values are in the files",
        )
        .fix(change.restore(say!("Write {} as the state has it", named(paths)), paths, source))
        .fix(change.ignore(paths))
}
