//! Finds the resources that use an object in a way that blocks its delete.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::sealed::analysis::Facts;
use crate::sealed::catalog::blocking_properties;
use crate::sealed::model::{Action, FileText, ReplaceOrder, Resource, Role, Value, WantedTexts};
use crate::sealed::rules::evidence::MAX_NAMED;

/// Outputs by which another object can refer to this one, beside its id.
const HANDLES: [&str; 4] = ["arn", "selfLink", "self_link", "name"];

/// What a blocking reference to one object looks like.
struct Reference<'r> {
    /// The inputs that can hold it.
    properties: Vec<String>,
    /// The texts that can stand for the object.
    handles: Vec<&'r FileText>,
}

impl<'r> Reference<'r> {
    /// `None` for a type that the cloud deletes even while it is used.
    fn to(old: &'r Resource) -> Option<Self> {
        let properties = blocking_properties(&old.kind);
        if properties.is_empty() {
            return None;
        }
        let outputs = HANDLES.into_iter().filter_map(|key| old.outputs.get(key)?.as_text());
        let handles = outputs.chain(&old.id).filter(|handle| !handle.is_empty()).collect();
        Some(Self { properties, handles })
    }

    fn is_in(&self, user: &Resource) -> bool {
        user.inputs.any(&mut |value| {
            let mut members = self.properties.iter().filter_map(|property| value.get(property));
            members.any(|member| member.any(&mut |part| self.is_handle(part)))
        })
    }

    fn is_handle(&self, value: &Value) -> bool {
        value.as_text().is_some_and(|text| self.handles.iter().any(|handle| handle.eq_ignore_ascii_case(text)))
    }
}

/// The entries that refer to `old` in the state, and that the run keeps.
pub(super) fn staying<'a>(facts: &Facts<'a>, old: &Resource) -> Vec<&'a Resource> {
    let Some(reference) = Reference::to(old) else { return Vec::new() };
    facts
        .inventory
        .dependents(old.block().as_deref().unwrap_or(&old.address))
        .iter()
        .copied()
        .filter(|user| user.role == Role::Managed && reference.is_in(user))
        .take(MAX_NAMED)
        .filter(|user| facts.inventory.after(&user.address).is_some())
        .collect()
}

/// Whether `user` no longer refers to `old` once the run is done.
pub(super) fn lets_go(facts: &Facts, old: &Resource, user: &Resource) -> bool {
    let updated = facts.inventory.after(&user.address);
    Reference::to(old).zip(updated).is_some_and(|(reference, updated)| !reference.is_in(updated))
}

/// Whether the run also replaces something that depends on `old`.
pub(super) fn are_replaced_too(facts: &Facts, old: &Resource) -> bool {
    let dependents = facts.inventory.dependents(old.block().as_deref().unwrap_or(&old.address));
    dependents
        .iter()
        .filter_map(|user| facts.inventory.change(&user.address))
        .any(|step| step.action == Action::Replace)
}

/// For searches about many objects.
pub(super) struct UserSearch<'f, 'a> {
    facts: &'f Facts<'a>,
    /// The entries that hold each handle of a removed object, in lower case.
    mentions: OnceCell<HashMap<String, Vec<&'a Resource>>>,
}

impl<'f, 'a> UserSearch<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'a>) -> Self {
        Self { facts, mentions: OnceCell::new() }
    }

    /// The entries that still refer to `old` when the run comes to delete it.
    pub(super) fn at_delete(&self, old: &Resource, order: Option<ReplaceOrder>) -> Vec<&'a Resource> {
        let Some(reference) = Reference::to(old) else { return Vec::new() };
        let inventory = &self.facts.inventory;
        let mut users = Vec::new();
        for user in self.candidates(old, &reference) {
            let is_removed = inventory.change(&user.address).is_some_and(|change| change.action.removes());
            if user.role != Role::Managed || is_removed {
                continue;
            }
            // Deleted first, it is still in use by what is only updated afterwards. Terraform deletes first all
            // that a resource depended on, while Pulumi leaves a plain delete to the end.
            let is_deleted_first = order == Some(ReplaceOrder::DeleteFirst) || old.terraform().is_some();
            let at_delete = if is_deleted_first { Some(user) } else { inventory.after(&user.address) };
            if at_delete.is_some_and(|user| reference.is_in(user)) {
                users.push(user);
            }
            if users.len() == MAX_NAMED {
                break;
            }
        }
        users
    }

    fn candidates(&self, old: &Resource, reference: &Reference) -> Vec<&'a Resource> {
        let Some(block) = old.block() else { return self.facts.inventory.dependents(&old.address).to_vec() };
        let mentions = self.mentions.get_or_init(|| index_mentions(self.facts));
        let name = old.outputs.get("name").and_then(Value::as_text);
        let mut found = Vec::new();
        for &handle in &reference.handles {
            // An id that is written out leaves no dependency. A name alone may be that of another object.
            let is_unique = Some(handle) != name;
            let is_user = |holder: &&Resource| {
                let is_itself = holder.kind == old.kind && holder.id == old.id;
                !is_itself && (is_unique || holder.dependencies.iter().any(|on| *on == *block))
            };
            found.extend(mentions.get(&handle.to_ascii_lowercase()).into_iter().flatten().copied().filter(is_user));
        }
        found.sort_by_key(|user| &user.address);
        found.dedup_by_key(|user| &user.address);
        found
    }
}

fn index_mentions<'a>(facts: &Facts<'a>) -> HashMap<String, Vec<&'a Resource>> {
    let mut wanted = WantedTexts::default();
    for reference in facts.hazards.removals.iter().filter_map(|removal| Reference::to(removal.old)) {
        for handle in reference.handles {
            wanted.add(handle);
        }
    }
    let mut mentions = HashMap::<_, Vec<_>>::default();
    for &entry in facts.inventory.entries().iter().filter(|entry| wanted.may_be_in(&entry.inputs)) {
        // A search that never succeeds visits every value.
        entry.inputs.any(&mut |value| {
            if let Some(text) = value.as_text().filter(|text| wanted.may_include(text.as_bytes())) {
                mentions.entry(text.to_ascii_lowercase()).or_default().push(entry);
            }
            false
        });
    }
    mentions
}
