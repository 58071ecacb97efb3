//! What names an object in the cloud.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use semver::Version;
use strum::EnumString;

use super::table::{TypeTable, spell_all};
use crate::sealed::catalog::by_type::ByType;
use crate::sealed::catalog::traits::traits;
use crate::sealed::model::parse_version;

pub(super) const TEXT: &str = include_str!("../../../../data/curated/physical-names.tsv");
static TABLE: LazyLock<TypeTable<7>> = LazyLock::new(|| TypeTable::new(TEXT));
pub(super) const PREFIXES_TEXT: &str = include_str!("../../../../data/curated/name-prefixes.tsv");
static PREFIXES: LazyLock<TypeTable<3>> = LazyLock::new(|| TypeTable::new(PREFIXES_TEXT));

/// How many characters the start of a generated name may have.
pub(crate) fn longest_prefix(kind: &str) -> usize {
    PREFIXES.find(kind).find_map(|[_, _, length]| length.parse().ok()).unwrap_or(usize::MAX)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PhysicalName {
    /// Input paths that together name the object, main one first. Some may be unset. Empty when the object has no name.
    pub(crate) parts: Vec<String>,
    /// Input paths of the container that the name is unique in.
    pub(crate) scope: Vec<String>,
    /// The same name is free in another region.
    pub(crate) regional: bool,
    /// The name is taken in every account, as a bucket's is.
    pub(crate) global: bool,
    pub(crate) on_duplicate: Duplicate,
    /// An input or a provider setting that, when true, turns [`Duplicate::Fails`] into [`Duplicate::TakesOver`].
    overwrite_switch: Option<String>,
    /// A create with the inputs of the existing object takes it over, although any other fails.
    pub(crate) takes_over_its_equal: bool,
    /// The releases in which a create that otherwise takes over fails.
    failing_releases: &'static str,
    /// A property that only those releases replace for.
    failing_sign: Option<&'static str>,
    /// False for an entry that stands for no object of its own, such as a random string or a patch.
    pub(crate) is_object: bool,
}

impl PhysicalName {
    /// For a claim of the same type that is unique within `scope`.
    pub(crate) fn within(&self, scope: &[String]) -> Self {
        Self { scope: scope.to_vec(), regional: false, ..self.clone() }
    }

    /// What a create does to an object of its name, given the provider's release, the switches that are on, and what
    /// forces the replace.
    pub(crate) fn duplicate(
        &self,
        release: Option<&Version>,
        is_on: impl Fn(&str) -> bool,
        forces: impl Fn(&str) -> bool,
    ) -> Duplicate {
        let mut failing = self.failing_releases.split(',').filter_map(release_range);
        let is_failing_release = release.is_some_and(|release| failing.any(|range| range.contains(release)));
        if self.overwrite_switch.as_deref().is_some_and(is_on) {
            Duplicate::TakesOver
        } else if is_failing_release || self.failing_sign.is_some_and(forces) {
            Duplicate::Fails
        } else {
            self.on_duplicate
        }
    }
}

/// What a create does when an object of that name exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Duplicate {
    Fails,
    Allowed,
    TakesOver,
}

pub(crate) fn physical_name(kind: &str) -> Option<Arc<PhysicalName>> {
    static KNOWN: ByType<Option<Arc<PhysicalName>>> = ByType::new();
    KNOWN.get(kind, || look_up(kind).map(Arc::new))
}

fn look_up(kind: &str) -> Option<PhysicalName> {
    let [_, _, parts, scope, reach, duplicate, _] = TABLE.find(kind).next().or_else(|| generated_row(kind))?;
    // `OUTCOME[:SWITCH][@FIRST-LAST,...[@SIGN]]`
    let mut fields = duplicate.split('@');
    let (outcome, failing_releases, failing_sign) = (fields.next()?, fields.next(), fields.next());
    let (outcome, switch) = outcome.split_once(':').unwrap_or((outcome, ""));
    let unless_equal = outcome.strip_suffix("-unless-equal");
    Some(PhysicalName {
        parts: spell_all(parts, kind),
        scope: spell_all(scope, kind),
        regional: reach == "region",
        global: reach == "global",
        on_duplicate: unless_equal.unwrap_or(outcome).parse().ok()?,
        takes_over_its_equal: unless_equal.is_some(),
        overwrite_switch: spell_all(switch, kind).pop(),
        failing_releases: failing_releases.unwrap_or_default(),
        failing_sign,
        is_object: reach != "none",
    })
}

fn generated_row(kind: &str) -> Option<[&'static str; 7]> {
    let known = traits(kind)?;
    let duplicate = match known.code.as_bytes().get(1)? {
        b'f' => "fails",
        b't' => "takes-over",
        _ => "allowed",
    };
    let reach = if known.code.ends_with('r') { "region" } else { "account" };
    Some(["", "", known.name, known.scope, reach, duplicate, ""])
}

fn release_range(text: &str) -> Option<RangeInclusive<Version>> {
    let (first, last) = text.split_once('-')?;
    Some(parse_version(first)?..=parse_version(last)?)
}

pub(super) fn import_form(kind: &str) -> Option<&'static str> {
    TABLE.find(kind).next().map(|[.., form]| form).filter(|form| !form.is_empty())
}
