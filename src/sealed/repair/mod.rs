//! Writes a repaired Pulumi export: the one output that keeps secrets.
//!
//! It splices the original text, so that all but the edits stays byte for byte, and is saved, never shown.

mod document;
mod entries;
mod entry;
mod offers;
mod order;
mod splice;
#[cfg(test)]
mod tests;

use self::offers::{Offer, offers};
use crate::sealed::fix::{Fix, StateEdit, Step};
use crate::sealed::input::{self, Content, InputFile};
use crate::sealed::model::integrity::{self, Fault, Relation, Violation};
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
        let named = fixes.flat_map(|fix| &fix.steps).flat_map(|step| match step {
            Step::EditState(edits) => edits.as_slice(),
            _ => &[],
        });
        Ok(Self { text, offers: offers(state, named) })
    }

    pub(crate) fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// `chosen` has positions among the offers.
    pub(crate) fn repair(&self, chosen: &[usize]) -> Result<Repaired, Sentence> {
        let mut edits = Vec::new();
        for &position in chosen {
            let Some(offer) = self.offers.get(position) else {
                return Err(say!("There is no edit {}.", position.saturating_add(1)));
            };
            edits.extend(&offer.edits);
        }
        apply(&self.text, &edits)
    }
}

fn apply(text: &FileText, edits: &[&StateEdit]) -> Result<Repaired, Sentence> {
    let repaired = document::edit(text, edits).ok_or(say!("The file holds no deployment to repair."))?.into_bytes();
    check(&repaired)?;
    Ok(Repaired(repaired))
}

/// Reads the result as any dropped file is read, and holds it to the rules that Pulumi will.
fn check(export: &[u8]) -> Result<(), Sentence> {
    let file = InputFile::new(String::new(), Content::Bytes(export.to_vec()));
    let state =
        input::read(vec![file]).units.pop().and_then(|unit| unit.into_stack()?.state).filter(|state| !state.cut_off);
    let state = state.ok_or(say!("The repaired export could not be read back."))?;
    match integrity::violations(&state).first() {
        Some(violation) => Err(say!("Pulumi would refuse the result: {}.", explain(violation, &state))),
        None => Ok(()),
    }
}

fn explain(violation: &Violation, state: &State) -> Sentence {
    let entry = violation.entry.and_then(|at| state.resources.get(at)).map(|resource| resource.quote());
    let other = |urn: &FileText| Quote::resource(urn);
    match &violation.fault {
        Fault::Magic => say!("`manifest.magic` does not match `manifest.version`; choose the edit for that too"),
        Fault::Duplicate => say!("two entries would have the URN of {}; choose the edit that removes one", entry),
        Fault::Missing(Relation::Provider, urn) | Fault::ProviderId(urn) => {
            say!("the provider {} of {} is missing; restore its entry from an earlier export", other(urn), entry)
        }
        Fault::Missing(_, urn) => {
            say!("{} refers to {}, which is missing; choose the edit that drops such references", entry, other(urn))
        }
        Fault::Later(_, urn) => say!(
            "{} comes before {}, which it refers to; if reordering does not help, the two refer to each other",
            entry,
            other(urn)
        ),
        Fault::SnippetId => say!("a snippet's `uuid` is empty or used twice, which only an edit by hand can mend"),
        Fault::NoUrn => say!("an entry has no URN, which only an edit by hand can mend"),
        Fault::NoType | Fault::ComponentWithId | Fault::UnusableProvider | Fault::BadProviderReference => {
            say!("the entry of {} is malformed, which only an edit by hand can mend", entry)
        }
    }
}
