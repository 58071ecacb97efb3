//! Whether two type tokens name the same cloud resource.

use semver::Version;

use super::package::{Group, Member, Package};
use super::releases::Releases;
use super::token::SdkToken;
use super::{Catalog, Schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kinship {
    /// The new type's SDK aliases the old one.
    Aliased,
    /// The same cloud resource, with no built-in alias in this direction.
    Successor,
    /// The same package, module and name but for the API version; nothing more is known.
    Family,
    /// They look alike, but are different cloud resources.
    Different,
    Unrelated,
}

impl Catalog {
    /// How a resource's old type relates to its new one. One token given twice is `Family`, unless it names another
    /// cloud resource in the new version.
    pub(crate) fn kinship(
        &self,
        old_token: &str,
        new_token: &str,
        old_version: Option<&Version>,
        new_version: Option<&Version>,
    ) -> Kinship {
        let (Some(old), Some(new)) = (SdkToken::parse(old_token), SdkToken::parse(new_token)) else {
            return Kinship::Unrelated;
        };
        let bundled = bundled_kinship(old, new, old_version, new_version);
        if bundled == Kinship::Different || old == new {
            return bundled;
        }
        let new_schema = match new_version {
            Some(version) => self.schema_of(new.package, version),
            None => self.schemas.iter().find(|schema| schema.resources.contains_key(new_token)),
        };
        let linked = |schema: &Schema| schema.aliases(new_token, old_token) || schema.aliases(old_token, new_token);
        match (new_schema, bundled) {
            (Some(schema), _) if schema.aliases(new_token, old_token) => Kinship::Aliased,
            (Some(_), Kinship::Aliased) => Kinship::Successor,
            (_, Kinship::Family | Kinship::Unrelated) if self.schemas.iter().any(linked) => Kinship::Successor,
            _ => bundled,
        }
    }

    /// The other families, as [`Token::folded`] spells them, that this token's family aliases or is aliased by in
    /// any release.
    pub(crate) fn predecessors(&self, token: &str) -> Vec<String> {
        let Some(parsed) = SdkToken::parse(token) else { return Vec::new() };
        let (own, main) = (parsed.folded(), parsed.in_main_package());
        let mut found = vec![main.folded()];
        if let Some(package) = Package::named(main.package)
            && let Some(family) = package.family_of(main)
        {
            found.extend(family.linked_groups().map(|group| package.family(group).plain.folded()));
        }
        for schema in &self.schemas {
            let linked = schema.aliases_of(token).iter().chain(schema.holders_of(&own));
            found.extend(linked.filter_map(|other| SdkToken::parse(other)).map(SdkToken::folded));
        }
        found.retain(|other| *other != own);
        found.sort();
        found.dedup();
        found
    }
}

fn bundled_kinship(
    old: SdkToken,
    new: SdkToken,
    old_version: Option<&Version>,
    new_version: Option<&Version>,
) -> Kinship {
    let same_package = old.package == new.package;
    let (old, new) = (old.in_main_package(), new.in_main_package());
    let by_name = if old.folded() == new.folded() { Kinship::Family } else { Kinship::Unrelated };
    if old.package != new.package {
        return by_name;
    }
    let Some(package) = Package::named(new.package) else { return by_name };
    let (Some(old_family), Some(new_family)) = (package.family_of(old), package.family_of(new)) else { return by_name };
    let (Some(from), Some(to)) = (package.member(old), package.member(new)) else {
        // An API version between the samples: only the link between the families is known.
        let linked = new_family.linked_groups().any(|group| package.family(group).plain == old_family.plain);
        return if by_name == Kinship::Unrelated && linked { Kinship::Successor } else { by_name };
    };
    let before = DatedMember { member: from, as_of: package.standing_for(old_version.or(new_version), from.releases) };
    let after = DatedMember { member: to, as_of: package.standing_for(new_version.or(old_version), to.releases) };
    if package.differ(before, after) {
        Kinship::Different
    } else if same_package && old == new {
        Kinship::Family
    } else if same_package && package.aliases(to, from, after.as_of) {
        Kinship::Aliased
    } else if package.linked(from.group, to.group) {
        Kinship::Successor
    } else {
        by_name
    }
}

/// A token as some releases have it. A plain token can stand for another cloud resource in later ones.
#[derive(Clone, Copy)]
pub(super) struct DatedMember {
    pub(super) member: Member,
    pub(super) as_of: Releases,
}

impl Package {
    /// Whether `holder` aliases `target` in any of `releases`.
    pub(super) fn aliases(&self, holder: Member, target: Member, releases: Releases) -> bool {
        // A release cannot alias an API version that came out after it.
        let target_exists = target.api_version.is_empty() || target.releases.overlaps(releases.and_earlier());
        target_exists && (holder.group == target.group || self.has_link(holder.group, target.group, releases))
    }

    fn has_link(&self, holder: Group, target: Group, releases: Releases) -> bool {
        let links = &self.family(holder).links;
        links.iter().any(|link| link.holder == holder && link.target == target && link.releases.overlaps(releases))
    }

    /// Whether two groups are one cloud resource, whichever aliases the other and whenever.
    pub(super) fn linked(&self, one: Group, other: Group) -> bool {
        let mut ends = self.family(one).links.iter().map(|link| (link.holder, link.target));
        one == other || ends.any(|ends| ends == (one, other) || ends == (other, one))
    }

    /// Whether two members of one family are known to be different cloud resources.
    pub(super) fn differ(&self, one: DatedMember, other: DatedMember) -> bool {
        if !self.aliases_complete || one.member.group.family != other.member.group.family {
            return false;
        }
        let (Some(one), Some(other)) = (self.identity(one), self.identity(other)) else { return false };
        // Groups that never shared a release had no chance to alias each other.
        one != other && self.releases_of(one).overlaps(self.releases_of(other))
    }

    /// The API versions that a member stands for. Those of a plain token are the ones that last aliased it.
    fn identity(&self, dated: DatedMember) -> Option<Group> {
        let own = dated.member.group;
        if own.number != Group::PLAIN {
            return Some(own);
        }
        let so_far = dated.as_of.and_earlier();
        let latest = self
            .family(own)
            .links
            .iter()
            .filter(|link| link.target == own && link.holder.family == own.family && link.releases.overlaps(so_far))
            .max_by_key(|link| (link.releases & so_far).newest())?;
        // Releases without API versions show only what the plain token aliases, which must still agree.
        if self.has_link(own, latest.holder, dated.as_of) { Some(latest.holder) } else { None }
    }

    fn releases_of(&self, group: Group) -> Releases {
        self.members(group).map(|member| member.releases).collect()
    }
}
