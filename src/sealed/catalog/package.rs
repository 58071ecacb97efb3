//! One bundled package: its sampled releases and the types in each.

use foldhash::HashMap;
use semver::Version;

use super::releases::Releases;
use super::token::SdkToken;

pub(super) struct Package {
    pub(super) name: &'static str,
    /// Oldest first.
    pub(super) versions: Vec<Version>,
    /// API versions of a type that do not alias each other are different cloud resources.
    pub(super) aliases_complete: bool,
    /// The provider also serves types that its SDK lacks.
    pub(super) serves_any_type: bool,
    pub(super) families: Vec<Family>,
    /// The position of each family, by its plain token.
    pub(super) index: HashMap<FamilyKey<'static>, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FamilyKey<'a> {
    pub(super) module: &'a str,
    pub(super) name: &'a str,
    pub(super) repeats_name: bool,
}

impl<'a> FamilyKey<'a> {
    pub(super) fn of(token: SdkToken<'a>) -> Self {
        Self { module: token.module, name: token.name, repeats_name: token.repeats_name }
    }
}

/// The tokens that differ only in API version.
pub(super) struct Family {
    /// The token without an API version.
    pub(super) plain: SdkToken<'static>,
    /// The first is the plain token, even where no release has it.
    pub(super) members: Vec<Member>,
    pub(super) deprecated: Releases,
    /// Every alias that a member holds or is named by.
    pub(super) links: Vec<AliasLink>,
    pub(super) secret_outputs: &'static str,
    pub(super) forcing_inputs: &'static str,
    pub(super) import_form: &'static str,
}

impl Family {
    pub(super) fn forces_replace(&self, keys: &[&str]) -> bool {
        self.forcing_inputs.split_whitespace().any(|path| path.split('.').eq(keys.iter().copied()))
    }

    /// Both ends of each link, so the family's own groups are among them.
    pub(super) fn linked_groups(&self) -> impl Iterator<Item = Group> {
        self.links.iter().flat_map(|link| [link.holder, link.target])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) api_version: &'static str,
    pub(super) group: Group,
    pub(super) releases: Releases,
}

/// The members of a family that all alias each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Group {
    pub(super) family: usize,
    pub(super) number: usize,
}

impl Group {
    /// The number of the group that has the plain token alone.
    pub(super) const PLAIN: usize = 0;
}

/// `holder` aliases `target` in `releases`, which is empty for one resource under two unaliased tokens.
#[derive(Clone, Copy)]
pub(super) struct AliasLink {
    pub(super) holder: Group,
    pub(super) target: Group,
    pub(super) releases: Releases,
}

/// The sampled releases of a version's major on either side of it. Each is one release or none, and they are the
/// same if the version itself is sampled.
#[derive(Clone, Copy)]
pub(super) struct Neighbours {
    pub(super) below: Releases,
    pub(super) above: Releases,
}

impl Package {
    pub(super) fn family_of(&self, token: SdkToken) -> Option<&Family> {
        self.families.get(*self.index.get(&FamilyKey::of(token))?)
    }

    pub(super) fn member(&self, token: SdkToken) -> Option<Member> {
        self.family_of(token)?.members.iter().copied().find(|member| member.api_version == token.api_version)
    }

    pub(super) fn family(&self, group: Group) -> &Family {
        &self.families[group.family]
    }

    pub(super) fn token(&self, member: Member) -> SdkToken<'static> {
        SdkToken { api_version: member.api_version, ..self.family(member.group).plain }
    }

    pub(super) fn members(&self, group: Group) -> impl Iterator<Item = Member> {
        self.family(group).members.iter().copied().filter(move |member| member.group == group)
    }

    pub(super) fn releases_of_major(&self, major: u64) -> Releases {
        (0..self.versions.len()).filter(|&at| self.versions[at].major == major).map(Releases::only).collect()
    }

    pub(super) fn neighbours(&self, version: &Version) -> Neighbours {
        let mut neighbours = Neighbours { below: Releases::NONE, above: Releases::NONE };
        for (position, sample) in self.versions.iter().enumerate() {
            if sample.major != version.major {
                continue;
            }
            let order = sample.cmp_precedence(version);
            if order.is_le() {
                neighbours.below = Releases::only(position);
            }
            if order.is_ge() && neighbours.above.is_empty() {
                neighbours.above = Releases::only(position);
            }
        }
        neighbours
    }

    /// The releases among `within` that best stand for `version`: its neighbours, or else the newest.
    pub(super) fn standing_for(&self, version: Option<&Version>, within: Releases) -> Releases {
        let Some(version) = version else { return within.newest() };
        let Neighbours { below, above } = self.neighbours(version);
        let near = (below | above) & within;
        if near.is_empty() { within.newest() } else { near }
    }
}
