//! One resource's state, as exports, preview documents and events all write it.

use serde::Deserialize;

use super::wire::{List, Members, Raw, Text, bag_or_empty, common, filled, paths, texts};
use crate::model::pulumi::{PROVIDER_TYPE_PREFIX, PulumiFacts, RareOptions, STACK_TYPE, UNKNOWN, Urn};
use crate::model::{EngineFacts, FileText, PropertyDependency, Resource, Role};

/// The snake-case names are those of the Python Automation API.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Fields {
    urn: Option<Text>,
    r#type: Option<Text>,
    custom: Option<bool>,
    id: Option<Text>,
    inputs: Option<Raw>,
    outputs: Option<Raw>,
    parent: Option<Text>,
    provider: Option<Text>,
    dependencies: List<Text>,
    property_dependencies: Option<Members<List<Text>>>,
    delete: Option<bool>,
    pending_replacement: Option<bool>,
    external: Option<bool>,
    protect: Option<bool>,
    taint: Option<bool>,
    #[serde(alias = "retain_on_delete")]
    retain_on_delete: Option<bool>,
    source_position: Option<Text>,
    deleted_with: Option<Text>,
    replace_with: List<Text>,
    #[serde(rename = "importID")]
    import_id: Option<Text>,
    aliases: List<Text>,
    ignore_changes: List<Text>,
    replace_on_changes: List<Text>,
    replacement_trigger: Option<Raw>,

    view_of: Option<Text>,
    /// This and the next two are a saved plan's.
    delete_before_replace: Option<bool>,
    pub(super) structured_aliases: Option<Raw>,
    pub(super) input_diff: Option<Raw>,
}

#[derive(Deserialize)]
#[serde(from = "Fields")]
pub(super) struct Entry(pub(super) Resource);

impl From<Fields> for Entry {
    fn from(mut fields: Fields) -> Self {
        let facts = PulumiFacts {
            rare: fields.take_rare_options(),
            parent: filled(fields.parent),
            protect: fields.protect == Some(true),
            retain_on_delete: fields.retain_on_delete == Some(true),
            pending_replacement: fields.pending_replacement == Some(true),
            source_position: filled(fields.source_position),
        };
        let kind = filled(fields.r#type).map(common).unwrap_or_default();
        let fed = |(property, sources)| PropertyDependency { property, sources: texts(sources) };
        Self(Resource {
            // A copy, since every rule reads each address, and in the file they lie too far apart for the cache.
            address: fields.urn.map(|urn| urn.0.as_str().into()).unwrap_or_default(),
            role: role(&kind, fields.custom == Some(true), fields.external == Some(true)),
            kind,
            id: filled(fields.id).filter(|id| *id != UNKNOWN),
            inputs: bag_or_empty(fields.inputs),
            outputs: bag_or_empty(fields.outputs),
            provider: filled(fields.provider).map(common),
            dependencies: texts(fields.dependencies),
            property_dependencies: fields.property_dependencies.map(|rows| rows.0.into_iter().map(fed).collect()),
            leftover: fields.delete == Some(true),
            tainted: fields.taint == Some(true),
            engine: EngineFacts::Pulumi(facts),
        })
    }
}

impl Fields {
    fn take_rare_options(&mut self) -> Option<Box<RareOptions>> {
        let lists = [&self.replace_with, &self.aliases, &self.ignore_changes, &self.replace_on_changes];
        let any = lists.into_iter().flatten().any(|list| !list.is_empty())
            || [&self.deleted_with, &self.import_id, &self.view_of].into_iter().any(Option::is_some)
            || self.replacement_trigger.is_some()
            || self.delete_before_replace.is_some();
        any.then(|| {
            Box::new(RareOptions {
                deleted_with: filled(self.deleted_with.take()),
                replace_with: texts(self.replace_with.take()),
                import_id: filled(self.import_id.take()),
                aliases: texts(self.aliases.take()),
                ignore_changes: paths(self.ignore_changes.take()),
                replace_on_changes: paths(self.replace_on_changes.take()),
                replacement_trigger: self.replacement_trigger.take().map(Raw::bag).unwrap_or_default(),

                delete_before_replace: self.delete_before_replace,
                view_of: filled(self.view_of.take()),
            })
        })
    }
}

/// One side of a step.
#[derive(Deserialize)]
#[serde(from = "Fields")]
pub(super) struct Side {
    pub(super) resource: Box<Resource>,
    /// The outputs as written, unless there are none. Equal text spares parsing them.
    pub(super) outputs: Option<FileText>,
}

impl From<Fields> for Side {
    fn from(fields: Fields) -> Self {
        let outputs = fields.outputs.as_ref().map(|raw| raw.0.clone()).filter(|text| *text != "{}");
        Self { resource: Box::new(Entry::from(fields).0), outputs }
    }
}

fn role(kind: &str, custom: bool, external: bool) -> Role {
    match () {
        () if !custom => Role::Component,
        () if kind.starts_with(PROVIDER_TYPE_PREFIX) => Role::Provider,
        () if external => Role::External,
        () => Role::Managed,
    }
}

/// A resource of which a file gives only the URN. It is taken to be a cloud object, which is the careful guess.
pub(in crate::input) fn bare(address: &FileText) -> Box<Resource> {
    let kind = address.share(Urn::parse(address).map_or("", |urn| urn.kind));
    let role = role(&kind, kind != STACK_TYPE, false);
    Box::new(Resource { role, ..Resource::new(address.clone(), kind, EngineFacts::Pulumi(PulumiFacts::default())) })
}

pub(in crate::input) fn facts(resource: &mut Resource) -> Option<&mut PulumiFacts> {
    if let EngineFacts::Pulumi(facts) = &mut resource.engine { Some(facts) } else { None }
}
