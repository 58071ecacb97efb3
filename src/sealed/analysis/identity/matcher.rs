//! The bookkeeping of matching: who is still unmatched, and where the matched have gone.

use std::cell::{OnceCell, RefCell};

use foldhash::{HashMap, HashSet};

use super::buckets::Bucket;
use super::candidate::{Candidate, Half};
use super::families::Families;
use super::proposals::Proposals;
use super::tree::ComponentTree;
use super::{Basis, Pair};
use crate::sealed::analysis::identifiers::identifiers;
use crate::sealed::analysis::{Inventory, Versions};
use crate::sealed::catalog::{Catalog, Kinship};
use crate::sealed::model::{Action, Change, Resource, Role};

/// A larger bucket is not searched pair by pair: it waits for a pass with a finer key.
const MAX_TRIES_PER_BUCKET: usize = 400;

/// What an old candidate is matched with.
#[derive(Clone, Copy)]
struct Settlement {
    new_position: usize,
    basis: Basis,
}

pub(super) struct Matcher<'a, 'b> {
    pub(super) inventory: &'b Inventory<'a>,
    versions: &'b Versions<'a>,
    catalog: &'b Catalog,
    pub(super) old: Vec<Candidate<'a>>,
    pub(super) new: Vec<Candidate<'a>>,
    pub(super) families: Families<'a>,
    old_tree: ComponentTree<'a>,
    new_tree: ComponentTree<'a>,
    /// One for each old candidate.
    settlements: Vec<Option<Settlement>>,
    /// One for each new candidate.
    is_taken: Vec<bool>,
    /// Old address to new, of matched resources and of the Terraform modules that they are in.
    moved: HashMap<&'a str, &'a str>,
    /// By module and old instance key, the new key of matched instances. `None` when they disagree.
    new_keys: HashMap<(&'a str, &'a str), Option<&'a str>>,
    old_by_identifier: OnceCell<HashMap<&'a str, &'a Resource>>,
    /// Whether two components hold the same, by the indexes of their changes.
    pub(super) alike_contents: RefCell<HashMap<(usize, usize), bool>>,
}

