//! Which resource uses which, before the run and after it, down to the instance.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::candidate::Half;
use super::matcher::Matcher;
use super::names::{block_of, instance_keys};
use crate::sealed::analysis::Inventory;
use crate::sealed::analysis::inventory::steps;
use crate::sealed::analysis::values::properties;
use crate::sealed::model::terraform::is_index;
use crate::sealed::model::{Action, Resource};

/// Stands for the property of a dependency that is recorded for a resource as a whole.
pub(super) const ANY_PROPERTY: &str = "";
/// Each choice among this many keys of an address is looked up.
const MAX_KEYS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    pub(super) user: &'a Resource,
    pub(super) property: &'a str,
    pub(super) used: &'a Resource,
    /// A plan names only the block that is used, so the instance is taken to be the one with the user's own index.
    /// An index can be calculated with, so that counts only where it was so before the run, for the whole block.
    pub(super) is_by_index: bool,
}

#[derive(Default)]
pub(super) struct Links<'a> {
    by_user: HashMap<(Half, &'a str), Vec<Link<'a>>>,
    /// Only where the property uses no other resource of that type.
    by_used: HashMap<(Half, &'a str), Vec<Link<'a>>>,
}

impl<'a> Links<'a> {
    pub(super) fn new(matcher: &Matcher<'a, '_>) -> Self {
        let inventory = matcher.inventory;
        let mut links = Self::default();
        let mut targets = Targets { inventory, by_reference: HashMap::default() };
        let is_created = |link: &Link| inventory.change(&link.used.address).is_some_and(|step| step.old.is_none());
        let mut before = Vec::new();
        for step in steps(inventory.stack).filter(|step| step.action != Action::DeleteLeftover) {
            let after = step.new.as_deref().map(|new| targets.links_of(new)).unwrap_or_default();
            if step.sides().is_none() || after.iter().any(is_created) {
                before.extend(step.old.as_deref().map(|old| former_links(matcher, old)));
                links.add(Half::New, after);
            }
        }
        let is_unaligned = |link: &&Link| link.user.terraform().is_some() && !has_own_index(link);
        let unaligned: HashSet<_> = before.iter().flatten().filter(is_unaligned).map(wiring).collect();
        for mut of_user in before {
            let aligned = of_user.iter().filter(|link| has_own_index(link) && !unaligned.contains(&wiring(link)));
            of_user.extend(aligned.map(|&link| Link { is_by_index: true, ..link }).collect_vec());
            links.add(Half::Old, of_user);
        }
        links
    }

    pub(super) fn uses(&self, half: Half, user: &'a Resource) -> &[Link<'a>] {
        self.by_user.get(&(half, user.address.as_str())).map_or(&[], Vec::as_slice)
    }

    pub(super) fn users(&self, half: Half, used: &'a Resource) -> &[Link<'a>] {
        self.by_used.get(&(half, used.address.as_str())).map_or(&[], Vec::as_slice)
    }

    /// `links` are all of one user.
    fn add(&mut self, half: Half, links: Vec<Link<'a>>) {
        let way = |link: &Link<'a>| (link.property, link.is_by_index);
        let links = links.into_iter().unique_by(|link| (way(link), &link.used.address)).collect_vec();
        let of_one_type = links.iter().counts_by(|link| (way(link), &link.used.kind));
        for link in links {
            self.by_user.entry((half, &link.user.address)).or_default().push(link);
            if of_one_type[&(way(&link), &link.used.kind)] == 1 {
                self.by_used.entry((half, &link.used.address)).or_default().push(link);
            }
        }
    }
}

fn has_own_index(link: &Link<'_>) -> bool {
    let indexes = |address| instance_keys(address).into_iter().filter(|key| is_index(key)).collect_vec();
    let (own, used) = (indexes(&link.user.address), indexes(&link.used.address));
    !used.is_empty() && used.iter().all(|index| own.contains(index))
}

/// The same for the links that one expression makes in every instance.
fn wiring<'a>(link: &Link<'a>) -> (String, &'a str, String) {
    (block_of(link.user), link.property, block_of(link.used))
}

/// Each reference that a resource records, with its property.
fn references(resource: &Resource) -> impl Iterator<Item = (&str, &str)> {
    let rows = resource.property_dependencies().iter();
    let by_property = rows.flat_map(|row| row.sources.iter().map(|source| (row.property.as_str(), source.as_str())));
    by_property.chain(resource.dependencies.iter().map(|source| (ANY_PROPERTY, source.as_str())))
}

/// Terraform records only the blocks that were used, but the old values name the objects.
fn former_links<'a>(matcher: &Matcher<'a, '_>, user: &'a Resource) -> Vec<Link<'a>> {
    let inventory = matcher.inventory;
    let link = |property, used| Link { user, property, used, is_by_index: false };
    let recorded = references(inventory.stored(user));
    let mut links =
        recorded.filter_map(|(property, address)| Some(link(property, inventory.before(address)?))).collect_vec();
    if user.terraform().is_some() {
        for (property, value) in properties(&user.inputs) {
            links.extend(matcher.owners().named_in(value, user).into_iter().map(|owner| link(property, owner)));
        }
    }
    links
}

/// Finds the instance that a reference means after the run.
struct Targets<'a, 'b> {
    inventory: &'b Inventory<'a>,
    /// The instances that each reference can mean, by their sorted keys.
    by_reference: HashMap<&'a str, HashMap<Vec<&'a str>, Vec<&'a Resource>>>,
}

impl<'a> Targets<'a, '_> {
    fn links_of(&mut self, user: &'a Resource) -> Vec<Link<'a>> {
        references(user).filter_map(|(property, reference)| self.link(user, property, reference)).collect()
    }

    fn link(&mut self, user: &'a Resource, property: &'a str, reference: &'a str) -> Option<Link<'a>> {
        let inventory = self.inventory;
        let instances = self.by_reference.entry(reference).or_insert_with(|| {
            let mut instances: HashMap<_, Vec<_>> = HashMap::default();
            // A preview may leave out what does not change.
            let unmentioned = inventory.before(reference).filter(|_| inventory.step(reference).is_none());
            for new in inventory.meant_by(reference).filter_map(|step| step.new.as_deref()).chain(unmentioned) {
                instances.entry(instance_keys(&new.address).into_iter().sorted().collect()).or_default().push(new);
            }
            instances
        });
        if let Ok(&used) = instances.values().flatten().exactly_one() {
            return Some(Link { user, property, used, is_by_index: false });
        }
        if user.property_dependencies().iter().find(|row| row.property == property)?.has_variable {
            return None;
        }
        let choices = instance_keys(&user.address).into_iter().take(MAX_KEYS).sorted().powerset();
        let &used = choices.filter_map(|keys| instances.get(&keys)).flatten().exactly_one().ok()?;
        let is_by_index = instance_keys(&used.address).iter().any(|key| is_index(key) && !reference.contains(key));
        Some(Link { user, property, used, is_by_index })
    }
}
