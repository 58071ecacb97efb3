//! Chooses the run, and completes it from the other forms of the same run.

use std::cell::LazyCell;
use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::best;
use crate::input::pulumi::facts;
use crate::input::{Part, advice};
use crate::model::{Action, Change, Completeness, Detail, FileText, Progress, Quote, Run, Sentence, Stack, say};

/// Gives the place of the part whose run is used.
pub(super) fn choose(parts: &mut [Part], stack: &mut Stack) -> Option<usize> {
    let lead = best(parts, |_, part| {
        let run = part.reading.run.as_ref()?;
        // Where nothing tells which is the latest, the one that does the most harm is the one to know about.
        let harm = run.changes.iter().map(|change| change.action.removes()).max();
        Some((!stopped_midway(run), part.drop, harm, worth(run)))
    })?;
    let relations = relations(parts, lead);
    let base =
        best(parts, |at, part| part.reading.run.as_ref().filter(|_| relations[at] == Relation::Same).map(worth))?;
    let (name, drop) = (parts[base].file.clone(), parts[lead].drop);
    let lead_name = parts[lead].file.clone();
    let mut run = parts[base].reading.run.take()?;
    parts[base].used = true;
    for (part, relation) in parts.iter_mut().zip(relations) {
        let Some(other) = part.reading.run.take() else { continue };
        part.reading.gaps.retain(|gap| gap.command.is_none() && relation != Relation::Other);
        if relation == Relation::Other {
            part.reading.refresh = None;
            part.remark = Some(why_not(part, &other, &lead_name, drop));
            if part.drop == drop
                && other.completeness != Completeness::Failed
                && !stack.gaps.contains(&advice::runs_differ())
            {
                stack.gaps.push(advice::runs_differ());
            }
            continue;
        }
        part.used = true;
        part.remark = (part.file != name).then(|| what_it_adds(&other, &name));
        complement(&mut run, other, relation);
    }
    stack.run = Some(run);
    Some(base)
}

/// Such a run shows only the steps before its end, so any preview says more.
fn stopped_midway(run: &Run) -> bool {
    run.applied && run.completeness == Completeness::Failed
}

fn worth(run: &Run) -> impl Ord + use<> {
    let is_complete = run.completeness == Completeness::Complete;
    let (has_values, detail) = (matches!(run.detail, Detail::Full | Detail::Values), Reverse(run.detail as u8));
    (
        is_complete,
        run.changes.iter().filter(|change| is_counted(change)).count(),
        has_values,
        detail,
        run.changes.len(),
        run.unlisted.len(),
    )
}

fn is_counted(change: &Change) -> bool {
    change.action != Action::DeleteLeftover
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    /// Another form of the same run, or its update.
    Same,
    /// A failed update, which may have come before or after.
    Attempt,
    Other,
}

fn relations(parts: &[Part], lead: usize) -> Vec<Relation> {
    let Some(own) = &parts[lead].reading.run else { return Vec::new() };
    let actions = LazyCell::new(|| actions(own));
    let relation = |(at, part): (usize, &Part)| match &part.reading.run {
        _ if at == lead => Relation::Same,
        Some(other) if stopped_midway(other) && !own.applied => Relation::Attempt,
        // The same command run twice is two runs, even when the same resources change.
        Some(other) if part.drop != parts[lead].drop && (other.detail, other.applied) == (own.detail, own.applied) => {
            Relation::Other
        }
        Some(other) if agree(own, &actions, other) => Relation::Same,
        _ => Relation::Other,
    };
    parts.iter().enumerate().map(relation).collect()
}

type Actions<'a> = HashMap<&'a FileText, Action>;

fn actions(run: &Run) -> Actions<'_> {
    run.changes.iter().filter(|change| is_counted(change)).map(|change| (&change.address, change.action)).collect()
}

fn agree(own: &Run, own_actions: &Actions<'_>, other: &Run) -> bool {
    let has_failed = |run: &Run| run.completeness == Completeness::Failed;
    let is_complete = |run: &Run| run.completeness == Completeness::Complete;
    if own.applied == other.applied && (has_failed(own) && is_complete(other) || is_complete(own) && has_failed(other))
    {
        return false;
    }
    // An update may do less than its preview, once it knows the values that the preview did not.
    let allows = |run: &Run, listed: &Actions<'_>, other: &Run, wanted: &Actions<'_>| {
        let may_do_less = run.applied && !other.applied && !listed.is_empty();
        wanted.iter().all(|(address, action)| match listed.get(address) {
            Some(listed) if run.applied == other.applied => listed == action,
            Some(listed) => run.applied || listed == action || (*listed, *action) == (Action::Replace, Action::Update),
            None => !is_complete(run) || may_do_less,
        })
    };
    let other_actions = actions(other);
    allows(own, own_actions, other, &other_actions) && allows(other, &other_actions, own, own_actions)
}

fn why_not(part: &Part, run: &Run, used: &Quote, drop: u32) -> Sentence {
    match () {
        () if part.file == *used => say!("It holds more than one run, and only one was used."),
        () if part.drop < drop => say!("The run in {} was used, which was added later.", used),
        () if run.completeness == Completeness::Failed => say!("Its run failed, so the one in {} was used.", used),
        () => say!("Its run differs from the one in {}, which was used because it changes at least as much.", used),
    }
}

fn what_it_adds(run: &Run, used: &Quote) -> Sentence {
    match () {
        () if run.applied => say!("It shows how far the update got. The changes are taken from {}.", used),
        () => say!("It agrees with {}, and was used to fill in what that leaves out.", used),
    }
}

fn complement(run: &mut Run, other: Run, relation: Relation) {
    let is_same = relation == Relation::Same;
    let places = run.changes.iter().enumerate().map(|(at, change)| ((change.address.clone(), change.action), at));
    let places: HashMap<_, _> = places.collect();
    for change in other.changes {
        match places.get(&(change.address.clone(), change.action)).and_then(|&at| run.changes.get_mut(at)) {
            Some(own) => complement_change(own, change),
            // The URN of a change in text may be a guess, and the change would then be listed twice.
            None if is_same && other.detail != Detail::Text => run.changes.push(change),
            None => {}
        }
    }
    if !is_same {
        return;
    }
    if other.detail != Detail::Text {
        let known: HashSet<_> = run.unlisted.iter().chain(&run.changes).map(|change| change.address.clone()).collect();
        run.unlisted.extend(other.unlisted.into_iter().filter(|change| !known.contains(&change.address)));
    }
    let is_complete = other.completeness == Completeness::Complete;
    run.applied |= other.applied && is_complete;
    run.shows_leftovers |= other.shows_leftovers && is_complete && other.detail != Detail::Text;
    if run.config.is_empty() {
        run.config = other.config;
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
    let declared = other.new.as_ref().and_then(|new| new.pulumi()?.rare());
    if let Some((facts, declared)) = own.new.as_deref_mut().and_then(facts).zip(declared) {
        let rare = facts.rare.get_or_insert_default();
        rare.delete_before_replace = rare.delete_before_replace.or(declared.delete_before_replace);
        if rare.aliases.is_empty() {
            rare.aliases.clone_from(&declared.aliases);
        }
    }
}
