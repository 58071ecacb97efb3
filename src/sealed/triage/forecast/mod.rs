//! Works out which replaces and deletes are left once the chosen fixes are made.

mod unseen;

use std::ptr;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{Advice, Diagnosis};
use crate::diagnosis::{Action, FixKind};
use crate::sealed::analysis::{Cause, Facts, InputComparison, Pair, RowRole};
use crate::sealed::fix::{Fix, Forecast, Step};
use crate::sealed::model::terraform::{is_index, steps};
use crate::sealed::model::{Change, Completeness, FileText, Progress, Quote, Resource, Role, Value};
use crate::sealed::rules::{CardRole, Finding};

/// Whether a change still takes an object away, or makes a new one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Gone,
    Open,
    Stays,
}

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

/// Whether something was removed from a component that moves, from a module that gets keys, or from a block that may be
/// renamed. It then has an address that no file shows.
fn may_return_elsewhere(facts: &Facts) -> bool {
    let gets_keys = facts.identity.pairs.iter().any(|pair| pair.shifted);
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
    })
}

/// To get its provider back, a resource may leave its new parent. An edit then still replaces it, under an address that
/// no file shows.
fn may_move_back_edited(facts: &Facts) -> bool {
    facts.changes(Action::Replace).filter_map(|(_, change)| change.sides()).any(|(old, new)| {
        old.address != new.address && has_other_provider(facts, old, new) && !InputComparison::of(old, new).is_equal()
    })
}

fn is_provider(change: &Change) -> bool {
    change.resource().is_some_and(|resource| resource.role == Role::Provider)
}

fn is_undecided_object(facts: &Facts, change: &Change) -> bool {
    let has_object = change.resource().is_some_and(|resource| resource.role == Role::Managed);
    has_object && facts.identity.undecided(&change.address).is_some()
}

/// What the chosen fixes do to each change by itself, whatever becomes of those upstream.
struct Prospects<'f, 'a> {
    facts: &'f Facts<'a>,
    /// The worst that the causes of each resource leave.
    by_cause: HashMap<&'f Quote, Prospect>,
    /// A fix for another finding about these may take the change away.
    in_doubt: HashSet<&'f Quote>,
}

impl<'f, 'a> Prospects<'f, 'a> {
    fn new(facts: &'f Facts<'a>, diagnosis: &'f Diagnosis, chosen: &[Advice<'f>]) -> Self {
        let mut answers = HashMap::default();
        let mut in_doubt = HashSet::default();
        for advice in chosen {
            let deploys = earlier_deploys(&advice.fix);
            for &finding in &advice.answers {
                answers.insert(ptr::from_ref(finding), effect(finding, advice.fix.kind, deploys));
                if !finding.is_cause() && !advice.fix.kind.lets_removal_run() {
                    in_doubt.extend(&finding.resources);
                }
            }
        }
        let mut by_cause = HashMap::default();
        let (first, following): (Vec<_>, Vec<_>) =
            diagnosis.findings().filter(|finding| finding.is_cause()).partition(|finding| finding.root.is_none());
        for finding in first.into_iter().chain(following) {
            // What follows from another replace is settled by the cascade.
            if finding.root.is_some() && finding.pairs.is_empty() && finding.role() != CardRole::Removal {
                continue;
            }
            let of_root = finding.root.as_ref().and_then(|root| by_cause.get(root));
            let prospect = *answers.get(&ptr::from_ref(finding)).or(of_root).unwrap_or(&Prospect::Stays);
            for resource in &finding.resources {
                let known = by_cause.entry(resource).or_insert(prospect);
                *known = prospect.max(*known);
            }
        }
        Self { facts, by_cause, in_doubt }
    }

    fn is_joined(&self, pair: &Pair) -> bool {
        self.by_cause.get(&pair.new.quote()).is_some_and(|prospect| *prospect < Prospect::Stays)
    }

    fn of_change(&self, index: usize) -> Prospect {
        let (facts, change) = (self.facts, self.facts.change(index));
        let address = &change.quote();
        let is_half_done = change.action == Action::Replace && awaits_replacement(facts, change.old.as_deref());
        let prospect = match self.by_cause.get(address) {
            _ if change.action == Action::DeleteLeftover => Prospect::Stays,
            _ if is_half_done => Prospect::Stays,
            Some(prospect) => *prospect,
            None if change.action == Action::Replace && !facts.upstreams(index).is_empty() => Prospect::Gone,
            None if change.action.removes() || change.action == Action::Create => Prospect::Stays,
            None => Prospect::Gone,
        };
        let is_undecided = facts.identity.undecided(&change.address).is_some();
        let is_unsettled =
            is_undecided || facts.undecided_source(index).is_some() || facts.identity.explains_shift(index);
        let is_edited_too = || match facts.identity.pair_of_new(index) {
            Some(Pair { old, new, inputs, .. }) => {
                !inputs.is_equal() || has_other_provider(facts, old, new) || awaits_replacement(facts, Some(old))
            }
            None => hides_an_edit(facts, index),
        };
        match prospect {
            Prospect::Stays if self.in_doubt.contains(address) && !is_half_done => Prospect::Open,
            Prospect::Stays if is_undecided => Prospect::Open,
            // It comes back with any resource that is kept on it.
            Prospect::Stays if change.action == Action::Delete && is_provider(change) => Prospect::Open,
            Prospect::Gone if may_hide_edit(facts, index) => Prospect::Open,
            Prospect::Gone if is_unsettled || is_edited_too() => Prospect::Open,
            prospect => prospect,
        }
    }
}

