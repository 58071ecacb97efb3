//! Edits JSON as text. Values are never decoded, so whatever is not edited keeps its bytes.

use crate::sort::Sort;
use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The members of a JSON object, as slices of its text.
pub(super) struct Object<'a> {
    text: &'a str,
    /// Each key with its quotes, and its value.
    members: Vec<(&'a str, &'a str)>,
}

impl<'a> Object<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok().map(|Members(members)| Self { text, members })
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &'a str> {
        self.members.iter().map(|(_, value)| *value)
    }

    /// Of two members with one key, Pulumi reads the last.
    pub(super) fn get(&self, key: &str) -> Option<&'a str> {
        self.members.iter().rfind(|(own, _)| is(own, key)).map(|(_, value)| *value)
    }

    pub(super) fn string(&self, key: &str) -> Option<Cow<'a, str>> {
        string(self.get(key)?)
    }

    /// The object's text with `key` set to `value`, which is JSON, or removed.
    pub(super) fn with(&self, key: &str, value: Option<&str>) -> String {
        let whole = |(key, value): &(&str, &str)| range(self.text, key).start..range(self.text, value).end;
        let old: Vec<&str> = self.members.iter().filter_map(|member| self.text.get(whole(member))).collect();
        match (self.get(key), value) {
            (Some(present), Some(value)) => replace(self.text, vec![(present, value.to_owned())]),
            (None, Some(value)) => {
                let added = format!("{}: {value}", encode(key));
                relist(self.text, &old, &[old.as_slice(), &[&added]].concat())
            }
            (_, None) => {
                let kept = old.iter().zip(&self.members).filter(|(_, (own, _))| !is(own, key));
                relist(self.text, &old, &kept.map(|(member, _)| *member).collect::<Vec<_>>())
            }
        }
    }
}

fn is(json: &str, text: &str) -> bool {
    string(json).is_some_and(|string| string == text)
}

/// The items of a JSON array; none for anything else.
pub(super) fn items(text: &str) -> Vec<&str> {
    serde_json::from_str::<Vec<&RawValue>>(text).unwrap_or_default().into_iter().map(RawValue::get).collect()
}

/// What a JSON string says.
pub(super) fn string(json: &str) -> Option<Cow<'_, str>> {
    serde_json::from_str(json).map(Cow::Borrowed).or_else(|_| serde_json::from_str(json).map(Cow::Owned)).ok()
}

pub(super) fn encode(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Puts new text in place of slices of `text`, which must not overlap.
pub(super) fn replace(text: &str, mut patches: Vec<(&str, String)>) -> String {
    patches.order_by_key(|(old, _)| old.as_ptr());
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for (old, new) in &patches {
        let place = range(text, old);
        result.extend([text.get(done..place.start).unwrap_or_default(), new]);
        done = place.end;
    }
    result + text.get(done..).unwrap_or_default()
}

/// The array or object `text`, whose items are the slices `old`, with `new` as its items. The spacing stays.
pub(super) fn relist(text: &str, old: &[&str], new: &[impl AsRef<str>]) -> String {
    let between = |start, end| text.get(start..end).unwrap_or_default();
    let (inside, close) = (text.find(['[', '{']).map_or(0, |at| at + 1), text.rfind([']', '}']).unwrap_or(0));
    let (start, end) = match (old.first(), old.last()) {
        (Some(first), Some(last)) if !new.is_empty() => (range(text, first).start, range(text, last).end),
        _ => (inside, close),
    };
    let usual = [",", between(inside, start)].concat();
    let mut separators = old.windows(2).map(|pair| between(range(text, pair[0]).end, range(text, pair[1]).start));
    let mut result = String::with_capacity(text.len());
    result.push_str(between(0, start));
    for (index, item) in new.iter().enumerate() {
        result.extend([if index == 0 { "" } else { separators.next().unwrap_or(&usual) }, item.as_ref()]);
    }
    result + between(end, text.len())
}

/// Where the slice `part` lies in `text`.
fn range(text: &str, part: &str) -> Range<usize> {
    let start = (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize);
    start..start + part.len()
}

struct Members<'a>(Vec<(&'a str, &'a str)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut json: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = json.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((key.get(), value.get()));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(text: &str, key: &str, value: Option<&str>) -> String {
        Object::parse(text).unwrap().with(key, value)
    }

    #[test]
    fn a_member_is_set_added_or_removed_in_the_files_own_spacing() {
        let text = "{\n  \"a\" : 1.0,\n  \"\\u0062\": 1e400\n}\n";
        assert_eq!(with(text, "a", Some("[]")), "{\n  \"a\" : [],\n  \"\\u0062\": 1e400\n}\n");
        assert_eq!(with(text, "c", Some("3")), "{\n  \"a\" : 1.0,\n  \"\\u0062\": 1e400,\n  \"c\": 3\n}\n");
        assert_eq!(with(text, "b", None), "{\n  \"a\" : 1.0\n}\n");
        assert_eq!(with(text, "c", None), text);
    }

    #[test]
    fn an_object_can_be_emptied_and_filled() {
        assert_eq!(with("{ \"a\": 1 }", "a", None), "{}");
        assert_eq!(with("{ }", "a", Some("1")), "{\"a\": 1}");
    }
}
