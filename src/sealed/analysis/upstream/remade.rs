//! The changes that make a new object in place of an old one: replaces, and the create halves of pairs.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::sealed::analysis::identifiers::identifiers;
use crate::sealed::analysis::{Identity, Inventory};
use crate::sealed::model::terraform::Address;
use crate::sealed::model::{Action, Resource};

/// Every list of changes that it gives is in order.
pub(super) struct Remade<'a, 'b> {
    inventory: &'b Inventory<'a>,
    identity: &'b Identity<'a>,
    indexes: OnceCell<Vec<usize>>,
    by_block: OnceCell<HashMap<String, Vec<usize>>>,
    by_identifier: OnceCell<HashMap<&'a str, Vec<usize>>>,
}

impl<'a, 'b> Remade<'a, 'b> {
    pub(super) fn new(inventory: &'b Inventory<'a>, identity: &'b Identity<'a>) -> Self {
        Self {
            inventory,
            identity,
            indexes: OnceCell::new(),
            by_block: OnceCell::new(),
            by_identifier: OnceCell::new(),
        }
    }

    /// The old object that change `index` stands in for, when it makes a new one.
    pub(super) fn former(&self, index: usize) -> Option<&'a Resource> {
        let change = self.inventory.stack.changes().get(index)?;
        match change.action {
            Action::Replace => change.old.as_deref(),
            Action::Create => self.identity.pair_of_new(index).map(|pair| pair.old),
            _ => None,
        }
    }

    /// Those under `address`: one, or several instances of a Terraform block.
    pub(super) fn at(&self, address: &str) -> &[usize] {
        let Some(index) = self.inventory.change_index(address) else {
            return self.by_block.get_or_init(|| self.index_blocks()).get(address).map_or(&[], Vec::as_slice);
        };
        let index = match self.identity.pair_of_old(index) {
            // The state's dependencies name the old half of a pair.
            Some(pair) if !pair.shifted => pair.new_index,
            _ => index,
        };
        match self.all().binary_search(&index) {
            Ok(position) => &self.all()[position..=position],
            Err(_) => &[],
        }
    }

    /// Those whose old object had this id, name or other identifier.
    pub(super) fn once_known_as(&self, identifier: &str) -> &[usize] {
        self.by_identifier.get_or_init(|| self.index_identifiers()).get(identifier).map_or(&[], Vec::as_slice)
    }

    fn all(&self) -> &[usize] {
        let count = self.inventory.stack.changes().len();
        self.indexes.get_or_init(|| (0..count).filter(|&index| self.former(index).is_some()).collect())
    }

    fn index_blocks(&self) -> HashMap<String, Vec<usize>> {
        let mut blocks: HashMap<_, Vec<_>> = HashMap::default();
        for &index in self.all() {
            let Some(address) = Address::parse(&self.inventory.change_at(index).address) else { continue };
            for spelling in address.spellings() {
                blocks.entry(spelling).or_default().push(index);
            }
        }
        blocks
    }

    fn index_identifiers(&self) -> HashMap<&'a str, Vec<usize>> {
        let mut owners: HashMap<_, Vec<_>> = HashMap::default();
        for &index in self.all() {
            let Some(former) = self.former(index) else { continue };
            for identifier in identifiers(former) {
                let known = owners.entry(identifier).or_default();
                if known.last() != Some(&index) {
                    known.push(index);
                }
            }
        }
        owners
    }
}
