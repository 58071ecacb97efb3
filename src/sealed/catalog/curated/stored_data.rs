//! Which objects hold data.

use std::sync::LazyLock;

use strum::EnumString;

use super::table::TypeTable;

pub(super) const TEXT: &str = include_str!("../../../../data/curated/stored-data.tsv");
static TABLE: LazyLock<TypeTable<6>> = LazyLock::new(|| TypeTable::new(TEXT));

#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredData {
    /// A noun for the object, such as "database".
    pub(crate) what: &'static str,
    /// What goes with it, such as "every table in it".
    pub(crate) holds: &'static str,
    pub(crate) stake: Stake,
    /// A sentence on how to save the data first.
    pub(crate) backup: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Stake {
    /// Usually the only copy.
    High,
    /// Usually short-lived, as logs and queued messages are.
    Low,
    /// Usually rebuilt from an image.
    Slight,
}

pub(crate) fn stored_data(kind: &str) -> Option<StoredData> {
    let [_, _, what, holds, stake, backup] = TABLE.find(kind).next()?;
    Some(StoredData { what, holds, stake: stake.parse().ok()?, backup })
}
