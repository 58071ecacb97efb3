//! Sorts the unmatched candidates by a key, so that only those which share one are compared.

use std::hash::Hash;

use foldhash::HashMap;
use itertools::Itertools;

use super::candidate::{Candidate, Half};
use super::matcher::Matcher;
use crate::sealed::analysis::values::hash;

/// The positions of the old and the new resources that share a key.
#[derive(Clone, Default)]
pub(super) struct Bucket {
    pub(super) old: Vec<usize>,
    pub(super) new: Vec<usize>,
}

impl Bucket {
    pub(super) fn is_one_to_one(&self) -> bool {
        self.old.len() == 1 && self.new.len() == 1
    }
}

/// Puts each candidate into one bucket for each of its hashes, and keeps the buckets with both an old and a new one.
/// Their positions are those in [`Matcher::old`] and [`Matcher::new`].
pub(super) fn by_hashes<'a>(matcher: &Matcher<'a, '_>, hashes: impl Fn(&Candidate<'a>) -> Vec<u64>) -> Vec<Bucket> {
    let mut buckets: HashMap<u64, Bucket> = HashMap::default();
    for (position, old) in matcher.unmatched_old() {
        for key in hashes(old) {
            buckets.entry(key).or_default().old.push(position);
        }
    }
    if buckets.is_empty() {
        return Vec::new();
    }
    for (position, new) in matcher.unmatched_new() {
        for key in hashes(new) {
            if let Some(bucket) = buckets.get_mut(&key) {
                bucket.new.push(position);
            }
        }
    }
    buckets.retain(|_, bucket| !bucket.new.is_empty());
    buckets.into_iter().sorted_by_key(|(key, _)| *key).map(|(_, bucket)| bucket).collect()
}

/// Whatever their types. A candidate without a key is left out.
pub(super) fn by_key<'a, K: Hash>(matcher: &Matcher<'a, '_>, key: impl Fn(&Candidate<'a>) -> Option<K>) -> Vec<Bucket> {
    by_hashes(matcher, |candidate| match key(candidate) {
        Some(key) => vec![hash(key)],
        None => Vec::new(),
    })
}

/// The same, where the new type must also be the old one or come from it.
pub(super) fn by_family_and_key<'a, K: Hash>(
    matcher: &Matcher<'a, '_>,
    key: impl Fn(&Candidate<'a>) -> Option<K>,
) -> Vec<Bucket> {
    by_hashes(matcher, |candidate| match key(candidate) {
        Some(key) => family_hashes(matcher, candidate, hash(key)),
        None => Vec::new(),
    })
}

/// The same, with a bucket for each of a candidate's keys.
pub(super) fn by_family_and_keys<'a, K: Hash>(
    matcher: &Matcher<'a, '_>,
    keys: impl Fn(&Candidate<'a>) -> Vec<K>,
) -> Vec<Bucket> {
    by_hashes(matcher, |candidate| {
        keys(candidate).into_iter().flat_map(|key| family_hashes(matcher, candidate, hash(key))).collect()
    })
}

/// By type alone, of the candidates that are wanted.
pub(super) fn by_family<'a>(matcher: &Matcher<'a, '_>, is_wanted: impl Fn(&Candidate<'a>) -> bool) -> Vec<Bucket> {
    by_hashes(matcher, |candidate| if is_wanted(candidate) { family_hashes(matcher, candidate, 0) } else { Vec::new() })
}

fn family_hashes(matcher: &Matcher<'_, '_>, candidate: &Candidate<'_>, key: u64) -> Vec<u64> {
    match candidate.half {
        Half::Old => vec![hash((matcher.families.own(candidate), key))],
        Half::New => matcher.families.with_predecessors(candidate).iter().map(|family| hash((family, key))).collect(),
    }
}
