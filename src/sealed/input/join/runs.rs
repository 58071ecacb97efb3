//! Chooses the run, and completes it from the other forms of the same run.

use std::cell::LazyCell;
use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::part::{FilePart, best};
use crate::sealed::input::advice::PREVIEW;
use crate::sealed::input::read::facts_mut;
use crate::sealed::model::{
    Action, Change, Completeness, Detail, FileText, Gap, Progress, Quote, Run, Sentence, Stack, say,
};

/// Gives the place of the part whose run is used.
///
/// The lead decides which run that is. The fullest form of it is the base, which the other forms complete.
pub(super) fn choose(parts: &mut [FilePart], stack: &mut Stack) -> Option<usize> {
    let lead = best(parts, |_, part| {
        let run = part.reading.run.as_ref()?;
        // Where nothing tells which is the latest, the one that does the most harm is the one to know about.
        let harm = run.changes.iter().map(|change| change.action.removes()).max();
        Some((!stopped_midway(run), part.drop, harm, Fullness::of(run)))
    })?;
    let relations = relations(parts, lead);
    let base = best(parts, |at, part| match relations[at] {
        RunRelation::Same => part.reading.run.as_ref().map(Fullness::of),
        RunRelation::Attempt | RunRelation::Other => None,
    })?;
    let base_name = parts[base].file.clone();
    let (lead_name, lead_drop) = (parts[lead].file.clone(), parts[lead].drop);
    let mut run = parts[base].reading.run.take()?;
    parts[base].used = true;
    let mut has_rival = false;
    for (part, relation) in parts.iter_mut().zip(relations) {
        let Some(other) = part.reading.run.take() else { continue };
        if relation == RunRelation::Other {
            part.reading.gaps.clear();
            part.reading.refresh = None;
            part.remark = Some(why_not(part, &other, &lead_name, lead_drop));
            has_rival |= part.drop == lead_drop && !has_failed(&other);
        } else {
            // The base is the better file that such a command would make.
            part.reading.gaps.retain(|gap| gap.command.is_none());
            part.used = true;
            part.remark = if part.file == base_name { None } else { Some(what_it_adds(&other, &base_name)) };
            complement(&mut run, other, relation);
        }
    }
    if has_rival {
        let text = "The files hold runs that do not agree, and do not show which is the latest. One was used.";
        stack.gaps.push(Gap::settled_by(text, PREVIEW));
    }
    stack.run = Some(run);
    Some(base)
}

fn is_complete(run: &Run) -> bool {
    run.completeness == Completeness::Complete
}

fn has_failed(run: &Run) -> bool {
    run.completeness == Completeness::Failed
}

/// Such a run shows only the steps before its end, so any preview says more.
fn stopped_midway(run: &Run) -> bool {
    run.applied && has_failed(run)
}

/// How much a form says about its run. Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fullness {
    is_complete: bool,
    counted_changes: usize,
    has_values: bool,
    detail: Reverse<u8>,
    all_changes: usize,
    unlisted_steps: usize,
}

impl Fullness {
    fn of(run: &Run) -> Self {
        Self {
            is_complete: is_complete(run),
            counted_changes: run.changes.iter().filter(|change| is_counted(change)).count(),
            has_values: matches!(run.detail, Detail::Full | Detail::Values),
            detail: Reverse(run.detail as u8),
            all_changes: run.changes.len(),
            unlisted_steps: run.unlisted.len(),
        }
    }
}

/// Some forms hide the deletes of leftovers, so those cannot tell two runs apart.
fn is_counted(change: &Change) -> bool {
    change.action != Action::DeleteLeftover
}

#[derive(Clone, Copy, PartialEq)]
enum RunRelation {
    /// Another form of the same run, or its update.
    Same,
    /// A failed update, which may have come before or after.
    Attempt,
    Other,
}

/// How each part's run stands to that of the lead.
fn relations(parts: &[FilePart], lead: usize) -> Vec<RunRelation> {
    let mut relations = vec![RunRelation::Other; parts.len()];
    relations[lead] = RunRelation::Same;
    let Some(own) = &parts[lead].reading.run else { return relations };
    let own_actions = LazyCell::new(|| RunActions::of(own));
    for (at, part) in parts.iter().enumerate().filter(|(at, _)| *at != lead) {
        let Some(other) = &part.reading.run else { continue };
        // The same command run twice is two runs, even when the same resources change.
        let is_rerun = part.drop != parts[lead].drop && other.detail == own.detail && other.applied == own.applied;
        if stopped_midway(other) && !own.applied {
            relations[at] = RunRelation::Attempt;
        } else if !is_rerun && !end_differently(own, other) && own_actions.agrees_with(&RunActions::of(other)) {
            relations[at] = RunRelation::Same;
        }
    }
    relations
}

