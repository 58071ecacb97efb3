//! Which edits a state can be given.

use std::mem::discriminant;

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use crate::fix::StateEdit;
use crate::model::integrity::{self, Fault, Relation};
use crate::model::{Quote, Resource, Sentence, State, StateFacts, count, list, say};

/// With more edits of one kind than this, they are offered as one.
const MAX_ALIKE: usize = 20;

/// What the user can choose or leave out.
pub(crate) struct Offer {
    pub(crate) edits: Vec<StateEdit>,
    /// An order in lower case, without a full stop.
    pub(crate) text: Sentence,
    pub(crate) lossless: bool,
}

/// The edits that the state's own faults call for, then those of `named` that fit it.
pub(crate) fn offers<'a>(state: &State, named: impl IntoIterator<Item = &'a StateEdit>) -> Vec<Offer> {
    let StateFacts::Pulumi(facts) = &state.engine else { return Vec::new() };
    let entries = LazyCell::new(|| {
        let mut entries: HashMap<&str, Vec<&Resource>> = HashMap::default();
        state.resources.iter().for_each(|resource| entries.entry(&resource.address).or_default().push(resource));
        entries
    });
    let entries_of = |urn: &Quote| entries.get(urn.unmasked_for_repair()).map_or(&[][..], Vec::as_slice);
    let fits = |edit: &&StateEdit| match edit {
        StateEdit::Rewrite { old, new, .. } => !entries_of(old).is_empty() && entries_of(new).is_empty(),
        StateEdit::SetProviderVersion { provider: urn, .. } | StateEdit::Forget { resource: urn } => {
            !entries_of(urn).is_empty()
        }
        _ => false,
    };
    // Removing an exact repeat of an entry loses nothing.
    let is_lossless = |edit: &StateEdit| match edit {
        StateEdit::Forget { resource } => match entries_of(resource) {
            [first, rest @ ..] => !rest.is_empty() && rest.iter().all(|other| other.id == first.id && !other.leftover),
            [] => false,
        },
        _ => edit.is_lossless(),
    };

    let pending = (!facts.pending.is_empty()).then_some(StateEdit::ClearPendingOperations);
    let mut seen = HashSet::default();
    let edits = for_faults(state).into_iter().chain(pending).chain(named.into_iter().filter(fits).cloned());
    let edits = edits.filter(|edit| seen.insert(edit.clone())).map(|edit| (is_lossless(&edit), edit));
    group(edits.collect())
}

fn for_faults(state: &State) -> Vec<StateEdit> {
    let edit = |violation: integrity::Violation| {
        let entry = violation.entry.and_then(|at| state.resources.get(at));
        match violation.fault {
            Fault::Magic => Some(StateEdit::RestoreMagic),
            Fault::Later(_, urn) if urn == entry?.address => Some(StateEdit::DropDanglingReferences),
            Fault::Later(..) => Some(StateEdit::Reorder),
            // An entry cannot do without its provider.
            Fault::Missing(Relation::Provider, _) => None,
            Fault::Missing(..) => Some(StateEdit::DropDanglingReferences),
            Fault::Duplicate => Some(StateEdit::Forget { resource: entry?.quote() }),
            _ => None,
        }
    };
    integrity::violations(state).iter().cloned().filter_map(edit).collect()
}

/// Takes each edit with whether it is lossless.
fn group(edits: Vec<(bool, StateEdit)>) -> Vec<Offer> {
    let mut kinds: Vec<(bool, Vec<StateEdit>)> = Vec::new();
    let mut places = HashMap::default();
    for (lossless, edit) in edits {
        let place = *places.entry((lossless, discriminant(&edit))).or_insert(kinds.len());
        match kinds.get_mut(place) {
            Some((_, alike)) => alike.push(edit),
            None => kinds.push((lossless, vec![edit])),
        }
    }
    let mut offers = Vec::new();
    for (lossless, alike) in kinds {
        let size = if alike.len() > MAX_ALIKE { alike.len() } else { 1 };
        offers.extend(alike.chunks(size).map(|edits| Offer { text: describe(edits), edits: edits.to_vec(), lossless }));
    }
    offers
}

fn describe(edits: &[StateEdit]) -> Sentence {
    match edits {
        [edit @ StateEdit::ClearPendingOperations] => {
            say!(
                "{}, which `pulumi stack import` does in any case: check the cloud for what they made",
                edit.describe()
            )
        }
        [edit] => edit.describe(),
        _ => say!("make {}: {}", count(edits.len(), "edit", "like edits"), list(edits.iter().map(StateEdit::describe))),
    }
}
