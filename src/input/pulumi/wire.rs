//! The building blocks of the structs that mirror Pulumi's JSON. They share their text with the file.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use foldhash::HashSet;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, Visitor};

use super::values;
use crate::input::json::{self, Stop, Unparsed};
use crate::model::{Bag, FileText, Map, Path, Value};

thread_local! {
    /// The text that [`parse`] is reading. Derived code cannot be handed it, and with it each entry becomes part of
    /// the model as soon as it is read, so that no second list of all entries is ever held.
    static SOURCE: RefCell<FileText> = RefCell::default();
    /// The first copy in it of each text that [`common`] was given.
    static COMMON: RefCell<HashSet<FileText>> = RefCell::default();
}

pub(super) fn parse<T: DeserializeOwned>(text: &FileText) -> Result<T, Stop> {
    SOURCE.set(text.clone());
    let parsed = json::parse(text);
    SOURCE.take();
    COMMON.take();
    parsed
}

/// One place for all copies of a type or provider. Every rule reads these, and copies all over the file miss the cache.
pub(super) fn common(text: FileText) -> FileText {
    COMMON.with_borrow_mut(|known| {
        known.get(&text).cloned().unwrap_or_else(|| {
            known.insert(text.clone());
            text
        })
    })
}

/// Go writes an empty list as `null`.
pub(super) type List<T> = Option<Vec<T>>;

pub(super) struct Text(pub(super) FileText);

/// Events write what is absent as `""`.
pub(super) fn filled(text: Option<Text>) -> Option<FileText> {
    text.map(|text| text.0).filter(|text| !text.is_empty())
}

pub(super) fn texts(list: List<Text>) -> Vec<FileText> {
    list.unwrap_or_default().into_iter().map(|text| text.0).collect()
}

pub(super) fn paths(list: List<Text>) -> Vec<Path> {
    list.into_iter().flatten().map(|text| Path::parse(text.0)).collect()
}

struct Shared;

impl Visitor<'_> for Shared {
    type Value = FileText;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text")
    }

    fn visit_str<E>(self, text: &str) -> Result<FileText, E> {
        Ok(SOURCE.with_borrow(|source| source.share(text)))
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_str(Shared).map(Self)
    }
}

/// Any JSON value, left unparsed.
pub(super) struct Raw(pub(super) FileText);

impl Raw {
    pub(super) fn value(&self) -> Value {
        values::parse(&self.0)
    }

    pub(super) fn bag(self) -> Bag {
        Bag::of_json(self.0, values::parse)
    }
}

/// Go leaves out an empty map.
pub(super) fn bag_or_empty(raw: Option<Raw>) -> Bag {
    raw.map_or_else(|| Bag::lazy(|| Value::Map(Map::default())), Raw::bag)
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Unparsed::deserialize(json).and_then(|raw| Shared.visit_str(raw.get())).map(Self)
    }
}

/// A whole number. Tools that rewrite JSON also spell one as `3.0` or `"3"`.
pub(super) struct Count(pub(super) usize);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let Raw(text) = Raw::deserialize(json)?;
        let text = text.trim_matches('"');
        text.strip_suffix(".0").unwrap_or(text).parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// An object's members, in file order.
pub(super) struct Members<T>(pub(super) Vec<(FileText, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Members<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        struct MembersVisitor<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for MembersVisitor<T> {
            type Value = Members<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut json: A) -> Result<Members<T>, A::Error> {
                let mut members = Vec::new();
                while let Some((Text(key), value)) = json.next_entry()? {
                    members.push((key, value));
                }
                Ok(Members(members))
            }
        }
        json.deserialize_map(MembersVisitor(PhantomData))
    }
}

/// The stack's settings that are plain strings, which leaves out the secret ones.
pub(super) fn config(raw: Option<Raw>) -> Vec<(FileText, FileText)> {
    let value = raw.map(|raw| raw.value()).unwrap_or_default();
    let members = value.as_map().into_iter().flat_map(Map::iter);
    members.filter_map(|(key, value)| Some((key.clone(), value.as_text()?.clone()))).collect()
}
