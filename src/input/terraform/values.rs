//! Attribute values, with the masks that mark parts of them as unknown or sensitive.

use serde::Deserialize;

use super::wire::Text;
use crate::model::{Bag, FileText, Map, Secret, Value};
use crate::secret::Gatherer;

/// Its `output` repeats its `input` without the input's marks.
pub(super) const ECHOING_TYPE: &str = "terraform_data";

pub(super) fn parse(json: Option<&FileText>) -> Value {
    json.and_then(Value::from_json).unwrap_or_default()
}

/// Drops a mask that marks nothing, as most do, without parsing it.
pub(super) fn if_marking(mask: Option<FileText>) -> Option<FileText> {
    mask.filter(|mask| mask.contains("true"))
}

/// One object of a plan or a shown state, as JSON text.
#[derive(Default)]
pub(super) struct Attributes {
    pub(super) values: Option<FileText>,
    pub(super) unknown: Option<FileText>,
    /// The masks of both sides of a change: as in the engine's own display, either one hides both values.
    pub(super) sensitive: [Option<FileText>; 2],
}

impl Attributes {
    pub(super) fn id(&self) -> Option<FileText> {
        #[derive(Deserialize)]
        struct Identified<'a> {
            #[serde(borrow)]
            id: Text<'a>,
        }
        let json = self.values.as_ref()?;
        let id = crate::input::json::parse::<Identified>(json).ok()?.id;
        let hidden = self.sensitive.iter().flatten().any(|mask| parse(Some(mask)).get("id").is_some_and(is_marked));
        (!id.is_empty() && !hidden).then(|| json.share(&id))
    }

    pub(super) fn gather(&self, gatherer: &mut Gatherer) {
        if self.sensitive.iter().any(Option::is_some) {
            let values = parse(self.values.as_ref());
            for mask in &self.sensitive {
                gather_marked("", &values, &parse(mask.as_ref()), gatherer);
            }
        }
    }

    pub(super) fn into_bag(self, kind: &FileText) -> Bag {
        let Some(json) = self.values else { return Bag::default() };
        let kind = kind.clone();
        Bag::of_json(json, move |json| {
            let values = with_unknowns(parse(Some(json)), &parse(self.unknown.as_ref()));
            hide(values, &self.sensitive.each_ref().map(|mask| parse(mask.as_ref())), &kind)
        })
    }
}

fn is_marked(mask: &Value) -> bool {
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
        (Value::Map(map), Value::Map(masks)) => {
            let unknown =
                masks.iter().filter(|(_, mask)| is_marked(mask)).map(|(key, _)| (key.clone(), Value::Unknown));
            let known = map.into_members().map(|(key, member)| {
                let member = with_unknowns(member, masks.get(&key).unwrap_or(&Value::Null));
                (key, member)
            });
            Value::Map(known.chain(unknown).collect())
        }
        (value, _) => value,
    }
}

/// Turns whatever one of the masks marks into a secret.
pub(super) fn hide(values: Value, masks: &[Value], kind: &str) -> Value {
    let echoes = masks.iter().filter(|_| kind == ECHOING_TYPE).filter_map(|mask| mask.get("input"));
    let echoes: Vec<Value> = echoes.map(|mask| Value::Map(Map::from_iter([("output".into(), mask.clone())]))).collect();
    hide_marked(values, &masks.iter().chain(&echoes).collect::<Vec<_>>())
}

fn hide_marked(value: Value, masks: &[&Value]) -> Value {
    match value {
        // An empty value hides nothing, and must still compare as empty.
        value if masks.is_empty() || value.is_empty() => value,
        value if masks.iter().copied().any(is_marked) && value.has_unknown() => Value::Unknown,
        value if masks.iter().copied().any(is_marked) => {
            let mut spelling = String::new();
            write_json(&value, &mut spelling);
            Value::Secret(Secret::clear(spelling.into()))
        }
        Value::List(items) => {
            let below = |at: usize| masks.iter().filter_map(|mask| mask.items().get(at)).collect::<Vec<_>>();
            Value::List(items.into_iter().enumerate().map(|(at, item)| hide_marked(item, &below(at))).collect())
        }
        Value::Map(map) => {
            let members = map.into_members().map(|(key, member)| {
                let below: Vec<_> = masks.iter().filter_map(|mask| mask.get(&key)).collect();
                (key, hide_marked(member, &below))
            });
            Value::Map(members.collect())
        }
        value => value,
    }
}

/// Compact JSON with sorted keys, so that equal values are equal text.
pub(super) fn write_json(value: &Value, json: &mut String) {
    let quoted = |text: &str| serde_json::to_string(text).unwrap_or_default();
    match value {
        Value::Bool(flag) => json.push_str(&flag.to_string()),
        Value::Number(number) => json.push_str(&number.to_string()),
        Value::Text(text) => json.push_str(&quoted(text)),
        Value::List(items) => {
            json.push('[');
            for (at, item) in items.iter().enumerate() {
                json.extend((at > 0).then_some(','));
                write_json(item, json);
            }
            json.push(']');
        }
        Value::Map(map) => {
            json.push('{');
            for (at, (key, member)) in map.iter().enumerate() {
                json.extend([if at > 0 { "," } else { "" }, &quoted(key), ":"]);
                write_json(member, json);
            }
            json.push('}');
        }
        Value::Null | Value::Unknown | Value::Secret(_) | Value::Asset(_) => json.push_str("null"),
    }
}

/// `key` is the name that the value stands under, which tells a subscription id from a password.
pub(super) fn gather_marked(key: &str, value: &Value, mask: &Value, gatherer: &mut Gatherer) {
    match (value, mask) {
        (_, Value::Bool(true)) => gather_all(key, value, gatherer),
        (Value::List(items), Value::List(masks)) => {
            items.iter().zip(masks).for_each(|(item, mask)| gather_marked(key, item, mask, gatherer));
        }
        (Value::Map(map), Value::Map(masks)) => {
            for (key, mask) in masks.iter() {
                gather_marked(key, map.get(key).unwrap_or(&Value::Null), mask, gatherer);
            }
        }
        _ => {}
    }
}

pub(super) fn gather_all(key: &str, value: &Value, gatherer: &mut Gatherer) {
    gather_with(Gatherer::add_at, key, value, gatherer);
}

fn gather_with(add: fn(&mut Gatherer, &str, &str), key: &str, value: &Value, gatherer: &mut Gatherer) {
    match value {
        Value::Text(text) => add(gatherer, key, text),
        Value::Number(number) => add(gatherer, key, &number.to_string()),
        Value::List(items) => items.iter().for_each(|item| gather_with(add, key, item, gatherer)),
        Value::Map(map) => {
            map.iter().for_each(|(key, member)| gather_with(Gatherer::add_member, key, member, gatherer))
        }
        _ => {}
    }
}

pub(super) fn members(value: Option<&Value>) -> impl Iterator<Item = (&FileText, &Value)> {
    value.and_then(Value::as_map).into_iter().flat_map(Map::iter)
}

pub(super) fn is_sensitive(declaration: &Value) -> bool {
    declaration.get("sensitive").is_some_and(is_marked)
}

/// `outputs` maps each name to `{sensitive, value}`.
pub(super) fn gather_outputs(outputs: Option<&Value>, gatherer: &mut Gatherer) {
    for (name, output) in members(outputs).filter(|(_, output)| is_sensitive(output)) {
        gather_all(name, output.get("value").unwrap_or(&Value::Null), gatherer);
    }
}
