//! Which paths of an update or replace change, and which of them force the replace.

mod inputs;

use super::engine_reason::EngineReason;
use super::naming::generated_name;
use super::values::properties;
pub(crate) use crate::diagnosis::RowRole;
use crate::sealed::catalog::immutable_inputs;
use crate::sealed::model::{Action, Change, Likeness, Path, Reason, Resource, Segment, Value};

#[derive(Debug)]
pub(crate) struct ChangedProperty<'a> {
    pub(crate) path: Path,
    /// What the program asked for last time if that has changed, and otherwise what the cloud reported.
    pub(crate) before: Option<&'a Value>,
    pub(crate) after: Option<&'a Value>,
    pub(crate) role: RowRole,
    pub(crate) owners: [&'a Resource; 2],
}

#[derive(Debug, Default)]
pub(crate) struct ChangeDiff<'a> {
    /// Forcing rows first.
    pub(crate) rows: Vec<ChangedProperty<'a>>,
    /// Top-level inputs that no row touches.
    pub(crate) unchanged: usize,
}

/// A row without its values.
struct ChangedPath {
    path: Path,
    role: RowRole,
}

impl<'a> ChangeDiff<'a> {
    pub(super) fn of(change: &'a Change) -> Self {
        let (Action::Update | Action::Replace, Some((old, new))) = (change.action, change.sides()) else {
            return Self::default();
        };
        let mut paths = stated_paths(change);
        if new.terraform().is_some() {
            if change.reason == Some(Reason::Tainted) && paths.is_empty() {
                paths = changed_immutables(old, new);
            }
            paths = paths.into_iter().flat_map(|changed| split_by_member(old, new, changed)).collect();
        }
        if !has_stated_diff(change) {
            let mut unstated = inputs::changed_inputs(old, new, change.action);
            unstated.retain(|path| !paths.iter().any(|stated| stated.path.overlaps(path)));
            paths.extend(
                unstated
                    .into_iter()
                    .map(|path| ChangedPath { role: inputs::role(old, new, &path, change.action), path }),
            );
        }
        if change.action == Action::Replace {
            mark_regenerated_name(old, new, &mut paths);
        }
        let mut rows: Vec<_> =
            paths.into_iter().map(|changed| ChangedProperty::new(old, new, changed.path, changed.role)).collect();
        rows.sort_by_key(|row| row.role);
        let unchanged = count_untouched_inputs(new, &rows);
        Self { rows, unchanged }
    }

    pub(crate) fn forcing(&self) -> impl Iterator<Item = &ChangedProperty<'a>> + Clone {
        self.rows.iter().filter(|row| row.role == RowRole::Forces)
    }

    /// Whether anything in this top-level property forces the replace.
    pub(super) fn is_forced_by(&self, property: &str) -> bool {
        self.forcing().any(|row| row.path.root() == property)
    }

    /// Records that `property` forces the replace, where the engine did not say so.
    pub(super) fn force(&mut self, old: &'a Resource, new: &'a Resource, property: &Path) {
        self.rows.retain(|row| !property.covers(&row.path));
        self.rows.insert(0, ChangedProperty::new(old, new, property.clone(), RowRole::Forces));
    }
}

impl<'a> ChangedProperty<'a> {
    pub(crate) fn new(old: &'a Resource, new: &'a Resource, path: Path, role: RowRole) -> Self {
        let (asked, after) = (old.inputs.at(&path), new.inputs.at(&path));
        let edited = asked.is_some() && Value::compare(asked, after) != Likeness::Same;
        let before = if edited { asked } else { old.outputs.at(&path).or(asked) };
        Self { path, before, after, role, owners: [old, new] }
    }

    pub(crate) fn turns_unknown(&self) -> bool {
        self.after.is_some_and(Value::has_unknown)
    }
}

/// False when the engine skipped the provider's diff, or never writes one.
fn has_stated_diff(change: &Change) -> bool {
    change.detailed.as_ref().is_some_and(|paths| !paths.is_empty()) || !change.diff_keys.is_empty()
}