/// Whether one failed where the other, at the same stage, went through.
fn end_differently(one: &Run, other: &Run) -> bool {
    let only_one_failed = (has_failed(one) && is_complete(other)) || (is_complete(one) && has_failed(other));
    one.applied == other.applied && only_one_failed
}

struct RunActions<'a> {
    run: &'a Run,
    by_address: HashMap<&'a FileText, Action>,
}

impl<'a> RunActions<'a> {
    fn of(run: &'a Run) -> Self {
        let counted = run.changes.iter().filter(|change| is_counted(change));
        Self { run, by_address: counted.map(|change| (&change.address, change.action)).collect() }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.allows(other) && other.allows(self)
    }

    /// Whether each action of `other` could be one of this run. An update may do less than its preview, once it knows
    /// the values that the preview did not.
    fn allows(&self, other: &Self) -> bool {
        let is_its_update = self.run.applied && !other.run.applied;
        let is_its_preview = !self.run.applied && other.run.applied;
        let may_lack_changes = !is_complete(self.run) || (is_its_update && !self.by_address.is_empty());
        other.by_address.iter().all(|(address, &theirs)| match self.by_address.get(address) {
            None => may_lack_changes,
            Some(&own) => {
                let replace_became_update = is_its_preview && own == Action::Replace && theirs == Action::Update;
                own == theirs || is_its_update || replace_became_update
            }
        })
    }
}

fn why_not(part: &FilePart, run: &Run, lead_name: &Quote, lead_drop: u32) -> Sentence {
    if part.file == *lead_name {
        say!("It holds more than one run, and only one was used.")
    } else if part.drop < lead_drop {
        say!("The run in {} was used, which was added later.", lead_name)
    } else if has_failed(run) {
        say!("Its run failed, so the one in {} was used.", lead_name)
    } else {
        say!("Its run differs from the one in {}, which was used because it changes at least as much.", lead_name)
    }
}

fn what_it_adds(run: &Run, base_name: &Quote) -> Sentence {
    if run.applied {
        say!("It shows how far the update got. The changes are taken from {}.", base_name)
    } else {
        say!("It agrees with {}, and was used to fill in what that leaves out.", base_name)
    }
}

fn complement(run: &mut Run, other: Run, relation: RunRelation) {
    let is_same = relation == RunRelation::Same;
    let other_is_complete = is_complete(&other);
    // The URN of a change in text may be a guess, and the change would then be listed twice.
    let may_add_changes = is_same && other.detail != Detail::Text;
    let key = |change: &Change| (change.address.clone(), change.action);
    let places: HashMap<_, _> = run.changes.iter().enumerate().map(|(at, change)| (key(change), at)).collect();
    for change in other.changes {
        if let Some(&at) = places.get(&key(&change)) {
            complement_change(&mut run.changes[at], change);
        } else if may_add_changes {
            run.changes.push(change);
        }
    }
    if may_add_changes {
        let known: HashSet<_> = run.unlisted.iter().chain(&run.changes).map(|change| change.address.clone()).collect();
        run.unlisted.extend(other.unlisted.into_iter().filter(|change| !known.contains(&change.address)));
        run.shows_leftovers |= other.shows_leftovers && other_is_complete;
    }
    if is_same {
        run.applied |= other.applied && other_is_complete;
        if run.config.is_empty() {
            run.config = other.config;
        }
    }
}

fn complement_change(own: &mut Change, other: Change) {
    if other.progress != Progress::Planned && own.progress != Progress::Failed {
        own.progress = other.progress;
    }
    own.delete_ended |= other.delete_ended;
    own.order = own.order.or(other.order);
    own.reason = own.reason.or(other.reason);
    // A Terraform stream has no paths, nor has an old plan, but their text does.
    if own.replace_keys.is_empty() && own.resource().is_some_and(|resource| resource.terraform().is_some()) {
        own.replace_keys = other.replace_keys;
    }
    if own.dependent_keys.is_empty() {
        own.dependent_keys = other.dependent_keys;
    }
    // Only a saved plan has the aliases that matched nothing, and the `deleteBeforeReplace` option.
    if let Some(declared) = other.new.as_ref().and_then(|new| new.pulumi()?.rare())
        && let Some(facts) = own.new.as_deref_mut().and_then(facts_mut)
    {
        let rare = facts.rare.get_or_insert_default();
        rare.delete_before_replace = rare.delete_before_replace.or(declared.delete_before_replace);
        if rare.aliases.is_empty() {
            rare.aliases.clone_from(&declared.aliases);
        }
    }
}
