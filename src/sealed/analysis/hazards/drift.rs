//! Sorts what a refresh found into what matters and what does not.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::children::Inline;
use super::entries::{Lineup, lacking};
use crate::sealed::analysis::values::is_zero;
use crate::sealed::analysis::{Cosmetic, Facts};
use crate::sealed::catalog::lists_children;
use crate::sealed::model::{Detail, Drift, Engine, Likeness, Path, Resource, Role, Segment, Value};

/// Words in the names of attributes that the cloud moves by itself.
const BOOKKEEPING: [&str; 10] =
    ["etag", "fingerprint", "modified", "updated", "time", "date", "status", "generation", "revision", "_at"];

#[derive(Debug)]
pub(crate) enum DriftVerdict<'a> {
    /// The cloud no longer has what the code asks for.
    Real,
    /// The files do not say whether the code sets it.
    Open,
    /// The parent lists these standalone children, and its code sets no such list.
    /// Empty when the files do not show them.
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
    pub(crate) paths: Vec<(Path, DriftVerdict<'a>)>,
    /// Whether the file holds both sides' values.
    pub(crate) has_values: bool,
}

/// By the parent's address and its top-level property.
type InlineLists<'a, 'b> = HashMap<(&'b str, &'b str), &'b Inline<'a>>;

pub(super) fn judge<'a>(facts: &Facts<'a>, inline: &[Inline<'a>]) -> Vec<Drifted<'a>> {
    let Some(refresh) = &facts.stack.refresh else { return Vec::new() };
    let lists: InlineLists =
        inline.iter().map(|list| ((list.parent.address.as_str(), list.property.root()), list)).collect();
    let mut drifted = Vec::new();
    for drift in &refresh.drifts {
        if !matches!(drift.stored.role, Role::Managed | Role::External) {
            continue;
        }
        let Some(found) = &drift.found else {
            drifted.push(Drifted { drift, paths: Vec::new(), has_values: false });
            continue;
        };
        let judge = DriftJudge { facts, stored: &drift.stored, found, named_paths: &drift.paths };
        let has_values = drift.stored.outputs.is_known() && found.outputs.is_known();
        drifted.push(Drifted { drift, paths: judge.verdicts(&lists, refresh.detail), has_values });
    }
    drifted
}

/// Judges one resource that the refresh found changed.
struct DriftJudge<'a, 'b> {
    facts: &'b Facts<'a>,
    stored: &'a Resource,
    found: &'a Resource,
    /// The paths that the engine names, if any.
    named_paths: &'a [Path],
}

impl<'a> DriftJudge<'a, '_> {
    fn verdicts(&self, lists: &InlineLists<'a, '_>, detail: Detail) -> Vec<(Path, DriftVerdict<'a>)> {
        let mut verdicts = Vec::new();
        for key in self.changed_properties() {
            let property = Path::key(key);
            if let Some(list) = lists.get(&(self.stored.address.as_str(), key))
                && let Some(verdict) = self.by_children(list)
            {
                verdicts.push((property, verdict));
            } else if self.stored.role == Role::External {
                verdicts.push((property, DriftVerdict::Unasked));
            } else {
                match self.facts.stack.engine {
                    Engine::Pulumi if detail == Detail::Text => {
                        verdicts.push((property.clone(), self.by_state(&property)))
                    }
                    Engine::Pulumi => verdicts.extend(self.by_inputs(property)),
                    Engine::Terraform | Engine::OpenTofu => verdicts.push((property.clone(), self.by_plan(&property))),
                }
            }
        }
        verdicts
    }

    fn changed_properties(&self) -> BTreeSet<&'a str> {
        let mut keys: BTreeSet<_> = self.named_paths.iter().map(Path::root).collect();
        for (stored, found) in [(&self.stored.outputs, &self.found.outputs), (&self.stored.inputs, &self.found.inputs)]
        {
            let (Some(stored), Some(found)) = (stored.as_map(), found.as_map()) else { continue };
            for (key, before, after) in stored.zip(found) {
                if differs(before, after) {
                    keys.insert(key.as_str());
                }
            }
        }
        keys
    }

    /// `None` when the children do not account for the change.
    fn by_children(&self, list: &Inline<'a>) -> Option<DriftVerdict<'a>> {
        let (before, after) = (self.stored.outputs.at(&list.property), self.found.outputs.at(&list.property));
        let lineup = Lineup::new(&list.children);
        let added = lacking(after, before);
        let is_list = matches!(after, Some(Value::List(_)));
        if list.is_declared(self.facts) {
            let only_gained = !added.is_empty() && lacking(before, after).is_empty();
            let only_gained_children = only_gained && added.iter().all(|entry| lineup.owns(entry));
            return if !is_list || only_gained_children { Some(DriftVerdict::Conflict) } else { None };
        }
        let owners = lineup.owners(&added);
        if self.is_in_planned_change(&list.property) {
            return if owners.is_empty() { None } else { Some(DriftVerdict::Conflict) };
        }
        if !owners.is_empty() {
            return Some(DriftVerdict::Children(owners));
        }
        let names_strangers =
            is_list && added.iter().any(|entry| entry.get("name").is_some() || entry.as_text().is_some());
        if names_strangers {
            return None;
        }
        // One child can fill a whole block, or many entries, in a shape of the cloud's choosing.
        Some(DriftVerdict::Children(list.children.clone()))
    }

    /// Pulumi records what the code asked for.
    fn by_inputs(&self, property: Path) -> Vec<(Path, DriftVerdict<'a>)> {
        let mut real = self.paths_unlike_inputs(&property);
        if let Some(options) = self.facts.inventory.stored(self.stored).rare_options() {
            real.retain(|path| !options.ignore_changes.iter().any(|ignored| ignored.covers(path)));
        }
        if real.is_empty() {
            return vec![(property, DriftVerdict::Unasked)];
        }
        real.into_iter().map(|path| (path, DriftVerdict::Real)).collect()
    }

    fn paths_unlike_inputs(&self, property: &Path) -> Vec<Path> {
        // Since 3.120 the engine names them itself.
        let mut paths: Vec<_> = self.named_paths.iter().filter(|path| property.covers(path)).cloned().collect();
        if !paths.is_empty() {
            return paths;
        }
        let asked = self.stored.inputs.at(property);
        if let Some(asked) = asked {
            let (before, after) = (self.stored.outputs.at(property), self.found.outputs.at(property));
            collect_departures(asked, before, after, property.clone(), &mut paths);
        }
        if !paths.is_empty() {
            return paths;
        }
        let is_reread =
            asked.is_some() && self.found.inputs.is_known() && differs(asked, self.found.inputs.at(property));
        if is_reread || self.is_in_planned_change(property) {
            paths.push(property.clone());
        }
        paths
    }

    /// Printed output does not say which properties are inputs, but the state does.
    fn by_state(&self, property: &Path) -> DriftVerdict<'a> {
        if self.facts.stack.state.is_some()
            && let Some(entry) = self.facts.inventory.before(&self.stored.address)
            && entry.inputs.is_known()
        {
            return if entry.inputs.at(property).is_some() { DriftVerdict::Real } else { DriftVerdict::Unasked };
        }
        self.by_guess(property)
    }

    /// Terraform keeps no record of what the code asked for, but a plan shows whether the code objects.
    fn by_plan(&self, property: &Path) -> DriftVerdict<'a> {
        if self.is_in_planned_change(property) {
            return DriftVerdict::Real;
        }
        let inventory = &self.facts.inventory;
        let is_printed_plan = inventory.run_detail() == Some(Detail::Text) && !self.facts.stack.changes().is_empty();
        if is_printed_plan || inventory.step(&self.stored.address).is_some() {
            return DriftVerdict::Unasked;
        }
        match self.stored.is_configured(property.root()) {
            Some(true) => DriftVerdict::Real,
            Some(false) => DriftVerdict::Unasked,
            None => self.by_guess(property),
        }
    }

    /// For files that do not say what the code sets.
    fn by_guess(&self, property: &Path) -> DriftVerdict<'a> {
        let name = property.root().to_ascii_lowercase();
        let was_empty = self.stored.outputs.at(property).is_none_or(Value::is_empty);
        let is_list = matches!(self.found.outputs.at(property), Some(Value::List(_)));
        if is_list && was_empty && lists_children(&self.stored.kind, property.root()) {
            DriftVerdict::Children(Vec::new())
        } else if BOOKKEEPING.iter().any(|word| name.ends_with(word)) {
            DriftVerdict::Unasked
        } else {
            DriftVerdict::Open
        }
    }

    fn is_in_planned_change(&self, property: &Path) -> bool {
        let Some(index) = self.facts.inventory.change_index(&self.stored.address) else { return false };
        self.facts.diffs[index].rows.iter().any(|row| row.path.root() == property.root())
    }
}

