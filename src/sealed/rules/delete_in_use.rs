//! The cloud refuses to delete an object that another still uses.

mod users;

use foldhash::HashSet;

use self::users::UserSearch;
use super::evidence::listing;
use super::logged::{errors_of, who};
use super::more_files::ask_for_files;
use super::removal::{is_done, is_paired};
use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::Removal;
use crate::sealed::catalog::{ErrorKind, KnownError};
use crate::sealed::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::sealed::model::{Action, Failure, Quote, ReplaceOrder, Resource, list, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut logged = HashSet::default();
    for (failure, error) in errors_of(facts, &[ErrorKind::InUse]) {
        if failure.resource.as_ref().is_none_or(|address| logged.insert(address)) {
            findings.push(from_log(facts, failure, error));
        }
    }
    let search = UserSearch::new(facts);
    for removal in &facts.hazards.removals {
        if !logged.contains(&removal.old.address)
            && let Some(finding) = predict(facts, &search, removal)
        {
            findings.push(finding);
        }
    }
    findings
}

fn predict(facts: &Facts, search: &UserSearch, removal: &Removal) -> Option<Finding> {
    let old = removal.old;
    let change = facts.change(removal.index?);
    let deletes_first = change.order == Some(ReplaceOrder::DeleteFirst);
    let is_plain_delete = change.action == Action::Delete && !is_paired(facts, removal);
    if is_done(facts, removal) || !(deletes_first || is_plain_delete) {
        return None;
    }
    let users = search.at_delete(old, change.order);
    if users.is_empty() {
        return None;
    }
    let names = list(users.iter().map(|user| user.quote()));
    let headline = say!("deleting {} may fail while it is used by {}", old.quote(), names);
    let mut finding = Finding::new(Severity::Warning, headline)
        .confidence(
            Confidence::Likely,
            "the files show the reference, and the cloud refuses to delete this type while it is used",
        )
        .about([old.quote()])
        .about(users.iter().map(|user| user.quote()))
        .effect("The provider usually retries for many minutes before it gives up.");
    if is_plain_delete {
        finding = finding.outcome(Outcome::Fails);
    }
    finding = match change.new.as_deref() {
        Some(new) => finding
            .why("The old object is deleted before the new one exists, so its users cannot be switched over in time.")
            .fix(create_first(facts, new)),
        None => finding.why("Its users stay, and their code still holds its id or name."),
    };
    Some(finding.fix(detach(&users)))
}

fn from_log(facts: &Facts, failure: &Failure, error: &KnownError) -> Finding {
    let old = failure.resource.as_ref().and_then(|address| facts.inventory.before(address));
    let change = failure.resource.as_ref().and_then(|address| facts.inventory.change(address));
    let users = old.map(|old| users::staying(facts, old)).unwrap_or_default();
    let headline = match change.map(|change| change.action) {
        Some(Action::Update) => say!("updating {} failed on removing a part that is still in use", who(failure)),
        _ => say!("deleting {} failed while something still uses it", who(failure)),
    };
    let mut finding = Finding::new(Severity::Error, headline)
        .confidence(Confidence::Certain, "the log says so")
        .outcome(Outcome::Fails)
        .about_failure(failure)
        .why("The cloud refuses to delete an object that another still uses.")
        .evidence(listing("These entries of the state refer to it", users.iter().map(|user| user.quote())));
    if let Some(user) = &error.subject
        && user.contains('/')
    {
        finding = finding.why(say!("The error names {}.", Quote::value(user.as_str())));
    }
    if users.is_empty() {
        finding = finding.why("The user may be outside this stack, such as a network interface that a service made.");
    } else if let Some(change) = change
        && change.order == Some(ReplaceOrder::DeleteFirst)
        && let Some(new) = change.new.as_deref()
    {
        finding = finding.fix(create_first(facts, new));
    }
    finding = finding.fix(detach(&users));
    if change.is_none() {
        finding = finding.fix(ask_for_files(facts, "Find out why it is deleted"));
    }
    finding
}

fn create_first(facts: &Facts, new: &Resource) -> Fix {
    let title = say!("Create the new {} before deleting the old one", new.quote());
    Fix::new(FixKind::CreateBeforeDestroy, Risk::Care, title)
        .step(Step::option(new, ResourceOption::CreateBeforeDestroy(true)))
        .step(say!(
            "If it has a fixed name, change that name in the same deploy, since both objects exist for a while."
        ))
        .expect(say!("The {} still replaces it, now creating first.", facts.stack.engine.preview_word()))
}

fn detach(users: &[&Resource]) -> Fix {
    let fix = Fix::new(FixKind::DetachDependent, Risk::Care, "Detach what uses it, then delete it");
    if users.is_empty() {
        return fix.step(say!("Find what uses it in the cloud's console, detach or delete that, then run again."));
    }
    let names = list(users.iter().map(|user| user.quote()));
    fix.step(say!("Keep it declared as it is deployed, and point {} elsewhere.", names))
        .step(Command::Update)
        .step(say!("Make the change that removes or replaces it again."))
}
