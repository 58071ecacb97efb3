//! Writes a repaired Pulumi export: the one output that keeps secrets.
//!
//! It splices the original text, so that all but the edits stays byte for byte, and is saved, never shown.

mod copies;
mod cycles;
mod document;
mod effects;
mod entries;
mod entry;
mod mending;
mod offers;
mod order;
mod splice;
#[cfg(test)]
mod tests;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use itertools::Itertools;

pub(crate) use self::effects::effect;
pub(crate) use self::mending::{Mending, of_other_stacks};
use self::offers::{Offer, offers};
use crate::sealed::fix::{Fix, StateEdit, Step};
use crate::sealed::input::{self, Content, InputFile};
use crate::sealed::model::integrity::{self, Fault, Violation};
use crate::sealed::model::{FileText, Quote, Sentence, Stack, State, say};

/// An export for `pulumi stack import`. It has no `Debug`, so that nothing can print it.
pub struct Repaired(Vec<u8>);

impl Repaired {
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

/// An export or checkpoint, and the edits that it can be given. Every error is whole sentences.
pub(crate) struct Repairable {
    text: FileText,
    offers: Vec<Offer>,
    /// Of the offer that has each edit.
    positions: HashMap<StateEdit, usize>,
    is_broken: bool,
}

impl Repairable {
    pub(crate) fn new<'a>(
        stack: &Stack,
        text: Option<FileText>,
        fixes: impl Iterator<Item = &'a Fix>,
    ) -> Result<Self, Sentence> {
        if !stack.is_pulumi() {
            return Err(say!(
                "Only a Pulumi state can be repaired. For this one, the diagnosis gives blocks and commands."
            ));
        }
        let (Some(state), Some(text)) = (&stack.state, text) else {
            return Err(say!(
                "A repair needs a whole stack export. Make one with `pulumi stack export --file export.json`."
            ));
        };
        let named = fixes.flat_map(|fix| &fix.steps).flat_map(Step::state_edits);
        let offers = offers(state, named)?;
        let mut positions = HashMap::default();
        for (position, offer) in offers.iter().enumerate() {
            positions.extend(offer.edits.iter().map(|edit| (edit.clone(), position)));
        }
        let is_broken = !integrity::violations(state).is_empty() || of_other_stacks(state.resources.iter()).is_some();
        Ok(Self { text, offers, positions, is_broken })
    }

    /// Whether a finding asks for an edit beside those at these positions, which are in order.
    pub(crate) fn has_other_fix(&self, positions: &[usize]) -> bool {
        self.offers
            .iter()
            .enumerate()
            .any(|(at, offer)| offer.is_from_finding() && positions.binary_search(&at).is_err())
    }

