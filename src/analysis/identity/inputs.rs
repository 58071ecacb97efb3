//! Matches resources by what the program asks of them.

use foldhash::HashMap;

use super::candidate::{Candidate, names_are_related};
use super::checks::{are_distinct, unknowns_agree};
use super::comparison::is_label;
use super::components::are_in_unlike_components;
use super::fingerprint::{Fingerprint, blind_spots, hash};
use super::matcher::{Bucket, Matcher, container_now, within_family};
use super::{Basis, Comparison};
use crate::analysis::naming::fixed_name;
use crate::catalog::{Catalog, immutable_inputs};
use crate::model::pulumi::Token;
use crate::model::{FileText, Role, Value};

/// How many patterns of unknown inputs are tried for one type.
const MAX_TEMPLATES: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Refinement {
    None,
    Container,
    Dependencies,
    InstanceKey,
    MatchedKey,
}

fn has_inputs(candidate: &Candidate<'_>) -> bool {
    candidate.resource.role != Role::Component && candidate.resource.inputs.is_known()
}

/// Buckets of equal inputs. An old resource is hashed once for each pattern of unknowns among the creates of its type.
pub(super) fn equal_inputs<'a>(matcher: &Matcher<'a, '_>, blank_names: bool, refinement: Refinement) -> Vec<Bucket> {
    let mut templates = HashMap::<u64, HashMap<u64, &Value>>::default();
    for (_, new) in matcher.open_new().filter(|(_, new)| has_inputs(new)) {
        let spots = blind_spots(&new.resource.inputs);
        for family in matcher.families(new) {
            let known = templates.entry(*family).or_default();
            if known.len() < MAX_TEMPLATES {
                known.entry(spots).or_insert(&new.resource.inputs);
            }
        }
    }
    let finer = |candidate: &Candidate<'a>, is_old: bool| match refinement {
        Refinement::None => 0,
        Refinement::Container => hash(container_now(matcher, candidate, is_old)),
        Refinement::InstanceKey => hash(candidate.place.key),
        Refinement::MatchedKey => {
            let key = if is_old { matcher.key_now(candidate.place) } else { Some(candidate.place.key) };
            hash((container_now(matcher, candidate, is_old), candidate.place.name, key))
        }
        Refinement::Dependencies if is_old => {
            let dependencies = &matcher.inventory.stored(candidate.resource).dependencies;
            dependencies.iter().map(|address| hash(matcher.now(address))).fold(0, u64::wrapping_add)
        }
        Refinement::Dependencies => candidate.resource.dependencies.iter().map(hash).fold(0, u64::wrapping_add),
    };
    let print =
        |candidate: &Candidate<'a>| Fingerprint::new(candidate.resource, blank_names.then_some(candidate.place));
    matcher.buckets(
        |old| {
            let family = matcher.family(old);
            let Some(templates) = templates.get(&family).filter(|_| has_inputs(old)) else { return Vec::new() };
            let (print, finer) = (print(old), finer(old, true));
            templates.iter().map(|(spots, template)| hash((family, *spots, print.of_inputs(template), finer))).collect()
        },
        |new| {
            let inputs = &new.resource.inputs;
            let (spots, print, finer) = (blind_spots(inputs), print(new).of_inputs(inputs), finer(new, false));
            let families = matcher.families(new).iter().filter(|_| has_inputs(new));
            families.map(|family| hash((*family, spots, print, finer))).collect()
        },
    )
}

pub(super) fn inputs_agree<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let comparison = Comparison::of(old.resource, new.resource);
    comparison.different.is_empty()
        && !are_distinct(matcher, old.resource, new.resource)
        && unknowns_agree(matcher, old.resource, new.resource, &comparison)
        && !are_in_unlike_components(matcher, old, new)
}

pub(super) fn by_inputs(matcher: &mut Matcher<'_, '_>) -> usize {
    let mut settled = 0;
    for blank_names in [false, true] {
        use Refinement::{Container, Dependencies, InstanceKey, MatchedKey};
        for refinement in [Refinement::None, Container, Dependencies, MatchedKey, InstanceKey] {
            let buckets = equal_inputs(matcher, blank_names, refinement);
            let members: usize = buckets.iter().map(|bucket| bucket.old.len()).sum();
            let now = matcher.settle(&buckets, Basis::Inputs, inputs_agree);
            settled += now;
            if now == members && matches!(refinement, Refinement::None) {
                break;
            }
        }
    }
    settled
}

/// Types with no known link, which have the same logical name, like names themselves, and equal inputs.
pub(super) fn by_inputs_across_types<'a>(matcher: &mut Matcher<'a, '_>) -> usize {
    let keys = |candidate: &Candidate<'a>| {
        let is_custom = candidate.resource.role == Role::Managed && candidate.resource.pulumi().is_some();
        is_custom.then(|| hash(candidate.place.name)).into_iter().collect()
    };
    let buckets = matcher.buckets(keys, keys);
    matcher.settle(&buckets, Basis::Inputs, |matcher, old, new| {
        let (from, to) = (Token::parse(&old.resource.kind), Token::parse(&new.resource.kind));
        // The catalog knows every link within a bundled package. There, a queue and a topic can have equal inputs.
        let unversioned = |name: &str| {
            name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('V').to_ascii_lowercase()
        };
        let like_types = unversioned(from.name) == unversioned(to.name)
            || from.package == to.package && !Catalog::bundles(to.package);
        like_types
            && Comparison::of(old.resource, new.resource).telling_matches() > 0
            && inputs_agree(matcher, old, new)
    })
}

/// Renamed and edited at once, with no fixed name to go by.
pub(super) fn by_similar_inputs<'a>(matcher: &mut Matcher<'a, '_>) -> usize {
    let accept = |matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>| {
        let comparison = Comparison::of(old.resource, new.resource);
        let is_pulumi = old.resource.pulumi().is_some();
        let related = || is_pulumi && names_are_related(old.place.own_name().1, new.place.own_name().1);
        let (telling, different) = (comparison.telling_matches(), comparison.different.len());
        let is_alike = telling > 3 * different.max(1)
            || comparison.mostly_matches() && related()
            || is_edited_block(old, new, &comparison);
        // A name that the user chose and then dropped is another object.
        is_alike
            && (!is_pulumi || fixed_name(old.resource).is_none())
            && !are_in_unlike_components(matcher, old, new)
            && !are_distinct(matcher, old.resource, new.resource)
            && unknowns_agree(matcher, old.resource, new.resource, &comparison)
    };
    let buckets = within_family(matcher, |candidate, _| has_inputs(candidate).then_some(()));
    let settled = matcher.settle(&buckets, Basis::SimilarInputs, accept);
    let keyed = within_family(matcher, |candidate, _| Some(candidate.place.key).filter(|key| !key.is_empty()));
    settled + matcher.settle(&keyed, Basis::SimilarInputs, accept)
}

/// A Terraform block sets few arguments, so one edit weighs a lot. It still counts as the same block when the
/// labels are as they were, and nothing changed that is known to need a new object.
fn is_edited_block(old: &Candidate<'_>, new: &Candidate<'_>, comparison: &Comparison<'_>) -> bool {
    let is_immutable = |key: &FileText| immutable_inputs(&new.resource.kind).iter().any(|input| key == input.as_str());
    new.resource.terraform().is_some()
        && old.place.key == new.place.key
        && comparison.telling_matches() >= comparison.different.len().max(1)
        && !comparison.different.iter().any(|(key, ..)| is_label(key) || is_immutable(key))
}
