use foldhash::HashSet;

use super::hazard::{MAX_NAMED, SLID, adopt, ask_for_files, avoid, listing, who};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Claim, Grounds, Holder};
use crate::analysis::naming::name_paths;
use crate::catalog::{Duplicate, Stake, stored_data};
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::terraform::Address;
use crate::model::{Action, Change, Datum, Path, Quote, ReplaceOrder, Resource, Role, Sentence, count, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let claims = facts.hazards.claims.iter().filter(|claim| claim.duplicate == Duplicate::Fails);
    // The finding that pairs a delete with a create already predicts this failure.
    let is_paired = |claim: &Claim<'_>| claim.index.is_some_and(|index| facts.identity.pair_of_new(index).is_some());
    let claims = claims.filter(|claim| claim.failure.is_some() || !is_paired(claim));
    claims.map(|claim| report(facts, claim)).collect()
}

fn report(facts: &Facts<'_>, claim: &Claim<'_>) -> Finding {
    let change = claim.index.map(|index| facts.change(index));
    let address = change.map(|change| &change.address).or(claim.failure.and_then(|failure| failure.resource.as_ref()));
    let subject = address.map(|address| Quote::resource(address).into()).or(claim.failure.map(who)).unwrap_or_default();
    let (confidence, reason, fails) = match claim.grounds {
        Grounds::Logged => (Confidence::Certain, "the log shows the error, and the state holds that name", "failed"),
        Grounds::LoggedName => {
            (Confidence::Likely, "the log shows the error, but no preview shows the name asked for", "failed")
        }
        Grounds::Table => {
            (Confidence::Likely, "this type's names must be unique, but a preview never tries the create", "will fail")
        }
        Grounds::Guess => {
            (Confidence::Possible, "the names are equal, but we do not know whether this type allows that", "may fail")
        }
        Grounds::OtherAccess => {
            (Confidence::Possible, "the names are equal, but the providers may use different accounts", "may fail")
        }
    };
    let headline = match claim.fate {
        Holder::Itself if is_moved(change) => {
            say!("Creating {} {} on a name that the stack already owns", subject, fails)
        }
        Holder::Itself => say!("Replacing {} {} on a name that is still taken", subject, fails),
        _ => say!("Creating {} {} on a name that {} holds", subject, fails, claim.holder.quote()),
    };
    let is_doubtful = claim.grounds == Grounds::OtherAccess;
    let paths: Vec<_> = name_paths(claim.holder).into_iter().take(1).map(Path::parse).collect();
    let finding = Finding::new(if is_doubtful { Severity::Warning } else { Severity::Error }, headline)
        .confidence(confidence, reason)
        .outcome((!is_doubtful).then_some(Outcome::Fails))
        .about(address.map(Quote::resource))
        .about((claim.fate != Holder::Itself).then(|| claim.holder.quote()))
        .paths(&paths)
        .quoting(claim.failure);
    match claim.fate {
        Holder::Itself => with_itself(facts, claim, change, finding, paths.first()),
        Holder::Stays => finding
            .why(say!("Both resources ask for the same name, and {} already owns the object.", claim.holder.quote()))
            .why("Importing it would give one object two owners.")
            .fix(rename(facts, address.and_then(|address| facts.inventory.after(address)), paths.first()))
            .fix(Fix::new(FixKind::RevertInput, Risk::Safe, "Declare the object once").step(say!(
                "Remove the new declaration, and use the outputs of {} in its place.",
                claim.holder.quote()
            ))),
        Holder::Displaced => finding
            .why(say!("The old {} is deleted only at the end of the run, so its name is not free yet.", claim.holder.quote()))
            .why(SLID)
            .fix(Fix::new(FixKind::RevertInput, Risk::Safe, say!("Keep this object under the name {}", claim.holder.quote()))
                .step(say!("Declare it as before, and give only new items new names. To hand the name over instead, deploy the change to {} first.", claim.holder.quote()))),
        Holder::Deleted | Holder::Unseen => finding
            .why(say!(
                "The state already owns this object as {}, so the resource was probably renamed or moved.",
                claim.holder.quote()
            ))
            .why("Do not import it: deleting the old entry would then delete the object.")
            .fix(
                adopt(facts, claim.holder, address).caution(
                    (claim.fate == Holder::Unseen)
                        .then_some("If the code still declares both, remove the new one instead."),
                ),
            )
            .fix(ask_for_files(facts, "Confirm that the old entry is being deleted")),
    }
}

/// A log has no URNs, and a resource under a new parent or project keeps its type and name.
fn is_moved(change: Option<&Change>) -> bool {
    change.is_some_and(|change| matches!(change.action, Action::Create | Action::Delete))
}

