//! Conditions on a resource's properties, such as `skipFinalSnapshot!=true finalSnapshotIdentifier=*`.

use std::borrow::Cow;

use semver::Version;

use super::table::spell;
use crate::sealed::model::{Resource, Value, parse_version};

/// Stands for any value that is not empty.
const ANY: &str = "*";

/// `release` is that of the resource's Pulumi provider.
pub(super) fn all_hold(cell: &str, resource: &Resource, release: Option<&Version>) -> bool {
    cell.split_whitespace().all(|condition| match condition.strip_prefix("before:") {
        Some(arrival) => predates(arrival, resource, release),
        None => holds(condition, resource),
    })
}

/// No Terraform file names a release, but a state has every property that its provider knew.
fn predates(arrival: &str, resource: &Resource, release: Option<&Version>) -> bool {
    let (property, first) = arrival.split_once('@').unwrap_or((arrival, ""));
    if let Some((release, first)) = release.zip(parse_version(first)) {
        return *release < first;
    }
    let path = spell(property, &resource.kind);
    resource.property(&path).is_none()
}

fn holds(condition: &str, resource: &Resource) -> bool {
    let Some((property, wanted)) = condition.split_once('=') else { return false };
    let negated = property.ends_with('!');
    match stored(resource, &spell(property.trim_end_matches('!'), &resource.kind)).as_deref() {
        // Without the properties, "is not set" would be a guess.
        None => negated && (resource.inputs.is_known() || resource.outputs.is_known()),
        Some(Value::Secret(_) | Value::Unknown) if wanted != ANY => false,
        Some(value) => is_wanted(value, wanted) != negated,
    }
}

/// A provider deletes with what it last saw, so the output comes before the input.
fn stored<'a>(resource: &'a Resource, path: &str) -> Option<Cow<'a, Value>> {
    resource.outputs.peek(path).filter(|output| !matches!(**output, Value::Null)).or_else(|| resource.inputs.peek(path))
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
