use foldhash::HashMap;

use super::hazard::{SLID, adopt, avoid, is_occupied, listing};
use super::name_collision::delete_first;
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Claim, Grounds, Holder, Removal, owned_imports, twins};
use crate::catalog::{Duplicate, physical_name};
use crate::fix::{Block, Command, Fix, FixKind, Risk};
use crate::model::{Action, Progress, Pronoun, Quote, ReplaceOrder, Resource, Sentence, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let removals: HashMap<_, _> = facts.hazards.removals.iter().map(|removal| (key(removal.old), removal)).collect();
    let takeovers = facts.hazards.claims.iter().filter(|claim| claim.duplicate == Duplicate::TakesOver);
    let takeovers = takeovers.filter_map(|claim| takeover(facts, claim, removals.get(&key(claim.holder)).copied()));
    let imports = owned_imports(facts).into_iter();
    let imports = imports.filter_map(|(new, old)| imported(facts, new, old, removals.get(&key(old)).copied()));
    let twins = twins(facts).into_iter().filter_map(|group| shared(facts, &group, &removals));
    takeovers.chain(imports).chain(twins).collect()
}

fn key(entry: &Resource) -> (&str, bool) {
    (&entry.address, entry.leftover)
}

/// A create writes over the object of an entry that the state has.
fn takeover(facts: &Facts<'_>, claim: &Claim<'_>, removal: Option<&Removal<'_>>) -> Option<Finding> {
    let index = claim.index?;
    let (old, new) = (claim.holder, facts.change(index).new.as_deref()?);
    if claim.fate == Holder::Stays {
        return Some(second_owner(old, new));
    }
    let removal = removal?;
    let is_done = is_done(facts, removal);
    let deletes_first = removal.index.is_some_and(|index| facts.change(index).order == Some(ReplaceOrder::DeleteFirst));
    let is_ordered = facts.stack.is_pulumi() && !deletes_first || claim.fate == Holder::Itself;
    let (confidence, reason) = match claim.grounds {
        _ if is_done && !is_ordered => (Confidence::Possible, "it is gone only if the delete ended after the create"),
        Grounds::OtherAccess => {
            (Confidence::Possible, "the names are equal, but the providers may use different accounts")
        }
        _ if is_ordered => {
            (Confidence::Likely, "both have one name, and a create of this type overwrites what is there")
        }
        _ => (Confidence::Likely, "both have one name, and nothing makes the delete run before the create"),
    };
    let finding = destroys(new, old, is_done.then_some(if is_ordered { "was" } else { "may have been" }))
        .confidence(confidence, reason)
        .because("old and new are one object in the cloud")
        .about([old.quote()])
        .about((old.address != new.address).then(|| new.quote()))
        .why("Creating this type does not fail on an existing object: it overwrites it.")
        .why("The delete of the old entry then removes the one object that both stand for.");
    Some(match claim.fate {
        _ if is_done => finding.fix(recover()),
        Holder::Itself => {
            let (fix, along) = delete_first(facts, new, false);
            finding
                .evidence(listing("Deleting it first can take these along", along))
                .fix(fix)
                .fix(avoid(facts, index))
                .fix(recover())
        }
        _ => finding
            .why(is_occupied(facts, old, &new.address).then_some(SLID))
            .why("Deleting first is no cure, since the engine sees two resources and not a replace.")
            .fixes([adopt(facts, old, Some(&new.address)), recover()]),
    })
}

/// An import gives the object of `old` a second entry.
fn imported(facts: &Facts<'_>, new: &Resource, old: &Resource, removal: Option<&Removal<'_>>) -> Option<Finding> {
    let reason = "the import names the id that the state has for that entry";
    let Some(removal) = removal else {
        let headline = say!("Importing {} gives the object of {} a second owner", new.quote(), old.quote());
        let finding = second_owner(old, new).headline(headline).confidence(Confidence::Likely, reason);
        return facts.inventory.after(&old.address).map(|_| finding);
    };
    let is_done = is_done(facts, removal);
    let keep = match removal.action {
        Action::Replace => removal.index.and_then(|index| avoid(facts, index)),
        _ => Some(adopt(facts, old, Some(&new.address)).caution("The import is then not needed, and does nothing.")),
    };
    let finding = destroys(new, old, is_done.then_some("was"))
        .because(say!("{} imports the object that the old entry still owns", Pronoun::It))
        .confidence(Confidence::Likely, reason)
        .about([old.quote(), new.quote()])
        .why("An import adds an entry, and leaves the old one. Deleting that deletes the object.");
    Some(finding.fix(keep.filter(|_| !is_done)).fix(recover()))
}

fn second_owner(old: &Resource, new: &Resource) -> Finding {
    Finding::new(Severity::Warning, say!("Creating {} overwrites the object of {}", new.quote(), old.quote()))
        .confidence(Confidence::Likely, "both have one name, and a create of this type overwrites what is there")
        .about([new.quote(), old.quote()])
        .effect(
            "The run succeeds. Afterwards each undoes the other's settings, and deleting either deletes the object.",
        )
        .why("Two resources declare one object.")
        .fix(Fix::new(FixKind::RevertInput, Risk::Safe, "Declare the object once").step(say!(
            "Merge the settings of {} into {}, or give it another name.",
            new.quote(),
            old.quote()
        )))
}

