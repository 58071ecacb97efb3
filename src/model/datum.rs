//! A value as a finding holds it: ready to be masked and shown.

use super::{Path, Quote, Value};
use crate::secret::KeyClass;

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

    /// Both sides of a diff. What is secret on one side is hidden on the other too.
    pub(crate) fn pair(path: &Path, before: Option<&Value>, after: Option<&Value>) -> (Self, Self) {
        let (mut before, mut after) = (Self::at(path, before), Self::at(path, after));
        before.hide_like(&after);
        after.hide_like(&before);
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
                // As in `{name: "DB_PASSWORD", value: ...}`.
                let name = map.get("name").or(map.get("key")).and_then(Value::as_text);
                let class_of = |key: &str| class.member(name.filter(|_| key == "value").map_or(key, |name| name));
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
