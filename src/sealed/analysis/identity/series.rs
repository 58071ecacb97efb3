//! What speaks against a match within a series of look-alikes, such as the instances of a block or a set of tenants.

use super::InputComparison;
use super::candidate::Candidate;
use super::clues::{Clue, share};
use super::matcher::Matcher;
use super::names::{Name, Words, block_of, instance_keys};
use super::neighbours::{is_used_by_other_member, joins_with_borrowed_source};
use super::proposals::Fit;
use super::sources::{Sources, unknowns_agree};
use crate::sealed::model::Resource;
use crate::sealed::model::terraform::is_index;

pub(super) const MAX_SIBLINGS_TRIED: usize = 8;

/// The one that joins a series is no more the one that leaves than it is any of the others.
pub(super) fn fit_in_series<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
    new: &Candidate<'a>,
    comparison: &InputComparison<'a>,
    sources: Sources,
) -> Fit {
    let (from, to) = (matcher.name(old), matcher.name(new));
    let is_edited = !comparison.different.is_empty();
    // With both other values and another name, it may well have taken over the references of the old one.
    let goes_by_sources = sources == Sources::Matched && !(is_edited && to.exchanges_words_of(&from));
    let is_rival = |other: &'a Resource| {
        let theirs = matcher.compare(other, new.resource);
        theirs.distance() <= comparison.distance()
            && (!goes_by_sources || unknowns_agree(matcher, other, new.resource, &theirs, sources))
    };
    let is_one_container = matcher.container_after(old) == new.place.container;
    let shared = if is_one_container { &from.inherited | &to.inherited } else { Words::new() };
    let may_match = |other| is_edited || matcher.compare(other, new.resource).different.is_empty();
    if matcher.precedents().crosses_members(old.resource, [&from, &to], &shared, may_match)
        || matcher.precedents().parts_from_siblings(old, [&from, &to])
    {
        return Fit::No;
    }
    let is_unsettled = || is_edited || matcher.has_turnover();
    let is_told_by_name = |other: &Resource| {
        let theirs = Name::of(other);
        from.words.intersection(&to.words).any(|word| !theirs.words.contains(word))
            || (!to.words.is_subset(&from.words) && is_predicted(matcher, old, &from, &to))
    };
    let is_closer = |other| matcher.compare(other, new.resource).distance() < comparison.distance();
    // Among equal instances, a new key is a new member only where the others keep theirs.
    let has_rival_instance = || {
        let mut rivals =
            other_instances(matcher, old).filter(|other| is_edited || matcher.precedents().keeps_key(&Name::of(other)));
        !keeps_keys(matcher, old, new)
            && rivals.any(|other| (is_rival(other) || is_closer(other)) && !is_told_by_name(other))
    };
    // Nothing in a number says which member it is, so that only being the last one left speaks for the match.
    let is_last_one_left = || {
        !keeps_its_number(matcher, old, new)
            && matcher.precedents().has_numbered_peer(old.resource, [&from, &to], is_rival)
    };
    let is_in_doubt =
        matcher.precedents().is_change_of_members(old.resource, [&from, &to], &shared, is_rival, is_unsettled)
            || ((is_edited || !from.in_keys.is_empty()) && has_rival_instance())
            || (is_last_one_left() && (is_unsettled() || !is_list_as_long(matcher, old, new)));
    // When members come and go, a user of the one that leaves is pointed at another.
    let keeps_its_users =
        || share(Clue::Users, matcher, old, new) && !matcher.has_turnover() && !is_used_by_other_member(matcher, old);
    if (is_in_doubt && !keeps_its_users()) || joins_with_borrowed_source(matcher, new, [&from, &to], comparison) {
        Fit::Doubtful
    } else {
        Fit::Yes
    }
}

/// Whether the new one is named for another unmatched delete, which fits as well. Only its users outweigh that.
pub(super) fn is_named_for_another<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let namesakes = matcher.precedents().namesakes_of_new(old.resource, [&matcher.name(old), &matcher.name(new)]);
    let distance = |before| matcher.compare(before, new.resource).distance();
    namesakes.iter().any(|other| matcher.is_unmatched(&other.address) && distance(other) <= distance(old.resource))
        && !share(Clue::Users, matcher, old, new)
}

/// Whether other matches lead one to expect every word of the new name.
fn is_predicted<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, from: &Name, to: &Name) -> bool {
    matcher.precedents().expected_words(old, from).is_superset(&to.words)
}

/// Also when the number is that of a module or component, which other matches have followed.
fn keeps_its_number<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let (from, to) = (matcher.name(old), matcher.name(new));
    let has_numbered_holder = from.has_numbered_holder || to.has_numbered_holder;
    let follows_holder = || {
        matcher.containers_after(old).contains(&new.place.container)
            && (is_predicted(matcher, old, &from, &to) || !to.inherited.is_empty())
    };
    (from.numbers == to.numbers && !matcher.is_renumbered()) || (has_numbered_holder && follows_holder())
}

/// Whether the two blocks have as many instances. True for what is in no list.
fn is_list_as_long<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let instances = |side: &Candidate<'a>| matcher.inventory.instances(&block_of(side.resource)).iter();
    let before = instances(old).filter(|step| step.old.is_some());
    let after = instances(new).filter(|step| step.new.is_some());
    [old, new].iter().any(|side| instance_keys(&side.resource.address).is_empty()) || before.count() == after.count()
}

/// An index stands for the same item only while its list is as it was. That of a module is another list.
fn keeps_keys<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let keys = instance_keys(&old.resource.address);
    let keeps_list = || old.place.key == new.place.key && keeps_count(matcher, old, new);
    keys == instance_keys(&new.resource.address) && (!keys.iter().any(|key| is_index(key)) || keeps_list())
}

pub(super) fn keeps_count<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let count = |side: &Candidate<'a>| matcher.inventory.instances(&block_of(side.resource)).len();
    !matcher.is_renumbered() && count(old) == count(new)
}

/// One instance of a block may come close to one of another block by chance, where the others do not.
pub(super) fn is_close_in_all_instances<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
    new: &Candidate<'a>,
    comparison: &InputComparison<'a>,
) -> bool {
    let instances = matcher.inventory.instances(&block_of(new.resource));
    let created = instances.iter().filter_map(|step| step.new.as_deref()).take(MAX_SIBLINGS_TRIED);
    let is_close = |other| created.clone().any(|new| matcher.compare(other, new).distance() <= comparison.distance());
    old.place.name == new.place.name || other_instances(matcher, old).all(is_close)
}

/// Some of those that its block had before the run.
pub(super) fn other_instances<'a>(
    matcher: &Matcher<'a, '_>,
    old: &Candidate<'a>,
) -> impl Iterator<Item = &'a Resource> {
    let instances = matcher.inventory.instances(&block_of(old.resource)).iter().take(MAX_SIBLINGS_TRIED);
    instances.filter_map(|step| step.old.as_deref()).filter(|other| other.address != old.resource.address)
}
