//! The state fails Pulumi's integrity checks.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::evidence::listing;
use super::logged::errors_of;
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::catalog::ErrorKind;
use crate::sealed::fix::{Command, Fix, FixKind, Risk, StateEdit};
use crate::sealed::model::integrity::{Fault, Relation, Violation, violations};
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::{Failure, Quote, Resource, Sentence, State, StateFacts, count, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let failure = errors_of(facts, &[ErrorKind::BrokenState]).map(|(failure, _)| failure).next();
    if let Some(state) = &facts.stack.state {
        let found = violations(state);
        if !found.is_empty() {
            return vec![from_state(state, found, failure)];
        }
    }
    match failure {
        Some(failure) => vec![from_log(facts, failure)],
        None => Vec::new(),
    }
}

fn from_state(state: &State, found: &[Violation], failure: Option<&Failure>) -> Finding {
    let clauses: Vec<_> =
        found.iter().map(|violation| describe(&violation.fault, entry_of(state, violation))).unique().collect();
    let at_fault = found
        .iter()
        .filter_map(|violation| entry_of(state, violation))
        .filter(|entry| !entry.address.is_empty())
        .unique_by(|entry| &entry.address);
    let mut because = Sentence::from(clauses.first());
    if clauses.len() > 1 {
        because = say!("{} (and {})", because, count(clauses.len() - 1, "more fault", "more faults"));
    }
    let mut finding = refusal()
        .because(because)
        .confidence(Confidence::Certain, "these are the checks that Pulumi makes on every run")
        .about(at_fault.map(Resource::quote))
        .why(
            "Pulumi reports only the first fault that it meets. An edit by hand or an interrupted run is the usual \
             cause.",
        )
        .evidence(listing("Every fault, in the order of the file", clauses.iter().map(|clause| say!("{}.", clause))));
    if let Some(failure) = failure {
        finding = finding.quoting(failure);
    } else if let StateFacts::Pulumi(pulumi) = &state.engine
        && let Some(recorded) = &pulumi.integrity_error
    {
        finding = finding.evidence(Evidence::message(Quote::message(recorded)));
    }
    finding.fix(repair(state, found))
}

fn entry_of<'s>(state: &'s State, violation: &Violation) -> Option<&'s Resource> {
    state.resources.get(violation.entry?)
}

fn from_log(facts: &Facts, failure: &Failure) -> Finding {
    let first_urn =
        failure.message.split(' ').map(|word| word.trim_end_matches("'s")).find(|word| Urn::parse(word).is_some());
    let export = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the stack export, to see every fault at once")
        .step(Command::SaveState)
        .caution("If the export fails with the same error, add `--disable-integrity-checking`.");
    let repair = Fix::new(FixKind::StateEdit, Risk::Care, "Have Pulumi repair the state")
        .steps([Command::BackUpState, Command::StateRepair]);
    let mut finding = refusal()
        .because("its entries contradict each other")
        .confidence(Confidence::Certain, "the log says so")
        .about(first_urn.map(Quote::resource))
        .quoting(failure)
        .why("Pulumi reports only the first fault that it meets, so there may be more.");
    if facts.stack.state.is_some() {
        finding = finding.why("The export here passes every check, so it is from another moment than the log.");
    }
    finding.fixes([export, repair])
}

fn refusal() -> Finding {
    Finding::new(Severity::Error, "Pulumi refuses to use this state")
        .outcome(Outcome::Fails)
        .effect("Every preview, update and refresh fails until it is repaired. Nothing in the cloud is affected.")
}

