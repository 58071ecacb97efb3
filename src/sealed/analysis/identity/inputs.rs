//! Matches resources by what the program asks of them.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::Basis;
use super::buckets::{self, Bucket};
use super::candidate::{Candidate, Half};
use super::checks::{are_distinct, fit_by_inputs};
use super::clues::{Clue, tell_apart};
use super::fingerprint::{Fingerprint, OwnNames, blind_spots};
use super::matcher::Matcher;
use super::names::is_stock_name;
use super::proposals::Fit;
use super::sources::Sources;
use crate::sealed::analysis::values::hash;
use crate::sealed::catalog::Catalog;
use crate::sealed::model::pulumi::Token;
use crate::sealed::model::terraform::is_index;
use crate::sealed::model::{Role, Value};

/// How many patterns of unknown inputs are tried for one type.
const MAX_TEMPLATES: usize = 16;

pub(super) fn has_inputs(candidate: &Candidate<'_>) -> bool {
    candidate.resource.role != Role::Component && candidate.resource.inputs.is_known()
}

pub(super) fn equal_inputs(matcher: &Matcher<'_, '_>, names: OwnNames) -> Vec<Bucket> {
    equal_inputs_and_key(matcher, names, |_| 0)
}

/// An old resource is hashed once for each pattern of unknowns among the creates of its type.
fn equal_inputs_and_key<'a>(
    matcher: &Matcher<'a, '_>,
    names: OwnNames,
    key: impl Fn(&Candidate<'a>) -> u64,
) -> Vec<Bucket> {
    let templates = templates_by_family(matcher);
    buckets::by_hashes(matcher, |candidate| {
        if !has_inputs(candidate) {
            return Vec::new();
        }
        let fingerprint = || Fingerprint::new(candidate.resource, names);
        match candidate.half {
            Half::Old => {
                let family = matcher.families.own(candidate);
                let Some(templates) = templates.get(&family) else { return Vec::new() };
                let (fingerprint, refined) = (fingerprint(), key(candidate));
                templates
                    .iter()
                    .map(|(spots, template)| hash((family, spots, fingerprint.of_inputs(template), refined)))
                    .collect()
            }
            Half::New => {
                let template = &candidate.resource.inputs;
                let (spots, inputs) = (blind_spots(template), fingerprint().of_inputs(template));
                let refined = key(candidate);
                let families = matcher.families.with_predecessors(candidate);
                families.iter().map(|family| hash((family, spots, inputs, refined))).collect()
            }
        }
    })
}

/// For each family, the inputs of one create for each pattern of [`blind_spots`].
fn templates_by_family<'a>(matcher: &Matcher<'a, '_>) -> HashMap<u64, HashMap<u64, &'a Value>> {
    let mut templates: HashMap<u64, HashMap<u64, &Value>> = HashMap::default();
    for (_, new) in matcher.unmatched_new().filter(|(_, new)| has_inputs(new)) {
        let spots = blind_spots(&new.resource.inputs);
        for family in matcher.families.with_predecessors(new) {
            let known = templates.entry(*family).or_default();
            if known.len() < MAX_TEMPLATES {
                known.entry(spots).or_insert(&new.resource.inputs);
            }
        }
    }
    templates
}

fn inputs_agree<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    are_equal(matcher, old, new, Sources::Matched)
}

pub(super) fn are_equal<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
    new: &Candidate<'a>,
    sources: Sources,
) -> bool {
    fit_as_equals(matcher, old, new, sources) == Fit::Yes
}

fn fit_as_equals<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>, sources: Sources) -> Fit {
    let comparison = matcher.compare(old.resource, new.resource);
    if comparison.different.is_empty() { fit_by_inputs(matcher, old, new, &comparison, sources) } else { Fit::No }
}

pub(super) fn by_inputs(matcher: &mut Matcher<'_, '_>, sources: Sources) -> usize {
    let namesakes = OnceCell::new();
    for names in [OwnNames::Kept, OwnNames::Blanked] {
        let buckets = equal_inputs(matcher, names);
        let basis = |clue: Option<Clue>| clue.map_or(Basis::Inputs, Clue::basis);
        let settled = tell_apart(matcher, &buckets, Clue::AROUND, basis, |matcher, old, new| {
            // An edit can give one resource the inputs of another.
            let is_contested = || {
                let namesakes = namesakes.get_or_init(|| edited_namesakes(matcher));
                namesakes.contains(&old.index) || namesakes.contains(&new.index)
            };
            fit_as_equals(matcher, old, new, sources)
                .only_if(|| name_follows(matcher, old, new) || !is_contested())
                .only_if(|| sources != Sources::Open || keeps_its_name(matcher, old, new))
        });
        if settled > 0 {
            return settled;
        }
    }
    0
}

