//! Whether an authentication error can come from credentials that a Pulumi state stores.

use crate::analysis::Facts;
use crate::model::{Action, Failure, Path, Resource, Role};

/// Provider settings that hold a credential.
const CREDENTIALS: [&str; 14] = [
    "accessKey",
    "accessToken",
    "apiKey",
    "apiToken",
    "assumeRoleWithWebIdentity",
    "clientCertificate",
    "clientSecret",
    "credentials",
    "kubeconfig",
    "oidcRequestToken",
    "oidcToken",
    "password",
    "secretKey",
    "token",
];

/// The providers whose stored credentials the failed call may have used.
pub(crate) fn storing_providers<'a>(facts: &Facts<'a>, failure: &Failure) -> Vec<&'a Resource> {
    let providers = may_use_stored(facts, failure).then(|| providers(facts, failure)).into_iter().flatten();
    providers.filter(|provider| !credentials(provider).is_empty()).collect()
}

/// An update runs the program, which gives the providers their current settings; only a delete can miss out.
pub(crate) fn may_use_stored(facts: &Facts<'_>, failure: &Failure) -> bool {
    let change = failure.resource.as_ref().and_then(|address| facts.inventory.change(address));
    let message = failure.message.to_ascii_lowercase();
    let is_write = ["creating ", "updating "].iter().any(|verb| message.contains(verb));
    facts.stack.is_pulumi() && !is_write && change.is_none_or(|change| change.action == Action::Delete)
}

/// The provider of the resource that failed; failing that, those of its package, or all.
fn providers<'a>(facts: &Facts<'a>, failure: &Failure) -> Vec<&'a Resource> {
    let failed = failure.resource.as_ref().and_then(|address| facts.inventory.before(address));
    let own = failed.filter(|entry| entry.role == Role::Provider).or_else(|| facts.inventory.provider_before(failed?));
    if let Some(own) = own {
        return vec![own];
    }
    let package =
        failure.kind.as_deref().and_then(|kind| kind.split(':').next()).filter(|package| *package != "pulumi");
    let all = facts.inventory.entries().iter().copied().filter(|entry| entry.role == Role::Provider);
    all.filter(|provider| package.is_none_or(|package| provider.kind.rsplit(':').next() == Some(package))).collect()
}

pub(crate) fn credentials(provider: &Resource) -> Vec<Path> {
    let is_set = |key: &&str| provider.inputs.get(key).is_some_and(|value| !value.is_empty());
    CREDENTIALS.into_iter().filter(is_set).map(Path::key).collect()
}
