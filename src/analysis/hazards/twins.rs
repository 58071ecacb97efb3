//! Entries of the state that own one and the same object.

use foldhash::{HashMap, HashSet};

use super::claims::{is_gone, objects};
use super::objects::{Side, compare, compare_places, family, name_key};
use crate::analysis::Facts;
use crate::catalog::{Duplicate, physical_name};
use crate::model::{Likeness, Resource, Value};

/// One id can recur in every region, account and parent. Beyond this many different objects, no more are tried.
const MAX_OBJECTS: usize = 64;
/// Outputs that no two objects share.
const UNIQUE_OUTPUTS: [&str; 5] = ["arn", "selfLink", "self_link", "metadata.uid", "metadata[0].uid"];
/// Ids that say which account and region they are in.
const QUALIFIED_IDS: [&str; 4] = ["arn:", "/subscriptions/", "projects/", "https://"];

/// Each group has two or more entries, leftovers included, in file order.
pub(crate) fn twins<'a>(facts: &Facts<'a>) -> Vec<Vec<&'a Resource>> {
    let leftovers = facts.hazards.removals.iter().map(|removal| removal.old).filter(|old| old.leftover);
    let entries = objects(facts).chain(leftovers);
    // An attachment's id is often random, so for types whose create takes over, the name says which object it is.
    let removed: HashSet<_> = facts.hazards.removals.iter().map(|removal| removal.old.kind.as_str()).collect();
    let mut kinds = HashMap::default();
    let mut places = HashMap::default();
    let mut buckets: Vec<Vec<&Resource>> = Vec::new();
    for entry in entries {
        let (family, known) =
            kinds.entry(&entry.kind).or_insert_with(|| (id_family(&entry.kind), physical_name(&entry.kind)));
        let by_name = known.as_ref().filter(|known| known.on_duplicate == Duplicate::TakesOver);
        let by_name = by_name.filter(|_| removed.contains(entry.kind.as_str()) && !is_qualified(entry));
        let key = by_name.and_then(|known| name_key(entry, known)).or_else(|| {
            let id = entry.id.as_ref()?;
            Some([family, "\n", &if id.starts_with('/') { id.to_lowercase() } else { id.to_string() }].concat())
        });
        if let Some(key) = key.filter(|_| known.as_ref().is_none_or(|known| known.is_object)) {
            let place = *places.entry(key).or_insert(buckets.len());
            match buckets.get_mut(place) {
                Some(bucket) => bucket.push(entry),
                None => buckets.push(vec![entry]),
            }
        }
    }
    buckets.into_iter().filter(|bucket| bucket.len() > 1).flat_map(|bucket| split(facts, bucket)).collect()
}

/// azure-native moves types between modules, and its ids say what they are.
fn id_family(kind: &str) -> String {
    let family = family(kind);
    match family.strip_prefix("azure-native:").and_then(|rest| rest.split_once(':')) {
        Some((_, name)) => ["azure-native:", name].concat(),
        None => family,
    }
}

fn split<'a>(facts: &Facts<'a>, bucket: Vec<&'a Resource>) -> impl Iterator<Item = Vec<&'a Resource>> + use<'a> {
    let mut groups: Vec<Vec<&Resource>> = Vec::new();
    for entry in bucket.into_iter().filter(|entry| entry.leftover || !is_gone(facts, entry)) {
        let has_room = groups.len() < MAX_OBJECTS;
        match groups.iter_mut().find(|group| group.first().is_some_and(|first| are_one(facts, first, entry))) {
            Some(group) => group.push(entry),
            None if has_room => groups.push(vec![entry]),
            None => break,
        }
    }
    groups.into_iter().filter(|group| group.len() > 1)
}

fn are_one<'a>(facts: &Facts<'a>, a: &'a Resource, b: &'a Resource) -> bool {
    let both = |path| a.outputs.lookup(path)?.as_text().zip(b.outputs.lookup(path)?.as_text());
    let unique = UNIQUE_OUTPUTS.into_iter().filter_map(both).find(|(first, _)| !first.is_empty());
    if unique.is_some_and(|(first, second)| first != second) {
        return false;
    }
    let known = physical_name(&a.kind);
    let is_anchored = unique.is_some() || is_qualified(a);
    let is_same_place = || compare_places(&facts.inventory, a, Side::Stored(b), known.as_ref()) == Likeness::Same;
    match compare(&facts.inventory, a, Side::Stored(b), known.as_ref()) {
        Some(Likeness::Different) => false,
        Some(likeness) => is_anchored || likeness == Likeness::Same,
        None if known.is_some() => is_anchored || is_same_place(),
        // Several entries of a type without a name can each manage one part of what their id names.
        None => {
            let is_alike = Value::compare(Some(&a.inputs), Some(&b.inputs)) == Likeness::Same;
            is_alike && (is_anchored || is_made_from_inputs(a) && is_same_place())
        }
    }
}

/// Otherwise the id may be a constant of the provider's.
fn is_made_from_inputs(entry: &Resource) -> bool {
    let id = entry.id.as_deref().unwrap_or_default();
    entry
        .inputs
        .as_map()
        .into_iter()
        .flat_map(|map| map.properties())
        .filter(|(key, _)| **key != "id")
        .any(|(_, value)| value.as_text().is_some_and(|text| text.len() > 2 && id.contains(text.as_str())))
}

fn is_qualified(entry: &Resource) -> bool {
    entry.id.as_ref().is_some_and(|id| QUALIFIED_IDS.iter().any(|start| id.starts_with(start)))
}
