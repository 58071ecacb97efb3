//! The logical name changed.

use super::Finding;
use super::identity::{self, MoveReason};
use crate::sealed::analysis::{AddressChange, Facts, Pair};
use crate::sealed::model::{Pronoun, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    identity::findings(facts, AddressChange::Name, explain)
}

fn explain(facts: &Facts, pair: &Pair) -> MoveReason {
    MoveReason {
        because: say!("{} was renamed to {}", Pronoun::It, pair.new.quote()),
        why: say!(
            "{} knows a resource only by its name in the code, so it takes {} for a new resource and {} for one that \
             was removed.",
            facts.stack.engine.name(),
            pair.new.quote(),
            pair.old.quote()
        ),
    }
}