fn stated_paths(change: &Change) -> Vec<ChangedPath> {
    // A refresh or a targeted run can leave replace marks on what is only updated.
    let marked_role = if change.action == Action::Replace { RowRole::Forces } else { RowRole::Updates };
    let mut paths = Vec::new();
    for diff in change.detailed.as_deref().unwrap_or_default() {
        let role = if diff.forces_replace { marked_role } else { RowRole::Updates };
        paths.push(ChangedPath { path: diff.path.clone(), role });
    }
    for key in change.replace_keys.iter().chain(&change.dependent_keys) {
        let is_listed = paths.iter().any(|listed| listed.role == marked_role && key.covers(&listed.path));
        if !is_listed && EngineReason::of(change, key).is_none() {
            paths.retain(|listed| listed.path != *key);
            paths.push(ChangedPath { path: key.clone(), role: marked_role });
        }
    }
    for key in &change.diff_keys {
        if !paths.iter().any(|listed| key.overlaps(&listed.path)) {
            paths.push(ChangedPath { path: key.clone(), role: RowRole::Updates });
        }
    }
    paths
}

/// Terraform plans a tainted object as a plain create, and so names no path that would replace it without the taint.
fn changed_immutables(old: &Resource, new: &Resource) -> Vec<ChangedPath> {
    let mut paths = Vec::new();
    for path in immutable_inputs(&new.kind).iter().map(|path| Path::parse(path.as_str())) {
        let is_set = new.is_configured(path.root()) == Some(true);
        let is_wired = new.declared_sources(path.root()).is_some_and(|sources| !sources.is_empty());
        let after = new.inputs.at(&path);
        let has_changed = match Value::compare(old.inputs.at(&path), after) {
            Likeness::Same => false,
            Likeness::Different => is_set,
            Likeness::CannotTell => is_wired && after.is_some_and(Value::has_unknown),
        };
        if has_changed {
            paths.push(ChangedPath { path, role: RowRole::Forces });
        }
    }
    paths
}

/// Terraform names a whole map. When one member of it turns unknown and another is edited, each has its own cause.
fn split_by_member(old: &Resource, new: &Resource, whole: ChangedPath) -> Vec<ChangedPath> {
    let (Some(Value::Map(before)), Some(Value::Map(after))) = (old.inputs.at(&whole.path), new.inputs.at(&whole.path))
    else {
        return vec![whole];
    };
    let (mut edited, mut unknown) = (Vec::new(), Vec::new());
    for (key, before, after) in before.zip(after) {
        if after.is_some_and(Value::has_unknown) {
            unknown.push(key);
        } else if Value::compare(before, after) != Likeness::Same {
            edited.push(key);
        }
    }
    if unknown.is_empty() || edited.is_empty() {
        return vec![whole];
    }
    let keys = edited.into_iter().chain(unknown);
    keys.map(|key| ChangedPath { path: whole.path.child(Segment::Key(key.clone())), role: whole.role }).collect()
}

fn mark_regenerated_name(old: &Resource, new: &Resource, paths: &mut Vec<ChangedPath>) {
    let Some(name) = generated_name(new) else { return };
    if generated_name(old).as_ref() != Some(&name) {
        return;
    }
    let others_force = paths.iter().any(|other| other.role == RowRole::Forces && other.path != name);
    if let Some(listed) = paths.iter_mut().find(|listed| listed.path == name) {
        if others_force || listed.role == RowRole::Updates {
            listed.role = RowRole::Follows;
        }
    } else if Value::compare(old.inputs.at(&name), new.inputs.at(&name)) == Likeness::Different {
        paths.push(ChangedPath { path: name, role: RowRole::Follows });
    }
}

fn count_untouched_inputs(new: &Resource, rows: &[ChangedProperty<'_>]) -> usize {
    let is_set = |value: &Value| !value.is_empty() && !matches!(value, Value::Unknown);
    let is_touched = |key: &str| rows.iter().any(|row| row.path.root() == key);
    properties(&new.inputs).filter(|(key, value)| is_set(value) && !is_touched(key)).count()
}
