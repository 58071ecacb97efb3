//! The sections of the JSON documents, as the engines write them. Property bags stay raw, and any empty key may be absent.

use serde::Deserialize;

use crate::sealed::input::json::{self, BorrowedText, RawField};

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ResourceChange<'a> {
    pub(super) address: BorrowedText<'a>,
    pub(super) module_address: BorrowedText<'a>,
    pub(super) name: BorrowedText<'a>,
    pub(super) index: RawField<'a>,
    pub(super) previous_address: Option<BorrowedText<'a>>,
    pub(super) mode: BorrowedText<'a>,
    #[serde(rename = "type")]
    pub(super) kind: BorrowedText<'a>,
    pub(super) provider_name: Option<BorrowedText<'a>>,
    pub(super) deposed: Option<BorrowedText<'a>>,
    pub(super) action_reason: Option<BorrowedText<'a>>,
    pub(super) change: Delta<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct Delta<'a> {
    pub(super) actions: Vec<BorrowedText<'a>>,
    pub(super) before: RawField<'a>,
    pub(super) after: RawField<'a>,
    pub(super) after_unknown: RawField<'a>,
    pub(super) before_sensitive: RawField<'a>,
    pub(super) after_sensitive: RawField<'a>,
    pub(super) replace_paths: RawField<'a>,
    pub(super) importing: RawField<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct PriorState<'a> {
    pub(super) terraform_version: Option<BorrowedText<'a>>,
    pub(super) values: Option<ShownValues<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ShownValues<'a> {
    pub(super) outputs: RawField<'a>,
    pub(super) root_module: ShownModule<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ShownModule<'a> {
    pub(super) address: BorrowedText<'a>,
    pub(super) resources: Option<Vec<ShownResource<'a>>>,
    pub(super) child_modules: Option<Vec<ShownModule<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct ShownResource<'a> {
    pub(super) address: BorrowedText<'a>,
    pub(super) mode: BorrowedText<'a>,
    #[serde(rename = "type")]
    pub(super) kind: BorrowedText<'a>,
    pub(super) index: RawField<'a>,
    pub(super) provider_name: Option<BorrowedText<'a>>,
    pub(super) values: RawField<'a>,
    pub(super) sensitive_values: RawField<'a>,
    pub(super) depends_on: Option<Vec<BorrowedText<'a>>>,
    pub(super) tainted: bool,
    pub(super) deposed_key: Option<BorrowedText<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct StoredResource<'a> {
    pub(super) module: BorrowedText<'a>,
    pub(super) mode: BorrowedText<'a>,
    #[serde(rename = "type")]
    pub(super) kind: BorrowedText<'a>,
    pub(super) name: BorrowedText<'a>,
    pub(super) provider: Option<BorrowedText<'a>>,
    pub(super) instances: Option<Vec<StoredInstance<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
pub(super) struct StoredInstance<'a> {
    pub(super) index_key: RawField<'a>,
    pub(super) status: BorrowedText<'a>,
    pub(super) deposed: Option<BorrowedText<'a>>,
    pub(super) attributes: RawField<'a>,
    pub(super) attributes_flat: RawField<'a>,
    pub(super) sensitive_attributes: RawField<'a>,
    pub(super) dependencies: Option<Vec<BorrowedText<'a>>>,
}

/// The top-level key whose value has the wrong shape. serde's own message would quote the file.
pub(super) struct Misshapen(pub(super) &'static str);

pub(super) fn section<'a, T: Deserialize<'a> + Default>(key: &'static str, raw: RawField<'a>) -> Result<T, Misshapen> {
    match raw {
        Some(raw) => json::parse(raw.get()).map_err(|_| Misshapen(key)),
        None => Ok(T::default()),
    }
}
