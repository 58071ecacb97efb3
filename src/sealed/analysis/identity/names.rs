//! The words of an address, which a refactor tends to keep even as it moves them to another part of it.

use std::collections::BTreeSet;

use super::candidate::Place;
use crate::sealed::model::Resource;
use crate::sealed::model::terraform::{Address, Instance, is_index};

pub(super) type Words = BTreeSet<String>;

/// Of a resource, and of its parent or its modules.
#[derive(Default)]
pub(super) struct Name {
    /// A bare number is only a place in a list, and so no word.
    pub(super) words: Words,
    /// Those of `words` that the parent or the modules have.
    pub(super) inherited: Words,
    /// Those of `words` that are in a `for_each` key.
    pub(super) in_keys: Words,
    /// Indexes and other numbers, in order. A module's index is marked, since its list is not that of a resource.
    pub(super) numbers: Vec<String>,
    pub(super) has_numbered_holder: bool,
}

impl Name {
    pub(super) fn of(resource: &Resource) -> Self {
        let place = Place::of(resource);
        let mut name = Self::default();
        name.add(Instance { name: place.parent_name(), key: "" });
        for module in Address::parse(&resource.address).map(|address| address.modules).unwrap_or_default() {
            name.add(module);
            if let Some(index) = name.numbers.last_mut().filter(|_| is_index(module.key)) {
                index.push('.');
            }
        }
        name.inherited = name.words.clone();
        name.has_numbered_holder = !name.numbers.is_empty();
        name.add(Instance { name: place.name, key: place.key });
        name
    }

    /// Whether a number, and no key, says which member of a series it is.
    pub(super) fn is_only_numbered(&self) -> bool {
        self.in_keys.is_empty() && !self.numbers.is_empty()
    }

    pub(super) fn is_next_to(&self, other: &Self) -> bool {
        self.words == other.words && self.numbers != other.numbers
    }

    /// Whether it both lacks a word of the other name, and has one of its own.
    pub(super) fn exchanges_words_of(&self, other: &Self) -> bool {
        !self.words.is_subset(&other.words) && !other.words.is_subset(&self.words)
    }

    /// Whether it has nothing but words of the other's parent or modules, although that has a name of its own.
    pub(super) fn is_only_holder_of(&self, other: &Self) -> bool {
        self.words.is_subset(&other.inherited)
            && other.words.difference(&other.inherited).any(|word| !is_stock_name(word))
    }

    fn add(&mut self, Instance { name, key }: Instance<'_>) {
        let is_word = |word: &String| !word.bytes().all(|byte| byte.is_ascii_digit());
        self.words.extend(words(name).into_iter().filter(is_word));
        self.in_keys.extend(words(key).into_iter().filter(is_word));
        // Keys such as `10.0.1.0/24` differ in their numbers alone.
        if !is_index(key) && has_digit(key) {
            self.in_keys.insert(key.to_owned());
        }
        self.words.extend(self.in_keys.iter().cloned());
        let numbers = [name, key].into_iter().flat_map(|part| part.split(|letter: char| !letter.is_ascii_digit()));
        self.numbers.extend(numbers.filter(|number| !number.is_empty()).map(str::to_owned));
    }
}

/// Modules give such names to whatever they hold one of.
pub(super) fn is_stock_name(word: &str) -> bool {
    ["this", "main", "default"].contains(&word)
}

pub(super) fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The `count` indexes and `for_each` keys of an address, outermost first.
pub(super) fn instance_keys(address: &str) -> Vec<&str> {
    let Some(address) = Address::parse(address) else { return Vec::new() };
    address.modules.iter().chain([&address.instance]).map(|part| part.key).filter(|key| !key.is_empty()).collect()
}

/// Empty for a Pulumi resource.
pub(super) fn block_of(resource: &Resource) -> String {
    resource.block().unwrap_or_default()
}

/// Whether all words of one name are in the other, as in `assets` and `static-assets`.
pub(super) fn names_are_related(one: &str, other: &str) -> bool {
    let (one, other) = (words(one), words(other));
    let within = |few: &[String], many: &[String]| !few.is_empty() && few.iter().all(|word| many.contains(word));
    within(&one, &other) || within(&other, &one)
}

/// In lower case and in the singular.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(singular).map(str::to_owned).collect()
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| !stem.is_empty() && word != "this").unwrap_or(word)
}
