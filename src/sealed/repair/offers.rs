//! Which edits a state can be given.

use std::mem::{Discriminant, discriminant};

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::effects::effect;
use super::mending::{Mending, of_other_stacks};
use crate::sealed::fix::StateEdit;
use crate::sealed::model::{Quote, Sentence, State, StateFacts, count, list, say};

/// With more edits of one kind than this, they are offered as one.
const MAX_ALIKE: usize = 20;
const MAX_STEPS_BY_HAND: usize = 10;

/// What the user can choose or leave out.
pub(crate) struct Offer {
    /// Never empty, and all of one kind.
    pub(crate) edits: Vec<StateEdit>,
    /// An order in lower case, without a full stop.
    pub(crate) text: Sentence,
    /// What it takes away, and what the next preview shows. Whole sentences.
    pub(crate) effect: Sentence,
}

impl Offer {
    pub(crate) fn is_lossless(&self) -> bool {
        self.edits.iter().all(StateEdit::is_lossless)
    }

    pub(crate) fn is_required(&self) -> bool {
        self.edits.iter().all(StateEdit::is_required)
    }

    /// Whether it carries out a finding's fix, as opposed to mending the state's own faults.
    pub(crate) fn is_from_finding(&self) -> bool {
        matches!(self.edits.first(), Some(StateEdit::Rewrite { .. } | StateEdit::SetProviderVersion { .. }))
    }

    /// Offers with the same answer exclude each other.
    pub(crate) fn choice_for(&self) -> Option<&Quote> {
        self.edits.first()?.choice_for()
    }
}

/// The edits that the state's own faults call for, then those of `named` that fit it. When no choice of them could be
/// saved, the error has the steps to take by hand.
pub(super) fn offers<'a>(
    state: &State,
    named: impl IntoIterator<Item = &'a StateEdit>,
) -> Result<Vec<Offer>, Sentence> {
    let StateFacts::Pulumi(facts) = &state.engine else { return Ok(Vec::new()) };
    let Mending { mut edits, mut by_hand, copies } = Mending::of(state);
    if !facts.pending.is_empty() {
        edits.push(StateEdit::ClearPendingOperations);
    }
    edits.extend(
        fitting(state, named.into_iter().collect()).into_iter().unique_with_hasher(RandomState::default()).cloned(),
    );

    let moved: HashSet<_> = edits.iter().filter_map(moved_urn).collect();
    by_hand.extend(of_other_stacks(state.resources.iter().filter(|entry| !moved.contains(entry.address.as_str()))));
    if !by_hand.is_empty() {
        let steps = by_hand.into_iter().take(MAX_STEPS_BY_HAND);
        let steps = steps.fold(say!("This state needs an edit by hand, in a copy of the export."), Sentence::then);
        return Err(steps.then("Then diagnose that copy."));
    }

    let copies: HashMap<_, _> = copies.iter().map(|copies| (copies.urn.as_str(), copies)).collect();
    let mut candidates = Vec::new();
    for edit in edits {
        let StateEdit::KeepOne { resource, .. } = &edit else {
            candidates.push(Candidate { kind: Kind { edit: discriminant(&edit), choice: None }, edit });
            continue;
        };
        let keepable = &copies[resource.unmasked_for_repair()].keepable;
        for (option, &copy) in keepable.iter().enumerate() {
            let kind = Kind { edit: discriminant(&edit), choice: Some((option, keepable.len())) };
            candidates
                .push(Candidate { kind, edit: StateEdit::KeepOne { resource: resource.clone(), copy: Some(copy) } });
        }
    }
    // Each fault has one number in the order of the faults. The other sides of choices follow them all.
    candidates.sort_by_key(|candidate| candidate.kind.choice.is_some_and(|(option, _)| option > 0));

    let effect = |edit: &StateEdit| match edit {
        StateEdit::KeepOne { resource, copy: Some(copy) } => {
            copies[resource.unmasked_for_repair()].effect_of_keeping(*copy)
        }
        _ => effect(edit, state),
    };
    let mut offers = Vec::new();
    for edits in group_alike(candidates) {
        if edits.len() > MAX_ALIKE {
            let all = list(edits.iter().map(StateEdit::describe));
            let text = say!("make {}: {}", count(edits.len(), "edit", "like edits"), all);
            offers.push(Offer { text, effect: say!("Of the first: {}", effect(&edits[0])), edits });
            continue;
        }
        for edit in edits {
            offers.push(Offer { text: edit.describe(), effect: effect(&edit), edits: vec![edit] });
        }
    }
    Ok(offers)
}

fn moved_urn(edit: &StateEdit) -> Option<&str> {
    match edit {
        StateEdit::Rewrite { old, .. } => Some(old.unmasked_for_repair()),
        _ => None,
    }
}

/// Those of the findings' edits that are not about the state's own faults, and whose entries it has.
fn fitting<'a>(state: &State, mut named: Vec<&'a StateEdit>) -> Vec<&'a StateEdit> {
    if named.is_empty() {
        return named;
    }
    let urns: HashSet<_> = state.resources.iter().map(|entry| entry.address.as_str()).collect();
    let has = |urn: &Quote| urns.contains(urn.unmasked_for_repair());
    named.retain(|edit| match edit {
        StateEdit::Rewrite { old, new, .. } => has(old) && !has(new),
        StateEdit::SetProviderVersion { provider, .. } => has(provider),
        _ => false,
    });
    named
}

struct Candidate {
    edit: StateEdit,
    kind: Kind,
}

/// Edits of one kind can be offered as one.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    edit: Discriminant<StateEdit>,
    /// Which of how many ways to choose it is.
    choice: Option<(usize, usize)>,
}

/// In the order of their first edits.
fn group_alike(candidates: Vec<Candidate>) -> Vec<Vec<StateEdit>> {
    let mut groups: Vec<Vec<StateEdit>> = Vec::new();
    let mut positions = HashMap::default();
    for Candidate { edit, kind } in candidates {
        let position = *positions.entry(kind).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(edit),
            None => groups.push(vec![edit]),
        }
    }
    groups
}
