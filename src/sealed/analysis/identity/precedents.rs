//! What the resources that stay, and those that are matched already, show about the names of the rest.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use itertools::Itertools;

use super::candidate::Candidate;
use super::names::{Name, Words, has_digit, is_stock_name};
use crate::sealed::model::Resource;

/// For each word of a name.
const MAX_PEERS_TRIED: usize = 8;

/// An entry of the state, with its old name and its new one.
struct Peer<'a> {
    old: &'a Resource,
    before: Rc<Name>,
    after: Rc<Name>,
}

struct OtherMember<'s, 'a> {
    peer: &'s Peer<'a>,
    /// The words that tell the old name, and the new one, from those of the peer.
    leaves: Words,
    joins: Words,
}

/// By type, and by each word of the old name.
#[derive(Default)]
struct Peers<'a>(HashMap<&'a str, HashMap<String, Vec<Rc<Peer<'a>>>>>);

impl<'a> Peers<'a> {
    fn add(&mut self, peer: Peer<'a>) {
        let (of_type, peer) = (self.0.entry(&peer.old.kind).or_default(), Rc::new(peer));
        for word in &peer.before.words {
            let known = of_type.entry(word.clone()).or_default();
            if known.len() < MAX_PEERS_TRIED {
                known.push(Rc::clone(&peer));
            }
        }
    }

    /// The others of its type that had one of these words.
    fn named<'w>(&self, old: &Resource, words: impl Iterator<Item = &'w String>) -> Vec<&Peer<'a>> {
        let Some(of_type) = self.0.get(old.kind.as_str()) else { return Vec::new() };
        let peers = words
            .filter_map(|word| of_type.get(word))
            .flatten()
            .unique_by_with_hasher(|peer| Rc::as_ptr(peer), RandomState::default());
        peers.map(Rc::as_ref).filter(|peer| peer.old.address != old.address).collect()
    }
}

#[derive(Default)]
pub(super) struct Precedents<'a> {
    /// By a word that every match has lost, the words that they all gained. `None` once a match has kept it.
    renamings: HashMap<String, Option<Words>>,
    /// Those that stay or are matched.
    peers: Peers<'a>,
    /// The same for all that are deleted, whether matched or not, with their old name for a new one.
    deleted: Peers<'a>,
    /// By numbered module, the words of the key that its first match took.
    keys_taken: HashMap<&'a str, Words>,
    /// By a word of the old names, the numbered module or component to which its matches went. `None` for several.
    holders_taken: HashMap<String, Option<&'a str>>,
    /// Whether a match has changed its number.
    pub(super) has_renumbering: bool,
}

impl<'a> Precedents<'a> {
    /// Takes from `wanted` the words that now have all the peers that are tried.
    pub(super) fn add_staying(&mut self, resource: &'a Resource, wanted: &mut Words) {
        let name = Rc::new(Name::of(resource));
        self.peers.add(Peer { old: resource, before: Rc::clone(&name), after: Rc::clone(&name) });
        let of_type = &self.peers.0[resource.kind.as_str()];
        for word in name.words.iter().filter(|word| of_type[*word].len() == MAX_PEERS_TRIED) {
            wanted.remove(word);
        }
    }

    pub(super) fn add_deleted(&mut self, resource: &'a Resource, name: Rc<Name>) {
        self.deleted.add(Peer { old: resource, before: Rc::clone(&name), after: name });
    }

    pub(super) fn add_match(&mut self, old: &Candidate<'a>, new: &Candidate<'a>, [before, after]: [Rc<Name>; 2]) {
        self.has_renumbering |= before.numbers.len() == after.numbers.len() && before.numbers != after.numbers;
        let gained = &after.words - &before.words;
        for word in lendable(old, &before) {
            let known = self.renamings.entry(word.to_owned()).or_insert_with(|| Some(gained.clone()));
            if after.words.contains(word) {
                *known = None;
            } else if let Some(known) = known {
                known.retain(|word| gained.contains(word));
            }
        }
        let holder = numbered_holder(new);
        for word in lendable(old, &before).filter(|_| holder.is_some()) {
            self.holders_taken.entry(word.to_owned()).or_insert(holder).take_if(|known| Some(*known) != holder);
        }
        if is_sole_in_numbered_holder(old, &before) && !after.in_keys.is_empty() {
            self.keys_taken.entry(old.place.container).or_insert_with(|| after.in_keys.clone());
        }
        self.peers.add(Peer { old: old.resource, before, after });
    }

