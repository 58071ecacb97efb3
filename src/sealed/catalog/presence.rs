//! Which releases have a type, and what it is called in those that do not.

use semver::Version;

use super::Catalog;
use super::package::{Package, Releases};
use super::token::Token;
use crate::sort::Sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Present,
    Absent,
    /// The nearest releases lack the type, but one that was not sampled could have it.
    ProbablyAbsent,
    Unknown,
}

/// A run of sampled releases that have a type, and the samples on either side, which lack it.
pub(crate) struct Span {
    pub(crate) before: Option<&'static Version>,
    pub(crate) first: &'static Version,
    pub(crate) last: &'static Version,
    pub(crate) after: Option<&'static Version>,
}

/// A token for the same cloud resource in another release.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Equivalent {
    pub(crate) token: String,
    /// Whether that release takes over the state of the token that was asked about.
    pub(crate) aliased: bool,
}

impl Catalog {
    pub(crate) fn presence(&self, token: &str, version: &Version) -> Presence {
        let Some(parsed) = Token::parse(token) else { return Presence::Unknown };
        let package = Package::named(parsed.package);
        let closed = !package.is_some_and(|package| package.serves_any_type);
        let presence = match self.schemas.iter().find(|schema| schema.describes(parsed.package, version)) {
            Some(schema) if schema.resources.contains_key(token) => Presence::Present,
            // Published schemas can leave out the API versions that the provider serves.
            Some(_) if parsed.api_version.is_empty() => Presence::Absent,
            _ => package.map_or(Presence::Unknown, |package| package.presence(parsed, version)),
        };
        if closed || presence == Presence::Present { presence } else { Presence::Unknown }
    }

    /// The first run of releases with the token that ends after `version`, or else the last run.
    pub(crate) fn span(token: &str, version: Option<&Version>) -> Option<Span> {
        let token = Token::parse(token)?;
        let package = Package::named(token.package)?;
        let releases = package.member(token)?.releases;
        let has = |at: &usize| releases >> at & 1 == 1;
        let versions = &package.versions;
        let later = (0..versions.len()).filter(has).find(|&at| version.is_some_and(|version| versions[at] >= *version));
        let inside = later.or_else(|| (0..versions.len()).rfind(has))?;
        let first = (0..=inside).rev().take_while(has).last()?;
        let last = (inside..versions.len()).take_while(has).last()?;
        Some(Span {
            before: first.checked_sub(1).and_then(|at| versions.get(at)),
            first: versions.get(first)?,
            last: versions.get(last)?,
            after: versions.get(last + 1),
        })
    }

    /// The other tokens of `version` for the same cloud resource, best first.
    pub(crate) fn equivalents(&self, token: &str, version: &Version) -> Vec<Equivalent> {
        let Some(parsed) = Token::parse(token) else { return Vec::new() };
        let mut found =
            Package::named(parsed.package).map_or_else(Vec::new, |package| package.equivalents(parsed, version));
        if let Some(schema) = self.schemas.iter().find(|schema| schema.describes(parsed.package, version)) {
            let holders = schema.aliased_by.get(&parsed.folded()).into_iter().flatten();
            let elsewhere = self.schemas.iter().filter_map(|other| other.resources.get(token));
            let named =
                holders.filter(|holder| schema.aliases(holder, token)).chain(elsewhere.flat_map(|r| &r.aliases));
            let mut tokens: Vec<_> = found.into_iter().map(|known| known.token).collect();
            for other in named {
                if other != token && !tokens.contains(other) {
                    tokens.push(other.clone());
                }
            }
            tokens.retain(|other| schema.resources.contains_key(other));
            found = tokens
                .into_iter()
                .map(|other| Equivalent { aliased: schema.aliases(&other, token), token: other })
                .collect();
        }
        found
    }

    pub(crate) fn is_deprecated(&self, token: &str, version: &Version) -> bool {
        let Some(parsed) = Token::parse(token) else { return false };
        if let Some(schema) = self.schemas.iter().find(|schema| schema.describes(parsed.package, version)) {
            return schema.resources.get(token).is_some_and(|resource| resource.deprecation_message.is_some());
        }
        let Some(package) = Package::named(parsed.package).filter(|_| parsed.api_version.is_empty()) else {
            return false;
        };
        package.family_of(parsed).is_some_and(|family| family.deprecated & package.neighbours(version).0 != 0)
    }

    /// Whether a bundled package is bridged from a Terraform provider.
    pub(crate) fn is_bridged(package: &str) -> Option<bool> {
        Some(Package::named(package)?.any_token()?.repeats_name)
    }

    /// The newest bundled release of a package.
    pub(crate) fn newest(package: &str) -> Option<&'static Version> {
        Package::named(package)?.versions.last()
    }

    /// The last bundled release of a major version.
    pub(crate) fn last_of_major(package: &str, major: u64) -> Option<&'static Version> {
        Package::named(package)?.versions.iter().rfind(|version| version.major == major)
    }
}

impl Package {
    fn presence(&self, token: Token, version: &Version) -> Presence {
        let Some(releases) = self.member(token).map(|member| member.releases).filter(|releases| *releases != 0) else {
            return Presence::Unknown;
        };
        let (below, above) = self.neighbours(version);
        let in_this_major = releases & self.major(version.major) != 0;
        match (releases & below != 0, releases & above != 0) {
            (true, true) => Presence::Present,
            (true, false) if above == 0 => Presence::Present,
            (false, false) if below != 0 && below == above => Presence::Absent,
            (false, false) if below != 0 && above != 0 && !in_this_major => Presence::Absent,
            (false, false) if below != 0 && (above != 0 || !in_this_major) => Presence::ProbablyAbsent,
            _ => Presence::Unknown,
        }
    }

    fn major(&self, major: u64) -> Releases {
        let positions = self.versions.iter().enumerate().filter(|(_, version)| version.major == major);
        positions.fold(0, |all, (at, _)| all | 1 << at)
    }

    fn equivalents(&self, token: Token, version: &Version) -> Vec<Equivalent> {
        let Some(own) = self.member(token) else { return Vec::new() };
        let (below, above) = self.neighbours(version);
        let near = if below == 0 { above } else { below };
        let then = self.standing_for(Some(version), own.releases);
        let ends = self.family(own.group).links.iter().flat_map(|link| [link.holder, link.target]);
        let mut found: Vec<_> = ends
            .chain([own.group])
            .filter(|group| self.linked(own.group, *group))
            .flat_map(|group| self.family(group).members.iter().filter(move |member| member.group == group))
            .filter(|member| member.releases & near != 0 && !self.differ((own, then), (**member, near)))
            .map(|member| {
                let other = self.token(*member);
                let deprecated = self.family(member.group).deprecated & near != 0;
                let rank =
                    (other.name != token.name, !other.api_version.is_empty(), deprecated, other.module != token.module);
                (rank, std::cmp::Reverse(other.api_version), other.to_string(), self.aliases(*member, own, near))
            })
            .collect();
        found.order();
        found.dedup();
        let asked = token.to_string();
        found
            .into_iter()
            .map(|(_, _, token, aliased)| Equivalent { token, aliased })
            .filter(|other| other.token != asked)
            .collect()
    }
}
