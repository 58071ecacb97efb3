//! Finds resources that add to a set which another resource owns outright.

use foldhash::HashMap;
use itertools::Itertools;

use super::holders::managed_after_run;
use super::places::{Counterpart, compare_places};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::values::{is_opaque, leaves, properties};
use crate::sealed::catalog::{OwnedSet, owned_sets};
use crate::sealed::model::{Likeness, Path, Resource, Value};

/// What an IAM resource grants, as against what it grants it on.
const GRANT: [&str; 8] = ["role", "member", "members", "policyData", "policy_data", "condition", "etag", "id"];

pub(crate) struct Rivalry<'a> {
    pub(crate) owner: &'a Resource,
    /// The owner's list.
    pub(crate) property: Path,
    /// Those whose entries it leaves out.
    pub(crate) siblings: Vec<&'a Resource>,
}

pub(crate) fn rivals<'a>(facts: &Facts<'a>) -> Vec<Rivalry<'a>> {
    let mut by_kind: HashMap<_, Vec<_>> = HashMap::default();
    for resource in managed_after_run(facts) {
        by_kind.entry(resource.kind.as_str()).or_default().push(resource);
    }
    let by_kind: Vec<_> = by_kind.into_iter().sorted_by_key(|(kind, _)| *kind).collect();
    let mut found = Vec::new();
    for (kind, owners) in &by_kind {
        for set in owned_sets(kind) {
            let siblings = by_kind.iter().filter(|(kind, _)| set.has_sibling(kind)).flat_map(|(_, siblings)| siblings);
            let siblings_by_key = index_siblings(facts, &set, siblings.copied());
            found.extend(owners.iter().filter_map(|owner| rivalry(facts, &set, owner, &siblings_by_key)));
        }
    }
    found
}

/// By the keys of the sets that they add to.
fn index_siblings<'a>(
    facts: &Facts<'a>,
    set: &OwnedSet,
    siblings: impl Iterator<Item = &'a Resource>,
) -> HashMap<String, Vec<&'a Resource>> {
    let mut by_key: HashMap<_, Vec<_>> = HashMap::default();
    for sibling in siblings {
        let paths = set.same.iter().map(|(_, sibling_path)| sibling_path);
        for key in set_keys(as_planned(facts, sibling), set, paths) {
            by_key.entry(key).or_default().push(sibling);
        }
    }
    by_key
}

fn rivalry<'a>(
    facts: &Facts<'a>,
    set: &OwnedSet,
    owner: &'a Resource,
    siblings_by_key: &HashMap<String, Vec<&'a Resource>>,
) -> Option<Rivalry<'a>> {
    let planned_owner = as_planned(facts, owner);
    let keys = set_keys(planned_owner, set, set.same.iter().map(|(owner_path, _)| owner_path));
    let mut siblings = Vec::new();
    for &sibling in keys.iter().filter_map(|key| siblings_by_key.get(key)).flatten() {
        let is_near = compare_places(&facts.inventory, owner, Counterpart::Stored(sibling), None) == Likeness::Same;
        if is_near && leaves_out(planned_owner, as_planned(facts, sibling), set) {
            siblings.push(sibling);
        }
    }
    if siblings.is_empty() {
        return None;
    }
    let (list_path, _) = &set.lists;
    Some(Rivalry { owner, property: Path::parse(list_path.as_str()), siblings })
}

fn as_planned<'a>(facts: &Facts<'a>, resource: &'a Resource) -> &'a Resource {
    facts.inventory.after(&resource.address).unwrap_or(resource)
}

/// One key for each set that the inputs at `paths` address; none when a part is not known.
fn set_keys<'p>(resource: &Resource, set: &OwnedSet, paths: impl Iterator<Item = &'p String>) -> Vec<String> {
    let mut keys = vec![String::new()];
    for path in paths {
        let value = resource.inputs.lookup(path).unwrap_or(&Value::Null);
        if value.has_unknown() {
            return Vec::new();
        }
        let names = set_names(value);
        keys = keys.iter().cartesian_product(&names).map(|(key, name)| format!("{key}\n{name}")).collect();
    }
    let target = if set.same_rest { grant_target(resource) } else { Some(String::new()) };
    let Some(target) = target else { return Vec::new() };
    keys.into_iter().map(|key| format!("{key}\n{target}")).collect()
}

/// A list of names addresses one set for each; any other value addresses one.
fn set_names(value: &Value) -> Vec<String> {
    let names: Vec<_> = value.items().iter().filter_map(Value::as_text).map(|name| name.to_string()).collect();
    if names.is_empty() { vec![texts(value).join(" ")] } else { names }
}

/// What an IAM resource grants something on. `None` when a part is not known.
fn grant_target(resource: &Resource) -> Option<String> {
    let mut parts = Vec::new();
    for (_, value) in properties(&resource.inputs).filter(|(key, _)| !GRANT.contains(&key.as_str())) {
        if is_opaque(value) {
            return None;
        }
        parts.extend(texts(value));
    }
    Some(parts.join("\n"))
}

fn leaves_out(owner: &Resource, sibling: &Resource, set: &OwnedSet) -> bool {
    let (list_path, entry_path) = &set.lists;
    let list = owner.inputs.lookup(list_path).unwrap_or(&Value::Null);
    if list.any(&mut is_opaque) {
        return false;
    }
    let Some(entries) = sibling.inputs.lookup(entry_path) else { return false };
    let is_listed = |entry: &str| match list {
        Value::Text(document) => document.contains(&format!("\"{entry}\"")),
        _ => texts(list).contains(&entry),
    };
    !texts(entries).into_iter().all(is_listed)
}

/// Every text in `value` that is not empty.
fn texts(value: &Value) -> Vec<&str> {
    let texts = leaves(value).into_iter().filter_map(Value::as_text);
    texts.map(|text| text.as_str()).filter(|text| !text.is_empty()).collect()
}
