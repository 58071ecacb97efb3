//! The old unit forgets the object, and the new one imports it. With both blocks in place, no apply destroys it.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{Convoy, Side, subject, warn_of_edits};
use crate::sealed::analysis::{Crossing, Facts};
use crate::sealed::catalog::{StoredImport, stored_import};
use crate::sealed::fix::{Block, Command, Fix, FixKind, Risk};
use crate::sealed::model::{Quote, Resource, Value, say};

pub(super) fn hand_over(facts: &Facts, convoy: &Convoy<'_>) -> Fix {
    let to = &convoy[0].to;
    let (blocks, instances) = forget(facts, convoy);
    let fix = Fix::new(FixKind::MoveState, Risk::Care, say!("Hand {} over to {}", subject(convoy, Side::Source), to))
        .step(Command::BackUpState)
        .steps(blocks)
        .steps(instances)
        .expect("What moves is no longer destroyed, and only leaves the state.");
    if convoy[0].is_adopted {
        return fix;
    }
    // The other unit may have to copy an entry, which `state rm` takes away.
    fix.caution(say!("Take the steps for {} first, and apply neither unit until both are ready.", to))
        .step(say!("Once the plans of both units are as expected, apply this one, and {} after it.", to))
}

/// A `removed` block cannot name an instance, so it serves only where all instances move.
fn forget(facts: &Facts, convoy: &Convoy<'_>) -> (Vec<Block>, Vec<Command>) {
    let moving: HashSet<_> = convoy.iter().map(|crossing| &crossing.old.address).collect();
    let mut moves_whole = HashMap::default();
    let (mut blocks, mut instances) = (Vec::new(), Vec::new());
    for Crossing { old, .. } in convoy {
        let declaration = old.block().unwrap_or_default();
        let block = Block::Removed { from: Quote::resource(declaration.as_str()) };
        let is_whole = *moves_whole.entry(declaration).or_insert_with_key(|declaration| {
            facts.inventory.instances(declaration).iter().all(|instance| moving.contains(&instance.address))
        });
        if is_whole && Block::forget(old) == block {
            blocks.push(block);
        } else {
            instances.push(Command::StateRemove { resource: old.quote(), force: false });
        }
    }
    (blocks.into_iter().unique().collect(), instances)
}

pub(super) fn take_over(convoy: &Convoy<'_>) -> Fix {
    let from = &convoy[0].from;
    let title = say!("Take {} over from {}", subject(convoy, Side::Destination), from);
    let (mut imports, mut copies, mut presumes_ids) = (Vec::new(), Vec::new(), false);
    for Crossing { old, new, other_region, .. } in convoy {
        let way = stored_import(&old.kind, |path| attribute(old, path));
        presumes_ids |= matches!(way, StoredImport::Presumed(_));
        match way {
            StoredImport::Formed(id) | StoredImport::Presumed(id) => {
                let id = other_region.iter().fold(id, |id, region| [&id, "@", region].concat());
                imports.push(Block::Import { to: new.quote(), id: Quote::value(id) });
            }
            StoredImport::Impossible => copies.push((old.quote(), new.quote())),
        }
    }
    let mut fix = Fix::new(FixKind::MoveState, Risk::Care, title)
        .steps(imports)
        .caution("Do not apply a plan that replaces what it takes over: that destroys the object.")
        .caution(warn_of_edits(convoy))
        .expect("What moves is neither created nor replaced.");
    if presumes_ids {
        fix = fix.caution("If the plan refuses an id, the Import section of that type's documentation has its form.");
    }
    if !copies.is_empty() {
        fix = fix.step(Command::CopyEntries(copies));
    }
    if convoy.iter().all(|crossing| crossing.is_kept) {
        return fix;
    }
    fix.step(say!(
        "Then take the steps for {}, or its next apply destroys what moves. Once both plans are as expected, \
         apply that one, and this one after it.",
        from
    ))
}

fn attribute(entry: &Resource, path: &str) -> Option<String> {
    if path == "id" {
        return entry.id.as_ref().map(|id| id.to_string());
    }
    match entry.property(path).filter(|value| !value.is_empty())? {
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        value => value.as_text().map(|text| text.to_string()),
    }
}
