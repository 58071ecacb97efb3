//! Terraform types that manage the same objects as an older type.

use std::sync::LazyLock;

use super::table::rows;

pub(super) const TEXT: &str = include_str!("../../../data/curated/successors.tsv");
static TABLE: LazyLock<Vec<[&str; 4]>> = LazyLock::new(|| rows(TEXT).collect());

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Successor {
    /// The provider accepts a `moved` block across these types.
    pub(crate) movable: bool,
    /// Old and new name of each attribute that was renamed.
    pub(crate) renamed: Vec<(&'static str, &'static str)>,
}

pub(crate) fn successor(old_kind: &str, new_kind: &str) -> Option<Successor> {
    let [_, _, how, renamed] = TABLE.iter().find(|[old, new, ..]| *old == old_kind && *new == new_kind)?;
    let renamed = renamed.split_whitespace().filter_map(|names| names.split_once('>')).collect();
    Some(Successor { movable: *how == "moved", renamed })
}

pub(crate) fn predecessors(new_kind: &str) -> Vec<&'static str> {
    TABLE.iter().filter(|[_, new, ..]| *new == new_kind).map(|[old, ..]| *old).collect()
}
