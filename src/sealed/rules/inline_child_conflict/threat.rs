//! How near a parent is to removing what its standalone children made.

use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::{Inline, Lineup, lacking};
use crate::sealed::model::{Action, Resource, Value};

/// Strongest first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Threat {
    /// The planned update drops their entries.
    Planned,
    /// A refresh has put their entries into the parent's list, so the next update drops them.
    Refreshed,
    /// The planned update changes something else, but can send the whole list.
    Resent,
    Latent,
}

/// The threat, and the children that it would reach.
pub(super) fn assess<'a>(facts: &Facts<'a>, inline: &Inline<'a>) -> Option<(Threat, Vec<&'a Resource>)> {
    let (parent, property) = (inline.parent, &inline.property);
    let update =
        facts.inventory.change_index(&parent.address).filter(|&index| facts.change(index).action == Action::Update);
    let update_of_list =
        update.filter(|&index| facts.diffs[index].rows.iter().any(|row| row.path.root() == property.root()));
    let is_touched = update_of_list.is_some();
    let is_terraform = parent.terraform().is_some();
    let is_declared = inline.is_declared(facts);
    // Terraform's configuration leaves `dynamic` blocks out, so there a planned removal is the only sign of a list.
    let is_implied = is_touched && (inline.clears_when_unset || is_terraform);
    if !(is_declared || is_implied) || is_ignored(facts, inline) {
        return None;
    }

    let lineup = Lineup::new(&inline.children);
    let wanted = facts.inventory.after(&parent.address).and_then(|after| after.inputs.at(property));
    let is_list = matches!(wanted, Some(Value::List(_))) || matches!(parent.outputs.at(property), Some(Value::List(_)));
    if let Some(index) = update_of_list
        && let Some((old, _)) = facts.change(index).sides()
    {
        let dropped = lacking(old.outputs.at(property), wanted);
        let owners = lineup.owners(&dropped);
        if !owners.is_empty() && !matches!(wanted, Some(Value::Unknown)) {
            return Some((Threat::Planned, owners));
        }
        if !is_declared {
            return None;
        }
        if !is_list && !dropped.is_empty() && property.root() != "tags" {
            return Some((Threat::Planned, inline.children.clone()));
        }
    }

    // A plan has refreshed the parent. If it changes nothing, the lists agree or the property is ignored.
    let all_exist = parent.id.is_some() && inline.children.iter().all(|child| child.id.is_some());
    if is_terraform && !is_touched && all_exist {
        return None;
    }

    if facts.stack.run.is_none() {
        let grown = grown_by_refresh(facts, inline);
        let owners = lineup.owners(&entries(grown.unwrap_or(parent).outputs.at(property)));
        let holds_their_entries = if is_list { !owners.is_empty() } else { grown.is_some() };
        if holds_their_entries {
            let children = if owners.is_empty() { inline.children.clone() } else { owners };
            return Some((Threat::Refreshed, children));
        }
    }

    let lists_every_child = lineup.owners(&entries(wanted)).len() == inline.children.len();
    let sends_list = is_touched || (update.is_some() && inline.resends);
    let threat = if sends_list && !lists_every_child { Threat::Resent } else { Threat::Latent };
    Some((threat, inline.children.clone()))
}

/// The parent as a refresh found it, if its list has entries there that the state lacks.
fn grown_by_refresh<'f>(facts: &'f Facts, inline: &Inline) -> Option<&'f Resource> {
    let found = facts.inventory.drift(&inline.parent.address)?.found.as_ref()?;
    let added = lacking(found.outputs.at(&inline.property), inline.parent.outputs.at(&inline.property));
    if added.is_empty() {
        return None;
    }
    Some(found)
}

fn entries(list: Option<&Value>) -> Vec<&Value> {
    lacking(list, None)
}

fn is_ignored(facts: &Facts, inline: &Inline) -> bool {
    let options = facts.inventory.after(&inline.parent.address).and_then(|parent| parent.rare_options());
    options.is_some_and(|options| options.ignore_changes.iter().any(|ignored| ignored.covers(&inline.property)))
}