    /// Whether `stack import` takes the original only with `--force`.
    pub(crate) fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// The positions of the offers to choose for these edits, in order: those that have no other edit, and those without
    /// which nothing can be saved.
    pub(crate) fn offers_for<'a>(&self, edits: impl IntoIterator<Item = &'a StateEdit>) -> Vec<usize> {
        let counts = edits
            .into_iter()
            .unique_with_hasher(RandomState::default())
            .filter_map(|edit| self.positions.get(edit).copied())
            .counts();
        let is_asked_for = |position, offer: &Offer| counts.get(&position) == Some(&offer.edits.len());
        let is_chosen = |(position, offer)| is_asked_for(position, offer) || Offer::is_required(offer);
        self.offers.iter().enumerate().positions(is_chosen).collect()
    }

    /// The same, when they have all these edits and leave the user no choice to make.
    pub(crate) fn settled_offers_for(&self, edits: &[StateEdit]) -> Option<Vec<usize>> {
        let positions = self.offers_for(edits);
        let is_covered = |edit| self.positions.get(edit).is_some_and(|at| positions.binary_search(at).is_ok());
        let has_choice = self.offers.iter().any(|offer| offer.choice_for().is_some());
        if edits.iter().all(is_covered) && !has_choice { Some(positions) } else { None }
    }

    /// For each offer whose entry gets a new URN whenever its parent does, the position of the parent's offer.
    pub(crate) fn carriers(&self) -> HashMap<usize, usize> {
        let text = Quote::unmasked_for_repair;
        let mut rewrites = HashMap::default();
        for (edit, &position) in &self.positions {
            if let StateEdit::Rewrite { old, new, new_parent } = edit {
                rewrites.insert(text(new), (position, text(old), new_parent.as_ref().map(text)));
            }
        }
        let mut carriers = HashMap::default();
        for &(position, old, new_parent) in rewrites.values() {
            let Some((&parent, &(carrier, old_parent, _))) = new_parent.and_then(|it| rewrites.get_key_value(it))
            else {
                continue;
            };
            let is_under = |parent| entries::urn_under(parent, old).is_some_and(|urn| urn == old);
            if carrier != position && is_under(old_parent) && !is_under(parent) {
                carriers.entry(position).and_modify(|first| *first = carrier.min(*first)).or_insert(carrier);
            }
        }
        carriers
    }

    pub(crate) fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// `chosen` has positions among the offers.
    pub(crate) fn repair(&self, chosen: &[usize]) -> Result<Repaired, Sentence> {
        let mut edits = Vec::new();
        for &position in chosen.iter().unique() {
            let Some(offer) = self.offers.get(position) else {
                return Err(say!("There is no edit {}.", position.saturating_add(1)));
            };
            edits.extend(&offer.edits);
        }
        if let Some(resource) = edits.iter().filter_map(|edit| edit.choice_for()).duplicates().next() {
            return Err(say!("Only one entry of {} can stay: choose one of those edits.", resource));
        }
        let repaired = apply(&self.text, &edits)?;
        // An unchanged file would pass for one with the edit. Pending operations go on import in any case.
        if edits.is_empty() && self.positions.keys().any(|edit| *edit != StateEdit::ClearPendingOperations) {
            return Err(say!("The plan asks for none of these edits, so none is chosen. Choose them with `--edits`."));
        }
        Ok(repaired)
    }
}

fn apply(text: &FileText, edits: &[&StateEdit]) -> Result<Repaired, Sentence> {
    let repaired = document::edit(text, edits).ok_or(say!("The file holds no deployment to repair."))?.into_bytes();
    check(&repaired)?;
    Ok(Repaired(repaired))
}

/// Reads the result as any dropped file is read, and holds it to the rules that Pulumi will.
fn check(export: &[u8]) -> Result<(), Sentence> {
    let file = InputFile::new(String::new(), Content::from(export.to_vec()));
    let state =
        input::read(vec![file]).units.pop().and_then(|unit| unit.into_stack()?.state).filter(|state| !state.cut_off);
    let state = state.ok_or(say!("The repaired export could not be read back."))?;
    if let Some(violation) = integrity::violations(&state).first() {
        return Err(say!("Pulumi would refuse the result: {}.", explain(violation, &state)));
    }
    of_other_stacks(state.resources.iter()).map_or(Ok(()), Err)
}

/// Faults that no edit mends are refused before any is offered, so this is about an edit that was left out.
fn explain(violation: &Violation, state: &State) -> Sentence {
    let entry = violation.entry.and_then(|at| state.resources.get(at)).map(|resource| resource.quote());
    let other = |urn: &FileText| Quote::resource(urn);
    match &violation.fault {
        Fault::Magic => say!("`manifest.magic` does not match `manifest.version`; choose the edit for that too"),
        Fault::Duplicate => say!("two entries would have the URN of {}; choose an edit that leaves one", entry),
        Fault::Missing(_, urn) => {
            say!("{} refers to {}, which is missing; choose the edit that drops such references", entry, other(urn))
        }
        Fault::Later(_, urn) => say!(
            "{} does not come after {}, which it refers to; choose the edits that reorder entries or drop a reference",
            entry,
            other(urn)
        ),
        _ => say!("the entry of {} would be malformed", entry),
    }
}
