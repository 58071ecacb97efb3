//! How sure it is that the two sides of a pair are one object, and what shows it.

use crate::sealed::analysis::{Basis, Facts, InputComparison, Pair};
use crate::sealed::catalog::Kinship;
use crate::sealed::model::{InputOwners, Path, Resource};
use crate::sealed::rules::{Confidence, DiffRow, Evidence, Finding, RowRole};

const MAX_MATCHES_SHOWN: usize = 6;
const MAX_SIBLINGS_TRIED: usize = 8;

pub(super) fn attach(facts: &Facts, finding: Finding, pair: &Pair) -> Finding {
    let (confidence, reason) = sureness(facts, pair);
    let mut finding = finding.about([pair.old.quote(), pair.new.quote()]).confidence(confidence, reason);
    if pair.kinship != Some(Kinship::Different) {
        finding = finding.pair(Some((pair.old.quote(), pair.new.quote())));
    }
    if pair.old.kind != pair.new.kind {
        finding = finding.evidence(Evidence::types(pair.old.type_quote(), pair.new.type_quote()));
    }
    finding.evidence(diff(pair.old, pair.new, &pair.inputs))
}

fn sureness(facts: &Facts, pair: &Pair) -> (Confidence, &'static str) {
    let comparison = &pair.inputs;
    match pair.basis {
        Basis::Stated => (Confidence::Certain, "you paired them"),
        Basis::Links => (Confidence::Likely, "the inputs are the same, and so is what it uses or what uses it"),
        Basis::Name => {
            (Confidence::Likely, "the inputs are the same, and its name tells it from others that have them")
        }
        Basis::Declaration if pair.kinship == Some(Kinship::Family) => {
            (Confidence::Likely, "the name and place are the same, and the types are of one family")
        }
        Basis::Declaration => (Confidence::Certain, "the logical name and the place are the same"),
        Basis::PhysicalName => {
            (Confidence::Certain, "both have the same name in the cloud, and no other resource does")
        }
        Basis::Parent => (Confidence::Likely, "it has the same place under a matched parent"),
        Basis::Children => (Confidence::Likely, "what it holds is the same"),
        Basis::LogicalName if comparison.different.is_empty() => {
            (Confidence::Likely, "the logical name and the inputs are the same")
        }
        Basis::Inputs if comparison.same.is_empty() && !comparison.unknown.is_empty() => {
            (Confidence::Likely, "it refers to the same resources, and nothing else matches as well")
        }
        Basis::Inputs if comparison.same.is_empty() => {
            (Confidence::Possible, "it is the only match of its type, but there are no inputs to tell it by")
        }
        Basis::Inputs if has_like_sibling(facts, pair) => {
            (Confidence::Possible, "the inputs are the same, but so are those of an instance that stays")
        }
        Basis::Inputs => (Confidence::Likely, "the inputs are the same, and no other new resource has them"),
        Basis::LogicalName | Basis::SimilarInputs => {
            (Confidence::Possible, "most inputs are the same, and nothing else matches better")
        }
    }
}

/// One of several equal instances may have left the set while another joined it.
fn has_like_sibling(facts: &Facts, pair: &Pair) -> bool {
    let block = pair.old.block().unwrap_or_default();
    let mut staying = facts.inventory.instances(&block).iter().take(MAX_SIBLINGS_TRIED).filter_map(|step| step.sides());
    staying.any(|(sibling, _)| InputComparison::of(sibling, pair.new).different.is_empty())
}

pub(super) fn diff(old: &Resource, new: &Resource, comparison: &InputComparison) -> Option<Evidence> {
    let (shown, unshown) = comparison.same.split_at(comparison.same.len().min(MAX_MATCHES_SHOWN));
    let groups = [
        (comparison.different.as_slice(), RowRole::Differs),
        (comparison.unknown.as_slice(), RowRole::Follows),
        (comparison.follow_name.as_slice(), RowRole::Differs),
        (shown, RowRole::Matches),
    ];
    // Another type may have had an input under another name.
    let owners = if old.kind == new.kind { Some(InputOwners::new(old, new)) } else { None };
    let mut rows = Vec::with_capacity(groups.iter().map(|(properties, _)| properties.len()).sum());
    for (properties, role) in groups {
        for &(key, before, after) in properties {
            let path = Path::key(key);
            rows.push(match &owners {
                Some(owners) => DiffRow { path: path.quote(), role, values: owners.values(key) },
                None => DiffRow::new(&[old, new], &path, before, after, role),
            });
        }
    }
    if rows.is_empty() {
        return None;
    }
    Some(Evidence::rows(rows, unshown.len()))
}
