//! Inputs that cannot be updated in place.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::table::{TypeTable, spell_all};
use crate::sealed::catalog::by_type::ByType;
use crate::sealed::catalog::traits::traits;

pub(super) const TEXT: &str = include_str!("../../../../data/curated/immutable-inputs.tsv");
static TABLE: LazyLock<TypeTable<4>> = LazyLock::new(|| TypeTable::new(TEXT));

/// Paths that are known to force a replace. Others may too.
pub(crate) fn immutable_inputs(kind: &str) -> Arc<[String]> {
    static KNOWN: ByType<Arc<[String]>> = ByType::new();
    KNOWN.get(kind, || {
        let curated = TABLE.find(kind).map(|[_, _, immutable, _]| immutable);
        let cells = curated.chain(traits(kind).map(|known| known.forcing));
        cells.flat_map(|cell| spell_all(cell, kind)).unique().collect()
    })
}

/// Whether another value here suggests another object. That goes for the curated inputs, and not for all that force a
/// replace: a name's prefix is often edited along with a rename.
pub(crate) fn is_defining(kind: &str, property: &str) -> bool {
    TABLE.find(kind).flat_map(|[_, _, immutable, _]| spell_all(immutable, kind)).any(|listed| listed == property)
}

/// Whether this input usually comes from a query for the newest image or snapshot.
pub(crate) fn is_looked_up(kind: &str, property: &str) -> bool {
    TABLE.find(kind).flat_map(|[.., looked_up]| spell_all(looked_up, kind)).any(|listed| listed == property)
}
