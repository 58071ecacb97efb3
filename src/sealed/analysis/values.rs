//! Small questions about property values.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use crate::sealed::model::{FileText, Map, Value};

/// The same in every run, and never shown or stored.
pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The properties of a map; none for any other value.
pub(super) fn properties(value: &Value) -> impl Iterator<Item = (&FileText, &Value)> {
    value.as_map().into_iter().flat_map(Map::properties)
}

/// What Terraform stores for an argument that was never set.
pub(super) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        _ => value.is_empty(),
    }
}

/// Unknown or secret, and so not to be compared.
pub(super) fn is_opaque(value: &Value) -> bool {
    matches!(value, Value::Unknown | Value::Secret(_))
}

/// A text, number or boolean as text.
pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.to_string()),
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Everything in `value`, at any depth, that is neither a list nor a map.
pub(super) fn leaves(value: &Value) -> Vec<&Value> {
    let mut leaves = Vec::new();
    collect_leaves(value, &mut leaves);
    leaves
}

fn collect_leaves<'a>(value: &'a Value, leaves: &mut Vec<&'a Value>) {
    match value {
        Value::List(items) => {
            for item in items {
                collect_leaves(item, leaves);
            }
        }
        Value::Map(map) => {
            for (_, member) in map.properties() {
                collect_leaves(member, leaves);
            }
        }
        leaf => leaves.push(leaf),
    }
}

/// The first answer that `find` gives for a text in `value`, at any depth.
pub(super) fn find_in_texts<T>(value: &Value, find: &impl Fn(&str) -> Option<T>) -> Option<T> {
    match value {
        Value::Text(text) => find(text),
        Value::List(items) => items.iter().find_map(|item| find_in_texts(item, find)),
        Value::Map(map) => map.properties().find_map(|(_, member)| find_in_texts(member, find)),
        _ => None,
    }
}

/// Whether `needle` is part of any text in `value`.
pub(super) fn mentions(value: &Value, needle: &str) -> bool {
    value.any(&mut |part| part.as_text().is_some_and(|text| text.contains(needle)))
}
