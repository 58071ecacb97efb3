//! Which paths of an update or replace change, and which of them force the replace.

use super::naming::generated_name;
pub(crate) use crate::diagnosis::RowRole;
use crate::model::{Action, Change, Likeness, Path, Resource, Segment, Value};
use crate::sort::Sort;

/// Pulumi lists these among the replace reasons, although they are no properties.
const ENGINE_REASONS: [&str; 5] = ["id", "provider", "replaceWith", "deletedWith", "#initerror"];

#[derive(Debug)]
pub(crate) struct Row<'a> {
    pub(crate) path: Path,
    /// What the program asked for last time if that has changed, and otherwise what the cloud reported.
    pub(crate) before: Option<&'a Value>,
    pub(crate) after: Option<&'a Value>,
    pub(crate) role: RowRole,
    pub(crate) owners: [&'a Resource; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Diff<'a> {
    /// Forcing rows first.
    pub(crate) rows: Vec<Row<'a>>,
    /// Top-level inputs that no row touches.
    pub(crate) unchanged: usize,
}

impl<'a> Diff<'a> {
    pub(super) fn of(change: &'a Change) -> Self {
        let (Action::Update | Action::Replace, Some((old, new))) = (change.action, change.sides()) else {
            return Self::default();
        };
        let replaced = change.action == Action::Replace;
        let mut paths = stated_paths(change);
        if new.terraform().is_some() {
            paths = paths
                .into_iter()
                .flat_map(|(path, role)| by_member(old, new, path).into_iter().map(move |path| (path, role)))
                .collect();
        }
        let has_stated_diff =
            change.detailed.as_ref().is_some_and(|paths| !paths.is_empty()) || !change.diff_keys.is_empty();
        if !has_stated_diff {
            // The engine skipped the provider's diff, or never writes one.
            let forcing = paths.len();
            for path in changed_inputs(old, new, replaced) {
                if !paths[..forcing].iter().any(|(stated, _)| stated.overlaps(&path)) {
                    paths.push((path, RowRole::Updates));
                }
            }
        }
        if replaced {
            mark_regenerated_name(old, new, &mut paths);
        }
        let mut rows: Vec<_> = paths.into_iter().map(|(path, role)| Row::new(old, new, path, role)).collect();
        rows.order_by_key(|row| row.role);
        let inputs = new.inputs.as_map().into_iter().flat_map(|map| map.properties());
        let set = inputs.filter(|(_, value)| !value.is_empty() && !matches!(value, Value::Unknown));
        let unchanged = set.filter(|(key, _)| !rows.iter().any(|row| *key == row.path.root())).count();
        Self { rows, unchanged }
    }

    pub(crate) fn forcing(&self) -> impl Iterator<Item = &Row<'a>> + Clone {
        self.rows.iter().filter(|row| row.role == RowRole::Forces)
    }

    /// Records that `property` forces the replace, where the engine did not say so.
    pub(super) fn force(&mut self, old: &'a Resource, new: &'a Resource, property: &Path) {
        self.rows.retain(|row| !property.covers(&row.path));
        self.rows.insert(0, Row::new(old, new, property.clone(), RowRole::Forces));
    }
}

impl<'a> Row<'a> {
    pub(crate) fn new(old: &'a Resource, new: &'a Resource, path: Path, role: RowRole) -> Self {
        let (asked, after) = (old.inputs.at(&path), new.inputs.at(&path));
        let edited = asked.is_some() && Value::compare(asked, after) != Likeness::Same;
        let before = if edited { asked } else { old.outputs.at(&path).or(asked) };
        Self { path, before, after, role, owners: [old, new] }
    }
}

/// Whether the engine gave `reason`, such as `provider`, for the replace. A property of that name does not count.
pub(super) fn has_engine_reason(change: &Change, reason: &str) -> bool {
    let is_property = |(old, new): (&Resource, &Resource)| {
        new.pulumi().is_none() || Value::compare(old.inputs.get(reason), new.inputs.get(reason)) == Likeness::Different
    };
    change.replace_keys.iter().any(|key| key.as_str() == reason) && !change.sides().is_some_and(is_property)
}

