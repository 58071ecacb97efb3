use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::hazard::{MAX_NAMED, ask_for_files, errors_of, listing, who};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::Removal;
use crate::catalog::{ErrorKind, KnownError, blocking_properties};
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::terraform::Address;
use crate::model::{Action, Failure, Progress, Quote, ReplaceOrder, Resource, Role, Value, list, say};
use crate::sort::Sort;

/// Outputs by which another object can refer to this one, beside its id.
const HANDLES: [&str; 4] = ["arn", "selfLink", "self_link", "name"];

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let mut logged = HashSet::default();
    let errors = errors_of(facts, &[ErrorKind::InUse]);
    let errors = errors.filter(|(failure, _)| failure.resource.as_ref().is_none_or(|address| logged.insert(address)));
    let mut findings: Vec<_> = errors.map(|(failure, error)| from_log(facts, failure, error)).collect();
    let mentions = Mentions::new();
    let removals = facts.hazards.removals.iter().filter(|removal| !logged.contains(&removal.old.address));
    findings.extend(removals.filter_map(|removal| predict(facts, &mentions, removal)));
    findings
}

fn predict<'a>(facts: &Facts<'a>, mentions: &Mentions<'a>, removal: &Removal<'_>) -> Option<Finding> {
    let (old, index) = (removal.old, removal.index?);
    let change = facts.change(index);
    let deletes_first = change.order == Some(ReplaceOrder::DeleteFirst);
    let is_plain_delete = change.action == Action::Delete && facts.identity.pair_of_old(index).is_none();
    if change.progress == Progress::Done || !(deletes_first || is_plain_delete) {
        return None;
    }
    // Deleted first, it is still in use by what is only updated afterwards.
    let users = users(facts, Some(mentions), old, |user| match facts.inventory.change(&user.address) {
        Some(change) if change.action.removes() => None,
        _ if deletes_first => Some(user),
        _ => facts.inventory.after(&user.address),
    });
    let names = list(users.first().map(|_| users.iter().map(|user| user.quote()))?);
    let finding =
        Finding::new(Severity::Warning, say!("Deleting {} may fail while it is used by {}", old.quote(), &names))
            .confidence(
                Confidence::Likely,
                "the files show the reference, and the cloud refuses to delete this type while it is used",
            )
            .outcome(is_plain_delete.then_some(Outcome::Fails))
            .about([old].into_iter().chain(users.iter().copied()).map(Resource::quote))
            .effect("The provider usually retries for many minutes before it gives up.");
    Some(match change.new.as_deref() {
        Some(new) => finding
            .why("The old object is deleted before the new one exists, so its users cannot be switched over in time.")
            .fixes([create_first(facts, new), detach(&users)]),
        None => finding.why("Its users stay, and their code still holds its id or name.").fix(detach(&users)),
    })
}

fn from_log(facts: &Facts<'_>, failure: &Failure, error: &KnownError) -> Finding {
    let old = failure.resource.as_ref().and_then(|address| facts.inventory.before(address));
    let users = old.map(|old| users(facts, None, old, Some)).unwrap_or_default();
    let users: Vec<_> = users.into_iter().filter(|user| facts.inventory.after(&user.address).is_some()).collect();
    let change = failure.resource.as_ref().and_then(|address| facts.inventory.change(address));
    let new = change
        .filter(|change| change.order == Some(ReplaceOrder::DeleteFirst))
        .and_then(|change| change.new.as_deref());
    let headline = match change.map(|change| change.action) {
        Some(Action::Update) => say!("Updating {} failed on removing a part that is still in use", who(failure)),
        _ => say!("Deleting {} failed while something still uses it", who(failure)),
    };
    Finding::new(Severity::Error, headline)
        .confidence(Confidence::Certain, "the log says so")
        .outcome(Outcome::Fails)
        .about_failure(failure)
        .why("The cloud refuses to delete an object that another still uses.")
        .why(
            error
                .subject
                .as_ref()
                .filter(|user| user.contains('/'))
                .map(|user| say!("The error names {}.", Quote::value(user.as_str()))),
        )
        .why(
            users
                .is_empty()
                .then_some("The user may be outside this stack, such as a network interface that a service made."),
        )
        .evidence(listing("These entries of the state refer to it", users.iter().map(|user| user.quote())))
        .fix(new.filter(|_| !users.is_empty()).map(|new| create_first(facts, new)))
        .fix(detach(&users))
        .fix(change.is_none().then(|| ask_for_files(facts, "Find out why it is deleted")).flatten())
}

