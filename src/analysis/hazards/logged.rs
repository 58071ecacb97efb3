//! Decides, for each logged "already exists", whether an entry of the state owns that object.

use foldhash::{HashMap, HashSet};

use super::claims::{Claim, Grounds, Holder, fate, is_gone, is_retained, objects};
use super::objects::{Side, compare, family, scalar};
use crate::analysis::Facts;
use crate::analysis::naming::{generated_name, name_paths};
use crate::catalog::{Duplicate, ErrorKind, KnownError, physical_name};
use crate::model::pulumi::STACK_TYPE;
use crate::model::{Action, Change, Detail, Failure, Likeness, Resource, Role};

#[derive(Debug)]
pub(crate) struct Unowned<'a> {
    pub(crate) failure: &'a Failure,
    pub(crate) error: KnownError,
    pub(crate) change: Option<&'a Change>,
    /// The resource itself exists, and an update tried to add something to it.
    pub(crate) is_update: bool,
}

/// Whether the files show that the state holds no cloud object. Pulumi's previews hide unchanged resources,
/// but only a first one creates the stack itself.
pub(crate) fn is_state_empty(facts: &Facts<'_>) -> bool {
    let stack = facts.stack;
    let creates_stack =
        || facts.changes(Action::Create).filter_map(|(_, change)| change.resource()).any(|new| new.kind == STACK_TYPE);
    let is_whole_plan = !stack.is_pulumi() && stack.run.as_ref().is_some_and(|run| run.detail == Detail::Full);
    let is_shown = stack.state.as_ref().map_or_else(|| is_whole_plan || creates_stack(), |state| !state.cut_off);
    is_shown && facts.inventory.entries().iter().all(|entry| entry.role != Role::Managed)
}

/// Whether the state is empty although every create, of several, found its object there.
pub(crate) fn is_state_lost(facts: &Facts<'_>) -> bool {
    let existing = facts.hazards.unowned.len();
    let creates = facts.changes(Action::Create).filter_map(|(_, change)| change.resource());
    existing > 1 && is_state_empty(facts) && creates.filter(|new| new.role == Role::Managed).nth(existing).is_none()
}

/// Confirms or adds claims, and returns the errors that are left.
pub(super) fn reconcile<'a>(facts: &Facts<'a>, claims: &mut Vec<Claim<'a>>) -> Vec<Unowned<'a>> {
    let is_clash = |kind| matches!(kind, ErrorKind::AlreadyExists | ErrorKind::NameTaken | ErrorKind::SoftDeleted);
    let errors = facts.errors.iter().filter_map(|(failure, error)| Some((*failure, error.as_ref()?)));
    let errors: Vec<_> = errors.filter(|(_, error)| is_clash(error.kind)).collect();
    if errors.is_empty() {
        return Vec::new();
    }
    let owners = Owners::new(facts, errors.iter().filter_map(|(failure, _)| kind_of(facts, failure)));
    let predicted: HashMap<_, _> =
        claims.iter().enumerate().filter_map(|(at, claim)| Some((claim.index?, at))).collect();
    let mut seen = HashSet::default();
    let mut unowned = Vec::new();
    for (failure, error) in errors {
        if failure.resource.as_ref().is_some_and(|address| !seen.insert(address)) {
            continue;
        }
        let index = failure.resource.as_ref().and_then(|address| facts.inventory.change_index(address));
        let is_live = error.kind != ErrorKind::SoftDeleted;
        if let Some(claim) = index.filter(|_| is_live).and_then(|index| claims.get_mut(*predicted.get(&index)?)) {
            (claim.duplicate, claim.grounds, claim.failure) = (Duplicate::Fails, Grounds::Logged, Some(failure));
        } else if let Some((holder, fate, grounds)) = owners.find(facts, failure, error, index).filter(|_| is_live) {
            let (is_retained, failure) = (is_retained(facts, holder), Some(failure));
            claims.push(Claim { index, holder, fate, is_retained, duplicate: Duplicate::Fails, grounds, failure });
        } else {
            let change = index.map(|index| facts.change(index));
            let is_update = is_update(change, &words(&failure.message));
            unowned.push(Unowned { failure, error: error.clone(), change, is_update });
        }
    }
    unowned
}

fn kind_of<'a>(facts: &Facts<'a>, failure: &'a Failure) -> Option<&'a str> {
    let resource = failure.resource.as_ref().and_then(|address| facts.inventory.after(address));
    resource.map(|resource| &resource.kind).or(failure.kind.as_ref()).map(|kind| kind.as_str())
}

/// The state's objects by lower-cased id, and those of the failing types by family and main name.
struct Owners<'a> {
    by_id: HashMap<String, Vec<&'a Resource>>,
    by_name: HashMap<(String, String), Vec<&'a Resource>>,
}

impl<'a> Owners<'a> {
    fn new(facts: &Facts<'a>, kinds: impl Iterator<Item = &'a str>) -> Self {
        let families: HashSet<_> = kinds.map(family).collect();
        let mut owners = Self { by_id: HashMap::default(), by_name: HashMap::default() };
        for entry in objects(facts) {
            if let Some(id) = &entry.id {
                owners.by_id.entry(id.to_lowercase()).or_default().push(entry);
            }
            let family = family(&entry.kind);
            if let Some(name) = families.contains(&family).then(|| name_words(entry).into_iter().next()).flatten() {
                owners.by_name.entry((family, name)).or_default().push(entry);
            }
        }
        owners
    }

