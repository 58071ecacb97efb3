//! Predicts which creates run into a name that an entry of the state still holds.

use foldhash::{HashMap, HashSet};

use super::objects::{Side, compare, family, name_key};
use crate::analysis::Facts;
use crate::catalog::{Duplicate, Kinship, PhysicalName, physical_name};
use crate::model::{
    Action, Change, Failure, Likeness, Progress, ReplaceOrder, Resource, Role, Value, is_never_escaped,
};

/// One name can recur in every project and region. Beyond this many, none is tried.
const MAX_NAMESAKES: usize = 64;

/// What becomes of the entry that holds the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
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
    pub(crate) fate: Holder,
    /// The holder's object outlives its entry.
    pub(crate) is_retained: bool,
    /// Never [`Duplicate::Allowed`].
    pub(crate) duplicate: Duplicate,
    pub(crate) grounds: Grounds,
    pub(crate) failure: Option<&'a Failure>,
}

impl Claim<'_> {
    /// Whether a log or a table bears it out.
    pub(crate) fn is_firm(&self) -> bool {
        self.grounds <= Grounds::Table
    }
}

pub(super) fn predict<'a>(facts: &Facts<'a>) -> Vec<Claim<'a>> {
    let creates = |change: &Change| matches!(change.action, Action::Create | Action::Replace);
    let planned = facts.stack.changes().iter().enumerate().filter(|(_, change)| creates(change));
    let planned = planned.filter(|(index, _)| !facts.identity.explains_shift(*index));
    let planned: Vec<_> = planned.filter_map(|(index, change)| Some((index, change.new.as_deref()?))).collect();
    let holders = holders_by_name(facts, &planned);
    let managed = planned.into_iter().filter(|(_, new)| new.role == Role::Managed);
    managed.filter_map(|(index, new)| claim(facts, index, new, &holders)).collect()
}

/// The managed entries from before the run, each once: the files can show a moved one under both its addresses.
pub(super) fn objects<'a>(facts: &Facts<'a>) -> impl Iterator<Item = &'a Resource> {
    let has_moves = facts.inventory.has_moves;
    let is_former = move |entry: &Resource| {
        let step = has_moves.then(|| facts.inventory.step(&entry.address)).flatten();
        step.is_some_and(|step| step.address != entry.address && facts.inventory.before(&step.address).is_some())
    };
    facts.inventory.entries().iter().copied().filter(move |entry| entry.role == Role::Managed && !is_former(entry))
}

fn holders_by_name<'a>(facts: &Facts<'a>, planned: &[(usize, &Resource)]) -> HashMap<String, Vec<&'a Resource>> {
    let mut tables: HashMap<&str, Option<(String, PhysicalName)>> = HashMap::default();
    let table = |kind: &str| {
        physical_name(kind).filter(|known| known.on_duplicate != Duplicate::Allowed).map(|known| (family(kind), known))
    };
    // For each family, sketches of the main names that are asked for. `None` when one is not plain text.
    let mut wanted = HashMap::<String, Option<HashSet<_>>>::default();
    for (_, new) in planned {
        let Some((family, known)) = tables.entry(&new.kind).or_insert_with(|| table(&new.kind)) else { continue };
        let sketches = wanted.entry(family.clone()).or_insert_with(|| Some(HashSet::default()));
        match known.parts.first().and_then(|main| new.inputs.lookup(main)) {
            Some(Value::Unknown | Value::Secret(_)) => {}
            Some(Value::Text(name)) if is_never_escaped(name) && !name.is_empty() => {
                sketches.iter_mut().for_each(|sketches| _ = sketches.insert(sketch(name.as_bytes())));
            }
            _ => *sketches = None,
        }
    }
    let mut holders: HashMap<_, Vec<_>> = HashMap::default();
    for entry in objects(facts) {
        let Some((family, known)) = tables.entry(&entry.kind).or_insert_with(|| table(&entry.kind)) else { continue };
        // Parsing the inputs of every entry would take a tenth of the whole diagnosis.
        let may_be_wanted = wanted.get(family).is_some_and(|sketches| {
            sketches.as_ref().is_none_or(|sketches| entry.inputs.may_hold(|text| sketches.contains(&sketch(text))))
        });
        if let Some(key) = may_be_wanted.then(|| name_key(entry, known)).flatten() {
            holders.entry(key).or_default().push(entry);
        }
    }
    holders
}

