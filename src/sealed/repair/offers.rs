//! Which edits a state can be given.

use std::cell::OnceCell;
use std::mem::discriminant;

use foldhash::HashMap;
use itertools::Itertools;

use crate::sealed::fix::StateEdit;
use crate::sealed::model::integrity::{self, Fault, Relation, Violation};
use crate::sealed::model::{Quote, Resource, Sentence, State, StateFacts, count, list, say};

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
    let entries = EntriesByUrn { state, index: OnceCell::new() };
    let mut edits: Vec<_> =
        integrity::violations(state).iter().filter_map(|violation| mend(state, violation)).collect();
    if !facts.pending.is_empty() {
        edits.push(StateEdit::ClearPendingOperations);
    }
    edits.extend(named.into_iter().filter(|edit| entries.fit(edit)).cloned());

    let mut offers = Vec::new();
    for AlikeEdits { edits, lossless } in group_alike(edits.into_iter().unique(), &entries) {
        let per_offer = if edits.len() > MAX_ALIKE { edits.len() } else { 1 };
        for edits in edits.chunks(per_offer) {
            offers.push(Offer { text: describe(edits), edits: edits.to_vec(), lossless });
        }
    }
    offers
}

fn mend(state: &State, violation: &Violation) -> Option<StateEdit> {
    let entry = violation.entry.and_then(|position| state.resources.get(position));
    match &violation.fault {
        Fault::Magic => Some(StateEdit::RestoreMagic),
        Fault::Later(_, urn) if *urn == entry?.address => Some(StateEdit::DropDanglingReferences),
        Fault::Later(..) => Some(StateEdit::Reorder),
        // An entry cannot do without its provider.
        Fault::Missing(Relation::Provider, _) => None,
        Fault::Missing(..) => Some(StateEdit::DropDanglingReferences),
        Fault::Duplicate => Some(StateEdit::Forget { resource: entry?.quote() }),
        _ => None,
    }
}

/// Indexed only once an edit names an entry.
struct EntriesByUrn<'a> {
    state: &'a State,
    index: OnceCell<HashMap<&'a str, Vec<&'a Resource>>>,
}

impl<'a> EntriesByUrn<'a> {
    fn get(&self, urn: &Quote) -> &[&'a Resource] {
        let index = self.index.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::default();
            for entry in &self.state.resources {
                index.entry(entry.address.as_str()).or_default().push(entry);
            }
            index
        });
        index.get(urn.unmasked_for_repair()).map_or(&[], Vec::as_slice)
    }

    fn fit(&self, edit: &StateEdit) -> bool {
        match edit {
            StateEdit::Rewrite { old, new, .. } => !self.get(old).is_empty() && self.get(new).is_empty(),
            StateEdit::SetProviderVersion { provider, .. } => !self.get(provider).is_empty(),
            StateEdit::Forget { resource } => !self.get(resource).is_empty(),
            _ => false,
        }
    }

    /// Removing an exact repeat of an entry loses nothing.
    fn lose_nothing_by(&self, edit: &StateEdit) -> bool {
        let StateEdit::Forget { resource } = edit else { return edit.is_lossless() };
        let [first, repeats @ ..] = self.get(resource) else { return false };
        !repeats.is_empty() && repeats.iter().all(|repeat| repeat.id == first.id && !repeat.leftover)
    }
}

/// Edits of one kind, of which all or none are lossless.
struct AlikeEdits {
    edits: Vec<StateEdit>,
    lossless: bool,
}

/// In the order of their first edits.
fn group_alike(edits: impl Iterator<Item = StateEdit>, entries: &EntriesByUrn<'_>) -> Vec<AlikeEdits> {
    let mut groups: Vec<AlikeEdits> = Vec::new();
    let mut positions = HashMap::default();
    for edit in edits {
        let lossless = entries.lose_nothing_by(&edit);
        let position = *positions.entry((lossless, discriminant(&edit))).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.edits.push(edit),
            None => groups.push(AlikeEdits { edits: vec![edit], lossless }),
        }
    }
    groups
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
