//! Finds the modules and counted blocks that move as one, so that a single `moved` block does for all inside.

use foldhash::HashMap;

use super::Pair;
use crate::analysis::Inventory;
use crate::model::terraform::steps;
use crate::model::{Action, Detail, Reason, Resource, Role};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Whole<'a> {
    pub(crate) from: &'a str,
    pub(crate) to: &'a str,
    pub(crate) pairs: usize,
    /// The new side of the first of them.
    pub(crate) first: &'a Resource,
}

/// Each module instance that holds the resource, then its block if that has instances.
fn holders(address: &str) -> Vec<&str> {
    let mut steps = steps(address);
    let block = steps.pop().filter(|(_, key)| !key.is_empty()).map(|(block, _)| block);
    steps.into_iter().map(|(call, key)| &address[..call.len() + key.len()]).chain(block).collect()
}

/// The outermost holders below which the two addresses are the same.
fn moved_holder<'a>(pair: &Pair<'a>) -> Option<(&'a str, &'a str)> {
    let (old, new) = (pair.old.address.as_str(), pair.new.address.as_str());
    let both = holders(old).into_iter().rev().zip(holders(new).into_iter().rev());
    let (from, to) = both.take_while(|(from, to)| old[from.len()..] == new[to.len()..]).last()?;
    let is_nested = holders(old).contains(&to) || holders(new).contains(&from);
    (!pair.shifted && !is_nested && pair.old.kind == pair.new.kind).then_some((from, to))
}

/// Sets [`Pair::whole`].
pub(super) fn mark<'a>(pairs: &mut [Pair<'a>], inventory: &Inventory<'a>) {
    // Only a saved plan lists everything that a holder has.
    if inventory.stack.is_pulumi() || inventory.stack.run.as_ref().is_none_or(|run| run.detail != Detail::Full) {
        return;
    }
    let (mut wholes, mut sources) = (HashMap::default(), HashMap::default());
    let moves: Vec<_> = pairs.iter().map(|pair| (pair, moved_holder(pair))).collect();
    for (first, (from, to)) in moves.iter().filter_map(|&(pair, moved)| Some((pair, moved?))) {
        wholes.entry(from).or_insert(Whole { from, to, pairs: 0, first: first.new }).pairs += 1;
        sources.entry(to).or_insert(from);
    }
    let arriving_at = |address| holders(address).into_iter().filter_map(|holder| sources.get(holder).copied());
    let mut broken = Vec::new();
    for &(pair, moved) in &moves {
        for from in holders(&pair.old.address).into_iter().chain(arriving_at(&pair.new.address)) {
            let goes_along =
                wholes.get(from).is_some_and(|&Whole { to, .. }| moved == Some((from, to)) && sources[to] == from);
            broken.extend((!goes_along).then_some(from));
        }
    }
    for entry in inventory.entries().iter().filter(|entry| entry.role == Role::Managed) {
        // The engine skips a move to an address that is in use, and refuses one from what is still declared.
        broken.extend(arriving_at(&entry.address));
        let holders = holders(&entry.address).into_iter().enumerate();
        broken.extend(holders.filter(|(depth, _)| !is_undeclared(inventory, entry, *depth)).map(|(_, holder)| holder));
    }
    for from in broken {
        wholes.remove(from);
    }
    for pair in pairs {
        pair.whole = moved_holder(pair).and_then(|(from, _)| wholes.get(from)).filter(|whole| whole.pairs > 1).copied();
    }
}

/// Whether the entry is deleted because its holder at `depth` has left the configuration.
fn is_undeclared(inventory: &Inventory<'_>, entry: &Resource, depth: usize) -> bool {
    let delete = inventory.change(&entry.address).filter(|change| change.action == Action::Delete);
    let Some((delete, declared)) = delete.zip(entry.terraform()) else { return false };
    let key_is_gone = declared.configured.is_some() && steps(&entry.address).len() > depth + 1;
    delete.reason == Some(Reason::BlockGone)
        && (key_is_gone || declared.declared_steps.is_some_and(|steps| steps <= depth))
}
