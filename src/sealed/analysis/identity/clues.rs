//! Tells apart resources that match equally well, by what surrounds them.
//!
//! A clue gives each member of a bucket some marks. Only marks that both an old and a new member have can say anything.
//! An old and a new member go together when they have the same of those, and no other member does.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Basis;
use super::buckets::Bucket;
use super::candidate::{Candidate, Half};
use super::fingerprint::{Fingerprint, OwnNames};
use super::links::Link;
use super::matcher::Matcher;
use super::precedents::numbered_holder;
use super::proposals::Fit;
use crate::sealed::analysis::values::hash;
use crate::sealed::model::Resource;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clue {
    /// The inputs that were not edited.
    Values,
    /// The matched or staying resources that use it.
    Users,
    /// Those that it uses.
    Uses,
    /// The words of its address.
    Name,
    /// The same, changed as those of matched resources were.
    Siblings,
    /// Its parent or module.
    Container,
    /// Its index, or the number in its name, beside its words and its container.
    Number,
}

impl Clue {
    /// Strongest first, for resources whose inputs are equal.
    pub(super) const AROUND: [Self; 6] =
        [Self::Users, Self::Uses, Self::Name, Self::Siblings, Self::Container, Self::Number];

    pub(super) fn basis(self) -> Basis {
        match self {
            Self::Users | Self::Uses => Basis::Links,
            Self::Name | Self::Siblings | Self::Number => Basis::Name,
            Self::Values | Self::Container => Basis::Inputs,
        }
    }

    /// The groups into which it splits the unmatched members of each bucket.
    pub(super) fn split(self, matcher: &Matcher<'_, '_>, buckets: &[Bucket]) -> Vec<Bucket> {
        let crowds = buckets.iter().filter(|bucket| !bucket.is_one_to_one());
        crowds.flat_map(|bucket| self.split_one(matcher, bucket)).collect()
    }

    fn split_one(self, matcher: &Matcher<'_, '_>, bucket: &Bucket) -> Vec<Bucket> {
        let old = bucket.old.iter().map(|&position| (position, &matcher.old[position]));
        let members = old.chain(bucket.new.iter().map(|&position| (position, &matcher.new[position]))).collect_vec();
        if self == Self::Number && !numbers_are_kept(matcher, &members) {
            return Vec::new();
        }
        let marks_of = |member| self.marks(matcher, member).into_iter().sorted().dedup().collect_vec();
        let marks = members.iter().map(|(_, member)| marks_of(member)).collect_vec();
        let mut holders: HashMap<u64, [usize; 2]> = HashMap::default();
        for ((_, member), marks) in members.iter().zip(&marks) {
            for &mark in marks {
                holders.entry(mark).or_default()[member.half as usize] += 1;
            }
        }
        let is_telling =
            |mark: &u64| matches!(holders[mark], [old, new] if old > 0 && new > 0 && old + new < members.len());
        let mut groups: BTreeMap<Vec<u64>, Bucket> = BTreeMap::new();
        for ((position, member), marks) in members.iter().zip(marks) {
            let group = groups.entry(marks.into_iter().filter(is_telling).collect()).or_default();
            match member.half {
                Half::Old => group.old.push(*position),
                Half::New => group.new.push(*position),
            }
        }
        groups.retain(|marks, group| !marks.is_empty() && !group.old.is_empty() && !group.new.is_empty());
        let is_by_name = matches!(self, Self::Name | Self::Siblings);
        if is_by_name && bucket.old.len() > bucket.new.len() {
            groups.retain(|_, group| !keeps_only_its_holders_name(matcher, group));
        }
        groups.retain(|_, group| !is_by_name || !differ_in_number_only(matcher, group));
        // What is left over beside closer matches waits for those, which show whether it belongs to their series.
        let sets = groups.keys().flat_map(|marks| marks.iter().map(move |&mark| (mark, marks))).into_group_map();
        let is_left_over = |marks: &Vec<u64>| {
            let mut others = marks.iter().map(|mark| &sets[mark]).min_by_key(|sets| sets.len()).into_iter().flatten();
            others.any(|other| other.len() > marks.len() && marks.iter().all(|mark| other.contains(mark)))
        };
        let waits = |marks| is_by_name && is_left_over(marks);
        groups.iter().filter(|(marks, _)| !waits(marks)).map(|(_, group)| group.clone()).collect()
    }

