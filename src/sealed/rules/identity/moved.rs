//! Terraform's ways of keeping an object whose address changes.

use super::outlook::Outlook;
use super::shifted::{FILL_IN_KEYS, switch_to_keys};
use crate::sealed::analysis::{Basis, Facts, Pair, Whole};
use crate::sealed::catalog::curated::{Successor, successor};
use crate::sealed::fix::{Block, Command, Fix, FixKind, MoveSpan, Risk};
use crate::sealed::model::terraform::steps;
use crate::sealed::model::{Quote, Reason, Resource, say};
use crate::sealed::rules::replace_requested::IF_HEALTHY;

pub(super) fn fix(facts: &Facts, pair: &Pair, outlook: &Outlook) -> Fix {
    if let Some(successor) = successor(&pair.old.kind, &pair.new.kind).filter(|successor| !successor.movable) {
        return hand_over(pair, &successor);
    }
    if has_lent_its_name(facts, pair) {
        return move_in_state(pair, outlook);
    }
    let (from, to, expect) = match pair.whole {
        Some(Whole { from, to, pairs, .. }) => {
            let to = Quote::resource(to);
            (Quote::resource(from), to.clone(), say!("The {} objects move to {} instead of being deleted.", pairs, to))
        }
        None => (last_stop(facts, pair), pair.new.quote(), outlook.expect.clone()),
    };
    let target = pair.whole.map_or(pair.new.address.as_str(), |whole| whole.to);
    let first_stop = facts.identity.before_slide(pair, target).map_or(to.clone(), Quote::resource);
    // Two blocks that move one address to different places are an error.
    let delete = facts.change(pair.old_index);
    let has_stray_block = delete.reason == Some(Reason::NoMoveTarget);
    let mut fix = if has_stray_block {
        Fix::new(FixKind::MovedBlock, Risk::Safe, say!("Correct the `moved` block for {}", &to)).step(say!(
            "Delete the `moved` block that sends it to {}, which the configuration does not have.",
            delete.quote()
        ))
    } else {
        Fix::new(FixKind::MovedBlock, Risk::Safe, say!("Add a `moved` block for {}", &to))
    };
    if !matches!(pair.basis, Basis::Stated | Basis::PhysicalName | Basis::Declaration) {
        fix = fix.caution(say!("This is right only if {} is meant to be what was {}.", &to, &from));
    }
    fix = fix.caution(&outlook.warning).step(Block::Moved { from, to: first_stop, span: span(pair) }).expect(expect);
    if let Some(stopover) = pair.stopover() {
        let mut to = pair.new.quote();
        if let Some(whole) = pair.whole.filter(|whole| whole.slides) {
            let index = stopover.strip_prefix(whole.to).unwrap_or_default().trim_matches(['[', ']']);
            to = Quote::resource(format!("{}[\"KEY_{index}\"]", whole.to));
            fix = fix.step(switch_to_keys(whole.to).then(FILL_IN_KEYS));
        }
        fix = fix.step(Block::Moved { from: Quote::resource(stopover), to, span: MoveSpan::Addresses });
    }
    if pair.old.tainted { untaint(fix.step(Command::BackUpState), pair) } else { fix }
}

fn untaint(fix: Fix, pair: &Pair) -> Fix {
    fix.caution(say!("{} is also tainted, which replaces it even once it is moved.", pair.old.quote()))
        .caution(IF_HEALTHY)
        .step(Command::Untaint(pair.old.quote()))
}

/// Whether a `moved` block would name a whole block that is still declared, which the engine refuses.
fn has_lent_its_name(facts: &Facts, pair: &Pair) -> bool {
    let is_whole_block = |side: &Resource| !side.address.ends_with(']');
    let is_declared = || facts.inventory.instances(&pair.old.address).iter().any(|step| step.new.is_some());
    pair.whole.is_none()
        && pair.old.kind == pair.new.kind
        && is_whole_block(pair.old)
        && is_whole_block(pair.new)
        && is_declared()
}

fn move_in_state(pair: &Pair, outlook: &Outlook) -> Fix {
    let (from, to) = (pair.old.quote(), pair.new.quote());
    let mut fix = Fix::new(FixKind::MovedBlock, Risk::Care, say!("Move {} to {} in the state", &from, &to))
        .caution(say!("A `moved` block cannot do this, since another block now has the name {}.", &from))
        .caution(say!("This is right only if {} is meant to be what was {}.", &to, &from))
        .caution(&outlook.warning)
        .step(Command::BackUpState);
    if pair.old.tainted {
        fix = untaint(fix, pair);
    }
    fix.step(Command::StateMove { from, to }).expect(outlook.expect.clone())
}

/// Where the `moved` blocks that are there already take it. A second block from its old address would clash with them.
fn last_stop(facts: &Facts, pair: &Pair) -> Quote {
    let delete = facts.change(pair.old_index);
    let (old, planned) = (&pair.old.address, &delete.address);
    let is_implied = old.trim_end_matches("[0]") == planned.trim_end_matches("[0]");
    if is_implied || delete.reason == Some(Reason::NoMoveTarget) { pair.old.quote() } else { delete.quote() }
}

pub(super) fn span(pair: &Pair) -> MoveSpan {
    if pair.old.kind != pair.new.kind {
        return MoveSpan::Types;
    }
    let ends: [&str; 2] = match &pair.whole {
        Some(whole) => [whole.from, whole.to],
        None => [&pair.old.address, &pair.new.address],
    };
    let is_inside = |(side, end): (&Resource, &str)| {
        let depth = side.terraform().and_then(|own| own.package_depth);
        let call = depth.and_then(|depth| steps(&side.address).get(depth).copied());
        call.is_some_and(|(name, key)| end.len() > name.len() + key.len())
    };
    if [pair.old, pair.new].into_iter().zip(ends).any(is_inside) { MoveSpan::Packages } else { MoveSpan::Addresses }
}

fn hand_over(pair: &Pair, successor: &Successor) -> Fix {
    let input = |path: &str| Some(pair.old.property(path)?.as_text().filter(|text| !text.is_empty())?.to_string());
    Fix::new(FixKind::Import, Risk::Care, "Forget the old entry and import the object as the new type")
        .caution(
            "A `moved` block works across types only where the provider supports it. This way works with any provider.",
        )
        .step(Block::forget(pair.old))
        .step(Block::Import { to: pair.new.quote(), id: Quote::value(successor.import_id(input)) })
        .expect(say!("{} is imported, and nothing is destroyed.", pair.new.quote()))
}
