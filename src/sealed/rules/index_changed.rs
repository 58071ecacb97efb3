//! The `count` index or `for_each` key changed.

use super::Finding;
use super::identity::{self, MoveReason};
use crate::sealed::analysis::{AddressChange, Facts, Pair};
use crate::sealed::model::{Pronoun, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    identity::findings(facts, AddressChange::Index, explain)
}

fn explain(_: &Facts, pair: &Pair) -> MoveReason {
    if pair.shifted {
        return MoveReason {
            because: say!("{} place in the list behind `count` changed", Pronoun::Its),
            why: say!(
                "With `count`, an instance is known by its position. Adding or removing an item moves every item \
                 after it."
            ),
        };
    }
    MoveReason {
        because: say!("{} address is now {}", Pronoun::Its, pair.new.quote()),
        why: say!(
            "The `count` index or `for_each` key is part of an address, so another key is taken for a new resource."
        ),
    }
}
