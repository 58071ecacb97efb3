//! Works out which replaces and deletes are left once the chosen fixes are made.

mod prospects;
mod unseen;

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use self::prospects::{Prospect, Prospects, follow_cascades, has_other_provider};
use super::{Advice, Diagnosis};
use crate::diagnosis::{Action, FixKind};
use crate::sealed::analysis::{Facts, InputComparison};
use crate::sealed::fix::{Fix, Forecast, Step};
use crate::sealed::model::terraform::{is_index, steps};
use crate::sealed::model::{Change, Completeness, Progress, Quote, Role};
use crate::sealed::rules::{CardRole, Finding};

pub(super) fn after_plan(facts: &Facts, diagnosis: &Diagnosis) -> Forecast {
    let chosen: Vec<_> = diagnosis.to_do().collect();
    if chosen.is_empty() {
        return Forecast::default();
    }
    // Another release decides anew. After a real run, a repair or a mismatch, the state is not what the run saw.
    let changes_release = chosen.iter().any(|Advice { fix, .. }| {
        matches!(fix.kind, FixKind::PinProvider | FixKind::UpgradeProvider | FixKind::UpgradeCli)
            || fix.steps.iter().any(|step| matches!(step, Step::UsePackage { .. }))
    });
    let is_stale = chosen.iter().flat_map(|advice| &advice.answers).any(|finding| finding.role() == CardRole::Apart);
    let preview = facts.stack.run.as_ref().filter(|run| !run.applied && !changes_release && !is_stale);

    let own = Prospects::new(facts, diagnosis, &chosen);
    let mut prospects: Vec<_> = (0..facts.stack.changes().len()).map(|index| own.of_change(index)).collect();
    follow_cascades(facts, &mut prospects);

    let (mut removes, mut may_remove) = (Vec::new(), Vec::new());
    for (index, (change, prospect)) in facts.stack.changes().iter().zip(prospects).enumerate() {
        let is_matched = facts.identity.pair_of_new(index).is_some_and(|pair| own.is_joined(pair));
        if prospect == Prospect::Gone || change.progress == Progress::Done {
            continue;
        } else if change.action.removes() && prospect == Prospect::Stays && preview.is_some() {
            removes.push(change.quote());
        } else if change.action.removes() || is_matched || is_undecided_object(facts, change) {
            may_remove.push(change.quote());
        }
    }
    may_remove.extend(unseen::removals(facts, &chosen));
    let sure: HashSet<_> = removes.iter().collect();
    let may_remove: Vec<_> = may_remove.into_iter().unique().filter(|resource| !sure.contains(resource)).collect();
    let mut waits = HashMap::default();
    for advice in &chosen {
        let deploys = earlier_deploys(&advice.fix);
        for resource in held_back(advice).into_iter().filter(|_| deploys > 0) {
            waits.entry(resource).and_modify(|most| *most = deploys.max(*most)).or_insert(deploys);
        }
    }
    let once_per_wait = |resource: &Quote| vec![resource.clone(); waits.get(resource).copied().unwrap_or(0)];
    Forecast {
        postponed: may_remove.iter().flat_map(once_per_wait).collect(),
        removes: removes.into_iter().unique().collect(),
        may_remove,
        is_whole: preview.is_some_and(|run| run.completeness == Completeness::Complete)
            && !may_return_elsewhere(facts)
            && !may_move_back_edited(facts),
    }
}

/// The resources whose removal cannot succeed before the fix's own deploy, which therefore keeps them declared.
fn held_back<'a>(advice: &Advice<'a>) -> Vec<&'a Quote> {
    let Advice { fix, answers, .. } = advice;
    let subjects = |finding: &&'a Finding| match fix.kind {
        // The others are what uses it.
        FixKind::DetachDependent => &finding.resources[..finding.resources.len().min(1)],
        _ => &finding.resources[..],
    };
    answers.iter().flat_map(subjects).collect()
}

/// How many deploys of a fix come before the removal that it prepares.
fn earlier_deploys(fix: &Fix) -> usize {
    let deploys = fix.steps.iter().filter(|step| step.deploys()).count();
    match fix.kind {
        FixKind::Migrate => deploys.saturating_sub(1),
        FixKind::DisableDeletionGuard | FixKind::DetachDependent | FixKind::Alias => deploys.min(1),
        _ => 0,
    }
}

/// Whether something was removed from a component that moves, from a module that gets keys, or from a block that moves
/// or may be renamed. It then has an address that no file shows.
fn may_return_elsewhere(facts: &Facts) -> bool {
    let gets_keys = facts.identity.pairs.iter().any(|pair| pair.shifted);
    let moves = facts.identity.pairs.iter().filter(|pair| !pair.shifted);
    let moving_blocks = LazyCell::new(|| moves.filter_map(|pair| pair.old.block()).collect::<HashSet<_>>());
    let removed = facts.changes(Action::Delete).filter(|(index, _)| facts.identity.pair_of_old(*index).is_none());
    removed.filter_map(|(_, change)| change.old.as_deref()).any(|old| {
        let parent = old.parent().and_then(|parent| facts.inventory.change_index(parent));
        let is_in_counted_module = || steps(&old.address).iter().rev().skip(1).any(|(_, key)| is_index(key));
        let is_surplus_instance = || {
            let has_key = old.terraform().is_some() && steps(&old.address).iter().any(|(_, key)| !key.is_empty());
            has_key && facts.identity.undecided(&old.address).is_some_and(|open| open.old.len() > open.new.len())
        };
        parent.is_some_and(|index| facts.identity.pair_of_old(index).is_some())
            || (gets_keys && is_in_counted_module())
            || is_surplus_instance()
            || old.block().is_some_and(|block| moving_blocks.contains(&block))
    })
}

/// To get its provider back, a resource may leave its new parent. An edit then still replaces it, under an address that
/// no file shows.
fn may_move_back_edited(facts: &Facts) -> bool {
    facts.changes(Action::Replace).filter_map(|(_, change)| change.sides()).any(|(old, new)| {
        old.address != new.address && has_other_provider(facts, old, new) && !InputComparison::of(old, new).is_equal()
    })
}

fn is_undecided_object(facts: &Facts, change: &Change) -> bool {
    let has_object = change.resource().is_some_and(|resource| resource.role == Role::Managed);
    has_object && facts.identity.undecided(&change.address).is_some()
}
