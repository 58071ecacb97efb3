//! Finds resources that add to a set which another resource owns outright.

use foldhash::HashMap;

use super::children::lasting;
use super::objects::{Side, compare_places};
use crate::analysis::Facts;
use crate::catalog::{OwnedSet, owned_sets};
use crate::model::{Likeness, Path, Resource, Value};
use crate::sort::distinct;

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
    for resource in lasting(facts) {
        by_kind.entry(resource.kind.as_str()).or_default().push(resource);
    }
    let kinds = distinct(by_kind.keys().copied());
    let of_kind = |kind: &str| by_kind.get(kind).into_iter().flatten().copied();
    let wanted = |resource: &'a Resource| facts.inventory.after(&resource.address).unwrap_or(resource);
    let mut found = Vec::new();
    for (&kind, set) in kinds.iter().flat_map(|kind| owned_sets(kind).into_iter().map(move |set| (kind, set))) {
        let mut by_set: HashMap<_, Vec<_>> = HashMap::default();
        for sibling in kinds.iter().filter(|kind| set.has_sibling(kind)).flat_map(|kind| of_kind(kind)) {
            for key in set_keys(wanted(sibling), &set, |(_, path)| path) {
                by_set.entry(key).or_default().push(sibling);
            }
        }
        for owner in of_kind(kind) {
            let keys = set_keys(wanted(owner), &set, |(path, _)| path);
            let near = keys.iter().filter_map(|key| by_set.get(key)).flatten().copied();
            let near = near.filter(|sibling| {
                compare_places(&facts.inventory, owner, Side::Stored(sibling), None) == Likeness::Same
            });
            let siblings: Vec<_> = near.filter(|sibling| leaves_out(wanted(owner), wanted(sibling), &set)).collect();
            if !siblings.is_empty() {
                found.push(Rivalry { owner, property: Path::parse(set.lists.0.as_str()), siblings });
            }
        }
    }
    found
}

/// One key for each set that the resource addresses; none when a part is not known.
fn set_keys(resource: &Resource, set: &OwnedSet, side: impl Fn(&(String, String)) -> &String) -> Vec<String> {
    let mut keys = vec![String::new()];
    for value in set.same.iter().map(|paths| resource.inputs.lookup(side(paths)).unwrap_or(&Value::Null)) {
        let names: Vec<_> = value.items().iter().filter_map(Value::as_text).map(|name| name.to_string()).collect();
        let options = if names.is_empty() { vec![texts(value).join(" ")] } else { names };
        if value.has_unknown() {
            return Vec::new();
        }
        keys = keys.iter().flat_map(|key| options.iter().map(move |option| [key, "\n", option].concat())).collect();
    }
    let rest = resource.inputs.as_map().filter(|_| set.same_rest).into_iter().flat_map(|map| map.properties());
    let rest: Vec<_> = rest.filter(|(key, _)| !GRANT.contains(&key.as_str())).map(|(_, value)| value).collect();
    if rest.iter().any(|value| matches!(value, Value::Unknown | Value::Secret(_))) {
        return Vec::new();
    }
    let target = rest.into_iter().flat_map(texts).collect::<Vec<_>>().join("\n");
    keys.into_iter().map(|key| key + "\n" + &target).collect()
}

fn leaves_out(owner: &Resource, sibling: &Resource, set: &OwnedSet) -> bool {
    let list = owner.inputs.lookup(&set.lists.0).unwrap_or(&Value::Null);
    let is_hidden = list.any(&mut |value| matches!(value, Value::Unknown | Value::Secret(_)));
    let is_listed = |entry: &&str| match list {
        Value::Text(document) => document.contains(&["\"", entry, "\""].concat()),
        _ => texts(list).contains(entry),
    };
    !is_hidden && !sibling.inputs.lookup(&set.lists.1).map(texts).unwrap_or_default().iter().all(is_listed)
}

fn texts(value: &Value) -> Vec<&str> {
    let mut texts = Vec::new();
    value.any(&mut |part| {
        texts.extend(part.as_text().map(|text| text.as_str()).filter(|text| !text.is_empty()));
        false
    });
    texts
}
