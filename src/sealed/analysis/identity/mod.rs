//! Matches deletes with creates that are one object under a new address.
//!
//! Each pass sorts the unmatched resources into buckets by one kind of evidence, strongest first, and settles a
//! pair only on a sole match in both directions. No pass tries every delete against every create.

mod buckets;
mod candidate;
mod checks;
mod clues;
mod comparison;
mod components;
mod families;
mod fingerprint;
mod inputs;
mod links;
mod matcher;
mod moves;
mod names;
mod neighbours;
mod owners;
mod passes;
mod precedents;
mod proposals;
mod series;
mod shift;
mod similar;
mod sources;
mod stated;
mod ties;
mod tree;
mod unmatched;
mod wholes;

use foldhash::{HashMap, HashSet};

use candidate::Candidate;
pub(crate) use comparison::{Compared, InputComparison, former_path};
pub(crate) use moves::AddressChange;
pub(crate) use stated::Refusal;
pub(crate) use unmatched::Undecided;
use unmatched::Unmatched;
pub(crate) use wholes::Whole;

use super::{ChangeDiff, Inventory, Versions};
use crate::sealed::catalog::{Catalog, Kinship};
use crate::sealed::model::Resource;
use crate::sealed::model::terraform::{Address, holders, is_index, steps};

/// What settled a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The user said so.
    Stated,
    /// The same logical name and place, but for the project or the spelling of the type.
    Declaration,
    PhysicalName,
    /// The same logical name and like inputs, in another place.
    LogicalName,
    Inputs,
    /// Equal inputs, and among those that have them, what uses it or what it uses.
    Links,
    /// The same, by the words or the number in its address.
    Name,
    /// Most inputs, and nothing against it.
    SimilarInputs,
    /// Its place under a parent or module that is matched.
    Parent,
    /// A component, by what it holds.
    Children,
}

#[derive(Debug)]
pub(crate) struct Pair<'a> {
    pub(crate) old: &'a Resource,
    pub(crate) new: &'a Resource,
    /// The address of `old`; for one that slid, after the move of its module that the plan already has.
    pub(crate) from: &'a str,
    pub(crate) old_index: usize,
    pub(crate) new_index: usize,
    pub(crate) basis: Basis,
    pub(crate) inputs: InputComparison<'a>,
    /// How the types relate, when they differ. With [`Kinship::Different`] it is one declaration but not one object.
    pub(crate) kinship: Option<Kinship>,
    /// It slid to an index that another instance holds, so the changes are not a delete and a create.
    pub(crate) shifted: bool,
    /// The first rule that applies.
    pub(crate) kind: AddressChange,
    /// The pair of its parent, and of its topmost matched ancestor, as positions in [`Identity::pairs`].
    pub(crate) parent: Option<usize>,
    pub(crate) top: Option<usize>,
    /// The Terraform module or block that it moves with. A move of its own from the old address would be an error.
    pub(crate) whole: Option<Whole<'a>>,
}

/// Deletes and creates that look alike, with nothing to say which is which.
#[derive(Debug)]
pub(crate) struct Tie<'a> {
    pub(crate) old: Vec<&'a Resource>,
    pub(crate) new: Vec<&'a Resource>,
    pub(crate) kind: AddressChange,
    /// False when the files hold no inputs, so that only the type is alike.
    pub(crate) compared: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Identity<'a> {
    /// In the order of their creates.
    pub(crate) pairs: Vec<Pair<'a>>,
    pub(crate) ties: Vec<Tie<'a>>,
    /// One for each pair that the user named.
    pub(crate) refusals: Vec<Option<Refusal>>,
    by_old: HashMap<usize, usize>,
    by_new: HashMap<usize, usize>,
    tied: HashSet<&'a str>,
    unmatched: Unmatched<'a>,
    /// By the new address of a module instance that slid along its list, its old one.
    slid_modules: HashMap<&'a str, &'a str>,
    /// Those old addresses.
    left_modules: HashSet<&'a str>,
    /// By their old address.
    wholes: HashMap<&'a str, Whole<'a>>,
    /// The old addresses, up to the index, of the lists that an item leaves for another index of another list.
    renumbered_lists: HashSet<&'a str>,
    /// Whether a move takes something that had no index into a list.
    pub(crate) fills_a_list: bool,
}