pub(super) fn name_follows<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    matcher.precedents().name_follows(&matcher.name(old), &matcher.name(new))
}

/// A stock name says something only within one module.
pub(super) fn keeps_its_name<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let is_telling = || !is_stock_name(old.place.name) || matcher.containers_after(old).contains(&new.place.container);
    (old.place.name == new.place.name && is_telling()) || name_follows(matcher, old, new)
}

/// The changes whose name goes with just one other, which has somewhat other inputs.
fn edited_namesakes(matcher: &Matcher<'_, '_>) -> HashSet<usize> {
    let mut namesakes = HashSet::default();
    for group in Clue::Name.split(matcher, &buckets::by_family(matcher, has_inputs)) {
        let (&[old], &[new]) = (group.old.as_slice(), group.new.as_slice()) else { continue };
        let (old, new) = (&matcher.old[old], &matcher.new[new]);
        if name_follows(matcher, old, new) && !are_distinct(matcher, old.resource, new.resource) {
            let comparison = matcher.compare(old.resource, new.resource);
            if !comparison.different.is_empty() && comparison.allows_for_one_edit() {
                namesakes.extend([old.index, new.index]);
            }
        }
    }
    namesakes
}

/// An index is only a place in a list, so within one counted block the inputs go before it.
pub(super) fn by_inputs_within_list(matcher: &mut Matcher<'_, '_>) -> usize {
    let is_counted = |candidate: &Candidate<'_>| is_index(candidate.place.key);
    if !matcher.unmatched_old().any(|(_, old)| is_counted(old)) {
        return 0;
    }
    let hashed = equal_inputs_and_key(matcher, OwnNames::Kept, |candidate| hash_block(matcher, candidate));
    let settled = matcher.settle(&hashed, Basis::Inputs, |matcher, old, new| {
        is_counted(old) && is_counted(new) && inputs_agree(matcher, old, new)
    });
    // Another type may have other names for the inputs, which no hash allows for.
    let blocks = buckets::by_family_and_key(matcher, |candidate| {
        if is_counted(candidate) { Some(hash_block(matcher, candidate)) } else { None }
    });
    settled
        + matcher.settle(&blocks, Basis::Inputs, |matcher, old, new| {
            old.resource.kind != new.resource.kind && inputs_agree(matcher, old, new)
        })
}

fn hash_block<'a>(matcher: &Matcher<'a, '_>, candidate: &Candidate<'a>) -> u64 {
    hash((matcher.container_after(candidate), candidate.place.name))
}

/// Types with no known link, which have the same logical name, like names themselves, and equal inputs.
pub(super) fn by_inputs_across_types(matcher: &mut Matcher<'_, '_>) -> usize {
    let buckets = buckets::by_key(matcher, |candidate| {
        let is_custom = candidate.resource.role == Role::Managed && candidate.resource.pulumi().is_some();
        if is_custom { Some(candidate.place.name) } else { None }
    });
    matcher.settle(&buckets, Basis::Inputs, |matcher, old, new| {
        may_be_related_types(&old.resource.kind, &new.resource.kind)
            && matcher.compare(old.resource, new.resource).telling_matches() > 0
            && inputs_agree(matcher, old, new)
    })
}

pub(super) fn may_be_related_types(old: &str, new: &str) -> bool {
    let (old, new) = (Token::parse(old), Token::parse(new));
    // The catalog knows every link within a bundled package. There, a queue and a topic can have equal inputs.
    let share_unknown_package = old.package == new.package && !Catalog::bundles(new.package);
    share_unknown_package || without_version(old.name).eq_ignore_ascii_case(without_version(new.name))
}

/// `Bucket` for `BucketV2`.
fn without_version(type_name: &str) -> &str {
    type_name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('V')
}

/// Whether some type has a delete and a create that equal nothing, as when one tenant leaves and another joins.
pub(super) fn has_turnover(matcher: &Matcher<'_, '_>) -> bool {
    let equal = equal_inputs(matcher, OwnNames::Kept);
    let old: HashSet<_> = equal.iter().flat_map(|bucket| &bucket.old).collect();
    let new: HashSet<_> = equal.iter().flat_map(|bucket| &bucket.new).collect();
    buckets::by_family(matcher, has_inputs).iter().any(|family| {
        family.old.iter().any(|position| !old.contains(position))
            && family.new.iter().any(|position| !new.contains(position))
    })
}
