//! One resource's state, as exports, preview documents and events all write it.

use serde::Deserialize;

use super::wire::{List, OrderedMembers, SharedJson, SharedText, bag_or_empty, filled, intern, paths, texts, urns};
use crate::sealed::model::pulumi::{PROVIDER_TYPE_PREFIX, PulumiFacts, RareOptions, UNKNOWN, viewed_terraform_type};
use crate::sealed::model::{EngineFacts, FileText, PropertyDependency, Resource, Role};

/// The snake-case names are those of the Python Automation API.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntryFields {
    urn: Option<SharedText>,
    r#type: Option<SharedText>,
    custom: Option<bool>,
    id: Option<SharedText>,
    inputs: Option<SharedJson>,
    outputs: Option<SharedJson>,
    parent: Option<SharedText>,
    provider: Option<SharedText>,
    dependencies: List<SharedText>,
    property_dependencies: Option<OrderedMembers<List<SharedText>>>,
    delete: Option<bool>,
    pending_replacement: Option<bool>,
    external: Option<bool>,
    protect: Option<bool>,
    taint: Option<bool>,
    #[serde(alias = "retain_on_delete")]
    retain_on_delete: Option<bool>,
    source_position: Option<SharedText>,
    deleted_with: Option<SharedText>,
    replace_with: List<SharedText>,
    #[serde(rename = "importID")]
    import_id: Option<SharedText>,
    aliases: List<SharedText>,
    ignore_changes: List<SharedText>,
    replace_on_changes: List<SharedText>,
    replacement_trigger: Option<SharedJson>,
    view_of: Option<SharedText>,
    /// This and the next two are a saved plan's.
    delete_before_replace: Option<bool>,
    pub(super) structured_aliases: Option<SharedJson>,
    pub(super) input_diff: Option<SharedJson>,
}

#[derive(Deserialize)]
#[serde(from = "EntryFields")]
pub(super) struct StateEntry(pub(super) Resource);

impl From<EntryFields> for StateEntry {
    fn from(mut fields: EntryFields) -> Self {
        let kind = filled(fields.r#type.take()).map(intern).unwrap_or_default();
        let role = fields.role(&kind);
        let facts = PulumiFacts {
            rare: fields.take_rare_options(),
            parent: filled(fields.parent).map(intern),
            protect: fields.protect == Some(true),
            retain_on_delete: fields.retain_on_delete == Some(true),
            pending_replacement: fields.pending_replacement == Some(true),
            source_position: filled(fields.source_position).map(intern),
        };
        Self(Resource {
            address: filled(fields.urn).map(intern).unwrap_or_default(),
            role,
            kind,
            id: filled(fields.id).filter(|id| *id != UNKNOWN),
            inputs: bag_or_empty(fields.inputs),
            outputs: bag_or_empty(fields.outputs),
            provider: filled(fields.provider).map(intern),
            dependencies: urns(fields.dependencies),
            property_dependencies: fields.property_dependencies.map(property_dependencies),
            leftover: fields.delete == Some(true),
            tainted: fields.taint == Some(true),
            engine: EngineFacts::Pulumi(facts),
        })
    }
}

fn property_dependencies(rows: OrderedMembers<List<SharedText>>) -> Vec<PropertyDependency> {
    let mut dependencies = Vec::with_capacity(rows.0.len());
    for (property, sources) in rows.0 {
        dependencies.push(PropertyDependency { property, sources: urns(sources), has_variable: false });
    }
    dependencies
}

impl EntryFields {
    fn role(&self, kind: &str) -> Role {
        if self.view_of.as_ref().is_some_and(|owner| !owner.0.is_empty()) || viewed_terraform_type(kind).is_some() {
            Role::View
        } else if self.custom != Some(true) {
            Role::Component
        } else if kind.starts_with(PROVIDER_TYPE_PREFIX) {
            Role::Provider
        } else if self.external == Some(true) {
            Role::External
        } else {
            Role::Managed
        }
    }

    fn has_rare_options(&self) -> bool {
        let has_items = |list: &List<SharedText>| list.as_ref().is_some_and(|list| !list.is_empty());
        has_items(&self.replace_with)
            || has_items(&self.aliases)
            || has_items(&self.ignore_changes)
            || has_items(&self.replace_on_changes)
            || self.deleted_with.is_some()
            || self.import_id.is_some()
            || self.replacement_trigger.is_some()
            || self.delete_before_replace.is_some()
    }

    fn take_rare_options(&mut self) -> Option<Box<RareOptions>> {
        if !self.has_rare_options() {
            return None;
        }
        Some(Box::new(RareOptions {
            deleted_with: filled(self.deleted_with.take()),
            replace_with: texts(self.replace_with.take()),
            import_id: filled(self.import_id.take()),
            aliases: texts(self.aliases.take()),
            ignore_changes: paths(self.ignore_changes.take()),
            replace_on_changes: paths(self.replace_on_changes.take()),
            replacement_trigger: self.replacement_trigger.take().map(SharedJson::bag).unwrap_or_default(),
            delete_before_replace: self.delete_before_replace,
        }))
    }
}

/// One side of a step.
#[derive(Deserialize)]
#[serde(from = "EntryFields")]
pub(super) struct StepSide {
    pub(super) resource: Box<Resource>,
    /// The outputs as written, unless there are none. Equal text spares parsing them.
    pub(super) outputs: Option<FileText>,
}

impl From<EntryFields> for StepSide {
    fn from(fields: EntryFields) -> Self {
        let outputs = fields.outputs.as_ref().map(|raw| raw.0.clone()).filter(|text| *text != "{}");
        Self { resource: Box::new(StateEntry::from(fields).0), outputs }
    }
}
