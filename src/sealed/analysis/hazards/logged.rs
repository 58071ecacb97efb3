//! Decides, for each logged "already exists", whether an entry of the state owns that object.

use foldhash::{HashMap, HashSet};

use super::claims::{Claim, Grounds, HolderFate, fate};
use super::error_words::{ErrorWords, name_words};
use super::holders::{is_gone, is_retained, managed_entries};
use super::objects::compare_objects;
use super::places::Counterpart;
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::naming::generated_name;
use crate::sealed::catalog::{Duplicate, ErrorKind, KnownError, object_family, physical_name};
use crate::sealed::model::{Action, Change, Failure, Likeness, Resource};

/// What a CI system puts in place of the parts of a log that it hides.
const LOG_MASK: &str = "***";

#[derive(Debug)]
pub(crate) struct Unowned<'a> {
    pub(crate) failure: &'a Failure,
    pub(crate) error: KnownError,
    pub(crate) change: Option<&'a Change>,
    /// The resource itself exists, and an update tried to add something to it.
    pub(crate) is_update: bool,
}

/// Confirms or adds claims, and returns the errors that are left.
pub(super) fn reconcile<'a>(facts: &Facts<'a>, claims: &mut Vec<Claim<'a>>) -> Vec<Unowned<'a>> {
    let clashes = logged_clashes(facts);
    if clashes.is_empty() {
        return Vec::new();
    }
    let owners = OwnerIndex::new(facts, &clashes);
    let predicted: HashMap<_, _> =
        claims.iter().enumerate().filter_map(|(position, claim)| Some((claim.index?, position))).collect();
    let mut seen = HashSet::default();
    let mut unowned = Vec::new();
    for clash in clashes {
        let LoggedClash { failure, error, index, change, .. } = clash;
        if let Some(address) = &failure.resource
            && !seen.insert(address)
        {
            continue;
        }
        // No entry owns an object that is soft-deleted.
        let may_be_owned = error.kind != ErrorKind::SoftDeleted;
        if may_be_owned && let Some(&position) = index.and_then(|index| predicted.get(&index)) {
            let claim = &mut claims[position];
            claim.duplicate = Duplicate::Fails;
            claim.grounds = Grounds::Logged;
            claim.failure = Some(failure);
        } else if may_be_owned && let Some(claim) = owners.claim(facts, &clash) {
            claims.push(claim);
        } else {
            unowned.push(Unowned { failure, error: error.clone(), change, is_update: clash.is_update() });
        }
    }
    unowned
}

/// An error which says that a name is taken.
struct LoggedClash<'a, 'b> {
    failure: &'a Failure,
    error: &'b KnownError,
    /// The change that failed, when the files show it.
    index: Option<usize>,
    change: Option<&'a Change>,
    /// Of the type that failed.
    family: Option<String>,
    words: ErrorWords,
}

fn logged_clashes<'a, 'b>(facts: &'b Facts<'a>) -> Vec<LoggedClash<'a, 'b>> {
    let mut clashes = Vec::new();
    for (failure, error) in &facts.errors {
        let Some(error) = error else { continue };
        if !matches!(error.kind, ErrorKind::AlreadyExists | ErrorKind::NameTaken | ErrorKind::SoftDeleted) {
            continue;
        }
        let address = failure.resource.as_deref();
        let index = address.and_then(|address| facts.inventory.change_index(address));
        let resource = address.and_then(|address| facts.inventory.after(address));
        let kind = resource.map(|resource| &resource.kind).or(failure.kind.as_ref());
        clashes.push(LoggedClash {
            failure,
            error,
            index,
            change: index.map(|index| facts.change(index)),
            family: kind.map(|kind| object_family(kind)),
            words: ErrorWords::of(&failure.message),
        });
    }
    clashes
}

impl<'a> LoggedClash<'a, '_> {
    fn is_update(&self) -> bool {
        match self.change {
            Some(change) => change.action == Action::Update,
            None => self.words.speak_of_update(),
        }
    }

    fn planned(&self) -> Option<&'a Resource> {
        self.change?.new.as_deref()
    }

    /// The entry that the failed resource has in the state already.
    fn own_entry(&self, facts: &Facts<'a>) -> Option<&'a Resource> {
        let old = self.change.and_then(|change| change.old.as_deref());
        old.or_else(|| facts.inventory.before(self.failure.resource.as_ref()?)).filter(|own| !is_gone(facts, own))
    }

    /// The id of the object that is in the way, in lower case.
    fn quoted_id(&self) -> Option<String> {
        if !self.error.subject_is_id {
            return None;
        }
        Some(self.error.subject.as_ref()?.to_lowercase())
    }

    /// Whether the create can have asked for the name of the entry that it was to succeed.
    fn may_want_name_of(&self, facts: &Facts<'a>, old: &'a Resource) -> bool {
        let known = physical_name(&old.kind);
        if let Some(new) = self.planned()
            && let Some(likeness) = compare_objects(&facts.inventory, old, Counterpart::Planned(new), known.as_deref())
        {
            return likeness != Likeness::Different;
        }
        if generated_name(old).is_some() {
            return false;
        }
        name_words(old).is_empty() || self.words.quote_name_of(old)
    }

    /// Where the new inputs or the object's id are known, they have already ruled the state's entries out.
    fn has_better_evidence_than_words(&self) -> bool {
        let has_whole_id = self.quoted_id().is_some_and(|id| !id.contains(LOG_MASK));
        has_whole_id || self.planned().is_some_and(has_tabled_name)
    }
}