/// Equal for texts that are equal but for case.
fn sketch(text: &[u8]) -> u32 {
    const TAIL: usize = 20;
    let mut sum = text.len() as u32;
    for byte in &text[text.len().saturating_sub(TAIL)..] {
        sum = sum.wrapping_mul(31).wrapping_add(u32::from(byte | 0x20));
    }
    sum
}

fn claim<'a>(
    facts: &Facts<'a>,
    index: usize,
    new: &'a Resource,
    holders: &HashMap<String, Vec<&'a Resource>>,
) -> Option<Claim<'a>> {
    let change = facts.change(index);
    let known = physical_name(&new.kind);
    let release = facts.versions.after(new).and_then(|provider| provider.version.as_ref());
    let forces = |property: &str| facts.diffs[index].forcing().any(|row| row.path.root() == property);
    let duplicate = known.as_ref().map_or(Duplicate::Fails, |known| known.duplicate(new, release, forces));
    if duplicate == Duplicate::Allowed || duplicate == Duplicate::Fails && change.progress == Progress::Done {
        return None;
    }
    let outlasts_create = change.order == Some(ReplaceOrder::CreateFirst) || change.keeps_old_object;
    let itself = change.old.as_deref().filter(|_| outlasts_create);
    let paired = facts.identity.pair_of_new(index).filter(|pair| pair.kinship != Some(Kinship::Different));
    let namesakes = known.as_ref().and_then(|known| holders.get(&name_key(new, known)?));
    let namesakes = namesakes.filter(|all| all.len() <= MAX_NAMESAKES).into_iter().flatten().copied();
    let others = paired.map(|pair| pair.old).into_iter().chain(namesakes);
    let others = others.filter(|other| facts.inventory.change_index(&other.address) != Some(index));

    let displaced = |other: &Resource| {
        let change = facts.inventory.change(&other.address).filter(|change| change.action == Action::Replace)?;
        let is_deleted_last = facts.stack.is_pulumi() && change.order == Some(ReplaceOrder::CreateFirst);
        (is_deleted_last || duplicate == Duplicate::TakesOver).then_some(Holder::Displaced)
    };
    let fate = |other| fate(facts, other, known.as_ref()).or_else(|| displaced(other));
    let candidates = itself.map(|old| (old, Holder::Itself)).into_iter();
    candidates.chain(others.filter_map(|other| Some((other, fate(other)?)))).find_map(|(holder, fate)| {
        let grounds = match compare(&facts.inventory, holder, Side::Planned(new), known.as_ref())? {
            Likeness::Same if known.is_some() => Grounds::Table,
            Likeness::Same => Grounds::Guess,
            Likeness::CannotTell if fate != Holder::Stays => Grounds::OtherAccess,
            _ => return None,
        };
        let is_retained = is_retained(facts, holder);
        let claim = Claim { index: Some(index), holder, fate, is_retained, duplicate, grounds, failure: None };
        (!is_gone(facts, holder)).then_some(claim)
    })
}

/// `None` for an entry that gives up the name by changing, since the order of the two is then open.
pub(super) fn fate(facts: &Facts<'_>, holder: &Resource, known: Option<&PhysicalName>) -> Option<Holder> {
    let Some(index) = facts.inventory.change_index(&holder.address) else {
        return Some(if facts.stack.run.is_some() { Holder::Stays } else { Holder::Unseen });
    };
    let change = facts.change(index);
    match (change.action, change.new.as_deref().zip(known)) {
        (Action::Delete | Action::Forget, _) => Some(Holder::Deleted),
        (_, Some((new, known))) if name_key(new, known) != name_key(holder, known) => None,
        _ => Some(Holder::Stays),
    }
}

pub(super) fn is_retained(facts: &Facts<'_>, holder: &Resource) -> bool {
    facts
        .inventory
        .change(&holder.address)
        .is_some_and(|change| change.keeps_old_object || change.action == Action::Forget)
}

/// Its object was deleted by an earlier run, or by hand.
pub(super) fn is_gone(facts: &Facts<'_>, entry: &Resource) -> bool {
    let stored = facts.inventory.before(&entry.address).unwrap_or(entry);
    stored.awaits_replacement() || facts.inventory.drift(&entry.address).is_some_and(|drift| drift.found.is_none())
}
