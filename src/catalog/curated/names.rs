//! What names an object in the cloud.

use std::sync::LazyLock;

use super::table::{Piece, TypeTable, pieces, spell, spell_all};

pub(super) const TEXT: &str = include_str!("../../../data/curated/physical-names.tsv");
static TABLE: LazyLock<TypeTable<7>> = LazyLock::new(|| TypeTable::new(TEXT));

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PhysicalName {
    /// Input paths that together name the object, main one first. Some may be unset. Empty when the object has no name.
    pub(crate) parts: Vec<String>,
    /// Input paths of the container that the name is unique in.
    pub(crate) scope: Vec<String>,
    /// The same name is free in another region.
    pub(crate) regional: bool,
    /// The name is taken in every account, as a bucket's is.
    pub(crate) global: bool,
    pub(crate) on_duplicate: Duplicate,
    /// An input that, when true, turns [`Duplicate::Fails`] into [`Duplicate::TakesOver`].
    pub(crate) overwrite_switch: Option<String>,
}

/// What a create does when an object of that name exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duplicate {
    Fails,
    Allowed,
    TakesOver,
}

pub(crate) fn physical_name(kind: &str) -> Option<PhysicalName> {
    let [_, _, parts, scope, reach, duplicate, _] = TABLE.find(kind).next()?;
    let (duplicate, switch) = duplicate.split_once(':').unwrap_or((duplicate, ""));
    Some(PhysicalName {
        parts: spell_all(parts, kind),
        scope: spell_all(scope, kind),
        regional: reach == "region",
        global: reach == "global",
        on_duplicate: match duplicate {
            "fails" => Duplicate::Fails,
            "allowed" => Duplicate::Allowed,
            "takes-over" => Duplicate::TakesOver,
            _ => return None,
        },
        overwrite_switch: spell_all(switch, kind).pop(),
    })
}

/// The id under which an object of this type is imported, filled in by `input`.
/// What `input` does not know, and what only the cloud knows, is left as a `<placeholder>`.
pub(crate) fn import_id(kind: &str, input: impl Fn(&str) -> Option<String>) -> Option<String> {
    let [.., form] = TABLE.find(kind).next().filter(|[.., form]| !form.is_empty())?;
    let mut id = String::new();
    for piece in pieces(form) {
        match piece {
            Piece::Text(text) => id.push_str(text),
            Piece::Property(property) => {
                let (name, around) = property.split_once('?').unwrap_or((property, ""));
                let (before, after) = around.split_once('%').unwrap_or_default();
                let path = spell(name, kind);
                match input(&path) {
                    Some(value) => id.extend([before, &value, after]),
                    None if name != property => {}
                    None => id.extend(["<", &path, ">"]),
                }
            }
        }
    }
    Some(id)
}
