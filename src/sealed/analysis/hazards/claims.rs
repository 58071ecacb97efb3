//! Predicts which creates run into a name that an entry of the state still holds.

use std::sync::Arc;

use super::holders::{is_gone, is_retained};
use super::namesakes::Namesakes;
use super::objects::{compare_objects, name_key};
use super::overlaps::{Overlap, Overlaps, are_rivals};
use super::places::Counterpart;
use crate::sealed::analysis::{Facts, InputComparison};
use crate::sealed::catalog::{Duplicate, Kinship, PhysicalName, physical_name};
use crate::sealed::model::{Action, Failure, Likeness, Progress, ReplaceOrder, Resource, Role, Value};

/// What becomes of the entry that holds the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HolderFate {
    /// It is the old half of the same replace.
    Itself,
    Deleted,
    /// It is replaced too, and its old object may be deleted only after this create.
    Displaced,
    Stays,
    /// No preview says.
    Unseen,
}

/// Strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grounds {
    /// A log shows the error, and the files show whose name it is.
    Logged,
    /// A log shows the error, and the holder is inferred from its text.
    LoggedName,
    Table,
    /// A log shows the error, and the run deletes an entry of that type which nothing rules out.
    LoggedType,
    /// The type is in no table, so what names it is a guess.
    Guess,
    /// The names are equal, but the providers may lead to different accounts.
    OtherAccess,
}

#[derive(Debug)]
pub(crate) struct Claim<'a> {
    /// The create or replace; `None` when only a log shows it.
    pub(crate) index: Option<usize>,
    pub(crate) holder: &'a Resource,
    pub(crate) fate: HolderFate,
    /// The holder's object outlives its entry.
    pub(crate) is_retained: bool,
    /// Never [`Duplicate::Allowed`].
    pub(crate) duplicate: Duplicate,
    pub(crate) grounds: Grounds,
    pub(crate) failure: Option<&'a Failure>,
    /// Set when what it asks for is not the holder's name.
    pub(crate) overlap: Option<Overlap<'a>>,
}

impl Claim<'_> {
    /// Whether a log or a table bears it out.
    pub(crate) fn is_firm(&self) -> bool {
        self.grounds <= Grounds::Table
    }
}

pub(super) fn predict<'a>(facts: &Facts<'a>) -> Vec<Claim<'a>> {
    let mut created = Vec::new();
    for (index, change) in facts.stack.changes().iter().enumerate() {
        if matches!(change.action, Action::Create | Action::Replace)
            && let Some(new) = change.new.as_deref()
        {
            created.push((index, new));
        }
    }
    let namesakes = Namesakes::new(facts, created.iter().map(|(_, new)| *new));
    let overlaps = Overlaps::new(facts, created.iter().map(|(_, new)| *new));
    let mut claims = Vec::new();
    for (index, new) in created.into_iter().filter(|(_, new)| new.role == Role::Managed) {
        let create = PlannedCreate::new(facts, index, new);
        claims.extend(create.claim(&namesakes).or_else(|| create.overlap(&overlaps)));
    }
    claims
}

/// A create, or the create of a replace.
struct PlannedCreate<'a, 'b> {
    facts: &'b Facts<'a>,
    index: usize,
    new: &'a Resource,
    known: Option<Arc<PhysicalName>>,
    /// What it does to an object that has its name.
    duplicate: Duplicate,
}

impl<'a, 'b> PlannedCreate<'a, 'b> {
    fn new(facts: &'b Facts<'a>, index: usize, new: &'a Resource) -> Self {
        let known = physical_name(&new.kind);
        let release = facts.versions.after(new).and_then(|provider| provider.version.as_ref());
        let is_on = |switch: &str| {
            new.inputs.lookup(switch).and_then(Value::as_bool) == Some(true)
                || facts.inventory.setting_after(new, switch).is_some_and(|text| text.as_str() == "true")
        };
        let duplicate = match &known {
            Some(known) => known.duplicate(release, is_on, |property: &str| facts.diffs[index].is_forced_by(property)),
            None => Duplicate::Fails,
        };
        Self { facts, index, new, known, duplicate }
    }

