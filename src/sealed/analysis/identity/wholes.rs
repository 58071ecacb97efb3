//! Finds the modules and counted blocks that move as one, so that a single `moved` block does for all inside.

use foldhash::{HashMap, HashSet};

use super::Pair;
use super::unmatched::Unmatched;
use crate::sealed::analysis::Inventory;
use crate::sealed::analysis::inventory::is_saved_plan;
use crate::sealed::catalog::curated::successor;
use crate::sealed::model::terraform::{holders, is_index, steps};
use crate::sealed::model::{Action, Reason, Resource, Role};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Whole<'a> {
    pub(crate) from: &'a str,
    pub(crate) to: &'a str,
    pub(crate) pairs: usize,
    /// The new side of the first of them.
    pub(crate) first: &'a Resource,
    /// Its instances also change places in their list.
    pub(crate) slides: bool,
}

impl Whole<'_> {
    /// Where its move takes an address inside it.
    pub(crate) fn carry(&self, address: &str) -> String {
        [self.to, address.strip_prefix(self.from).unwrap_or_default()].concat()
    }
}

impl Pair<'_> {
    /// The address from which it must move once more, after its whole has.
    pub(crate) fn stopover(&self) -> Option<String> {
        let whole = self.whole?;
        Some(whole.carry(&self.old.address)).filter(|stopover| whole.slides || self.new.address != stopover.as_str())
    }

    fn slides_in_whole(&self) -> bool {
        let list = |address| steps(address).pop().filter(|(_, key)| is_index(key)).map(|(block, _)| block);
        let Some(stopover) = self.stopover() else { return false };
        list(&stopover).is_some_and(|block| list(&self.new.address) == Some(block))
    }
}

/// The old and the new address of a holder: a module instance, or a block that has instances.
#[derive(Clone, Copy, PartialEq, Eq)]
struct HolderMove<'a> {
    from: &'a str,
    to: &'a str,
}

/// Sets [`Pair::whole`].
pub(super) fn mark<'a>(pairs: &mut [Pair<'a>], unmatched: &Unmatched<'a>, inventory: &Inventory<'a>) {
    // Only a saved plan lists everything that a holder has.
    if is_saved_plan(inventory.stack) {
        mark_holders(pairs, unmatched, inventory);
    }
    mark_retyped_blocks(pairs, inventory);
}

/// Terraform gives the whole old block the new provider when one instance changes type, and then fails on the others.
/// So the block moves, to wherever its first instance goes.
fn mark_retyped_blocks<'a>(pairs: &mut [Pair<'a>], inventory: &Inventory<'a>) {
    let mut wholes = HashMap::default();
    let is_movable = |pair: &Pair| successor(&pair.old.kind, &pair.new.kind).is_none_or(|successor| successor.movable);
    for pair in pairs.iter_mut().filter(|pair| pair.old.kind != pair.new.kind && is_movable(pair)) {
        let blocks = steps(&pair.old.address).pop().zip(steps(&pair.new.address).pop());
        let Some(((from, _), (to, _))) = blocks else { continue };
        pair.whole = *wholes.entry(from).or_insert_with(|| {
            let instances = inventory.instances(from);
            let is_gone = instances.len() > 1 && instances.iter().all(|step| step.new.is_none());
            let is_free = inventory.instances(to).iter().all(|step| step.old.is_none());
            if is_gone && is_free {
                Some(Whole { from, to, pairs: instances.len(), first: pair.new, slides: false })
            } else {
                None
            }
        });
    }
    let sliding: HashSet<_> =
        pairs.iter().filter(|pair| pair.slides_in_whole()).filter_map(|pair| Some(pair.whole?.from)).collect();
    for whole in pairs.iter_mut().filter_map(|pair| pair.whole.as_mut()) {
        whole.slides = sliding.contains(whole.from);
    }
}

