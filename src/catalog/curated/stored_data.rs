//! Which objects hold data.

use std::sync::LazyLock;

use super::table::TypeTable;

pub(super) const TEXT: &str = include_str!("../../../data/curated/stored-data.tsv");
static TABLE: LazyLock<TypeTable<6>> = LazyLock::new(|| TypeTable::new(TEXT));

#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredData {
    /// A noun for the object, such as "database".
    pub(crate) what: &'static str,
    /// What goes with it, such as "every table in it".
    pub(crate) holds: &'static str,
    /// The data is usually the only copy, unlike logs, queued messages or a root disk.
    pub(crate) precious: bool,
    /// A sentence on how to save the data first.
    pub(crate) backup: &'static str,
}

pub(crate) fn stored_data(kind: &str) -> Option<StoredData> {
    let [_, _, what, holds, stake, backup] = TABLE.find(kind).next()?;
    Some(StoredData { what, holds, precious: stake == "high", backup })
}