/// Terraform records a dependency on a whole block. Trying each dependent for each of its instances would be
/// quadratic, so there they are looked up by the texts that they hold.
type Mentions<'a> = OnceCell<HashMap<String, Vec<&'a Resource>>>;

fn index_mentions<'a>(facts: &Facts<'a>) -> HashMap<String, Vec<&'a Resource>> {
    let mut mentions = HashMap::<_, Vec<_>>::default();
    for &entry in facts.inventory.entries().iter().filter(|entry| !entry.dependencies.is_empty()) {
        entry.inputs.any(&mut |value| {
            value
                .as_text()
                .into_iter()
                .for_each(|text| mentions.entry(text.to_ascii_lowercase()).or_default().push(entry));
            false
        });
    }
    mentions
}

/// The dependents of `old` that refer to it in the version of them that `version` picks.
fn users<'a>(
    facts: &Facts<'a>,
    mentions: Option<&Mentions<'a>>,
    old: &Resource,
    version: impl Fn(&'a Resource) -> Option<&'a Resource>,
) -> Vec<&'a Resource> {
    let properties = blocking_properties(&old.kind);
    if properties.is_empty() {
        return Vec::new();
    }
    let handles = HANDLES.into_iter().filter_map(|key| old.outputs.get(key)?.as_text());
    let handles: Vec<_> = handles.chain(&old.id).filter(|handle| !handle.is_empty()).collect();
    let is_handle = |value: &Value| {
        value.as_text().is_some_and(|text| handles.iter().any(|handle| handle.eq_ignore_ascii_case(text)))
    };
    let refers = |value: &Value| {
        let mut members = properties.iter().filter_map(|property| value.get(property));
        members.any(|member| member.any(&mut |part| is_handle(part)))
    };
    let block =
        old.terraform().and_then(|_| Address::parse(&old.address)).map(|address| address.without_keys().spell());
    let dependents = facts.inventory.dependents(block.as_deref().unwrap_or(&old.address));
    let dependents = match mentions.filter(|_| block.is_some() && dependents.len() > MAX_NAMED) {
        Some(mentions) => {
            let mentions = mentions.get_or_init(|| index_mentions(facts));
            let lists = handles.iter().filter_map(|handle| mentions.get(&handle.to_ascii_lowercase()));
            let mut found: Vec<_> = lists.flatten().copied().filter(|user| user.address != old.address).collect();
            found.order_by_key(|user| &user.address);
            found.dedup_by_key(|user| &user.address);
            found
        }
        None => dependents.to_vec(),
    };
    let users = dependents.into_iter().filter(|user| user.role == Role::Managed);
    users
        .filter(|user| version(user).is_some_and(|user| user.inputs.any(&mut |value| refers(value))))
        .take(MAX_NAMED)
        .collect()
}

fn create_first(facts: &Facts<'_>, new: &Resource) -> Fix {
    Fix::new(
        FixKind::CreateBeforeDestroy,
        Risk::Care,
        say!("Create the new {} before deleting the old one", new.quote()),
    )
    .step(Step::option(new, ResourceOption::CreateBeforeDestroy(true)))
    .step(say!("If it has a fixed name, change that name in the same deploy, since both objects exist for a while."))
    .expect(say!("The {} still replaces it, now creating first.", facts.stack.engine.preview_word()))
}

fn detach(users: &[&Resource]) -> Fix {
    let fix = Fix::new(FixKind::DetachDependent, Risk::Care, "Detach what uses it, then delete it");
    match users {
        [] => fix.step(say!("Find what uses it in the cloud's console, detach or delete that, then run again.")),
        _ => fix
            .step(say!(
                "Keep it declared as it is deployed, and point {} elsewhere.",
                list(users.iter().map(|user| user.quote()))
            ))
            .step(Command::Update)
            .step(say!("Make the change that removes or replaces it again.")),
    }
}
