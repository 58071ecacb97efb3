//! The JSON documents as the engines write them. Property bags stay raw, and any empty key may be absent.

use std::borrow::Cow;
use std::ops::Deref;

use serde::Deserialize;

use crate::input::json::{self, Unparsed};
use crate::model::FileText;

pub(super) type Raw<'a> = Option<Unparsed<'a>>;

/// A string that borrows from the file even inside an option or a list.
#[derive(Default, Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The top-level keys of every kind of document.
#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct Document<'a> {
    pub(super) format_version: Raw<'a>,
    pub(super) terraform_version: Option<Text<'a>>,
    pub(super) variables: Raw<'a>,
    pub(super) planned_values: Raw<'a>,
    pub(super) resource_drift: Raw<'a>,
    pub(super) resource_changes: Raw<'a>,
    pub(super) output_changes: Raw<'a>,
    pub(super) prior_state: Raw<'a>,
    pub(super) configuration: Raw<'a>,
    pub(super) errored: Option<bool>,
    pub(super) complete: Option<bool>,
    pub(super) values: Raw<'a>,
    pub(super) version: Raw<'a>,
    pub(super) lineage: Option<Text<'a>>,
    pub(super) serial: Raw<'a>,
    pub(super) resources: Raw<'a>,
    pub(super) outputs: Raw<'a>,
    pub(super) modules: Raw<'a>,
    pub(super) backend: Raw<'a>,
    pub(super) encrypted_data: Raw<'a>,
    pub(super) provider_schemas: Raw<'a>,
    pub(super) valid: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ResourceChange<'a> {
    pub(super) address: Text<'a>,
    pub(super) module_address: Text<'a>,
    pub(super) name: Text<'a>,
    pub(super) index: Raw<'a>,
    pub(super) previous_address: Option<Text<'a>>,
    pub(super) mode: Text<'a>,
    #[serde(rename = "type")]
    pub(super) kind: Text<'a>,
    pub(super) provider_name: Option<Text<'a>>,
    pub(super) deposed: Option<Text<'a>>,
    pub(super) action_reason: Option<Text<'a>>,
    pub(super) change: Delta<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct Delta<'a> {
    pub(super) actions: Vec<Text<'a>>,
    pub(super) before: Raw<'a>,
    pub(super) after: Raw<'a>,
    pub(super) after_unknown: Raw<'a>,
    pub(super) before_sensitive: Raw<'a>,
    pub(super) after_sensitive: Raw<'a>,
    pub(super) replace_paths: Raw<'a>,
    pub(super) importing: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ShownValues<'a> {
    pub(super) outputs: Raw<'a>,
    pub(super) root_module: ShownModule<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ShownModule<'a> {
    pub(super) address: Text<'a>,
    pub(super) resources: Option<Vec<ShownResource<'a>>>,
    pub(super) child_modules: Option<Vec<ShownModule<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ShownResource<'a> {
    pub(super) address: Text<'a>,
    pub(super) mode: Text<'a>,
    #[serde(rename = "type")]
    pub(super) kind: Text<'a>,
    pub(super) index: Raw<'a>,
    pub(super) provider_name: Option<Text<'a>>,
    pub(super) values: Raw<'a>,
    pub(super) sensitive_values: Raw<'a>,
    pub(super) depends_on: Option<Vec<Text<'a>>>,
    pub(super) tainted: bool,
    pub(super) deposed_key: Option<Text<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct StoredResource<'a> {
    pub(super) module: Text<'a>,
    pub(super) mode: Text<'a>,
    #[serde(rename = "type")]
    pub(super) kind: Text<'a>,
    pub(super) name: Text<'a>,
    pub(super) provider: Option<Text<'a>>,
    pub(super) instances: Option<Vec<StoredInstance<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct StoredInstance<'a> {
    pub(super) index_key: Raw<'a>,
    pub(super) status: Text<'a>,
    pub(super) deposed: Option<Text<'a>>,
    pub(super) attributes: Raw<'a>,
    pub(super) attributes_flat: Raw<'a>,
    pub(super) sensitive_attributes: Raw<'a>,
    pub(super) dependencies: Option<Vec<Text<'a>>>,
}

/// A dropped JSON document.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) text: &'a FileText,
    /// The file ended early, and was closed after its last whole entry.
    pub(super) cut_off: bool,
}

/// The top-level key whose value has the wrong shape. serde's own message would quote the file.
pub(super) struct Misshapen(pub(super) &'static str);

impl Source<'_> {
    pub(super) fn share(self, raw: Raw<'_>) -> Option<FileText> {
        raw.map(|raw| self.text.share(raw.get()))
    }
}

pub(super) fn section<'a, T: Deserialize<'a> + Default>(key: &'static str, raw: Raw<'a>) -> Result<T, Misshapen> {
    raw.map_or_else(|| Ok(T::default()), |raw| json::parse(raw.get()).map_err(|_| Misshapen(key)))
}