impl<'a, 'b> Matcher<'a, 'b> {
    /// The changes in `shifts` are matched already.
    pub(super) fn new(
        inventory: &'b Inventory<'a>,
        versions: &'b Versions<'a>,
        catalog: &'b Catalog,
        shifts: &[Pair<'a>],
    ) -> Self {
        let shifted: HashSet<_> = shifts.iter().flat_map(|pair| [pair.old_index, pair.new_index]).collect();
        let mut old = candidates(inventory.stack.changes(), Half::Old, &shifted);
        let mut new = candidates(inventory.stack.changes(), Half::New, &shifted);
        if old.is_empty() || new.is_empty() {
            old.clear();
            new.clear();
        }
        Self {
            inventory,
            versions,
            catalog,
            families: Families::new(old.iter().chain(&new).map(|candidate| candidate.resource), catalog),
            old_tree: ComponentTree::new(&old),
            new_tree: ComponentTree::new(&new),
            settlements: vec![None; old.len()],
            is_taken: vec![false; new.len()],
            old,
            new,
            moved: HashMap::default(),
            new_keys: HashMap::default(),
            old_by_identifier: OnceCell::new(),
            alike_contents: RefCell::default(),
        }
    }

    pub(super) fn unmatched_old(&self) -> impl Iterator<Item = (usize, &Candidate<'a>)> {
        self.old.iter().enumerate().filter(|(position, _)| self.settlements[*position].is_none())
    }

    pub(super) fn unmatched_new(&self) -> impl Iterator<Item = (usize, &Candidate<'a>)> {
        self.new.iter().enumerate().filter(|(position, _)| !self.is_taken[*position])
    }

    pub(super) fn children(&self, parent: &Candidate<'a>) -> impl Iterator<Item = &Candidate<'a>> {
        let (tree, candidates) = match parent.half {
            Half::Old => (&self.old_tree, &self.old),
            Half::New => (&self.new_tree, &self.new),
        };
        tree.children(parent).iter().map(|&position| &candidates[position])
    }

    /// The component that holds a candidate, when that is deleted or created too and still unmatched.
    pub(super) fn unmatched_parent(&self, child: &Candidate<'a>) -> Option<&Candidate<'a>> {
        match child.half {
            Half::Old => {
                self.old.get(self.old_tree.parent(child).filter(|&parent| self.settlements[parent].is_none())?)
            }
            Half::New => self.new.get(self.new_tree.parent(child).filter(|&parent| !self.is_taken[parent])?),
        }
    }

    /// The first old candidate with this id, name or other identifier.
    pub(super) fn deleted_known_as(&self, identifier: &str) -> Option<&'a Resource> {
        self.old_by_identifier.get_or_init(|| index_identifiers(&self.old)).get(identifier).copied()
    }

    pub(super) fn has_moved(&self, old_address: &str) -> bool {
        self.moved.contains_key(old_address)
    }

    /// Where an old resource or module ends up: matched, aliased already, or where it was.
    pub(super) fn address_after(&self, old_address: &'a str) -> &'a str {
        if let Some(matched) = self.moved.get(old_address) {
            return matched;
        }
        self.inventory.step(old_address).map_or(old_address, |step| step.address.as_str())
    }

    pub(super) fn container_after(&self, candidate: &Candidate<'a>) -> &'a str {
        match candidate.half {
            Half::Old => self.address_after(candidate.place.container),
            Half::New => candidate.place.container,
        }
    }

    /// Blocks that were counted over one list get the same keys when they go over to `for_each`.
    pub(super) fn key_after(&self, candidate: &Candidate<'a>) -> Option<&'a str> {
        let place = candidate.place;
        match candidate.half {
            Half::Old => *self.new_keys.get(&(place.container, place.key))?,
            Half::New => Some(place.key),
        }
    }

    /// `None` for one type, and for types that the provider catalog is not about.
    pub(super) fn kinship(&self, old: &Resource, new: &Resource) -> Option<Kinship> {
        let is_cataloged = new.role == Role::Managed && new.pulumi().is_some();
        if old.kind == new.kind || !is_cataloged {
            return None;
        }
        let before = self.versions.before(old).and_then(|provider| provider.version.as_ref());
        let after = self.versions.after(new).and_then(|provider| provider.version.as_ref());
        Some(self.catalog.kinship(&old.kind, &new.kind, before, after))
    }

    /// Settles each accepted pair that is the sole one for both of its members, and says how many.
    pub(super) fn settle(
        &mut self,
        buckets: &[Bucket],
        basis: Basis,
        accept: impl Fn(&Self, &Candidate<'a>, &Candidate<'a>) -> bool,
    ) -> usize {
        let mut proposals = Proposals::default();
        for bucket in buckets {
            if bucket.old.len().saturating_mul(bucket.new.len()) > MAX_TRIES_PER_BUCKET {
                proposals.rule_out(bucket);
                continue;
            }
            for &old_position in &bucket.old {
                for &new_position in &bucket.new {
                    let (old, new) = (&self.old[old_position], &self.new[new_position]);
                    // Text that shows no parents can give both one address, and then no alias can be worked out.
                    let is_told_apart = old.resource.address != new.resource.address;
                    if is_told_apart && old.resource.role == new.resource.role && accept(self, old, new) {
                        proposals.add(old_position, new_position);
                    }
                }
            }
        }
        let matches = proposals.sole_matches();
        for &(old_position, new_position) in &matches {
            self.record(old_position, Settlement { new_position, basis });
        }
        matches.len()
    }

    fn record(&mut self, old_position: usize, settlement: Settlement) {
        self.settlements[old_position] = Some(settlement);
        self.is_taken[settlement.new_position] = true;
        let (old, new) = (self.old[old_position], self.new[settlement.new_position]);
        self.moved.insert(&old.resource.address, &new.resource.address);
        let (from, to) = (old.place, new.place);
        if !from.key.is_empty() {
            let new_key = self.new_keys.entry((from.container, from.key)).or_insert(Some(to.key));
            if *new_key != Some(to.key) {
                *new_key = None;
            }
        }
        let only_container_differs = from.name == to.name && from.key == to.key && from.container != to.container;
        if old.resource.terraform().is_some() && only_container_differs {
            self.moved.entry(from.container).or_insert(to.container);
        }
    }

    /// Each matched old candidate, with its new one and what settled it.
    pub(super) fn settled(&self) -> impl Iterator<Item = (&Candidate<'a>, &Candidate<'a>, Basis)> {
        self.old.iter().zip(&self.settlements).filter_map(|(old, settlement)| {
            let Settlement { new_position, basis } = (*settlement)?;
            Some((old, &self.new[new_position], basis))
        })
    }

    pub(super) fn into_pairs(self) -> Vec<Pair<'a>> {
        let mut pairs = Vec::new();
        for (old, new, basis) in self.settled() {
            pairs.push(Pair { kinship: self.kinship(old.resource, new.resource), ..Pair::new(old, new, basis) });
        }
        pairs
    }
}

fn candidates<'a>(changes: &'a [Change], half: Half, shifted: &HashSet<usize>) -> Vec<Candidate<'a>> {
    let action = match half {
        Half::Old => Action::Delete,
        Half::New => Action::Create,
    };
    let mut candidates = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        if change.action == action
            && !shifted.contains(&index)
            && let Some(resource) = change.resource()
            && resource.role != Role::External
        {
            candidates.push(Candidate::new(half, index, resource));
        }
    }
    candidates
}

fn index_identifiers<'a>(candidates: &[Candidate<'a>]) -> HashMap<&'a str, &'a Resource> {
    let mut owners = HashMap::default();
    for candidate in candidates {
        for identifier in identifiers(candidate.resource) {
            owners.entry(identifier).or_insert(candidate.resource);
        }
    }
    owners
}
