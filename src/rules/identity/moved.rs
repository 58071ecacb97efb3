//! Terraform's ways of keeping an object whose address changes.

use std::collections::{HashMap, HashSet};

use super::outlook::Outlook;
use crate::analysis::naming::fixed_name;
use crate::analysis::{Basis, Facts, Pair};
use crate::catalog::{import_id, successor};
use crate::fix::{Block, Fix, FixKind, Risk};
use crate::model::terraform::{Address, Instance};
use crate::model::{Action, Datum, Path, Quote, Resource, Value, say};

pub(super) fn fixes(facts: &Facts<'_>, pair: &Pair<'_>, blocks: &ShiftedBlocks<'_>, outlook: &Outlook) -> Vec<Fix> {
    let (from, to) = (pair.old.quote(), pair.new.quote());
    if pair.shifted {
        return vec![blocks.fix(facts, pair)];
    }
    let across_types = pair.old.kind != pair.new.kind;
    if across_types && !successor(&pair.old.kind, &pair.new.kind).is_some_and(|successor| successor.movable) {
        let input = |path: &str| Some(pair.old.property(path)?.as_text().filter(|text| !text.is_empty())?.to_string());
        let id = import_id(&pair.new.kind, input).or(pair.old.id.as_deref().map(String::from));
        let hand_over = Fix::new(
            FixKind::Import,
            Risk::Care,
            "Forget the old entry and import the object as the new type",
        )
        .caution(
            "A `moved` block works across types only where the provider supports it. This way works with any provider.",
        )
        .step(Block::Removed { from })
        .step(Block::Import { to: to.clone(), id: Quote::value(id.unwrap_or_else(|| "<id>".to_owned())) })
        .expect(say!("{} is imported, and nothing is destroyed.", to));
        return vec![hand_over];
    }
    let unsure = !matches!(pair.basis, Basis::PhysicalName | Basis::Declaration);
    let moved = Fix::new(FixKind::MovedBlock, Risk::Safe, say!("Add a `moved` block for {}", &to))
        .caution(unsure.then(|| say!("This is right only if {} is meant to be the object that was {}.", &to, &from)))
        .step(Block::Moved { from, to, across_types })
        .expect(&outlook.expect);
    vec![moved]
}

/// The blocks in which instances slid along a list, each with its shifted pairs and the instances that stayed.
pub(super) struct ShiftedBlocks<'a>(HashMap<String, (Vec<&'a Pair<'a>>, Vec<&'a Resource>)>);

fn block_of(address: &str) -> String {
    with_key(address, "")
}

fn with_key(address: &str, key: &str) -> String {
    Address::parse(address)
        .map(|at| Address { instance: Instance { key, ..at.instance }, ..at }.spell())
        .unwrap_or_default()
}

impl<'a> ShiftedBlocks<'a> {
    pub(super) fn new(facts: &'a Facts<'_>) -> Self {
        let mut blocks = HashMap::<_, (Vec<_>, Vec<_>)>::new();
        for pair in facts.identity.pairs.iter().filter(|pair| pair.shifted) {
            blocks.entry(block_of(&pair.new.address)).or_default().0.push(pair);
        }
        let kept = facts.stack.run.iter().flat_map(|run| &run.unlisted).filter(|step| step.action == Action::Keep);
        for resource in kept.filter(|_| !blocks.is_empty()).filter_map(|step| step.resource()).collect::<Vec<_>>() {
            blocks.entry(block_of(&resource.address)).and_modify(|(_, stayed)| stayed.push(resource));
        }
        Self(blocks)
    }

    /// For a shifted pair, the first of its block, whose finding has the fix for them all.
    pub(super) fn first_of(&self, pair: &Pair<'_>) -> Option<Quote> {
        let (pairs, _) = self.0.get(&block_of(&pair.new.address)).filter(|_| pair.shifted)?;
        pairs.first().filter(|first| first.new_index != pair.new_index).map(|first| first.new.quote())
    }

    /// A move onto an index that is still occupied is skipped, so the instances move to keys instead.
    fn fix(&self, facts: &Facts<'_>, pair: &Pair<'_>) -> Fix {
        let block = block_of(&pair.new.address);
        let (Some((pairs, stayed)), None) = (self.0.get(&block), self.first_of(pair)) else {
            return Fix::new(
                FixKind::MovedBlock,
                Risk::Safe,
                say!("Switch {} to `for_each`, as for its first instance", Quote::resource(block)),
            );
        };
        let survivors: Vec<_> = stayed.iter().copied().chain(pairs.iter().map(|pair| pair.old)).collect();
        let varying = facts.diffs[pair.new_index]
            .rows
            .iter()
            .chain(&facts.diffs[pair.old_index].rows)
            .map(|row| row.path.as_str());
        let named = fixed_name(pair.old).into_iter().flatten().map(|(path, _)| path);
        let keys = named.chain(varying.map(String::from)).find_map(|path| distinct_keys(&survivors, &path));
        let keys = keys.unwrap_or_else(|| (1..=survivors.len()).map(|number| format!("[\"KEY_{number}\"]")).collect());
        let moves = survivors.iter().zip(keys).map(|(old, key)| Block::Moved {
            from: old.quote(),
            to: Quote::resource(with_key(&old.address, &key)),
            across_types: false,
        });
        Fix::new(FixKind::MovedBlock, Risk::Safe, say!("Switch {} from `count` to `for_each`", Quote::resource(block)))
            .caution("Do not slide the indexes with `moved` blocks: a move onto an index that is in use is skipped, and the change stays.")
            .step(say!("Replace `count` with `for_each` over your list, such as `toset(var.names)`, and `count.index` with `each.key`. If your keys differ from those below, use yours."))
            .steps(moves)
            .expect("Only the items that you added or took out are created or destroyed.")
    }
}

/// The instance keys that the values at `path` would give, if each resource has a plain text of its own there.
fn distinct_keys(resources: &[&Resource], path: &str) -> Option<Vec<String>> {
    let is_plain = |text: &str| {
        text.len() <= 100 && !text.contains(|letter: char| letter.is_control() || "\"\\$%".contains(letter))
    };
    let shown = |resource: &Resource| {
        let value = resource
            .inputs
            .lookup(path)
            .filter(|value| matches!(Datum::at(&Path::parse(path), Some(value)), Datum::Text(_)));
        value.and_then(Value::as_text).filter(|text| is_plain(text)).map(|text| format!("[\"{}\"]", text.as_str()))
    };
    let keys: Vec<_> = resources.iter().map(|resource| shown(resource)).collect::<Option<_>>()?;
    (keys.iter().collect::<HashSet<_>>().len() == keys.len()).then_some(keys)
}
