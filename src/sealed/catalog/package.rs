//! One bundled package: its sampled releases and the types in each. `tools/catalog/encode.py` describes the text.

use std::sync::OnceLock;

use foldhash::HashMap;
use semver::Version;

use super::token::Token;

macro_rules! blocks {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../data/generated/", $name, ".txt")))),*]
    };
}

/// Plain text, because the page is compressed as a whole, which makes this a fifth smaller than one archive for each.
pub(super) static BLOCKS: [(&str, &str); 10] = blocks![
    "aws",
    "aws-native",
    "azure",
    "azure-native",
    "azuread",
    "cloudflare",
    "gcp",
    "google-native",
    "kubernetes",
    "random"
];

/// A set of sampled releases, one bit for each position in [`Package::versions`].
pub(super) type Releases = u128;

pub(super) struct Package {
    pub(super) name: &'static str,
    /// Oldest first.
    pub(super) versions: Vec<Version>,
    /// API versions of a type that do not alias each other are different cloud resources.
    pub(super) aliases_complete: bool,
    /// The provider also serves types that its SDK lacks.
    pub(super) serves_any_type: bool,
    families: Vec<Family>,
    index: HashMap<(&'static str, &'static str, bool), usize>,
}

/// The tokens that differ only in API version.
pub(super) struct Family {
    plain: Token<'static>,
    /// The first is the token without an API version, even where no release has it.
    pub(super) members: Vec<Member>,
    pub(super) deprecated: Releases,
    /// Every alias that a member holds or is named by.
    pub(super) links: Vec<Link>,
    pub(super) secret_outputs: &'static str,
    pub(super) forcing_inputs: &'static str,
    pub(super) import_form: &'static str,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) api_version: &'static str,
    pub(super) group: Group,
    pub(super) releases: Releases,
}

/// The members of a family that all alias each other. Number 0 is the token without an API version, alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Group {
    pub(super) family: usize,
    pub(super) number: usize,
}

/// `holder` aliases `target` in `releases`, which is empty for one resource under two unaliased tokens.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) holder: Group,
    pub(super) target: Group,
    pub(super) releases: Releases,
}

