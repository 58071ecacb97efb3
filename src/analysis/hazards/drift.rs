//! Sorts what a refresh found into what matters and what does not.

use foldhash::HashMap;

use super::children::Inline;
use super::entries::{Lineup, lacking};
use crate::analysis::diff::is_zero;
use crate::analysis::{Cosmetic, Facts};
use crate::catalog::lists_children;
use crate::model::{Detail, Drift, Likeness, Path, Resource, Role, Segment, Value};
use crate::sort::Sort;

/// Words in the names of attributes that the cloud moves by itself.
const BOOKKEEPING: [&str; 10] =
    ["etag", "fingerprint", "modified", "updated", "time", "date", "status", "generation", "revision", "_at"];

#[derive(Debug)]
pub(crate) enum Verdict<'a> {
    /// The cloud no longer has what the code asks for.
    Real,
    /// The files do not say whether the code sets it.
    Open,
    /// The parent now lists these standalone children, and its code sets no such list. Empty when the files do not show them.
    Children(Vec<&'a Resource>),
    /// The same, but its code does set the list.
    Conflict,
    /// The code does not set it, ignores it, or already asks for the new value.
    Unasked,
}

#[derive(Debug)]
pub(crate) struct Drifted<'a> {
    pub(crate) drift: &'a Drift,
    /// Empty when the object is gone, when only spellings changed, or when the file has no values.
    pub(crate) paths: Vec<(Path, Verdict<'a>)>,
    /// Whether the file holds both sides' values.
    pub(crate) has_values: bool,
}

pub(super) fn judge<'a>(facts: &Facts<'a>, inline: &[Inline<'a>]) -> Vec<Drifted<'a>> {
    let lists: HashMap<_, _> =
        inline.iter().map(|list| ((list.parent.address.as_str(), list.property.root()), list)).collect();
    let drifts = facts.stack.refresh.iter().flat_map(|refresh| &refresh.drifts);
    let is_printed = facts.stack.refresh.as_ref().is_some_and(|refresh| refresh.detail == Detail::Text);
    let judge = |drift: &'a Drift| {
        let Some(found) = &drift.found else { return Drifted { drift, paths: Vec::new(), has_values: false } };
        let mut paths = Vec::new();
        for key in changed_properties(drift, found) {
            let list = lists.get(&(drift.stored.address.as_str(), key.root())).copied();
            match list.and_then(|list| by_children(facts, drift, found, list)) {
                Some(verdict) => paths.push((key, verdict)),
                None if drift.stored.role == Role::External => paths.push((key, Verdict::Unasked)),
                None if facts.stack.is_pulumi() && is_printed => paths.push(by_state(facts, drift, found, key)),
                None if facts.stack.is_pulumi() => paths.extend(by_inputs(facts, drift, found, key)),
                None => paths.push(by_plan(facts, drift, found, key)),
            }
        }
        Drifted { drift, paths, has_values: drift.stored.outputs.is_known() && found.outputs.is_known() }
    };
    drifts.filter(|drift| matches!(drift.stored.role, Role::Managed | Role::External)).map(judge).collect()
}

fn changed_properties(drift: &Drift, found: &Resource) -> Vec<Path> {
    let bags = [(&drift.stored.outputs, &found.outputs), (&drift.stored.inputs, &found.inputs)];
    let members = bags.into_iter().filter_map(|(a, b)| a.as_map().zip(b.as_map())).flat_map(|(a, b)| a.zip(b));
    let changed = members.filter(|(_, before, after)| differs(*before, *after)).map(|(key, ..)| key.as_str());
    let mut keys: Vec<_> = changed.chain(drift.paths.iter().map(Path::root)).collect();
    keys.order();
    keys.dedup();
    keys.into_iter().map(Path::key).collect()
}

fn differs(before: Option<&Value>, after: Option<&Value>) -> bool {
    let is_spelling = || Cosmetic::between(before, after).is_some_and(|kind| kind != Cosmetic::Case);
    let is_unset = |value: Option<&Value>| value.is_none_or(|value| matches!(value, Value::Null));
    let is_filled_in = is_unset(before) && after.is_none_or(is_zero) || is_unset(after) && before.is_none_or(is_zero);
    Value::compare(before, after) == Likeness::Different && !is_filled_in && !is_spelling()
}

fn by_children<'a>(facts: &Facts<'a>, drift: &Drift, found: &Resource, list: &Inline<'a>) -> Option<Verdict<'a>> {
    let (before, after) = (drift.stored.outputs.at(&list.property), found.outputs.at(&list.property));
    let (lineup, added) = (Lineup::new(&list.children), lacking(after, before));
    let owners = lineup.owners(&added);
    let is_list = matches!(after, Some(Value::List(_)));
    if list.is_declared(facts) {
        let is_explained = lacking(before, after).is_empty() && added.iter().all(|entry| lineup.owns(entry));
        return (!is_list || is_explained && !added.is_empty()).then_some(Verdict::Conflict);
    }
    if touches(facts, drift, &list.property) {
        return (!owners.is_empty()).then_some(Verdict::Conflict);
    }
    // One child can fill a whole block, or many entries, in a shape of the cloud's choosing.
    let has_identifiers = added.iter().any(|entry| entry.get("name").is_some() || entry.as_text().is_some()) && is_list;
    match owners.is_empty() {
        true if has_identifiers => None,
        true => Some(Verdict::Children(list.children.clone())),
        false => Some(Verdict::Children(owners)),
    }
}

