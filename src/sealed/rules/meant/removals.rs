//! The replaces and deletes that are still to come, and which of them takes which along.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt, HashSet};
use itertools::Itertools;

use super::backup;
use crate::sealed::analysis::{Accepted, Facts};
use crate::sealed::catalog::{DeletionSetting, Stake, stored_data};
use crate::sealed::model::{Action, Quote, Resource, Role};
use crate::sealed::rules::Finding;

/// Findings are named by their place, and other removals by their position in [`Removals`].
pub(super) struct Removal<'a> {
    pub(super) index: usize,
    pub(super) resource: Quote,
    pub(super) old: &'a Resource,
    /// What takes its place. `None` for a plain delete, and for a view, which has no declaration to edit.
    pub(super) new: Option<&'a Resource>,
    pub(super) causes: Vec<usize>,
    pub(super) hazards: Vec<usize>,
    pub(super) holds_data: bool,
    /// Its address changed or slid. A move keeps the object at no cost, and only then does a real replace show.
    pub(super) is_movable: bool,
    /// It has a cause of its own, whatever else it follows.
    pub(super) is_head: bool,
    pub(super) position: usize,
    pub(super) upstream: Vec<usize>,
    downstream: Vec<usize>,
    settings: OnceCell<Vec<DeletionSetting>>,
}

pub(super) struct Removals<'a> {
    all: Vec<Removal<'a>>,
    /// By the place of each finding that is a cause, the removals that it explains.
    explained: HashMap<usize, Vec<usize>>,
}

impl<'a> Removals<'a> {
    pub(super) fn new(facts: &Facts<'a>, findings: &[Finding]) -> Self {
        let mut removals = Self { all: Vec::new(), explained: HashMap::default() };
        // The new side of a pair stands for it too.
        let mut positions = HashMap::with_capacity(facts.stack.changes().len());
        for index in 0..facts.stack.changes().len() {
            if let Some(removal) = Removal::pending(facts, index, removals.all.len()) {
                positions.extend(removal.new.map(|new| (new.quote(), removal.position)));
                positions.insert(removal.resource.clone(), removal.position);
                removals.all.push(removal);
            }
        }
        for (place, finding) in findings.iter().enumerate() {
            let named = finding.resources.iter().filter_map(|resource| positions.get(resource).copied());
            if finding.is_cause() {
                let root = finding.root.as_ref().and_then(|root| positions.get(root).copied());
                for position in named.sorted().dedup() {
                    let follows = root.is_some_and(|root| removals.link(root, position));
                    removals.all[position].is_movable |= !finding.pairs.is_empty();
                    removals.all[position].is_head |= !follows;
                    removals.all[position].causes.push(place);
                    removals.explained.entry(place).or_default().push(position);
                }
            } else if let Some(&position) = finding.resources.first().and_then(|first| positions.get(first)) {
                let removal = &mut removals.all[position];
                let is_slight = stored_data(&removal.old.kind).is_some_and(|data| data.stake == Stake::Slight);
                removal.holds_data |= backup(finding).is_some() && !is_slight;
                removal.hazards.push(place);
            }
        }
        for position in 0..removals.all.len() {
            for upstream in facts.upstreams(removals.all[position].index) {
                if let Some(&upstream) = positions.get(&facts.change(upstream).quote()) {
                    removals.link(upstream, position);
                }
            }
        }
        removals
    }

    /// Says whether it did. A plain delete and a replace need advice of different kinds, and so stay apart.
    fn link(&mut self, upstream: usize, downstream: usize) -> bool {
        let are_alike = self.all[upstream].new.is_some() == self.all[downstream].new.is_some();
        if upstream == downstream || !are_alike {
            return false;
        }
        self.all[upstream].downstream.push(downstream);
        self.all[downstream].upstream.push(upstream);
        true
    }

