//! Links standalone children to the parent that can list the same things inline.

use foldhash::{HashMap, HashSet};

use super::claims::objects;
use super::objects::{Side, compare_places};
use crate::analysis::Facts;
use crate::analysis::naming::name_paths;
use crate::catalog::{InlinePair, inline_pairs, physical_name};
use crate::model::{Action, Likeness, Path, Resource, Role, Value};
use crate::sort::ordered_values;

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
/// One name can recur in every region and project. Beyond this many, none is tried.
const MAX_NAMESAKES: usize = 64;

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
    let resources = lasting(facts);
    let kinds: HashSet<_> = resources.iter().map(|resource| resource.kind.as_str()).collect();
    let pairs: HashMap<_, _> = kinds.iter().map(|&kind| (kind, inline_pairs(kind))).collect();
    let parents_of =
        |pair: &InlinePair| kinds.iter().copied().filter(|kind| pair.has_parent(kind)).collect::<HashSet<_>>();
    let parent_kinds: HashMap<_, Vec<_>> =
        pairs.iter().map(|(kind, pairs)| (*kind, pairs.iter().map(parents_of).collect())).collect();
    let parents = Parents::new(&resources, parent_kinds.values().flatten().flatten().copied().collect());

    let mut found = HashMap::default();
    for &child in &resources {
        let rows = pairs.get(child.kind.as_str()).into_iter().flatten();
        let rows = rows.zip(parent_kinds.get(child.kind.as_str()).into_iter().flatten());
        let mut links = Vec::new();
        for (pair, kinds) in rows.filter(|(pair, kinds)| !kinds.is_empty() && pair.has_child(child)) {
            let places = parents.of(facts, child, pair, kinds).into_iter();
            links.extend(places.map(|place| (place, pair.property.clone(), pair.clears_when_unset, pair.resends)));
        }
        if links.is_empty() {
            links.extend(parents.by_arm_id(child).map(|(place, property)| (place, property, false, true)));
        }
        for (place, property, clears_when_unset, resends) in links {
            let Some(&parent) = resources.get(place) else { continue };
            let key = (place, property.as_str().to_owned());
            let inline = Inline { parent, property, children: Vec::new(), clears_when_unset, resends };
            found.entry(key).or_insert(inline).children.push(child);
        }
    }
    ordered_values(found)
}

/// The managed resources that exist once the run is done. Stored copies have outputs, so they are preferred.
pub(super) fn lasting<'a>(facts: &Facts<'a>) -> Vec<&'a Resource> {
    let stored = objects(facts).filter(|entry| facts.inventory.after(&entry.address).is_some());
    let created = facts.changes(Action::Create).filter_map(|(_, change)| change.new.as_deref());
    let created = created.filter(|new| facts.inventory.before(&new.address).is_none());
    stored.chain(created).filter(|resource| resource.role == Role::Managed).collect()
}

/// Places in `resources`.
struct Parents<'a, 'b> {
    resources: &'b [&'a Resource],
    /// By lower-cased handle and resource group, and again with no group.
    by_handle: HashMap<(String, String), Vec<usize>>,
    by_address: HashMap<&'a str, usize>,
    by_kind: HashMap<&'a str, usize>,
    by_arm_id: HashMap<String, usize>,
}

impl<'a, 'b> Parents<'a, 'b> {
    fn new(resources: &'b [&'a Resource], kinds: HashSet<&str>) -> Self {
        let (by_handle, by_address, by_kind, by_arm_id) = Default::default();
        let mut parents = Self { resources, by_handle, by_address, by_kind, by_arm_id };
        for (place, resource) in resources.iter().enumerate() {
            parents.by_arm_id.extend(arm_id(resource).map(|id| (id, place)));
            if !kinds.contains(resource.kind.as_str()) {
                continue;
            }
            parents.by_address.insert(&resource.address, place);
            parents.by_kind.insert(&resource.kind, place);
            let name = name_paths(resource).into_iter().next();
            let values =
                HANDLES.into_iter().chain(name.as_deref()).filter_map(|path| resource.property(path)?.as_text());
            let handles: HashSet<_> = values.chain(&resource.id).map(|handle| handle.to_lowercase()).collect();
            for group in HashSet::from_iter([resource_group(resource), String::new()]) {
                for handle in &handles {
                    parents.by_handle.entry((handle.clone(), group.clone())).or_default().push(place);
                }
            }
        }
        parents
    }

    fn of(&self, facts: &Facts<'a>, child: &'a Resource, pair: &InlinePair, kinds: &HashSet<&str>) -> Vec<usize> {
        let Some(link) = &pair.link else {
            return kinds.iter().filter_map(|kind| self.by_kind.get(kind).copied()).min().into_iter().collect();
        };
        let is_parent =
            |place: &usize| self.resources.get(*place).is_some_and(|parent| kinds.contains(parent.kind.as_str()));
        let value = child.inputs.lookup(link);
        if value.is_some_and(Value::has_unknown) {
            let rows = child.property_dependencies.iter().flatten().filter(|row| row.property == link.as_str());
            let sources = rows.flat_map(|row| &row.sources);
            return sources
                .filter_map(|source| self.by_address.get(source.as_str()).copied())
                .filter(is_parent)
                .collect();
        }
        let handles = value.into_iter().chain(value.into_iter().flat_map(Value::items)).filter_map(Value::as_text);
        let namesakes =
            handles.filter_map(|handle| self.by_handle.get(&(handle.to_lowercase(), resource_group(child))));
        let is_near = |place: &usize| {
            self.resources.get(*place).is_some_and(|parent| {
                let side = if child.id.is_some() { Side::Stored(child) } else { Side::Planned(child) };
                let known = physical_name(&parent.kind);
                compare_places(&facts.inventory, parent, side, known.as_ref()) == Likeness::Same
            })
        };
        namesakes
            .filter(|all| all.len() <= MAX_NAMESAKES)
            .flatten()
            .copied()
            .filter(is_parent)
            .filter(is_near)
            .collect()
    }

    /// An azure-native child's id is its parent's plus two segments, and the first of them names the parent's list.
    fn by_arm_id(&self, child: &Resource) -> Option<(usize, Path)> {
        let id = arm_id(child)?;
        let (parent_id, list) = id.rsplit_once('/')?.0.rsplit_once('/')?;
        let place = *self.by_arm_id.get(parent_id)?;
        let parent = self.resources.get(place)?;
        let properties = [&parent.inputs, &parent.outputs].into_iter().filter_map(|bag| bag.as_map());
        let mut lists =
            properties.flat_map(|map| map.properties()).filter(|(_, value)| matches!(value, Value::List(_)));
        lists.find(|(key, _)| key.eq_ignore_ascii_case(list)).map(|(key, _)| (place, Path::key(key)))
    }
}

fn arm_id(resource: &Resource) -> Option<String> {
    resource.id.as_ref().filter(|_| resource.kind.starts_with("azure-native")).map(|id| id.to_lowercase())
}

fn resource_group(resource: &Resource) -> String {
    let group = ["resourceGroupName", "resource_group_name"].into_iter().find_map(|key| resource.inputs.get(key));
    group.and_then(Value::as_text).map(|name| name.to_lowercase()).unwrap_or_default()
}
