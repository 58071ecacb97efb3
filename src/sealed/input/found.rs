//! Leaves out the files of a folder or archive that have nothing to do with any run. In doubt, a file stays.

use foldhash::{HashMap, HashSet};

use super::reading::{Fault, ReadFile};

/// Gives how many were left out. A file that the user named is never one of them.
pub(super) fn leave_out_unrelated(files: &mut Vec<ReadFile>) -> usize {
    let mut readable_names = HashSet::default();
    // By the name of the folder, since Terragrunt writes the two forms into two trees.
    let mut plans_without_json = HashMap::<Option<String>, isize>::default();
    for ReadFile { source, contents } in files.iter() {
        let folder = source.folder().last().cloned();
        if let Ok(records) = &contents.records {
            readable_names.extend(source.path.last().cloned());
            if records.iter().any(|record| record.reading.run.is_some()) {
                *plans_without_json.entry(folder).or_default() -= 1;
            }
        } else if contents.fault == Some(Fault::BinaryPlan) {
            *plans_without_json.entry(folder).or_default() += 1;
        }
    }

    let given = files.len();
    files.retain(|ReadFile { source, contents }| {
        let matters = match contents.fault {
            // Where another unit has its plan under this name, this was meant to be one too.
            Some(Fault::Unrelated) => source.path.last().is_some_and(|name| readable_names.contains(name)),
            Some(Fault::BinaryPlan) => plans_without_json[&source.folder().last().cloned()] > 0,
            Some(Fault::Unusable | Fault::Copy) | None => true,
        };
        matters || !source.placement.found
    });
    given - files.len()
}
