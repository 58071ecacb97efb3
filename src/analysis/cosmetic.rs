//! Recognises two spellings of what may be one value.

use crate::model::{Likeness, Path, Segment, Value};
use crate::sort::Sort;

/// Mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cosmetic {
    /// Unset on one side and empty on the other.
    Emptiness,
    JsonSpelling,
    Order,
    Case,
}

impl Cosmetic {
    /// How the two values differ, when they differ in spelling alone. `None` for equal values too.
    pub(crate) fn between(before: Option<&Value>, after: Option<&Value>) -> Option<Self> {
        if Value::compare(before, after) != Likeness::Different {
            return None;
        }
        [Self::Emptiness, Self::JsonSpelling, Self::Order, Self::Case].into_iter().find(|&leniency| {
            let spelled = |value: Option<&Value>| value.map_or(Some(String::new()), |value| leniency.spell(value));
            spelled(before).is_some_and(|before| Some(before) == spelled(after))
        })
    }

    /// The same for the value at `path`, or for a list around it, since a new order changes every item.
    /// Also gives the path at which it holds.
    pub(crate) fn at(before: &Value, after: &Value, path: &Path) -> Option<(Self, Path)> {
        let lists = path.segments().iter().enumerate().filter(|(_, segment)| matches!(segment, Segment::Index(_)));
        let mut places = lists.map(|(length, _)| path.truncated(length)).chain([path.clone()]);
        places.find_map(|place| {
            let (before, after) = (before.at(&place), after.at(&place));
            let kind = Self::between(before, after).or_else(|| same_location(&place, before?, after?))?;
            Some((kind, place))
        })
    }

    /// One text for all values that are equal at this leniency. `None` when a part is secret or unknown.
    fn spell(self, value: &Value) -> Option<String> {
        Some(match value {
            _ if value.is_empty() => String::new(),
            Value::Bool(flag) => flag.to_string(),
            Value::Number(number) if number.is_f64() => number.as_f64()?.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => {
                let is_json = self >= Self::JsonSpelling && text.trim_start().starts_with(['{', '[']);
                match is_json.then(|| Value::from_json(text)).flatten() {
                    // Inside a document, an empty member or another order or case can change the meaning.
                    Some(document) => format!("json{}", exactly(&document)),
                    None if self == Self::Case => format!("{:?}", text.to_lowercase()),
                    None => format!("{:?}", text.as_str()),
                }
            }
            Value::List(items) => {
                let mut items: Vec<_> = items.iter().map(|item| self.spell(item)).collect::<Option<_>>()?;
                if self >= Self::Order {
                    items.order();
                }
                format!("[{}]", items.join(","))
            }
            Value::Map(map) => {
                let mut members = String::new();
                for (key, member) in map.properties() {
                    let member = self.spell(member)?;
                    if !member.is_empty() {
                        members.push_str(&format!("{:?}:{member},", key.as_str()));
                    }
                }
                format!("{{{members}}}")
            }
            Value::Asset(Some(hash)) => format!("asset{}", hash.as_str()),
            _ => return None,
        })
    }
}

/// Compact JSON with sorted keys.
fn exactly(document: &Value) -> String {
    match document {
        Value::List(items) => format!("[{}]", items.iter().map(exactly).collect::<Vec<_>>().join(",")),
        Value::Map(map) => {
            let members = map.iter().map(|(key, member)| format!("{:?}:{}", key.as_str(), exactly(member)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        Value::Text(text) => format!("{:?}", text.as_str()),
        other => Cosmetic::Emptiness.spell(other).unwrap_or_default(),
    }
}

/// Azure reads `West US 2` and `westus2` alike.
fn same_location(path: &Path, before: &Value, after: &Value) -> Option<Cosmetic> {
    let (before, after) = (before.as_text()?, after.as_text()?);
    let squeezed = |text: &str| text.replace(' ', "").to_lowercase();
    (path.as_str() == "location" && before != after && squeezed(before) == squeezed(after)).then_some(Cosmetic::Case)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(before: &str, after: &str) -> Option<Cosmetic> {
        Cosmetic::between(Value::from_json(&before.into()).as_ref(), Value::from_json(&after.into()).as_ref())
    }

    #[test]
    fn names_the_mildest_difference() {
        assert_eq!(between("null", "[]"), Some(Cosmetic::Emptiness));
        assert_eq!(between(r#"{"a":1,"b":""}"#, r#"{"a":1}"#), Some(Cosmetic::Emptiness));
        assert_eq!(between(r#""{\"a\": 1.0, \"b\": 2}""#, r#""{\"b\":2,\"a\":1}""#), Some(Cosmetic::JsonSpelling));
        assert_eq!(between(r#"[{"a":[1,2]},3]"#, r#"[3,{"a":[2,1]}]"#), Some(Cosmetic::Order));
        assert_eq!(between(r#""Edge-RG""#, r#""edge-rg""#), Some(Cosmetic::Case));
    }

    #[test]
    fn real_differences_are_not_cosmetic() {
        assert_eq!(between("[1,1,2]", "[1,2,2]"), None);
        assert_eq!(between("null", "false"), None);
        assert_eq!(between(r#""1""#, "1"), None);
        assert_eq!(between(r#""{\"a\":\"X\"}""#, r#""{\"a\":\"x\"}""#), None);
        assert_eq!(between(r#""{\"a\":[]}""#, r#""{}""#), None);
        assert_eq!(between("[1]", "[1]"), None);
    }
}
