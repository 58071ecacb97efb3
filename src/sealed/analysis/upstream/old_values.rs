//! Traces a changed value to a remade object by what the value used to hold.

use super::Upstream;
use crate::sealed::analysis::ChangedProperty;
use crate::sealed::analysis::identifiers::identifiers;
use crate::sealed::analysis::values::{find_in_texts, mentions};
use crate::sealed::model::{Detail, Engine, FileText, Likeness, Value};

/// How many objects are tried as the owner of one value.
const MAX_OWNERS: usize = 64;
/// Shorter outputs turn up inside other values by chance.
const MIN_IDENTIFIER_LENGTH: usize = 4;

impl<'a> Upstream<'a, '_> {
    /// The remade object whose id, or other output of its own, was in the old value of this row of change `index`.
    pub(super) fn owner_of_old_value(&self, index: usize, row: &ChangedProperty<'a>) -> Option<usize> {
        let before = row.before?;
        let old = self.inventory.change_at(index).old.as_deref()?;
        let dependencies = &self.inventory.stored(old).dependencies;
        let is_printed = self.inventory.run_detail() == Some(Detail::Text);
        let is_unrecorded = is_printed && dependencies.is_empty() && row.turns_unknown();
        let may_have_owner = match self.inventory.stack.engine {
            Engine::Pulumi => true,
            // Two resources can take one value from a local. Only a dependency, or the lack of any record of
            // them beside an unknown value, lets one explain the other.
            Engine::Terraform | Engine::OpenTofu => !dependencies.is_empty() || is_unrecorded,
        };
        if !may_have_owner {
            return None;
        }

        let explains = |owner: usize| owner != index && self.explains(owner, row);
        let owner_of_whole_text = |text: &str| {
            let mut owners = self.remade.once_known_as(text).iter().copied().take(MAX_OWNERS);
            owners.find(|&owner| self.may_be_among(owner, dependencies) && explains(owner))
        };
        if let Some(owner) = find_in_texts(before, &owner_of_whole_text) {
            return Some(owner);
        }

        // An id inside a longer text, such as a policy.
        if is_unrecorded {
            let text = before.as_text()?;
            return (0..MAX_OWNERS).find(|&owner| self.has_old_id_in(owner, text) && explains(owner));
        }
        let recorded = dependencies.iter().take(MAX_OWNERS).flat_map(|address| self.remade.at(address));
        recorded.copied().take(MAX_OWNERS).find(|&owner| explains(owner))
    }

    /// Whether the old value mentions something of the old upstream object that the new value does not.
    pub(super) fn drops_identifier_of(&self, upstream: usize, row: &ChangedProperty<'a>) -> bool {
        let is_dropped = |text: &str| {
            text.len() >= MIN_IDENTIFIER_LENGTH
                && row.before.is_some_and(|before| mentions(before, text))
                && !row.after.is_some_and(|after| mentions(after, text))
        };
        if self.remade.former(upstream).is_some_and(|former| identifiers(former).any(is_dropped)) {
            return true;
        }
        for changed in &self.diffs[upstream].rows {
            let Some(before) = changed.before else { continue };
            if before.as_text().is_some_and(|text| is_dropped(text)) || change_alike(changed, row) {
                return true;
            }
        }
        false
    }

    fn explains(&self, owner: usize, row: &ChangedProperty<'a>) -> bool {
        self.may_give_new_value(owner, row) && self.drops_identifier_of(owner, row)
    }

    /// A known new value that the upstream does not have is the user's own edit.
    fn may_give_new_value(&self, owner: usize, row: &ChangedProperty<'a>) -> bool {
        let Some(after) = row.after else { return true };
        if after.has_unknown() {
            return true;
        }
        let Some(new) = self.inventory.change_at(owner).new.as_deref() else { return false };
        identifiers(new).any(|text| text.len() >= MIN_IDENTIFIER_LENGTH && mentions(after, text))
    }

    /// An empty list rules nothing out.
    fn may_be_among(&self, owner: usize, dependencies: &[FileText]) -> bool {
        dependencies.is_empty()
            || dependencies.iter().any(|address| self.remade.at(address).binary_search(&owner).is_ok())
    }

    fn has_old_id_in(&self, owner: usize, text: &str) -> bool {
        let id = self.remade.former(owner).and_then(|former| former.id.as_deref());
        id.is_some_and(|id| text.contains(id))
    }
}

/// Whether both go from the same value to the same value.
fn change_alike(one: &ChangedProperty<'_>, other: &ChangedProperty<'_>) -> bool {
    Value::compare(one.before, other.before) == Likeness::Same
        && Value::compare(one.after, other.after) == Likeness::Same
}
