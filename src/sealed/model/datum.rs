//! A value as a finding holds it: ready to be masked and shown.

use super::{FileText, Path, Quote, Resource, Value};
use crate::sealed::secret::{KeyClass, is_secret_content};

/// Where a Kubernetes Secret has its values.
const SECRET_DATA: [&str; 2] = ["data", "stringData"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Datum {
    Absent,
    Null,
    Unknown,
    Secret,
    Asset,
    /// The files do not hold the value, or a hand-over bundle left it out.
    Withheld,
    Bool(bool),
    Number(Quote),
    Text(Quote),
    List(Vec<Datum>),
    Map(Vec<(Quote, Datum)>),
}

impl Datum {
    /// `path` is where the value stands: under a key such as `password`, even a short value is hidden.
    pub(crate) fn at(path: &Path, value: Option<&Value>) -> Self {
        let class = path.keys().fold(KeyClass::Plain, |class, key| class.member(key));
        value.map_or(Self::Absent, |value| Self::new(value, class))
    }

    /// Both sides of a diff between `owners`. What is secret on one side is hidden on the other too.
    pub(crate) fn pair(
        owners: &[&Resource],
        path: &Path,
        before: Option<&Value>,
        after: Option<&Value>,
    ) -> (Self, Self) {
        let is_secret = owners.iter().any(|owner| owner.keeps_secret(path));
        let [mut before, mut after] = [before, after].map(|value| Self::at(path, value));
        before.hide_like(if is_secret { &Self::Secret } else { &after });
        after.hide_like(if is_secret { &Self::Secret } else { &before });
        (before, after)
    }

    fn new(value: &Value, class: KeyClass) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Unknown => Self::Unknown,
            Value::Secret(_) => Self::Secret,
            Value::Asset(_) => Self::Asset,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(_) if class.is_secret() => Self::Secret,
            Value::Number(number) => Self::Number(Quote::value(number.to_string())),
            Value::Text(text) if class.hides(text) => Self::Secret,
            Value::Text(text) => Self::Text(Quote::value(text)),
            Value::List(items) => Self::List(items.iter().map(|item| Self::new(item, class)).collect()),
            Value::Map(map) => {
                let name = name_of_value(value);
                let is_manifest = map.get("kind").and_then(Value::as_text).is_some_and(|kind| *kind == "Secret");
                let class_of = |key: &str| match name {
                    Some(name) if key == "value" => class.member(name),
                    _ if is_manifest && SECRET_DATA.contains(&key) => KeyClass::Document,
                    _ => class.member(key),
                };
                let members =
                    map.properties().map(|(key, member)| (Quote::path(key), Self::new(member, class_of(key))));
                Self::Map(members.collect())
            }
        }
    }

    fn hide_like(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Bool(_) | Self::Number(_) | Self::Text(_) | Self::List(_) | Self::Map(_), Self::Secret) => {
                *self = Self::Secret;
            }
            (Self::List(items), Self::List(others)) => {
                items.iter_mut().zip(others).for_each(|(item, other)| item.hide_like(other));
            }
            (Self::Map(members), Self::Map(others)) => {
                for (key, member) in members {
                    if let Ok(at) = others.binary_search_by(|(other, _)| other.cmp(key)) {
                        member.hide_like(&others[at].1);
                    }
                }
            }
            _ => {}
        }
    }
}

impl Resource {
    /// Whether the value at `path` is secret for a reason that neither it nor its key shows: only its output is
    /// marked, its type is named for a secret, or the name beside it is a secret's.
    fn keeps_secret(&self, path: &Path) -> bool {
        let is_named_secret = |bag: &Value| {
            let pair = bag.at(&path.truncated(path.segments().len().saturating_sub(1)));
            let value = pair.and_then(|pair| Some((name_of_value(pair)?, pair.get("value")?.as_text()?)));
            value.is_some_and(|(name, value)| KeyClass::of(name).hides(value))
        };
        let is_value = path.keys().next_back().is_some_and(|key| *key == "value");
        matches!(self.outputs.at(path), Some(Value::Secret(_)))
            || is_secret_content(&self.kind, path.root())
            || (is_value && (is_named_secret(&self.inputs) || is_named_secret(&self.outputs)))
    }
}

/// As in `{name: "DB_PASSWORD", value: ...}`.
fn name_of_value(pair: &Value) -> Option<&FileText> {
    pair.get("name").or(pair.get("key"))?.as_text()
}
