//! It moved to another parent or module.

use super::Finding;
use super::identity::{self, MoveReason};
use crate::sealed::analysis::{AddressChange, Facts, Pair};
use crate::sealed::model::{Engine, Pronoun, Sentence, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    identity::findings(facts, AddressChange::Parent, explain)
}

fn explain(facts: &Facts, pair: &Pair) -> MoveReason {
    match facts.stack.engine {
        Engine::Pulumi => MoveReason {
            because: change_of_parent(pair),
            why: say!(
                "The types of its ancestors are part of a URN, so under another parent Pulumi takes it for a new \
                 resource."
            ),
        },
        Engine::Terraform | Engine::OpenTofu => MoveReason {
            because: say!("{} moved to {}", Pronoun::It, pair.new.quote()),
            why: say!("The path of modules is part of an address, so the new address is taken for a new resource."),
        },
    }
}

fn change_of_parent(pair: &Pair) -> Sentence {
    match (identity::own_parent(pair.old), identity::own_parent(pair.new)) {
        (None, Some(to)) => say!("{} moved into {}", Pronoun::It, to),
        (Some(from), None) => say!("{} moved out of {}", Pronoun::It, from),
        (Some(from), Some(to)) => say!("{} moved from {} into {}", Pronoun::It, from, to),
        (None, None) => say!("{} moved to another parent", Pronoun::It),
    }
}
