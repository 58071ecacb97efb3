//! How well a part fits a group, for choosing among those that could take it.

use super::agreement::changes_failed_resource;
use super::provenance::{Affinity, Provenance};
use crate::sealed::input::part::{Part, PartRole};
use crate::sealed::model::{Engine, FileKind};

/// How many of a log's errors are looked for in each run.
const SAMPLED_FAILURES: usize = 3;

/// Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Closeness {
    pub(super) affinity: Affinity,
    pub(super) directly_follows: bool,
    pub(super) is_same_file: bool,
    pub(super) changes_what_failed: bool,
    pub(super) is_same_folder: bool,
    /// How many steps the two paths share, from the end, if the files' extensions are left out.
    pub(super) shared_ending: usize,
}

/// How close the part at `at` is to those at the places in `group`. `None` when it is of another unit.
pub(super) fn closeness(
    at: usize,
    group: &[usize],
    parts: &[Part],
    provenances: &[Provenance<'_>],
) -> Option<Closeness> {
    let part = &parts[at];
    let mut affinity = Affinity::Unknown;
    for &member in group {
        if is_set_apart(part, &parts[member]) {
            return None;
        }
        match provenances[at].affinity(&provenances[member]) {
            Affinity::Other => return None,
            closer => affinity = affinity.max(closer),
        }
    }
    let members = || group.iter().map(|&member| &parts[member]);
    let changes_what_failed = members().filter_map(Part::run).any(|run| {
        let mut failures = part.reading.failures.iter().take(SAMPLED_FAILURES);
        failures.any(|failure| changes_failed_resource(run, failure) == Some(true))
    });
    Some(Closeness {
        affinity,
        directly_follows: members().any(|member| part.directly_follows(member)),
        is_same_file: members().any(|member| part.is_in_file_of(member)),
        changes_what_failed,
        is_same_folder: members().any(|member| member.file.folder() == part.file.folder()),
        shared_ending: members().map(|member| shared_ending(part, member)).max().unwrap_or_default(),
    })
}

/// Whatever the two hold, they are not of one unit.
fn is_set_apart(one: &Part, other: &Part) -> bool {
    let has_bundle = one.kind == FileKind::Bundle || other.kind == FileKind::Bundle;
    let (own, theirs) = (&one.file.placement, &other.file.placement);
    let are_given_together = own.drop == theirs.drop && own.before == theirs.before;
    // Each root module has a folder of its own, and two can be alike to the last id.
    let are_plans_of_two_folders = matches!(one.reading.engine, Some(Engine::Terraform | Engine::OpenTofu))
        && one.kind == other.kind
        && one.role() == PartRole::Preview
        && other.role() == PartRole::Preview
        && one.file.folder() != other.file.folder();
    has_bundle || (are_given_together && are_plans_of_two_folders)
}

fn shared_ending(one: &Part, other: &Part) -> usize {
    if one.file.stem() != other.file.stem() {
        return 0;
    }
    let folders = one.file.folder().iter().rev().zip(other.file.folder().iter().rev());
    1 + folders.take_while(|(own, theirs)| own == theirs).count()
}
