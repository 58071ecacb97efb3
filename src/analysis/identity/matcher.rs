//! The bookkeeping of matching: who is still unmatched, and when a match is the sole one.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::candidate::{Candidate, Place};
use super::fingerprint::hash;
use super::{Basis, Pair};
use crate::analysis::upstream::identifiers;
use crate::analysis::{Inventory, Versions};
use crate::catalog::{Catalog, Kinship, Token, predecessors};
use crate::model::pulumi::Urn;
use crate::model::terraform::Address;
use crate::model::{Action, FileText, Resource, Role, Value};
use crate::sort::{ordered, ordered_values};

/// A larger bucket is not searched pair by pair: it waits for a pass with a finer key.
const MAX_TRIES_PER_BUCKET: usize = 400;

/// Places in [`Matcher::old`] and [`Matcher::new`] that share a key.
#[derive(Default)]
pub(super) struct Bucket {
    pub(super) old: Vec<usize>,
    pub(super) new: Vec<usize>,
}

pub(super) struct Matcher<'a, 'b> {
    pub(super) inventory: &'b Inventory<'a>,
    versions: &'b Versions<'a>,
    catalog: &'b Catalog,
    pub(super) old: Vec<Candidate<'a>>,
    pub(super) new: Vec<Candidate<'a>>,
    /// For each old candidate, its new one and what settled it.
    settled: Vec<Option<(usize, Basis)>>,
    taken: Vec<bool>,
    /// Old address to new, of matched resources and of the Terraform modules that they are in.
    moved: HashMap<&'a str, &'a str>,
    /// By module and old instance key, the key that matched instances have now. `None` when they disagree.
    keys: HashMap<(&'a str, &'a str), Option<&'a str>>,
    /// For each type, its own family and then the families that it may have come from.
    families: HashMap<&'a str, Vec<u64>>,
    by_identifier: OnceCell<HashMap<&'a str, usize>>,
    /// Places of the old, or the new, candidates in each parent.
    children: HashMap<(&'a str, bool), Vec<usize>>,
    /// Places of the old, or the new, components.
    components: HashMap<(&'a str, bool), usize>,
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
        let candidates = |action| -> Vec<_> {
            let changes = inventory.stack.changes().iter().enumerate();
            changes
                .filter(|(index, change)| change.action == action && !shifted.contains(index))
                .filter_map(|(index, change)| Some((index, change.resource()?)))
                .filter(|(_, resource)| resource.role != Role::External)
                .map(|(index, resource)| Candidate { index, resource, place: Place::of(resource) })
                .collect()
        };
        let (mut old, mut new) = (candidates(Action::Delete), candidates(Action::Create));
        if old.is_empty() || new.is_empty() {
            (old, new) = Default::default();
        }
        let mut families = HashMap::default();
        for candidate in old.iter().chain(&new) {
            families
                .entry(candidate.resource.kind.as_str())
                .or_insert_with(|| families_of(candidate.resource, catalog));
        }
        let (mut children, mut components) = (HashMap::<_, Vec<_>>::default(), HashMap::default());
        for (side, is_old) in [(&old, true), (&new, false)] {
            for (place, candidate) in side.iter().enumerate() {
                // A child's URN is longer than its parent's chain, so a hand-made circle of parents is cut here.
                let parent = Urn::parse(candidate.place.container)
                    .filter(|parent| parent.ancestors.len() < candidate.place.ancestors.len());
                parent
                    .into_iter()
                    .for_each(|_| children.entry((candidate.place.container, is_old)).or_default().push(place));
                if candidate.resource.role == Role::Component {
                    components.insert((candidate.resource.address.as_str(), is_old), place);
                }
            }
        }
        let (settled, taken) = (vec![None; old.len()], vec![false; new.len()]);
        Self {
            inventory,
            versions,
            catalog,
            old,
            new,
            settled,
            taken,
            moved: HashMap::default(),
            keys: HashMap::default(),
            families,
            by_identifier: OnceCell::new(),
            children,
            components,
            alike_contents: RefCell::default(),
        }
    }

    pub(super) fn open_old(&self) -> impl Iterator<Item = (usize, &Candidate<'a>)> {
        self.old.iter().enumerate().filter(|(place, _)| self.settled[*place].is_none())
    }

    pub(super) fn open_new(&self) -> impl Iterator<Item = (usize, &Candidate<'a>)> {
        self.new.iter().enumerate().filter(|(place, _)| !self.taken[*place])
    }

    pub(super) fn children(&self, parent: &'a str, is_old: bool) -> &[usize] {
        self.children.get(&(parent, is_old)).map_or(&[], Vec::as_slice)
    }

    /// The component that holds a candidate, when that is deleted or created too and still unmatched.
    pub(super) fn open_parent(&self, child: &Candidate<'a>, is_old: bool) -> Option<&Candidate<'a>> {
        let place = *self.components.get(&(child.place.container, is_old))?;
        if is_old {
            self.settled[place].is_none().then(|| &self.old[place])
        } else {
            (!self.taken[place]).then(|| &self.new[place])
        }
    }

    pub(super) fn family(&self, candidate: &Candidate<'a>) -> u64 {
        self.families(candidate).first().copied().unwrap_or_default()
    }

    pub(super) fn families(&self, candidate: &Candidate<'a>) -> &[u64] {
        self.families.get(candidate.resource.kind.as_str()).map_or(&[], Vec::as_slice)
    }

    /// Where an old resource or module is now: matched, aliased already, or where it was.
    pub(super) fn now(&self, address: &'a str) -> &'a str {
        let aliased = || self.inventory.step(address).map(|step| step.address.as_str());
        self.moved.get(address).copied().or_else(aliased).unwrap_or(address)
    }

    /// Blocks that were counted over one list get the same keys when they go over to `for_each`.
    pub(super) fn key_now(&self, old: Place<'a>) -> Option<&'a str> {
        *self.keys.get(&(old.container, old.key))?
    }

    pub(super) fn has_moved(&self, address: &str) -> bool {
        self.moved.contains_key(address)
    }

    /// Sorts the unmatched into buckets. Only those with both an old and a new member are kept.
    pub(super) fn buckets(
        &self,
        old_keys: impl Fn(&Candidate<'a>) -> Vec<u64>,
        new_keys: impl Fn(&Candidate<'a>) -> Vec<u64>,
    ) -> Vec<Bucket> {
        let mut buckets = HashMap::<u64, Bucket>::default();
        for (place, candidate) in self.open_old() {
            old_keys(candidate).into_iter().for_each(|key| buckets.entry(key).or_default().old.push(place));
        }
        for (place, candidate) in self.open_new().take_while(|_| !buckets.is_empty()).collect::<Vec<_>>() {
            for key in new_keys(candidate) {
                buckets.entry(key).and_modify(|bucket| bucket.new.push(place));
            }
        }
        ordered_values(buckets.into_iter().filter(|(_, bucket)| !bucket.new.is_empty()))
    }

    /// Settles each accepted pair that is the sole one for both of its members, and says how many.
    pub(super) fn settle(
        &mut self,
        buckets: &[Bucket],
        basis: Basis,
        accept: impl Fn(&Self, &Candidate<'a>, &Candidate<'a>) -> bool,
    ) -> usize {
        const SEVERAL: usize = usize::MAX;
        let (mut of_old, mut of_new) = (HashMap::default(), HashMap::default());
        let mut propose = |old, new| {
            of_old.entry(old).and_modify(|sole| *sole = if *sole == new { new } else { SEVERAL }).or_insert(new);
            of_new.entry(new).and_modify(|sole| *sole = if *sole == old { old } else { SEVERAL }).or_insert(old);
        };
        for bucket in buckets {
            if bucket.old.len().saturating_mul(bucket.new.len()) > MAX_TRIES_PER_BUCKET {
                bucket.old.iter().for_each(|&old| propose(old, SEVERAL));
                bucket.new.iter().for_each(|&new| propose(SEVERAL, new));
                continue;
            }
            for (&old, &new) in bucket.old.iter().flat_map(|old| bucket.new.iter().map(move |new| (old, new))) {
                let (one, other) = (&self.old[old], &self.new[new]);
                // Text that shows no parents can give both one address, and then no alias can be worked out.
                let is_told_apart = one.resource.address != other.resource.address;
                if is_told_apart && one.resource.role == other.resource.role && accept(self, one, other) {
                    propose(old, new);
                }
            }
        }
        let sole = ordered(of_old)
            .into_iter()
            .filter(|&(old, new)| old != SEVERAL && new != SEVERAL && of_new.get(&new) == Some(&old));
        sole.map(|(old, new)| self.record(old, new, basis)).count()
    }

    fn record(&mut self, old: usize, new: usize, basis: Basis) {
        self.settled[old] = Some((new, basis));
        self.taken[new] = true;
        let (old, new) = (self.old[old], self.new[new]);
        self.moved.insert(&old.resource.address, &new.resource.address);
        if !old.place.key.is_empty() {
            let key = self.keys.entry((old.place.container, old.place.key)).or_insert(Some(new.place.key));
            key.take_if(|key| *key != new.place.key);
        }
        let same_block = (old.place.name, old.place.key) == (new.place.name, new.place.key);
        if old.resource.terraform().is_some() && same_block && old.place.container != new.place.container {
            self.moved.entry(old.place.container).or_insert(new.place.container);
        }
    }

    pub(super) fn settled(&self) -> impl Iterator<Item = (&Candidate<'a>, &Candidate<'a>, Basis)> {
        self.old
            .iter()
            .zip(&self.settled)
            .filter_map(|(old, settled)| settled.map(|(new, basis)| (old, &self.new[new], basis)))
    }

    pub(super) fn into_pairs(self) -> Vec<Pair<'a>> {
        self.settled()
            .map(|(old, new, basis)| Pair {
                kinship: self.kinship(old.resource, new.resource),
                ..Pair::new((old.index, old.resource), (new.index, new.resource), basis)
            })
            .collect()
    }

    /// `None` for one type, and for types that the provider catalog is not about.
    pub(super) fn kinship(&self, old: &Resource, new: &Resource) -> Option<Kinship> {
        (old.kind != new.kind && new.role == Role::Managed && new.pulumi().is_some()).then(|| {
            let before = self.versions.before(old).and_then(|provider| provider.version.as_ref());
            let after = self.versions.after(new).and_then(|provider| provider.version.as_ref());
            self.catalog.kinship(&old.kind, &new.kind, before, after)
        })
    }

    /// Whether an input that is unknown now comes from the same objects as it did before.
    pub(super) fn has_same_source(
        &self,
        old: &'a Resource,
        new: &'a Resource,
        key: &str,
        before: Option<&Value>,
    ) -> bool {
        let declared = new.property_dependencies.iter().flatten().find(|row| row.property == key);
        let sources: &[FileText] = declared.map_or(&new.dependencies, |row| &row.sources);
        let is_source = |address: &str| {
            let spellings = Address::parse(address).map(Address::spellings).unwrap_or_default();
            let names_it = |source: &FileText| source == address || spellings.iter().any(|own| source == own.as_str());
            sources.is_empty() || sources.iter().any(names_it)
        };
        let owners = self.by_identifier.get_or_init(|| {
            let old = self.old.iter().enumerate().rev();
            old.flat_map(|(place, old)| identifiers(old.resource).map(move |text| (text, place))).collect()
        });
        let mut owner = None;
        let _ = before.is_some_and(|before| {
            before.any(&mut |part| {
                owner =
                    part.as_text().and_then(|text| owners.get(text.as_str())).map(|&place| self.old[place].resource);
                owner = owner.filter(|owner| owner.address != old.address);
                owner.is_some()
            })
        });
        let stored = self.inventory.stored(old);
        let earlier: Vec<_> = stored.dependencies.iter().map(|dependency| self.now(dependency)).collect();
        let is_new = |address: &str| {
            self.inventory.change(address).is_some_and(|change| change.action != Action::Update && change.old.is_none())
        };
        let is_gone =
            |address: &&str| self.inventory.change(address).is_some_and(|change| change.action == Action::Delete);
        let by_value = owner.is_some_and(|owner| self.has_moved(&owner.address) && is_source(self.now(&owner.address)));
        let by_edges = if sources.is_empty() {
            !earlier.is_empty() && !earlier.iter().any(is_gone)
        } else {
            sources.iter().all(|source| earlier.contains(&source.as_str()) || owner.is_none() && !is_new(source))
        };
        before.is_some() && (by_value || by_edges && (owner.is_none() || old.pulumi().is_some()))
    }
}

fn families_of(resource: &Resource, catalog: &Catalog) -> Vec<u64> {
    let kind = resource.kind.as_str();
    let related: Vec<String> = match Token::parse(kind).filter(|_| resource.role == Role::Managed) {
        Some(token) => [token.folded()].into_iter().chain(catalog.predecessors(kind)).collect(),
        None => [kind].into_iter().chain(predecessors(kind)).map(String::from).collect(),
    };
    related.iter().map(hash).collect()
}

/// Buckets of one type family. `key` is told whether the candidate is an old one.
pub(super) fn within_family<'a, K: Hash>(
    matcher: &Matcher<'a, '_>,
    key: impl Fn(&Candidate<'a>, bool) -> Option<K>,
) -> Vec<Bucket> {
    matcher.buckets(
        |old| key(old, true).map(|key| hash((matcher.family(old), hash(key)))).into_iter().collect(),
        |new| {
            let keys = key(new, false).map(hash).into_iter();
            keys.flat_map(|key| matcher.families(new).iter().map(move |family| hash((*family, key)))).collect()
        },
    )
}

pub(super) fn container_now<'a>(matcher: &Matcher<'a, '_>, candidate: &Candidate<'a>, is_old: bool) -> &'a str {
    if is_old { matcher.now(candidate.place.container) } else { candidate.place.container }
}
