//! Which releases have a type.

use semver::Version;

use super::Catalog;
use super::package::{Neighbours, Package};
use super::token::SdkToken;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Present,
    Absent,
    /// The nearest releases lack the type, but one that was not sampled could have it.
    ProbablyAbsent,
    Unknown,
}

/// A run of sampled releases that have a type, and the samples on either side, which lack it.
pub(crate) struct ReleaseSpan {
    pub(crate) before: Option<&'static Version>,
    pub(crate) first: &'static Version,
    pub(crate) last: &'static Version,
    pub(crate) after: Option<&'static Version>,
}

impl Catalog {
    pub(crate) fn presence(&self, token: &str, version: &Version) -> Presence {
        let Some(parsed) = SdkToken::parse(token) else { return Presence::Unknown };
        let package = Package::named(parsed.package);
        let presence = match (self.schema_of(parsed.package, version), package) {
            (Some(schema), _) if schema.resources.contains_key(token) => Presence::Present,
            // Published schemas can leave out the API versions that the provider serves.
            (Some(_), _) if parsed.api_version.is_empty() => Presence::Absent,
            (_, Some(package)) => package.presence(parsed, version),
            (_, None) => Presence::Unknown,
        };
        let serves_any_type = package.is_some_and(|package| package.serves_any_type);
        if serves_any_type && presence != Presence::Present { Presence::Unknown } else { presence }
    }

    /// The first run of releases with the token that ends after `version`, or else the last run.
    pub(crate) fn span(token: &str, version: Option<&Version>) -> Option<ReleaseSpan> {
        let token = SdkToken::parse(token)?;
        let package = Package::named(token.package)?;
        let releases = package.member(token)?.releases;
        let versions = &package.versions;
        let has_token = |position: &usize| releases.contains(*position);
        let mut positions = (0..versions.len()).filter(has_token);
        let next = version.and_then(|version| positions.clone().find(|&position| versions[position] >= *version));
        let inside = next.or_else(|| positions.next_back())?;
        let first = (0..=inside).rev().take_while(has_token).last()?;
        let last = (inside..versions.len()).take_while(has_token).last()?;
        Some(ReleaseSpan {
            before: first.checked_sub(1).and_then(|at| versions.get(at)),
            first: versions.get(first)?,
            last: versions.get(last)?,
            after: versions.get(last + 1),
        })
    }

    pub(crate) fn is_deprecated(&self, token: &str, version: &Version) -> bool {
        let Some(parsed) = SdkToken::parse(token) else { return false };
        if let Some(schema) = self.schema_of(parsed.package, version) {
            return schema.resources.get(token).is_some_and(|resource| resource.deprecation_message.is_some());
        }
        if !parsed.api_version.is_empty() {
            return false;
        }
        let Some(package) = Package::named(parsed.package) else { return false };
        package.family_of(parsed).is_some_and(|family| family.deprecated.overlaps(package.neighbours(version).below))
    }

    /// Whether a bundled package is bridged from a Terraform provider.
    pub(crate) fn is_bridged(package: &str) -> Option<bool> {
        Some(Package::named(package)?.families.first()?.plain.repeats_name)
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
    fn presence(&self, token: SdkToken, version: &Version) -> Presence {
        let releases = match self.member(token) {
            Some(member) if !member.releases.is_empty() => member.releases,
            _ => return Presence::Unknown,
        };
        let Neighbours { below, above } = self.neighbours(version);
        if below.is_empty() {
            return Presence::Unknown;
        }
        let is_past_samples = above.is_empty();
        match (releases.overlaps(below), releases.overlaps(above)) {
            (true, true) => return Presence::Present,
            (true, false) if is_past_samples => return Presence::Present,
            // The type came or went somewhere between the two samples.
            (true, false) | (false, true) => return Presence::Unknown,
            (false, false) => {}
        }
        let is_sampled = below == above;
        if is_sampled {
            return Presence::Absent;
        }
        let is_in_this_major = releases.overlaps(self.releases_of_major(version.major));
        match (is_past_samples, is_in_this_major) {
            (false, false) => Presence::Absent,
            (false, true) | (true, false) => Presence::ProbablyAbsent,
            (true, true) => Presence::Unknown,
        }
    }
}
