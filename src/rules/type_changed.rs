//! The type token changed.

use super::Finding;
use super::identity::{self, Wording};
use crate::analysis::{Facts, Move, Pair};
use crate::catalog::Kinship;
use crate::model::pulumi::Token;
use crate::model::{Pronoun, Quote, Role, Sentence, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    identity::findings(facts, Move::Type, word)
}

fn word(facts: &Facts<'_>, pair: &Pair<'_>) -> Wording {
    let identity = say!(
        "The type is part of a resource's identity, so {} takes it for a new resource.",
        facts.stack.engine.name()
    );
    let kinship = pair.kinship.map(|kinship| match kinship {
        Kinship::Aliased => "The provider's SDK aliases the old type, but that alias did not take effect here. An alias of your own is safe.",
        Kinship::Successor => "Both types manage the same kind of object, but this release does not alias the old one. An alias of your own is safe.",
        Kinship::Family => "Only the API version differs, and that usually means the same kind of object.",
        Kinship::Different => "These two types look alike but are different cloud resources, so an alias is not safe.",
        Kinship::Unrelated => "No provider release that we know links the two types.",
    });
    Wording { because: moved_part(pair), why: identity.then(kinship) }
}

fn moved_part(pair: &Pair<'_>) -> Sentence {
    let (old, new) = (Token::parse(&pair.old.kind), Token::parse(&pair.new.kind));
    let tokens = say!("from {} to {}", pair.old.type_quote(), pair.new.type_quote());
    let same = (old.package == new.package, old.module == new.module, old.name == new.name);
    match same {
        _ if pair.new.role != Role::Managed || pair.new.pulumi().is_none() => {
            say!("{} type changed {}", Pronoun::Its, tokens)
        }
        (true, true, true) if old.api_version != new.api_version => {
            let version = |token: Token<'_>| {
                token.api_version.map_or(say!("the default"), |version| Quote::version(version).into())
            };
            say!("the API version in its type changed from {} to {}", version(old), version(new))
        }
        (true, false, true) => say!("{} type moved to another module, {}", Pronoun::Its, tokens),
        (true, true, false) => say!("{} type was renamed {}", Pronoun::Its, tokens),
        (false, ..) => say!("{} type moved to another package, {}", Pronoun::Its, tokens),
        _ => say!("{} type changed {}", Pronoun::Its, tokens),
    }
}
