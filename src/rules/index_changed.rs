//! The `count` index or `for_each` key changed.

use super::Finding;
use super::identity::{self, Wording};
use crate::analysis::{Facts, Move, Pair};
use crate::model::say;

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    identity::findings(facts, Move::Index, word)
}

fn word(_: &Facts<'_>, pair: &Pair<'_>) -> Wording {
    if pair.shifted {
        return Wording {
            because: say!("its place in the list behind `count` changed"),
            why: say!(
                "With `count`, an instance is known by its position. Adding or removing an item moves every item after it."
            ),
        };
    }
    Wording {
        because: say!("its address is now {}", pair.new.quote()),
        why: say!(
            "The `count` index or `for_each` key is part of an address, so another key is taken for a new resource."
        ),
    }
}
