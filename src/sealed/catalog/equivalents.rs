//! What a type is called in a release that may not have it.

use std::cmp::Reverse;

use itertools::Itertools;
use semver::Version;

use super::Catalog;
use super::kinship::DatedMember;
use super::package::{Neighbours, Package};
use super::token::SdkToken;

/// A token for the same cloud resource in another release.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Equivalent {
    pub(crate) token: String,
    /// Whether that release takes over the state of the token that was asked about.
    pub(crate) aliased: bool,
}

impl Catalog {
    /// The other tokens of `version` for the same cloud resource, best first.
    pub(crate) fn equivalents(&self, token: &str, version: &Version) -> Vec<Equivalent> {
        let Some(parsed) = SdkToken::parse(token) else { return Vec::new() };
        let bundled = match Package::named(parsed.package) {
            Some(package) => package.equivalents(parsed, version),
            None => Vec::new(),
        };
        let Some(schema) = self.schema_of(parsed.package, version) else { return bundled };

        // The release's own schema has the last word on which tokens exist and what they alias.
        let mut candidates: Vec<&str> = bundled.iter().map(|known| known.token.as_str()).collect();
        let holders = schema.holders_of(&parsed.folded()).iter().filter(|holder| schema.aliases(holder, token));
        let targets = self.schemas.iter().flat_map(|any_release| any_release.aliases_of(token));
        candidates.extend(holders.chain(targets).map(String::as_str));
        candidates
            .into_iter()
            .unique()
            .filter(|&other| other != token && schema.resources.contains_key(other))
            .map(|other| Equivalent { token: other.to_owned(), aliased: schema.aliases(other, token) })
            .collect()
    }
}

/// Sorts the best first: the fields are in order of weight, and `false` comes before `true`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    other_name: bool,
    has_api_version: bool,
    deprecated: bool,
    other_module: bool,
    api_version: Reverse<&'static str>,
}

impl Package {
    fn equivalents(&self, token: SdkToken, version: &Version) -> Vec<Equivalent> {
        let Some(own) = self.member(token) else { return Vec::new() };
        let Neighbours { below, above } = self.neighbours(version);
        let nearest = if below.is_empty() { above } else { below };
        let dated_own = DatedMember { member: own, as_of: self.standing_for(Some(version), own.releases) };
        let groups = self.family(own.group).linked_groups().chain([own.group]);
        let mut ranked = Vec::new();
        for member in groups.filter(|&group| self.linked(own.group, group)).flat_map(|group| self.members(group)) {
            if !member.releases.overlaps(nearest) || self.differ(dated_own, DatedMember { member, as_of: nearest }) {
                continue;
            }
            let other = self.token(member);
            let drawbacks = Drawbacks {
                other_name: other.name != token.name,
                has_api_version: !other.api_version.is_empty(),
                deprecated: self.family(member.group).deprecated.overlaps(nearest),
                other_module: other.module != token.module,
                api_version: Reverse(other.api_version),
            };
            ranked.push((
                drawbacks,
                Equivalent { token: other.to_string(), aliased: self.aliases(member, own, nearest) },
            ));
        }
        ranked.sort();
        ranked.dedup();
        let asked = token.to_string();
        ranked.into_iter().map(|(_, equivalent)| equivalent).filter(|other| other.token != asked).collect()
    }
}
