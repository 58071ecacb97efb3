//! Hashes inputs so that equal ones fall into one bucket. A hash is never shown or stored.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::candidate::Place;
use crate::analysis::diff::is_zero;
use crate::analysis::naming::generated_name;
use crate::model::pulumi::is_defaulted;
use crate::model::{Resource, Value};

/// Shorter names turn up inside values by chance.
const MIN_NAME_LENGTH: usize = 3;

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

pub(super) fn is_unset(resource: &Resource, value: &Value) -> bool {
    if resource.terraform().is_some() { is_zero(value) } else { value.is_empty() }
}

/// Where a value cannot be compared. Equal for two values that are unknown or secret in the same places.
pub(super) fn blind_spots(value: &Value) -> u64 {
    let add = |sum: u64, (key, spots): (u64, u64)| if spots == 0 { sum } else { sum.wrapping_add(hash((key, spots))) };
    match value {
        Value::Unknown | Value::Secret(_) => 1,
        Value::List(items) => (0..).zip(items.iter().map(blind_spots)).fold(0, add),
        Value::Map(map) => {
            let spots =
                map.properties().map(|(key, member)| (key, blind_spots(member))).filter(|(_, spots)| *spots != 0);
            spots.map(|(key, spots)| (hash(key), spots)).fold(0, add)
        }
        _ => 0,
    }
}

pub(super) struct Fingerprint<'a> {
    resource: &'a Resource,
    /// Blanked wherever they occur in a text.
    names: [&'a str; 2],
    generated: Option<String>,
}

impl<'a> Fingerprint<'a> {
    /// With a `place`, values that differ only by spelling out its names hash alike.
    pub(super) fn new(resource: &'a Resource, place: Option<Place<'a>>) -> Self {
        let names = place.map_or([""; 2], |place| [place.name, place.parent_name()]);
        let generated =
            generated_name(resource).and_then(|path| Some(resource.inputs.at(&path)?.as_text()?.to_string()));
        Self { resource, names, generated }
    }

    /// Of all chosen inputs, leaving out the places where `template` is unknown or secret.
    pub(super) fn of_inputs(&self, template: &Value) -> u64 {
        self.of(&self.resource.inputs, Some(template))
    }

    pub(super) fn of_property(&self, key: &str, value: Option<&Value>, template: Option<&Value>) -> u64 {
        value.map_or(0, |value| self.member(key, value, template))
    }

    /// Zero for a member that says nothing.
    fn member(&self, key: &str, value: &Value, template: Option<&Value>) -> u64 {
        match self.of(value, template) {
            0 => 0,
            print => hash((key, print)),
        }
    }

    fn of(&self, value: &Value, template: Option<&Value>) -> u64 {
        match value {
            _ if matches!(template, Some(Value::Unknown | Value::Secret(_))) || is_unset(self.resource, value) => 0,
            Value::Bool(flag) => hash(flag),
            Value::Number(number) => hash(number.as_f64().map(f64::to_bits)),
            Value::Text(text) if self.generated.as_deref() == Some(text) => 0,
            Value::Text(text) => {
                let mut spelled =
                    self.names.iter().filter(|name| name.len() >= MIN_NAME_LENGTH && text.contains(**name));
                spelled.next().map_or_else(|| hash(text.as_str()), |name| hash(text.replace(name, "\0").as_str()))
            }
            Value::Asset(digest) => hash(digest),
            Value::List(items) => {
                let templates = template.map_or(&[][..], Value::items);
                let prints = items.iter().enumerate().map(|(index, item)| self.of(item, templates.get(index)));
                prints.filter(|print| *print != 0).fold(0, |sum, print| hash((sum, print)))
            }
            Value::Map(map) => map
                .properties()
                .filter(|(key, _)| !is_defaulted(value, key))
                .map(|(key, member)| self.member(key, member, template.and_then(|template| template.get(key))))
                .fold(0, u64::wrapping_add),
            Value::Null | Value::Unknown | Value::Secret(_) => 0,
        }
    }
}
