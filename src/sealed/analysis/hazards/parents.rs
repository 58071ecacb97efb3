//! Finds the parent that a standalone child points at.

use foldhash::{HashMap, HashSet};

use super::namesakes::MAX_NAMESAKES;
use super::places::{Counterpart, compare_places};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::naming::name_paths;
use crate::sealed::analysis::values::properties;
use crate::sealed::catalog::{Habit, InlinePair, physical_name};
use crate::sealed::model::{Likeness, Path, Resource, Value};

/// Outputs by which a child can point at its parent, beside the id and the name.
const HANDLES: [&str; 9] = [
    "arn",
    "url",
    "name",
    "selfLink",
    "self_link",
    "objectId",
    "object_id",
    "primaryNetworkInterfaceId",
    "primary_network_interface_id",
];

/// One way in which a type is a child, and the types in this stack that can be its parent.
pub(super) struct ChildLink<'a> {
    pub(super) pair: InlinePair,
    pub(super) parent_kinds: HashSet<&'a str>,
}

/// Gives parents as positions in `resources`.
#[derive(Default)]
pub(super) struct ParentIndex<'a, 'b> {
    resources: &'b [&'a Resource],
    /// By lower-cased handle and resource group, and again with no group.
    by_handle: HashMap<(String, String), Vec<usize>>,
    by_address: HashMap<&'a str, usize>,
    by_kind: HashMap<&'a str, usize>,
    by_nested_id: HashMap<String, usize>,
}

impl<'a, 'b> ParentIndex<'a, 'b> {
    pub(super) fn new(resources: &'b [&'a Resource], links: impl Iterator<Item = &'b ChildLink<'a>>) -> Self {
        let parent_kinds: HashSet<_> = links.flat_map(|link| &link.parent_kinds).copied().collect();
        let mut index = Self { resources, ..Self::default() };
        for (position, resource) in resources.iter().enumerate() {
            if let Some(id) = nested_id(resource) {
                index.by_nested_id.insert(id, position);
            }
            if parent_kinds.contains(resource.kind.as_str()) {
                index.add_parent(position, resource);
            }
        }
        index
    }

    fn add_parent(&mut self, position: usize, parent: &'a Resource) {
        self.by_address.insert(&parent.address, position);
        self.by_kind.insert(&parent.kind, position);
        let group = resource_group(parent);
        for handle in handles(parent) {
            if !group.is_empty() {
                self.by_handle.entry((handle.clone(), group.clone())).or_default().push(position);
            }
            self.by_handle.entry((handle, String::new())).or_default().push(position);
        }
    }

    pub(super) fn of(&self, facts: &Facts<'a>, child: &'a Resource, link: &ChildLink<'a>) -> Vec<usize> {
        let Some(input) = &link.pair.link else {
            let only_parent = link.parent_kinds.iter().filter_map(|kind| self.by_kind.get(kind)).min();
            return only_parent.map_or_else(Vec::new, |&position| vec![position]);
        };
        let Some(value) = child.inputs.lookup(input) else { return Vec::new() };
        let has_parent_kind = |position: usize| link.parent_kinds.contains(self.resources[position].kind.as_str());
        if value.has_unknown() {
            return self.sources_of(child, input).filter(|&position| has_parent_kind(position)).collect();
        }
        let mut parents = self.named_by(child, value);
        parents.retain(|&position| has_parent_kind(position) && is_near(facts, self.resources[position], child));
        parents
    }

    fn sources_of(&self, child: &'a Resource, input: &str) -> impl Iterator<Item = usize> {
        let dependencies = child.property_dependencies().iter().filter(move |dependency| dependency.property == input);
        let sources = dependencies.flat_map(|dependency| &dependency.sources);
        sources.filter_map(|source| self.by_address.get(source.as_str()).copied())
    }

    /// `value` is a handle, or a list of them.
    fn named_by(&self, child: &Resource, value: &Value) -> Vec<usize> {
        let mut positions = Vec::new();
        for handle in [value].into_iter().chain(value.items()).filter_map(Value::as_text) {
            if let Some(namesakes) = self.by_handle.get(&(handle.to_lowercase(), resource_group(child)))
                && namesakes.len() <= MAX_NAMESAKES
            {
                positions.extend(namesakes);
            }
        }
        positions
    }

    /// The parent and its list, for a child of a type with [`Habit::ParentInId`].
    pub(super) fn by_nested_id(&self, child: &Resource) -> Option<(usize, Path)> {
        let id = nested_id(child)?;
        let (list_id, _child_name) = id.rsplit_once('/')?;
        let (parent_id, list_name) = list_id.rsplit_once('/')?;
        let position = *self.by_nested_id.get(parent_id)?;
        let parent = self.resources[position];
        let (key, _) = properties(&parent.inputs)
            .chain(properties(&parent.outputs))
            .find(|(key, value)| matches!(value, Value::List(_)) && key.eq_ignore_ascii_case(list_name))?;
        Some((position, Path::key(key)))
    }
}

/// In lower case.
fn handles(parent: &Resource) -> HashSet<String> {
    let main_name = name_paths(parent).into_iter().next();
    let paths = HANDLES.into_iter().chain(main_name.as_deref());
    let values = paths.filter_map(|path| parent.property(path)?.as_text());
    values.chain(&parent.id).map(|handle| handle.to_lowercase()).collect()
}

fn is_near<'a>(facts: &Facts<'a>, parent: &'a Resource, child: &'a Resource) -> bool {
    let child = if child.id.is_some() { Counterpart::Stored(child) } else { Counterpart::Planned(child) };
    compare_places(&facts.inventory, parent, child, physical_name(&parent.kind).as_deref()) == Likeness::Same
}

fn nested_id(resource: &Resource) -> Option<String> {
    if !Habit::ParentInId.is_of(&resource.kind) {
        return None;
    }
    Some(resource.id.as_ref()?.to_lowercase())
}

fn resource_group(resource: &Resource) -> String {
    let group = ["resourceGroupName", "resource_group_name"].into_iter().find_map(|key| resource.inputs.get(key));
    group.and_then(Value::as_text).map(|name| name.to_lowercase()).unwrap_or_default()
}
