//! Inputs that cannot be updated in place.

use std::sync::LazyLock;

use super::table::{TypeTable, spell_all};

pub(super) const TEXT: &str = include_str!("../../../../data/curated/immutable-inputs.tsv");
static TABLE: LazyLock<TypeTable<4>> = LazyLock::new(|| TypeTable::new(TEXT));

/// Paths that are known to force a replace. Others may too.
pub(crate) fn immutable_inputs(kind: &str) -> Vec<String> {
    TABLE.find(kind).flat_map(|[_, _, immutable, _]| spell_all(immutable, kind)).collect()
}

/// Whether this input usually comes from a query for the newest image or snapshot.
pub(crate) fn is_looked_up(kind: &str, property: &str) -> bool {
    TABLE.find(kind).flat_map(|[.., looked_up]| spell_all(looked_up, kind)).any(|listed| listed == property)
}