/// What a fix does to the change that `cause` explains.
fn effect(cause: &Finding, kind: FixKind, earlier_deploys: usize) -> Prospect {
    let is_users_choice = cause.role() == CardRole::Removal && kind == FixKind::RevertInput;
    if kind.lets_removal_run() && earlier_deploys == 0 {
        Prospect::Stays
    } else if kind.avoids_removal() && !is_users_choice {
        Prospect::Gone
    } else {
        Prospect::Open
    }
}

/// Whether more than the address differs, so that the provider may ask for a replace once the two are matched.
fn is_edited(facts: &Facts, old: &Resource, new: &Resource) -> bool {
    !InputComparison::of(old, new).is_equal() || has_other_provider(facts, old, new)
}

/// Whether an unknown was more than a copy of a value upstream, so that the rest of it may have been edited.
fn may_hide_edit(facts: &Facts, index: usize) -> bool {
    let stored = |upstream: usize| match facts.identity.pair_of_new(upstream) {
        Some(pair) => Some(pair.old),
        None => facts.change(upstream).old.as_deref(),
    };
    let sources: Vec<_> = facts.upstreams(index).into_iter().filter_map(stored).collect();
    if facts.stack.is_pulumi() || sources.is_empty() {
        return false;
    }
    let unknowns = facts.diffs[index].forcing().filter(|row| matches!(row.after, Some(Value::Unknown)));
    unknowns
        .filter_map(|row| row.before?.as_text())
        .any(|before| !sources.iter().any(|source| source.outputs.any(&mut |value| value.as_text() == Some(before))))
}

fn has_other_provider(facts: &Facts, old: &Resource, new: &Resource) -> bool {
    facts.provider_change(old, new).is_some_and(|change| change.matters())
}

/// An earlier run deleted its object, so no fix keeps that.
fn awaits_replacement(facts: &Facts, old: Option<&Resource>) -> bool {
    old.and_then(|old| facts.inventory.before(&old.address)).is_some_and(Resource::awaits_replacement)
}

/// Whether the engine settled on a replace without asking the provider about the inputs.
fn is_uncompared_replace(facts: &Facts, index: usize) -> bool {
    let change = facts.change(index);
    let is_tainted = change.action == Action::Replace && change.old.as_ref().is_some_and(|old| old.tainted);
    let skips_the_diff =
        |cause: &Cause| matches!(cause, Cause::Provider { .. } | Cause::Cascade { deleted_first: true, .. });
    is_tainted || facts.causes[index].iter().any(skips_the_diff)
}

/// Whether a replace may have a further cause, which will show only once the known one is gone.
fn hides_an_edit(facts: &Facts, index: usize) -> bool {
    let Some((old, new)) = facts.change(index).sides().filter(|_| is_uncompared_replace(facts, index)) else {
        return false;
    };
    if !facts.stack.is_pulumi() {
        return facts.diffs[index].rows.iter().any(|row| row.role == RowRole::Updates);
    }
    match facts.causes[index][..] {
        // The engine has named the inputs as well.
        [_, _, ..] => false,
        [Cause::Provider { .. }] => !InputComparison::of(old, new).different.is_empty(),
        _ => is_edited(facts, old, new),
    }
}

fn follow_cascades(facts: &Facts, prospects: &mut [Prospect]) {
    // Each with the worst that the link can pass on.
    let mut downstream = vec![Vec::new(); prospects.len()];
    for index in 0..prospects.len() {
        for upstream in facts.upstreams(index) {
            downstream[upstream].push((index, Prospect::Stays));
        }
    }
    // The engine has not compared the two sides of these, so nothing shows which inputs force a replace.
    for (index, change) in facts.stack.changes().iter().enumerate() {
        let is_uncompared = facts.identity.pair_of_new(index).is_some() || is_uncompared_replace(facts, index);
        let Some(new) = change.new.as_deref().filter(|_| is_uncompared) else { continue };
        for source in new.dependencies.iter().map(FileText::as_str).chain(new.provider_urn()) {
            let steps = facts.inventory.meant_by(source);
            for upstream in steps.filter_map(|step| facts.inventory.change_index(&step.address)) {
                downstream[upstream].push((index, Prospect::Open));
            }
        }
    }
    // What an unfinished replace did not reach still uses the old copy, and has to follow whatever is fixed.
    let unfinished: HashSet<_> = facts.changes(Action::DeleteLeftover).map(|(_, change)| &change.address).collect();
    for (index, prospect) in prospects.iter_mut().enumerate() {
        let stored = |upstream| facts.identity.pair_of_new(upstream).map_or(upstream, |pair| pair.old_index);
        if facts.upstreams(index).into_iter().any(|at| unfinished.contains(&facts.change(stored(at)).address)) {
            *prospect = Prospect::Open.max(*prospect);
        }
    }
    let mut pending: Vec<_> = (0..prospects.len()).collect();
    while let Some(upstream) = pending.pop() {
        for &(index, worst) in &downstream[upstream] {
            let passed_on = prospects[upstream].min(worst);
            if prospects[index] < passed_on {
                prospects[index] = passed_on;
                pending.push(index);
            }
        }
    }
}
