use foldhash::{HashMap, HashSet};

use super::hazard::{errors_of, listing};
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::catalog::ErrorKind;
use crate::fix::{Command, Fix, FixKind, Risk, StateEdit};
use crate::model::integrity::{Fault, Relation, Violation, violations};
use crate::model::pulumi::Urn;
use crate::model::{Failure, Quote, Resource, Sentence, State, StateFacts, count, say};
use crate::sort::distinct;

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let failure = errors_of(facts, &[ErrorKind::BrokenState]).map(|(failure, _)| failure).next();
    let state = facts.stack.state.as_ref();
    match state.map(|state| (state, violations(state))).filter(|(_, found)| !found.is_empty()) {
        Some((state, found)) => vec![from_state(state, found, failure)],
        None => failure.map(|failure| from_log(failure, state.is_some())).into_iter().collect(),
    }
}

fn from_state(state: &State, found: &[Violation], failure: Option<&Failure>) -> Finding {
    let entry = |violation: &Violation| state.resources.get(violation.entry?);
    let mut said = HashSet::default();
    let clauses = found.iter().map(|violation| describe(&violation.fault, entry(violation)));
    let clauses: Vec<_> = clauses.filter(|clause| said.insert(clause.clone())).collect();
    let mut named = HashSet::default();
    let at_fault =
        found.iter().filter_map(entry).filter(|entry| !entry.address.is_empty() && named.insert(&entry.address));
    let because = match &clauses[..] {
        [first, rest @ ..] if !rest.is_empty() => {
            say!("{} (and {})", first, count(rest.len(), "more fault", "more faults"))
        }
        all => all.first().into(),
    };
    let recorded = match &state.engine {
        StateFacts::Pulumi(facts) => {
            facts.integrity_error.as_ref().map(|message| Evidence::message(Quote::message(message)))
        }
        StateFacts::Terraform(_) => None,
    };
    refusal()
        .because(because)
        .confidence(Confidence::Certain, "these are the checks that Pulumi makes on every run")
        .about(at_fault.map(Resource::quote))
        .why("Pulumi reports only the first fault that it meets. An edit by hand or an interrupted run is the usual cause.")
        .evidence(listing("Every fault, in the order of the file", clauses.iter().map(|clause| say!("{}.", clause))))
        .evidence(recorded.filter(|_| failure.is_none()))
        .quoting(failure)
        .fix(repair(state, found))
}

fn from_log(failure: &Failure, has_state: bool) -> Finding {
    let first_urn =
        failure.message.split(' ').map(|word| word.trim_end_matches("'s")).find(|word| Urn::parse(word).is_some());
    let export = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Add the stack export, to see every fault at once")
        .step(Command::SaveState)
        .caution("If the export fails with the same error, add `--disable-integrity-checking`.");
    let repair = Fix::new(FixKind::StateEdit, Risk::Care, "Have Pulumi repair the state")
        .steps([Command::BackUpState, Command::StateRepair]);
    refusal()
        .because("its entries contradict each other")
        .confidence(Confidence::Certain, "the log says so")
        .about(first_urn.map(Quote::resource))
        .quoting(Some(failure))
        .why("Pulumi reports only the first fault that it meets, so there may be more.")
        .why(has_state.then_some("The export here passes every check, so it is from another moment than the log."))
        .fixes([export, repair])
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
    // Copies of one entry with one id leave nothing to decide.
    let plain_copy = |violation: &Violation| {
        let entry = state.resources.get(violation.entry?).filter(|_| violation.fault == Fault::Duplicate)?;
        (ids.get(&entry.address)?.len() == 1).then(|| entry.quote())
    };
    let copies = distinct(found.iter().filter_map(plain_copy));
    let has = |test: fn(&Fault) -> bool| found.iter().any(|violation| test(&violation.fault));
    let is_missing = has(|fault| matches!(fault, Fault::Missing(relation, _) if *relation != Relation::Provider));
    let edits = [
        (has(|fault| *fault == Fault::Magic), StateEdit::RestoreMagic),
        (is_missing, StateEdit::DropDanglingReferences),
        (has(|fault| matches!(fault, Fault::Later(..))), StateEdit::Reorder),
    ];
    let mut said = HashSet::default();
    let by_hand: Vec<_> = found
        .iter()
        .filter(|violation| plain_copy(violation).is_none())
        .filter_map(|violation| by_hand(&violation.fault))
        .filter(|step| said.insert(*step))
        .collect();
    let fix = Fix::new(FixKind::StateEdit, Risk::Care, "Repair the state").step(Command::BackUpState);
    // The automatic edits are offered only when they leave a state that Pulumi accepts.
    let fix = match by_hand.is_empty() {
        true => fix
            .steps(copies.into_iter().map(|resource| StateEdit::Forget { resource }))
            .steps(edits.into_iter().filter_map(|(is_needed, edit)| is_needed.then_some(edit))),
        false => fix.steps(by_hand.into_iter().map(Sentence::from)).step(say!(
            "Make these edits in a copy of the export, and check that copy here before `pulumi stack import --file`."
        )),
    };
    fix.caution(is_missing.then_some(
        "If a missing entry's object still exists, put the entry back from an older export instead: otherwise the next update creates a second one.",
    ))
    .expect("The preview runs through.")
}

fn by_hand(fault: &Fault) -> Option<&'static str> {
    Some(match fault {
        Fault::Duplicate => {
            "Of two entries with one URN, keep the one whose id is the live object's. Remove the other, or give it `\"delete\": true` to have its object deleted."
        }
        Fault::ProviderId(_) => {
            "End each `provider` reference with the `id` that the provider's entry has now, if that provider reaches the same account."
        }
        Fault::Missing(Relation::Provider, _) | Fault::BadProviderReference | Fault::UnusableProvider => {
            "Put the provider's entry and references back from an older export. If its objects are gone, as with a deleted cluster, remove their entries instead."
        }
        Fault::ComponentWithId => {
            "Remove the `id` of each component, or set `\"custom\": true` if it is a cloud object."
        }
        Fault::NoUrn | Fault::NoType | Fault::SnippetId => "Restore the missing fields from an older export.",
        Fault::Magic | Fault::Missing(..) | Fault::Later(..) => return None,
    })
}
