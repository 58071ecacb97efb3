//! Pairs of resources that can manage the same thing: a parent's inline list and a standalone child,
//! or the owner of a whole set and a sibling that adds to it.

use std::sync::LazyLock;

use super::condition::all_hold;
use super::table::{TypeTable, is_listed, is_pulumi, rows, spell, stem};
use crate::sealed::model::{Path, Resource};

pub(super) const CHILDREN_TEXT: &str = include_str!("../../../../data/curated/inline-children.tsv");
pub(super) const SIBLINGS_TEXT: &str = include_str!("../../../../data/curated/owning-siblings.tsv");
static CHILDREN: LazyLock<TypeTable<8>> = LazyLock::new(|| TypeTable::new(CHILDREN_TEXT));
static SIBLINGS: LazyLock<TypeTable<6>> = LazyLock::new(|| TypeTable::new(SIBLINGS_TEXT));

/// How a standalone child relates to one kind of parent.
#[derive(Clone, Debug)]
pub(crate) struct InlinePair {
    /// The parent's inline property.
    pub(crate) property: Path,
    /// The child's input that points at the parent. `None` when there can be only one parent.
    pub(crate) link: Option<String>,
    /// The parent removes the child's entry even when the property is unset.
    pub(crate) clears_when_unset: bool,
    /// An update of any other property can send the whole list too.
    pub(crate) resends: bool,
    parents: &'static str,
    when: &'static str,
}

impl InlinePair {
    pub(crate) fn has_parent(&self, kind: &str) -> bool {
        is_listed(self.parents, kind)
    }

    pub(crate) fn has_child(&self, child: &Resource) -> bool {
        all_hold(self.when, child)
    }
}

pub(crate) fn inline_pairs(child_kind: &str) -> Vec<InlinePair> {
    let pair = |[_, _, pulumi, terraform, property, link, when, unset]: [&'static str; 8]| InlinePair {
        property: Path::parse(spell(property, child_kind)),
        link: (!link.is_empty()).then(|| spell(link, child_kind)),
        clears_when_unset: unset == "clears",
        resends: unset == "resends",
        parents: if is_pulumi(child_kind) { pulumi } else { terraform },
        when,
    };
    CHILDREN.find(child_kind).map(pair).collect()
}

/// How the owner of a whole set relates to one kind of sibling. Each pair of paths is the owner's, then the sibling's.
#[derive(Clone, Debug)]
pub(crate) struct OwnedSet {
    /// Inputs that are equal when both address one set.
    pub(crate) same: Vec<(String, String)>,
    /// The inputs that say what the set is on differ by type, so all the others must be equal too.
    pub(crate) same_rest: bool,
    /// The owner's list, and the sibling's entry for it.
    pub(crate) lists: (String, String),
    siblings: &'static str,
    owner_stem: Option<String>,
}

impl OwnedSet {
    pub(crate) fn has_sibling(&self, kind: &str) -> bool {
        is_listed(self.siblings, kind) && stem(self.siblings, kind) == self.owner_stem
    }
}

pub(crate) fn owned_sets(owner_kind: &str) -> Vec<OwnedSet> {
    let sides = |word: &str| {
        let (owner, sibling) = word.split_once('>').unwrap_or((word, word));
        (spell(owner, owner_kind), spell(sibling, owner_kind))
    };
    let set = |[pulumi_owner, terraform_owner, pulumi, terraform, same, lists]: [&'static str; 6]| {
        let (owners, siblings) =
            if is_pulumi(owner_kind) { (pulumi_owner, pulumi) } else { (terraform_owner, terraform) };
        OwnedSet {
            same: same.split_whitespace().filter(|word| *word != "rest").map(sides).collect(),
            same_rest: same.starts_with("rest"),
            lists: sides(lists),
            siblings,
            owner_stem: stem(owners, owner_kind),
        }
    };
    SIBLINGS.find(owner_kind).map(set).collect()
}

/// Whether standalone children can fill this top-level property of a parent.
pub(crate) fn lists_children(parent_kind: &str, property: &str) -> bool {
    let is_parent = |pulumi, terraform| is_listed(if is_pulumi(parent_kind) { pulumi } else { terraform }, parent_kind);
    rows(CHILDREN_TEXT).any(|[_, _, pulumi, terraform, listed, _, _, unset]| {
        unset != "clears" && spell(listed, parent_kind) == property && is_parent(pulumi, terraform)
    })
}
