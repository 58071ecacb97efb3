//! The state of Terraform 0.11 and older, whose attributes are flattened to strings.

use super::entry;
use super::state::Reader;
use super::values::{gather_outputs, members};
use super::wire::Raw;
use crate::model::{Bag, FileText, Resource, Value};
use crate::sort::Sort;

/// Below this depth, the rest of a flattened key stays one key.
const MAX_DEPTH: usize = 32;

pub(super) fn resources(reader: &mut Reader, modules: Raw<'_>) -> Vec<Resource> {
    let mut resources = Vec::new();
    for module in reader.parse(modules).items() {
        gather_outputs(module.get("outputs"), reader.gatherer);
        let path = texts(module.get("path")).skip(1);
        let prefix: String = path.flat_map(|name| ["module.", name, "."]).collect();
        for (name, stored) in members(module.get("resources")) {
            let Some(mut block) = entry::resource_at(&address(&prefix, name)) else { continue };
            let provider = stored.get("provider").and_then(Value::as_text).map(FileText::as_str);
            block.provider = reader.providers.name(name, provider.filter(|provider| !provider.is_empty()));
            let dependencies = texts(stored.get("depends_on"));
            block.dependencies = dependencies.map(|other| address(&prefix, other.trim_end_matches(".*"))).collect();
            let deposed = stored.get("deposed").map(Value::items).unwrap_or_default();
            resources.extend(stored.get("primary").map(|primary| instance(&block, primary, false)));
            resources.extend(deposed.iter().map(|old| instance(&block, old, true)));
        }
    }
    resources
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.into_iter().flat_map(Value::items).filter_map(Value::as_text).map(FileText::as_str)
}

/// `aws_instance.web.1` is today's `aws_instance.web[1]`.
fn address(prefix: &str, name: &str) -> FileText {
    match name.rsplit_once('.').filter(|(_, index)| index.parse::<u64>().is_ok()) {
        Some((block, index)) => [prefix, block, "[", index, "]"].concat().into(),
        None => [prefix, name].concat().into(),
    }
}

fn instance(block: &Resource, stored: &Value, leftover: bool) -> Resource {
    let flat = stored.get("attributes").cloned().unwrap_or_default();
    let attributes = Bag::lazy(move || unflatten(&flat));
    Resource {
        id: stored.get("id").and_then(Value::as_text).filter(|id| !id.is_empty()).cloned(),
        inputs: attributes.clone(),
        outputs: attributes,
        tainted: stored.get("tainted").and_then(Value::as_bool) == Some(true),
        leftover,
        ..block.clone()
    }
}

/// `a.#` says that `a` is a list or set, and `a.%` that it is a map, whose keys may hold dots.
pub(super) fn unflatten(flat: &Value) -> Value {
    nest(members(Some(flat)).map(|(key, value)| (key.as_str(), value)).collect(), 0)
}

fn nest(mut flat: Vec<(&str, &Value)>, depth: usize) -> Value {
    let has = |marker| flat.iter().any(|(key, _)| *key == marker);
    let (is_list, is_map) = (has("#"), has("%"));
    flat.retain(|(key, _)| !matches!(*key, "#" | "%"));
    if is_map || depth > MAX_DEPTH {
        return Value::Map(flat.into_iter().map(|(key, value)| (key.into(), value.clone())).collect());
    }
    let head = |key: &str| key.split('.').next().unwrap_or_default().to_owned();
    flat.order_by_key(|(key, _)| (head(key).len(), head(key)));
    let nested = flat.chunk_by(|a, b| head(a.0) == head(b.0)).filter_map(|group| {
        let (key, value) = group.first()?;
        let below: Vec<_> = group.iter().filter_map(|(key, value)| Some((key.split_once('.')?.1, *value))).collect();
        Some((head(key).into(), if below.is_empty() { (*value).clone() } else { nest(below, depth + 1) }))
    });
    if is_list { Value::List(nested.map(|(_, item)| item).collect()) } else { Value::Map(nested.collect()) }
}
