//! What the chosen fixes do to each change, and to those that follow from it.

use std::ptr;

use foldhash::{HashMap, HashSet};

use super::earlier_deploys;
use crate::diagnosis::{Action, FixKind};
use crate::sealed::analysis::{Cause, Facts, InputComparison, Pair, RowRole};
use crate::sealed::model::{Change, FileText, Quote, Resource, Role, Value};
use crate::sealed::rules::{CardRole, Finding};
use crate::sealed::triage::{Advice, Diagnosis};

/// Whether a change still takes an object away, or makes a new one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prospect {
    Gone,
    Open,
    Stays,
}

fn is_provider(change: &Change) -> bool {
    change.resource().is_some_and(|resource| resource.role == Role::Provider)
}

/// What the chosen fixes do to each change by itself, whatever becomes of those upstream.
pub(super) struct Prospects<'f, 'a> {
    facts: &'f Facts<'a>,
    /// The worst that the causes of each resource leave.
    by_cause: HashMap<&'f Quote, Prospect>,
    /// A fix for another finding about these may take the change away.
    in_doubt: HashSet<&'f Quote>,
}

impl<'f, 'a> Prospects<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'a>, diagnosis: &'f Diagnosis, chosen: &[Advice<'f>]) -> Self {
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

    pub(super) fn is_joined(&self, pair: &Pair) -> bool {
        self.by_cause.get(&pair.new.quote()).is_some_and(|prospect| *prospect < Prospect::Stays)
    }

    pub(super) fn of_change(&self, index: usize) -> Prospect {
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
            Prospect::Gone if may_hide_edit(facts, index) || may_use_added_instance(facts, index) => Prospect::Open,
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
pub(super) fn is_edited(facts: &Facts, old: &Resource, new: &Resource) -> bool {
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

/// A reference names only the block, so an unknown may come from an instance that no fix takes away.
fn may_use_added_instance(facts: &Facts, index: usize) -> bool {
    /// Blocks may have thousands, and each of their users asks.
    const MAX_INSTANCES_TRIED: usize = 100;
    let Some(new) = facts.change(index).new.as_deref().filter(|new| new.terraform().is_some()) else { return false };
    let unknowns = facts.diffs[index].forcing().filter(|row| row.turns_unknown());
    let sources = unknowns.flat_map(|row| new.declared_sources(row.path.root()).unwrap_or_default());
    sources
        .flat_map(|source| facts.inventory.instances(source).iter().take(MAX_INSTANCES_TRIED))
        .any(|step| facts.adds_resource(step))
}

pub(super) fn has_other_provider(facts: &Facts, old: &Resource, new: &Resource) -> bool {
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

pub(super) fn follow_cascades(facts: &Facts, prospects: &mut [Prospect]) {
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
