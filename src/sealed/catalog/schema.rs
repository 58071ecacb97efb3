//! The output of `pulumi package get-schema`, which covers a provider or release that is not bundled.

use foldhash::HashMap;
use itertools::Itertools;
use semver::Version;
use serde::Deserialize;

use super::token::SdkToken;

pub(crate) struct Schema {
    pub(super) name: String,
    pub(super) version: Option<Version>,
    pub(super) resources: HashMap<String, ResourceSpec>,
    /// The tokens that alias each token, by the aliased token with its API version folded away.
    aliased_by: HashMap<String, Vec<String>>,
    types: HashMap<String, ObjectSpec>,
}

/// Fields that are not named here, descriptions above all, are skipped without being copied.
#[derive(Deserialize)]
struct PackageSpec {
    name: String,
    version: Option<String>,
    resources: HashMap<String, ResourceSpec>,
    #[serde(default)]
    types: HashMap<String, ObjectSpec>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ResourceSpec {
    #[serde(deserialize_with = "aliased_types")]
    aliases: Vec<String>,
    pub(super) deprecation_message: Option<serde::de::IgnoredAny>,
    properties: HashMap<String, PropertySpec>,
    input_properties: HashMap<String, PropertySpec>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ObjectSpec {
    properties: HashMap<String, PropertySpec>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PropertySpec {
    #[serde(rename = "$ref")]
    reference: Option<String>,
    items: Option<Box<PropertySpec>>,
    secret: bool,
    replace_on_changes: bool,
    will_replace_on_changes: bool,
}

impl Schema {
    pub(crate) fn parse(json: &str) -> Option<Schema> {
        let PackageSpec { name, version, resources, types } = serde_json::from_str(json).ok()?;
        let version = version.and_then(|version| version.trim_start_matches('v').parse().ok());
        let mut aliased_by: HashMap<_, Vec<_>> = HashMap::default();
        for (token, resource) in resources.iter().sorted_by_key(|(token, _)| *token) {
            for alias in resource.aliases.iter().filter_map(|alias| SdkToken::parse(alias)) {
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
        self.aliases_of(holder).iter().any(|alias| alias == target)
    }

    /// The tokens that `holder` aliases.
    pub(super) fn aliases_of(&self, holder: &str) -> &[String] {
        self.resources.get(holder).map_or(&[], |resource| &resource.aliases)
    }

    /// The tokens that alias any API version of a token, which is given as [`Token::folded`] spells it.
    pub(super) fn holders_of(&self, folded: &str) -> &[String] {
        self.aliased_by.get(folded).map_or(&[], Vec::as_slice)
    }

    pub(super) fn secret_outputs(&self, token: &str) -> Vec<&str> {
        let Some(resource) = self.resources.get(token) else { return Vec::new() };
        let properties = resource.properties.iter().chain(&resource.input_properties);
        properties.filter(|(_, property)| property.secret).map(|(name, _)| name.as_str()).collect()
    }

    pub(super) fn forces_replace(&self, token: &str, keys: &[&str]) -> bool {
        let Some(resource) = self.resources.get(token) else { return false };
        // `replaceOnChanges` is usually set on the output of the same name.
        self.is_flagged(&resource.input_properties, keys) || self.is_flagged(&resource.properties, keys)
    }

    fn is_flagged<'a>(&'a self, mut properties: &'a HashMap<String, PropertySpec>, keys: &[&str]) -> bool {
        for (at, key) in keys.iter().enumerate() {
            let Some(property) = properties.get(*key) else { return false };
            // The engine applies `replaceOnChanges` to all that is below; a provider's own flag may not reach there.
            let is_last = at + 1 == keys.len();
            if property.replace_on_changes || (property.will_replace_on_changes && is_last) {
                return true;
            }
            let Some(object) = self.object_type(property) else { return false };
            properties = &object.properties;
        }
        false
    }

    /// The type of the property, or of its items if it is a list.
    fn object_type(&self, property: &PropertySpec) -> Option<&ObjectSpec> {
        let reference = property.items.as_deref().unwrap_or(property).reference.as_deref()?;
        self.types.get(&reference.strip_prefix("#/types/")?.replace("%2F", "/"))
    }
}

fn aliased_types<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let aliases = Vec::<serde_json::Value>::deserialize(from)?;
    // An alias is a token, or an object that may have one as its `type`.
    let tokens = aliases.iter().filter_map(|alias| alias.get("type").unwrap_or(alias).as_str());
    Ok(tokens.map(String::from).collect())
}
