//! Finds the replaced resource that feeds a changed value.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::VecDeque;

use foldhash::HashMap;

use super::{Diff, Identity, Inventory, Row};
use crate::model::terraform::Address;
use crate::model::{Action, Change, Detail, FileText, Likeness, Path, Resource, Value};

/// How far a value is followed through resources that are only updated or read.
const MAX_RELAYS: usize = 64;
/// Shorter outputs turn up inside other values by chance.
const MIN_IDENTIFIER_LENGTH: usize = 4;

/// One replace is fed by another change.
#[derive(Clone, Debug)]
pub(crate) struct Feed {
    /// A replace, or the create half of a pair.
    pub(crate) upstream: usize,
    /// The property that carries it; `None` for a provider or an option.
    pub(crate) path: Option<Path>,
    /// Worked out from values, not recorded by the engine.
    pub(crate) inferred: bool,
}

pub(super) struct Upstream<'a, 'b> {
    inventory: &'b Inventory<'a>,
    identity: &'b Identity<'a>,
    diffs: &'b [Diff<'a>],
    by_identifier: OnceCell<HashMap<&'a str, Vec<usize>>>,
    by_block: OnceCell<HashMap<String, Vec<usize>>>,
}

impl<'a, 'b> Upstream<'a, 'b> {
    pub(super) fn new(inventory: &'b Inventory<'a>, identity: &'b Identity<'a>, diffs: &'b [Diff<'a>]) -> Self {
        Self { inventory, identity, diffs, by_identifier: OnceCell::new(), by_block: OnceCell::new() }
    }

    /// The change whose new object explains this row of change `index`.
    pub(super) fn feed(&self, index: usize, row: &Row<'a>) -> Option<Feed> {
        let feed = |upstream, inferred| Feed { upstream, path: Some(row.path.clone()), inferred };
        let change = &self.inventory.stack.changes()[index];
        let turns_unknown = row.after.is_some_and(Value::has_unknown);
        let Some(sources) = self.sources(change, row.path.root()) else {
            let by_edge = || self.behind_local(index, change).filter(|_| turns_unknown);
            return self.owner_of_old_value(index, row).or_else(by_edge).map(|upstream| feed(upstream, true));
        };
        for source in sources {
            let remade = self.remade(source);
            if let [only] = remade[..]
                && only != index
                && (self.drops_identifier_of(only, row) || turns_unknown && self.fed_it_before(change, only, row))
            {
                return Some(feed(only, false));
            }
            if remade.len() > 1 {
                // The engine names the block but not the instance.
                let by_value = self.owner_of_old_value(index, row).filter(|owner| remade.binary_search(owner).is_ok());
                if let Some(upstream) = by_value.or_else(|| self.likeliest(change, source).filter(|_| turns_unknown)) {
                    return Some(feed(upstream, by_value.is_none()));
                }
            }
        }
        let relayed = turns_unknown.then(|| self.through_relays(sources)).flatten();
        relayed.filter(|upstream| *upstream != index).map(|upstream| feed(upstream, false))
    }

    /// Of the remade instances of a Terraform block, the one with the dependent's own key, else the first.
    fn likeliest(&self, dependent: &Change, block: &str) -> Option<usize> {
        let address = Address::parse(&dependent.address)?;
        let keys = address.modules.iter().chain([&address.instance]).rev().filter(|part| !part.key.is_empty());
        let mut alike = keys.filter_map(|part| self.remade(&[block, part.key].concat()).first().copied());
        alike.next().or_else(|| self.remade(block).first().copied())
    }

    /// A plan does not show what a local is made of, so an unknown one is put down to a remade dependency.
    fn behind_local(&self, index: usize, change: &'a Change) -> Option<usize> {
        let new =
            change.new.as_deref().filter(|new| new.terraform().is_some() && new.property_dependencies.is_some())?;
        let mut remade = new.dependencies.iter().filter_map(|block| self.likeliest(change, block));
        remade.find(|upstream| *upstream != index)
    }

    /// The resources that feed a property, as the program declares it now or else as the state has it.
    pub(super) fn sources(&self, change: &'a Change, property: &str) -> Option<&'a [FileText]> {
        let (old, new) = change.sides()?;
        let stored = old.pulumi().map(|_| self.inventory.stored(old));
        let rows = new.property_dependencies.as_ref().or_else(|| stored?.property_dependencies.as_ref());
        let row = rows?.iter().find(|row| row.property == property);
        // Pulumi lists every input that the program sets. In Terraform a missing row is a lost trail.
        row.map(|row| row.sources.as_slice()).or(stored.map(|_| &[][..]))
    }

    /// The old object that change `index` stands in for, when it makes a new one.
    fn former(&self, index: usize) -> Option<&'a Resource> {
        let change = self.inventory.stack.changes().get(index)?;
        match change.action {
            Action::Replace => change.old.as_deref(),
            Action::Create => self.identity.pair_of_new(index).map(|pair| pair.old),
            _ => None,
        }
    }

    /// The changes under `address` that make a new object: one, or several instances of a Terraform block.
    fn remade(&self, address: &str) -> Cow<'_, [usize]> {
        if let Some(index) = self.inventory.change_index(address) {
            // The state's dependencies name the old half of a pair.
            let index =
                self.identity.pair_of_old(index).filter(|pair| !pair.shifted).map_or(index, |pair| pair.new_index);
            return self.former(index).map(|_| index).into_iter().collect();
        }
        let blocks = self.by_block.get_or_init(|| {
            let mut blocks = HashMap::<_, Vec<_>>::default();
            for (index, change) in self.inventory.stack.changes().iter().enumerate() {
                if let Some(address) = self.former(index).and(Address::parse(&change.address)) {
                    for name in address.spellings() {
                        blocks.entry(name).or_default().push(index);
                    }
                }
            }
            blocks
        });
        blocks.get(address).map_or(&[][..], Vec::as_slice).into()
    }

    /// False when the program has only now pointed the property at `upstream`, which is an edit of its own.
    fn fed_it_before(&self, change: &'a Change, upstream: usize, row: &Row<'a>) -> bool {
        let (Some(old), Some(former)) = (change.old.as_deref(), self.former(upstream)) else { return false };
        let stored = self.inventory.stored(old);
        let Some(rows) = stored.property_dependencies.as_ref().filter(|_| stored.pulumi().is_some()) else {
            return true;
        };
        let now = &self.inventory.stack.changes()[upstream].address;
        let mut sources =
            rows.iter().filter(|before| before.property == row.path.root()).flat_map(|before| &before.sources);
        sources.any(|source| *source == former.address || source == now)
    }

    /// Whether the old value mentions something of the old upstream object that the new value does not.
    fn drops_identifier_of(&self, upstream: usize, row: &Row<'a>) -> bool {
        let mentions = |value: Option<&Value>, identifier: &str| {
            value.is_some_and(|value| {
                value.any(&mut |part| part.as_text().is_some_and(|text| text.contains(identifier)))
            })
        };
        let changed = self.diffs[upstream].rows.iter().filter(|changed| changed.before.is_some());
        let copies = |changed: &Row<'_>| {
            let same = |a, b| Value::compare(a, b) == Likeness::Same;
            same(changed.before, row.before) && same(changed.after, row.after)
        };
        let outputs = self.former(upstream).into_iter().flat_map(identifiers);
        let mut texts = outputs.chain(changed.clone().filter_map(|changed| Some(changed.before?.as_text()?.as_str())));
        texts
            .any(|text| text.len() >= MIN_IDENTIFIER_LENGTH && mentions(row.before, text) && !mentions(row.after, text))
            || changed.into_iter().any(copies)
    }

    /// With no recorded dependency: the one remade object whose id, or other output of its own, was the old value.
    fn owner_of_old_value(&self, index: usize, row: &Row<'a>) -> Option<usize> {
        let owners = self.by_identifier.get_or_init(|| {
            let mut owners = HashMap::<_, Vec<_>>::default();
            for index in 0..self.diffs.len() {
                for identifier in self.former(index).into_iter().flat_map(identifiers) {
                    let known = owners.entry(identifier).or_default();
                    if known.last() != Some(&index) {
                        known.push(index);
                    }
                }
            }
            owners
        });
        let changes = self.inventory.stack.changes();
        let dependencies = &self.inventory.stored(changes[index].old.as_deref()?).dependencies;
        // Two Terraform resources can take one value from a local. Only a dependency, or the lack of any record of
        // them beside an unknown value, lets one explain the other.
        let is_printed = self.inventory.stack.run.as_ref().is_some_and(|run| run.detail == Detail::Text);
        let is_unrecorded = is_printed && dependencies.is_empty() && row.after.is_some_and(Value::has_unknown);
        if !self.inventory.stack.is_pulumi() && dependencies.is_empty() && !is_unrecorded {
            return None;
        }
        let mut found = None;
        row.before?.any(&mut |part| {
            let candidates = part.as_text().and_then(|text| owners.get(text.as_str())).into_iter().flatten();
            let mut candidates = candidates.take(MAX_RELAYS).filter(|owner| **owner != index);
            found = candidates.find(|owner| self.may_feed(**owner, dependencies, row)).copied();
            found.is_some()
        });
        // An id inside a longer text, such as a policy.
        let recorded = dependencies
            .iter()
            .take(MAX_RELAYS)
            .flat_map(|address| Vec::from_iter(self.remade(address).iter().copied().take(MAX_RELAYS)));
        let holds_id_of = |owner: &usize| {
            let id = self.former(*owner).and_then(|former| former.id.as_ref());
            id.zip(row.before.and_then(Value::as_text)).is_some_and(|(id, text)| text.contains(id.as_str()))
        };
        let unrecorded = if is_unrecorded { changes.len().min(MAX_RELAYS) } else { 0 };
        let recorded = recorded.chain((0..unrecorded).filter(holds_id_of));
        found.or_else(|| recorded.take(MAX_RELAYS).find(|owner| *owner != index && self.may_feed(*owner, &[], row)))
    }

    fn may_feed(&self, owner: usize, dependencies: &[FileText], row: &Row<'a>) -> bool {
        let recorded = dependencies.is_empty()
            || dependencies.iter().any(|address| self.remade(address).binary_search(&owner).is_ok());
        // A known new value that the upstream does not have is the user's own edit.
        let now = self.inventory.stack.changes()[owner].new.as_deref();
        let follows = row.after.is_none_or(|after| {
            after.has_unknown()
                || now.into_iter().flat_map(identifiers).any(|text| {
                    after.any(&mut |part| {
                        part.as_text().is_some_and(|part| text.len() >= MIN_IDENTIFIER_LENGTH && part.contains(text))
                    })
                })
        });
        recorded && follows && self.drops_identifier_of(owner, row)
    }

    /// An update or a deferred read passes an unknown on: the remade object is further up.
    fn through_relays(&self, sources: &'a [FileText]) -> Option<usize> {
        let mut queue: VecDeque<_> = sources.iter().map(|source| (source, true)).collect();
        for _ in 0..MAX_RELAYS {
            let (address, direct) = queue.pop_front()?;
            if let Some(&upstream) = self.remade(address).first().filter(|_| !direct) {
                return Some(upstream);
            }
            let steps =
                self.inventory.step(address).into_iter().chain(self.inventory.instances(address).iter().copied());
            let relay = steps.take(MAX_RELAYS).find(|step| matches!(step.action, Action::Update | Action::Read));
            let Some((relay, new)) = relay.and_then(|relay| Some((relay, relay.new.as_deref()?))) else { continue };
            if relay.action == Action::Read && new.terraform().is_some() {
                // A data source waits for any dependency that changes, whether or not its own arguments are known.
                queue.extend(new.dependencies.iter().map(|source| (source, false)));
                continue;
            }
            let inputs = new.inputs.as_map().into_iter().flat_map(|map| map.properties());
            for (key, _) in inputs.filter(|(_, value)| value.has_unknown()) {
                let declared = new.property_dependencies.iter().flatten().find(|row| row.property == *key);
                let sources = declared.map(|row| row.sources.as_slice()).or_else(|| self.sources(relay, key));
                queue.extend(sources.into_iter().flatten().map(|source| (source, false)));
            }
        }
        None
    }
}

/// The values by which other resources refer to this one.
pub(super) fn identifiers(resource: &Resource) -> impl Iterator<Item = &str> {
    const NAMES: [&str; 6] = ["name", "arn", "url", "self_link", "selfLink", "bucket"];
    let outputs = [&resource.outputs, &resource.inputs].into_iter().filter_map(|bag| bag.as_map());
    let own = outputs.flat_map(|map| map.properties()).filter(|(key, _)| {
        NAMES.contains(&key.as_str()) || resource.is_configured(key) == Some(false) && !is_reference(key)
    });
    let generated = own.filter_map(|(key, value)| Some((key, value.as_text()?)));
    // Defaults such as `default` or `us-east-1` are shared by many, and identify nothing.
    let distinctive =
        generated.filter(|(key, text)| NAMES.contains(&key.as_str()) || text.len() > 12 || text.contains('.'));
    resource.id.as_deref().into_iter().chain(distinctive.map(|(_, text)| text.as_str())).filter(|text| !text.is_empty())
}

/// A computed `vpc_id` or `ownerId` points at something else.
fn is_reference(key: &str) -> bool {
    key.ends_with("_id") || key.ends_with("Id")
}
