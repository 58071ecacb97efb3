//! Reads JSON text into a [`Value`] that shares its strings with the file.
//!
//! serde_json does the parsing. Its own `Value` would copy every string.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

use super::{FileText, Map, Value};

/// Deep enough for any accepted file, and shallow enough for the browser's stack.
const MAX_DEPTH: usize = 256;

impl Value {
    /// Plain JSON, such as a policy held in a string. `None` when the text is not JSON.
    pub(crate) fn from_json(text: &FileText) -> Option<Self> {
        Self::from_json_with(text, |value| value)
    }

    /// `special` sees each string and map once it is read, and may turn it into a secret, unknown or asset.
    pub(crate) fn from_json_with(text: &FileText, special: fn(Self) -> Self) -> Option<Self> {
        let mut json = serde_json::Deserializer::from_str(text);
        json.disable_recursion_limit();
        let value = ValueSeed { source: text, special, depth: 0 }.deserialize(&mut json).ok()?;
        json.end().ok()?;
        Some(value)
    }
}

#[derive(Clone, Copy)]
struct ValueSeed<'a> {
    source: &'a FileText,
    special: fn(Value) -> Value,
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for ValueSeed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        if self.depth > MAX_DEPTH {
            return Err(serde::de::Error::custom("nested too deeply"));
        }
        json.deserialize_any(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> Visitor<'de> for ValueSeed<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Number::from_f64(number).map_or(Value::Null, Value::Number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok((self.special)(Value::Text(self.source.share(text))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut json: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = json.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut json: A) -> Result<Value, A::Error> {
        let key_seed = Self { special: |key| key, ..self };
        let mut members = Vec::new();
        while let Some(Value::Text(key)) = json.next_key_seed(key_seed)? {
            members.push((key, json.next_value_seed(self)?));
        }
        Ok((self.special)(Value::Map(Map::from_iter(members))))
    }
}
