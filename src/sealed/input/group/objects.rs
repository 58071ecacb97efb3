//! The objects that a Terraform file starts from. A plan names no workspace, so only these tell whose it is.

use foldhash::{HashMap, HashSet};

use crate::sealed::input::reading::Reading;
use crate::sealed::model::{Action, Likeness, Resource, Role, Value};

/// An id is often only a name, which two accounts or clusters can share. These are never shared.
const UNIQUE_PROPERTIES: [&str; 2] = ["arn", "metadata[0].uid"];

#[derive(Default)]
pub(super) struct StoredObjects<'a> {
    ids: HashMap<&'a str, &'a str>,
    /// By id. `None` when the file gives nothing but the id.
    objects: HashMap<&'a str, Option<&'a Resource>>,
    /// The addresses that the file's run may leave with another object.
    renewed: HashSet<&'a str>,
    /// The addresses at which it creates one.
    made: HashSet<&'a str>,
    /// The file lists every object, not only those that change.
    pub(super) is_whole: bool,
}

pub(super) struct Overlap {
    pub(super) shares_an_object: bool,
    /// One address or id stands for two objects.
    pub(super) contradicts: bool,
}

impl<'a> StoredObjects<'a> {
    pub(super) fn of(reading: &'a Reading) -> Self {
        let mut found = Self { is_whole: !reading.refreshed.is_empty(), ..Self::default() };
        for object in &reading.refreshed {
            found.ids.insert(&object.address, &object.id);
            found.objects.insert(&object.id, None);
        }
        if let Some(run) = &reading.run {
            for change in &run.changes {
                if change.action.removes() {
                    found.renewed.insert(&change.address);
                }
                if matches!(change.action, Action::Create | Action::Replace) {
                    found.made.insert(&change.address);
                }
                if let Some(old) = &change.old {
                    found.add(old);
                }
            }
        }
        if let Some(state) = &reading.state {
            found.is_whole = !state.cut_off;
            for resource in &state.resources {
                found.add(resource);
            }
        }
        // A plan's own state lacks what its refresh found gone.
        if let Some(refresh) = &reading.refresh {
            for drift in &refresh.drifts {
                found.renewed.insert(&drift.stored.address);
                found.add(&drift.stored);
            }
        }
        found
    }

    fn add(&mut self, resource: &'a Resource) {
        let Some(id) = &resource.id else { return };
        if resource.role != Role::Managed {
            return;
        }
        self.objects.insert(id, Some(resource));
        if !resource.leftover {
            self.ids.insert(&resource.address, id);
        }
    }

    /// Whether `later` can be what the file's run leaves, though it has none of these objects.
    pub(super) fn may_all_give_way_to(&self, later: &Self) -> bool {
        let keeps_nothing = self.ids.keys().all(|address| self.renewed.contains(address));
        keeps_nothing && later.ids.keys().all(|address| self.made.contains(address))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    pub(super) fn overlap(&self, other: &Self) -> Overlap {
        let is_renewed = |address: &str| self.renewed.contains(address) || other.renewed.contains(address);
        let mut overlap = Overlap { shares_an_object: false, contradicts: false };
        for (id, own) in &self.objects {
            match (own, other.objects.get(id)) {
                (_, None) => {}
                (Some(own), Some(Some(theirs))) if are_namesakes(own, theirs) => {
                    overlap.contradicts |= !is_renewed(&own.address);
                }
                _ => overlap.shares_an_object = true,
            }
        }
        // An object that only moved to another address contradicts nothing.
        overlap.contradicts |= self.ids.iter().any(|(address, id)| {
            other.ids.contains_key(address) && !other.objects.contains_key(id) && !is_renewed(address)
        });
        overlap
    }
}

/// Two objects with one id.
fn are_namesakes(one: &Resource, other: &Resource) -> bool {
    let differs = |path| match (one.outputs.lookup(path), other.outputs.lookup(path)) {
        (Some(own), Some(theirs)) => Value::compare(Some(own), Some(theirs)) == Likeness::Different,
        _ => false,
    };
    one.kind == other.kind && UNIQUE_PROPERTIES.into_iter().any(differs)
}
