//! The project part of every URN changed.

use super::Finding;
use super::identity::{self, Wording};
use crate::analysis::{Facts, Move, Pair};
use crate::model::{Quote, Resource, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    identity::findings(facts, Move::Project, word)
}

fn word(_: &Facts<'_>, pair: &Pair<'_>) -> Wording {
    let project = |resource: &Resource| resource.urn().map(|urn| Quote::name(urn.project));
    Wording {
        because: say!("the project was renamed from {} to {}", project(pair.old), project(pair.new)),
        why: say!("The `name` in `Pulumi.yaml` is part of every URN, so Pulumi takes every resource for a new one."),
    }
}
