//! Whether two resources stand for one object in the cloud.

use crate::analysis::Inventory;
use crate::analysis::diff::is_zero;
use crate::analysis::inventory::provider_urn;
use crate::analysis::naming::name_paths;
use crate::catalog::{PhysicalName, type_key};
use crate::model::pulumi::Urn;
use crate::model::{FileText, Likeness, Resource, Value};

/// Parts of a scope that a resource can leave to its provider.
const INHERITED: [&str; 3] = ["project", "region", "zone"];
/// Provider settings that name the account or cluster.
const ACCOUNTS: [&str; 5] = ["subscriptionId", "tenantId", "accountId", "context", "clusterIdentifier"];
/// Provider settings that may lead to another account or cluster, or be another way into the same one.
const ACCESS: [&str; 9] = [
    "profile",
    "assumeRole",
    "assumeRoles",
    "accessKey",
    "allowedAccountIds",
    "kubeconfig",
    "cluster",
    "host",
    "namespace",
];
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

/// A resource as the state has it, or as the run would create it.
#[derive(Clone, Copy)]
pub(super) enum Side<'a> {
    Stored(&'a Resource),
    Planned(&'a Resource),
}

impl<'a> Side<'a> {
    fn resource(self) -> &'a Resource {
        match self {
            Self::Stored(resource) | Self::Planned(resource) => resource,
        }
    }

    fn setting(self, inventory: &Inventory<'a>, key: &str) -> Option<&'a FileText> {
        match self {
            Self::Stored(resource) => inventory.setting_before(resource, key),
            Self::Planned(resource) => inventory.setting_after(resource, key),
        }
    }

    fn provider(self, inventory: &Inventory<'a>) -> Option<&'a Resource> {
        match self {
            Self::Stored(resource) => inventory.provider_before(resource),
            Self::Planned(resource) => inventory.provider_after(resource),
        }
    }
}

/// One text for all spellings of a type, and for the twins that providers keep under two names.
pub(super) fn family(kind: &str) -> String {
    let key = type_key(kind).replace("aws:alb:", "aws:lb:").replace("aws_alb", "aws_lb");
    if key.starts_with("aws:s3:") { key.trim_end_matches("v2").to_owned() } else { key }
}

/// Equal for resources that may be one object. `None` when a part of the name or its scope is not known.
pub(super) fn name_key(resource: &Resource, known: &PhysicalName) -> Option<String> {
    let own_scope = known.scope.iter().filter(|path| !INHERITED.contains(&path.as_str()));
    let parts: Vec<_> = known.parts.iter().map(|path| spelled(resource, path)).collect::<Option<_>>()?;
    let scope: Vec<_> = own_scope.map(|path| spelled_scope(resource, path)).collect::<Option<_>>()?;
    let is_named = parts.iter().any(|part| !part.is_empty());
    is_named.then(|| [family(&resource.kind), parts.join("\n"), scope.join("\n")].join("\n"))
}

/// Whether `other` has the name of `stored`, in the same place. `None` when the files do not show both names.
pub(super) fn compare<'a>(
    inventory: &Inventory<'a>,
    stored: &'a Resource,
    other: Side<'a>,
    known: Option<&PhysicalName>,
) -> Option<Likeness> {
    let resource = other.resource();
    let parts = name_paths(resource);
    let guessed = if known.is_none() { guessed_scope(resource) } else { Vec::new() };
    let scope = known.map_or(&guessed, |known| &known.scope).iter().filter(|path| !INHERITED.contains(&path.as_str()));
    let names = parts.iter().map(|path| (path, spelled(stored, path), spelled(resource, path)));
    let scopes = scope.map(|path| (path, spelled_scope(stored, path), spelled_scope(resource, path)));
    let mut is_named = false;
    for (position, (path, held, wanted)) in names.chain(scopes).enumerate() {
        // Terraform fills in an omitted part of a scope just as it did last time.
        if position > 0 && wanted.is_none() && resource.is_configured(path) == Some(false) {
            continue;
        }
        let (held, wanted) = (held?, wanted?);
        if held != wanted {
            return Some(Likeness::Different);
        }
        is_named |= position < parts.len() && !wanted.is_empty();
    }
    is_named.then(|| compare_places(inventory, stored, other, known))
}

/// Whether both are in the same account, project and, where it matters, region.
pub(super) fn compare_places<'a>(
    inventory: &Inventory<'a>,
    stored: &'a Resource,
    other: Side<'a>,
    known: Option<&PhysicalName>,
) -> Likeness {
    if known.is_some_and(|known| known.global) {
        return Likeness::Same;
    }
    let stored = Side::Stored(stored);
    let matters = |key: &&str| {
        known.is_none_or(|known| known.scope.iter().any(|path| path == key) || known.regional && *key == "region")
    };
    let mut open = Vec::new();
    for key in INHERITED.into_iter().filter(matters) {
        let place =
            |side: Side<'a>| side.resource().property(key).and_then(Value::as_text).or(side.setting(inventory, key));
        match (place(stored), place(other)) {
            (Some(a), Some(b)) if last_segment(a) != last_segment(b) => return Likeness::Different,
            (Some(_), Some(_)) => {}
            _ => open.push(key),
        }
    }
    compare_providers(inventory, stored, other, &open)
}

