//! Terraform instances that slid to another index because a list used with `count` gained or lost an item.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::buckets::Bucket;
use super::candidate::{Candidate, Half};
use super::fingerprint::{Fingerprint, OwnNames, combine_ordered};
use super::{Basis, Pair};
use crate::sealed::analysis::ChangeDiff;
use crate::sealed::analysis::naming::compare_names;
use crate::sealed::model::terraform::Address;
use crate::sealed::model::{Action, Change, Likeness, Resource, Value};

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
        let keeps_address = change.old.as_ref().is_none_or(|old| old.address == change.address);
        let acts = matches!(change.action, Action::Create | Action::Update | Action::Replace | Action::Delete);
        if keeps_address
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
    for (_, members) in lists.into_iter().sorted() {
        for pair in shifts_in_list(changes, diffs, &members) {
            if !paired_old.contains(&pair.old_index) && !paired_new.contains(&pair.new_index) {
                paired_old.insert(pair.old_index);
                paired_new.insert(pair.new_index);
                pairs.push(pair);
            }
        }
    }
    pairs
}

fn counted_lists(address: &Address<'_>) -> Vec<CountedList> {
    let mut lists = Vec::new();
    for (depth, part) in address.modules.iter().chain([&address.instance]).enumerate() {
        let is_count_index = !part.key.is_empty() && !part.key.contains('"');
        if is_count_index {
            let mut list = address.clone();
            list.modules.get_mut(depth).unwrap_or(&mut list.instance).key = "";
            lists.push(CountedList { depth, address_without_index: list.spell() });
        }
    }
    lists
}

/// `members` are the indexes of the list's changes.
fn shifts_in_list<'a>(changes: &'a [Change], diffs: &[ChangeDiff<'a>], members: &[usize]) -> Vec<Pair<'a>> {
    let varying = varying_properties(changes, diffs, members);
    if varying.is_empty() {
        return Vec::new();
    }
    let mut buckets: BTreeMap<u64, Bucket> = BTreeMap::new();
    for &index in members {
        if let Some(old) = &changes[index].old {
            buckets.entry(hash_properties(old, &varying)).or_default().old.push(index);
        }
        if let Some(new) = &changes[index].new {
            buckets.entry(hash_properties(new, &varying)).or_default().new.push(index);
        }
    }
    // Updates alone can look like a shift by chance, as when every instance's priority goes up by one.
    let only_updates = members.iter().all(|&index| changes[index].action == Action::Update);
    let mut pairs = Vec::new();
    for bucket in buckets.values() {
        let (&[from], &[to]) = (bucket.old.as_slice(), bucket.new.as_slice()) else { continue };
        let (Some(old), Some(new)) = (&changes[from].old, &changes[to].new) else { continue };
        if from == to {
            continue;
        }
        let basis = match compare_names(old, new) {
            Likeness::Same => Basis::PhysicalName,
            Likeness::CannotTell if !only_updates => Basis::Inputs,
            _ => continue,
        };
        let (old, new) = (Candidate::new(Half::Old, from, old), Candidate::new(Half::New, to, new));
        pairs.push(Pair { shifted: true, ..Pair::new(&old, &new, basis) });
    }
    pairs
}

/// What varies with the index is what changes in the instances that stay. Only that can tell them apart.
fn varying_properties<'d>(changes: &[Change], diffs: &'d [ChangeDiff<'_>], members: &[usize]) -> BTreeSet<&'d str> {
    let rows = members.iter().flat_map(|&index| &diffs[index].rows);
    let mut varying: BTreeSet<_> = rows.map(|row| row.path.root()).collect();
    for new in members.iter().filter_map(|&index| changes[index].new.as_deref()) {
        varying.retain(|key| is_comparable(new, key));
    }
    varying
}

fn is_comparable(new: &Resource, key: &str) -> bool {
    !new.inputs.get(key).is_some_and(Value::has_unknown) && new.is_configured(key) != Some(false)
}

fn hash_properties(resource: &Resource, keys: &BTreeSet<&str>) -> u64 {
    let fingerprint = Fingerprint::new(resource, OwnNames::Kept);
    combine_ordered(keys.iter().map(|key| fingerprint.of_property(key, resource.inputs.get(key), None)))
}
