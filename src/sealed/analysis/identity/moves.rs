//! Says which part of the address changed in each pair.

use super::Identity;
use super::candidate::Place;
use crate::sealed::analysis::Inventory;
use crate::sealed::model::Resource;
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::terraform::Address;

/// When several parts changed, the first of these names the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AddressChange {
    Project,
    Type,
    Parent,
    Index,
    Name,
}

impl AddressChange {
    pub(super) fn between(old: &Resource, new: &Resource, same_parent: bool) -> Self {
        if Place::of(old).project != Place::of(new).project {
            return Self::Project;
        }
        if old.kind != new.kind {
            return Self::Type;
        }
        let (Some(old), Some(new)) = (Address::parse(&old.address), Address::parse(&new.address)) else {
            return if same_parent { Self::Name } else { Self::Parent };
        };
        if old.without_keys().modules != new.without_keys().modules {
            Self::Parent
        } else if old.modules != new.modules || old.instance.key != new.instance.key {
            Self::Index
        } else {
            Self::Name
        }
    }
}

/// Links each pair to its parent's, and lets children follow their parent's move.
pub(super) fn classify(identity: &mut Identity<'_>, inventory: &Inventory<'_>) {
    // A parent's URN has fewer ancestors than its children's, so it is classified first.
    let mut order: Vec<_> = (0..identity.pairs.len()).collect();
    order.sort_by_cached_key(|&position| {
        let new = identity.pairs[position].new;
        (new.kind != STACK_TYPE, Place::of(new).ancestors.len())
    });
    let mut is_classified = vec![false; order.len()];
    for position in order {
        let (old, new) = (identity.pairs[position].old, identity.pairs[position].new);
        let parent = pair_of_parents(identity, inventory, old, new).filter(|&parent| is_classified[parent]);
        let same_parent = parent.is_some() || keeps_container(inventory, old, new);
        let mut kind = AddressChange::between(old, new, same_parent);
        let mut top = None;
        if let Some(parent) = parent {
            kind = kind.min(identity.pairs[parent].kind);
            top = Some(identity.pairs[parent].top.unwrap_or(parent));
        }
        let pair = &mut identity.pairs[position];
        pair.kind = kind;
        pair.parent = parent;
        pair.top = top;
        is_classified[position] = true;
    }
}

/// The position of the pair that leads from the old parent to the new one.
fn pair_of_parents(
    identity: &Identity<'_>,
    inventory: &Inventory<'_>,
    old: &Resource,
    new: &Resource,
) -> Option<usize> {
    let position = *identity.by_old.get(&inventory.change_index(old.parent()?)?)?;
    if identity.pairs[position].new.address == *new.parent()? { Some(position) } else { None }
}

/// Whether the parent or module is the same one, under its old address or an alias.
fn keeps_container(inventory: &Inventory<'_>, old: &Resource, new: &Resource) -> bool {
    let (from, to) = (Place::of(old).container, Place::of(new).container);
    from == to || inventory.step(from).is_some_and(|step| step.address == to)
}
