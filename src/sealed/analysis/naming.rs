//! What a resource is called in the cloud, and whether the provider made that name up.

use std::ops::RangeInclusive;

use super::values::properties;
use crate::sealed::catalog::physical_name;
use crate::sealed::model::pulumi::{Token, is_defaulted};
use crate::sealed::model::{Likeness, Path, Resource, Role, Value};

/// Where most types that are in no table have their name.
const USUAL_NAME_PATHS: [&str; 3] = ["metadata.name", "metadata[0].name", "name"];
/// How many hexadecimal digits providers add to a logical name.
const RANDOM_SUFFIX_LENGTH: RangeInclusive<usize> = 7..=8;

/// The inputs that together name the object, main one first. For a type in no table this is a guess.
pub(crate) fn name_paths(resource: &Resource) -> Vec<String> {
    if resource.role != Role::Managed {
        return Vec::new();
    }
    if let Some(known) = physical_name(&resource.kind) {
        return known.parts.clone();
    }
    let usual = USUAL_NAME_PATHS.into_iter().find(|path| resource.inputs.lookup(path).is_some());
    match usual.or_else(|| input_named_after_type(resource)) {
        Some(path) => vec![path.to_owned()],
        None => Vec::new(),
    }
}

/// Native providers have `vaultName` for a `Vault`, and `accountName` for a `StorageAccount`.
fn input_named_after_type(resource: &Resource) -> Option<&str> {
    let folded = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let type_name = folded(Token::parse(&resource.kind).name);
    let names_the_type = |key: &str| {
        folded(key).strip_suffix("name").is_some_and(|noun| noun == "resource" || type_name.ends_with(noun))
    };
    let keys = properties(&resource.inputs).map(|(key, _)| key.as_str());
    keys.filter(|key| names_the_type(key)).max_by_key(|key| key.len())
}

/// The path of the name that the provider generated, which a replace or a new logical name makes afresh.
pub(crate) fn generated_name(resource: &Resource) -> Option<Path> {
    let logical = resource.urn()?.name;
    let inputs = &*resource.inputs;
    if let Some(metadata) = inputs.get("metadata")
        && inputs.get("apiVersion").is_some()
    {
        return generated_kubernetes_name(metadata);
    }
    for (key, value) in inputs.as_map()?.properties() {
        let looks_generated = value.as_text().is_some_and(|text| has_random_suffix(text, logical));
        if looks_generated && may_be_defaulted(inputs, key) {
            return Some(Path::key(key));
        }
    }
    marked_name(resource, logical)
}

/// Whether the provider says that it filled in this input, and has given it a random ending.
pub(crate) fn is_drawn_at_random(resource: &Resource, key: &str) -> bool {
    let name = resource.inputs.get(key).and_then(Value::as_text).filter(|_| is_defaulted(&resource.inputs, key));
    name.zip(resource.urn()).is_some_and(|(name, urn)| has_random_suffix(name, urn.name))
}

fn generated_kubernetes_name(metadata: &Value) -> Option<Path> {
    let is_generated = metadata.get("annotations")?.get("pulumi.com/autonamed")?.as_bool()?;
    if is_generated { Some(Path::parse("metadata.name")) } else { None }
}

/// Not every provider lists the inputs that it filled in.
fn may_be_defaulted(inputs: &Value, key: &str) -> bool {
    inputs.get("__defaults").is_none() || is_defaulted(inputs, key)
}

/// A stack can set its own naming pattern, and some types get a UUID. Then only the provider's marks tell.
fn marked_name(resource: &Resource, logical: &str) -> Option<Path> {
    let inputs = &*resource.inputs;
    let main = name_paths(resource).into_iter().next()?;
    let copies_logical_name = inputs.get(&main)?.as_text().is_some_and(|text| text == logical);
    let is_marked =
        is_defaulted(inputs, &main) || inputs.get("__createBeforeDelete").and_then(Value::as_bool) == Some(true);
    if is_marked && !copies_logical_name { Some(Path::key(main)) } else { None }
}

/// The logical name, perhaps a dash, and a few hexadecimal digits.
fn has_random_suffix(physical: &str, logical: &str) -> bool {
    let physical = physical.strip_suffix(".fifo").unwrap_or(physical);
    let Some((head, tail)) = physical.split_at_checked(logical.len()) else { return false };
    let suffix = tail.strip_prefix('-').unwrap_or(tail);
    head.eq_ignore_ascii_case(logical)
        && RANDOM_SUFFIX_LENGTH.contains(&suffix.len())
        && suffix.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The name that the user chose: the value at each of [`name_paths`]. `None` when it is generated, unknown or unset.
pub(crate) fn fixed_name(resource: &Resource) -> Option<Vec<(String, Option<&Value>)>> {
    let paths = name_paths(resource);
    let generated = generated_name(resource);
    if generated.is_some_and(|generated| paths.iter().any(|path| path == generated.as_str())) {
        return None;
    }
    let mut parts = Vec::new();
    for path in paths {
        let value = set_input(resource, &path);
        if value.is_some_and(Value::has_unknown) {
            return None;
        }
        parts.push((path, value));
    }
    if parts.iter().all(|(_, value)| value.is_none()) {
        return None;
    }
    Some(parts)
}

fn set_input<'a>(resource: &'a Resource, path: &str) -> Option<&'a Value> {
    resource.inputs.lookup(path).filter(|value| !value.is_empty())
}

/// Whether the name that `new` asks for is the one that `old` has. `CannotTell` when `new` has no fixed name.
pub(crate) fn compare_names(old: &Resource, new: &Resource) -> Likeness {
    if !old.inputs.is_known() {
        return Likeness::CannotTell;
    }
    let Some(parts) = fixed_name(new) else { return Likeness::CannotTell };
    let old_paths = if old.kind == new.kind { Vec::new() } else { name_paths(old) };
    let mut whole = Likeness::Same;
    for (position, (path, wanted)) in parts.iter().enumerate() {
        let mut held = set_input(old, old_paths.get(position).unwrap_or(path));
        if held.is_none() && wanted.is_some() {
            held = old.outputs.lookup(path);
        }
        match Value::compare(held, *wanted) {
            Likeness::Different => return Likeness::Different,
            Likeness::CannotTell => whole = Likeness::CannotTell,
            Likeness::Same => {}
        }
    }
    whole
}