fn describe(fault: &Fault, entry: Option<&Resource>) -> Sentence {
    let name: Sentence = entry.map(Resource::quote).into();
    let relation = |relation: &Relation| match relation {
        Relation::Provider => "uses the provider",
        Relation::Parent => "has the parent",
        Relation::Dependency | Relation::PropertyDependency => "depends on",
        Relation::DeletedWith => "is deleted with",
        Relation::ReplaceWith => "is replaced with",
    };
    match fault {
        Fault::Magic => say!("`manifest.magic` does not match `manifest.version`"),
        Fault::SnippetId => say!("a snippet's `uuid` is missing or used twice"),
        Fault::NoUrn => say!("an entry has no URN"),
        Fault::NoType => say!("{} has no type", name),
        Fault::ComponentWithId => say!("{} is a component, but has an id", name),
        Fault::UnusableProvider => say!("the provider {} lacks a valid URN or id", name),
        Fault::BadProviderReference => say!("{} has a provider reference that cannot be read", name),
        Fault::Duplicate => say!("{} is in the state twice, and neither copy is marked for deletion", name),
        Fault::Missing(how, urn) => {
            say!("{} {} {}, which is not in the state", name, relation(how), Quote::resource(urn))
        }
        Fault::Later(how, urn) => say!("{} {} {}, which comes after it", name, relation(how), Quote::resource(urn)),
        Fault::ProviderId(urn) => {
            say!("{} uses the provider {} under an id that it does not have", name, Quote::resource(urn))
        }
    }
}

fn repair(state: &State, found: &[Violation]) -> Fix {
    let mut ids: HashMap<_, HashSet<_>> = HashMap::default();
    for entry in &state.resources {
        ids.entry(&entry.address).or_default().insert(&entry.id);
    }
    let mut plain_copies = BTreeSet::new();
    let mut manual_steps = Vec::new();
    for violation in found {
        // Copies of one entry with one id leave nothing to decide.
        if violation.fault == Fault::Duplicate
            && let Some(entry) = entry_of(state, violation)
            && ids.get(&entry.address).is_some_and(|ids| ids.len() == 1)
        {
            plain_copies.insert(entry.quote());
        } else if let Some(step) = by_hand(&violation.fault)
            && !manual_steps.contains(&step)
        {
            manual_steps.push(step);
        }
    }

    let mut fix = Fix::new(FixKind::StateEdit, Risk::Care, "Repair the state").step(Command::BackUpState);
    // The automatic edits are offered only when they leave a state that Pulumi accepts.
    if manual_steps.is_empty() {
        fix = fix
            .steps(plain_copies.into_iter().map(|resource| StateEdit::Forget { resource }))
            .steps(automatic_edits(found));
    } else {
        fix = fix.steps(manual_steps.into_iter().map(Sentence::from)).step(say!(
            "Make these edits in a copy of the export, and check that copy here before `pulumi stack import --file`."
        ));
    }
    if found.iter().any(is_dangling_reference) {
        fix = fix.caution(
            "If a missing entry's object still exists, put the entry back from an older export instead: otherwise the \
             next update creates a second one.",
        );
    }
    fix.expect("The preview runs through.")
}

fn automatic_edits(found: &[Violation]) -> Vec<StateEdit> {
    let mut edits = Vec::new();
    if found.iter().any(|violation| violation.fault == Fault::Magic) {
        edits.push(StateEdit::RestoreMagic);
    }
    if found.iter().any(is_dangling_reference) {
        edits.push(StateEdit::DropDanglingReferences);
    }
    if found.iter().any(|violation| matches!(violation.fault, Fault::Later(..))) {
        edits.push(StateEdit::Reorder);
    }
    edits
}

/// A reference to a missing entry that can simply be dropped, which one to a provider cannot.
fn is_dangling_reference(violation: &Violation) -> bool {
    matches!(&violation.fault, Fault::Missing(relation, _) if *relation != Relation::Provider)
}

fn by_hand(fault: &Fault) -> Option<&'static str> {
    Some(match fault {
        Fault::Duplicate => {
            "Of two entries with one URN, keep the one whose id is the live object's. Remove the other, or give it \
             `\"delete\": true` to have its object deleted."
        }
        Fault::ProviderId(_) => {
            "End each `provider` reference with the `id` that the provider's entry has now, if that provider reaches \
             the same account."
        }
        Fault::Missing(Relation::Provider, _) | Fault::BadProviderReference | Fault::UnusableProvider => {
            "Put the provider's entry and references back from an older export. If its objects are gone, as with a \
             deleted cluster, remove their entries instead."
        }
        Fault::ComponentWithId => {
            "Remove the `id` of each component, or set `\"custom\": true` if it is a cloud object."
        }
        Fault::NoUrn | Fault::NoType | Fault::SnippetId => "Restore the missing fields from an older export.",
        Fault::Magic | Fault::Missing(..) | Fault::Later(..) => return None,
    })
}
