//! The types that a provider refused, according to the logs.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::version_advice::errors;
use crate::analysis::Facts;
use crate::catalog::{Catalog, ErrorKind};
use crate::model::terraform::Address;
use crate::model::{Failure, Quote};

pub(super) struct Rejection<'a> {
    /// The first error about this type.
    pub(super) failure: &'a Failure,
    /// Those that the errors name.
    pub(super) resources: Vec<Quote>,
    /// The error is worded as only another package's provider words it.
    pub(super) foreign: bool,
}

/// By type token or Terraform type.
pub(super) fn rejected_types<'a>(facts: &Facts<'a>) -> BTreeMap<String, Rejection<'a>> {
    let mut found = BTreeMap::new();
    let mut kinds = None;
    for (failure, error) in errors(facts, ErrorKind::TypeNotFound) {
        let (address, kind) = named(facts, failure, error.subject.as_deref(), &mut kinds);
        let rejection = found.entry(kind).or_insert_with_key(|kind| Rejection {
            failure,
            resources: Vec::new(),
            foreign: is_foreign(kind, &failure.message),
        });
        rejection.resources.extend(address);
    }
    found
}

/// The resource and the type that an error is about. Terraform quotes an address where Pulumi quotes a type.
fn named<'a>(
    facts: &Facts<'a>,
    failure: &Failure,
    quoted: Option<&str>,
    kinds: &mut Option<HashMap<&'a str, &'a str>>,
) -> (Option<Quote>, String) {
    let resource = failure.resource.as_ref().map(Quote::resource);
    if let Some((text, address)) = quoted.and_then(|text| Some((text, Address::parse(text)?))) {
        return (Some(Quote::resource(text)), address.kind.to_owned());
    }
    let stored = || {
        let resources = facts.stack.state.iter().flat_map(|state| &state.resources);
        resources.map(|resource| (resource.address.as_str(), resource.kind.as_str())).collect()
    };
    let from_state = || kinds.get_or_insert_with(stored).get(failure.resource.as_deref()?).copied();
    let kind = quoted.or_else(from_state).or(failure.kind.as_deref()).unwrap_or_default();
    (resource, kind.trim_matches(['"', '\'', '`']).to_owned())
}

/// Providers bridged from Terraform and Pulumi's native cloud providers each have their own wording.
fn is_foreign(token: &str, message: &str) -> bool {
    let Some(package) = token.split_once(':').map(|(package, _)| package) else { return false };
    match Catalog::is_bridged(package) {
        Some(true) => message.contains(&["Resource type ", token, " not found"].concat()),
        Some(false) => message.contains("unrecognized resource type (") && package != "kubernetes",
        None => false,
    }
}
