//! Hashes inputs so that equal ones fall into one bucket. A hash is never shown or stored.

use std::hash::Hash;

use super::candidate::Place;
use crate::sealed::analysis::naming::generated_name;
use crate::sealed::analysis::values::{hash, is_opaque, is_zero, properties};
use crate::sealed::model::pulumi::is_defaulted;
use crate::sealed::model::{EngineFacts, Resource, Value};

/// Shorter names turn up inside values by chance.
const MIN_NAME_LENGTH: usize = 3;
/// Stands for a value that says nothing.
const NOTHING: u64 = 0;
/// Stands for a value that is unknown or secret.
const BLIND_SPOT: u64 = 1;

pub(super) fn combine_ordered(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(NOTHING, |combined, next| hash((combined, next)))
}

pub(super) fn combine_unordered(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(NOTHING, u64::wrapping_add)
}

/// Ties the hash of a member to its key, unless it says nothing.
fn keyed(key: impl Hash, member: u64) -> u64 {
    if member == NOTHING { NOTHING } else { hash((key, member)) }
}

pub(super) fn is_unset(resource: &Resource, value: &Value) -> bool {
    match resource.engine {
        EngineFacts::Pulumi(_) => value.is_empty(),
        EngineFacts::Terraform(_) => is_zero(value),
    }
}

/// Where a value cannot be compared. Equal for two values that are unknown or secret in the same places.
pub(super) fn blind_spots(value: &Value) -> u64 {
    match value {
        Value::Unknown | Value::Secret(_) => BLIND_SPOT,
        Value::List(items) => {
            combine_unordered((0_u64..).zip(items).map(|(index, item)| keyed(index, blind_spots(item))))
        }
        Value::Map(map) => {
            combine_unordered(map.properties().map(|(key, member)| keyed(hash(key), blind_spots(member))))
        }
        _ => NOTHING,
    }
}

/// What becomes of a resource's logical name, and its parent's, where a value spells them out.
#[derive(Clone, Copy)]
pub(super) enum OwnNames {
    Kept,
    /// Values that differ only by these names hash alike.
    Blanked,
}

pub(super) struct Fingerprint<'a> {
    resource: &'a Resource,
    blanked_names: [&'a str; 2],
    generated_name: Option<&'a str>,
}

impl<'a> Fingerprint<'a> {
    pub(super) fn new(resource: &'a Resource, names: OwnNames) -> Self {
        let blanked_names = match names {
            OwnNames::Kept => ["", ""],
            OwnNames::Blanked => {
                let place = Place::of(resource);
                [place.name, place.parent_name()]
            }
        };
        let generated_name =
            generated_name(resource).and_then(|path| Some(resource.inputs.at(&path)?.as_text()?.as_str()));
        Self { resource, blanked_names, generated_name }
    }

    /// Of all chosen inputs, leaving out the places where `template` is unknown or secret.
    pub(super) fn of_inputs(&self, template: &Value) -> u64 {
        self.of(&self.resource.inputs, Some(template))
    }

    /// One for each input, and for each member of an input that is a map.
    pub(super) fn of_each_input(&self) -> Vec<u64> {
        let mut hashes = Vec::new();
        for (key, value) in properties(&self.resource.inputs) {
            hashes.push(self.of_property(key, Some(value), None));
            hashes.extend(
                properties(value).map(|(inner, member)| keyed(key, self.of_property(inner, Some(member), None))),
            );
        }
        hashes.retain(|&input| input != NOTHING);
        hashes
    }

    pub(super) fn of_property(&self, key: &str, value: Option<&Value>, template: Option<&Value>) -> u64 {
        value.map_or(NOTHING, |value| keyed(key, self.of(value, template)))
    }

    pub(super) fn of_value(&self, value: Option<&Value>) -> u64 {
        value.map_or(NOTHING, |value| self.of(value, None))
    }

    fn of(&self, value: &Value, template: Option<&Value>) -> u64 {
        if template.is_some_and(is_opaque) || is_unset(self.resource, value) {
            return NOTHING;
        }
        match value {
            Value::Bool(flag) => hash(flag),
            Value::Number(number) => hash(number.as_f64().map(f64::to_bits)),
            Value::Text(text) => self.of_text(text),
            Value::Asset(digest) => hash(digest),
            Value::List(items) => {
                let templates = template.map(Value::items).unwrap_or_default();
                let hashes = items.iter().enumerate().map(|(index, item)| self.of(item, templates.get(index)));
                combine_ordered(hashes.filter(|&item| item != NOTHING))
            }
            Value::Map(map) => {
                let has_defaults = map.get("__defaults").is_some();
                let chosen = map.properties().filter(|(key, _)| !(has_defaults && is_defaulted(value, key)));
                combine_unordered(chosen.map(|(key, member)| {
                    self.of_property(key, Some(member), template.and_then(|template| template.get(key)))
                }))
            }
            Value::Null | Value::Unknown | Value::Secret(_) => NOTHING,
        }
    }

    fn of_text(&self, text: &str) -> u64 {
        if self.generated_name == Some(text) {
            return NOTHING;
        }
        let is_spelled = |name: &&str| (MIN_NAME_LENGTH..=text.len()).contains(&name.len()) && text.contains(name);
        match self.blanked_names.into_iter().find(is_spelled) {
            Some(name) => hash(text.replace(name, "\0")),
            None => hash(text),
        }
    }
}
