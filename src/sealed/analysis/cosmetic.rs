//! Recognises two spellings of what may be one value.

use itertools::Itertools;

use super::values::hash;
use crate::sealed::model::{FileText, Likeness, Path, Segment, Value};

/// The digest of null, and of an empty text, list or map.
const EMPTY: u64 = 0;

/// Mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cosmetic {
    /// Unset on one side and empty on the other.
    Emptiness,
    JsonSpelling,
    Order,
    Case,
    /// Line endings, white space around a text, or a final dot or slash.
    Edges,
}

impl Cosmetic {
    /// How the two values differ, when they differ in spelling alone. `None` for equal values too.
    pub(crate) fn between(before: Option<&Value>, after: Option<&Value>) -> Option<Self> {
        if Value::compare(before, after) != Likeness::Different {
            return None;
        }
        let (before, after) = (before.unwrap_or(&Value::Null), after.unwrap_or(&Value::Null));
        let are_equal =
            |leniency: &Self| leniency.digest(before).is_some_and(|own| Some(own) == leniency.digest(after));
        // Most differences are real, which the last leniency shows at once.
        let leniencies = [Self::Emptiness, Self::JsonSpelling, Self::Order, Self::Case];
        leniencies.into_iter().rev().take_while(are_equal).last()
    }

    /// The same for the value at `path`, or for a list around it, since a new order changes every item.
    /// Also gives the path at which it holds.
    pub(crate) fn at(before: &Value, after: &Value, path: &Path) -> Option<(Self, Path)> {
        if let Some(Value::List(_)) = before.at(path)
            && let Some(kind) = Self::exactly_at(before, after, path)
        {
            return Some((kind, path.clone()));
        }
        for (length, segment) in path.segments().iter().enumerate() {
            if let Segment::Index(_) = segment {
                let list = path.truncated(length);
                if let Some(kind) = Self::exactly_at(before, after, &list) {
                    return Some((kind, list));
                }
            }
        }
        Some((Self::exactly_at(before, after, path)?, path.clone()))
    }

    fn exactly_at(before: &Value, after: &Value, path: &Path) -> Option<Self> {
        let (before, after) = (before.at(path), after.at(path));
        if let Some(kind) = Self::between(before, after) {
            return Some(kind);
        }
        let (before, after) = (before?.as_text()?, after?.as_text()?);
        if path.as_str() == "location" && is_respelled_location(before, after) {
            return Some(Self::Case);
        }
        if before != after && without_edges(before) == without_edges(after) {
            return Some(Self::Edges);
        }
        None
    }

    /// One hash for all values that are equal at this leniency. `None` when a part is secret or unknown.
    fn digest(self, value: &Value) -> Option<u64> {
        if value.is_empty() {
            return Some(EMPTY);
        }
        Some(match value {
            Value::Bool(flag) => hash(("flag", flag)),
            Value::Number(number) if number.is_f64() => hash(("number", number.as_f64()?.to_string())),
            Value::Number(number) => hash(("number", number.to_string())),
            Value::Text(text) => self.digest_of_text(text),
            Value::List(items) => {
                let mut items: Vec<_> = items.iter().map(|item| self.digest(item)).collect::<Option<_>>()?;
                if self >= Self::Order {
                    items.sort();
                }
                hash(("list", items))
            }
            Value::Map(map) => {
                let mut members = hash("map");
                for (key, member) in map.properties() {
                    let member = self.digest(member)?;
                    if member != EMPTY {
                        members = hash((members, key, member));
                    }
                }
                members
            }
            Value::Asset(Some(content)) => hash(("asset", content)),
            _ => return None,
        })
    }

    fn digest_of_text(self, text: &FileText) -> u64 {
        let may_be_json = self >= Self::JsonSpelling && text.trim_start().starts_with(['{', '[']);
        if may_be_json && let Some(document) = Value::from_json(text) {
            return hash(("json", digest_of_document(&document)));
        }
        if self == Self::Case { hash(("text", text.to_lowercase())) } else { hash(("text", text)) }
    }
}

/// Inside a document, an empty member or another order or case can change the meaning.
fn digest_of_document(document: &Value) -> u64 {
    match document {
        Value::List(items) => hash(("list", items.iter().map(digest_of_document).collect_vec())),
        Value::Map(map) => {
            hash(("map", map.iter().map(|(key, member)| (key, digest_of_document(member))).collect_vec()))
        }
        Value::Text(text) => hash(("text", text)),
        other => Cosmetic::Emptiness.digest(other).unwrap_or(EMPTY),
    }
}

fn without_edges(text: &str) -> String {
    text.trim().trim_end_matches(['.', '/']).replace("\r\n", "\n")
}

/// Azure reads `West US 2` and `westus2` alike.
fn is_respelled_location(before: &str, after: &str) -> bool {
    let squeezed = |text: &str| text.replace(' ', "").to_lowercase();
    before != after && squeezed(before) == squeezed(after)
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
