use super::hazard::listing;
use super::{Confidence, Evidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Inline, Lineup, Rivalry, lacking, rivals};
use crate::fix::{Command, Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::{Action, Datum, Progress, Pronoun, Resource, Value, list, say};

/// Strongest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Threat {
    /// The planned update drops their entries.
    Planned,
    /// A refresh has put their entries into the parent's list, so the next update drops them.
    Refreshed,
    /// The planned update changes something else, but can send the whole list.
    Resent,
    Latent,
}

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let lists = facts.hazards.inline.iter().filter_map(|inline| {
        let (threat, children) = assess(facts, inline)?;
        Some(report(facts, inline, threat, &children))
    });
    lists.chain(rivals(facts).iter().map(|rivalry| rival(facts, rivalry))).collect()
}

/// How near the harm is, and the children that it would reach.
fn assess<'a>(facts: &Facts<'a>, inline: &Inline<'a>) -> Option<(Threat, Vec<&'a Resource>)> {
    let (parent, property) = (inline.parent, &inline.property);
    let index =
        facts.inventory.change_index(&parent.address).filter(|&index| facts.change(index).action == Action::Update);
    let is_touched =
        index.is_some_and(|index| facts.diffs[index].rows.iter().any(|row| row.path.root() == property.root()));
    let is_declared = inline.is_declared(facts);
    // Terraform's configuration leaves `dynamic` blocks out, so there a planned removal is the only sign of a list.
    if !(is_declared || is_touched && (inline.clears_when_unset || parent.terraform().is_some()))
        || is_ignored(facts, inline)
    {
        return None;
    }
    let lineup = Lineup::new(&inline.children);
    let wanted = facts.inventory.after(&parent.address).and_then(|after| after.inputs.at(property));
    let entries = |value: Option<&'a Value>| lacking(value, None);
    let is_list = [wanted, parent.outputs.at(property)].into_iter().any(|value| matches!(value, Some(Value::List(_))));
    if let Some((old, _)) = index.filter(|_| is_touched).and_then(|index| facts.change(index).sides()) {
        let dropped = lacking(old.outputs.at(property), wanted);
        let owners = lineup.owners(&dropped);
        if !owners.is_empty() && !wanted.is_some_and(|wanted| matches!(wanted, Value::Unknown)) {
            return Some((Threat::Planned, owners));
        } else if !is_declared {
            return None;
        } else if !is_list && !dropped.is_empty() && property.root() != "tags" {
            return Some((Threat::Planned, inline.children.clone()));
        }
    }
    // A plan has refreshed the parent. If it changes nothing, the lists agree or the property is ignored.
    if parent.terraform().is_some()
        && !is_touched
        && parent.id.is_some()
        && inline.children.iter().all(|child| child.id.is_some())
    {
        return None;
    }
    if facts.stack.run.is_none() {
        let found = facts.inventory.drift(&parent.address).and_then(|drift| drift.found.as_ref());
        let found = found.filter(|found| !lacking(found.outputs.at(property), parent.outputs.at(property)).is_empty());
        let owners = lineup.owners(&entries(found.unwrap_or(parent).outputs.at(property)));
        if is_list && !owners.is_empty() || !is_list && found.is_some() {
            return Some((Threat::Refreshed, if owners.is_empty() { inline.children.clone() } else { owners }));
        }
    }
    let listed = lineup.owners(&entries(wanted)).len() == inline.children.len();
    let is_sent = index.is_some() && (is_touched || inline.resends) && !listed;
    Some((if is_sent { Threat::Resent } else { Threat::Latent }, inline.children.clone()))
}

fn is_ignored(facts: &Facts<'_>, inline: &Inline<'_>) -> bool {
    let options = facts.inventory.after(&inline.parent.address).and_then(|parent| parent.pulumi()?.rare());
    options.is_some_and(|options| options.ignore_changes.iter().any(|ignored| ignored.covers(&inline.property)))
}