fn stated_paths(change: &Change) -> Vec<(Path, RowRole)> {
    // A refresh or a targeted run can leave replace marks on what is only updated.
    let forces = if change.action == Action::Replace { RowRole::Forces } else { RowRole::Updates };
    let detailed = change.detailed.iter().flatten();
    let mut paths: Vec<_> =
        detailed.map(|diff| (diff.path.clone(), if diff.forces_replace { forces } else { RowRole::Updates })).collect();
    for key in change.replace_keys.iter().chain(&change.dependent_keys) {
        let is_reason = ENGINE_REASONS.contains(&key.as_str()) && has_engine_reason(change, key.as_str());
        if !is_reason && !paths.iter().any(|(path, role)| *role == forces && key.covers(path)) {
            paths.retain(|(path, _)| path != key);
            paths.push((key.clone(), forces));
        }
    }
    for key in &change.diff_keys {
        if !paths.iter().any(|(path, _)| key.overlaps(path)) {
            paths.push((key.clone(), RowRole::Updates));
        }
    }
    paths
}

/// Terraform names a whole map. When one member of it turns unknown and another is edited, each has its own cause.
fn by_member(old: &Resource, new: &Resource, path: Path) -> Vec<Path> {
    let (Some(Value::Map(before)), Some(Value::Map(after))) = (old.inputs.at(&path), new.inputs.at(&path)) else {
        return vec![path];
    };
    let changed = before.zip(after).filter(|(_, before, after)| Value::compare(*before, *after) != Likeness::Same);
    let (unknown, edited): (Vec<_>, Vec<_>) = changed.partition(|(.., after)| after.is_some_and(Value::has_unknown));
    if unknown.is_empty() || edited.is_empty() {
        return vec![path];
    }
    edited.into_iter().chain(unknown).map(|(key, ..)| path.child(Segment::Key(key.clone()))).collect()
}

fn mark_regenerated_name(old: &Resource, new: &Resource, paths: &mut Vec<(Path, RowRole)>) {
    let Some(name) = generated_name(new).filter(|name| generated_name(old).as_ref() == Some(name)) else { return };
    let others_force = paths.iter().any(|(path, role)| *role == RowRole::Forces && *path != name);
    match paths.iter_mut().find(|(path, _)| *path == name) {
        Some((_, role)) if others_force || *role == RowRole::Updates => *role = RowRole::Follows,
        None if Value::compare(old.inputs.at(&name), new.inputs.at(&name)) == Likeness::Different => {
            paths.push((name, RowRole::Follows));
        }
        _ => {}
    }
}

/// The deepest paths at which the inputs differ, or turn unknown.
pub(super) fn changed_inputs(old: &Resource, new: &Resource, replaced: bool) -> Vec<Path> {
    let (Some(before), Some(after)) = (old.inputs.as_map(), new.inputs.as_map()) else { return Vec::new() };
    let is_terraform = new.terraform().is_some();
    let mut paths = Vec::new();
    for (key, before, after) in before.zip(after) {
        // Terraform plans a replace as a fresh create: what the provider computes turns unknown, and zeros turn null.
        let walk = Walk {
            zeros_are_null: is_terraform && replaced,
            unknowns_count: !is_terraform || new.is_configured(key).unwrap_or(!replaced),
        };
        if Value::compare(before, after) != Likeness::Same {
            walk.collect(before, after, Path::key(key), &mut paths);
        }
    }
    paths
}

#[derive(Clone, Copy)]
struct Walk {
    zeros_are_null: bool,
    unknowns_count: bool,
}

impl Walk {
    fn collect(self, before: Option<&Value>, after: Option<&Value>, path: Path, paths: &mut Vec<Path>) {
        let mut descend = |segment, before, after| {
            if Value::compare(before, after) != Likeness::Same {
                let unknowns_count = self.unknowns_count && !self.zeros_are_null;
                Self { unknowns_count, ..self }.collect(before, after, path.child(segment), paths);
            }
        };
        match (before, after) {
            (Some(Value::Map(before)), Some(Value::Map(after))) => {
                before.zip(after).for_each(|(key, before, after)| descend(Segment::Key(key.clone()), before, after));
            }
            (Some(Value::List(before)), Some(Value::List(after))) if before.len() == after.len() => {
                let items = before.iter().zip(after).enumerate();
                items.for_each(|(index, (before, after))| descend(Segment::Index(index), Some(before), Some(after)));
            }
            (_, Some(Value::Unknown)) => paths.extend(self.unknowns_count.then_some(path)),
            _ if self.zeros_are_null && before.is_none_or(is_zero) && after.is_none_or(is_zero) => {}
            _ => paths.extend((Value::compare(before, after) == Likeness::Different).then_some(path)),
        }
    }
}

/// What Terraform stores for an argument that was never set.
pub(super) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        _ => value.is_empty(),
    }
}
