//! What a resource says about others: its provider, its options and the sources of its inputs.

use crate::sealed::model::pulumi::{ProviderReference, RareOptions};
use crate::sealed::model::{FileText, PropertyDependency, Resource};

pub(super) fn provider_urn(resource: &Resource) -> Option<&str> {
    Some(ProviderReference::parse(resource.provider.as_ref()?)?.urn)
}

pub(super) fn rare_options(resource: &Resource) -> Option<&RareOptions> {
    resource.pulumi()?.rare()
}

/// Empty when the file knows none.
pub(super) fn property_dependencies(resource: &Resource) -> &[PropertyDependency] {
    resource.property_dependencies.as_deref().unwrap_or_default()
}

/// The resources that feed one top-level input, when this copy of the resource lists them.
pub(super) fn declared_sources<'a>(resource: &'a Resource, property: &str) -> Option<&'a [FileText]> {
    let dependency = property_dependencies(resource).iter().find(|dependency| dependency.property == property)?;
    Some(&dependency.sources)
}