    fn claim(&self, namesakes: &Namesakes<'a>) -> Option<Claim<'a>> {
        let change = self.facts.change(self.index);
        if self.duplicate == Duplicate::Allowed {
            return None;
        }
        let old_outlasts_create = change.order == Some(ReplaceOrder::CreateFirst) || change.keeps_old_object;
        if old_outlasts_create
            && let Some(old) = change.old.as_deref()
            && let Some(claim) = self.claim_on(old, HolderFate::Itself)
        {
            return Some(claim);
        }
        if let Some(pair) = self.facts.identity.pair_of_new(self.index)
            && pair.kinship != Some(Kinship::Different)
            && let Some(claim) = self.claim_on_other(pair.old)
        {
            return Some(claim);
        }
        namesakes.of(self.new, self.known.as_deref()?).iter().find_map(|other| self.claim_on_other(other))
    }

    fn overlap(&self, overlaps: &Overlaps<'a>) -> Option<Claim<'a>> {
        let facts = self.facts;
        if facts.change(self.index).progress == Progress::Done || facts.identity.explains_shift(self.index) {
            return None;
        }
        let overlap = overlaps.of(facts, self.new, |holder| self.fate_of_rival(holder).is_some())?;
        // One that stays decides what can be done.
        let fates = overlap.holders.iter().filter_map(|&holder| Some((self.fate_of_rival(holder)?, holder)));
        let (fate, holder) = fates.min_by_key(|(fate, _)| *fate != HolderFate::Stays)?;
        Some(Claim {
            index: Some(self.index),
            holder,
            fate,
            is_retained: is_retained(facts, holder),
            duplicate: Duplicate::Fails,
            grounds: Grounds::Table,
            failure: None,
            overlap: Some(overlap),
        })
    }

    /// `None` for an entry whose object is gone, or may have given way, when this create runs.
    fn fate_of_rival(&self, holder: &Resource) -> Option<HolderFate> {
        if is_gone(self.facts, holder) {
            return None;
        }
        let Some(index) = self.facts.inventory.change_index(&holder.address) else { return Some(HolderFate::Stays) };
        let change = self.facts.change(index);
        let outlasts = change.order == Some(ReplaceOrder::CreateFirst) || change.keeps_old_object;
        match (change.action, change.new.as_deref()) {
            _ if index == self.index => Some(HolderFate::Itself).filter(|_| outlasts),
            (Action::Delete | Action::Forget, _) => Some(HolderFate::Deleted).filter(|_| !change.has_deleted()),
            (_, Some(new)) if are_rivals(new, self.new) => Some(HolderFate::Stays),
            (Action::Replace, _) if outlasts && !change.has_deleted() => Some(HolderFate::Displaced),
            _ => None,
        }
    }

    fn claim_on_other(&self, other: &'a Resource) -> Option<Claim<'a>> {
        if self.facts.inventory.change_index(&other.address) == Some(self.index) {
            return None;
        }
        match fate(self.facts, other, self.known.as_deref()) {
            Some(fate) => self.claim_on(other, fate),
            None if self.displaces(other) => self.claim_on(other, HolderFate::Displaced),
            None => None,
        }
    }

    /// Whether `other` is replaced too, and its old object can still be there for this create to run into.
    fn displaces(&self, other: &Resource) -> bool {
        let Some(change) = self.facts.inventory.change(&other.address) else { return false };
        let is_deleted_last = self.facts.stack.is_pulumi() && change.order == Some(ReplaceOrder::CreateFirst);
        let is_in_the_way = is_deleted_last || self.duplicate == Duplicate::TakesOver;
        change.action == Action::Replace && is_in_the_way
    }

    fn claim_on(&self, holder: &'a Resource, fate: HolderFate) -> Option<Claim<'a>> {
        let facts = self.facts;
        let grounds =
            match compare_objects(&facts.inventory, holder, Counterpart::Planned(self.new), self.known.as_deref())? {
                Likeness::Same if self.known.is_some() => Grounds::Table,
                Likeness::Same => Grounds::Guess,
                Likeness::CannotTell if fate != HolderFate::Stays => Grounds::OtherAccess,
                Likeness::CannotTell | Likeness::Different => return None,
            };
        let duplicate = self.duplicate_of(holder);
        let has_not_failed = duplicate == Duplicate::Fails && facts.change(self.index).progress == Progress::Done;
        // The finding for a shift tells of the names that it runs into, but not that an object is lost for good.
        let is_told = facts.identity.explains_shift(self.index) && duplicate != Duplicate::TakesOver;
        if has_not_failed || is_told || is_gone(facts, holder) {
            return None;
        }
        Some(Claim {
            index: Some(self.index),
            holder,
            fate,
            is_retained: is_retained(facts, holder),
            duplicate,
            grounds,
            failure: None,
            overlap: None,
        })
    }

    fn duplicate_of(&self, holder: &Resource) -> Duplicate {
        let is_equal = || match self.facts.identity.pair_of_new(self.index) {
            Some(pair) if std::ptr::eq(pair.old, holder) => pair.inputs.is_equal(),
            _ => InputComparison::of(holder, self.new).is_equal(),
        };
        // An interrupted update may have given the object just what this create asks for.
        let may_have_become_equal = || {
            let mut pending = self.facts.inventory.pending_operations().iter().map(|pending| &pending.resource);
            pending.any(|asked| asked.address == holder.address && InputComparison::of(asked, self.new).is_equal())
        };
        let takes_over_its_equal = self.known.as_deref().is_some_and(|known| known.takes_over_its_equal);
        if takes_over_its_equal && (is_equal() || may_have_become_equal()) {
            Duplicate::TakesOver
        } else {
            self.duplicate
        }
    }
}

/// `None` for an entry that gives up the name by changing, since the order of the two is then open.
pub(super) fn fate(facts: &Facts<'_>, holder: &Resource, known: Option<&PhysicalName>) -> Option<HolderFate> {
    let Some(change) = facts.inventory.change(&holder.address) else {
        return Some(if facts.stack.run.is_some() { HolderFate::Stays } else { HolderFate::Unseen });
    };
    if matches!(change.action, Action::Delete | Action::Forget) {
        return Some(HolderFate::Deleted);
    }
    if let (Some(new), Some(known)) = (change.new.as_deref(), known)
        && name_key(new, known) != name_key(holder, known)
    {
        return None;
    }
    Some(HolderFate::Stays)
}
