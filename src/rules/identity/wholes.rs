//! Finds the modules and counted blocks that move as one, so that a single `moved` block does for all inside.

use std::collections::HashMap;

use crate::analysis::{Facts, Pair};
use crate::model::terraform::steps;
use crate::model::{Action, Detail, Reason, Resource, Role};

/// The old address of each whole, with its new address and the number of pairs in it.
#[derive(Default)]
pub(super) struct Wholes<'a>(HashMap<&'a str, (&'a str, usize)>);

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

impl<'a> Wholes<'a> {
    pub(super) fn new(facts: &'a Facts<'_>) -> Self {
        // Only a saved plan lists everything that a holder has.
        if facts.stack.is_pulumi() || facts.stack.run.as_ref().is_none_or(|run| run.detail != Detail::Full) {
            return Self::default();
        }
        let (mut wholes, mut sources) = (HashMap::new(), HashMap::new());
        let moves: Vec<_> = facts.identity.pairs.iter().map(|pair| (pair, moved_holder(pair))).collect();
        for (from, to) in moves.iter().filter_map(|(_, moved)| *moved) {
            wholes.entry(from).or_insert((to, 0)).1 += 1;
            sources.entry(to).or_insert(from);
        }
        let arriving_at = |address| holders(address).into_iter().filter_map(|holder| sources.get(holder).copied());
        let mut broken = Vec::new();
        for &(pair, moved) in &moves {
            for from in holders(&pair.old.address).into_iter().chain(arriving_at(&pair.new.address)) {
                let goes_along =
                    wholes.get(from).is_some_and(|&(to, _)| moved == Some((from, to)) && sources[to] == from);
                broken.extend((!goes_along).then_some(from));
            }
        }
        for entry in facts.inventory.entries().iter().filter(|entry| entry.role == Role::Managed) {
            // The engine skips a move to an address that is in use, and refuses one from what is still declared.
            broken.extend(arriving_at(&entry.address));
            let holders = holders(&entry.address).into_iter().enumerate();
            broken.extend(holders.filter(|(depth, _)| !is_undeclared(facts, entry, *depth)).map(|(_, holder)| holder));
        }
        for from in broken {
            wholes.remove(from);
        }
        Self(wholes)
    }

    /// The move that covers this pair and others, and how many in all.
    pub(super) fn of(&self, pair: &Pair<'a>) -> Option<(&'a str, &'a str, usize)> {
        let (from, to) = moved_holder(pair)?;
        self.0.get(from).filter(|(_, pairs)| *pairs > 1).map(|&(_, pairs)| (from, to, pairs))
    }
}

/// Whether the entry is deleted because its holder at `depth` has left the configuration.
fn is_undeclared(facts: &Facts<'_>, entry: &Resource, depth: usize) -> bool {
    let delete = facts.inventory.change(&entry.address).filter(|change| change.action == Action::Delete);
    let Some((delete, declared)) = delete.zip(entry.terraform()) else { return false };
    let key_is_gone = declared.configured.is_some() && steps(&entry.address).len() > depth + 1;
    delete.reason == Some(Reason::BlockGone)
        && (key_is_gone || declared.declared_steps.is_some_and(|steps| steps <= depth))
}