impl<'a> Identity<'a> {
    pub(super) fn find(
        inventory: &Inventory<'a>,
        versions: &Versions<'a>,
        catalog: &Catalog,
        diffs: &[ChangeDiff<'a>],
        named_pairs: &[(String, String)],
    ) -> Self {
        let stated = stated::resolve(inventory, catalog, named_pairs);
        let spoken_for: HashSet<_> = stated.matches.iter().flat_map(|&(old, new)| [old, new]).collect();
        let mut pairs = shift::find(inventory.stack.changes(), diffs);
        pairs.retain(|pair| !spoken_for.contains(&pair.old_index) && !spoken_for.contains(&pair.new_index));
        let mut matcher = matcher::Matcher::new(inventory, versions, catalog, &pairs);
        for &(old, new) in &stated.matches {
            matcher.settle_stated(old, new);
        }
        passes::run(&mut matcher);
        let ties = ties::find(&matcher);
        let unmatched = Unmatched::find(&matcher);
        pairs.extend(matcher.into_pairs());
        shift::mark_renamed_in_sliding_modules(&mut pairs, inventory);
        let slid_modules: HashMap<_, _> =
            pairs.iter().filter(|pair| pair.shifted).filter_map(shift::slid_module).collect();
        pairs.sort_by_key(|pair| pair.new_index);
        let mut identity = Self {
            by_old: pairs.iter().enumerate().map(|(position, pair)| (pair.old_index, position)).collect(),
            by_new: pairs.iter().enumerate().map(|(position, pair)| (pair.new_index, position)).collect(),
            tied: ties.iter().flat_map(|tie| &tie.old).map(|old| old.address.as_str()).collect(),
            pairs,
            ties,
            refusals: stated.refusals,
            unmatched,
            left_modules: slid_modules.values().copied().collect(),
            slid_modules,
            wholes: HashMap::default(),
            renumbered_lists: HashSet::default(),
            fills_a_list: false,
        };
        for (index, change) in inventory.stack.changes().iter().enumerate() {
            if let (None, Some(new), None) = (&change.old, &change.new, identity.by_new.get(&index)) {
                identity.unmatched.add_create(new);
            }
        }
        moves::classify(&mut identity, inventory);
        wholes::mark(&mut identity.pairs, &identity.unmatched, inventory);
        identity.wholes =
            identity.pairs.iter().filter_map(|pair| pair.whole).map(|whole| (whole.from, whole)).collect();
        identity.renumbered_lists = identity.pairs.iter().filter_map(Pair::renumbered_list).collect();
        let has_index = |address| steps(address).iter().any(|(_, key)| is_index(key));
        identity.fills_a_list = identity.pairs.iter().any(|pair| has_index(&pair.new.address) && !has_index(pair.from));
        identity
    }

    /// The pair whose old object is that of change `index`.
    pub(crate) fn pair_of_old(&self, index: usize) -> Option<&Pair<'a>> {
        self.pairs.get(*self.by_old.get(&index)?)
    }

    /// The pair whose new declaration is that of change `index`.
    pub(crate) fn pair_of_new(&self, index: usize) -> Option<&Pair<'a>> {
        self.pairs.get(*self.by_new.get(&index)?)
    }

    /// Whether a deleted resource may be one of several creates.
    pub(crate) fn is_tied(&self, old_address: &str) -> bool {
        self.tied.contains(old_address)
    }

    /// For a delete or a create without a match, all such of its type, if there are both.
    pub(crate) fn undecided(&self, address: &str) -> Option<&Undecided<'a>> {
        self.unmatched.group_of(address)
    }

    /// The unmatched creates that an unmatched delete may have become, closest first.
    pub(crate) fn near_matches(&self, old_address: &str) -> &[&'a Resource] {
        self.unmatched.near_matches.get(old_address).map_or(&[], Vec::as_slice)
    }

    /// An unmatched create that asks for just what a replaced object is, which may thus have lost its name to another.
    pub(crate) fn possible_heir(&self, replaced: &Resource) -> Option<&'a Resource> {
        self.unmatched.create_with_inputs_of(replaced)
    }

    /// `target` under the old index of a module that slid, from where the fix for that takes it along.
    pub(crate) fn before_slide(&self, pair: &Pair<'_>, target: &str) -> Option<String> {
        let (new, old) = holders(&pair.new.address).into_iter().find_map(|at| self.slid_modules.get_key_value(at))?;
        let stays_at_index = pair.old.address.starts_with(new);
        if stays_at_index { None } else { Some([old, target.strip_prefix(new)?].concat()) }
    }

    /// The call of the module around `address`, if an instance slid to that one's index or from it.
    pub(crate) fn sliding_module<'t>(&self, address: &'t str) -> Option<&'t str> {
        let slides = |holder: &&str| self.slid_modules.contains_key(holder) || self.left_modules.contains(holder);
        let instance = holders(address).into_iter().find(slides)?;
        Some(instance.rsplit_once('[')?.0)
    }

    /// Whether moves give other indexes to the items of a list that `address` is in.
    pub(crate) fn is_in_renumbered_list(&self, address: &str) -> bool {
        steps(address).iter().any(|(list, key)| is_index(key) && self.renumbered_lists.contains(list))
    }

    pub(crate) fn renumbers_a_list(&self) -> bool {
        !self.renumbered_lists.is_empty()
    }

    /// Where the move of a whole module or block takes an address, matched or not.
    pub(crate) fn carried(&self, address: &str) -> Option<String> {
        holders(address).into_iter().find_map(|holder| Some(self.wholes.get(holder)?.carry(address)))
    }

    /// Whether change `index` happens only because instances slid along a list.
    pub(crate) fn explains_shift(&self, index: usize) -> bool {
        self.pair_of_new(index).or(self.pair_of_old(index)).is_some_and(|pair| pair.shifted)
    }
}

impl<'a> Pair<'a> {
    fn new(old: &Candidate<'a>, new: &Candidate<'a>, basis: Basis, inputs: InputComparison<'a>) -> Self {
        Self {
            old: old.resource,
            new: new.resource,
            from: &old.resource.address,
            old_index: old.index,
            new_index: new.index,
            basis,
            inputs,
            kinship: None,
            shifted: false,
            kind: AddressChange::Name,
            parent: None,
            top: None,
            whole: None,
        }
    }

    /// Whether its two addresses differ in nothing but `count` indexes.
    pub(crate) fn is_only_renumbered(&self) -> bool {
        let [old, new] = [self.from, &self.new.address].map(|at| Address::parse(at).map(Address::with_blank_indexes));
        old == new
    }

    /// Its old list, if a move of its own takes it to another index.
    fn renumbered_list(&self) -> Option<&'a str> {
        if self.shifted || self.whole.is_some() {
            return None;
        }
        let counted = |address| steps(address).into_iter().filter(|(_, key)| is_index(key));
        let mut indexes = counted(self.from).zip(counted(&self.new.address));
        indexes.find(|((_, before), (_, after))| before != after).map(|((list, _), _)| list)
    }
}
