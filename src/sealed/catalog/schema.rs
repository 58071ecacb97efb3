//! The output of `pulumi package get-schema`, which covers a provider or release that is not bundled.

use foldhash::HashMap;
use semver::Version;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::token::Token;
use crate::sort::ordered;

pub(crate) struct Schema {
    pub(super) name: String,
    pub(super) version: Option<Version>,
    pub(super) resources: HashMap<String, Resource>,
    /// The tokens that alias each token, by the aliased token with its API version folded away.
    pub(super) aliased_by: HashMap<String, Vec<String>>,
    types: HashMap<String, Object>,
}

/// Fields that are not named here, descriptions above all, are skipped without being copied.
#[derive(Deserialize)]
struct Document {
    name: String,
    version: Option<String>,
    resources: HashMap<String, Resource>,
    #[serde(default)]
    types: HashMap<String, Object>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Resource {
    #[serde(deserialize_with = "aliased_types")]
    pub(super) aliases: Vec<String>,
    pub(super) deprecation_message: Option<serde::de::IgnoredAny>,
    properties: HashMap<String, Property>,
    input_properties: HashMap<String, Property>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    properties: HashMap<String, Property>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Property {
    #[serde(rename = "$ref")]
    reference: Option<String>,
    items: Option<Box<Property>>,
    secret: bool,
    replace_on_changes: bool,
    will_replace_on_changes: bool,
}

impl Schema {
    pub(crate) fn parse(json: &str) -> Option<Schema> {
        let Document { name, version, resources, types } = serde_json::from_str(json).ok()?;
        let version = version.and_then(|version| version.trim_start_matches('v').parse().ok());
        let mut aliased_by: HashMap<_, Vec<_>> = HashMap::default();
        for (token, resource) in ordered(&resources) {
            for alias in resource.aliases.iter().filter_map(|alias| Token::parse(alias)) {
                let holders = aliased_by.entry(alias.folded()).or_default();
                if holders.last() != Some(token) {
                    holders.push(token.clone());
                }
            }
        }
        Some(Schema { name, version, resources, aliased_by, types })
    }

    pub(super) fn describes(&self, package: &str, version: &Version) -> bool {
        self.name == package && self.version.as_ref().is_some_and(|own| own.cmp_precedence(version).is_eq())
    }

    pub(super) fn aliases(&self, holder: &str, target: &str) -> bool {
        self.resources.get(holder).is_some_and(|resource| resource.aliases.iter().any(|alias| alias == target))
    }

    pub(super) fn secret_outputs(&self, token: &str) -> impl Iterator<Item = &str> {
        let resource = self.resources.get(token).into_iter();
        let properties = resource.flat_map(|resource| resource.properties.iter().chain(&resource.input_properties));
        properties.filter(|(_, property)| property.secret).map(|(name, _)| name.as_str())
    }

    pub(super) fn forces_replace(&self, token: &str, keys: &[&str]) -> bool {
        let Some(resource) = self.resources.get(token) else { return false };
        // `replaceOnChanges` is usually set on the output of the same name.
        [&resource.input_properties, &resource.properties].into_iter().any(|top| self.flagged(top, keys))
    }

    fn flagged<'a>(&'a self, mut properties: &'a HashMap<String, Property>, keys: &[&str]) -> bool {
        for (at, key) in keys.iter().enumerate() {
            let Some(property) = properties.get(*key) else { return false };
            // The engine applies `replaceOnChanges` to all that is below; a provider's own flag may not reach there.
            if property.replace_on_changes || (property.will_replace_on_changes && at + 1 == keys.len()) {
                return true;
            }
            let reference = property.items.as_deref().unwrap_or(property).reference.as_deref();
            let name = reference.and_then(|reference| reference.strip_prefix("#/types/"));
            let Some(object) = name.and_then(|name| self.types.get(&name.replace("%2F", "/"))) else { return false };
            properties = &object.properties;
        }
        false
    }
}

/// An alias is a token, or an object that may have one as its `type`.
fn aliased_types<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    struct Alias {
        r#type: String,
    }
    let token = |raw: &RawValue| {
        serde_json::from_str(raw.get())
            .or_else(|_| serde_json::from_str(raw.get()).map(|alias: Alias| alias.r#type))
            .ok()
    };
    Ok(Vec::<&RawValue>::deserialize(from)?.into_iter().filter_map(token).collect())
}
