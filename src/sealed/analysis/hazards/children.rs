//! Links standalone children to the parent that can list the same things inline.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::holders::managed_after_run;
use super::parents::{ChildLink, ParentIndex};
use crate::sealed::analysis::Facts;
use crate::sealed::catalog::inline_pairs;
use crate::sealed::model::{Path, Resource, Value};

#[derive(Debug)]
pub(crate) struct Inline<'a> {
    /// As the state has it, or as it is created.
    pub(crate) parent: &'a Resource,
    pub(crate) property: Path,
    /// Those that outlast the run.
    pub(crate) children: Vec<&'a Resource>,
    pub(crate) clears_when_unset: bool,
    pub(crate) resends: bool,
}

impl Inline<'_> {
    /// Whether the parent's code sets the property, even to an empty list.
    pub(crate) fn is_declared(&self, facts: &Facts<'_>) -> bool {
        let parent = facts.inventory.after(&self.parent.address).filter(|after| after.inputs.is_known());
        let parent = parent.unwrap_or(self.parent);
        let is_set = parent.inputs.at(&self.property).is_some_and(|value| !matches!(value, Value::Null));
        is_set && parent.is_configured(self.property.root()) == Some(true)
    }
}

pub(super) fn find<'a>(facts: &Facts<'a>) -> Vec<Inline<'a>> {
    let resources = managed_after_run(facts);
    let links_by_kind = links_by_kind(&resources);
    let parents = ParentIndex::new(&resources, links_by_kind.values().flatten());

    // By the parent's position and its property.
    let mut found: BTreeMap<(usize, String), Inline<'a>> = BTreeMap::new();
    let mut add = |position: usize, list: Inline<'a>, child| {
        found.entry((position, list.property.as_str().to_owned())).or_insert(list).children.push(child);
    };
    for &child in &resources {
        let mut is_linked = false;
        let links = links_by_kind.get(child.kind.as_str()).map(Vec::as_slice).unwrap_or_default();
        for link in links.iter().filter(|link| link.pair.has_child(child)) {
            for position in parents.of(facts, child, link) {
                let list = Inline {
                    parent: resources[position],
                    property: link.pair.property.clone(),
                    children: Vec::new(),
                    clears_when_unset: link.pair.clears_when_unset,
                    resends: link.pair.resends,
                };
                add(position, list, child);
                is_linked = true;
            }
        }
        if !is_linked && let Some((position, property)) = parents.by_nested_id(child) {
            let parent = resources[position];
            add(
                position,
                Inline { parent, property, children: Vec::new(), clears_when_unset: false, resends: true },
                child,
            );
        }
    }
    found.into_values().collect()
}

/// For each type among `resources`, its links to the other types there.
fn links_by_kind<'a>(resources: &[&'a Resource]) -> HashMap<&'a str, Vec<ChildLink<'a>>> {
    let kinds: HashSet<_> = resources.iter().map(|resource| resource.kind.as_str()).collect();
    let mut links: HashMap<_, Vec<_>> = HashMap::default();
    for &child_kind in &kinds {
        for pair in inline_pairs(child_kind) {
            let parent_kinds: HashSet<_> = kinds.iter().copied().filter(|kind| pair.has_parent(kind)).collect();
            if !parent_kinds.is_empty() {
                links.entry(child_kind).or_default().push(ChildLink { pair, parent_kinds });
            }
        }
    }
    links
}