/// `open` are the places that the resources themselves left unsettled.
fn compare_providers<'a>(inventory: &Inventory<'a>, a: Side<'a>, b: Side<'a>, open: &[&str]) -> Likeness {
    if let Some((a, b)) = a.resource().terraform().zip(b.resource().terraform()) {
        let differ = a.provider_config.as_ref().zip(b.provider_config.as_ref()).is_some_and(|(a, b)| a != b);
        return if differ { Likeness::CannotTell } else { Likeness::Same };
    }
    let differs = |key| a.setting(inventory, key).zip(b.setting(inventory, key)).is_some_and(|(a, b)| a != b);
    if ACCOUNTS.into_iter().any(differs) {
        return Likeness::Different;
    }
    let is_default = |urn| Urn::parse(urn).is_some_and(|urn| urn.is_default_provider());
    let (Some(first), Some(second)) = (provider_urn(a.resource()), provider_urn(b.resource())) else {
        return Likeness::Same;
    };
    let is_untouched = first == second && inventory.change(first).is_none();
    if is_untouched || is_default(first) && is_default(second) {
        return if ACCESS.into_iter().any(differs) { Likeness::CannotTell } else { Likeness::Same };
    }
    let Some((first, second)) = a.provider(inventory).zip(b.provider(inventory)) else { return Likeness::CannotTell };
    let is_equal = |key: &&str| Value::compare(first.inputs.get(key), second.inputs.get(key)) == Likeness::Same;
    if ACCESS.iter().chain(&ACCOUNTS).chain(open).all(is_equal) { Likeness::Same } else { Likeness::CannotTell }
}

fn guessed_scope(resource: &Resource) -> Vec<String> {
    let properties = resource.inputs.as_map().into_iter().flat_map(|map| map.properties());
    let is_container = |key: &FileText| {
        let last_word =
            key.rfind(|letter: char| letter == '_' || letter.is_ascii_uppercase()).and_then(|at| key.get(at..));
        let last_word = last_word.unwrap_or(key).trim_start_matches('_').to_ascii_lowercase();
        CONTAINERS.contains(&last_word.as_str()) && resource.is_configured(key) != Some(false)
    };
    let scalars = properties.filter(|(_, value)| matches!(value, Value::Text(_) | Value::Unknown));
    scalars.filter(|(key, _)| is_container(key)).map(|(key, _)| key.to_string()).collect()
}

/// The input at `path` as text, which is empty when it is unset. `None` when it is not known.
fn spelled(resource: &Resource, path: &str) -> Option<String> {
    match resource.inputs.is_known().then(|| resource.inputs.lookup(path))? {
        None => Some(String::new()),
        Some(value) if is_zero(value) => Some(String::new()),
        Some(Value::Text(text)) if resource.kind.starts_with("azure") => Some(text.to_lowercase()),
        Some(value) => scalar(value),
    }
}

/// An omitted namespace or event bus is the one called `default`.
fn spelled_scope(resource: &Resource, path: &str) -> Option<String> {
    spelled(resource, path).map(|text| if text == "default" { String::new() } else { text })
}

pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.to_string()),
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Google reports a region or project as a URL that ends in its name.
fn last_segment(text: &str) -> &str {
    text.rsplit('/').next().unwrap_or(text)
}
