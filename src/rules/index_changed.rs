//! The `count` index or `for_each` key changed.

use super::Finding;
use super::identity::{self, Wording};
use crate::analysis::{Facts, Move, Pair};
use crate::model::{Pronoun, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    identity::findings(facts, Move::Index, word)
}

fn word(_: &Facts<'_>, pair: &Pair<'_>) -> Wording {
    if pair.shifted {
        return Wording {
            because: say!("{} place in the list behind `count` changed", Pronoun::Its),
            why: say!(
                "With `count`, an instance is known by its position. Adding or removing an item moves every item after it."
            ),
        };
    }
    Wording {
        because: say!("{} address is now {}", Pronoun::Its, pair.new.quote()),
        why: say!(
            "The `count` index or `for_each` key is part of an address, so another key is taken for a new resource."
        ),
    }
}
