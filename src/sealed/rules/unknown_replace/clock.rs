//! A value that a function makes anew on every plan.

use crate::sealed::analysis::Facts;
use crate::sealed::fix::{Fix, FixKind};
use crate::sealed::model::terraform::Expression;
use crate::sealed::model::{Action, FileText, Path, Resource, Value, say};
use crate::sealed::rules::replace::{Replace, named};
use crate::sealed::rules::{Confidence, Finding};

/// The change whose own code calls the function, and the arguments in which it does.
pub(super) struct Clock<'f, 'a> {
    owner: Replace<'f, 'a>,
    paths: Vec<Path>,
}

impl<'f, 'a> Clock<'f, 'a> {
    /// In the forcing paths themselves, or in all that is unknown of the one resource that feeds them.
    pub(super) fn find(
        facts: &'f Facts<'a>,
        change: Replace<'f, 'a>,
        paths: &[Path],
        sources: &[FileText],
    ) -> Option<Self> {
        if paths.iter().all(|path| is_made_anew(change.new, path.root())) {
            return Some(Self { owner: change, paths: paths.to_vec() });
        }
        let [source] = sources else { return None };
        let index =
            facts.inventory.change_index(source).filter(|&index| facts.change(index).action == Action::Update)?;
        let owner = Replace::at(facts, index)?;
        let arguments = owner.new.terraform()?.block.iter().flat_map(|block| &block.arguments).map(|(key, _)| key);
        let unknown: Vec<_> =
            arguments.filter(|key| owner.new.inputs.get(key).is_some_and(Value::has_unknown)).collect();
        if unknown.is_empty() || !unknown.iter().all(|key| is_made_anew(owner.new, key)) {
            return None;
        }
        Some(Self { owner, paths: unknown.into_iter().map(Path::key).collect() })
    }

    pub(super) fn explain(&self, finding: Finding, change: Replace, forcing: &[Path]) -> Finding {
        let (owner, mut made) = (self.owner, named(&self.paths));
        let because = if owner.index == change.index {
            say!("{} gets a new value from a function on every plan", &made)
        } else {
            made = say!("{} of {}", made, owner.new.quote());
            say!("{} follows {}, which gets a new value from a function on every plan", named(forcing), &made)
        };
        let stable = owner.restore(say!("Give {} a value that stays", &made), &self.paths, &owner.old.inputs);
        finding
            .because(because)
            .why(say!(
                "{} is unknown although it refers to no resource, so it calls `timestamp()`, `uuid()`, `bcrypt()` or the \
                 like. No apply settles that, with or without `-target`.",
                made
            ))
            .confidence(Confidence::Likely, "the configuration shows an expression with no constant and no reference")
            .fix(Fix { kind: FixKind::StableValue, ..stable }.caution(SUCCESSORS).expect(change.not_replaced()))
            .fix(owner.ignore(&self.paths).expect(change.not_replaced()))
    }
}

pub(super) const SUCCESSORS: &str = "A `time_static` or `random_id` resource stays too, but its first value replaces this \
                                     once more. If it is meant to be replaced on every run, change nothing.";

/// Only an impure function makes an argument unknown that refers to nothing.
fn is_made_anew(resource: &Resource, key: &str) -> bool {
    let Some(facts) = resource.terraform() else { return false };
    let is_expression = facts.expression(key).is_none_or(|form| form == Expression::Computed);
    is_expression && resource.declared_sources(key).is_some_and(<[_]>::is_empty)
}
