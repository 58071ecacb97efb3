//! Terraform instances that slid to another index because a list used with `count` gained or lost an item.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::slice;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::buckets::Bucket;
use super::candidate::{Candidate, Half};
use super::fingerprint::{Fingerprint, OwnNames, combine_ordered};
use super::{Basis, InputComparison, Pair};
use crate::sealed::analysis::naming::compare_names;
use crate::sealed::analysis::{ChangeDiff, ChangedProperty, Inventory};
use crate::sealed::model::terraform::{Address, holders, is_index, steps};
use crate::sealed::model::{Action, Change, Likeness, Path, Resource, Role, Value};

/// Each instance can have keys of its own in a map, and each path is looked up in all of them.
const MAX_PATHS: usize = 32;

/// The instances whose addresses differ only in one `count` index, be it a module's or the resource's.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
struct CountedList {
    /// How many modules are around that index.
    depth: usize,
    address_without_index: String,
}

pub(super) fn find<'a>(changes: &'a [Change], diffs: &[ChangeDiff<'a>]) -> Vec<Pair<'a>> {
    let mut lists: HashMap<CountedList, Vec<usize>> = HashMap::default();
    for (index, change) in changes.iter().enumerate() {
        // It may go along with its module, but nothing moves it within that.
        let keeps_place = change
            .old
            .as_ref()
            .is_none_or(|old| old.address == change.address || own_step(&old.address) == own_step(&change.address));
        let acts = matches!(change.action, Action::Create | Action::Update | Action::Replace | Action::Delete);
        if keeps_place
            && acts
            && let Some(address) = Address::parse(&change.address)
        {
            for list in counted_lists(&address) {
                lists.entry(list).or_default().push(index);
            }
        }
    }
    lists.retain(|_, members| members.len() > 1);

    let mut pairs = Vec::new();
    let (mut paired_old, mut paired_new) = (HashSet::default(), HashSet::default());
    // The outermost list comes first, and accounts for all that slides with it.
    for (_, lists) in &lists.into_iter().sorted().chunk_by(|(list, _)| list.depth) {
        let lists: Vec<_> = lists.collect();
        let shown: Vec<_> = lists.iter().flat_map(|(_, members)| shifts_in_list(changes, diffs, members)).collect();
        let taken_along = with_their_modules(changes, &shown, &lists);
        for pair in shown.into_iter().chain(taken_along) {
            if !paired_old.contains(&pair.old_index) && !paired_new.contains(&pair.new_index) {
                paired_old.insert(pair.old_index);
                paired_new.insert(pair.new_index);
                pairs.push(pair);
            }
        }
    }
    pairs
}

fn own_step(address: &str) -> Option<(&str, &str)> {
    Address::parse(address).map(|address| (address.instance.name, address.instance.key))
}

fn slid<'a>(changes: &'a [Change], from: usize, to: usize, basis: Basis) -> Option<Pair<'a>> {
    let old = Candidate::new(Half::Old, from, changes[from].old.as_deref()?);
    let new = Candidate::new(Half::New, to, changes[to].new.as_deref()?);
    let inputs = InputComparison::of(old.resource, new.resource);
    Some(Pair { shifted: true, from: &changes[from].address, ..Pair::new(&old, &new, basis, inputs) })
}

/// When a module instance slides, so does what is in it, even what was edited too much to show that.
fn with_their_modules<'a>(
    changes: &'a [Change],
    shown: &[Pair<'a>],
    lists: &[(CountedList, Vec<usize>)],
) -> Vec<Pair<'a>> {
    let Some((CountedList { depth, .. }, _)) = lists.first() else { return Vec::new() };
    let module = |address: &'a str| {
        let mut calls = steps(address);
        calls.pop();
        calls.get(*depth).map(|(call, key)| &address[..call.len() + key.len()])
    };
    let targets: HashMap<_, _> =
        shown.iter().filter_map(|pair| module(pair.from).zip(module(&pair.new.address))).collect();
    let mut pairs = Vec::new();
    for (_, members) in lists {
        let by_module: HashMap<_, _> = members.iter().map(|&index| (module(&changes[index].address), index)).collect();
        for &from in members {
            if let Some(&target) = module(&changes[from].address).and_then(|source| targets.get(source))
                && let Some(&to) = by_module.get(&Some(target))
            {
                pairs.extend(slid(changes, from, to, Basis::Parent));
            }
        }
    }
    pairs
}

/// What was renamed inside a counted module may be all that shows its instances to slide. To move just that would part
/// it from the rest of its instance.
pub(super) fn mark_renamed_in_sliding_modules(pairs: &mut [Pair<'_>], inventory: &Inventory<'_>) {
    let keeping = LazyCell::new(|| {
        let managed = inventory.entries().iter().filter(|entry| entry.role == Role::Managed);
        let staying = managed.filter(|entry| inventory.after(&entry.address).is_some());
        staying.flat_map(|entry| holders(&entry.address)).collect::<HashSet<_>>()
    });
    for pair in pairs.iter_mut().filter(|pair| pair.old.terraform().is_some() && pair.basis != Basis::Stated) {
        let (before, after) = (steps(pair.from), steps(&pair.new.address));
        let mut modules = before.iter().zip(&after).take(before.len().min(after.len()).saturating_sub(1));
        if let Some(((list, from), (same_list, to))) = modules.find(|(old, new)| old != new) {
            let is_slide = list == same_list && is_index(from) && is_index(to);
            pair.shifted |= is_slide && keeping.contains(&pair.new.address[..list.len() + to.len()]);
        }
    }
}

/// The new and the old address of the module instance with which a shifted pair slid.
pub(super) fn slid_module<'a>(pair: &Pair<'a>) -> Option<(&'a str, &'a str)> {
    holders(&pair.new.address).into_iter().zip(holders(pair.from)).find(|(new, old)| new != old)
}

