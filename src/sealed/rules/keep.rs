//! Fixes that keep an object which a run would delete.

use foldhash::HashSet;
use itertools::Itertools;

use super::cloud_filled_value::settle;
use super::moved_between_units::point_at_move;
use super::removed::{moved_out_of_sight, outermost_removed};
use super::replace::{Replace, named};
use super::replace_requested::withdrawal;
use super::steps::remove_entries;
use super::unknown_replace::settle_source;
use super::{identity, keep_provider};
use crate::sealed::analysis::{Cause, Facts, Pair};
use crate::sealed::fix::{Block, Command, Fix, FixKind, Risk, Step};
use crate::sealed::model::pulumi::STACK_TYPE;
use crate::sealed::model::{Action, Change, Completeness, Engine, FileText, Resource, Sentence, say};

/// With more pairs than this, a hazard points at its pair's fix instead of working it out a second time.
const MAX_SPELLED_PAIRS: usize = 500;

/// How many resources inside a removed one are searched for a possible rename. Each of them may ask again.
const MAX_SEARCHED: usize = 100;

/// The way to keep change `index` from deleting anything.
pub(super) fn avoid(facts: &Facts, index: usize) -> Option<Fix> {
    if facts.identity.explains_shift(index) {
        let fix = Fix::new(FixKind::MovedBlock, Risk::Safe, "Keep each instance under a key of its own")
            .step(say!("Use `for_each` in place of `count`, with a `moved` block for each instance that stays."));
        return Some(fix);
    }
    if let Some(pair) = facts.identity.pair_of_old(index) {
        return rejoin(facts, pair);
    }
    if let Some(crossing) = facts.crossings.of_delete(index) {
        return Some(point_at_move(crossing));
    }
    match facts.change(index).action {
        Action::Delete => Some(avoid_delete(facts, index)),
        Action::Replace => Some(avoid_replace(facts, index)),
        _ => None,
    }
}

fn avoid_delete(facts: &Facts, index: usize) -> Fix {
    let change = facts.change(index);
    if facts.identity.is_tied(&change.address) {
        let look_up = identity::tie::ask_about_rename(facts, &change.address);
        let title = say!("If {} was renamed, say so", change.quote());
        return Fix::new(identity::fix_kind(facts.stack.engine), Risk::Safe, title).steps(look_up);
    }
    if let Some(fix) = moved_out_of_sight(facts, change) {
        return fix;
    }
    // It cannot be declared as it was without the component that held it.
    let top = change.old.as_deref().and_then(|old| outermost_removed(facts, old)).filter(|top| top.kind != STACK_TYPE);
    declare_again(facts, top.and_then(|top| facts.inventory.change(&top.address)).unwrap_or(change))
}

/// Its step names the resource, since a plan may give many such fixes one title.
pub(super) fn declare_again(facts: &Facts, change: &Change) -> Fix {
    let title = say!("If you did not mean to remove {}, declare it again", change.quote());
    let mut questions = possible_renames(facts, &change.address);
    if questions.is_empty() {
        questions.extend(identity::tie::ask_about_unseen(facts, change));
    }
    let put_back = if facts.identity.is_in_renumbered_list(&change.address) {
        say!(
            "Put the item of {} back at the end of its list, since the other moves rely on the indexes that the list \
             has now. Give it a `moved` block from that address to its new one.",
            change.quote()
        )
    } else if change.address.contains('[') && (facts.identity.renumbers_a_list() || facts.identity.fills_a_list) {
        say!(
            "Put the declaration of {} back, and do not run a destroy. If that adds an item to a list, add it at the \
             end, since the other moves rely on the indexes that the list has now.",
            change.quote()
        )
    } else {
        say!("Put the declaration of {} back as it was, and do not run a destroy.", change.quote())
    };
    Fix::new(FixKind::RevertInput, Risk::Safe, title)
        .steps(questions)
        .steps(with_its_parent(facts, change))
        .step(put_back)
}

/// Deletes go from the inside out, so a preview that stops at one has not come to its parent.
fn with_its_parent(facts: &Facts, change: &Change) -> Option<Sentence> {
    facts.stack.run.as_ref().filter(|run| run.completeness == Completeness::Failed)?;
    let parent = change.old.as_deref().and_then(identity::own_parent)?;
    Some(say!("The run stopped early. If the parent {} is gone from the code too, put that back first.", parent))
}

