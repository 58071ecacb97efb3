//! Entries of the state that own one and the same object.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};
use itertools::Itertools;

use super::holders::{is_gone, managed_entries};
use super::objects::{compare_objects, name_key};
use super::places::{Counterpart, compare_places};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::values::properties;
use crate::sealed::catalog::{Duplicate, Habit, PhysicalName, object_family, physical_name};
use crate::sealed::model::{Likeness, Resource, Value};

/// One id can recur in every region, account and parent. Beyond this many different objects, no more are tried.
const MAX_OBJECTS: usize = 64;
/// Shorter inputs turn up inside an id by chance.
const MIN_ID_PART_LENGTH: usize = 3;
/// Outputs that no two objects share.
const UNIQUE_OUTPUTS: [&str; 5] = ["arn", "selfLink", "self_link", "metadata.uid", "metadata[0].uid"];
/// Ids that say which account and region they are in.
const QUALIFIED_IDS: [&str; 4] = ["arn:", "/subscriptions/", "projects/", "https://"];

/// Each group has two or more entries, leftovers included, in file order.
pub(crate) fn twins<'a>(facts: &Facts<'a>) -> Vec<Vec<&'a Resource>> {
    let removals = &facts.hazards.removals;
    let leftovers = removals.iter().map(|removal| removal.old).filter(|old| old.leftover);
    let removed_kinds: HashSet<_> = removals.iter().map(|removal| removal.old.kind.as_str()).collect();
    let entries: Vec<_> = managed_entries(facts).chain(leftovers).collect();
    let mut keyers = HashMap::default();
    for entry in &entries {
        keyers.entry(&entry.kind).or_insert_with(|| ObjectKeyer::new(&entry.kind, &removed_kinds));
    }
    let mut first_with = HashMap::with_capacity(entries.len());
    let mut buckets = BTreeMap::new();
    for (position, &entry) in entries.iter().enumerate() {
        let Some(key) = keyers[&entry.kind].key(entry) else { continue };
        let first = *first_with.entry(key).or_insert(position);
        if first != position {
            buckets.entry(first).or_insert_with(|| vec![entries[first]]).push(entry);
        }
    }
    buckets.into_values().flat_map(|bucket| group_by_object(facts, bucket)).collect()
}

/// Gives the entries of one type a key that is equal for those that may be one object.
struct ObjectKeyer {
    family: String,
    known: Option<Arc<PhysicalName>>,
    /// Whether the run deletes any object of this type.
    has_removals: bool,
}

impl ObjectKeyer {
    fn new(kind: &str, removed_kinds: &HashSet<&str>) -> Self {
        Self { family: id_family(kind), known: physical_name(kind), has_removals: removed_kinds.contains(kind) }
    }

    /// A family, and what names the object in it.
    fn key<'a>(&'a self, entry: &'a Resource) -> Option<(&'a str, Cow<'a, str>)> {
        if let Some(known) = &self.known {
            if !known.is_object {
                return None;
            }
            // An attachment's id is often random, so for types whose create takes over, the name says which it is.
            let goes_by_name =
                known.on_duplicate == Duplicate::TakesOver && self.has_removals && !has_qualified_id(entry);
            if goes_by_name && let Some(key) = name_key(entry, known) {
                return Some((&self.family, key.into()));
            }
        }
        let id = entry.id.as_deref()?;
        // Azure's ids, which are paths, ignore case.
        Some((&self.family, if id.starts_with('/') { id.to_lowercase().into() } else { id.into() }))
    }
}

/// Without the module where the id says what the object is, since providers move types between modules.
fn id_family(kind: &str) -> String {
    let family = object_family(kind);
    match family.splitn(3, ':').collect_tuple() {
        Some((package, _module, name)) if Habit::TypeInId.is_of(kind) => [package, ":", name].concat(),
        _ => family,
    }
}

fn group_by_object<'a>(facts: &Facts<'a>, bucket: Vec<&'a Resource>) -> Vec<Vec<&'a Resource>> {
    let mut groups: Vec<Vec<&Resource>> = Vec::new();
    for entry in bucket.into_iter().filter(|entry| entry.leftover || !is_gone(facts, entry)) {
        if let Some(group) = groups.iter_mut().find(|group| are_one_object(facts, group[0], entry)) {
            group.push(entry);
        } else if groups.len() < MAX_OBJECTS {
            groups.push(vec![entry]);
        } else {
            break;
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

fn are_one_object<'a>(facts: &Facts<'a>, first: &'a Resource, second: &'a Resource) -> bool {
    let unique_output = compare_unique_outputs(first, second);
    if unique_output == Likeness::Different {
        return false;
    }
    let known = physical_name(&first.kind);
    // Then the two are in one account and region, whatever their providers say.
    let is_anchored = unique_output == Likeness::Same || has_qualified_id(first);
    let is_same_place =
        || compare_places(&facts.inventory, first, Counterpart::Stored(second), known.as_deref()) == Likeness::Same;
    match compare_objects(&facts.inventory, first, Counterpart::Stored(second), known.as_deref()) {
        Some(Likeness::Same) => true,
        Some(Likeness::Different) => false,
        Some(Likeness::CannotTell) => is_anchored,
        None if known.is_some() => is_anchored || is_same_place(),
        None => {
            // Several entries of a type without a name can each manage one part of what their id names.
            if Value::compare(Some(&first.inputs), Some(&second.inputs)) != Likeness::Same {
                return false;
            }
            is_anchored || (has_id_made_from_inputs(first) && is_same_place())
        }
    }
}

/// By the first of [`UNIQUE_OUTPUTS`] that both have.
fn compare_unique_outputs(first: &Resource, second: &Resource) -> Likeness {
    for path in UNIQUE_OUTPUTS {
        if let Some(Value::Text(first)) = first.outputs.lookup(path)
            && let Some(Value::Text(second)) = second.outputs.lookup(path)
            && !first.is_empty()
        {
            return if first == second { Likeness::Same } else { Likeness::Different };
        }
    }
    Likeness::CannotTell
}

/// Otherwise the id may be a constant of the provider's.
fn has_id_made_from_inputs(entry: &Resource) -> bool {
    let Some(id) = &entry.id else { return false };
    let others = properties(&entry.inputs).filter(|(key, _)| **key != "id");
    let mut texts = others.filter_map(|(_, value)| value.as_text());
    texts.any(|text| text.len() >= MIN_ID_PART_LENGTH && id.contains(text.as_str()))
}

fn has_qualified_id(entry: &Resource) -> bool {
    entry.id.as_ref().is_some_and(|id| QUALIFIED_IDS.iter().any(|start| id.starts_with(start)))
}
