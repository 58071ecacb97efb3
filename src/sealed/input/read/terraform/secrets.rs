//! Gathers the values that a file marks as sensitive, so that every copy of them can be masked.

use super::values::{is_marked, members};
use crate::sealed::model::Value;
use crate::sealed::secret::Gatherer;

/// `key` is the name that the value stands under, which tells a subscription id from a password.
pub(super) fn gather_marked(key: &str, value: &Value, mask: &Value, gatherer: &mut Gatherer) {
    match (value, mask) {
        (_, Value::Bool(true)) => gather_all(key, value, gatherer),
        (Value::List(items), Value::List(masks)) => {
            for (item, mask) in items.iter().zip(masks) {
                gather_marked(key, item, mask, gatherer);
            }
        }
        (Value::Map(map), Value::Map(masks)) => {
            for (key, mask) in masks.iter() {
                gather_marked(key, map.get(key).unwrap_or(&Value::Null), mask, gatherer);
            }
        }
        _ => {}
    }
}

pub(super) fn gather_all(key: &str, value: &Value, gatherer: &mut Gatherer) {
    gather_with(Gatherer::add_at, key, value, gatherer);
}

fn gather_with(add: fn(&mut Gatherer, &str, &str), key: &str, value: &Value, gatherer: &mut Gatherer) {
    match value {
        Value::Text(text) => add(gatherer, key, text),
        Value::Number(number) => add(gatherer, key, &number.to_string()),
        Value::List(items) => {
            for item in items {
                gather_with(add, key, item, gatherer);
            }
        }
        Value::Map(map) => {
            for (key, member) in map.iter() {
                gather_with(Gatherer::add_member, key, member, gatherer);
            }
        }
        _ => {}
    }
}

pub(super) fn is_sensitive(declaration: &Value) -> bool {
    declaration.get("sensitive").is_some_and(is_marked)
}

/// `outputs` maps each name to `{sensitive, value}`.
pub(super) fn gather_outputs(outputs: Option<&Value>, gatherer: &mut Gatherer) {
    for (name, output) in members(outputs).filter(|(_, output)| is_sensitive(output)) {
        gather_all(name, output.get("value").unwrap_or(&Value::Null), gatherer);
    }
}
