use foldhash::HashSet;

use super::hazard::{abandon, avoid, errors_of, protected_address};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Holder, Removal, is_protected};
use crate::catalog::{DeletionEffect, Duplicate, ErrorKind, Stake, StoredData, physical_name, stored_data, type_key};
use crate::fix::{Fix, FixKind, Risk};
use crate::model::{Action, Progress, Resource, Sentence, list, say};

/// How the names of types that hold data end, for providers that no table covers.
const STORES: [&str; 7] = ["database", "bucket", "volume", "disk", "filesystem", "datastore", "databasecluster"];

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let stopped = stopped(facts);
    let removals = facts.hazards.removals.iter().filter(|removal| !removal.has(DeletionEffect::NoData));
    let finding = |removal: &Removal<'_>| {
        let is_stopped = removal.is_guarded()
            || stopped.contains(removal.old.address.as_str())
            || removal.index.is_some_and(|index| is_protected(facts, facts.change(index)));
        match stored_data(&removal.old.kind) {
            Some(data) => Some(report(facts, removal, data, is_stopped)),
            None => looks_like_a_store(removal.old).then(|| guess(facts, removal, is_stopped)),
        }
    };
    removals.filter_map(finding).collect()
}

/// The entries whose delete is never reached, because the run fails first.
fn stopped<'a>(facts: &Facts<'a>) -> HashSet<&'a str> {
    let claims = facts.hazards.claims.iter().filter(|claim| claim.duplicate == Duplicate::Fails && claim.is_firm());
    // Terraform can run an unrelated delete before the create that collides with it.
    let collisions = claims.filter(|claim| facts.stack.is_pulumi() || claim.fate == Holder::Itself);
    let refusals = errors_of(facts, &[ErrorKind::Protected, ErrorKind::ProtectedReplace])
        .filter_map(|(failure, error)| facts.inventory.before(&protected_address(failure, error)?));
    collisions.map(|claim| claim.holder).chain(refusals).map(|entry| entry.address.as_str()).collect()
}

fn report(facts: &Facts<'_>, removal: &Removal<'_>, data: StoredData, is_stopped: bool) -> Finding {
    let old = removal.old;
    let progress = removal.index.map(|index| facts.change(index).progress).unwrap_or_default();
    let is_done = removal.index.is_some_and(|index| facts.change(index).has_deleted());
    let is_stopped = !is_done && (is_stopped || progress == Progress::Failed);
    let subject = match removal.action {
        Action::DeleteLeftover => say!("an old copy of the {} {}", data.what, old.quote()),
        _ => say!("the {} {}", data.what, old.quote()),
    };
    let verb = if is_done { "was" } else { "would be" };
    let severity = if data.stake == Stake::High { Severity::Error } else { Severity::Warning };
    let (confidence, reason) = match removal.has(DeletionEffect::EmptyOnly) || data.stake != Stake::High {
        true => (Confidence::Likely, "the files show the delete, but not whether anything in it matters"),
        false => (Confidence::Certain, "the files show the delete, and this type holds data"),
    };
    let effects = [DeletionEffect::EmptyOnly, DeletionEffect::NoCopy, DeletionEffect::Copy];
    let settings = effects.into_iter().flat_map(|effect| removal.with(effect));
    Finding::new(severity, say!("{} {} deleted along with {}", subject, verb, data.holds))
        .confidence(confidence, reason)
        .outcome((!is_stopped && data.stake != Stake::Slight).then_some(Outcome::Destroys))
        .about([old.quote()])
        .effect(consequence(facts, removal, is_stopped))
        .why(settings.fold(Sentence::default(), |text, setting| text.then(&setting.sentence)))
        .fixes(if is_done { vec![restore(removal)] } else { fixes(facts, removal, data.backup) })
}

fn guess(facts: &Facts<'_>, removal: &Removal<'_>, is_stopped: bool) -> Finding {
    let old = removal.old;
    Finding::new(Severity::Warning, say!("{} would be deleted, and may hold data", old.quote()))
        .confidence(
            Confidence::Possible,
            say!("{} is not a type that we know, but its name suggests a store", old.type_quote()),
        )
        .outcome((!is_stopped).then_some(Outcome::Destroys))
        .about([old.quote()])
        .effect(consequence(facts, removal, is_stopped))
        .why("Deleting a database, bucket or volume usually deletes what it holds.")
        .fixes(fixes(facts, removal, "Check what it holds, and copy what you need."))
}

fn looks_like_a_store(old: &Resource) -> bool {
    let name = type_key(&old.kind).replace('_', "");
    STORES.iter().any(|store| name.ends_with(store)) && physical_name(&old.kind).is_none() && !name.contains("attached")
}

fn consequence(facts: &Facts<'_>, removal: &Removal<'_>, is_stopped: bool) -> Sentence {
    let is_paired = removal.index.is_some_and(|index| facts.identity.pair_of_old(index).is_some());
    let what = match removal.action {
        Action::DeleteLeftover => {
            "An earlier run replaced it and left this copy behind. Its data was not carried over."
        }
        Action::Replace => "A replace does not carry data over to the new object.",
        _ if is_paired => "Its data is not carried over to the object that is created in its place.",
        _ => "Nothing takes its place.",
    };
    Sentence::from(what)
        .then(is_stopped.then_some("The run fails before that, but the data goes if you clear the obstacle."))
}

fn fixes(facts: &Facts<'_>, removal: &Removal<'_>, backup: &'static str) -> Vec<Fix> {
    let old = removal.old;
    let mut back_up =
        Fix::new(FixKind::BackupFirst, Risk::Destructive, say!("If {} must go, save its data first", old.quote()))
            .step(say!("{}", backup))
            .step(say!("Check that the copy can be restored before you deploy."));
    let remedies: Vec<_> = removal.with(DeletionEffect::NoCopy).filter_map(|setting| setting.remedy.as_ref()).collect();
    if !remedies.is_empty() && removal.action != Action::DeleteLeftover {
        back_up = back_up.caution(say!(
            "Changing {} helps only if you deploy that on its own first, since a delete uses the settings in the state.",
            list(remedies.iter().map(|(path, _)| path))
        ));
    }
    let avoid = removal.index.and_then(|index| avoid(facts, index));
    let is_paired = removal.index.is_some_and(|index| facts.identity.pair_of_old(index).is_some());
    let abandon = (removal.action == Action::Delete && !is_paired).then(|| abandon(facts, old));
    [avoid, Some(back_up), abandon].into_iter().flatten().collect()
}

fn restore(removal: &Removal<'_>) -> Fix {
    Fix::new(FixKind::BackupFirst, Risk::Care, say!("Restore the data of {} from a backup", removal.old.quote()))
        .step(say!("Look for a snapshot, backup or soft-deleted copy now: many expire within days."))
}
