//! What a resource is called in the cloud, and whether the provider made that name up.

use crate::catalog::physical_name;
use crate::model::pulumi::{Token, is_defaulted};
use crate::model::{Likeness, Path, Resource, Role, Value};

/// The inputs that together name the object, main one first. For a type in no table this is a guess.
pub(crate) fn name_paths(resource: &Resource) -> Vec<String> {
    if resource.role != Role::Managed {
        return Vec::new();
    }
    if let Some(known) = physical_name(&resource.kind) {
        return known.parts;
    }
    if let Some(path) =
        ["metadata.name", "metadata[0].name", "name"].into_iter().find(|path| resource.inputs.lookup(path).is_some())
    {
        return vec![path.to_owned()];
    }
    // Native providers name it after the type: `vaultName` for a `Vault`, `accountName` for a `StorageAccount`.
    let type_name = Token::parse(&resource.kind).name.replace('_', "").to_ascii_lowercase();
    let names_the_type = |key: &str| {
        let key = key.replace('_', "").to_ascii_lowercase();
        key.strip_suffix("name").is_some_and(|noun| noun == "resource" || type_name.ends_with(noun))
    };
    let keys = resource.inputs.as_map().into_iter().flat_map(|map| map.properties()).map(|(key, _)| key);
    keys.filter(|key| names_the_type(key)).max_by_key(|key| key.len()).map(|key| key.to_string()).into_iter().collect()
}

/// The path of the name that the provider generated, which a replace or a new logical name makes afresh.
pub(crate) fn generated_name(resource: &Resource) -> Option<Path> {
    let logical = resource.urn()?.name;
    let inputs = &*resource.inputs;
    if let Some(metadata) = inputs.get("metadata").filter(|_| inputs.get("apiVersion").is_some()) {
        let mark = metadata.get("annotations").and_then(|annotations| annotations.get("pulumi.com/autonamed"));
        return mark.and_then(Value::as_bool).unwrap_or(false).then(|| Path::parse("metadata.name"));
    }
    let texts = inputs.as_map()?.properties().filter_map(|(key, value)| Some((key, value.as_text()?)));
    let mut suffixed = texts.filter(|(_, text)| has_random_suffix(text, logical));
    if let Some((key, _)) = suffixed.find(|(key, _)| inputs.get("__defaults").is_none() || is_defaulted(inputs, key)) {
        return Some(Path::key(key));
    }
    // A stack can set its own naming pattern, and some types get a UUID. Then only the provider's marks tell.
    let main = name_paths(resource).into_iter().next()?;
    let copies_logical_name = inputs.get(&main)?.as_text().is_some_and(|text| text == logical);
    let marked =
        is_defaulted(inputs, &main) || inputs.get("__createBeforeDelete").and_then(Value::as_bool) == Some(true);
    (marked && !copies_logical_name).then(|| Path::key(main))
}

/// The logical name, perhaps a dash, and seven or eight hexadecimal digits.
fn has_random_suffix(physical: &str, logical: &str) -> bool {
    let physical = physical.strip_suffix(".fifo").unwrap_or(physical);
    let Some((head, tail)) = physical.split_at_checked(logical.len()) else { return false };
    let suffix = tail.strip_prefix('-').unwrap_or(tail);
    head.eq_ignore_ascii_case(logical)
        && (7..=8).contains(&suffix.len())
        && suffix.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The name that the user chose: the value at each of [`name_paths`]. `None` when it is generated, unknown or unset.
pub(crate) fn fixed_name(resource: &Resource) -> Option<Vec<(String, Option<&Value>)>> {
    let paths = name_paths(resource);
    let generated = generated_name(resource);
    if generated.is_some_and(|generated| paths.iter().any(|path| path == generated.as_str())) {
        return None;
    }
    let parts: Vec<_> = paths
        .into_iter()
        .map(|path| {
            let value = resource.inputs.lookup(&path).filter(|value| !value.is_empty());
            (path, value)
        })
        .collect();
    let mut values = parts.iter().filter_map(|(_, value)| *value).peekable();
    (values.peek().is_some() && !values.any(Value::has_unknown)).then_some(parts)
}

/// Whether the name that `new` asks for is the one that `old` has. `CannotTell` when `new` has no fixed name.
pub(crate) fn compare_names(old: &Resource, new: &Resource) -> Likeness {
    let Some(wanted) = fixed_name(new) else { return Likeness::CannotTell };
    let old_paths = if old.kind == new.kind { Vec::new() } else { name_paths(old) };
    let mut whole = Likeness::Same;
    for (position, (path, value)) in wanted.iter().enumerate() {
        let held = old.inputs.lookup(old_paths.get(position).unwrap_or(path)).filter(|value| !value.is_empty());
        let held = held.or_else(|| value.and(old.outputs.lookup(path)));
        match Value::compare(held, *value) {
            _ if !old.inputs.is_known() => return Likeness::CannotTell,
            Likeness::Different => return Likeness::Different,
            Likeness::CannotTell => whole = Likeness::CannotTell,
            Likeness::Same => {}
        }
    }
    whole
}
