//! Tells which entries of a parent's list belong to which standalone child.

use foldhash::{HashMap, HashSet};

use crate::sealed::analysis::values::{is_zero, leaves, scalar};
use crate::sealed::model::{Resource, Value};

/// Members that identify an entry outright.
const NAMES: [&str; 3] = ["id", "name", "key"];

/// Children, indexed by every value that they hold.
pub(crate) struct Lineup<'a> {
    children: Vec<&'a Resource>,
    /// Positions in `children`.
    holders: HashMap<String, HashSet<usize>>,
}

impl<'a> Lineup<'a> {
    pub(crate) fn new(children: &[&'a Resource]) -> Self {
        let mut holders: HashMap<_, HashSet<_>> = HashMap::default();
        for (position, child) in children.iter().enumerate() {
            let id = child.id.as_ref().map(|id| id.to_lowercase());
            for value in set_values(&child.inputs).into_iter().chain(set_values(&child.outputs)).chain(id) {
                holders.entry(value).or_default().insert(position);
            }
        }
        Self { children: children.to_vec(), holders }
    }

    /// The children that own any of these entries, in their own order.
    pub(crate) fn owners(&self, entries: &[&Value]) -> Vec<&'a Resource> {
        let mut positions: Vec<_> = entries.iter().flat_map(|entry| self.owner_positions(entry)).collect();
        positions.sort();
        positions.dedup();
        positions.into_iter().map(|position| self.children[position]).collect()
    }

    pub(crate) fn owns(&self, entry: &Value) -> bool {
        !self.owner_positions(entry).is_empty()
    }

    /// A child spells its properties differently from an entry, so only values are compared: each member of the
    /// entry must have a value that the child has too.
    fn owner_positions(&self, entry: &Value) -> Vec<usize> {
        let mut members = Vec::new();
        for member in identifying_members(entry) {
            let values = set_values(member);
            if !values.is_empty() {
                members.push(MemberHolders(values.iter().filter_map(|value| self.holders.get(value)).collect()));
            }
        }
        let Some(rarest) = members.iter().min_by_key(|holders| holders.count()) else { return Vec::new() };
        rarest.positions().filter(|&position| members.iter().all(|holders| holders.include(position))).collect()
    }
}

/// For each value in one member of an entry, the children that have it.
struct MemberHolders<'a>(Vec<&'a HashSet<usize>>);

impl MemberHolders<'_> {
    fn count(&self) -> usize {
        self.0.iter().map(|holders| holders.len()).sum()
    }

    fn positions(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|holders| holders.iter().copied())
    }

    fn include(&self, position: usize) -> bool {
        self.0.iter().any(|holders| holders.contains(&position))
    }
}

/// The entry's name, or else all of it but its description.
fn identifying_members(entry: &Value) -> Vec<&Value> {
    let Some(map) = entry.as_map() else { return vec![entry] };
    for key in NAMES {
        if let Some(name @ Value::Text(text)) = map.get(key)
            && !text.is_empty()
        {
            return vec![name];
        }
    }
    map.properties().filter(|(key, _)| **key != "description").map(|(_, value)| value).collect()
}

/// The entries of `before` that `after` lacks. A value that is no list is one entry, and a map of tags has one per tag.
pub(crate) fn lacking<'v>(before: Option<&'v Value>, after: Option<&Value>) -> Vec<&'v Value> {
    let kept: HashSet<_> = entries(after).into_iter().flat_map(marks).collect();
    entries(before).into_iter().filter(|entry| !marks(entry).iter().any(|mark| kept.contains(mark))).collect()
}

fn entries(value: Option<&Value>) -> Vec<&Value> {
    match value {
        Some(Value::List(items)) => items.iter().collect(),
        Some(Value::Map(map)) if map.properties().all(|(_, tag)| tag.as_text().is_some()) => {
            map.properties().map(|(_, tag)| tag).collect()
        }
        Some(value) if !is_zero(value) => vec![value],
        _ => Vec::new(),
    }
}

/// What makes two entries the same one: all the values, or the name.
fn marks(entry: &Value) -> Vec<String> {
    let mut values = set_values(entry);
    values.sort();
    let mut marks = vec![values.join("\n")];
    if let Some(Value::Text(name)) = entry.get("name")
        && !name.is_empty()
    {
        marks.push(["name\n", name].concat());
    }
    marks
}

/// Every scalar in `value` that is set, in lower case.
fn set_values(value: &Value) -> Vec<String> {
    let set = leaves(value).into_iter().filter(|leaf| !is_zero(leaf));
    set.filter_map(scalar).map(|text| text.to_lowercase()).collect()
}