    fn renaming(&self, word: &str) -> Option<&Words> {
        self.renamings.get(word)?.as_ref()
    }

    /// Whether another resource of its type stays, or is matched.
    pub(super) fn has_peers(&self, resource: &Resource) -> bool {
        self.peers.0.contains_key(resource.kind.as_str())
    }

    /// Whether a match has kept a word of its `for_each` keys.
    pub(super) fn keeps_key(&self, name: &Name) -> bool {
        name.in_keys.iter().any(|word| matches!(self.renamings.get(word), Some(None)))
    }

    /// The words that its new name has, if it was renamed as its siblings were.
    pub(super) fn expected_words(&self, old: &Candidate<'a>, name: &Name) -> Words {
        let gained = lendable(old, name).filter_map(|word| self.renaming(word)).flatten();
        name.words.iter().chain(gained).cloned().collect()
    }

    /// The numbered modules or components that it is in, if it went where those with a word of its name did.
    pub(super) fn expected_holders(&self, old: &Candidate<'a>, name: &Name) -> Vec<&'a str> {
        lendable(old, name).filter_map(|word| *self.holders_taken.get(word)?).collect()
    }

    /// Whether `other` has a word that tells a peer from this resource, and none that tells it from that peer.
    pub(super) fn names_a_peer(&self, old: &Resource, name: &Name, other: &Name) -> bool {
        self.peers.named(old, name.words.iter()).iter().any(|peer| {
            let has_word_of =
                |one: &Name, not: &Name| one.words.difference(&not.words).any(|word| other.words.contains(word));
            has_word_of(&peer.before, name) && !has_word_of(name, &peer.before)
        })
    }

    /// Whether the new name only adds words, only drops words, or changes them as other matches do.
    pub(super) fn name_follows(&self, from: &Name, to: &Name) -> bool {
        let is_telling = |word: &String| {
            let is_carried = to.words.contains(word) || self.renaming(word).is_some_and(|gained| !gained.is_empty());
            is_carried && !is_stock_name(word)
        };
        let numbers_agree = from.numbers.is_empty() || to.numbers.is_empty() || from.numbers == to.numbers;
        numbers_agree
            && !to.is_only_holder_of(from)
            && from.words.iter().any(is_telling)
            && (from.words.iter().all(|word| self.is_carried(word, to)) || to.words.is_subset(&from.words))
    }

    /// Whether it is in a series whose members differ only in their numbers, before or after, and another would match as well.
    pub(super) fn has_numbered_peer(
        &self,
        old: &Resource,
        [from, to]: [&Name; 2],
        is_rival: impl Fn(&'a Resource) -> bool,
    ) -> bool {
        let mut peers = self.peers.named(old, from.words.iter()).into_iter();
        peers.any(|peer| (peer.before.is_next_to(from) || peer.after.is_next_to(to)) && is_rival(peer.old))
    }

    /// Whether one member may leave a series as another joins it, as tenants do. `shared` are words that make no
    /// series. `is_rival` says whether a member would match as well by its inputs.
    pub(super) fn is_change_of_members(
        &self,
        old: &Resource,
        [from, to]: [&Name; 2],
        shared: &Words,
        is_rival: impl Fn(&'a Resource) -> bool,
        has_other_doubt: impl FnOnce() -> bool,
    ) -> bool {
        // Beside an old name, every word of a numbered one would seem to be a new member's.
        let deleted = self.other_members(&self.deleted, old, [from, to], shared).filter(|_| !to.is_only_numbered());
        let members = self.other_members(&self.peers, old, [from, to], shared).chain(deleted);
        let members = members.unique_by(|member| &member.peer.old.address);
        let mut rivals = members.filter(|member| is_rival(member.peer.old));
        let Some(first) = rivals.next() else { return false };
        let are_keys = !first.joins.is_disjoint(&to.in_keys) || !first.leaves.is_disjoint(&from.in_keys);
        let are_holders = !first.leaves.is_disjoint(&from.inherited) && !first.joins.is_disjoint(&to.inherited);
        // One resource with a like name makes no series on its own.
        are_keys || are_holders || rivals.next().is_some() || has_other_doubt()
    }

    /// Whether the two are named for different members of a series, of which other matches show one to live on.
    /// `may_match` says whether the inputs leave it open that another member is meant.
    pub(super) fn crosses_members(
        &self,
        old: &Resource,
        [from, to]: [&Name; 2],
        shared: &Words,
        may_match: impl Fn(&'a Resource) -> bool,
    ) -> bool {
        let is_carried = |word: &String| self.is_carried(word, to);
        let lives_on = |word: &String| self.renamings.contains_key(word);
        let loses_its_key = from.in_keys.iter().any(lives_on)
            && !from.in_keys.iter().any(is_carried)
            && !to.words.is_subset(&from.words)
            && !to.is_only_numbered();
        let takes_another_key = to.in_keys.iter().any(lives_on)
            && to.in_keys.is_disjoint(&from.words)
            && !from.words.is_subset(&to.words)
            && from.numbers.is_empty();
        let mut members = self.other_members(&self.peers, old, [from, to], shared);
        loses_its_key
            || takes_another_key
            || members.any(|member| member.leaves.union(&member.joins).any(lives_on) && may_match(member.peer.old))
    }

    /// Whether the others in its module have taken one key, and the new name has another.
    pub(super) fn parts_from_siblings(&self, old: &Candidate<'a>, [from, to]: [&Name; 2]) -> bool {
        let taken = self.keys_taken.get(old.place.container).filter(|_| is_sole_in_numbered_holder(old, from));
        !to.in_keys.is_empty() && taken.is_some_and(|taken| !taken.is_subset(&to.words))
    }

    /// The deleted siblings whose own words the new name has, where it lacks the own words of the old one.
    pub(super) fn namesakes_of_new(&self, old: &Resource, [from, to]: [&Name; 2]) -> Vec<&'a Resource> {
        if !to.exchanges_words_of(from) {
            return Vec::new();
        }
        let is_named = |sibling: &&Peer| {
            let mut theirs = sibling.before.words.difference(&from.words).peekable();
            let mut own = from.words.difference(&sibling.before.words).peekable();
            theirs.peek().is_some()
                && own.peek().is_some()
                && theirs.all(|word| to.words.contains(word))
                && !own.any(|word| to.words.contains(word))
        };
        self.deleted.named(old, from.words.iter()).into_iter().filter(is_named).map(|sibling| sibling.old).collect()
    }

    /// Whether the new name has the word, or what other matches have in its place.
    fn is_carried(&self, word: &str, to: &Name) -> bool {
        to.words.contains(word) || self.renaming(word).is_some_and(|gained| gained.is_subset(&to.words))
    }

    /// The peers beside which the old and the new name are those of two different members.
    fn other_members<'s>(
        &'s self,
        peers: &'s Peers<'a>,
        old: &Resource,
        [from, to]: [&'s Name; 2],
        shared: &'s Words,
    ) -> impl Iterator<Item = OtherMember<'s, 'a>> + use<'s, 'a> {
        let peers =
            if to.exchanges_words_of(from) { peers.named(old, from.words.difference(shared)) } else { Vec::new() };
        peers.into_iter().filter_map(move |peer| {
            let (leaves, joins) = (&from.words - &peer.before.words, &to.words - &peer.after.words);
            let is_renamed = |word: &String| self.renaming(word).is_some_and(|gained| !gained.is_disjoint(&joins));
            let is_other_member = !leaves.is_empty()
                && !joins.is_empty()
                && leaves.is_disjoint(&to.words)
                && joins.is_disjoint(&from.words)
                && !leaves.iter().any(is_renamed);
            let is_in_series = to.words.intersection(&peer.after.words).any(|word| !shared.contains(word));
            let is_its_own = |word: &String| !from.words.contains(word) && !to.words.contains(word);
            let has_own_name = [&peer.before, &peer.after].iter().all(|name| name.words.iter().any(is_its_own));
            if is_other_member && is_in_series && has_own_name {
                Some(OtherMember { peer, leaves, joins })
            } else {
                None
            }
        })
    }
}

/// Then only the number of its module can have become its key.
fn is_sole_in_numbered_holder(old: &Candidate<'_>, name: &Name) -> bool {
    name.has_numbered_holder && name.in_keys.is_empty() && old.place.key.is_empty()
}

/// What says the same in another resource's name. A number does not, since two lists may be in different orders.
/// A numbered module or component as a whole does.
fn lendable<'n>(old: &Candidate<'n>, name: &'n Name) -> impl Iterator<Item = &'n str> + use<'n> {
    name.words.iter().map(String::as_str).filter(|word| !has_digit(word)).chain(numbered_holder(old))
}

pub(super) fn numbered_holder<'a>(candidate: &Candidate<'a>) -> Option<&'a str> {
    let place = candidate.place;
    let own_part = if candidate.resource.pulumi().is_some() { place.parent_name() } else { place.container };
    if has_digit(own_part) { Some(place.container) } else { None }
}
