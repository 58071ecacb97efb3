//! What every reader needs to make a resource: its address, role and provider.

use crate::sealed::input::json::RawField;
use crate::sealed::model::terraform::{Address, TerraformFacts, quoted};
use crate::sealed::model::{Bag, Engine, EngineFacts, FileText, Resource, Role};

pub(super) fn resource(address: FileText, kind: FileText, mode: &str, attributes: Bag) -> Resource {
    let mut resource = Resource::new(address, kind, EngineFacts::Terraform(TerraformFacts::default()));
    resource.role =
        if matches!(mode.trim_end_matches('.'), "data" | "ephemeral") { Role::External } else { Role::Managed };
    resource.inputs = attributes.clone();
    resource.outputs = attributes;
    resource
}

/// For the forms that give nothing but an address. `None` when it is not one.
pub(super) fn resource_at(address: &FileText) -> Option<Resource> {
    let parsed = Address::parse(address)?;
    Some(resource(address.clone(), address.share(parsed.kind), parsed.mode, Bag::default()))
}

pub(super) fn edit_facts(resource: &mut Resource, edit: impl FnOnce(&mut TerraformFacts)) {
    if let EngineFacts::Terraform(facts) = &mut resource.engine {
        edit(facts);
    }
}

pub(super) fn address(module: &str, mode: &str, kind: &str, name: &str, index: RawField<'_>) -> FileText {
    let joint = if module.is_empty() { "" } else { "." };
    let mode = if mode == "data" { "data." } else { "" };
    format!("{module}{joint}{mode}{kind}.{name}{}", instance_key(index)).into()
}

/// `[0]` or `["a"]` as the engine spells it in an address, or nothing.
pub(super) fn instance_key(index: RawField<'_>) -> String {
    let Some(index) = index else { return String::new() };
    match serde_json::from_str::<String>(index.get()) {
        Ok(key) => format!("[{}]", quoted(&key)),
        Err(_) => format!("[{}]", index.get()),
    }
}

/// Reads provider names, and learns from their hosts which engine wrote the file.
#[derive(Default)]
pub(super) struct ProviderNames {
    engine: Option<Engine>,
}

impl ProviderNames {
    /// `hashicorp/aws`, from `<host>/hashicorp/aws` or a raw state's `module.m.provider["<host>/hashicorp/aws"].west`.
    /// Releases before 0.13 wrote `aws.west` or `provider.aws.west`, which give `aws`.
    pub(super) fn name(&mut self, file: &FileText, spelled: &str) -> Option<FileText> {
        let source = spelled.split_once("provider[\"").and_then(|(_, rest)| rest.split('"').next()).unwrap_or(spelled);
        let Some((host, name)) = source.split_once('/') else {
            let name_and_alias = source.rsplit("provider.").next()?;
            return Some(file.share(name_and_alias.split('.').next()?));
        };
        if host.contains("opentofu") {
            self.engine = Some(Engine::OpenTofu);
        }
        Some(file.share(name))
    }

    pub(super) fn engine(&self) -> Engine {
        self.engine.unwrap_or(Engine::Terraform)
    }
}
