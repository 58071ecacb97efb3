//! Deletes and creates of one type that nothing has matched. A rename with enough edits looks just like that.

use foldhash::HashMap;

use super::buckets::Bucket;
use super::checks::are_apart;
use super::inputs::name_follows;
use super::matcher::Matcher;
use super::{InputComparison, buckets};
use crate::sealed::analysis::naming::compare_names;
use crate::sealed::model::{Likeness, Resource, Role};

/// For each replace or delete.
const MAX_CREATES_TRIED: usize = 32;
/// For each type.
const MAX_DELETES_TRIED: usize = 32;

/// Any of the deleted may have become any of the created.
#[derive(Debug)]
pub(crate) struct Undecided<'a> {
    pub(crate) old: Vec<&'a Resource>,
    pub(crate) new: Vec<&'a Resource>,
}

#[derive(Debug, Default)]
pub(super) struct Unmatched<'a> {
    pub(super) groups: Vec<Undecided<'a>>,
    /// Positions in `groups`.
    by_address: HashMap<&'a str, usize>,
    /// By type, whether or not anything of it is deleted.
    creates: HashMap<&'a str, Vec<&'a Resource>>,
    /// By the address of a delete, the creates that it may have become, closest first.
    pub(super) near_matches: HashMap<&'a str, Vec<&'a Resource>>,
}

impl<'a> Unmatched<'a> {
    pub(super) fn find(matcher: &Matcher<'a, '_>) -> Self {
        let mut unmatched = Self::default();
        for bucket in buckets::by_family(matcher, |candidate| candidate.resource.role != Role::Provider) {
            let old: Vec<_> = bucket.old.iter().map(|&old| matcher.old[old].resource).collect();
            let new: Vec<_> = bucket.new.iter().map(|&new| matcher.new[new].resource).collect();
            let position = unmatched.groups.len();
            unmatched.by_address.extend(old.iter().chain(&new).map(|each| (each.address.as_str(), position)));
            unmatched.groups.push(Undecided { old, new });
            unmatched.add_near_matches(matcher, &bucket);
        }
        unmatched
    }

    fn add_near_matches(&mut self, matcher: &Matcher<'a, '_>, bucket: &Bucket) {
        for old in bucket.old.iter().take(MAX_DELETES_TRIED).map(|&old| &matcher.old[old]) {
            let creates = bucket.new.iter().take(MAX_CREATES_TRIED).map(|&new| &matcher.new[new]);
            let mut ranked = Vec::new();
            for new in creates.filter(|new| new.resource.role == old.resource.role) {
                let has_other_name = compare_names(old.resource, new.resource) == Likeness::Different;
                let follows = name_follows(matcher, old, new);
                if (follows || !has_other_name) && !are_apart(matcher, old.resource, new.resource) {
                    let differences = matcher.compare(old.resource, new.resource).different.len();
                    ranked.push(((!follows, differences), new.resource));
                }
            }
            ranked.sort_by_key(|(rank, _)| *rank);
            self.near_matches.entry(&old.resource.address).or_default().extend(ranked.iter().map(|(_, new)| *new));
        }
    }

    pub(super) fn add_create(&mut self, new: &'a Resource) {
        self.creates.entry(&new.kind).or_default().push(new);
    }

    pub(super) fn create_with_inputs_of(&self, old: &Resource) -> Option<&'a Resource> {
        self.creates.get(old.kind.as_str())?.iter().take(MAX_CREATES_TRIED).copied().find(|new| {
            let inputs = InputComparison::of(old, new);
            inputs.is_equal() && inputs.telling_matches() > 0
        })
    }

    pub(super) fn group_of(&self, address: &str) -> Option<&Undecided<'a>> {
        self.groups.get(*self.by_address.get(address)?)
    }
}
