//! Gathers the parts that are of one unit. Where that is not clear, they stay apart.

use std::cmp::Reverse;

use itertools::Itertools;

use super::agreement::{agree, changes_failed_resource, stopped_midway};
use super::origin::{Kinship, Origin};
use crate::sealed::input::part::{Part, PartRole};
use crate::sealed::model::{Engine, FileKind, Mismatch};

/// How many of a log's errors are looked for in each run.
const SAMPLED_FAILURES: usize = 3;

pub(super) struct Group {
    /// Places among all parts. The first is the one that began the group.
    pub(super) members: Vec<usize>,
    /// The place of a group that may be the same unit at another moment.
    pub(super) twin: Option<usize>,
}

/// Decides between groups that would each take a part. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Closeness {
    kinship: Kinship,
    directly_follows: bool,
    is_same_file: bool,
    changes_what_failed: bool,
    is_same_folder: bool,
    /// How many steps the two paths share, from the end, if the files' extensions are left out.
    shared_ending: usize,
}

pub(super) struct Sorter<'a> {
    pub(super) parts: &'a [Part],
    pub(super) origins: Vec<Origin<'a>>,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(parts: &'a [Part]) -> Self {
        Self { parts, origins: parts.iter().map(Origin::of).collect() }
    }

    /// Runs go first within a drop, since they tell units apart, and the fullest form of a run before the others.
    pub(super) fn gather(&self, mut places: Vec<usize>) -> Vec<Group> {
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

    fn chosen_by_user(&self, at: usize, groups: &[Group]) -> Option<usize> {
        let key = self.parts[at].file.placement.unit?;
        groups.iter().position(|group| {
            let is_chosen = group.members.iter().any(|&member| self.parts[member].key == key);
            let can_join = |&member: &usize| {
                let has_bundle = [at, member].iter().any(|&place| self.parts[place].role() == PartRole::Bundle);
                !has_bundle && !self.origins[at].is_of_other_engine(&self.origins[member])
            };
            is_chosen && group.members.iter().all(can_join)
        })
    }

    fn place(&self, at: usize, groups: &mut Vec<Group>) {
        let part = &self.parts[at];
        let mut kin = Vec::new();
        for (place, group) in groups.iter().enumerate() {
            if let Some(closeness) = self.closeness(at, group) {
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
        let is_certain = closest.iter().all(|(_, closeness)| closeness.kinship == Kinship::Same);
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

    fn begin_group(&self, at: usize, kin: &[(usize, Closeness)], groups: &[Group]) -> Group {
        let mut group = Group { members: vec![at], twin: None };
        let with_runs = kin.iter().filter(|(place, _)| self.runs(&groups[*place]).next().is_some());
        let nearest = with_runs.min_by_key(|(_, closeness)| Reverse(closeness));
        let (Some(&(place, closeness)), Some(_)) = (nearest, self.parts[at].run()) else { return group };
        if closeness.kinship >= Kinship::Likely || closeness.is_same_folder {
            group.twin = Some(place);
        }
        if closeness.kinship == Kinship::Same {
            let states = groups[place].members.iter().filter(|&&member| self.parts[member].role() == PartRole::State);
            group.members.extend(states.last());
        }
        group
    }

    /// `None` when the part is of another unit.
    fn closeness(&self, at: usize, group: &Group) -> Option<Closeness> {
        let part = &self.parts[at];
        let mut kinship = Kinship::Unknown;
        for &member in &group.members {
            if is_set_apart(part, &self.parts[member]) {
                return None;
            }
            match self.origins[at].kinship(&self.origins[member]) {
                Kinship::Other => return None,
                closer => kinship = kinship.max(closer),
            }
        }
        let members = || group.members.iter().map(|&member| &self.parts[member]);
        let changes_what_failed = members().filter_map(Part::run).any(|run| {
            let mut failures = part.reading.failures.iter().take(SAMPLED_FAILURES);
            failures.any(|failure| changes_failed_resource(run, failure) == Some(true))
        });
        Some(Closeness {
            kinship,
            directly_follows: members().any(|member| part.directly_follows(member)),
            is_same_file: members().any(|member| part.is_in_file_of(member)),
            changes_what_failed,
            is_same_folder: members().any(|member| member.file.folder() == part.file.folder()),
            shared_ending: members().map(|member| shared_ending(part, member)).max().unwrap_or_default(),
        })
    }

    fn accepts(&self, group: &Group, part: &Part, closeness: &Closeness, is_only_unit: bool) -> bool {
        let is_named_for_it = is_only_unit && !part.file.placement.found;
        let has_a_tie = closeness.kinship > Kinship::Unknown || closeness.is_same_folder || is_named_for_it;
        match part.role() {
            PartRole::Preview | PartRole::Update => {
                has_a_tie && self.runs(group).all(|other| may_share_a_unit(part, other, closeness.kinship))
            }
            PartRole::State => {
                let mut states = group.members.iter().map(|&member| &self.parts[member]);
                let is_first = !states.any(|member| member.role() == PartRole::State);
                has_a_tie && (is_first || (closeness.kinship > Kinship::Unknown && !part.is_partial()))
            }
            PartRole::Refresh => has_a_tie,
            PartRole::Log => {
                // In a log of many runs, errors that the reader gave to none are a run that failed at its start.
                let is_another_run = closeness.is_same_file && closeness.kinship == Kinship::Unknown && !is_only_unit;
                has_a_tie && !is_another_run
            }
            PartRole::Version => true,
            PartRole::Bundle => false,
        }
    }

    /// Only such a part may take the place of others.
    pub(super) fn is_surely_of(&self, at: usize, members: &[usize]) -> bool {
        let is_same = |&member: &usize| self.origins[at].kinship(&self.origins[member]) == Kinship::Same;
        self.parts[at].file.placement.unit.is_some() || members.iter().any(is_same)
    }

    fn runs(&self, group: &Group) -> impl Iterator<Item = &'a Part> {
        group.members.iter().map(|&member| &self.parts[member]).filter(|member| member.run().is_some())
    }

    /// The places of the present groups that are the unit of an earlier one.
    pub(super) fn successors(&self, earlier: &Group, all_earlier: &[Group], present: &[Group]) -> Vec<usize> {
        if let Some(chosen) = earlier.members.iter().find_map(|&member| self.chosen_by_user(member, present)) {
            return vec![chosen];
        }
        let mut kin = Vec::new();
        for (place, group) in present.iter().enumerate() {
            let each: Option<Vec<_>> = earlier.members.iter().map(|&member| self.closeness(member, group)).collect();
            if let Some(closeness) = each.and_then(|each| each.into_iter().max()) {
                kin.push((place, closeness));
            }
        }
        let closest = kin.into_iter().max_set_by_key(|(_, closeness)| (closeness.kinship, closeness.shared_ending));
        let Some(&(_, closeness)) = closest.first() else { return Vec::new() };
        // Short of proof, it takes the user's word: there is one unit on each side, or their folders have one name.
        let is_only_pair = all_earlier.len() == 1 && present.len() == 1;
        let has_same_place = closest.len() == 1 && closeness.shared_ending > 1;
        if closeness.kinship == Kinship::Same || is_only_pair || has_same_place {
            closest.into_iter().map(|(place, _)| place).collect()
        } else {
            Vec::new()
        }
    }

    /// One run without its state, beside a state without a run, is most likely a slip. Gives the run's group.
    pub(super) fn stray_state(&self, groups: &[Group]) -> Option<(usize, Mismatch)> {
        let has = |group: &Group, role| group.members.iter().any(|&member| self.parts[member].role() == role);
        let is_only_state = |group: &Group| group.members.iter().all(|&at| self.parts[at].role() == PartRole::State);
        let (place, active) =
            groups.iter().enumerate().filter(|(_, group)| !is_only_state(group)).exactly_one().ok()?;
        if has(active, PartRole::State) || has(active, PartRole::Bundle) {
            return None;
        }
        let (state, run) = (groups.iter().find(|group| is_only_state(group))?.members[0], active.members[0]);
        if self.parts[state].file.placement.found || self.origins[state].kinship(&self.origins[run]) != Kinship::Other {
            return None;
        }
        let files = vec![self.parts[state].file.name.clone(), self.parts[run].file.name.clone()];
        Some((place, Mismatch { clause: self.origins[state].difference(&self.origins[run]), files }))
    }
}

/// Whatever the two hold, they are not of one unit.
fn is_set_apart(one: &Part, other: &Part) -> bool {
    let has_bundle = one.kind == FileKind::Bundle || other.kind == FileKind::Bundle;
    let (own, theirs) = (&one.file.placement, &other.file.placement);
    let are_given_together = own.drop == theirs.drop && own.before == theirs.before;
    // Each root module has a folder of its own, and two can be alike to the last id.
    let are_plans_of_two_folders = matches!(one.reading.engine, Some(Engine::Terraform | Engine::OpenTofu))
        && one.kind == other.kind
        && one.role() == PartRole::Preview
        && other.role() == PartRole::Preview
        && one.file.folder() != other.file.folder();
    has_bundle || (are_given_together && are_plans_of_two_folders)
}

/// Whether two runs can be of one moment, or `part` can take the place of `other`.
fn may_share_a_unit(part: &Part, other: &Part, kinship: Kinship) -> bool {
    let is_attempt = |part: &Part| part.run().is_some_and(stopped_midway);
    let is_later_and_whole = part.drop() > other.drop() && !part.is_partial();
    if kinship == Kinship::Same {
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

fn shared_ending(one: &Part, other: &Part) -> usize {
    let stem = |part: &'_ Part| part.file.path.last().and_then(|name| name.split('.').next()).map(str::to_owned);
    if stem(one) != stem(other) {
        return 0;
    }
    let folders = one.file.folder().iter().rev().zip(other.file.folder().iter().rev());
    1 + folders.take_while(|(own, theirs)| own == theirs).count()
}
