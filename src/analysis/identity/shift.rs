//! Terraform instances that slid to another index because a list used with `count` gained or lost an item.

use foldhash::{HashMap, HashSet};

use super::fingerprint::{Fingerprint, hash};
use super::{Basis, Pair};
use crate::analysis::Diff;
use crate::analysis::naming::compare_names;
use crate::model::terraform::Address;
use crate::model::{Action, Change, Likeness, Resource, Value};
use crate::sort::{distinct, ordered};

pub(super) fn find<'a>(changes: &'a [Change], diffs: &[Diff<'a>]) -> Vec<Pair<'a>> {
    let mut blocks = HashMap::<_, Vec<usize>>::default();
    for (index, change) in changes.iter().enumerate() {
        let stays = change.old.as_ref().is_none_or(|old| old.address == change.address);
        let acts = matches!(change.action, Action::Create | Action::Update | Action::Replace | Action::Delete);
        for list in Address::parse(&change.address).filter(|_| stays && acts).iter().flat_map(counted_lists) {
            blocks.entry(list).or_default().push(index);
        }
    }
    // The outermost list comes first, and accounts for all that slides with it.
    let (mut olds, mut news) = (HashSet::default(), HashSet::default());
    let lists = ordered(blocks).into_iter().filter(|(_, block)| block.len() > 1);
    let pairs = lists.flat_map(|(_, block)| in_block(changes, diffs, &block));
    pairs
        .filter(|pair| !news.contains(&pair.new_index) && olds.insert(pair.old_index) && news.insert(pair.new_index))
        .collect()
}

/// For each `count` index in the address, be it a module's or the resource's: its depth, and the address without it.
fn counted_lists(address: &Address<'_>) -> Vec<(usize, String)> {
    let without_index = |depth: usize| {
        let mut list = address.clone();
        let key = std::mem::take(&mut list.modules.get_mut(depth).unwrap_or(&mut list.instance).key);
        (!key.is_empty() && !key.contains('"')).then(|| (depth, list.spell()))
    };
    (0..=address.modules.len()).filter_map(without_index).collect()
}

fn in_block<'a>(changes: &'a [Change], diffs: &[Diff<'a>], block: &[usize]) -> Vec<Pair<'a>> {
    let olds = block.iter().filter_map(|&index| Some((index, changes[index].old.as_deref()?)));
    let news = block.iter().filter_map(|&index| Some((index, changes[index].new.as_deref()?)));
    // What varies with the index is what changes in the instances that stay. Only that can tell them apart.
    let mut varying = distinct(block.iter().flat_map(|&index| &diffs[index].rows).map(|row| row.path.root()));
    varying.retain(|key| {
        let comparable = |new: &Resource| {
            !new.inputs.get(key).is_some_and(Value::has_unknown) && new.is_configured(key) != Some(false)
        };
        news.clone().all(|(_, new)| comparable(new))
    });
    let key = |resource: &Resource| {
        let print = Fingerprint::new(resource, None);
        varying.iter().fold(0, |sum, key| hash((sum, print.of_property(key, resource.inputs.get(key), None))))
    };
    let mut buckets = HashMap::<u64, (Vec<_>, Vec<_>)>::default();
    for old in olds.filter(|_| !varying.is_empty()) {
        buckets.entry(key(old.1)).or_default().0.push(old);
    }
    for new in news.clone() {
        buckets.entry(key(new.1)).or_default().1.push(new);
    }
    let sole = ordered(buckets).into_iter().filter_map(|(_, (olds, news))| match (&olds[..], &news[..]) {
        (&[old], &[new]) if old.0 != new.0 => Some((old, new, compare_names(old.1, new.1))),
        _ => None,
    });
    // Updates alone can look like a shift by chance, as when every instance's priority goes up by one.
    let only_updates = block.iter().all(|&index| changes[index].action == Action::Update);
    sole.filter(|(.., names)| *names == Likeness::Same || *names == Likeness::CannotTell && !only_updates)
        .map(|(old, new, names)| {
            let basis = if names == Likeness::Same { Basis::PhysicalName } else { Basis::Inputs };
            Pair { shifted: true, ..Pair::new(old, new, basis) }
        })
        .collect()
}
