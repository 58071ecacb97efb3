//! The fix for instances that slid along a list used with `count`: move them all to `for_each` keys.

use foldhash::{HashMap, HashSet};

use crate::analysis::naming::fixed_name;
use crate::analysis::{Basis, Facts, Pair};
use crate::fix::{Block, Fix, FixKind, Risk};
use crate::model::terraform::{quoted, steps};
use crate::model::{Datum, Path, Quote, Role, Value, list, say};
use crate::sort::{distinct, ordered};

const MAX_KEY_LENGTH: usize = 100;
/// How many instances are assumed to stand before the first that a file lists.
const MAX_UNLISTED: usize = 1000;

/// A resource block or module call that has `count`.
#[derive(Default)]
struct Counted<'a> {
    /// The module that holds it.
    holder: &'a str,
    before: HashSet<usize>,
    after: HashSet<usize>,
    /// Each with its old and new index.
    slid: Vec<(&'a Pair<'a>, usize, usize)>,
    /// Others whose count changes alike but whose instances cannot be told apart, such as each subnet's route table.
    companions: Vec<&'a str>,
}

/// Blocks are named by their address without the index.
#[derive(Default)]
pub(in crate::rules) struct Shifts<'a> {
    blocks: HashMap<&'a str, Counted<'a>>,
    /// The first pair of the shift that each block, or companion, is part of.
    firsts: HashMap<&'a str, &'a Pair<'a>>,
}

/// For each index in an address: the holder, the address before the index, and the index.
fn indexes(address: &str) -> impl Iterator<Item = (&str, &str, usize)> {
    let steps = steps(address);
    let holders =
        [""].into_iter().chain(steps.clone().into_iter().map(|(block, key)| &address[..block.len() + key.len()]));
    holders
        .zip(steps)
        .filter_map(|(holder, (block, key))| Some((holder, block, key.trim_matches(['[', ']']).parse().ok()?)))
}

fn slide<'a>(pair: &Pair<'a>) -> Option<(&'a str, usize, usize)> {
    let both = indexes(&pair.old.address).zip(indexes(&pair.new.address));
    both.map(|((_, block, from), (.., to))| (block, from, to)).find(|(_, from, to)| from != to).filter(|_| pair.shifted)
}

/// The fix without its steps.
pub(super) fn summary(pair: &Pair<'_>) -> Option<Fix> {
    let title = say!("Switch {} from `count` to `for_each`", Quote::resource(slide(pair)?.0));
    Some(Fix::new(FixKind::MovedBlock, Risk::Care, title))
}

impl<'a> Shifts<'a> {
    pub(in crate::rules) fn new(facts: &'a Facts<'_>) -> Self {
        let mut all = HashMap::<_, Counted<'_>>::default();
        for (pair, (block, from, to)) in facts.identity.pairs.iter().filter_map(|pair| Some((pair, slide(pair)?))) {
            all.entry(block).or_default().slid.push((pair, from, to));
        }
        let Some(run) = facts.stack.run.as_ref().filter(|_| !all.is_empty()) else { return Self::default() };
        let steps = run.changes.iter().chain(&run.unlisted);
        for step in steps.filter(|step| step.resource().is_some_and(|own| own.role == Role::Managed && !own.leftover)) {
            for (holder, block, index) in indexes(&step.address) {
                let counted = all.entry(block).or_default();
                counted.holder = holder;
                counted.before.extend(step.old.as_ref().map(|_| index));
                counted.after.extend(step.new.as_ref().map(|_| index));
            }
        }
        let mut alike = HashMap::<_, Vec<_>>::default();
        for (block, counted) in ordered(&all).into_iter().filter(|(_, counted)| counted.slid.is_empty()) {
            alike.entry(counted.resizing()).or_default().push(*block);
        }
        all.retain(|_, counted| !counted.slid.is_empty());
        for (_, counted) in ordered(&mut all).into_iter().filter(|(_, counted)| counted.resizing().is_some()) {
            counted.companions = alike.remove(&counted.resizing()).unwrap_or_default();
        }
        let mut firsts = HashMap::default();
        for (block, counted) in ordered(&all) {
            let blocks = [block].into_iter().chain(&counted.companions);
            firsts.extend(blocks.filter_map(|block| Some((*block, counted.slid.first()?.0))));
        }
        Self { blocks: all, firsts }
    }

    /// The new address of the first instance that slid, in the shift that takes this resource along.
    pub(in crate::rules) fn root_of(&self, address: &str) -> Option<Quote> {
        indexes(address).find_map(|(_, block, _)| self.firsts.get(block)).map(|first| first.new.quote())
    }

