//! Gathers the parts that are of one unit. Where that is not clear, they stay apart.

use std::cmp::Reverse;

use itertools::Itertools;

use super::agreement::{agree, stopped_midway};
use super::closeness::{Closeness, closeness};
use super::provenance::{Affinity, Provenance};
use crate::sealed::input::part::{Part, PartRole};
use crate::sealed::model::Completeness;

pub(super) struct UnitParts {
    /// Places among all parts. The first is the one that began the group.
    pub(super) members: Vec<usize>,
    /// The place of a group that may be the same unit at another moment.
    pub(super) twin: Option<usize>,
}

pub(super) struct Sorter<'a> {
    pub(super) parts: &'a [Part],
    pub(super) provenances: Vec<Provenance<'a>>,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(parts: &'a [Part]) -> Self {
        Self { parts, provenances: parts.iter().map(Provenance::of).collect() }
    }

    /// Runs go first within a drop, since they tell units apart, and the fullest form of a run before the others.
    pub(super) fn gather(&self, mut places: Vec<usize>) -> Vec<UnitParts> {
        places.sort_by_key(|&at| {
            let part = &self.parts[at];
            let is_moved = part.file.placement.unit.is_some();
            (is_moved, part.drop(), part.role(), part.is_partial(), part.run().map(|run| run.detail))
        });
        let mut groups = Vec::new();
        for at in places {
            match self.chosen_by_user(at, &groups) {
                Some(chosen) => groups[chosen].members.push(at),
                None => self.place(at, &mut groups),
            }
        }
        groups
    }

    pub(super) fn chosen_by_user(&self, at: usize, groups: &[UnitParts]) -> Option<usize> {
        let key = self.parts[at].file.placement.unit?;
        groups.iter().position(|group| {
            let is_chosen = group.members.iter().any(|&member| self.parts[member].key == key);
            let can_join = |&member: &usize| {
                let has_bundle = [at, member].iter().any(|&place| self.parts[place].role() == PartRole::Bundle);
                !has_bundle && !self.provenances[at].is_of_other_engine(&self.provenances[member])
            };
            is_chosen && group.members.iter().all(can_join)
        })
    }

    fn place(&self, at: usize, groups: &mut Vec<UnitParts>) {
        let part = &self.parts[at];
        let mut kin = Vec::new();
        for (place, group) in groups.iter().enumerate() {
            if let Some(closeness) = closeness(at, &group.members, self.parts, &self.provenances) {
                kin.push((place, closeness));
            }
        }
        let is_only_unit = groups.len() == 1;
        let willing =
            kin.iter().filter(|(place, closeness)| self.accepts(&groups[*place], part, closeness, is_only_unit));
        let closest = match part.role() {
            PartRole::Version => willing.collect(),
            _ => willing.max_set_by_key(|(_, closeness)| closeness),
        };
        let is_certain = closest.iter().all(|(_, closeness)| closeness.affinity == Affinity::Same);
        let takers = match (&closest[..], part.role()) {
            ([] | [_], _) | (_, PartRole::Version) => &closest[..],
            ([first, ..], PartRole::Preview | PartRole::Update) if is_certain => std::slice::from_ref(first),
            // The state of a stack serves each of its runs.
            _ if is_certain => &closest[..],
            _ => &[],
        };
        for (place, _) in takers {
            groups[*place].members.push(at);
        }
        if takers.is_empty() {
            groups.push(self.begin_group(at, &kin, groups));
        }
    }

    fn begin_group(&self, at: usize, kin: &[(usize, Closeness)], groups: &[UnitParts]) -> UnitParts {
        let mut group = UnitParts { members: vec![at], twin: None };
        let with_runs = kin.iter().filter(|(place, _)| self.runs(&groups[*place]).next().is_some());
        let nearest = with_runs.min_by_key(|(_, closeness)| Reverse(closeness));
        let (Some(&(place, closeness)), Some(_)) = (nearest, self.parts[at].run()) else { return group };
        if closeness.affinity >= Affinity::Likely || closeness.is_same_folder {
            group.twin = Some(place);
        }
        if closeness.affinity == Affinity::Same {
            let mut states =
                groups[place].members.iter().filter(|&&member| self.parts[member].role() == PartRole::State);
            group.members.extend(states.next_back());
        }
        group
    }

    fn accepts(&self, group: &UnitParts, part: &Part, closeness: &Closeness, is_only_unit: bool) -> bool {
        let is_named_for_it = is_only_unit && !part.file.placement.found;
        let has_a_tie = closeness.affinity > Affinity::Unknown || closeness.is_same_folder || is_named_for_it;
        match part.role() {
            PartRole::Preview | PartRole::Update => {
                has_a_tie && self.runs(group).all(|other| may_share_a_unit(part, other, closeness.affinity))
            }
            PartRole::State => {
                let mut states = group.members.iter().map(|&member| &self.parts[member]);
                let is_first = !states.any(|member| member.role() == PartRole::State);
                has_a_tie && (is_first || (closeness.affinity > Affinity::Unknown && !part.is_partial()))
            }
            PartRole::Refresh => has_a_tie,
            PartRole::Log => {
                // In a log of many runs, errors that the reader gave to none are a run that failed at its start.
                let is_another_run = closeness.is_same_file && closeness.affinity == Affinity::Unknown && !is_only_unit;
                // A run that changes nothing has no step to fail on.
                let is_unexplained = closeness.affinity == Affinity::Unknown && self.runs(group).any(changes_nothing);
                has_a_tie && !is_another_run && !is_unexplained
            }
            PartRole::Version => true,
            PartRole::Bundle => false,
        }
    }

    /// Only such a part may take the place of others.
    pub(super) fn is_surely_of(&self, at: usize, members: &[usize]) -> bool {
        let is_same = |&member: &usize| self.provenances[at].affinity(&self.provenances[member]) == Affinity::Same;
        self.parts[at].file.placement.unit.is_some() || members.iter().any(is_same)
    }

    fn runs(&self, group: &UnitParts) -> impl Iterator<Item = &'a Part> {
        group.members.iter().map(|&member| &self.parts[member]).filter(|member| member.run().is_some())
    }
}

fn changes_nothing(part: &Part) -> bool {
    part.run().is_some_and(|run| run.completeness == Completeness::Complete && run.changes.is_empty())
}

/// Whether two runs can be of one moment, or `part` can take the place of `other`.
fn may_share_a_unit(part: &Part, other: &Part, affinity: Affinity) -> bool {
    let is_attempt = |part: &Part| part.run().is_some_and(stopped_midway);
    let is_later_and_whole = part.drop() > other.drop() && !part.is_partial();
    if affinity == Affinity::Same {
        return is_later_and_whole || agree(part, other);
    }
    // With no proof, two runs that look alike are two units that look alike.
    let complements = if part.is_in_file_of(other) {
        part.role() == PartRole::Update && part.directly_follows(other)
    } else {
        part.kind != other.kind || part.role() != other.role() || is_attempt(part)
    };
    complements && agree(part, other)
}
