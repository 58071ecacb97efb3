//! The values by which other resources refer to a resource.

use super::values::properties;
use crate::sealed::model::Resource;

/// Properties that identify an object, whoever sets them and however short they are. `hex` is a random id's.
const NAMING_KEYS: [&str; 7] = ["name", "arn", "url", "self_link", "selfLink", "bucket", "hex"];
/// Defaults such as `default` or `us-east-1` are shared by many, and identify nothing.
const MAX_COMMON_VALUE_LENGTH: usize = 12;

/// The id, the names, and the distinctive values that the provider computed.
pub(super) fn identifiers(resource: &Resource) -> impl Iterator<Item = &str> {
    // Nothing is parsed for a caller that the id satisfies.
    let all = [&resource.outputs, &resource.inputs].into_iter().flat_map(|bag| properties(bag));
    let texts = all.filter_map(|(key, value)| Some((key.as_str(), value.as_text()?.as_str())));
    let identifying = texts.filter(|(key, text)| identifies(resource, key, text)).map(|(_, text)| text);
    resource.id.as_deref().into_iter().chain(identifying).filter(|text| !text.is_empty())
}

fn identifies(resource: &Resource, key: &str, text: &str) -> bool {
    if NAMING_KEYS.contains(&key) {
        return true;
    }
    let is_distinctive = text.len() > MAX_COMMON_VALUE_LENGTH || text.contains('.');
    // A computed `vpc_id` or `ownerId` points at something else.
    let is_reference = key.ends_with("_id") || key.ends_with("Id");
    is_distinctive && !is_reference && resource.is_configured(key) == Some(false)
}
