//! Whether two type tokens name the same cloud resource.

use semver::Version;

use super::Catalog;
use super::package::{Group, Member, Package, Releases, newest};
use super::token::Token;
use crate::sort::Sort;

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
        let (Some(old), Some(new)) = (Token::parse(old_token), Token::parse(new_token)) else {
            return Kinship::Unrelated;
        };
        let bundled = bundled_kinship(old, new, old_version, new_version);
        if bundled == Kinship::Different || old == new {
            return bundled;
        }
        let exact = self.schemas.iter().find(|schema| match new_version {
            Some(version) => schema.describes(new.package, version),
            None => schema.resources.contains_key(new_token),
        });
        let linked =
            |schema: &super::Schema| schema.aliases(new_token, old_token) || schema.aliases(old_token, new_token);
        match (exact, bundled) {
            (Some(schema), _) if schema.aliases(new_token, old_token) => Kinship::Aliased,
            (Some(_), Kinship::Aliased) => Kinship::Successor,
            (_, Kinship::Family | Kinship::Unrelated) if self.schemas.iter().any(linked) => Kinship::Successor,
            _ => bundled,
        }
    }

    /// The other families, as [`Token::folded`] spells them, that this token's family aliases or is aliased by in
    /// any release.
    pub(crate) fn predecessors(&self, token: &str) -> Vec<String> {
        let Some(parsed) = Token::parse(token) else { return Vec::new() };
        let (own, main) = (parsed.folded(), parsed.in_main_package());
        let mut found = vec![main.folded()];
        if let Some(package) = Package::named(main.package) {
            let links = package.family_of(main).into_iter().flat_map(|family| &family.links);
            let ends = links.flat_map(|link| [link.holder, link.target]);
            found.extend(ends.map(|end| package.token(package.family(end).members[0]).folded()));
        }
        for schema in &self.schemas {
            let aliases = schema.resources.get(token).into_iter().flat_map(|resource| &resource.aliases);
            let linked = aliases.chain(schema.aliased_by.get(&own).into_iter().flatten());
            found.extend(linked.filter_map(|other| Token::parse(other)).map(Token::folded));
        }
        found.retain(|other| *other != own);
        found.order();
        found.dedup();
        found
    }
}

fn bundled_kinship(old: Token, new: Token, old_version: Option<&Version>, new_version: Option<&Version>) -> Kinship {
    let same_package = old.package == new.package;
    let (old, new) = (old.in_main_package(), new.in_main_package());
    let by_name = if old.folded() == new.folded() { Kinship::Family } else { Kinship::Unrelated };
    let Some(package) = Package::named(new.package).filter(|_| old.package == new.package) else { return by_name };
    let (Some(old_family), Some(new_family)) = (package.family_of(old), package.family_of(new)) else { return by_name };
    let (Some(from), Some(to)) = (package.member(old), package.member(new)) else {
        // An API version between the samples: only the link between the families is known.
        let old_index = old_family.members[0].group.family;
        let linked = new_family.links.iter().any(|link| [link.holder.family, link.target.family].contains(&old_index));
        return if by_name == Kinship::Unrelated && linked { Kinship::Successor } else { by_name };
    };
    let then = package.standing_for(old_version.or(new_version), from.releases);
    let now = package.standing_for(new_version.or(old_version), to.releases);
    if package.differ((from, then), (to, now)) {
        Kinship::Different
    } else if old == new && same_package {
        Kinship::Family
    } else if same_package && package.aliases(to, from, now) {
        Kinship::Aliased
    } else if package.linked(from.group, to.group) {
        Kinship::Successor
    } else {
        by_name
    }
}

impl Package {
    /// Whether `holder` aliases `target` in any of `releases`.
    pub(super) fn aliases(&self, holder: Member, target: Member, releases: Releases) -> bool {
        // A release cannot alias an API version that came out after it.
        let known = target.api_version.is_empty() || target.releases & up_to(releases) != 0;
        let links = &self.family(holder.group).links;
        let mut between = links.iter().filter(|link| link.holder == holder.group && link.target == target.group);
        known && (holder.group == target.group || between.any(|link| link.releases & releases != 0))
    }

    pub(super) fn linked(&self, one: Group, other: Group) -> bool {
        let mut ends = self.family(one).links.iter().map(|link| (link.holder, link.target));
        one == other || ends.any(|ends| ends == (one, other) || ends == (other, one))
    }

    /// Whether two members of one family, each as of some releases, are known to be different cloud resources.
    pub(super) fn differ(&self, one: (Member, Releases), other: (Member, Releases)) -> bool {
        if !self.aliases_complete || one.0.group.family != other.0.group.family {
            return false;
        }
        let (Some(one), Some(other)) = (self.identity(one.0, one.1), self.identity(other.0, other.1)) else {
            return false;
        };
        // Groups that never shared a release had no chance to alias each other.
        one != other && self.releases_of(one) & self.releases_of(other) != 0
    }

    /// The API versions that a member stands for. Those of a plain token are the ones that alias it, and can change
    /// between releases.
    fn identity(&self, member: Member, releases: Releases) -> Option<Group> {
        if member.group.number != 0 {
            return Some(member.group);
        }
        let links = self.family(member.group).links.iter().filter(|link| link.releases & up_to(releases) != 0);
        let inward =
            links.clone().filter(|link| link.target == member.group && link.holder.family == member.group.family);
        let latest = inward.max_by_key(|link| newest(link.releases & up_to(releases)))?;
        // Releases without API versions show only what the plain token aliases, which must still agree.
        let outward = |link: &&super::package::Link| link.holder == member.group && link.target == latest.holder;
        links.filter(outward).any(|link| link.releases & releases != 0).then_some(latest.holder)
    }

    fn releases_of(&self, group: Group) -> Releases {
        let members = self.family(group).members.iter().filter(|member| member.group == group);
        members.fold(0, |all, member| all | member.releases)
    }
}

/// The newest of `releases` and every release before it.
fn up_to(releases: Releases) -> Releases {
    newest(releases) | newest(releases).saturating_sub(1)
}
