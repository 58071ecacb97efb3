//! The project part of every URN changed.

use super::Finding;
use super::identity::{self, MoveReason};
use crate::sealed::analysis::{AddressChange, Facts, Pair};
use crate::sealed::model::{Quote, Resource, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    identity::findings(facts, AddressChange::Project, explain)
}

fn explain(_: &Facts, pair: &Pair) -> MoveReason {
    let project = |resource: &Resource| resource.urn().map(|urn| Quote::name(urn.project));
    MoveReason {
        because: say!("the project was renamed from {} to {}", project(pair.old), project(pair.new)),
        why: say!("The `name` in `Pulumi.yaml` is part of every URN, so Pulumi takes every resource for a new one."),
    }
}
