//! Tells which entries of a parent's list belong to which standalone child.

use foldhash::{HashMap, HashSet};

use super::objects::scalar;
use crate::analysis::diff::is_zero;
use crate::model::{Resource, Value};
use crate::sort::Sort;

/// Members that identify an entry outright.
const NAMES: [&str; 3] = ["id", "name", "key"];

/// Children, indexed by every value that they hold.
pub(crate) struct Lineup<'a> {
    children: Vec<&'a Resource>,
    holders: HashMap<String, HashSet<usize>>,
}

impl<'a> Lineup<'a> {
    pub(crate) fn new(children: &[&'a Resource]) -> Self {
        let mut holders: HashMap<_, HashSet<_>> = HashMap::default();
        for (place, child) in children.iter().enumerate() {
            let id = child.id.iter().map(|id| id.to_lowercase());
            for leaf in leaves(&child.inputs).into_iter().chain(leaves(&child.outputs)).chain(id) {
                holders.entry(leaf).or_default().insert(place);
            }
        }
        Self { children: children.to_vec(), holders }
    }

    /// The children that own any of these entries, in their own order.
    pub(crate) fn owners(&self, entries: &[&Value]) -> Vec<&'a Resource> {
        let mut places: Vec<_> = entries.iter().flat_map(|entry| self.places(entry)).collect();
        places.order();
        places.dedup();
        places.into_iter().filter_map(|place| self.children.get(place).copied()).collect()
    }

    pub(crate) fn owns(&self, entry: &Value) -> bool {
        !self.places(entry).is_empty()
    }

    /// A child spells its properties differently from an entry, so only values are compared: each member of the
    /// entry must have a value that the child has too.
    fn places(&self, entry: &Value) -> Vec<usize> {
        let name = NAMES
            .into_iter()
            .find_map(|key| entry.get(key).filter(|name| name.as_text().is_some() && !name.is_empty()));
        let members: Vec<_> = match (name, entry.as_map()) {
            (Some(name), _) => vec![name],
            (None, Some(map)) => {
                map.properties().filter(|(key, _)| **key != "description").map(|(_, value)| value).collect()
            }
            (None, None) => vec![entry],
        };
        let holders_of = |member: &Value| -> Option<Vec<&HashSet<usize>>> {
            let leaves = Some(leaves(member)).filter(|leaves| !leaves.is_empty())?;
            Some(leaves.iter().filter_map(|leaf| self.holders.get(leaf)).collect())
        };
        let members: Vec<_> = members.into_iter().filter_map(holders_of).collect();
        let rarest = members.iter().min_by_key(|sets| sets.iter().map(|set| set.len()).sum::<usize>());
        let candidates = rarest.into_iter().flatten().flat_map(|set| set.iter().copied());
        candidates.filter(|place| members.iter().all(|sets| sets.iter().any(|set| set.contains(place)))).collect()
    }
}

/// The entries of `before` that `after` lacks. A value that is no list is one entry, and a map of tags has one per tag.
pub(crate) fn lacking<'v>(before: Option<&'v Value>, after: Option<&Value>) -> Vec<&'v Value> {
    let kept: HashSet<_> = entries(after).into_iter().flat_map(marks).collect();
    entries(before).into_iter().filter(|entry| !marks(entry).any(|mark| kept.contains(&mark))).collect()
}

fn entries(value: Option<&Value>) -> Vec<&Value> {
    match value {
        Some(Value::List(items)) => items.iter().collect(),
        Some(Value::Map(map)) if map.properties().all(|(_, tag)| tag.as_text().is_some()) => {
            map.properties().map(|(_, tag)| tag).collect()
        }
        other => other.filter(|value| !is_zero(value)).into_iter().collect(),
    }
}

/// What makes two entries the same one: the name, or else all the values.
fn marks(entry: &Value) -> impl Iterator<Item = String> {
    let name = entry.get("name").and_then(Value::as_text).filter(|name| !name.is_empty());
    let mut values = leaves(entry);
    values.order();
    name.map(|name| ["name\n", name].concat()).into_iter().chain([values.join("\n")])
}

/// Every scalar below `value` that is set, in lower case.
fn leaves(value: &Value) -> Vec<String> {
    let mut leaves = Vec::new();
    value.any(&mut |part| {
        leaves.extend(scalar(part).filter(|_| !is_zero(part)).map(|text| text.to_lowercase()));
        false
    });
    leaves
}