    /// Each head that is meant, with all that it takes along. Heads that share a follower are one group.
    ///
    /// Whoever accepts the loss of all the data that a change takes along means that change.
    pub(super) fn meant_groups(&self, accepted: &Accepted) -> Vec<Vec<&Removal<'a>>> {
        let is_accepted = |position: usize| accepted.has(&self.all[position].resource);
        let holders = self.all.iter().filter(|removal| removal.holds_data).map(|removal| removal.position);
        let (given_up, kept): (Vec<_>, Vec<_>) = holders.partition(|&position| is_accepted(position));
        let above = |starts| self.reach(starts, |removal| removal.upstream.clone());
        let (wanted, blocked) = (above(given_up), above(kept));
        let is_meant =
            |position: &usize| is_accepted(*position) || (wanted.contains(position) && !blocked.contains(position));
        // The fix of a finding about several removals is needed while any of them is not meant.
        let settled = self.explained.iter().filter(|(_, positions)| positions.iter().all(is_meant));
        let settled: HashSet<_> = settled.map(|(place, _)| place).collect();
        let heads = self.all.iter().filter(|removal| removal.is_head && !removal.is_movable);
        let heads = heads.filter(|head| head.causes.iter().all(|place| settled.contains(place)));
        let heads = heads.map(|head| head.position).collect_vec();

        let mut left = self.reach(heads.clone(), |removal| removal.downstream.clone());
        let mut groups = Vec::new();
        for head in heads {
            if left.contains(&head) {
                let members = self.reach(vec![head], |removal| {
                    let neighbours = removal.upstream.iter().chain(&removal.downstream);
                    neighbours.copied().filter(|other| left.contains(other)).collect()
                });
                for member in &members {
                    left.remove(member);
                }
                groups.push(self.in_order(members));
            }
        }
        groups
    }

    /// The causes that need no other fix than the group's. A follower's own edit that is not accepted keeps its fix.
    pub(super) fn findings_that_go_with(&self, group: &[&Removal], accepted: &Accepted) -> Vec<usize> {
        let members: HashSet<_> = group.iter().map(|removal| removal.position).collect();
        let goes_along =
            |removal: &&&Removal| !removal.is_head || !removal.follows_any(&members) || accepted.has(&removal.resource);
        group.iter().filter(goes_along).flat_map(|removal| removal.causes.iter().copied()).unique().collect()
    }

    /// The replaces that have a cause of their own, those of data first.
    pub(super) fn replaced_heads(&self) -> impl Iterator<Item = (usize, &Removal<'a>)> {
        let heads = self.all.iter().filter(|removal| removal.is_head && removal.new.is_some());
        heads.sorted_by_key(|head| !head.holds_data).map(|head| (head.position, head))
    }

    pub(super) fn with_followers(&self, position: usize) -> Vec<&Removal<'a>> {
        self.in_order(self.reach(vec![position], |removal| removal.downstream.clone()))
    }

    /// What follows no other member comes first.
    fn in_order(&self, members: HashSet<usize>) -> Vec<&Removal<'a>> {
        let mut group = members.iter().map(|&position| &self.all[position]).collect_vec();
        group.sort_by_cached_key(|removal| (removal.follows_any(&members), removal.position));
        group
    }

    fn reach(&self, mut pending: Vec<usize>, next: impl Fn(&Removal) -> Vec<usize>) -> HashSet<usize> {
        let mut reached = HashSet::default();
        while let Some(position) = pending.pop() {
            if reached.insert(position) {
                pending.extend(next(&self.all[position]));
            }
        }
        reached
    }
}

impl<'a> Removal<'a> {
    fn pending(facts: &Facts<'a>, index: usize, position: usize) -> Option<Self> {
        let change = facts.change(index);
        let was_deleted = facts.inventory.before(&change.address).is_some_and(Resource::awaits_replacement);
        if was_deleted || change.has_deleted() {
            return None;
        }
        let new = match change.action {
            Action::Replace if change.resource()?.role == Role::View => None,
            Action::Replace => Some(change.new.as_deref()?),
            Action::Delete => facts.identity.pair_of_old(index).map(|pair| pair.new),
            _ => return None,
        };
        Some(Self {
            index,
            resource: change.quote(),
            old: facts.inventory.stored(change.old.as_deref()?),
            new,
            causes: Vec::new(),
            hazards: Vec::new(),
            holds_data: false,
            is_movable: facts.identity.explains_shift(index),
            is_head: false,
            position,
            upstream: Vec::new(),
            downstream: Vec::new(),
            settings: OnceCell::new(),
        })
    }

    pub(super) fn settings(&self, facts: &Facts) -> &[DeletionSetting] {
        self.settings.get_or_init(|| facts.deletion_settings(self.old))
    }

    pub(super) fn follows_any(&self, positions: &HashSet<usize>) -> bool {
        self.upstream.iter().any(|position| positions.contains(position))
    }
}