    pub(super) fn marks<'a>(self, matcher: &Matcher<'a, '_>, candidate: &Candidate<'a>) -> Vec<u64> {
        let Candidate { half, resource, .. } = *candidate;
        let of_links = |links: &[Link<'a>], other_end: fn(&Link<'a>) -> &'a Resource| {
            let mark = |link: &Link<'a>| {
                let address = other_end(link).address.as_str();
                let address = if half == Half::Old { matcher.object_after(address)? } else { address };
                Some(hash((address, link.property, link.is_by_index)))
            };
            links.iter().filter_map(mark).collect()
        };
        match self {
            Self::Values => Fingerprint::new(resource, OwnNames::Kept).of_each_input(),
            Self::Users => of_links(matcher.links().users(half, resource), |link| link.user),
            Self::Uses => of_links(matcher.links().uses(half, resource), |link| link.used),
            Self::Siblings if half == Half::Old => {
                let (precedents, name) = (matcher.precedents(), matcher.name(candidate));
                let holders = precedents.expected_holders(candidate, &name).into_iter().map(hash);
                precedents.expected_words(candidate, &name).iter().map(hash).chain(holders).collect()
            }
            Self::Siblings => {
                [Self::Name.marks(matcher, candidate), numbered_holder(candidate).map(hash).into_iter().collect()]
                    .concat()
            }
            Self::Name => matcher.name(candidate).words.iter().map(hash).collect(),
            Self::Container => matcher.containers_after(candidate).into_iter().map(|at| hash((at, ()))).collect(),
            Self::Number => {
                let number = vec![hash(&matcher.name(candidate).numbers)];
                [number, Self::Name.marks(matcher, candidate), Self::Container.marks(matcher, candidate)].concat()
            }
        }
    }
}

/// While a look-alike is removed, that one may as well have been given the name of the other's parent or module.
fn keeps_only_its_holders_name(matcher: &Matcher<'_, '_>, group: &Bucket) -> bool {
    let (&[old], &[new]) = (group.old.as_slice(), group.new.as_slice()) else { return false };
    matcher.name(&matcher.new[new]).is_only_holder_of(&matcher.name(&matcher.old[old]))
}

/// Two members of one series share its words, which says nothing of their being one.
fn differ_in_number_only(matcher: &Matcher<'_, '_>, group: &Bucket) -> bool {
    let (&[old], &[new]) = (group.old.as_slice(), group.new.as_slice()) else { return false };
    let (old, new) = (&matcher.old[old], &matcher.new[new]);
    matcher.container_after(old) == new.place.container
        && !matcher.name(old).has_numbered_holder
        && matcher.name(old).is_next_to(&matcher.name(new))
}

/// A list that was renumbered, or that gained or lost an item, may have any item under any number.
fn numbers_are_kept<'a>(matcher: &Matcher<'a, '_>, members: &[(usize, &Candidate<'a>)]) -> bool {
    let numbers = |half: Half| -> HashSet<u64> {
        let names = members.iter().filter(|(_, member)| member.half == half).map(|(_, member)| matcher.name(member));
        names.filter(|name| !name.numbers.is_empty()).map(|name| hash(&name.numbers)).collect()
    };
    let before = numbers(Half::Old);
    !matcher.is_renumbered() && !before.is_empty() && before == numbers(Half::New)
}

/// Whether they have a mark in common.
pub(super) fn share<'a>(clue: Clue, matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let marks: HashSet<_> = clue.marks(matcher, old).into_iter().collect();
    !marks.is_empty() && clue.marks(matcher, new).iter().any(|mark| marks.contains(mark))
}

/// Settles the sole matches in the buckets, or else what the first useful clue singles out. Says how many.
pub(super) fn tell_apart<'a, 'b>(
    matcher: &mut Matcher<'a, 'b>,
    buckets: &[Bucket],
    clues: impl IntoIterator<Item = Clue>,
    basis: impl Fn(Option<Clue>) -> Basis,
    accept: impl Fn(&Matcher<'a, 'b>, &Candidate<'a>, &Candidate<'a>) -> Fit,
) -> usize {
    let mut settled = matcher.settle(buckets, basis(None), &accept);
    for clue in clues {
        if settled > 0 {
            break;
        }
        let groups = clue.split(matcher, buckets);
        settled = matcher.settle(&groups, basis(Some(clue)), &accept);
    }
    settled
}
