//! Pulumi deletes the dependents of a delete-first replace beforehand, and gives no reason on their steps.

use super::Explainer;
use crate::sealed::analysis::{ChangeDiff, Feed};
use crate::sealed::model::{Change, FileText, Path, ReplaceOrder, Resource};

/// The delete-first replaces that have a reason of their own, in order.
pub(super) fn deleted_first_by_themselves(changes: &[Change]) -> Vec<usize> {
    let mut indexes = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        if is_deleted_first(change) && has_own_reason(change) {
            indexes.push(index);
        }
    }
    indexes
}

fn is_deleted_first(change: &Change) -> bool {
    change.order == Some(ReplaceOrder::DeleteFirst)
}

fn has_own_reason(change: &Change) -> bool {
    let detailed = change.detailed.as_deref().unwrap_or_default();
    !change.replace_keys.is_empty() || detailed.iter().any(|diff| diff.forces_replace)
}

impl<'a> Explainer<'a, '_> {
    /// The delete-first replaces that take this change along. Empty when it is no such dependent.
    pub(super) fn deleted_along_with(&self, change: &'a Change, diff: &ChangeDiff<'a>) -> Vec<Feed> {
        let Some((old, new)) = change.sides() else { return Vec::new() };
        if old.pulumi().is_none() || !is_deleted_first(change) || has_own_reason(change) {
            return Vec::new();
        }
        let stored = self.inventory.stored(old);
        let recorded = self.recorded_feeds(stored, diff);
        if !recorded.is_empty() {
            return recorded;
        }
        let mut companions = self.replaced_companions(new);
        companions.retain(|feed| is_deleted_first(self.inventory.change_at(feed.upstream)));
        if !companions.is_empty() {
            return companions;
        }
        match self.guessed_feed(change, stored, diff) {
            Some(feed) => vec![feed],
            None => Vec::new(),
        }
    }

    /// From the state's dependencies of the forcing properties, or of all when none is named.
    fn recorded_feeds(&self, stored: &Resource, diff: &ChangeDiff<'a>) -> Vec<Feed> {
        let names_none = diff.forcing().next().is_none();
        let mut feeds = Vec::new();
        for dependency in stored.property_dependencies() {
            let may_force = names_none || diff.is_forced_by(&dependency.property);
            if may_force && let Some(upstream) = self.deleted_first_among(&dependency.sources) {
                feeds.push(Feed { upstream, path: Some(Path::key(&dependency.property)), inferred: false });
            }
        }
        feeds
    }

    /// By a changed value, else by a dependency of the whole resource, else by the order of the steps.
    fn guessed_feed(&self, change: &Change, stored: &Resource, diff: &ChangeDiff<'a>) -> Option<Feed> {
        let index = self.inventory.change_index(&change.address)?;
        if let Some(feed) = diff.rows.iter().find_map(|row| self.upstream.feed(index, row))
            && is_deleted_first(self.inventory.change_at(feed.upstream))
        {
            return Some(feed);
        }
        let path = change.dependent_keys.first();
        if stored.property_dependencies.is_none()
            && let Some(upstream) = self.deleted_first_among(&stored.dependencies)
        {
            return Some(Feed { upstream, path: path.cloned(), inferred: true });
        }
        // Dependents are deleted just before the resource that takes them along, and created after it.
        let next = self.deleted_first.partition_point(|&other| other < index);
        let upstream = *self.deleted_first.get(next).or(self.deleted_first.last())?;
        Some(Feed { upstream, path: Some(path?.clone()), inferred: true })
    }

    fn deleted_first_among(&self, addresses: &[FileText]) -> Option<usize> {
        let mut replaces = addresses.iter().filter_map(|address| self.replace_of(address));
        replaces.find(|&index| is_deleted_first(self.inventory.change_at(index)))
    }
}
