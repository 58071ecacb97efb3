//! Tells what a provider published from what the user wrote. When in doubt, it is the user's.

use crate::sealed::{Catalog, PROVIDER_TYPE_PREFIX, SdkToken, is_provider_word};

/// Public Pulumi packages that the catalog lacks, or whose types it lacks.
const PULUMI_PACKAGES: &[&str] = &[
    "aiven",
    "akamai",
    "alicloud",
    "auth0",
    "awsx",
    "azuredevops",
    "command",
    "confluentcloud",
    "consul",
    "databricks",
    "datadog",
    "digitalocean",
    "dnsimple",
    "docker",
    "docker-build",
    "eks",
    "fastly",
    "github",
    "gitlab",
    "hcloud",
    "kafka",
    "keycloak",
    "linode",
    "mongodbatlas",
    "mysql",
    "newrelic",
    "nomad",
    "oci",
    "okta",
    "openstack",
    "pagerduty",
    "postgresql",
    "pulumiservice",
    "rabbitmq",
    "snowflake",
    "tailscale",
    "time",
    "tls",
    "vault",
    "vsphere",
];
/// Public Terraform providers whose name no Pulumi package has.
const TERRAFORM_PROVIDERS: &[&str] = &[
    "archive",
    "awscc",
    "azapi",
    "azurerm",
    "cloudinit",
    "dns",
    "external",
    "google",
    "google-beta",
    "helm",
    "http",
    "kubectl",
    "local",
    "null",
    "template",
    "terraform",
    "tfe",
];
const PUBLISHERS: &[&str] =
    &["hashicorp", "opentofu", "pulumi", "azure", "cloudflare", "datadog", "digitalocean", "integrations", "builtin"];
const ENGINE_TYPES: &[&str] = &[
    "pulumi:pulumi:Stack",
    "pulumi:pulumi:StackReference",
    "pulumi-nodejs:dynamic:Resource",
    "pulumi-python:dynamic:Resource",
];
const ENGINE_PACKAGES: &[&str] = &["pulumi", "pulumi-nodejs", "pulumi-python", "azure-nextgen"];
const RELEASE_WORDS: &[&str] = &["v", "alpha", "beta", "rc", "dev", "pre", "preview", "privatepreview", "p", "latest"];
const MAX_RELEASE: usize = 40;
/// A name with more digits or very short words than this is likely to be generated, even if each word is known.
const MAX_DIGITS: usize = 3;
const MAX_SHORT_WORDS: usize = 3;
const SHORT_WORD: usize = 2;

fn listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

pub(super) fn is_package(name: &str) -> bool {
    let generated = name.strip_prefix("azure-native_").and_then(|rest| rest.rsplit_once('_'));
    Catalog::bundles(name)
        || [PULUMI_PACKAGES, TERRAFORM_PROVIDERS, ENGINE_PACKAGES].iter().any(|list| listed(list, name))
        || generated.is_some_and(|(module, version)| is_property(module) && is_release(version))
}

pub(super) fn is_publisher(name: &str) -> bool {
    listed(PUBLISHERS, name)
}

/// A provider's type, as against a component, a dynamic type or a Kubernetes custom kind.
pub(super) fn is_type(kind: &str) -> bool {
    if let Some(package) = kind.strip_prefix(PROVIDER_TYPE_PREFIX) {
        return is_package(package);
    }
    if let Some(azure_type) = kind.strip_prefix("Microsoft.") {
        return azure_type.split(['.', '/']).all(is_property);
    }
    let Some(token) = SdkToken::parse(kind) else {
        let is_terraform = kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
        return is_terraform && kind.split_once('_').is_some_and(|(provider, _)| is_package(provider));
    };
    let is_unbundled = listed(PULUMI_PACKAGES, token.package) && is_property(token.module) && is_property(token.name);
    listed(ENGINE_TYPES, kind)
        || (is_package(token.package) && is_release(token.api_version) && (is_unbundled || Catalog::has_type(token)))
}

/// The Pulumi package whose properties a provider's type has.
pub(super) fn package_of(kind: &str) -> &str {
    match kind.strip_prefix(PROVIDER_TYPE_PREFIX).unwrap_or(kind).split([':', '_']).next().unwrap_or_default() {
        "azurerm" => "azure",
        "google" => "gcp",
        package => package,
    }
}

/// Whether a provider could have given a property this name: it is made of their words, and a few digits.
pub(super) fn is_property(key: &str) -> bool {
    let words = words(key);
    key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && key.bytes().filter(u8::is_ascii_digit).count() <= MAX_DIGITS
        && !words.is_empty()
        && words.iter().filter(|word| word.len() <= SHORT_WORD).count() <= MAX_SHORT_WORDS
        && words.iter().all(|word| is_provider_word(&word.to_ascii_lowercase()))
}

/// A version, a constraint or an API version, with no word of the user's in it.
pub(super) fn is_release(text: &str) -> bool {
    text.len() <= MAX_RELEASE
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" .,-_<>=~^!*".contains(&byte))
        && words(text).iter().all(|word| listed(RELEASE_WORDS, word) || *word == "x")
}

/// The runs of letters, divided where the case changes.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in name.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|run| !run.is_empty()) {
        let is_upper = |at: usize| run.as_bytes().get(at).is_none_or(u8::is_ascii_uppercase);
        let mut start = 0;
        let is_inside_acronym = |at: usize| is_upper(at - 1) && is_upper(at + 1);
        for at in (1..run.len()).filter(|&at| is_upper(at) && !is_inside_acronym(at)) {
            words.push(&run[start..at]);
            start = at;
        }
        words.push(&run[start..]);
    }
    words
}
