//! What the summary of a plan or an apply counts.

use crate::sealed::model::{Action, Change};

/// A replace is one add and one destroy.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Totals {
    pub(super) add: usize,
    pub(super) change: usize,
    pub(super) destroy: usize,
    pub(super) import: usize,
    pub(super) forget: usize,
    pub(super) invoke: usize,
}

impl Totals {
    /// Whether the log lists all that is counted, and no change beyond it.
    pub(super) fn agree_with(self, changes: &[&Change], invocations: usize) -> bool {
        let count = |action| changes.iter().filter(|change| change.action == action).count();
        let replaces = count(Action::Replace);
        let forgotten = changes.iter().filter(|change| change.keeps_old_object).count();
        let removed = changes.iter().filter(|change| change.action.removes() && !change.keeps_old_object).count();
        // An object that is imported and then changed is listed under that change.
        let imports = count(Action::Import)..=count(Action::Import) + count(Action::Update) + replaces;
        self.add == count(Action::Create) + replaces
            && self.change == count(Action::Update)
            && self.destroy == removed
            && imports.contains(&self.import)
            // Only OpenTofu counts these.
            && self.forget <= forgotten
            && self.invoke <= invocations
    }
}
