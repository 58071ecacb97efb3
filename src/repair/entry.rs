//! One entry of a state's `resources`, as text.

use std::borrow::Cow;

use super::splice::{self, Object};
use crate::model::pulumi::{ProviderReference, Urn};

/// The members that hold the URN of another entry, or a list of them.
const SINGLE_REFERENCES: [&str; 3] = ["parent", "deletedWith", "viewOf"];
const REFERENCE_LISTS: [&str; 2] = ["dependencies", "replaceWith"];
/// Marks a property value that is a reference to a resource.
const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";
const RESOURCE_SIGNATURE: &str = "5cf8f73096256a8f31e491e813e4eb8e";

pub(super) struct Entry<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) urn: String,
    pub(super) id: String,
    pub(super) parent: String,
    pub(super) is_leftover: bool,
}

impl<'a> Entry<'a> {
    pub(super) fn new(text: Cow<'a, str>) -> Self {
        let object = Object::parse(&text);
        let field = |key| object.as_ref().and_then(|object| object.string(key)).unwrap_or_default().into_owned();
        let (urn, id, parent) = (field("urn"), field("id"), field("parent"));
        let is_leftover = object.is_some_and(|object| object.get("delete") == Some("true"));
        Self { text, urn, id, parent, is_leftover }
    }

    /// `change` gives the new text, or `None` to leave the entry as it is.
    pub(super) fn edit(&mut self, change: impl FnOnce(&Object<'_>, &str) -> Option<String>) {
        if let Some(text) = Object::parse(&self.text).and_then(|object| change(&object, &self.text)) {
            *self = Self::new(text.into());
        }
    }

    pub(super) fn set(&mut self, key: &str, value: Option<&str>) {
        self.edit(|object, _| Some(object.with(key, value.map(splice::encode).as_deref())));
    }

    /// The provider reference, and the URNs of the other entries that must come before this one.
    pub(super) fn references(&self) -> (Option<Cow<'_, str>>, Vec<Cow<'_, str>>) {
        let Some(object) = Object::parse(&self.text) else { return (None, Vec::new()) };
        (object.string("provider"), reference_strings(&object).filter_map(splice::string).collect())
    }

    /// Removes the references to URNs that `is_gone` names, except that to the parent.
    pub(super) fn drop_references(&mut self, is_gone: impl Fn(&str) -> bool) {
        let names_gone = |json: &str| splice::string(json).is_some_and(|urn| !urn.is_empty() && is_gone(&urn));
        self.edit(|object, text| {
            let shorten = |list| {
                let old = splice::items(list);
                let kept: Vec<_> = old.iter().filter(|urn| !names_gone(urn)).collect();
                (kept.len() < old.len()).then(|| (list, splice::relist(list, &old, &kept)))
            };
            let patches: Vec<_> = reference_lists(object).filter_map(shorten).collect();
            (!patches.is_empty()).then(|| splice::replace(text, patches))
        });
        self.edit(|object, _| {
            object.get("deletedWith").is_some_and(names_gone).then(|| object.with("deletedWith", None))
        });
    }

    /// Changes the entry's own URN and type, and each reference, wherever `moved` knows a new URN.
    pub(super) fn follow<'m>(&mut self, moved: impl Fn(&str) -> Option<&'m str>) {
        self.edit(|object, text| {
            let urns = object.get("urn").into_iter().chain(reference_strings(object)).chain(value_references(object));
            let mut patches: Vec<_> =
                urns.filter_map(|json| Some((json, splice::encode(moved(&splice::string(json)?)?)))).collect();
            patches.extend(object.get("provider").and_then(|json| {
                let text = splice::string(json)?;
                let reference = ProviderReference::parse(&text)?;
                Some((json, splice::encode(&[moved(reference.urn)?, "::", reference.id].concat())))
            }));
            patches.extend(object.get("type").and_then(|json| {
                let kind = Urn::parse(moved(&object.string("urn")?)?)?.kind;
                (splice::string(json)? != kind).then(|| (json, splice::encode(kind)))
            }));
            (!patches.is_empty()).then(|| splice::replace(text, patches))
        });
    }
}

fn reference_lists<'a>(entry: &Object<'a>) -> impl Iterator<Item = &'a str> {
    let by_property = entry.get("propertyDependencies").and_then(Object::parse);
    let by_property: Vec<_> = by_property.iter().flat_map(Object::values).collect();
    REFERENCE_LISTS.into_iter().filter_map(|key| entry.get(key)).chain(by_property)
}

fn reference_strings<'a>(entry: &Object<'a>) -> impl Iterator<Item = &'a str> {
    let single = SINGLE_REFERENCES.into_iter().filter_map(|key| entry.get(key));
    single.chain(reference_lists(entry).flat_map(splice::items))
}

/// The `urn` of each resource reference among the properties. Those inside a secret stay sealed.
fn value_references<'a>(entry: &Object<'a>) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut unread: Vec<&str> = ["inputs", "outputs"].into_iter().filter_map(|key| entry.get(key)).collect();
    while let Some(value) = unread.pop() {
        if !value.contains(RESOURCE_SIGNATURE) {
            continue;
        }
        match Object::parse(value) {
            Some(object) if object.string(SIGNATURE_KEY).as_deref() == Some(RESOURCE_SIGNATURE) => {
                found.extend(object.get("urn"));
            }
            Some(object) => unread.extend(object.values()),
            None => unread.extend(splice::items(value)),
        }
    }
    found
}
