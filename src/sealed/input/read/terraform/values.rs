//! Attribute values, with the masks that mark parts of them as unknown or sensitive.

use serde::{Serialize, Serializer};

use crate::sealed::input::json::{self, BorrowedText, first_member};
use crate::sealed::model::{Bag, FileText, Map, Secret, Value};

/// Its `output` repeats its `input` without the input's marks.
pub(super) const ECHOING_TYPE: &str = "terraform_data";

pub(super) fn parse(json: Option<&FileText>) -> Value {
    json.and_then(Value::from_json).unwrap_or_default()
}

/// One object of a plan or a shown state, as JSON text.
#[derive(Default)]
pub(super) struct Attributes {
    pub(super) values: Option<FileText>,
    pub(super) unknown: Option<FileText>,
    /// The masks of both sides of a change: as in the engine's own display, either one hides both values.
    pub(super) sensitive: Vec<FileText>,
}

impl Attributes {
    pub(super) fn id(&self) -> Option<FileText> {
        let id = id_of(self.values.as_ref()?)?;
        let mut masks = self.sensitive.iter().filter_map(|mask| first_member(mask, "id"));
        if masks.any(|mask| mask == "true") { None } else { Some(id) }
    }

    pub(super) fn sensitive_masks(&self) -> Vec<Value> {
        self.sensitive.iter().map(|mask| parse(Some(mask))).collect()
    }

    pub(super) fn into_bag(mut self, kind: &FileText) -> Bag {
        let Some(json) = self.values.take() else { return Bag::default() };
        if self.unknown.is_none() && self.sensitive.is_empty() {
            return Bag::of_separable_json(json, |json| parse(Some(json)));
        }
        let kind = kind.clone();
        Bag::of_json(json, move |json| {
            let values = with_unknowns(parse(Some(json)), &parse(self.unknown.as_ref()));
            hide(values, &self.sensitive_masks(), &kind)
        })
    }
}

/// Builds no other attribute.
pub(super) fn id_of(attributes: &FileText) -> Option<FileText> {
    let id: BorrowedText = json::parse(first_member(attributes, "id")?).ok()?;
    if id.is_empty() {
        return None;
    }
    Some(attributes.share(&id))
}

pub(super) fn is_marked(mask: &Value) -> bool {
    matches!(mask, Value::Bool(true))
}

/// An unknown member of a map is missing from the values, and one of a list is null.
fn with_unknowns(value: Value, mask: &Value) -> Value {
    match (value, mask) {
        (_, Value::Bool(true)) => Value::Unknown,
        (Value::List(items), Value::List(masks)) => {
            let masks = masks.iter().chain(std::iter::repeat(&Value::Null));
            Value::List(items.into_iter().zip(masks).map(|(item, mask)| with_unknowns(item, mask)).collect())
        }
        // Under an empty mask, a shared map stays shared.
        (Value::Map(map), Value::Map(masks)) if masks.iter().len() > 0 => {
            let unknown = || masks.iter().filter(|(_, mask)| is_marked(mask));
            let mut members = Vec::with_capacity(map.iter().len() + unknown().count());
            for (key, member) in map.cloned_members() {
                let mask = masks.get(&key).unwrap_or(&Value::Null);
                members.push((key, with_unknowns(member, mask)));
            }
            for (key, _) in unknown() {
                members.push((key.clone(), Value::Unknown));
            }
            Value::Map(members.into_iter().collect())
        }
        (value, _) => value,
    }
}

/// Turns whatever one of the masks marks into a secret.
pub(super) fn hide(values: Value, masks: &[Value], kind: &str) -> Value {
    let mut echoed_masks = Vec::new();
    if kind == ECHOING_TYPE {
        for input in masks.iter().filter_map(|mask| mask.get("input")) {
            echoed_masks.push(Value::Map(Map::from_iter([("output".into(), input.clone())])));
        }
    }
    let all_masks: Vec<_> = masks.iter().chain(&echoed_masks).collect();
    hide_marked(values, &all_masks)
}

fn hide_marked(value: Value, masks: &[&Value]) -> Value {
    // An empty value hides nothing, and must still compare as empty.
    if masks.is_empty() || value.is_empty() {
        return value;
    }
    if masks.iter().copied().any(is_marked) {
        return if value.has_unknown() { Value::Unknown } else { Value::Secret(Secret::clear(spell_json(&value))) };
    }
    match value {
        Value::List(items) => {
            let below = |at: usize| masks.iter().filter_map(|mask| mask.items().get(at)).collect::<Vec<_>>();
            Value::List(items.into_iter().enumerate().map(|(at, item)| hide_marked(item, &below(at))).collect())
        }
        Value::Map(map) => {
            let members = map.cloned_members().map(|(key, member)| {
                let below: Vec<_> = masks.iter().filter_map(|mask| mask.get(&key)).collect();
                (key, hide_marked(member, &below))
            });
            Value::Map(members.collect())
        }
        value => value,
    }
}

/// Compact JSON with sorted keys, so that equal values are equal text.
pub(super) fn spell_json(value: &Value) -> FileText {
    serde_json::to_string(&PlainJson(value)).unwrap_or_default().into()
}

/// Writes what JSON has no word for, such as an unknown, as null.
struct PlainJson<'a>(&'a Value);

impl Serialize for PlainJson<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(flag) => flag.serialize(json),
            Value::Number(number) => number.serialize(json),
            Value::Text(text) => text.as_str().serialize(json),
            Value::List(items) => json.collect_seq(items.iter().map(PlainJson)),
            Value::Map(map) => json.collect_map(map.iter().map(|(key, member)| (key.as_str(), PlainJson(member)))),
            Value::Null | Value::Unknown | Value::Secret(_) | Value::Asset(_) => json.serialize_unit(),
        }
    }
}

/// Nothing, unless the value is a map.
pub(super) fn members(value: Option<&Value>) -> impl Iterator<Item = (&FileText, &Value)> {
    value.and_then(Value::as_map).into_iter().flat_map(Map::iter)
}

/// Nothing, unless the value is a list.
pub(super) fn items(value: Option<&Value>) -> &[Value] {
    value.map(Value::items).unwrap_or_default()
}

/// The strings of a list.
pub(super) fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    items(list).iter().filter_map(Value::as_text).map(FileText::as_str)
}