impl Package {
    /// Parses the package on first use.
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        static PARSED: [OnceLock<Option<Package>>; BLOCKS.len()] = [const { OnceLock::new() }; BLOCKS.len()];
        let ((name, block), cell) = BLOCKS.iter().zip(&PARSED).find(|((known, _), _)| *known == name)?;
        cell.get_or_init(|| Self::parse(name, block)).as_ref()
    }

    pub(super) fn family_of(&self, token: Token) -> Option<&Family> {
        let index: &HashMap<(&str, &str, bool), usize> = &self.index;
        self.families.get(*index.get(&(token.module, token.name, token.repeats_name))?)
    }

    #[cfg(test)]
    pub(super) fn plain_tokens(&self) -> impl Iterator<Item = Token<'static>> {
        self.families.iter().map(|family| family.plain)
    }

    pub(super) fn any_token(&self) -> Option<Token<'static>> {
        Some(self.families.first()?.plain)
    }

    pub(super) fn member(&self, token: Token) -> Option<Member> {
        self.family_of(token)?.members.iter().copied().find(|member| member.api_version == token.api_version)
    }

    pub(super) fn family(&self, group: Group) -> &Family {
        &self.families[group.family]
    }

    pub(super) fn token(&self, member: Member) -> Token<'static> {
        Token { api_version: member.api_version, ..self.family(member.group).plain }
    }

    /// The sampled releases of `version`'s major on either side of it; the same one twice if it is sampled.
    pub(super) fn neighbours(&self, version: &Version) -> (Releases, Releases) {
        let same_major = self.versions.iter().enumerate().filter(|(_, sample)| sample.major == version.major);
        let below = same_major.clone().rfind(|(_, sample)| sample.cmp_precedence(version).is_le());
        let above = same_major.clone().find(|(_, sample)| sample.cmp_precedence(version).is_ge());
        let bit = |found: Option<(usize, _)>| found.map_or(0, |(at, _)| 1 << at);
        (bit(below), bit(above))
    }

    /// The sampled releases that best stand for `version`, among those in `within`: its neighbours, or else the
    /// newest.
    pub(super) fn standing_for(&self, version: Option<&Version>, within: Releases) -> Releases {
        let (below, above) = version.map_or((0, 0), |version| self.neighbours(version));
        match (below | above) & within {
            0 => newest(within),
            near => near,
        }
    }

    fn parse(name: &'static str, text: &'static str) -> Option<Self> {
        let mut lines = text.lines();
        let versions = lines.next()?.split(' ').map(|version| version.parse().ok()).collect::<Option<_>>()?;
        let flags = lines.next()?;
        let mut package = Self {
            name,
            versions,
            aliases_complete: flags.contains("aliases-complete"),
            serves_any_type: flags.contains("serves-any-type"),
            families: Vec::new(),
            index: HashMap::default(),
        };
        let mut module = "";
        let mut aliases = Vec::new();
        for line in lines {
            match line.strip_prefix('>') {
                Some(next) => module = next,
                None => aliases.push(package.add_family(module, line)?),
            }
        }
        for (family, aliases) in aliases.into_iter().enumerate() {
            aliases.split_whitespace().try_for_each(|alias| package.add_link(family, alias))?;
        }
        Some(package)
    }

    /// Returns the line's aliases, which can name families that come later.
    fn add_family(&mut self, module: &'static str, line: &'static str) -> Option<&'static str> {
        let mut fields = line.split('\t');
        let [name, plain, deprecated, apis, aliases, secret_outputs, forcing_inputs, import_form] =
            std::array::from_fn(|_| fields.next().unwrap_or(""));
        let (name, repeats_name) = marked_name(name);
        let family = self.families.len();
        let mut members =
            vec![Member { api_version: "", group: Group { family, number: 0 }, releases: ranges(plain)? }];
        for (group, number) in apis.split('|').zip(1..) {
            for api in group.split_whitespace() {
                let (api_version, releases) = api.split_once('=')?;
                members.push(Member { api_version, group: Group { family, number }, releases: ranges(releases)? });
            }
        }
        self.index.insert((module, name, repeats_name), family);
        self.families.push(Family {
            plain: Token { package: self.name, module, api_version: "", name, repeats_name },
            members,
            deprecated: ranges(deprecated)?,
            links: Vec::new(),
            secret_outputs,
            forcing_inputs,
            import_form,
        });
        Some(aliases)
    }

    fn add_link(&mut self, family: usize, text: &'static str) -> Option<()> {
        let mut parts = text.split(['>', ':', '=']);
        let [ours, module, name, theirs, releases] = std::array::from_fn(|_| parts.next().unwrap_or(""));
        let own = self.families.get(family)?.plain;
        let module = if module.is_empty() { own.module } else { module };
        let (name, repeats_name) = if name.is_empty() { (own.name, own.repeats_name) } else { marked_name(name) };
        let other = *self.index.get(&(module, name, repeats_name))?;
        let link = Link {
            holder: Group { family, number: ours.parse().ok()? },
            target: Group { family: other, number: theirs.parse().ok()? },
            releases: ranges(releases)?,
        };
        self.families.get_mut(family)?.links.push(link);
        if other != family {
            self.families.get_mut(other)?.links.push(link);
        }
        Some(())
    }
}

/// The newest release of the set, alone.
pub(super) fn newest(releases: Releases) -> Releases {
    releases.checked_ilog2().map_or(0, |at| 1 << at)
}

fn marked_name(text: &str) -> (&str, bool) {
    text.strip_prefix('/').map_or((text, false), |name| (name, true))
}

fn ranges(text: &str) -> Option<Releases> {
    text.split_terminator('.').try_fold(0, |releases: Releases, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let from_first = Releases::MAX.checked_shl(first.parse().ok()?)?;
        let to_last = Releases::MAX >> (Releases::BITS - 1).checked_sub(last.parse().ok()?)?;
        Some(releases | from_first & to_last)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_agrees_with_the_manifest() {
        let manifest = include_str!("../../../data/generated/manifest.tsv");
        let mut checked = 0;
        for line in manifest.lines().skip(1) {
            let fields: Vec<_> = line.split('\t').collect();
            let package = Package::named(fields[0]).expect(line);
            let (release, _) = package.neighbours(&fields[1].parse().unwrap());
            let members = package.families.iter().flat_map(|family| &family.members);
            assert_eq!(
                members.filter(|member| member.releases & release != 0).count().to_string(),
                fields[2],
                "{line}"
            );
            checked += 1;
        }
        let sampled: usize = BLOCKS.iter().map(|(name, _)| Package::named(name).unwrap().versions.len()).sum();
        assert_eq!(checked, sampled);
    }

    #[test]
    fn the_reader_splits_tokens_as_the_generator_does() {
        for (name, _) in BLOCKS {
            let package = Package::named(name).unwrap();
            for member in package.families.iter().flat_map(|family| &family.members) {
                let token = package.token(*member);
                assert_eq!(Token::parse(&token.to_string()), Some(token));
            }
        }
    }

    #[test]
    fn the_blocks_stay_within_their_budget() {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        BLOCKS.iter().for_each(|(_, block)| std::io::Write::write_all(&mut gzip, block.as_bytes()).unwrap());
        assert!(gzip.finish().unwrap().len() < 200_000);
    }
}