    fn find(
        &self,
        facts: &Facts<'a>,
        failure: &'a Failure,
        error: &KnownError,
        index: Option<usize>,
    ) -> Option<(&'a Resource, Holder, Grounds)> {
        let change = index.map(|index| facts.change(index));
        let words = words(&failure.message);
        if is_update(change, &words) {
            return None;
        }
        let own = failure.resource.as_ref().and_then(|address| facts.inventory.before(address));
        let own = change.and_then(|change| change.old.as_deref()).or(own).filter(|own| !is_gone(facts, own));
        let new = change.and_then(|change| change.new.as_deref());
        let family = kind_of(facts, failure).map(family);
        let id = error.subject.as_ref().filter(|_| error.subject_is_id).map(|id| id.to_lowercase());

        // Azure's ids are unique across types; another cloud's can be a bare name.
        let same_id = id.iter().filter_map(|id| Some((id, self.by_id.get(id)?))).flat_map(|(id, entries)| {
            let is_kin = |entry: &&&Resource| family.as_ref().is_none_or(|wanted| *wanted == self::family(&entry.kind));
            let kin = entries.iter().filter(is_kin);
            kin.chain(entries.iter().filter(move |_| id.starts_with("/subscriptions/")))
        });
        let (holder, grounds) = if let Some(&entry) = same_id.into_iter().find(|entry| !is_gone(facts, entry)) {
            (entry, Grounds::Logged)
        } else if let Some(own) = own.filter(|own| may_hold_its_own_name(facts, own, new, &words)) {
            (own, if change.is_some() { Grounds::Logged } else { Grounds::LoggedName })
        } else if let Some(pair) = index.and_then(|index| facts.identity.pair_of_new(index))
            && may_hold_its_own_name(facts, pair.old, new, &words)
        {
            (pair.old, Grounds::Logged)
        } else {
            // Where the new inputs or the object's id are known, they have already ruled the state's entries out.
            let is_settled = new.is_some_and(has_tabled_name) || id.is_some_and(|id| !id.contains("***"));
            let family = family.filter(|_| !is_settled)?;
            let named = words.iter().filter_map(|word| self.by_name.get(&(family.clone(), word.clone()))).flatten();
            let mut named = named.filter(|entry| is_named_in(entry, &words) && !is_gone(facts, entry));
            (*named.next()?, Grounds::LoggedName)
        };
        let is_itself = own.is_some_and(|own| own.address == holder.address);
        Some((holder, if is_itself { Holder::Itself } else { fate(facts, holder, None)? }, grounds))
    }
}

fn has_tabled_name(new: &Resource) -> bool {
    new.inputs.is_known() && !name_words(new).is_empty() && physical_name(&new.kind).is_some()
}

/// Whether the create that failed can have asked for the name of the entry that it was to succeed.
fn may_hold_its_own_name<'a>(
    facts: &Facts<'a>,
    old: &'a Resource,
    new: Option<&'a Resource>,
    words: &[String],
) -> bool {
    let known = physical_name(&old.kind);
    match new.and_then(|new| compare(&facts.inventory, old, Side::Planned(new), known.as_ref())) {
        Some(likeness) => likeness != Likeness::Different,

        None => generated_name(old).is_none() && (name_words(old).is_empty() || is_named_in(old, words)),
    }
}

fn is_update(change: Option<&Change>, words: &[String]) -> bool {
    let says = |stem| words.iter().any(|word| word.starts_with(stem));
    change.map_or_else(|| says("updat") && !says("creat"), |change| change.action == Action::Update)
}

/// Errors quote the main name, but not always the other parts of it. A record's type is the one that matters.
fn is_named_in(entry: &Resource, words: &[String]) -> bool {
    let parts = name_words(entry);
    let is_quoted = |part: &String| words.contains(part);
    let quotes_a_type = words.iter().any(|word| word == "type" || word.starts_with("entity.rrset"));
    parts.first().is_some_and(is_quoted) && (!quotes_a_type || parts.iter().take(2).all(is_quoted))
}

fn name_words(entry: &Resource) -> Vec<String> {
    let values = name_paths(entry).into_iter().filter_map(|path| entry.inputs.lookup(&path).and_then(scalar));
    values.map(|value| value.trim_end_matches('.').to_lowercase()).filter(|word| !word.is_empty()).collect()
}

/// The words of a message that could be a name. A path counts whole, and by its last segment.
fn words(message: &str) -> Vec<String> {
    let pieces = message.split_whitespace().filter(|piece| !piece.contains("urn:pulumi:"));
    let words = pieces.flat_map(|piece| piece.split(|letter: char| "\"'`()[]{},;:=".contains(letter)));
    let words = words.flat_map(|word| [Some(word), word.rsplit_once('/').map(|(_, last)| last)]).flatten();
    words.map(|word| word.trim_end_matches('.').to_lowercase()).filter(|word| !word.is_empty()).collect()
}