/// Neither another spelling nor a zero in place of nothing counts. Another case does.
fn differs(before: Option<&Value>, after: Option<&Value>) -> bool {
    if Value::compare(before, after) != Likeness::Different {
        return false;
    }
    let is_zero_for_nothing = match (before, after) {
        (None | Some(Value::Null), other) | (other, None | Some(Value::Null)) => other.is_none_or(is_zero),
        _ => false,
    };
    !is_zero_for_nothing && matches!(Cosmetic::between(before, after), None | Some(Cosmetic::Case))
}

/// The places that the code sets and at which the cloud moved away from it. The cloud may add members of its own.
fn collect_departures(asked: &Value, before: Option<&Value>, after: Option<&Value>, path: Path, found: &mut Vec<Path>) {
    if let (Value::Map(asked), Some(Value::Map(before)), Some(Value::Map(after))) = (asked, before, after) {
        for (key, member) in asked.properties() {
            collect_departures(member, before.get(key), after.get(key), path.child(Segment::Key(key.clone())), found);
        }
        return;
    }
    if !differs(before, after) {
        return;
    }
    if let (Value::List(asked), Some(Value::List(before)), Some(Value::List(after))) = (asked, before, after)
        && before.len() == after.len()
    {
        for (index, item) in asked.iter().enumerate() {
            collect_departures(item, before.get(index), after.get(index), path.child(Segment::Index(index)), found);
        }
    } else if differs(Some(asked), after) {
        found.push(path);
    }
}