/// For a resource and for all that is inside it, which may have moved out.
fn possible_renames(facts: &Facts, address: &FileText) -> Vec<Sentence> {
    let mut questions = Vec::new();
    let (mut pending, mut seen) = (vec![address], HashSet::default());
    while let Some(address) = pending.pop() {
        questions.extend(identity::tie::ask_about_rename(facts, address));
        let children = facts.inventory.children(address).iter().take(MAX_SEARCHED.saturating_sub(seen.len()));
        pending.extend(children.map(|child| &child.address).filter(|child| seen.insert(*child)));
    }
    questions.into_iter().unique().collect()
}

fn avoid_replace(facts: &Facts, index: usize) -> Fix {
    let resource = facts.change(index).quote();
    if let Some(Cause::Provider { .. }) = first_cause(facts, index)
        && let Some(Replace { old, new, .. }) = Replace::at(facts, index)
    {
        return Fix::new(FixKind::KeepProvider, Risk::Safe, say!("Keep {} on the provider that it has", resource))
            .steps(keep_provider::steps(facts, old, new));
    }
    if let Some(fix) = revert(facts, index) {
        return fix;
    }
    Fix::new(FixKind::RevertInput, Risk::Safe, say!("Avoid replacing {}", resource))
        .step(say!("Undo what causes the replace, such as a changed input, a flag or a taint."))
}

fn first_cause<'f>(facts: &'f Facts, index: usize) -> Option<&'f Cause> {
    facts.causes.get(index)?.first()
}

/// Undoes the first cause of a replace, if that is a property, a request or a new address.
fn revert(facts: &Facts, index: usize) -> Option<Fix> {
    let root = match first_cause(facts, index)? {
        Cause::Cascade { roots, .. } => *roots.first()?,
        _ => index,
    };
    if let Some(pair) = facts.identity.pair_of_new(root) {
        return rejoin(facts, pair);
    }
    let replace = Replace::at(facts, root)?;
    if let Some(fix) = settle_source(facts, root) {
        return Some(fix);
    }
    let (paths, source) = match first_cause(facts, root)? {
        Cause::Edited { paths, .. } | Cause::Unknown { paths, .. } | Cause::Cosmetic { paths, .. } => {
            (paths, &replace.old.inputs)
        }
        Cause::CloudFilled { paths } => return Some(settle(replace, paths)),
        Cause::Requested(request) => return withdrawal(facts, root, *request),
        _ => return None,
    };
    Some(replace.restore(say!("Keep {} of {} as it is deployed", named(paths), replace.new.quote()), paths, source))
}

fn rejoin(facts: &Facts, pair: &Pair) -> Option<Fix> {
    let is_plain_alias = pair.new.pulumi().is_some() && pair.kinship.is_none();
    if is_plain_alias && facts.identity.pairs.len() > MAX_SPELLED_PAIRS {
        let title = say!("Apply the fix for the new address of {}", pair.new.quote());
        return Some(Fix::new(FixKind::Alias, Risk::Safe, title));
    }
    identity::rejoin(facts, pair)
}

/// Lets an entry leave the state while its object stays.
pub(super) fn abandon(facts: &Facts, old: &Resource) -> Fix {
    let fix = Fix::new(FixKind::RetainOnDelete, Risk::Care, say!("Stop managing {} without deleting it", old.quote()))
        .caution("The object is left unmanaged, and is still billed if it costs anything.");
    match facts.stack.engine {
        Engine::Pulumi => let_go(facts, fix, old),
        Engine::Terraform | Engine::OpenTofu => fix.step(Block::forget(old)),
    }
}

/// Adds the steps that take a Pulumi entry out of the state.
pub(super) fn let_go(facts: &Facts, fix: Fix, old: &Resource) -> Fix {
    match remove_entries(facts, &[old]) {
        Some(removals) if removals.len() == 1 => fix.step(Command::BackUpState).steps(removals),
        Some(removals) => fix.step(Command::BackUpState).steps(removals).caution(
            "What depends on it has to leave the state first. Those objects stay too, with nothing managing them.",
        ),
        None => fix.caution("Other entries refer to it, so `pulumi state delete` would be refused.").steps([
            say!("Declare {} as it is deployed, with the option `retainOnDelete` and without `protect`.", old.quote())
                .into(),
            Command::Preview.into(),
            Command::Update.into(),
            Step::from(say!("Remove that declaration again. The preview lists a delete, marked `retain`.")),
        ]),
    }
}
