//! Reads JSON text into a [`Value`] that shares its strings with the file.
//!
//! Half of such text is indentation, which serde_json would pass over a byte at a time. It reads only the numbers and
//! the strings with escapes.

pub(crate) mod skip;

use super::{FileText, Map, Value};
use skip::{MAX_NESTING, ScannedString, after_space, literal_end, scan_key, scan_string};

impl Value {
    /// Plain JSON, such as a policy held in a string. `None` when the text is not JSON.
    pub(crate) fn from_json(text: &FileText) -> Option<Self> {
        Self::from_json_with(text, |value| value)
    }

    /// `special` sees each string and map once it is read, and may turn it into a secret, unknown or asset.
    pub(crate) fn from_json_with(source: &FileText, special: fn(Self) -> Self) -> Option<Self> {
        let mut reader = Reader { source, text: source, at: 0, special, members: Vec::new(), last_property: None };
        let value = reader.value(0)?;
        if reader.next_byte().is_none() { Some(value) } else { None }
    }
}

struct Reader<'a> {
    source: &'a FileText,
    text: &'a str,
    at: usize,
    special: fn(Value) -> Value,
    /// Those of all open maps, so that each map is allocated once, at its final size.
    members: Vec<(FileText, Value)>,
    /// The last top-level property that is a map, and its text.
    last_property: Option<(&'a str, Value)>,
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        let value = match self.next_byte()? {
            _ if depth > MAX_NESTING => return None,
            b'{' if depth == 1 => return self.property_map(),
            b'{' => self.map(depth)?,
            b'[' => return self.list(depth),
            b'"' => Value::Text(self.string(scan_string(self.text.as_bytes(), self.at).ok()?)?),
            _ => return self.literal(),
        };
        Some((self.special)(value))
    }

    /// A map that repeats the one before it, as all of a resource's tags repeat its own, shares that one's members.
    fn property_map(&mut self) -> Option<Value> {
        let rest = self.text.get(self.at..)?;
        if let Some((json, value)) = self.last_property.as_ref().filter(|(json, _)| rest.starts_with(json)) {
            self.at += json.len();
            return Some(value.clone());
        }
        let start = self.at;
        let value = (self.special)(self.map(1)?);
        self.last_property = Some((self.text.get(start..self.at)?, value.clone()));
        Some(value)
    }

    fn map(&mut self, depth: usize) -> Option<Value> {
        /// Enough for most resources.
        const USUAL_OPEN_MEMBERS: usize = 64;
        let first = self.members.len();
        self.members.reserve(USUAL_OPEN_MEMBERS.saturating_sub(first));
        while self.has_entry(b'}', self.members.len() == first)? {
            self.next_byte();
            let scanned = scan_key(self.text.as_bytes(), self.at).ok()?;
            let key = self.string(scanned.key)?;
            self.at = scanned.value_start;
            let value = self.value(depth + 1)?;
            self.members.push((key, value));
        }
        Some(Value::Map(Map::from_iter(self.members.drain(first..))))
    }

    fn list(&mut self, depth: usize) -> Option<Value> {
        let mut items = Vec::new();
        while self.has_entry(b']', items.is_empty())? {
            // Most lists have one item.
            items.reserve_exact(usize::from(items.is_empty()));
            items.push(self.value(depth + 1)?);
        }
        Some(Value::List(items))
    }

    /// Passes the opening bracket or the comma before an entry, or else the closing bracket.
    fn has_entry(&mut self, closer: u8, is_first: bool) -> Option<bool> {
        if is_first {
            self.at += 1;
        }
        match self.next_byte()? {
            byte if byte == closer => {
                self.at += 1;
                return Some(false);
            }
            _ if is_first => {}
            b',' => self.at += 1,
            _ => return None,
        }
        Some(true)
    }

    fn string(&mut self, ScannedString { end, has_escapes }: ScannedString) -> Option<FileText> {
        let quoted = self.take(end)?;
        if has_escapes {
            return serde_json::from_str::<String>(quoted).ok().map(FileText::from);
        }
        Some(self.source.share(quoted.get(1..quoted.len() - 1)?))
    }

    fn literal(&mut self) -> Option<Value> {
        Some(match self.take(literal_end(self.text.as_bytes(), self.at).ok()?)? {
            "null" => Value::Null,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            number => Value::Number(Box::new(number.parse().ok()?)),
        })
    }

    fn take(&mut self, end: usize) -> Option<&'a str> {
        self.text.get(std::mem::replace(&mut self.at, end)..end)
    }

    /// Passes any white space.
    fn next_byte(&mut self) -> Option<u8> {
        self.at = after_space(self.text.as_bytes(), self.at);
        self.text.as_bytes().get(self.at).copied()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn plain(value: &Value) -> serde_json::Value {
        match value {
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => (**number).clone().into(),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(plain).collect(),
            Value::Map(map) => map.iter().map(|(key, member)| (key.as_str(), plain(member))).collect(),
            _ => serde_json::Value::Null,
        }
    }

    fn any_json() -> impl Strategy<Value = String> {
        let scalar = r#" ?(null|true|false|-?[0-9]{1,2}(\.5|e400)?|"(a|é| |\\"|\\n|\\u00e9|\\ud83e){0,9}")\n?"#;
        scalar.prop_recursive(3, 20, 4, |inner| {
            let members = prop::collection::vec((r#" ?"(a|b|\\u0061)" ?: ?"#, inner.clone()), 0..4);
            prop_oneof![
                prop::collection::vec(inner, 0..4).prop_map(|items| format!("[{} ]", items.join(","))),
                members.prop_map(|members| {
                    format!("{{{}}}", Vec::from_iter(members.into_iter().map(|(key, value)| key + &value)).join(","))
                }),
            ]
        })
    }

    #[test]
    fn a_repeated_map_is_held_once_and_one_that_only_begins_alike_is_its_own() {
        let json = r#"{"a":{"k":"v"},"b":{"k":"v"},"c":{"k":"v","l":1},"d":{"k":"v"}}"#;
        let value = Value::from_json(&json.into()).unwrap();
        assert_eq!(plain(&value), serde_json::from_str::<serde_json::Value>(json).unwrap());
        assert!(std::ptr::eq(value.lookup("a.k").unwrap(), value.lookup("b.k").unwrap()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn agrees_with_serde_json_even_after_a_slip(json in any_json(), at: prop::sample::Index, slip in r#"[\[\]{},:"]?"#) {
            let mut damaged = json.clone();
            let start = json.floor_char_boundary(at.index(json.len()));
            damaged.replace_range(start..json.ceil_char_boundary(start + 1), &slip);
            for text in [json, damaged] {
                let ours = Value::from_json(&text.as_str().into());
                prop_assert_eq!(ours.as_ref().map(plain), serde_json::from_str(&text).ok(), "{}", text);
            }
        }
    }
}
