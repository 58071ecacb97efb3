//! A pair needs a sole match in both directions.

use foldhash::{HashMap, HashSet};

use super::buckets::Bucket;

/// What a pass makes of an old and a new candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    No,
    /// Too uncertain to settle, but it may be true, so no other match of either is the sole one.
    Doubtful,
    Yes,
}

impl Fit {
    pub(super) fn only_if(self, holds: impl FnOnce() -> bool) -> Self {
        if self != Self::No && holds() { self } else { Self::No }
    }
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Partner {
    Sole(usize),
    Several,
}

/// The matches that one pass accepts, by the positions of the candidates.
#[derive(Default)]
pub(super) struct Proposals {
    of_old: HashMap<usize, Partner>,
    of_new: HashMap<usize, Partner>,
    doubtful: HashSet<(usize, usize)>,
}

impl Proposals {
    pub(super) fn add(&mut self, old: usize, new: usize, fit: Fit) {
        match fit {
            Fit::No => return,
            Fit::Doubtful => _ = self.doubtful.insert((old, new)),
            Fit::Yes => {}
        }
        add_partner(&mut self.of_old, old, new);
        add_partner(&mut self.of_new, new, old);
    }

    /// Keeps every member of a bucket from having a sole match.
    pub(super) fn rule_out(&mut self, bucket: &Bucket) {
        self.of_old.extend(bucket.old.iter().map(|&old| (old, Partner::Several)));
        self.of_new.extend(bucket.new.iter().map(|&new| (new, Partner::Several)));
    }

    /// Each old position with its new one, in order.
    pub(super) fn sole_matches(&self) -> Vec<(usize, usize)> {
        let mut matches = Vec::new();
        for (&old, &partner) in &self.of_old {
            if let Partner::Sole(new) = partner
                && self.of_new.get(&new) == Some(&Partner::Sole(old))
                && !self.doubtful.contains(&(old, new))
            {
                matches.push((old, new));
            }
        }
        matches.sort();
        matches
    }
}

fn add_partner(partners: &mut HashMap<usize, Partner>, candidate: usize, partner: usize) {
    let known = partners.entry(candidate).or_insert(Partner::Sole(partner));
    if *known != Partner::Sole(partner) {
        *known = Partner::Several;
    }
}