fn mark_holders<'a>(pairs: &mut [Pair<'a>], unmatched: &Unmatched<'a>, inventory: &Inventory<'a>) {
    let holder_moves: Vec<_> = pairs.iter().map(holder_move).collect();
    let mut proposed = ProposedWholes::default();
    for (pair, holder_move) in pairs.iter().zip(&holder_moves) {
        if let Some(holder_move) = holder_move {
            proposed.add(*holder_move, pair);
        }
    }
    for (pair, holder_move) in pairs.iter().zip(&holder_moves) {
        proposed.check_pair(pair, *holder_move);
    }
    for entry in inventory.entries().iter().filter(|entry| entry.role == Role::Managed) {
        proposed.check_entry(inventory, entry);
    }
    // These may need blocks of their own, which the user writes from the addresses in the plan.
    for group in &unmatched.groups {
        proposed.refuted.extend(group.old.iter().flat_map(|old| holders(&old.address)));
        for new in &group.new {
            proposed.refuted.extend(proposed.arriving_at(&new.address));
        }
    }
    for (pair, holder_move) in pairs.iter_mut().zip(holder_moves) {
        pair.whole = holder_move.and_then(|holder_move| proposed.confirmed(holder_move.from));
    }
}

#[derive(Default)]
struct ProposedWholes<'a> {
    by_origin: HashMap<&'a str, Whole<'a>>,
    origin_by_target: HashMap<&'a str, &'a str>,
    /// The origins that cannot move as one.
    refuted: HashSet<&'a str>,
}

impl<'a> ProposedWholes<'a> {
    fn add(&mut self, HolderMove { from, to }: HolderMove<'a>, pair: &Pair<'a>) {
        self.by_origin.entry(from).or_insert(Whole { from, to, pairs: 0, first: pair.new, slides: false }).pairs += 1;
        self.origin_by_target.entry(to).or_insert(from);
    }

    /// Refutes each whole that the pair leaves or enters by another way.
    fn check_pair(&mut self, pair: &Pair<'a>, own_move: Option<HolderMove<'a>>) {
        for from in holders(&pair.old.address).into_iter().chain(self.arriving_at(&pair.new.address)) {
            let Some(&Whole { to, .. }) = self.by_origin.get(from) else { continue };
            let goes_along = own_move == Some(HolderMove { from, to });
            let is_first_to_arrive = self.origin_by_target.get(to) == Some(&from);
            if !goes_along || !is_first_to_arrive {
                self.refuted.insert(from);
            }
        }
    }

    /// The engine skips a move to an address that is in use, and refuses one from what is still declared.
    fn check_entry(&mut self, inventory: &Inventory<'a>, entry: &'a Resource) {
        self.refuted.extend(self.arriving_at(&entry.address));
        for (depth, holder) in holders(&entry.address).into_iter().enumerate() {
            if self.by_origin.contains_key(holder) && !is_undeclared(inventory, entry, depth) {
                self.refuted.insert(holder);
            }
        }
    }

    /// The origins of the wholes that would move to a holder of `address`.
    fn arriving_at(&self, address: &str) -> Vec<&'a str> {
        holders(address).into_iter().filter_map(|holder| self.origin_by_target.get(holder).copied()).collect()
    }

    fn confirmed(&self, from: &str) -> Option<Whole<'a>> {
        self.by_origin.get(from).filter(|whole| whole.pairs > 1 && !self.refuted.contains(whole.from)).copied()
    }
}

/// The outermost holders below which the two addresses are the same.
fn holder_move<'a>(pair: &Pair<'a>) -> Option<HolderMove<'a>> {
    if pair.shifted || pair.old.kind != pair.new.kind {
        return None;
    }
    let (old, new) = (pair.old.address.as_str(), pair.new.address.as_str());
    let (old_holders, new_holders) = (holders(old), holders(new));
    let innermost_first = old_holders.iter().rev().zip(new_holders.iter().rev());
    let (from, to) = innermost_first.take_while(|(from, to)| old[from.len()..] == new[to.len()..]).last()?;
    let is_nested = old_holders.contains(to) || new_holders.contains(from);
    if is_nested { None } else { Some(HolderMove { from, to }) }
}

/// Whether the entry is deleted because its holder at `depth` has left the configuration.
fn is_undeclared(inventory: &Inventory<'_>, entry: &Resource, depth: usize) -> bool {
    let (Some(change), Some(facts)) = (inventory.change(&entry.address), entry.terraform()) else { return false };
    if change.action != Action::Delete || change.reason != Some(Reason::BlockGone) {
        return false;
    }
    let holder_is_gone = facts.declared_steps.is_some_and(|declared| declared <= depth);
    // A block that is still configured can have gone only with an instance of a module around it.
    let is_module = depth + 1 < steps(&entry.address).len();
    let module_key_is_gone = is_module && facts.block.is_some();
    holder_is_gone || module_key_is_gone
}
