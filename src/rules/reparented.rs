//! It moved to another parent or module.

use super::Finding;
use super::identity::{self, Wording};
use crate::analysis::{Facts, Move, Pair};
use crate::model::{Pronoun, Quote, Resource, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    identity::findings(facts, Move::Parent, word)
}

fn word(facts: &Facts<'_>, pair: &Pair<'_>) -> Wording {
    if !facts.stack.is_pulumi() {
        return Wording {
            because: say!("{} moved to {}", Pronoun::It, pair.new.quote()),
            why: say!("The path of modules is part of an address, so the new address is taken for a new resource."),
        };
    }
    let parent = |resource: &Resource| {
        resource.parent().filter(|_| resource.urn().is_some_and(|urn| !urn.ancestors.is_empty())).map(Quote::resource)
    };
    let because = match (parent(pair.old), parent(pair.new)) {
        (None, Some(to)) => say!("{} moved into {}", Pronoun::It, to),
        (Some(from), None) => say!("{} moved out of {}", Pronoun::It, from),
        (Some(from), Some(to)) => say!("{} moved from {} into {}", Pronoun::It, from, to),
        (None, None) => say!("{} moved to another parent", Pronoun::It),
    };
    Wording {
        because,
        why: say!(
            "The types of its ancestors are part of a URN, so under another parent Pulumi takes it for a new resource."
        ),
    }
}
