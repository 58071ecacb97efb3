//! One entry of a plan's changes or of its drift.

use super::actions::{has_new, has_old, reason_of};
use super::entry::{self, edit_facts};
use super::reader::DocumentReader;
use super::values::Attributes;
use super::wire::{Delta, ResourceChange};
use crate::sealed::input::read::sides::OldAndNew;
use crate::sealed::model::{Action, Change, Drift, Path, Reason, ReplaceOrder, Resource, Role, Segment, Value};

/// The object before and after, whether or not the action has both.
fn sides(reader: &mut DocumentReader, planned: &ResourceChange) -> OldAndNew<Resource> {
    let delta = &planned.change;
    let address = if planned.address.is_empty() {
        // Terraform 1.0.0 left the address out of its drift entries.
        entry::address(&planned.module_address, &planned.mode, &planned.kind, &planned.name, planned.index)
    } else {
        reader.text.share(&planned.address)
    };
    let old_address = planned.previous_address.as_deref().map_or(address.clone(), |old| reader.text.share(old));
    let sensitive = reader.masks(&[delta.before_sensitive, delta.after_sensitive]);
    let before = Attributes { values: reader.share(delta.before), unknown: None, sensitive: sensitive.clone() };
    let after = Attributes { values: reader.share(delta.after), unknown: reader.mask(delta.after_unknown), sensitive };
    let is_unchanged = after.unknown.is_none() && after.values == before.values;
    let old = reader.resource(old_address, &planned.kind, &planned.mode, before);
    let new = if is_unchanged {
        Resource { address, ..old.clone() }
    } else {
        reader.resource(address, &planned.kind, &planned.mode, after)
    };
    let provider = reader.provider(planned.provider_name.as_deref());
    OldAndNew { old, new }.map(|side| Resource {
        provider: provider.clone(),
        leftover: planned.deposed.is_some(),
        ..side
    })
}

/// `None` for an action that is newer than this reader.
pub(super) fn change(reader: &mut DocumentReader, planned: &ResourceChange) -> Option<Change> {
    let OldAndNew { old, mut new } = sides(reader, planned);
    let delta = &planned.change;
    let is_imported = delta.importing.is_some();
    let action = match (action_of(delta), old.role) {
        (Some(Action::Keep), Role::External) => Action::Keep,
        (_, Role::External) => Action::Read,
        (Some(Action::Keep), _) if is_imported => Action::Import,
        (Some(Action::Delete), _) if old.leftover => Action::DeleteLeftover,
        (action, _) => action?,
    };
    let mut change = Change::new(new.address.clone(), action);
    change.keeps_old_object = delta.actions.iter().any(|step| &**step == "forget");
    change.replace_keys = reader.parse(delta.replace_paths).items().iter().map(path_of).collect();
    change.reason = planned.action_reason.as_deref().and_then(reason_of);
    if action == Action::Replace {
        change.order = Some(replace_order(delta));
        if is_imported {
            change.reason = Some(Reason::Imported);
        }
    }
    let import_id = reader.parse(delta.importing).get("id").and_then(Value::as_text).cloned();
    edit_facts(&mut new, |facts| facts.import_id = import_id);
    let is_read_again = action == Action::Read && delta.before.is_some();
    if has_old(action) || is_read_again {
        change.old = Some(Box::new(old));
    }
    if has_new(action) {
        change.new = Some(Box::new(new));
    }
    Some(change)
}

pub(super) fn drift(reader: &mut DocumentReader, drifted: &ResourceChange) -> Option<Drift> {
    let OldAndNew { old, new } = sides(reader, drifted);
    if old.role != Role::Managed {
        return None;
    }
    // The rest of the plan knows a moved object by its new address.
    let stored = Resource { address: new.address.clone(), ..old };
    let found = match action_of(&drifted.change)? {
        Action::Update => Some(new),
        Action::Delete => None,
        _ => return None,
    };
    Some(Drift { stored, found, paths: Vec::new() })
}

fn action_of(delta: &Delta) -> Option<Action> {
    let steps: Vec<&str> = delta.actions.iter().map(|step| &**step).collect();
    Some(match steps[..] {
        ["no-op"] => Action::Keep,
        ["create"] => Action::Create,
        ["read"] => Action::Read,
        ["update"] => Action::Update,
        ["delete"] => Action::Delete,
        ["forget"] => Action::Forget,
        ["delete" | "forget", "create"] | ["create", "delete" | "forget"] => Action::Replace,
        _ => return None,
    })
}

/// A forgotten object is still there when the new one is created, whichever step is listed first.
fn replace_order(delta: &Delta) -> ReplaceOrder {
    let deletes_first = delta.actions.first().is_some_and(|step| &**step == "delete");
    if deletes_first { ReplaceOrder::DeleteFirst } else { ReplaceOrder::CreateFirst }
}

fn path_of(steps: &Value) -> Path {
    let segment = |step: &Value| match step {
        Value::Text(key) => Some(Segment::Key(key.clone())),
        Value::Number(index) => Some(Segment::Index(index.as_u64()?.try_into().ok()?)),
        _ => None,
    };
    steps.items().iter().map_while(segment).collect()
}