fn with_itself(
    facts: &Facts<'_>,
    claim: &Claim<'_>,
    change: Option<&Change>,
    finding: Finding,
    name: Option<&Path>,
) -> Finding {
    let new = change.and_then(|change| change.new.as_deref()).unwrap_or(claim.holder);
    let rename = rename(facts, Some(new), name);
    let avoid = claim.index.and_then(|index| avoid(facts, index));
    if is_moved(change) {
        return finding
            .why("The log shows a create, not a replace, of a resource that the state has. So it was probably moved to another parent or project.")
            .why("Do not import it, rename it or delete it first: an alias keeps the object.")
            .fix(ask_for_files(facts, "Find out where it moved, to get the alias"))
            .fix(adopt(facts, claim.holder, None));
    }
    if claim.is_retained {
        return finding
            .why("The old object is kept instead of deleted, so it never gives up its name.")
            .fix(avoid)
            .fix(rename);
    }
    if change.is_some_and(|change| change.order == Some(ReplaceOrder::DeleteFirst)) {
        let retry = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Wait until the name is free, then run again");
        return finding
            .why("The old object was deleted first, but the cloud had not released its name when the create began.")
            .fixes([retry.step(Command::Preview)])
            .fix(rename);
    }
    let holds_data = stored_data(&new.kind).is_some_and(|data| data.stake == Stake::High);
    let (delete_first, along) = delete_first(facts, new, holds_data);
    let ask = ask_for_files(facts, "Find out why it is replaced").filter(|_| change.is_none());
    let fixes = match (holds_data, facts.stack.is_pulumi()) {
        (true, _) => [avoid, ask, rename, Some(delete_first)],
        (false, true) => [Some(delete_first), rename, ask, None],
        // Someone chose to create first, and a name that changes honours that.
        (false, false) => [rename, Some(delete_first), ask, None],
    };
    finding
        .effect("The create is refused as a duplicate, and the old object stays as it is.")
        .why("The new object is created before the old one is deleted, and both have the same name.")
        .why(origin_of_order(facts, new))
        .why("The state already owns the object, so importing it would not help.")
        .evidence(listing("Deleting it first can take these along", along))
        .fixes(fixes.into_iter().flatten())
}

/// A plan does not show `lifecycle` blocks, and the setting spreads to all that a resource depends on.
fn origin_of_order(facts: &Facts<'_>, new: &Resource) -> Option<Sentence> {
    let dependents = facts.inventory.dependents(&Address::parse(&new.address)?.without_keys().spell());
    let named = dependents.iter().take(MAX_NAMED).map(|dependent| dependent.quote());
    let such_as = (!dependents.is_empty()).then(|| say!(", such as {}", list(named)));
    Some(say!(
        "That order comes from `create_before_destroy`, on this resource or on one that depends on it{}.",
        such_as
    ))
}

/// The fix, and the dependents that Pulumi may delete beforehand.
pub(super) fn delete_first(facts: &Facts<'_>, new: &Resource, holds_data: bool) -> (Fix, Vec<Quote>) {
    let along = if facts.stack.is_pulumi() { fed_by(facts, new) } else { Vec::new() };
    let stores = along.iter().filter(|entry| stored_data(&entry.kind).is_some_and(|data| data.stake == Stake::High));
    let store = stores.into_iter().next().map(|entry| say!("One of them, {}, holds data.", entry.quote()));
    let risk = if holds_data || store.is_some() { Risk::Destructive } else { Risk::Downtime };
    let dependents = (!along.is_empty()).then(|| {
        let number =
            if along.len() < MAX_NAMED { count(along.len(), "resource", "resources") } else { say!("many resources") };
        say!("Its outputs feed {}, and any that would be replaced because of that is deleted beforehand too.", number)
    });
    let fix = Fix::new(FixKind::DeleteBeforeReplace, risk, say!("Delete the old {} first", new.quote()))
        .step(Step::option(new, ResourceOption::DeleteBeforeReplace))
        .caution("It does not exist between the delete and the end of the create.")
        .caution(holds_data.then_some("Its data is deleted with it."))
        .caution(dependents)
        .caution(store)
        .caution(
            (!facts.stack.is_pulumi())
                .then_some("Every resource that depends on it must drop `create_before_destroy` too."),
        )
        .expect(say!("The {} still replaces it, now deleting first.", facts.stack.engine.preview_word()));
    (fix, along.into_iter().map(Resource::quote).collect())
}

/// The entries whose inputs come from `root`, directly or not. A plain `dependsOn` takes nothing along.
fn fed_by<'a>(facts: &Facts<'a>, root: &Resource) -> Vec<&'a Resource> {
    let mut found: Vec<&Resource> = Vec::new();
    let mut seen = HashSet::from_iter([root.address.as_str()]);
    let mut source = Some(&root.address);
    for next in 0..MAX_NAMED {
        let Some(address) = source else { break };
        let is_fed = |entry: &&&Resource| {
            let rows = entry.property_dependencies.as_ref();
            entry.role == Role::Managed && rows.is_none_or(|rows| rows.iter().any(|row| row.sources.contains(address)))
        };
        let fed = facts.inventory.dependents(address).iter().filter(is_fed);
        found.extend(fed.filter(|entry| seen.insert(&entry.address)).take(MAX_NAMED - found.len()));
        source = found.get(next).map(|entry| &entry.address);
    }
    found
}

fn rename(facts: &Facts<'_>, new: Option<&Resource>, name: Option<&Path>) -> Option<Fix> {
    let (new, name) = new.zip(name)?;
    let prefix = Path::parse([name.as_str(), "_prefix"].concat());
    let fix = Fix::new(FixKind::RenamePhysical, Risk::Care, say!("Give the new {} another name", new.quote()))
        .caution("Whatever uses the old name from outside this stack has to be told the new one.");
    if !facts.stack.is_pulumi() && new.outputs.at(&prefix).is_some() {
        let set = |path: &Path, value| Step::SetInput { target: new.into(), path: path.quote(), value };
        let stem = new.inputs.at(name)?.as_text().map(|name| Datum::Text(Quote::value([name, "-"].concat())))?;
        return Some(fix.steps([set(name, Datum::Absent), set(&prefix, stem)]));
    }
    let generated =
        facts.stack.is_pulumi().then_some("If it is optional, leave it out and Pulumi generates one each time.");
    let step: Sentence = say!("Change {} in the same deploy.", name).then(generated);
    Some(fix.step(step))
}
