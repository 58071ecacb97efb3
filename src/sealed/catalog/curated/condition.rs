//! Conditions on a resource's properties, such as `skipFinalSnapshot!=true finalSnapshotIdentifier=*`.

use super::table::spell;
use crate::sealed::model::{Resource, Value};

pub(super) fn all_hold(cell: &str, resource: &Resource) -> bool {
    cell.split_whitespace().all(|condition| {
        let Some((property, wanted)) = condition.split_once('=') else { return false };
        let negated = property.ends_with('!');
        let value = stored(resource, &spell(property.trim_end_matches('!'), &resource.kind));
        match value {
            // Without the properties, "is not set" would be a guess.
            None => negated && (resource.inputs.is_known() || resource.outputs.is_known()),
            Some(Value::Secret(_) | Value::Unknown) if wanted != "*" => false,
            Some(value) => is(value, wanted) != negated,
        }
    })
}

/// A provider deletes with what it last saw, so the output comes before the input.
fn stored<'a>(resource: &'a Resource, path: &str) -> Option<&'a Value> {
    resource.outputs.lookup(path).filter(|value| !matches!(value, Value::Null)).or_else(|| resource.inputs.lookup(path))
}

fn is(value: &Value, wanted: &str) -> bool {
    match value {
        _ if wanted == "*" => !value.is_empty(),
        Value::Bool(flag) => wanted.parse() == Ok(*flag),
        Value::Number(number) => wanted.parse::<i32>().ok().map(f64::from) == number.as_f64(),
        Value::Text(text) => text.eq_ignore_ascii_case(wanted),
        _ => false,
    }
}
