//! Conditions on a resource's properties, such as `skipFinalSnapshot!=true finalSnapshotIdentifier=*`.

use super::table::spell;
use crate::sealed::model::{Resource, Value};

/// Stands for any value that is not empty.
const ANY: &str = "*";

pub(super) fn all_hold(cell: &str, resource: &Resource) -> bool {
    cell.split_whitespace().all(|condition| holds(condition, resource))
}

fn holds(condition: &str, resource: &Resource) -> bool {
    let Some((property, wanted)) = condition.split_once('=') else { return false };
    let negated = property.ends_with('!');
    match stored(resource, &spell(property.trim_end_matches('!'), &resource.kind)) {
        // Without the properties, "is not set" would be a guess.
        None => negated && (resource.inputs.is_known() || resource.outputs.is_known()),
        Some(Value::Secret(_) | Value::Unknown) if wanted != ANY => false,
        Some(value) => is_wanted(value, wanted) != negated,
    }
}

/// A provider deletes with what it last saw, so the output comes before the input.
fn stored<'a>(resource: &'a Resource, path: &str) -> Option<&'a Value> {
    match resource.outputs.lookup(path) {
        None | Some(Value::Null) => resource.inputs.lookup(path),
        output => output,
    }
}

fn is_wanted(value: &Value, wanted: &str) -> bool {
    if wanted == ANY {
        return !value.is_empty();
    }
    match value {
        Value::Bool(flag) => wanted.parse() == Ok(*flag),
        Value::Number(number) => wanted.parse::<i32>().ok().map(f64::from) == number.as_f64(),
        Value::Text(text) => text.eq_ignore_ascii_case(wanted),
        _ => false,
    }
}
