//! Relates groups to each other: an earlier one to its successors, and a stray state to the run that it came with.

use itertools::Itertools;

use super::closeness::{Closeness, closeness};
use super::gather::{Sorter, UnitParts};
use super::provenance::Affinity;
use crate::sealed::input::part::{Part, PartRole};
use crate::sealed::model::Mismatch;

/// Why an earlier and a present group are one unit, weakest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum MomentTie {
    /// Two units can have equal ids and equal file names, so this holds only if nothing else fits as well.
    Inferred { shared_ending: usize, affinity: Affinity },
    /// Both state the unit's name.
    Named,
}

struct PairClaim {
    from: usize,
    to: usize,
    tie: MomentTie,
}

impl Sorter<'_> {
    /// For each earlier group, the places of the present ones that are its unit.
    pub(super) fn successors(&self, earlier: &[UnitParts], present: &[UnitParts]) -> Vec<Vec<usize>> {
        let is_only_pair = earlier.len() == 1 && present.len() == 1;
        let mut claims = Vec::new();
        for (from, past) in earlier.iter().enumerate() {
            for (to, group) in present.iter().enumerate() {
                if let Some(tie) = self.tie(past, group, is_only_pair) {
                    claims.push(PairClaim { from, to, tie });
                }
            }
        }
        let by_earlier = claims.iter().into_group_map_by(|claim| claim.from);
        let by_present = claims.iter().into_group_map_by(|claim| claim.to);
        let mut successors = vec![Vec::new(); earlier.len()];
        for claim in &claims {
            let mut rivals = by_earlier[&claim.from].iter().chain(&by_present[&claim.to]);
            let is_best = rivals.all(|rival| (rival.from, rival.to) == (claim.from, claim.to) || rival.tie < claim.tie);
            if claim.tie == MomentTie::Named || is_best {
                successors[claim.from].push(claim.to);
            }
        }
        for (past, successors) in earlier.iter().zip(&mut successors) {
            if let Some(chosen) = past.members.iter().find_map(|&member| self.chosen_by_user(member, present)) {
                *successors = vec![chosen];
            }
        }
        successors
    }

    /// `None` when nothing shows that the two are one unit.
    fn tie(&self, past: &UnitParts, present: &UnitParts, is_only_pair: bool) -> Option<MomentTie> {
        let (one, other) = (past.members[0], present.members[0]);
        let are_named = |at: usize| !self.provenances[at].homes().is_empty() || self.provenances[at].label().is_some();
        let are_both_named = are_named(one) && are_named(other);
        if !are_both_named && are_in_other_places(&self.parts[one], &self.parts[other]) {
            return None;
        }
        let each = past.members.iter().map(|&at| closeness(at, &present.members, self.parts, &self.provenances));
        let Closeness { affinity, shared_ending, .. } = each.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        if affinity == Affinity::Same && are_both_named {
            return Some(MomentTie::Named);
        }
        // Short of proof, it takes the user's word: there is one unit on each side, or the two have one path.
        let has_same_path = shared_ending > 1 || (shared_ending == 1 && self.parts[one].file.placement.found);
        if affinity == Affinity::Same || is_only_pair || has_same_path {
            Some(MomentTie::Inferred { shared_ending, affinity })
        } else {
            None
        }
    }

    /// One run without its state, beside a state without a run, is most likely a slip. Gives the run's group.
    pub(super) fn stray_state(&self, groups: &[UnitParts]) -> Option<(usize, Mismatch)> {
        let has = |group: &UnitParts, role| group.members.iter().any(|&member| self.parts[member].role() == role);
        let is_only_state =
            |group: &UnitParts| group.members.iter().all(|&at| self.parts[at].role() == PartRole::State);
        let (place, active) =
            groups.iter().enumerate().filter(|(_, group)| !is_only_state(group)).exactly_one().ok()?;
        if has(active, PartRole::State) || has(active, PartRole::Bundle) {
            return None;
        }
        let (state, run) = (groups.iter().find(|group| is_only_state(group))?.members[0], active.members[0]);
        if self.parts[state].file.placement.found
            || self.provenances[state].affinity(&self.provenances[run]) != Affinity::Other
        {
            return None;
        }
        let files = vec![self.parts[state].file.name.clone(), self.parts[run].file.name.clone()];
        Some((place, Mismatch { clause: self.provenances[state].difference(&self.provenances[run]), files }))
    }
}

/// The first folder in which two paths differ tells the moment, and the folders below it tell the unit.
fn are_in_other_places(one: &Part, other: &Part) -> bool {
    let (own, theirs) = (one.file.folder(), other.file.folder());
    let shared = own.iter().zip(theirs).take_while(|(own, theirs)| own == theirs).count();
    let are_below_their_moments = own.len() > shared + 1 && theirs.len() > shared + 1;
    are_below_their_moments && own.last() != theirs.last()
}
