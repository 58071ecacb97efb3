//! Whether two resources stand for one object in the cloud.

use super::places::{Counterpart, INHERITED, compare_places};
use crate::sealed::analysis::Inventory;
use crate::sealed::analysis::naming::name_paths;
use crate::sealed::analysis::values::{is_zero, properties, scalar};
use crate::sealed::catalog::{Habit, PhysicalName, object_family};
use crate::sealed::model::{Likeness, Resource, Value};

/// What the container of an object is commonly called, for types in no table.
const CONTAINERS: [&str; 17] = [
    "id",
    "arn",
    "name",
    "uri",
    "url",
    "namespace",
    "parent",
    "location",
    "cluster",
    "bucket",
    "instance",
    "database",
    "schema",
    "repository",
    "scope",
    "server",
    "type",
];

/// Equal for resources that may be one object. `None` when a part of the name or its scope is not known.
pub(super) fn name_key(resource: &Resource, known: &PhysicalName) -> Option<String> {
    let parts: Vec<_> = known.parts.iter().map(|path| spelled(resource, path)).collect::<Option<_>>()?;
    let scope: Vec<_> = own_scope(&known.scope).map(|path| spelled_scope(resource, path)).collect::<Option<_>>()?;
    if parts.iter().all(String::is_empty) {
        return None;
    }
    Some([object_family(&resource.kind), parts.join("\n"), scope.join("\n")].join("\n"))
}

/// Whether `other` has the name of `stored`, in the same place. `None` when the files do not show both names.
pub(super) fn compare_objects<'a>(
    inventory: &Inventory<'a>,
    stored: &'a Resource,
    other: Counterpart<'a>,
    known: Option<&PhysicalName>,
) -> Option<Likeness> {
    let resource = other.resource();
    // Terraform fills in an omitted part just as it did last time.
    let is_filled_in = |path: &str| resource.is_configured(path) == Some(false) && spelled(resource, path).is_none();
    let mut is_named = false;
    let parts = name_paths(resource);
    for (position, path) in parts.iter().enumerate() {
        let is_main_name = position == 0;
        if !is_main_name && is_filled_in(path) {
            continue;
        }
        let wanted = spelled(resource, path)?;
        if spelled(stored, path)? != wanted {
            return Some(Likeness::Different);
        }
        is_named |= !wanted.is_empty();
    }
    let scope = match known {
        Some(known) => &known.scope,
        None => &guessed_scope(resource),
    };
    for (position, path) in own_scope(scope).enumerate() {
        let stands_for_name = parts.is_empty() && position == 0;
        if !stands_for_name && is_filled_in(path) {
            continue;
        }
        if spelled_scope(stored, path)? != spelled_scope(resource, path)? {
            return Some(Likeness::Different);
        }
    }
    if !is_named {
        return None;
    }
    Some(compare_places(inventory, stored, other, known))
}

/// Without the parts that a resource can leave to its provider.
pub(super) fn own_scope(scope: &[String]) -> impl Iterator<Item = &str> {
    scope.iter().map(String::as_str).filter(|path| !INHERITED.contains(path))
}

fn guessed_scope(resource: &Resource) -> Vec<String> {
    let mut scope = Vec::new();
    for (key, value) in properties(&resource.inputs) {
        if matches!(value, Value::Text(_) | Value::Unknown)
            && CONTAINERS.contains(&last_word(key).to_ascii_lowercase().as_str())
            && resource.is_configured(key) != Some(false)
        {
            scope.push(key.to_string());
        }
    }
    scope
}

/// Of a key in snake case or in camel case.
fn last_word(key: &str) -> &str {
    let start = key.rfind(|letter: char| letter == '_' || letter.is_ascii_uppercase()).unwrap_or(0);
    key[start..].trim_start_matches('_')
}

/// The input at `path` as text, which is empty when it is unset. `None` when it is not known.
fn spelled(resource: &Resource, path: &str) -> Option<String> {
    if !resource.inputs.is_known() {
        return None;
    }
    match resource.inputs.peek(path).as_deref() {
        None => Some(String::new()),
        Some(value) if is_zero(value) => Some(String::new()),
        Some(Value::Text(text)) if Habit::AnyCase.is_of(&resource.kind) => Some(text.to_lowercase()),
        Some(value) => scalar(value),
    }
}

/// An omitted namespace or event bus is the one called `default`.
pub(super) fn spelled_scope(resource: &Resource, path: &str) -> Option<String> {
    spelled(resource, path).map(|text| if text == "default" { String::new() } else { text })
}
