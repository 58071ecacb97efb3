//! Which types can be one object: a family is a type in all its spellings, as a hash.

use foldhash::HashMap;

use super::candidate::Candidate;
use crate::sealed::analysis::values::hash;
use crate::sealed::catalog::{Catalog, SdkToken, predecessors};
use crate::sealed::model::{Resource, Role};

pub(super) struct Families<'a> {
    by_type: HashMap<&'a str, Vec<u64>>,
}

impl<'a> Families<'a> {
    pub(super) fn new(resources: impl Iterator<Item = &'a Resource>, catalog: &Catalog) -> Self {
        let mut by_type = HashMap::default();
        for resource in resources {
            by_type.entry(resource.kind.as_str()).or_insert_with(|| families_of(resource, catalog));
        }
        Self { by_type }
    }

    pub(super) fn own(&self, candidate: &Candidate<'_>) -> u64 {
        self.with_predecessors(candidate).first().copied().unwrap_or_default()
    }

    /// Its own family, and then those that its type may have come from.
    pub(super) fn with_predecessors(&self, candidate: &Candidate<'_>) -> &[u64] {
        self.by_type.get(candidate.resource.kind.as_str()).map_or(&[], Vec::as_slice)
    }
}

fn families_of(resource: &Resource, catalog: &Catalog) -> Vec<u64> {
    let kind = resource.kind.as_str();
    if resource.role == Role::Managed
        && let Some(token) = SdkToken::parse(kind)
    {
        [token.folded()].into_iter().chain(catalog.predecessors(kind)).map(hash).collect()
    } else {
        [kind].into_iter().chain(predecessors(kind)).map(hash).collect()
    }
}
