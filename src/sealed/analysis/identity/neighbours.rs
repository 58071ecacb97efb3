//! Links from one member of a series to another, which pass on when members come and go.

use itertools::Itertools;

use super::InputComparison;
use super::candidate::{Candidate, Half};
use super::matcher::Matcher;
use super::names::Name;
use super::series::MAX_SIBLINGS_TRIED;

/// Whether the new one is named for a member that is itself new, yet uses what another member has, as when each uses its
/// neighbour. Such a link goes by the place in a list, so one that joins the list takes it over from another.
pub(super) fn joins_with_borrowed_source<'a>(
    matcher: &Matcher<'a, '_>,
    new: &Candidate<'a>,
    [from, to]: [&Name; 2],
    comparison: &InputComparison<'a>,
) -> bool {
    let references = || new.resource.property_dependencies().iter().flat_map(|row| &row.sources);
    if to.words.is_subset(&from.words) || references().chain(&new.resource.dependencies).next().is_none() {
        return false;
    }
    let mut used = matcher.links().uses(Half::New, new.resource).iter().map(|link| link.used).collect_vec();
    if used.is_empty() && comparison.unknown.is_empty() {
        // Whichever instance a reference looks up, a known value comes from one that stays.
        let staying =
            |reference| matcher.inventory.meant_by(reference).take(MAX_SIBLINGS_TRIED).find_map(|step| step.sides());
        used.extend(references().filter_map(|reference| Some(staying(reference)?.1)));
    }
    used.iter().take(MAX_SIBLINGS_TRIED).any(|source| {
        let theirs = Name::of(source);
        let own_words = to.words.difference(&from.words).filter(|word| !theirs.words.contains(*word));
        let mut namesakes = own_words.flat_map(|word| matcher.unmatched_creates_named(&source.kind, word));
        namesakes.any(|other| {
            let words = &matcher.name(other).words;
            let is_counterpart = !words.is_disjoint(&theirs.words) && (words - &theirs.words).is_subset(&to.words);
            is_counterpart && other.index != new.index && used.iter().all(|each| each.address != other.resource.address)
        })
    })
}

/// Whether a user that stays is named for another member of the series, as when each uses its neighbour.
pub(super) fn is_used_by_other_member<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>) -> bool {
    let name = matcher.name(old);
    let users = matcher.links().users(Half::Old, old.resource).iter().take(MAX_SIBLINGS_TRIED);
    users.map(|link| Name::of(link.user)).any(|user| matcher.precedents().names_a_peer(old.resource, &name, &user))
}
