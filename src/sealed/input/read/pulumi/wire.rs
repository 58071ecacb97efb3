//! The building blocks of the structs that mirror Pulumi's JSON. They share their text with the file.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, Visitor};

use super::values;
use crate::sealed::input::json::{self, RawJson, Stop};
use crate::sealed::input::read::interner::Interner;
use crate::sealed::model::{Bag, FileText, Map, Path, Value};

thread_local! {
    /// The text that [`parse`] is reading. Derived code cannot be handed it, and with it each entry becomes part of
    /// the model as soon as it is read, so that no second list of all entries is ever held.
    static SOURCE: RefCell<FileText> = RefCell::default();
    static INTERNER: RefCell<Interner> = RefCell::default();
}

pub(super) fn parse<T: DeserializeOwned>(text: &FileText) -> Result<T, Stop> {
    SOURCE.set(text.clone());
    let parsed = json::parse(text);
    SOURCE.take();
    INTERNER.take();
    parsed
}

pub(super) fn intern(text: FileText) -> FileText {
    INTERNER.with_borrow_mut(|interner| interner.intern(text))
}

/// Go writes an empty list as `null`.
pub(super) type List<T> = Option<Vec<T>>;

/// A string that shares the file's text.
pub(super) struct SharedText(pub(super) FileText);

/// Events write what is absent as `""`.
pub(super) fn filled(text: Option<SharedText>) -> Option<FileText> {
    text.map(|text| text.0).filter(|text| !text.is_empty())
}

pub(super) fn texts(list: List<SharedText>) -> Vec<FileText> {
    list.unwrap_or_default().into_iter().map(|text| text.0).collect()
}

pub(super) fn urns(list: List<SharedText>) -> Vec<FileText> {
    list.unwrap_or_default().into_iter().map(|text| intern(text.0)).collect()
}

pub(super) fn paths(list: List<SharedText>) -> Vec<Path> {
    list.unwrap_or_default().into_iter().map(|text| Path::parse(text.0)).collect()
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = FileText;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text")
    }

    fn visit_str<E>(self, text: &str) -> Result<FileText, E> {
        Ok(SOURCE.with_borrow(|source| source.share(text)))
    }
}

impl<'de> Deserialize<'de> for SharedText {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_str(TextVisitor).map(Self)
    }
}

/// Any JSON value, left unparsed.
pub(super) struct SharedJson(pub(super) FileText);

impl SharedJson {
    pub(super) fn bag(self) -> Bag {
        Bag::of_separable_json(self.0, values::parse)
    }
}

pub(super) fn value_or_null(raw: Option<SharedJson>) -> Value {
    raw.map_or(Value::Null, |raw| values::parse(&raw.0))
}

/// Go leaves out an empty map.
pub(super) fn bag_or_empty(raw: Option<SharedJson>) -> Bag {
    raw.map_or_else(|| Bag::lazy(|| Value::Map(Map::default())), SharedJson::bag)
}

impl<'de> Deserialize<'de> for SharedJson {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        RawJson::deserialize(json).and_then(|raw| TextVisitor.visit_str(raw.get())).map(Self)
    }
}

/// A whole number. Tools that rewrite JSON also spell one as `3.0` or `"3"`.
pub(super) struct Count(pub(super) usize);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let SharedJson(text) = SharedJson::deserialize(json)?;
        let text = text.trim_matches('"');
        text.strip_suffix(".0").unwrap_or(text).parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// An object's members, in file order.
pub(super) struct OrderedMembers<T>(pub(super) Vec<(FileText, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OrderedMembers<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        struct MembersVisitor<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for MembersVisitor<T> {
            type Value = OrderedMembers<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut json: A) -> Result<OrderedMembers<T>, A::Error> {
                /// Enough for the inputs of most resources.
                const USUAL_MEMBERS: usize = 16;
                let mut members = Vec::with_capacity(USUAL_MEMBERS);
                while let Some((SharedText(key), value)) = json.next_entry()? {
                    members.push((key, value));
                }
                Ok(OrderedMembers(members))
            }
        }
        json.deserialize_map(MembersVisitor(PhantomData))
    }
}

/// The stack's settings that are plain strings, which leaves out the secret ones.
pub(super) fn config(raw: Option<SharedJson>) -> Vec<(FileText, FileText)> {
    let Value::Map(settings) = value_or_null(raw) else { return Vec::new() };
    let mut config = Vec::new();
    for (key, value) in settings.cloned_members() {
        if let Value::Text(text) = value {
            config.push((key, text));
        }
    }
    config
}
