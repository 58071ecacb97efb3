//! One end of a possible move: a resource, with its unit.

use super::party::{Account, Party};
use crate::sealed::model::{Change, FileText, Resource};

/// A unit's place and an address in it.
pub(super) type EndKey<'a> = (usize, &'a str);

#[derive(Clone, Copy)]
pub(super) struct End<'p, 'a> {
    pub(super) party: &'p Party<'a>,
    /// Of its change. `None` for an entry that the unit simply has.
    pub(super) index: Option<usize>,
    pub(super) resource: &'a Resource,
}

impl<'a> End<'_, 'a> {
    pub(super) fn key(self) -> EndKey<'a> {
        (self.party.place, &self.resource.address)
    }

    pub(super) fn change(self) -> Option<&'a Change> {
        self.party.stack.changes().get(self.index?)
    }

    pub(super) fn moves_within_unit(self) -> bool {
        let Some(index) = self.index else { return false };
        let identity = &self.party.facts().identity;
        identity.pair_of_old(index).or(identity.pair_of_new(index)).is_some()
            || identity.is_tied(&self.resource.address)
    }

    /// Its own, or else all in which its unit works.
    pub(super) fn accounts(self) -> Vec<Account<'a>> {
        Account::of(self.resource).map_or_else(|| self.party.accounts().iter().copied().collect(), |own| vec![own])
    }

    pub(super) fn setting_before(self, key: &str) -> Option<&'a FileText> {
        self.party.facts().inventory.setting_before(self.resource, key)
    }

    pub(super) fn setting_after(self, key: &str) -> Option<&'a FileText> {
        let Some(own) = self.resource.terraform() else {
            return self.party.facts().inventory.setting_after(self.resource, key);
        };
        let mut providers = self.party.stack.run.iter().flat_map(|run| &run.provider_configs);
        providers.find(|provider| Some(&provider.key) == own.provider_config())?.settings.get(key)?.as_text()
    }
}