fn counted_lists(address: &Address<'_>) -> Vec<CountedList> {
    let mut lists = Vec::new();
    for (depth, part) in address.modules.iter().chain([&address.instance]).enumerate() {
        if is_index(part.key) {
            let mut list = address.clone();
            list.modules.get_mut(depth).unwrap_or(&mut list.instance).key = "";
            lists.push(CountedList { depth, address_without_index: list.spell() });
        }
    }
    // Nested lists can change at once, so that no one index accounts for the slide.
    if lists.len() > 1 {
        let nest = address.clone().with_blank_indexes();
        lists.push(CountedList { depth: usize::MAX, address_without_index: nest.spell() });
    }
    lists
}

/// `members` are the indexes of the list's changes.
fn shifts_in_list<'a>(changes: &'a [Change], diffs: &[ChangeDiff<'a>], members: &[usize]) -> Vec<Pair<'a>> {
    // What is edited in every instance tells none from another.
    let (varying, edited): (Vec<_>, Vec<_>) = changed_paths(changes, diffs, members)
        .into_iter()
        .partition(|path| buckets_by(changes, members, slice::from_ref(path)).values().any(has_both_sides));
    if varying.is_empty() {
        return Vec::new();
    }
    let buckets = buckets_by(changes, members, &varying);
    // Such changes can look like a shift by chance, as when every instance's priority goes up by one.
    let only_updates = members.iter().all(|&index| changes[index].action == Action::Update);
    let is_recount = only_updates && members.iter().flat_map(|&index| &diffs[index].rows).all(changes_only_numbers);
    let loses_and_gains =
        buckets.values().any(|each| each.new.is_empty()) && buckets.values().any(|each| each.old.is_empty());
    let may_be_chance = loses_and_gains && (is_recount || !edited.is_empty());
    let mut pairs = Vec::new();
    for bucket in buckets.values() {
        let (&[from], &[to]) = (bucket.old.as_slice(), bucket.new.as_slice()) else { continue };
        let (Some(old), Some(new)) = (&changes[from].old, &changes[to].new) else { continue };
        if from == to {
            continue;
        }
        let basis = match compare_names(old, new) {
            Likeness::Same => Basis::PhysicalName,
            Likeness::CannotTell if !may_be_chance => Basis::Inputs,
            _ => continue,
        };
        pairs.extend(slid(changes, from, to, basis));
    }
    pairs
}

/// True for all but texts that differ in more than their digits.
fn changes_only_numbers(row: &ChangedProperty<'_>) -> bool {
    let letters = |value: Option<&Value>| Some(value?.as_text()?.replace(|sign: char| sign.is_ascii_digit(), ""));
    letters(row.before).zip(letters(row.after)).is_none_or(|(before, after)| before == after)
}

/// What varies with the index is what changes in the instances that stay. Only that can tell them apart.
fn changed_paths(changes: &[Change], diffs: &[ChangeDiff<'_>], members: &[usize]) -> Vec<Path> {
    let rows = members.iter().flat_map(|&index| &diffs[index].rows);
    let mut paths: Vec<_> =
        rows.map(|row| row.path.up_to_first_index()).unique_by(|path| path.quote()).take(MAX_PATHS).collect();
    for new in members.iter().filter_map(|&index| changes[index].new.as_deref()) {
        paths.retain(|path| is_comparable(new, path));
    }
    paths
}

fn is_comparable(new: &Resource, path: &Path) -> bool {
    let is_unknown = matches!(new.inputs.get(path.root()), Some(Value::Unknown));
    !is_unknown && !new.inputs.at(path).is_some_and(Value::has_unknown) && new.is_configured(path.root()) != Some(false)
}

/// Sorts both sides of the members by their values at `paths`.
fn buckets_by(changes: &[Change], members: &[usize], paths: &[Path]) -> BTreeMap<u64, Bucket> {
    let hash = |resource: &Resource| {
        let fingerprint = Fingerprint::new(resource, OwnNames::Kept);
        combine_ordered(paths.iter().map(|path| fingerprint.of_value(resource.inputs.at(path))))
    };
    let mut buckets: BTreeMap<u64, Bucket> = BTreeMap::new();
    for &index in members {
        if let Some(old) = &changes[index].old {
            buckets.entry(hash(old)).or_default().old.push(index);
        }
        if let Some(new) = &changes[index].new {
            buckets.entry(hash(new)).or_default().new.push(index);
        }
    }
    buckets
}

fn has_both_sides(bucket: &Bucket) -> bool {
    !bucket.old.is_empty() && !bucket.new.is_empty()
}