/// Several entries of the state own one object.
fn shared(facts: &Facts<'_>, group: &[&Resource], removals: &HashMap<(&str, bool), &Removal<'_>>) -> Option<Finding> {
    let is_removed = |entry: &&Resource| removals.contains_key(&key(entry));
    let (removed, others): (Vec<&Resource>, Vec<&Resource>) = group.iter().copied().partition(is_removed);
    let staying: Vec<_> = others.into_iter().filter(|entry| facts.inventory.after(&entry.address).is_some()).collect();
    let keeper = *staying.first()?;
    let (confidence, reason) = match physical_name(&keeper.kind) {
        Some(_) if group.iter().all(|entry| entry.id == keeper.id) => {
            (Confidence::Certain, "the entries have one type, one id and one place")
        }
        _ => (Confidence::Likely, "the entries have one type, and name the same thing in the same place"),
    };
    let Some(&first) = removed.first() else {
        return Some(latent(facts, staying.get(1)?, &staying).confidence(confidence, reason));
    };
    let removal = removals.get(&key(first))?;
    let is_done = is_done(facts, removal);
    let mut resources: Vec<_> = removed.iter().chain(&staying).map(|entry| entry.quote()).collect();
    resources.dedup();
    let fix = match removal.action {
        _ if is_done => None,
        Action::Replace => removal.index.and_then(|index| avoid(facts, index)),
        _ => Some(forget(facts, &removed)),
    };
    let finding = destroys(keeper, first, is_done.then_some("was"))
        .because("both entries stand for one object")
        .confidence(confidence, reason)
        .about(resources);
    Some(
        finding
            .why("The engine goes by address and never compares ids, so deleting either entry deletes the object.")
            .fix(fix)
            .fix(recover()),
    )
}

fn latent(facts: &Facts<'_>, spare: &Resource, owners: &[&Resource]) -> Finding {
    Finding::new(Severity::Warning, say!("{} own one object", list(owners.iter().map(|owner| owner.quote()))))
        .about(owners.iter().map(|owner| owner.quote()))
        .effect("Each can undo the other's settings, and removing one from the code deletes the object for all.")
        .why("The engine goes by address and never compares ids.")
        .fix(forget(facts, &[spare]).caution("Remove its declaration too, or the next run creates it again."))
}

/// `done` is the verb for a run that is over.
fn destroys(keeper: &Resource, removed: &Resource, done: Option<&'static str>) -> Finding {
    let (warning, verb) = done.map_or(("Do not apply this: ", "would be"), |verb| ("", verb));
    let headline = match keeper.address == removed.address {
        true if removed.leftover => {
            say!("{}{} {} deleted along with its own leftover copy", warning, keeper.quote(), verb)
        }
        true => say!("{}{} {} deleted for good by its own replace", warning, keeper.quote(), verb),
        false => say!("{}{} {} destroyed by the delete of {}", warning, keeper.quote(), verb, removed.quote()),
    };
    Finding::new(Severity::Error, headline).outcome(Outcome::Destroys).effect(
        "The run reports success and the state still lists the object, so only a refresh shows that it is gone.",
    )
}

fn is_done(facts: &Facts<'_>, removal: &Removal<'_>) -> bool {
    removal.index.is_some_and(|index| facts.change(index).progress == Progress::Done)
}

fn forget(facts: &Facts<'_>, entries: &[&Resource]) -> Fix {
    let names: Sentence = list(entries.iter().map(|entry| entry.quote()));
    let title = if entries.iter().all(|entry| entry.leftover) { say!("the leftover copy of {}", names) } else { names };
    let fix =
        Fix::new(FixKind::StateEdit, Risk::Care, say!("Remove {} from the state, without deleting anything", title));
    let fix = entries.iter().fold(fix.step(Command::BackUpState), |fix, entry| match entry.pulumi() {
        Some(_) if entry.leftover => fix.step(say!(
            "In a copy of the export, remove the entry of {} that has `\"delete\": true`, then run `pulumi stack import --file` on it.",
            entry.quote()
        )),
        None if entry.leftover => fix.step(say!(
            "In a copy of the state, remove the instance of {} that has a `deposed` key, raise `serial` by one, then run `state push` on it.",
            entry.quote()
        )),
        Some(own) => fix.step(Command::StateRemove { resource: entry.quote(), force: own.protect }),
        None => fix.step(Block::Removed { from: Quote::resource(&entry.address) }),
    });
    fix.expect(say!("The {} no longer deletes it.", facts.stack.engine.preview_word()))
}

fn recover() -> Fix {
    Fix::new(FixKind::RecheckFiles, Risk::Care, "If it was applied already, refresh and deploy again")
        .steps([Command::Refresh, Command::Update])
        .expect("The refresh finds the object gone, and the deploy creates it again. What it held does not come back.")
}
