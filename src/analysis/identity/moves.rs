//! Says which part of the address changed in each pair.

use super::Identity;
use super::candidate::Place;
use crate::analysis::Inventory;
use crate::model::Resource;
use crate::model::pulumi::STACK_TYPE;
use crate::model::terraform::Address;
use crate::sort::Sort;

/// When several parts changed, the first of these names the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Move {
    Project,
    Type,
    Parent,
    Index,
    Name,
}

impl Move {
    pub(super) fn between(old: &Resource, new: &Resource, same_parent: bool) -> Self {
        if Place::of(old).project != Place::of(new).project {
            return Self::Project;
        }
        if old.kind != new.kind {
            return Self::Type;
        }
        match Address::parse(&old.address).zip(Address::parse(&new.address)) {
            Some((old, new)) if old.without_keys().modules != new.without_keys().modules => Self::Parent,
            Some((old, new)) if old.modules != new.modules || old.instance.key != new.instance.key => Self::Index,
            None if !same_parent => Self::Parent,
            _ => Self::Name,
        }
    }
}

/// Links each pair to its parent's, and lets children follow their parent's move.
pub(super) fn classify(identity: &mut Identity<'_>, inventory: &Inventory<'_>) {
    // A parent's URN has fewer ancestors than its children's, so it is classified first.
    let mut order: Vec<_> = (0..identity.pairs.len()).collect();
    order.order_by_key(|&place| {
        let new = identity.pairs[place].new;
        (new.kind != STACK_TYPE, Place::of(new).ancestors.len())
    });
    let mut done = vec![false; order.len()];
    for place in order {
        let (old, new) = (identity.pairs[place].old, identity.pairs[place].new);
        let parent = old.parent().and_then(|parent| identity.by_old.get(&inventory.change_index(parent)?)).copied();
        let parent = parent.filter(|&parent| done[parent] && new.parent() == Some(&identity.pairs[parent].new.address));
        let (from, to) = (Place::of(old).container, Place::of(new).container);
        let aliased = inventory.step(from).is_some_and(|step| step.address == to);
        let own = Move::between(old, new, parent.is_some() || from == to || aliased);
        let above = parent.map(|parent| (identity.pairs[parent].kind, identity.pairs[parent].top.unwrap_or(parent)));
        let pair = &mut identity.pairs[place];
        pair.kind = above.map_or(own, |(kind, _)| kind.min(own));
        pair.parent = parent;
        pair.top = above.map(|(_, top)| top).or(pair.top);
        done[place] = true;
    }
}
