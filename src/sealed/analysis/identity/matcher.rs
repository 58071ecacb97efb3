//! The bookkeeping of matching: who is still unmatched, and where the matched have gone.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::buckets::Bucket;
use super::candidate::{Candidate, Half};
use super::components::Contents;
use super::families::Families;
use super::inputs::has_turnover;
use super::links::Links;
use super::names::{Name, Words};
use super::owners::Owners;
use super::precedents::Precedents;
use super::proposals::{Fit, Proposals};
use super::series::is_named_for_another;
use super::tree::ComponentTree;
use super::{Basis, InputComparison, Pair};
use crate::sealed::analysis::{Inventory, Versions};
use crate::sealed::catalog::{Catalog, Kinship};
use crate::sealed::model::{Action, Resource, Role};

/// A larger bucket is not searched pair by pair: it waits for a pass with a finer key.
const MAX_TRIES_PER_BUCKET: usize = 400;

/// A module whose resources went to more modules than this says nothing about where the others go.
const MAX_ROUTES: usize = 8;

/// A word that more new resources of one type have is no member's own.
const MAX_NAMESAKES: usize = 8;

/// Bounds the memory that they take.
const REMEMBERED_COMPARISONS: usize = 1 << 16;

/// A match, by the positions of its candidates.
#[derive(Clone, Copy)]
struct Settlement {
    old: usize,
    new: usize,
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
    /// In the order in which they were made.
    settlements: Vec<Settlement>,
    /// One for each change: whether it is a candidate without a match.
    is_open: Vec<bool>,
    /// Old address to new, of matched resources.
    moved: HashMap<&'a str, &'a str>,
    /// By Terraform module, those to which its matched resources went.
    routes: HashMap<&'a str, Vec<&'a str>>,
    firm_routes: HashSet<(&'a str, &'a str)>,
    /// By old address, where each instance slid to. `None` for one that only lost its index to another.
    slid: HashMap<&'a str, Option<&'a str>>,
    owners: OnceCell<Owners<'a>>,
    links: OnceCell<Links<'a>>,
    /// One for each change.
    names: Vec<OnceCell<Rc<Name>>>,
    /// By type and word, the positions of the new candidates.
    new_by_word: OnceCell<HashMap<&'a str, HashMap<String, Vec<usize>>>>,
    /// By the places in memory of an old and a new resource. Each pass asks again.
    comparisons: RefCell<HashMap<[*const Resource; 2], Rc<InputComparison<'a>>>>,
    precedents: OnceCell<RefCell<Precedents<'a>>>,
    /// How many of the settlements are among the precedents.
    learned: Cell<usize>,
    /// With the number of settlements for which it holds.
    turnover: Cell<Option<(usize, bool)>>,
    /// What two components or modules hold, by their addresses.
    pub(super) contents: RefCell<HashMap<(&'a str, &'a str), Contents>>,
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
        let changes = inventory.stack.changes();
        let unshifted = changes.iter().enumerate().filter(|(index, _)| !shifted.contains(index));
        let candidates = unshifted.filter_map(|(index, change)| Candidate::of(index, change));
        let (mut old, mut new): (Vec<_>, Vec<_>) = candidates.partition(|candidate| candidate.half == Half::Old);
        if old.is_empty() || new.is_empty() {
            old.clear();
            new.clear();
        }
        let mut is_open = vec![false; changes.len()];
        for candidate in old.iter().chain(&new) {
            is_open[candidate.index] = true;
        }
        let taken = shifts.iter().map(|pair| (pair.new.address.as_str(), None));
        let left = shifts.iter().map(|pair| (pair.old.address.as_str(), Some(pair.new.address.as_str())));
        Self {
            inventory,
            versions,
            catalog,
            families: Families::new(old.iter().chain(&new).map(|candidate| candidate.resource), catalog),
            old_tree: ComponentTree::new(&old),
            new_tree: ComponentTree::new(&new),
            old,
            new,
            settlements: Vec::new(),
            is_open,
            moved: HashMap::default(),
            routes: HashMap::default(),
            firm_routes: HashSet::default(),
            slid: taken.chain(left).collect(),
            owners: OnceCell::new(),
            links: OnceCell::new(),
            names: vec![OnceCell::new(); changes.len()],
            new_by_word: OnceCell::new(),
            comparisons: RefCell::default(),
            precedents: OnceCell::new(),
            learned: Cell::new(0),
            turnover: Cell::new(None),
            contents: RefCell::default(),
        }
    }

    pub(super) fn unmatched_old(&self) -> impl Iterator<Item = (usize, &Candidate<'a>)> {
        self.old.iter().enumerate().filter(|(_, old)| self.is_open[old.index])
    }

    pub(super) fn unmatched_new(&self) -> impl Iterator<Item = (usize, &Candidate<'a>)> {
        self.new.iter().enumerate().filter(|(_, new)| self.is_open[new.index])
    }

    pub(super) fn is_unmatched(&self, address: &str) -> bool {
        self.inventory.change_index(address).is_some_and(|index| self.is_open[index])
    }

    fn side(&self, half: Half) -> (&ComponentTree<'a>, &[Candidate<'a>]) {
        match half {
            Half::Old => (&self.old_tree, &self.old),
            Half::New => (&self.new_tree, &self.new),
        }
    }

    /// The candidates right inside a component or a module.
    pub(super) fn children(&self, half: Half, container: &'a str) -> impl ExactSizeIterator<Item = &Candidate<'a>> {
        let (tree, candidates) = self.side(half);
        tree.children(container).iter().map(|&position| &candidates[position])
    }

    /// The component that holds a candidate, when that is deleted or created too and still unmatched.
    pub(super) fn unmatched_parent(&self, child: &Candidate<'a>) -> Option<&Candidate<'a>> {
        let (tree, candidates) = self.side(child.half);
        candidates.get(tree.parent(child)?).filter(|parent| self.is_open[parent.index])
    }

    pub(super) fn compare(&self, old: &'a Resource, new: &'a Resource) -> Rc<InputComparison<'a>> {
        let mut known = self.comparisons.borrow_mut();
        if known.len() == REMEMBERED_COMPARISONS {
            known.clear();
        }
        Rc::clone(known.entry([old, new]).or_insert_with(|| InputComparison::of(old, new).into()))
    }

    pub(super) fn owners(&self) -> &Owners<'a> {
        self.owners.get_or_init(|| Owners::new(self.inventory.stack.changes()))
    }

    pub(super) fn links(&self) -> &Links<'a> {
        self.links.get_or_init(|| Links::new(self))
    }

    pub(super) fn name(&self, candidate: &Candidate<'a>) -> Rc<Name> {
        Rc::clone(self.names[candidate.index].get_or_init(|| Name::of(candidate.resource).into()))
    }

    pub(super) fn unmatched_creates_named(&self, kind: &str, word: &str) -> impl Iterator<Item = &Candidate<'a>> {
        let by_type = self.new_by_word.get_or_init(|| {
            let mut by_type: HashMap<_, HashMap<_, Vec<_>>> = HashMap::default();
            for (position, new) in self.unmatched_new() {
                let by_word = by_type.entry(new.resource.kind.as_str()).or_default();
                for word in &self.name(new).words {
                    by_word.entry(word.clone()).or_default().push(position);
                }
            }
            by_type
        });
        let positions = by_type.get(kind).and_then(|by_word| by_word.get(word)).into_iter().flatten();
        positions.take(MAX_NAMESAKES).map(|&position| &self.new[position]).filter(|new| self.is_open[new.index])
    }

    pub(super) fn precedents(&self) -> Ref<'_, Precedents<'a>> {
        let precedents = self.precedents.get_or_init(|| self.precedents_of_state().into());
        for Settlement { old, new, .. } in &self.settlements[self.learned.replace(self.settlements.len())..] {
            let (old, new) = (&self.old[*old], &self.new[*new]);
            precedents.borrow_mut().add_match(old, new, [self.name(old), self.name(new)]);
        }
        precedents.borrow()
    }

    fn precedents_of_state(&self) -> Precedents<'a> {
        let kinds: HashSet<_> = self.unmatched_old().map(|(_, old)| &old.resource.kind).collect();
        // Peers are only looked up by the words of a deleted resource, so a large stack need not be read to its end.
        let mut wanted: HashMap<_, Words> = HashMap::default();
        for old in self.old.iter().filter(|old| kinds.contains(&old.resource.kind)) {
            wanted.entry(&old.resource.kind).or_default().extend(self.name(old).words.iter().cloned());
        }
        let mut precedents = Precedents::default();
        for entry in self.inventory.entries() {
            if let Some(words) = wanted.get_mut(&entry.kind)
                && self.inventory.change(&entry.address).is_none_or(|change| change.action != Action::Delete)
            {
                precedents.add_staying(entry, words);
                if words.is_empty() {
                    wanted.remove(&entry.kind);
                }
            }
        }
        for (_, old) in self.unmatched_old() {
            precedents.add_deleted(old.resource, self.name(old));
        }
        precedents
    }

    /// Whether any instance is known to change its number, so that others may too.
    pub(super) fn is_renumbered(&self) -> bool {
        !self.slid.is_empty() || self.precedents().has_renumbering
    }

    pub(super) fn has_turnover(&self) -> bool {
        let known = self.turnover.get().filter(|(settled, _)| *settled == self.settlements.len());
        let (settled, turnover) = known.unwrap_or_else(|| (self.settlements.len(), has_turnover(self)));
        self.turnover.set(Some((settled, turnover)));
        turnover
    }

    /// Whether a name in the cloud, or the user, shows that something went from the one module to the other.
    pub(super) fn is_firm_route(&self, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
        self.firm_routes.contains(&(old.place.container, new.place.container))
    }

    pub(super) fn has_moved(&self, old_address: &str) -> bool {
        self.moved.contains_key(old_address)
    }

    /// Where an old resource ends up: matched, aliased already, or where it was.
    pub(super) fn address_after(&self, old_address: &'a str) -> &'a str {
        if let Some(matched) = self.moved.get(old_address) {
            return matched;
        }
        self.inventory.step(old_address).map_or(old_address, |step| step.address.as_str())
    }

    /// The same, following an instance that slid. `None` when it has no place any more.
    pub(super) fn object_after(&self, old_address: &'a str) -> Option<&'a str> {
        self.slid.get(old_address).copied().unwrap_or_else(|| Some(self.address_after(old_address)))
    }

    /// The parents or modules to which matches have led from that of an old candidate.
    pub(super) fn routes(&self, old: &Candidate<'a>) -> &[&'a str] {
        let container = old.place.container;
        if let Some(parent) = self.moved.get(container) {
            return std::slice::from_ref(parent);
        }
        self.routes.get(container).filter(|routes| routes.len() <= MAX_ROUTES).map_or(&[], Vec::as_slice)
    }

    /// Each parent or module in which it would still be beside its siblings.
    pub(super) fn containers_after(&self, candidate: &Candidate<'a>) -> Vec<&'a str> {
        let container = candidate.place.container;
        match candidate.half {
            Half::Old if self.has_moved(container) => self.routes(candidate).to_vec(),
            Half::Old => [self.routes(candidate), &[self.address_after(container)]].concat(),
            Half::New => vec![container],
        }
    }

    /// The one to which all its siblings went, or else its own.
    pub(super) fn container_after(&self, candidate: &Candidate<'a>) -> &'a str {
        match (candidate.half, self.routes(candidate)) {
            (Half::Old, [only]) => only,
            (Half::Old, _) => self.address_after(candidate.place.container),
            (Half::New, _) => candidate.place.container,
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
    pub(super) fn settle<F: Into<Fit>>(
        &mut self,
        buckets: &[Bucket],
        basis: Basis,
        accept: impl Fn(&Self, &Candidate<'a>, &Candidate<'a>) -> F,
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
                    if is_told_apart && old.resource.role == new.resource.role {
                        proposals.add(old_position, new_position, accept(self, old, new).into());
                    }
                }
            }
        }
        let mut matches = proposals.sole_matches();
        // This comes last, so that ruling out one match does not leave another as the sole one.
        if matches!(basis, Basis::Inputs | Basis::Links | Basis::Name | Basis::SimilarInputs) {
            matches.retain(|&(old, new)| !is_named_for_another(self, &self.old[old], &self.new[new]));
        }
        for &(old_position, new_position) in &matches {
            self.record(Settlement { old: old_position, new: new_position, basis });
        }
        matches.len()
    }

    /// Settles a delete and a create, by the indexes of their changes, on the user's word.
    pub(super) fn settle_stated(&mut self, old_index: usize, new_index: usize) {
        let position = |side: &[Candidate<'a>], index| side.binary_search_by_key(&index, |candidate| candidate.index);
        if let (Ok(old), Ok(new)) = (position(&self.old, old_index), position(&self.new, new_index)) {
            self.record(Settlement { old, new, basis: Basis::Stated });
        }
    }

    fn record(&mut self, settlement: Settlement) {
        self.settlements.push(settlement);
        let (old, new) = (self.old[settlement.old], self.new[settlement.new]);
        (self.is_open[old.index], self.is_open[new.index]) = (false, false);
        self.moved.insert(&old.resource.address, &new.resource.address);
        let (from, to) = (old.place, new.place);
        let only_container_differs = from.name == to.name && from.key == to.key && from.container != to.container;
        if old.resource.terraform().is_some() && only_container_differs {
            if matches!(settlement.basis, Basis::PhysicalName | Basis::Stated) {
                self.firm_routes.insert((from.container, to.container));
            }
            let routes = self.routes.entry(from.container).or_default();
            if routes.len() <= MAX_ROUTES && !routes.contains(&to.container) {
                routes.push(to.container);
            }
        }
    }

    /// Each matched old candidate, with its new one and what settled it.
    pub(super) fn settled(&self) -> impl Iterator<Item = (&Candidate<'a>, &Candidate<'a>, Basis)> {
        self.settlements.iter().map(|&Settlement { old, new, basis }| (&self.old[old], &self.new[new], basis))
    }

    pub(super) fn into_pairs(self) -> Vec<Pair<'a>> {
        let pairs = self.settled().map(|(old, new, basis)| {
            let inputs = InputComparison::clone(&self.compare(old.resource, new.resource));
            Pair { kinship: self.kinship(old.resource, new.resource), ..Pair::new(old, new, basis, inputs) }
        });
        pairs.collect()
    }
}
