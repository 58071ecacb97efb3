//! What makes a state one that `pulumi stack import` takes: edits, or else steps by hand.

use foldhash::HashSet;
use itertools::Itertools;

use super::copies::{self, Copies};
use super::cycles;
use crate::sealed::fix::StateEdit;
use crate::sealed::model::integrity::{self, Fault, Relation};
use crate::sealed::model::pulumi::{ProviderReference, STACK_TYPE};
use crate::sealed::model::{FileText, Quote, Resource, Sentence, State, list, say};

#[derive(Default)]
pub(crate) struct Mending<'a> {
    /// In the order of the faults. They are enough only when nothing is left to do by hand.
    pub(crate) edits: Vec<StateEdit>,
    /// Whole sentences.
    pub(crate) by_hand: Vec<Sentence>,
    pub(crate) copies: Vec<Copies<'a>>,
}

impl<'a> Mending<'a> {
    pub(crate) fn of(state: &'a State) -> Self {
        let violations = integrity::violations(state);
        if violations.is_empty() {
            return Self::default();
        }
        let mut mending = Self { copies: copies::find(state), ..Self::default() };
        let cuts = cycles::cuts(&state.resources).unwrap_or_else(|entry| {
            mending.by_hand.push(say!(
                "{} is in a circle of entries that a `parent` or a `provider` closes. Set its references back to what \
                 an older export has.",
                entry.quote()
            ));
            Vec::new()
        });
        let is_cut: HashSet<_> = cuts.iter().copied().collect();
        let cut = |from: &FileText, to: &FileText| StateEdit::DropReference {
            from: Quote::resource(from),
            to: Quote::resource(to),
        };

        // They are in the order of the faults, and each stands for all the repeats of its URN.
        let mut unmended = mending.copies.iter().peekable();
        for violation in violations {
            let entry = violation.entry.and_then(|position| state.resources.get(position));
            match (&violation.fault, entry) {
                (Fault::Magic, _) => mending.edits.push(StateEdit::RestoreMagic),
                (Fault::Later(_, urn), Some(entry)) if is_cut.contains(&(&entry.address, urn)) => {
                    mending.edits.push(cut(&entry.address, urn));
                }
                (Fault::Later(..), _) => mending.edits.push(StateEdit::Reorder),
                (Fault::Missing(relation, _), _) if *relation != Relation::Provider => {
                    mending.edits.push(StateEdit::DropDanglingReferences);
                }
                (Fault::Duplicate, Some(entry)) => match unmended.next_if(|copies| *copies.urn == entry.address) {
                    Some(copies) if copies.keepable.is_empty() => mending.by_hand.push(say!(
                        "The provider {} has entries with different ids, and more than one is in use. Keep the one \
                         with the settings that the program gives it, and end each `provider` reference with its `id`.",
                        entry.quote()
                    )),
                    Some(copies) if copies.are_exact() => {
                        mending.edits.push(StateEdit::RemoveRepeats { resource: entry.quote() });
                    }
                    Some(_) => mending.edits.push(StateEdit::KeepOne { resource: entry.quote(), copy: None }),
                    None => {}
                },
                (fault, entry) => mending.by_hand.push(by_hand(fault, entry)),
            }
        }
        // A circle through a later copy breaks no rule until that copy is the one that stays.
        mending.edits.extend(cuts.iter().map(|(from, to)| cut(from, to)));
        mending.edits = mending.edits.into_iter().unique().collect();
        mending.by_hand = mending.by_hand.into_iter().unique().collect();
        mending
    }
}

fn by_hand(fault: &Fault, entry: Option<&Resource>) -> Sentence {
    let name = entry.map(Resource::quote);
    let provider = entry.and_then(|entry| ProviderReference::parse(entry.provider.as_ref()?));
    match (fault, provider) {
        (Fault::Missing(..), Some(provider)) => say!(
            "Put the entry of the provider {} back from an older export, with the id {}. Without such an export, copy \
             another provider's entry, and give it that id, the URN and type that the `provider` references name, and \
             the `inputs` that the program sets: other settings can replace all that it serves.",
            Quote::resource(provider.urn),
            Quote::value(provider.id)
        ),
        (Fault::ProviderId(urn), _) => say!(
            "End each `provider` reference to {} with the `id` that its entry has now, if that provider reaches the \
             same account.",
            Quote::resource(urn)
        ),
        (Fault::BadProviderReference, _) => {
            say!("Set `provider` of {} to its provider's URN, then `::`, then that provider's `id`.", name)
        }
        (Fault::ComponentWithId, _) => {
            say!("Remove the `id` of {}, or set `\"custom\": true` if it is a cloud object.", name)
        }
        (Fault::SnippetId, _) => say!("Give each snippet the `uuid` that it has in an older export."),
        _ => say!("Give each entry the `urn` and `type` that it has in an older export."),
    }
}

/// Why `pulumi stack import` refuses these entries in any stack, if they are of several, and what to do. Whole sentences.
pub(crate) fn of_other_stacks<'a>(entries: impl Iterator<Item = &'a Resource> + Clone) -> Option<Sentence> {
    let with_urn = |entry: &'a Resource| Some((entry, entry.urn()?));
    let named = entries.clone().filter_map(with_urn);
    let (_, first) = named.clone().next()?;
    let own = named.clone().find(|(_, urn)| urn.kind == STACK_TYPE).map_or(first, |(_, root)| root).stack;
    let own_start = format!("urn:pulumi:{own}::");
    let strays: Vec<_> = entries.filter(|entry| !entry.address.starts_with(&own_start)).filter_map(with_urn).collect();
    if strays.is_empty() {
        return None;
    }
    Some(say!(
        "`pulumi stack import` refuses entries of another stack. This is the state of {}, but {} stands in the URN of \
         {}. If this stack owns the object of such an entry, put its name into that URN and into every reference to \
         it. Otherwise remove the entry.",
        Quote::name(own),
        list(strays.iter().map(|(_, urn)| urn.stack).unique().map(Quote::name)),
        list(strays.iter().map(|(entry, _)| entry.quote()))
    ))
}