fn report(facts: &Facts<'_>, inline: &Inline<'_>, threat: Threat, children: &[&Resource]) -> Finding {
    let (parent, property) = (inline.parent, &inline.property);
    let index = facts.inventory.change_index(&parent.address);
    let names = list(children.iter().map(|child| child.quote()));
    let removes = if index.is_some_and(|index| facts.change(index).progress == Progress::Done) {
        "removed"
    } else {
        "will remove"
    };
    let (severity, confidence, reason, headline) = match threat {
        Threat::Planned => (
            Severity::Error,
            Confidence::Certain,
            "the update drops entries that belong to these resources",
            say!("Updating {} {} what {} made", parent.quote(), removes, &names),
        ),
        Threat::Refreshed => (
            Severity::Error,
            Confidence::Likely,
            "the refreshed list holds their entries, and the code sets that list",
            say!("the next update of {} will remove what {} made", parent.quote(), &names),
        ),
        Threat::Resent => (
            Severity::Error,
            Confidence::Likely,
            "the diff does not show it, but the provider can send the whole list with this update",
            say!("Updating {} can remove what {} made", parent.quote(), &names),
        ),
        Threat::Latent => (
            Severity::Warning,
            Confidence::Likely,
            "the code sets the list, but no update of it is planned yet",
            say!("a later update of {} can remove what {} made", parent.quote(), &names),
        ),
    };
    let is_declared = inline.is_declared(facts) || !inline.clears_when_unset;
    let because = if is_declared {
        say!("{} code sets {} inline", Pronoun::Its, property)
    } else {
        say!("{} clears {} when that is unset", Pronoun::It, property)
    };
    let diff = index.filter(|_| threat == Threat::Planned).and_then(|index| Evidence::diff(facts.diffs.get(index)?));
    Finding::new(severity, headline)
        .because(because)
        .confidence(confidence, reason)
        .outcome((threat != Threat::Latent).then_some(Outcome::Destroys))
        .about([parent].iter().chain(children).map(|resource| resource.quote()))
        .paths([property])
        .effect("The update looks like an ordinary one. The standalone resources stay in the state, while what they made is gone until a refresh and another deploy.")
        .why(say!("{} stands for the whole set, so the parent removes any entry that it does not list. The two styles cannot be mixed.", property))
        .evidence(diff)
        .evidence(listing("Standalone resources at risk", children.iter().map(|child| child.quote())))
        .fixes(fixes(facts, inline, is_declared))
}

fn fixes(facts: &Facts<'_>, inline: &Inline<'_>, is_declared: bool) -> Vec<Fix> {
    let property = &inline.property;
    let parent = facts.inventory.after(&inline.parent.address).unwrap_or(inline.parent);
    let expect = say!("The {} removes nothing from {}.", facts.stack.engine.preview_word(), property);
    let ignore = Fix::new(FixKind::IgnoreChanges, Risk::Care, say!("Have {} ignore {}", parent.quote(), property))
        .step(Step::option(parent, ResourceOption::IgnoreChanges(vec![property.quote()])))
        .steps(facts.stack.is_pulumi().then_some(Command::Refresh))
        .caution("Later edits to the inline entries are ignored too.")
        .expect(&expect);
    let standalone =
        Fix::new(FixKind::RemoveInline, Risk::Care, say!("Manage all of {} as standalone resources", property))
            .step(Step::SetInput { target: parent.into(), path: property.quote(), value: Datum::Absent })
            .step(say!(
                "Declare each entry that was inline as a resource of its own, and import it, since it exists already."
            ))
            .caution("Leave the property out. An empty list would remove every entry.")
            .expect(expect);
    match (is_declared, inline.clears_when_unset) {
        (true, false) => vec![standalone, ignore],
        (true, true) => {
            vec![ignore, standalone.caution("This type clears the property when it is unset, so ignore it as well.")]
        }
        (false, _) => vec![ignore],
    }
}

fn rival(facts: &Facts<'_>, rivalry: &Rivalry<'_>) -> Finding {
    let Rivalry { owner, property, siblings } = rivalry;
    let action = facts.inventory.change(&owner.address).map(|change| change.action);
    let is_written = matches!(action, Some(Action::Create | Action::Update | Action::Replace));
    let is_near = is_written && siblings.iter().any(|sibling| sibling.id.is_some());
    let names = list(siblings.iter().map(|sibling| sibling.quote()));
    let headline = match is_near {
        true => say!("Deploying {} will remove what {} added", owner.quote(), &names),
        false => say!("a later update of {} can remove what {} added", owner.quote(), &names),
    };
    let fix = Fix::new(FixKind::RemoveInline, Risk::Care, "Manage the set in one way")
        .step(say!("Add the entries of {} to {} of {}.", &names, property, owner.quote()))
        .caution("If you then drop the other resources, remove them from the state instead of deleting them, or they take their entries along.");
    Finding::new(if is_near { Severity::Error } else { Severity::Warning }, headline)
        .because(say!("{} owns the whole set", Pronoun::It))
        .confidence(Confidence::Likely, "both address one set, and the owner does not list the other's entry")
        .outcome(is_near.then_some(Outcome::Destroys))
        .about([owner].into_iter().chain(siblings).map(|resource| resource.quote()))
        .paths([property])
        .effect("Each deploy of one undoes the other, so access comes and goes.")
        .why(say!("{} is authoritative: it removes every entry that {} does not list.", owner.type_quote(), property))
        .fix(fix)
}
