//! The fourth stage: gives each part of each file its unit and its moment.

mod agreement;
mod gather;
mod homes;
mod moments;
mod names;
mod objects;
mod origin;

pub(super) use agreement::{fit, stopped_midway};

use self::gather::{Group, Sorter};
use self::moments::Moments;
use super::part::Part;
use crate::diagnosis::UnitKey;
use crate::sealed::model::{Mismatch, Quote};

/// A unit, with its parts as places among all parts. A state may serve several moments and units.
pub(super) struct GroupedUnit {
    pub(super) name: Quote,
    pub(super) key: UnitKey,
    /// Empty when only earlier files were given.
    pub(super) now: Vec<usize>,
    /// Oldest first.
    pub(super) earlier: Vec<Vec<usize>>,
    /// The name of a unit that may be this one at another moment.
    pub(super) twin: Option<Quote>,
    /// A state that was given with its run, but is another unit's.
    pub(super) mismatch: Option<Mismatch>,
    /// Its state is newer than its last run.
    pub(super) awaits_preview: bool,
}

pub(super) fn group(parts: &[Part]) -> Vec<GroupedUnit> {
    let sorter = Sorter::new(parts);
    let (before, now): (Vec<_>, Vec<_>) = (0..parts.len()).partition(|&at| parts[at].file.placement.before);
    let mut groups = sorter.gather(now);
    let mut mismatch = sorter.stray_state(&groups);
    let mut moments: Vec<_> = groups.iter().map(|group| Moments::of(&group.members, &sorter)).collect();

    let (earlier_groups, present) = (sorter.gather(before), groups.len());
    for earlier in &earlier_groups {
        let past = Moments::of(&earlier.members, &sorter).into_all();
        let successors = sorter.successors(earlier, &earlier_groups, &groups[..present]);
        for &at in &successors {
            moments[at].earlier.splice(..0, past.clone());
        }
        if successors.is_empty() {
            groups.push(Group { members: earlier.members.clone(), twin: None });
            moments.push(Moments { earlier: past, ..Moments::default() });
        }
    }

    let names = names::of(&groups, &sorter);
    let mut units = Vec::new();
    for (at, (group, moments)) in groups.iter().zip(moments).enumerate() {
        units.push(GroupedUnit {
            name: names[at].clone(),
            key: parts[group.members[0]].key,
            now: moments.now,
            earlier: moments.earlier,
            twin: group.twin.map(|twin| names[twin].clone()),
            mismatch: mismatch.take_if(|(unit, _)| *unit == at).map(|(_, mismatch)| mismatch),
            awaits_preview: moments.awaits_preview,
        });
    }
    units
}
