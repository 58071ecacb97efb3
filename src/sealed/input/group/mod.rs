//! The fourth stage: gives each part of each file its unit and its moment.

mod agreement;
mod closeness;
mod gather;
mod homes;
mod moments;
mod names;
mod objects;
mod pairing;
mod provenance;

pub(super) use agreement::{fit, stopped_midway};

use self::gather::{Sorter, UnitParts};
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
    let mut names = names::of(&groups, &sorter);

    let earlier_groups = sorter.gather(before);
    let earlier_names = names::of(&earlier_groups, &sorter);
    let all_successors = sorter.successors(&earlier_groups, &groups);
    for ((earlier, name), successors) in earlier_groups.into_iter().zip(earlier_names).zip(all_successors) {
        let past = Moments::of(&earlier.members, &sorter).into_all();
        for &at in &successors {
            moments[at].earlier.splice(..0, past.clone());
        }
        if successors.is_empty() {
            names.push(if names.contains(&name) { name.into_earlier() } else { name });
            groups.push(UnitParts { members: earlier.members, twin: None });
            moments.push(Moments { earlier: past, ..Moments::default() });
        }
    }

    let mut units = Vec::new();
    for (at, (group, moments)) in groups.iter().zip(moments).enumerate() {
        units.push(GroupedUnit {
            name: names[at].quote(),
            key: parts[group.members[0]].key,
            now: moments.now,
            earlier: moments.earlier,
            twin: group.twin.map(|twin| names[twin].quote()),
            mismatch: mismatch.take_if(|(unit, _)| *unit == at).map(|(_, mismatch)| mismatch),
            awaits_preview: moments.awaits_preview,
        });
    }
    units
}
