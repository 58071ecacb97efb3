//! The objects that really get deleted, as against entries that only leave the state.

use foldhash::HashSet;

use super::claims::is_gone;
use crate::analysis::Facts;
use crate::catalog::{DeletionEffect, DeletionSetting, deletion_settings};
use crate::model::{Action, Change, Detail, Resource, Role};

#[derive(Debug)]
pub(crate) struct Removal<'a> {
    /// `None` for a leftover copy that only the state shows.
    pub(crate) index: Option<usize>,
    pub(crate) action: Action,
    pub(crate) old: &'a Resource,
    pub(crate) settings: Vec<DeletionSetting>,
}

impl Removal<'_> {
    pub(crate) fn with(&self, effect: DeletionEffect) -> impl Iterator<Item = &DeletionSetting> + Clone {
        self.settings.iter().filter(move |setting| setting.effect == effect)
    }

    pub(crate) fn has(&self, effect: DeletionEffect) -> bool {
        self.with(effect).next().is_some()
    }

    /// A setting makes the provider or the cloud refuse the delete.
    pub(crate) fn is_guarded(&self) -> bool {
        self.has(DeletionEffect::Guard) && !self.has(DeletionEffect::Unguarded)
    }
}

pub(super) fn find<'a>(facts: &Facts<'a>) -> Vec<Removal<'a>> {
    let changes = facts.stack.changes().iter().enumerate();
    let planned = changes.filter(|(_, change)| change.action.removes() && !change.keeps_old_object);
    let planned = planned.filter_map(|(index, change)| Some((Some(index), change.action, fullest(facts, change)?)));
    let listed: HashSet<_> = facts.changes(Action::DeleteLeftover).map(|(_, change)| &change.address).collect();
    let stored = facts.stack.state.iter().flat_map(|state| &state.resources);
    let unlisted = stored.filter(|entry| entry.leftover && !listed.contains(&entry.address));
    planned
        .chain(unlisted.map(|entry| (None, Action::DeleteLeftover, entry)))
        .filter(|(_, _, old)| old.role == Role::Managed && !old.pulumi().is_some_and(|facts| facts.retain_on_delete))
        .filter(|(_, action, old)| *action == Action::DeleteLeftover || !is_gone(facts, old))
        .map(|(index, action, old)| Removal { index, action, old, settings: deletion_settings(old) })
        .filter(|removal| !removal.has(DeletionEffect::Stays))
        .collect()
}

/// The run's own copy is the fresher one, but thin forms leave its properties out.
fn fullest<'a>(facts: &Facts<'a>, change: &'a Change) -> Option<&'a Resource> {
    let old = change.old.as_deref()?;
    let is_thin = facts.stack.run.as_ref().is_some_and(|run| matches!(run.detail, Detail::Actions | Detail::Text));
    Some(if is_thin && change.action != Action::DeleteLeftover { facts.inventory.stored(old) } else { old })
}

/// Whether Pulumi's `protect` stops this change. Dropping the option allows a replace at once, but not a delete.
pub(crate) fn is_protected<'a>(facts: &Facts<'a>, change: &'a Change) -> bool {
    let protects = |resource: Option<&Resource>| resource.and_then(Resource::pulumi).is_some_and(|facts| facts.protect);
    protects(fullest(facts, change))
        && (change.action == Action::Delete || change.action == Action::Replace && protects(change.new.as_deref()))
}
