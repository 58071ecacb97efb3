//! A state as it is stored, and as `state pull` prints it.

use std::collections::BTreeMap;

use super::reader::DocumentReader;
use super::secrets::{gather_marked, gather_outputs};
use super::wire::{Misshapen, StoredInstance, StoredResource, section};
use super::{entry, legacy, values};
use crate::sealed::input::recognise::TopLevel;
use crate::sealed::model::{Bag, FileText, Map, Resource, Value};

pub(super) fn resources(reader: &mut DocumentReader, document: &TopLevel) -> Result<Vec<Resource>, Misshapen> {
    gather_outputs(Some(&reader.parse(document.outputs)), reader.gatherer);
    let blocks: Vec<StoredResource> = section("resources", document.resources)?;
    let mut resources = Vec::new();
    for block in &blocks {
        for instance in block.instances.as_deref().unwrap_or_default() {
            resources.push(resource(reader, block, instance));
        }
    }
    Ok(resources)
}

fn resource(reader: &mut DocumentReader, block: &StoredResource, instance: &StoredInstance) -> Resource {
    let address = entry::address(&block.module, &block.mode, &block.kind, &block.name, instance.index_key);
    let kind = reader.text.share(&block.kind);
    let stored = StoredAttributes {
        json: reader.share(instance.attributes.or(instance.attributes_flat)),
        sensitive_paths: reader.share(instance.sensitive_attributes).filter(|paths| paths.contains('{')),
        is_flattened: instance.attributes.is_none(),
    };
    let mut id = stored.json.as_ref().and_then(values::id_of);
    if stored.sensitive_paths.is_some() {
        let attributes = stored.parse();
        let mask = stored.mask(&attributes);
        gather_marked("", &attributes, &mask, reader.gatherer);
        if mask.get("id").is_some() {
            id = None;
        }
    }
    let attributes = stored.into_bag(kind.clone());
    Resource {
        id,
        provider: reader.provider(block.provider.as_deref()),
        dependencies: reader.share_all(instance.dependencies.as_deref()),
        tainted: &*instance.status == "tainted",
        leftover: instance.deposed.is_some(),
        ..entry::resource(address, kind, &block.mode, attributes)
    }
}

struct StoredAttributes {
    json: Option<FileText>,
    /// `None` when the list has no step.
    sensitive_paths: Option<FileText>,
    is_flattened: bool,
}

impl StoredAttributes {
    fn parse(&self) -> Value {
        let attributes = self.json.as_ref().and_then(|json| Value::from_json_with(json, unwrap_dynamic));
        let attributes = attributes.unwrap_or_default();
        if self.is_flattened { legacy::unflatten(&attributes) } else { attributes }
    }

    /// The sensitive paths, as a mask shaped like the attributes.
    fn mask(&self, attributes: &Value) -> Value {
        let paths = values::parse(self.sensitive_paths.as_ref());
        mask_of(attributes, paths.items().iter().map(Value::items).collect())
    }

    fn into_bag(self, kind: FileText) -> Bag {
        if self.json.is_none() {
            return Bag::default();
        }
        Bag::lazy(move || {
            let attributes = self.parse();
            let mask = self.mask(&attributes);
            values::hide(attributes, &[mask], &kind)
        })
    }
}

/// An attribute of dynamic type is stored as `{"value": …, "type": …}`, with the keys in that order.
/// A block with members of those names, such as a DNS record, has them in alphabetical order.
fn unwrap_dynamic(value: Value) -> Value {
    match value {
        Value::Map(map) if is_wrapper(&map) => map.cloned_members().last().map(|(_, inner)| inner).unwrap_or_default(),
        value => value,
    }
}

fn is_wrapper(map: &Map) -> bool {
    let mut keys = map.iter().map(|(key, _)| key);
    let (Some(type_key), Some(value_key), None) = (keys.next(), keys.next(), keys.next()) else { return false };
    // A map sorts its keys, but each still points into the file.
    let value_was_written_first = value_key.as_ptr() < type_key.as_ptr();
    type_key == "type" && value_key == "value" && value_was_written_first
}

/// A list of steps, each `{"type": "get_attr" | "index", "value": …}`.
type Steps<'a> = &'a [Value];

fn mask_of(value: &Value, paths: Vec<Steps<'_>>) -> Value {
    const HIDE_ALL: Value = Value::Bool(true);
    if paths.iter().any(|path| path.is_empty()) {
        return HIDE_ALL;
    }
    let mut by_first_step: BTreeMap<Option<FileText>, Vec<Steps<'_>>> = BTreeMap::new();
    for path in paths {
        by_first_step.entry(step_name(&path[0])).or_default().push(&path[1..]);
    }
    match value {
        Value::Map(map) => {
            let mut masks = Vec::new();
            for (step, rest) in by_first_step {
                if let Some(key) = step
                    && let Some(member) = map.get(&key)
                {
                    masks.push((key, mask_of(member, rest)));
                }
            }
            Value::Map(masks.into_iter().collect())
        }
        Value::List(items) => {
            let mut masks = vec![Value::Null; items.len()];
            for (step, rest) in by_first_step {
                match step.and_then(|step| step.parse::<usize>().ok()) {
                    Some(at) if at < items.len() => masks[at] = mask_of(&items[at], rest),
                    // A step into a set is the element itself, not a position.
                    _ => return HIDE_ALL,
                }
            }
            Value::List(masks)
        }
        _ => Value::Bool(!by_first_step.is_empty()),
    }
}

fn step_name(step: &Value) -> Option<FileText> {
    let name = step.get("value")?;
    match name.get("value").unwrap_or(name) {
        Value::Text(key) => Some(key.clone()),
        Value::Number(index) => Some(index.to_string().into()),
        _ => None,
    }
}
