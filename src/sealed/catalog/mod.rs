//! Answers questions about providers from data files.

pub(crate) mod curated;

pub(crate) use curated::*;
mod kinship;
mod package;
mod presence;
mod schema;
#[cfg(test)]
mod tests;
mod token;
mod vocabulary;

use crate::sort::Sort;
pub(crate) use kinship::Kinship;
use package::{Family, Package};
pub(crate) use presence::{Equivalent, Presence, Span};
pub(crate) use schema::Schema;
pub(crate) use token::Token;
pub(crate) use vocabulary::{has_free_keys, is_provider_word};

/// What the official SDKs say about their types, and what the dropped schemas add. A gap means "not known".
#[derive(Default)]
pub(crate) struct Catalog {
    /// Newest first, so that answers do not depend on the order of the files.
    schemas: Vec<Schema>,
}

impl Catalog {
    pub(crate) fn add_schema(&mut self, schema: Schema) {
        let at = self.schemas.partition_point(|other| (&other.name, &other.version) > (&schema.name, &schema.version));
        self.schemas.insert(at, schema);
    }

    /// The month of the newest bundled releases, such as "December 2026".
    pub(crate) fn as_of() -> &'static str {
        include_str!("../../../data/generated/as-of.txt").trim_ascii_end()
    }

    pub(crate) fn bundles(package: &str) -> bool {
        package::BLOCKS.iter().any(|(name, _)| *name == package)
    }

    /// Whether any sampled release has the type, in any API version, spelled in full or as logs shorten it.
    pub(crate) fn has_type(token: Token) -> bool {
        let token = token.in_main_package();
        let has = |package: &Package, repeats_name| package.family_of(Token { repeats_name, ..token }).is_some();
        Package::named(token.package).is_some_and(|package| has(package, false) || has(package, true))
    }

    /// The top-level properties that any release marks as secret.
    pub(crate) fn secret_outputs(&self, token: &str) -> Vec<String> {
        let bundled = family(token).into_iter().flat_map(|family| family.secret_outputs.split_whitespace());
        let mut names: Vec<_> = bundled.map(String::from).collect();
        names.extend(self.schemas.iter().flat_map(|schema| schema.secret_outputs(token)).map(String::from));
        names.order();
        names.dedup();
        names
    }

    /// The id that `pulumi import` takes: a template whose `{{snake_case}}` parts name properties, or else an example.
    pub(crate) fn import_form(&self, token: &str) -> Option<String> {
        family(token).map(|family| family.import_form).filter(|form| !form.is_empty()).map(String::from)
    }

    /// Whether a change at `property`, such as `rules[0].port`, is known to force a replacement. `false` is "not known".
    pub(crate) fn forces_replace(&self, token: &str, property: &str) -> bool {
        let keys: Vec<_> = property.split('.').map(|key| key.split_once('[').map_or(key, |(key, _)| key)).collect();
        let listed = |family: &Family| {
            family.forcing_inputs.split_whitespace().any(|path| path.split('.').eq(keys.iter().copied()))
        };
        family(token).is_some_and(listed) || self.schemas.iter().any(|schema| schema.forces_replace(token, &keys))
    }
}

fn family(token: &str) -> Option<&'static Family> {
    let token = Token::parse(token)?;
    Package::named(token.package)?.family_of(token)
}
