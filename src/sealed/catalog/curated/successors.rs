//! Terraform types that manage the same objects as an older type.

use std::sync::LazyLock;

use super::table::{TemplatePiece, pieces, rows};

pub(super) const TEXT: &str = include_str!("../../../../data/curated/successors.tsv");
static TABLE: LazyLock<Vec<[&str; 5]>> = LazyLock::new(|| rows(TEXT).collect());

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Successor {
    /// The provider accepts a `moved` block across these types.
    pub(crate) movable: bool,
    /// Old and new name of each attribute that was renamed.
    pub(crate) renamed: Vec<(&'static str, &'static str)>,
    import_form: &'static str,
}

impl Successor {
    /// The id that imports the object as the new type. An attribute that the old entry lacks stays as `<name>`.
    pub(crate) fn import_id(&self, attribute: impl Fn(&str) -> Option<String>) -> String {
        let mut id = String::new();
        for piece in pieces(self.import_form) {
            match piece {
                TemplatePiece::Text(text) => id.push_str(text),
                TemplatePiece::Property(name) => id.push_str(&attribute(name).unwrap_or_else(|| format!("<{name}>"))),
            }
        }
        id
    }
}

pub(crate) fn successor(old_kind: &str, new_kind: &str) -> Option<Successor> {
    let [_, _, how, renamed, import_form] = TABLE.iter().find(|[old, new, ..]| *old == old_kind && *new == new_kind)?;
    let renamed = renamed.split_whitespace().filter_map(|names| names.split_once('>')).collect();
    Some(Successor { movable: *how == "moved", renamed, import_form })
}

pub(crate) fn predecessors(new_kind: &str) -> Vec<&'static str> {
    TABLE.iter().filter(|[_, new, ..]| *new == new_kind).map(|[old, ..]| *old).collect()
}
