//! A value as a finding holds it: ready to be masked and shown.

use super::{Path, Quote, Value};
use crate::secret::is_secret_key;

#[derive(Clone, Debug, PartialEq)]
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
        value.map_or(Self::Absent, |value| Self::new(value, path.keys().any(|key| is_secret_key(key))))
    }

    fn new(value: &Value, hidden: bool) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Unknown => Self::Unknown,
            Value::Secret(_) => Self::Secret,
            Value::Asset(_) => Self::Asset,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(_) | Value::Text(_) if hidden && !value.is_empty() => Self::Secret,
            Value::Number(number) => Self::Number(Quote::value(number.to_string())),
            Value::Text(text) => Self::Text(Quote::value(text)),
            Value::List(items) => Self::List(items.iter().map(|item| Self::new(item, hidden)).collect()),
            Value::Map(map) => Self::Map(
                map.properties()
                    .map(|(key, member)| (Quote::path(key), Self::new(member, hidden || is_secret_key(key))))
                    .collect(),
            ),
        }
    }
}
