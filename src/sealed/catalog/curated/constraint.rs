//! Terraform's version constraints, as ranges. The `semver` crate reads Cargo's, which have no `~>`.

use std::ops::Range;

use semver::Version;

use crate::sealed::model::parse_version;

pub(super) const NO_START: Version = Version::new(0, 0, 0);
pub(super) const NO_END: Version = Version::new(u64::MAX, 0, 0);

/// The releases that one clause, such as `>= 3.5`, allows. `None` for a clause that is not a range.
pub(super) fn allowed_by(clause: &str) -> Option<Range<Version>> {
    let (operator, number) = clause.split_at(clause.find(|letter: char| letter.is_ascii_digit())?);
    let number = number.trim();
    let version = parse_version(number).or_else(|| Some(Version::new(number.parse().ok()?, 0, 0)))?;
    let names_patch = number.matches('.').count() >= 2;
    Some(match operator.trim().trim_end_matches('v').trim() {
        "" | "=" => version.clone()..next_patch(version),
        ">=" => version..NO_END,
        ">" => next_patch(version)..NO_END,
        "<" => NO_START..version,
        "<=" => NO_START..next_patch(version),
        "~>" if names_patch => version.clone()..Version::new(version.major, version.minor.saturating_add(1), 0),
        "~>" => version.clone()..Version::new(version.major.saturating_add(1), 0, 0),
        _ => return None,
    })
}

pub(super) fn next_patch(version: Version) -> Version {
    Version::new(version.major, version.minor, version.patch.saturating_add(1))
}