/// Whether the planned change of the same resource involves this property.
fn touches(facts: &Facts<'_>, drift: &Drift, property: &Path) -> bool {
    let diff = facts.inventory.change_index(&drift.stored.address).and_then(|index| facts.diffs.get(index));
    diff.is_some_and(|diff| diff.rows.iter().any(|row| row.path.root() == property.root()))
}

/// Pulumi records what the code asked for, and since 3.120 names the paths that no longer match it.
fn by_inputs<'a>(facts: &Facts<'a>, drift: &'a Drift, found: &Resource, key: Path) -> Vec<(Path, Verdict<'a>)> {
    let stored = &drift.stored;
    let mut real: Vec<_> = drift.paths.iter().filter(|path| key.covers(path)).cloned().collect();
    if real.is_empty() {
        let asked = stored.inputs.at(&key);
        departures(asked, stored.outputs.at(&key), found.outputs.at(&key), key.clone(), &mut real);
        let is_reread = asked.is_some() && found.inputs.is_known() && differs(asked, found.inputs.at(&key));
        if real.is_empty() && (is_reread || touches(facts, drift, &key)) {
            real.push(key.clone());
        }
    }
    let options = facts.inventory.stored(stored).pulumi().and_then(|facts| facts.rare());
    real.retain(|path| {
        !options.is_some_and(|options| options.ignore_changes.iter().any(|ignored| ignored.covers(path)))
    });
    if real.is_empty() {
        vec![(key, Verdict::Unasked)]
    } else {
        real.into_iter().map(|path| (path, Verdict::Real)).collect()
    }
}

/// Printed output does not say which properties are inputs, but the state does.
fn by_state<'a>(facts: &Facts<'a>, drift: &Drift, found: &Resource, key: Path) -> (Path, Verdict<'a>) {
    let entry = facts.stack.state.as_ref().and(facts.inventory.before(&drift.stored.address));
    let verdict = match entry.filter(|entry| entry.inputs.is_known()) {
        Some(entry) if entry.inputs.at(&key).is_some() => Verdict::Real,
        Some(_) => Verdict::Unasked,
        None => unsure(drift, found, &key),
    };
    (key, verdict)
}

/// For files that do not say what the code sets.
fn unsure<'a>(drift: &Drift, found: &Resource, key: &Path) -> Verdict<'a> {
    let name = key.root().to_ascii_lowercase();
    let was_empty = || drift.stored.outputs.at(key).is_none_or(Value::is_empty);
    let is_list = matches!(found.outputs.at(key), Some(Value::List(_)));
    if is_list && was_empty() && lists_children(&drift.stored.kind, key.root()) {
        Verdict::Children(Vec::new())
    } else if BOOKKEEPING.iter().any(|word| name.ends_with(word)) {
        Verdict::Unasked
    } else {
        Verdict::Open
    }
}

/// The places that the code sets and at which the cloud moved away from it. The cloud may add members of its own.
fn departures(asked: Option<&Value>, before: Option<&Value>, after: Option<&Value>, path: Path, found: &mut Vec<Path>) {
    match (asked, before, after) {
        (None, ..) => {}
        (Some(Value::Map(asked)), Some(before @ Value::Map(_)), Some(after @ Value::Map(_))) => {
            for (key, member) in asked.properties() {
                departures(Some(member), before.get(key), after.get(key), path.child(Segment::Key(key.clone())), found);
            }
        }
        _ if !differs(before, after) => {}
        (Some(Value::List(asked)), Some(Value::List(before)), Some(Value::List(after)))
            if before.len() == after.len() =>
        {
            for (index, item) in asked.iter().enumerate() {
                departures(Some(item), before.get(index), after.get(index), path.child(Segment::Index(index)), found);
            }
        }
        _ => found.extend(differs(asked, after).then_some(path)),
    }
}

/// Terraform keeps no record of what the code asked for, but a plan shows whether the code objects.
fn by_plan<'a>(facts: &Facts<'a>, drift: &Drift, found: &Resource, key: Path) -> (Path, Verdict<'a>) {
    let step = facts.inventory.step(&drift.stored.address);
    let is_printed = facts.stack.run.as_ref().is_some_and(|run| run.detail == Detail::Text);
    let verdict = match drift.stored.is_configured(key.root()) {
        _ if touches(facts, drift, &key) => Verdict::Real,
        _ if step.is_some() || is_printed && !facts.stack.changes().is_empty() => Verdict::Unasked,
        Some(true) => Verdict::Real,
        Some(false) => Verdict::Unasked,
        None => unsure(drift, found, &key),
    };
    (key, verdict)
}
