//! An update or a deferred read passes an unknown value on, so the remade object can be further up.

use std::collections::VecDeque;

use super::Upstream;
use crate::sealed::analysis::values::properties;
use crate::sealed::model::{Action, Change, FileText};

/// How many resources a value is followed through.
const MAX_RELAYS: usize = 64;

impl<'a> Upstream<'a, '_> {
    /// The nearest remade object above `sources`, which themselves do not count.
    pub(super) fn remade_behind(&self, sources: &'a [FileText]) -> Option<usize> {
        let mut queue: VecDeque<_> = sources.iter().collect();
        for visited in 0..MAX_RELAYS {
            let address = queue.pop_front()?;
            let is_above_sources = visited >= sources.len();
            if is_above_sources && let Some(&upstream) = self.remade.at(address).first() {
                return Some(upstream);
            }
            if let Some(relay) = self.relay_at(address) {
                queue.extend(self.awaited_by(relay));
            }
        }
        None
    }

    fn relay_at(&self, address: &str) -> Option<&'a Change> {
        let instances = self.inventory.instances(address).iter().copied();
        let steps = self.inventory.step(address).into_iter().chain(instances);
        steps.take(MAX_RELAYS).find(|step| matches!(step.action, Action::Update | Action::Read))
    }

    /// The addresses from which a relay may have its unknown values.
    fn awaited_by(&self, relay: &'a Change) -> Vec<&'a FileText> {
        let Some(new) = relay.new.as_deref() else { return Vec::new() };
        // A data source waits for any dependency that changes, whether or not its own arguments are known.
        if relay.action == Action::Read && new.terraform().is_some() {
            return new.dependencies.iter().collect();
        }
        let mut awaited = Vec::new();
        for (key, value) in properties(&new.inputs) {
            if value.has_unknown()
                && let Some(sources) = new.declared_sources(key).or_else(|| self.sources(relay, key))
            {
                awaited.extend(sources);
            }
        }
        awaited
    }
}