    /// For a shifted pair, the first of its block, whose finding has the fix for them all.
    pub(super) fn first_of(&self, pair: &Pair<'_>) -> Option<Quote> {
        let first = self.firsts.get(slide(pair)?.0)?;
        (first.new_index != pair.new_index).then(|| first.new.quote())
    }

    /// A move onto an index that is still occupied is skipped, so the instances move to keys instead.
    pub(super) fn fix(&self, facts: &Facts<'_>, pair: &Pair<'_>) -> Option<Fix> {
        let (&block, counted) = self.blocks.get_key_value(slide(pair)?.0)?;
        let fix = summary(pair)?;
        if let Some(first) = self.first_of(pair) {
            return Some(fix.expect(say!("The finding for {} has the steps for every instance.", first)));
        }
        let survivors = counted.survivors();
        let named = counted.keys(facts, block, &survivors);
        let origin = match &named {
            Some((path, _)) => {
                say!(
                    "The keys below are only a suggestion, taken from {}: put in their place the keys that your `for_each` gives these items.",
                    path
                )
            }
            None => {
                say!("Put each item's key in place of `KEY_0` and its like, where the number is the item's old index.")
            }
        };
        let keys =
            named.map_or_else(|| survivors.iter().map(|index| format!("KEY_{index}")).collect(), |(_, keys)| keys);
        let moves = [&block].into_iter().chain(&counted.companions).flat_map(|block| {
            survivors.iter().zip(&keys).map(move |(index, key)| Block::Moved {
                from: Quote::resource(format!("{block}[{index}]")),
                to: Quote::resource(format!("{block}[{}]", quoted(key))),
                across_types: false,
            })
        });
        let companions = (!counted.companions.is_empty()).then(|| {
            let blocks = list(counted.companions.iter().map(|block| Quote::resource(*block)));
            say!("Do the same for {}, whose count changes alike, unless that comes from another list.", blocks)
        });
        let by_hand = say!(
            "Replace `count` with `for_each` over your list, such as `toset(var.names)`, and `count.index` with `each.key`."
        );
        let fix = fix
            .caution("A move to a key that `for_each` does not have destroys the object, so read the plan before you apply.")
            .caution("Do not slide the indexes with `moved` blocks: a move onto an index that is in use is skipped, and the change stays.")
            .step(by_hand.then(companions).then(origin))
            .steps(moves)
            .expect("Only the items that you added or took out are created or destroyed.");
        Some(fix)
    }
}

impl<'a> Counted<'a> {
    /// The holder, and the count before and after, when that changes.
    fn resizing(&self) -> Option<(&'a str, usize, usize)> {
        let count = |indexes: &HashSet<usize>| indexes.iter().max().map_or(0, |last| last.saturating_add(1));
        let (before, after) = (count(&self.before), count(&self.after));
        (before != after).then_some((self.holder, before, after))
    }

    /// The old indexes of the items that are still in the list. Text and streams omit those that do not change.
    fn survivors(&self) -> Vec<usize> {
        let taken: HashSet<_> = self.slid.iter().map(|&(.., to)| to).collect();
        let stayed = self.before.intersection(&self.after).filter(|index| !taken.contains(index)).copied();
        let first_listed = self.before.iter().min().copied().filter(|&first| first <= MAX_UNLISTED).unwrap_or(0);
        distinct((0..first_listed).chain(stayed).chain(self.slid.iter().map(|&(_, from, _)| from)))
    }

    /// The property whose old values can be the survivors' keys, and those values.
    fn keys(&self, facts: &Facts<'_>, block: &str, survivors: &[usize]) -> Option<(Path, Vec<String>)> {
        let &(pair, from, _) = self.slid.iter().min_by_key(|(pair, ..)| pair.basis != Basis::PhysicalName)?;
        let within = pair.old.address.strip_prefix(&format!("{block}[{from}]"))?;
        let named = fixed_name(pair.old).into_iter().flatten().map(|(path, _)| Path::parse(path));
        let varying = [pair.new_index, pair.old_index].into_iter().flat_map(|index| &facts.diffs[index].rows);
        named.chain(varying.map(|row| row.path.clone())).find_map(|path| {
            let key = |index| {
                let value = facts.inventory.before(&format!("{block}[{index}]{within}"))?.inputs.at(&path);
                let text =
                    value.filter(|_| matches!(Datum::at(&path, value), Datum::Text(_))).and_then(Value::as_text)?;
                // Escaping would keep a secret within the key from being found and hidden.
                (text.len() <= MAX_KEY_LENGTH && quoted(text).len() == text.len() + 2).then(|| text.to_string())
            };
            let keys: Vec<_> = survivors.iter().map(key).collect::<Option<_>>()?;
            (keys.iter().collect::<HashSet<_>>().len() == keys.len()).then_some((path, keys))
        })
    }
}
