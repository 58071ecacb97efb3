//! One entry of a state, or one side of a change.

use super::pulumi::{ProviderReference, PulumiFacts, RareOptions, Urn, is_defaulted};
use super::terraform::{Address, TerraformFacts, steps};
use super::{Bag, FileText, Quote, Value};

/// The address of a resource of which a paste shows only properties.
pub(crate) const UNNAMED: &str = "<resource>";

/// For the first of them, the second, and so on.
pub(crate) fn unnamed_address(number: usize) -> FileText {
    if number == 1 { UNNAMED.into() } else { format!("<resource {number}>").into() }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// A cloud object that this stack owns.
    #[default]
    Managed,
    /// Read but not owned: Pulumi's `.get()`, or a Terraform data source.
    External,
    /// A Pulumi component or the root stack. It has no cloud object.
    Component,
    /// A Pulumi provider entry.
    Provider,
    /// A Pulumi view: a cloud object that its parent's provider manages and reports. No code declares it.
    View,
}

impl Role {
    /// Whether deleting the entry deletes a cloud object.
    pub(crate) fn owns_object(self) -> bool {
        matches!(self, Self::Managed | Self::View)
    }
}

/// The resources that feed one top-level input.
#[derive(Clone, Debug)]
pub(crate) struct PropertyDependency {
    pub(crate) property: FileText,
    /// A Terraform address may lack its instance keys.
    pub(crate) sources: Vec<FileText>,
    /// It also draws on a Terraform variable, which may be what picks the instance.
    pub(crate) has_variable: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum EngineFacts {
    Pulumi(PulumiFacts),
    Terraform(TerraformFacts),
}

#[derive(Clone, Debug)]
pub(crate) struct Resource {
    /// The URN or Terraform address. Leftover copies share it with the live entry.
    pub(crate) address: FileText,
    /// The type token or Terraform type.
    pub(crate) kind: FileText,
    pub(crate) role: Role,
    /// Never empty and never unknown: those are `None`.
    pub(crate) id: Option<FileText>,
    /// What the program asked for. Terraform keeps no such record: there this is the same bag as
    /// `outputs`, and [`Resource::is_configured`] tells arguments from computed attributes.
    pub(crate) inputs: Bag,
    /// What the provider last saw, or predicts.
    pub(crate) outputs: Bag,
    /// A Pulumi provider reference (`<URN>::<id>`), or a Terraform provider without its host (`hashicorp/aws`).
    pub(crate) provider: Option<FileText>,
    pub(crate) dependencies: Vec<FileText>,
    /// `None` when the file knows dependencies per resource only, or not at all. A Terraform property
    /// whose expression cannot be followed, as through a local, has no row.
    pub(crate) property_dependencies: Option<Vec<PropertyDependency>>,
    /// An old copy that awaits deletion (`delete: true`, or deposed). Never set for what a preview only plans.
    pub(crate) leftover: bool,
    pub(crate) tainted: bool,
    pub(crate) engine: EngineFacts,
}

impl Resource {
    pub(crate) fn new(address: FileText, kind: FileText, engine: EngineFacts) -> Self {
        Self {
            address,
            kind,
            role: Role::Managed,
            id: None,
            inputs: Bag::default(),
            outputs: Bag::default(),
            provider: None,
            dependencies: Vec::new(),
            property_dependencies: None,
            leftover: false,
            tainted: false,
            engine,
        }
    }

    pub(crate) fn quote(&self) -> Quote {
        Quote::resource(&self.address)
    }

    pub(crate) fn type_quote(&self) -> Quote {
        Quote::type_name(&self.kind)
    }

    pub(crate) fn pulumi(&self) -> Option<&PulumiFacts> {
        if let EngineFacts::Pulumi(facts) = &self.engine { Some(facts) } else { None }
    }

    pub(crate) fn terraform(&self) -> Option<&TerraformFacts> {
        if let EngineFacts::Terraform(facts) = &self.engine { Some(facts) } else { None }
    }

    /// An earlier run deleted the object, and did not create the new one.
    pub(crate) fn awaits_replacement(&self) -> bool {
        self.pulumi().is_some_and(|facts| facts.pending_replacement)
    }

    /// Its own Terraform block, or a module call around it, is no longer in the configuration.
    pub(crate) fn has_left_configuration(&self) -> bool {
        let declared = self.terraform().and_then(|facts| facts.declared_steps);
        declared.is_some_and(|declared| declared < steps(&self.address).len())
    }

    /// Its Terraform address without any keys, by which dependencies and references name it.
    pub(crate) fn block(&self) -> Option<String> {
        Some(Address::parse(&self.address)?.without_keys().spell())
    }

    pub(crate) fn urn(&self) -> Option<Urn<'_>> {
        Urn::parse(&self.address)
    }

    pub(crate) fn parent(&self) -> Option<&FileText> {
        self.pulumi()?.parent.as_ref()
    }

    pub(crate) fn provider_urn(&self) -> Option<&str> {
        Some(ProviderReference::parse(self.provider.as_ref()?)?.urn)
    }

    pub(crate) fn rare_options(&self) -> Option<&RareOptions> {
        self.pulumi()?.rare()
    }

    /// Empty when the file knows none.
    pub(crate) fn property_dependencies(&self) -> &[PropertyDependency] {
        self.property_dependencies.as_deref().unwrap_or_default()
    }

    /// The resources that feed one top-level input, when this copy of the resource lists them.
    pub(crate) fn declared_sources(&self, property: &str) -> Option<&[FileText]> {
        let dependency = self.property_dependencies().iter().find(|dependency| dependency.property == property)?;
        Some(&dependency.sources)
    }

    /// The input at `path`, else the output.
    pub(crate) fn property(&self, path: &str) -> Option<&Value> {
        self.inputs.lookup(path).or_else(|| self.outputs.lookup(path))
    }

    /// Whether the user's code sets this top-level property. `None` when the files cannot tell.
    pub(crate) fn is_configured(&self, key: &str) -> Option<bool> {
        match &self.engine {
            EngineFacts::Pulumi(_) if !self.inputs.is_known() => None,
            EngineFacts::Pulumi(_) => Some(self.inputs.get(key).is_some() && !is_defaulted(&self.inputs, key)),
            EngineFacts::Terraform(facts) => facts.block.as_ref().map(|_| facts.expression(key).is_some()),
        }
    }
}