fn has_tabled_name(new: &Resource) -> bool {
    new.inputs.is_known() && !name_words(new).is_empty() && physical_name(&new.kind).is_some()
}

fn is_yet_to_be_deleted(facts: &Facts, entry: &Resource) -> bool {
    let change = facts.inventory.change(&entry.address);
    change.is_some_and(|change| change.action == Action::Delete && !change.has_deleted()) && !is_gone(facts, entry)
}

/// The state's objects by lower-cased id, and those of the failing types by family and main name.
#[derive(Default)]
struct OwnerIndex<'a> {
    by_id: HashMap<String, Vec<&'a Resource>>,
    by_name: HashMap<(String, String), Vec<&'a Resource>>,
    /// For each failing family, an entry that the run deletes and that has no name to rule it out by.
    nameless: HashMap<String, &'a Resource>,
}

impl<'a> OwnerIndex<'a> {
    fn new(facts: &Facts<'a>, clashes: &[LoggedClash<'a, '_>]) -> Self {
        let failing_families: HashSet<_> = clashes.iter().filter_map(|clash| clash.family.as_ref()).collect();
        let mut owners = Self::default();
        for entry in managed_entries(facts) {
            if let Some(id) = &entry.id {
                owners.by_id.entry(id.to_lowercase()).or_default().push(entry);
            }
            let family = object_family(&entry.kind);
            if !failing_families.contains(&family) {
                continue;
            }
            if let Some(main_name) = name_words(entry).into_iter().next() {
                owners.by_name.entry((family, main_name)).or_default().push(entry);
            } else if is_yet_to_be_deleted(facts, entry) {
                owners.nameless.entry(family).or_insert(entry);
            }
        }
        owners
    }

    fn claim(&self, facts: &Facts<'a>, clash: &LoggedClash<'a, '_>) -> Option<Claim<'a>> {
        if clash.is_update() {
            return None;
        }
        let (holder, grounds) = self.holder(facts, clash)?;
        let is_itself = clash.own_entry(facts).is_some_and(|own| own.address == holder.address);
        Some(Claim {
            index: clash.index,
            holder,
            fate: if is_itself { HolderFate::Itself } else { fate(facts, holder, None)? },
            is_retained: is_retained(facts, holder),
            duplicate: Duplicate::Fails,
            grounds,
            failure: Some(clash.failure),
            overlap: None,
        })
    }

    /// Strongest evidence first.
    fn holder(&self, facts: &Facts<'a>, clash: &LoggedClash<'a, '_>) -> Option<(&'a Resource, Grounds)> {
        if let Some(entry) = self.with_quoted_id(facts, clash) {
            return Some((entry, Grounds::Logged));
        }
        if let Some(own) = clash.own_entry(facts)
            && clash.may_want_name_of(facts, own)
        {
            return Some((own, if clash.change.is_some() { Grounds::Logged } else { Grounds::LoggedName }));
        }
        if let Some(pair) = clash.index.and_then(|index| facts.identity.pair_of_new(index))
            && clash.may_want_name_of(facts, pair.old)
        {
            return Some((pair.old, Grounds::Logged));
        }
        if clash.has_better_evidence_than_words() {
            return None;
        }
        if let Some(entry) = self.with_quoted_name(facts, clash) {
            return Some((entry, Grounds::LoggedName));
        }
        Some((self.nameless.get(clash.family.as_ref()?)?, Grounds::LoggedType))
    }

    fn with_quoted_id(&self, facts: &Facts<'a>, clash: &LoggedClash<'a, '_>) -> Option<&'a Resource> {
        let id = clash.quoted_id()?;
        let mut live = self.by_id.get(&id)?.iter().copied().filter(|entry| !is_gone(facts, entry));
        let is_kin =
            |entry: &Resource| clash.family.as_ref().is_none_or(|wanted| *wanted == object_family(&entry.kind));
        if let Some(entry) = live.clone().find(|entry| is_kin(entry)) {
            return Some(entry);
        }
        // Azure's ids are unique across types; another cloud's can be a bare name.
        if id.starts_with("/subscriptions/") { live.next() } else { None }
    }

    fn with_quoted_name(&self, facts: &Facts<'a>, clash: &LoggedClash<'a, '_>) -> Option<&'a Resource> {
        let family = clash.family.as_ref()?;
        let named = clash.words.iter().filter_map(|word| self.by_name.get(&(family.clone(), word.clone())));
        named.flatten().copied().find(|entry| clash.words.quote_name_of(entry) && !is_gone(facts, entry))
    }
}
