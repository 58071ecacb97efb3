//! The edits that concern a state's entries. Each is one pass, however many entries it names.

use foldhash::{HashMap, HashSet};

use super::entry::Entry;
use super::splice::{self, Object};
use crate::model::pulumi::{ProviderReference, STACK_TYPE, Urn};
use crate::sort::Sort;

/// Puts each entry after those that it refers to, and otherwise keeps the order. A cycle stays as it is.
pub(super) fn reorder(entries: &mut Vec<Entry<'_>>) {
    let needs = prerequisites(entries);
    let mut places = vec![None; entries.len()];
    let mut entered = vec![false; entries.len()];
    let mut next_place = 0_usize;
    // An entry comes off the list twice: to bring in what it needs, then to take its place.
    let mut work: Vec<(usize, bool)> = (0..entries.len()).rev().map(|at| (at, false)).collect();
    while let Some((at, is_ready)) = work.pop() {
        if is_ready {
            places[at] = Some(next_place);
            next_place += 1;
        } else if !std::mem::replace(&mut entered[at], true) {
            work.push((at, true));
            work.extend(needs[at].iter().rev().map(|&need| (need, false)));
        }
    }
    let mut placed: Vec<_> = places.into_iter().zip(entries.drain(..)).collect();
    placed.order_by_key(|(place, _)| *place);
    entries.extend(placed.into_iter().map(|(_, entry)| entry));
}

/// For each entry, the places of those that must come before it, in file order.
fn prerequisites(entries: &[Entry<'_>]) -> Vec<Vec<usize>> {
    let (mut by_urn, mut by_id) = (HashMap::default(), HashMap::default());
    for (at, entry) in entries.iter().enumerate() {
        by_urn.entry(entry.urn.as_str()).or_insert(at);
        by_id.entry((entry.urn.as_str(), entry.id.as_str())).or_insert(at);
    }
    let needs = |entry: &Entry<'_>| {
        let (provider, urns) = entry.references();
        let provider = provider.as_deref().and_then(ProviderReference::parse);
        let provider = provider.and_then(|reference| by_id.get(&(reference.urn, reference.id)).copied());
        let mut needs: Vec<_> = urns.iter().filter_map(|urn| by_urn.get(&**urn).copied()).chain(provider).collect();
        needs.order();
        needs
    };
    entries.iter().map(needs).collect()
}

/// An orphan goes under the root stack but keeps its URN, which is still the one that the program gives it.
pub(super) fn drop_dangling(entries: &mut [Entry<'_>]) {
    let mut copies: HashMap<String, usize> = HashMap::default();
    for entry in entries.iter() {
        *copies.entry(entry.urn.clone()).or_default() += 1;
    }
    let root = root_stack(entries);
    for entry in entries {
        let own = entry.urn.clone();
        let is_gone = |urn: &str| copies.get(urn).is_none_or(|&count| count == 1 && urn == own);
        entry.drop_references(is_gone);
        if !entry.parent.is_empty() && is_gone(&entry.parent) {
            entry.set("parent", root.as_deref().filter(|root| *root != own));
        }
    }
}

/// Where several entries have one URN, the first live one stays, and with it every reference.
pub(super) fn forget(entries: &mut Vec<Entry<'_>>, urns: &HashSet<&str>) {
    let mut sharing: HashMap<String, Vec<usize>> = HashMap::default();
    for (at, entry) in entries.iter().enumerate().filter(|(_, entry)| urns.contains(entry.urn.as_str())) {
        sharing.entry(entry.urn.clone()).or_default().push(at);
    }
    let survivor = |places: &[usize]| places.iter().copied().find(|&at| places.len() > 1 && !entries[at].is_leftover);
    let survivors: HashMap<&str, usize> =
        sharing.iter().filter_map(|(urn, places)| Some((urn.as_str(), survivor(places)?))).collect();
    let mut places = 0..;
    entries.retain(|entry| {
        let at = places.next();
        !sharing.contains_key(&entry.urn) || survivors.get(entry.urn.as_str()).copied() == at
    });
    let is_gone = |urn: &str| sharing.contains_key(urn) && !survivors.contains_key(urn);
    let root = root_stack(entries);
    for entry in entries {
        entry.drop_references(is_gone);
        if is_gone(&entry.parent) {
            entry.set("parent", root.as_deref());
        }
    }
}

pub(super) struct Move<'a> {
    pub(super) urn: &'a str,
    pub(super) parent: Option<&'a str>,
}

/// Gives entries their new URNs, and returns every URN that changed: descendants' change with their ancestors' types.
pub(super) fn rewrite(entries: &mut Vec<Entry<'_>>, moves: &HashMap<&str, Move<'_>>) -> HashMap<String, String> {
    reorder(entries);
    let mut moved: HashMap<String, String> = HashMap::default();
    for entry in entries.iter() {
        let new = match moves.get(entry.urn.as_str()) {
            Some(named) => Some(named.urn.to_owned()),
            None => moved.get(&entry.parent).and_then(|parent| under(parent, &entry.urn)),
        };
        moved.extend(new.filter(|new| *new != entry.urn).map(|new| (entry.urn.clone(), new)));
    }
    let named: Vec<_> = entries.iter().map(|entry| moves.get(entry.urn.as_str())).collect();
    for entry in entries.iter_mut() {
        entry.follow(|urn| moved.get(urn).map(String::as_str));
    }
    let present: HashSet<String> = entries.iter().map(|entry| entry.urn.clone()).collect();
    let root = root_stack(entries);
    for (entry, named) in entries.iter_mut().zip(named) {
        let Some(named) = named else { continue };
        // A parent that the program has yet to create is recorded by the next update.
        let parent = match named.parent {
            Some(parent) if present.contains(parent) => Some(parent),
            _ if Urn::parse(named.urn).is_some_and(|urn| urn.ancestors.is_empty()) => root.as_deref(),
            _ => None,
        };
        if let Some(parent) = parent.filter(|parent| !entry.parent.is_empty() && entry.parent != *parent) {
            entry.set("parent", Some(parent));
        }
    }
    reorder(entries);
    moved
}

/// The URN that `child` has under `parent`.
fn under(parent: &str, child: &str) -> Option<String> {
    let (parent, child) = (Urn::parse(parent)?, Urn::parse(child)?);
    let ancestors = match parent {
        Urn { kind: STACK_TYPE, .. } => child.ancestors.to_owned(),
        Urn { ancestors: "", kind, .. } => kind.to_owned(),
        Urn { ancestors, kind, .. } => [ancestors, "$", kind].concat(),
    };
    Some(Urn { ancestors: &ancestors, project: parent.project, ..child }.spell())
}

/// The engine starts a provider at the version among its inputs.
pub(super) fn set_version(provider: &mut Entry<'_>, version: &str) {
    let version = splice::encode(version);
    provider.edit(|entry, _| {
        let inputs = entry.get("inputs").and_then(Object::parse).or_else(|| Object::parse("{}"))?;
        Some(entry.with("inputs", Some(&inputs.with("version", Some(&version)))))
    });
    provider.edit(|entry, _| {
        let outputs = Object::parse(entry.get("outputs")?).filter(|outputs| outputs.get("version").is_some())?;
        Some(entry.with("outputs", Some(&outputs.with("version", Some(&version)))))
    });
}

fn root_stack(entries: &[Entry<'_>]) -> Option<String> {
    let is_root = |entry: &&Entry<'_>| Urn::parse(&entry.urn).is_some_and(|urn| urn.kind == STACK_TYPE);
    entries.iter().find(is_root).map(|entry| entry.urn.clone())
}
