//! Finds the entries of the state that have a name which a create asks for.

use std::sync::Arc;

use foldhash::HashMap;

use super::holders::managed_entries;
use super::objects::name_key;
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::naming::is_drawn_at_random;
use crate::sealed::catalog::{Duplicate, PhysicalName, object_family, physical_name};
use crate::sealed::model::{Resource, Value, WantedTexts};

/// One name can recur in every project and region. Beyond this many, none is tried.
pub(super) const MAX_NAMESAKES: usize = 64;

pub(super) struct Namesakes<'a> {
    by_name_key: HashMap<String, Vec<&'a Resource>>,
}

impl<'a> Namesakes<'a> {
    pub(super) fn new(facts: &Facts<'a>, created: impl Iterator<Item = &'a Resource>) -> Self {
        let mut types = HashMap::default();
        let mut wanted_by_family: HashMap<String, WantedTexts> = HashMap::default();
        for new in created {
            let Some(named) = types.entry(&new.kind).or_insert_with(|| UniquelyNamed::of(&new.kind)) else { continue };
            let main = named.known.parts.first();
            let main_name = main.and_then(|main| new.inputs.lookup(main));
            let is_unnamed = main_name.is_none() && name_key(new, &named.known).is_none();
            if is_unnamed || main.is_some_and(|main| is_drawn_at_random(new, main)) {
                continue;
            }
            let wanted = wanted_by_family.entry(named.family.clone()).or_default();
            match main_name {
                Some(Value::Unknown | Value::Secret(_)) => {}
                Some(Value::Text(name)) => wanted.add(name),
                _ => wanted.add_anything(),
            }
        }
        let mut by_name_key: HashMap<_, Vec<_>> = HashMap::default();
        for entry in managed_entries(facts) {
            if let Some(named) = types.entry(&entry.kind).or_insert_with(|| UniquelyNamed::of(&entry.kind))
                && let Some(wanted) = wanted_by_family.get(&named.family)
                && wanted.may_be_in(&entry.inputs)
                && let Some(key) = name_key(entry, &named.known)
            {
                by_name_key.entry(key).or_default().push(entry);
            }
        }
        by_name_key.retain(|_, entries| entries.len() <= MAX_NAMESAKES);
        Self { by_name_key }
    }

    pub(super) fn of(&self, new: &Resource, known: &PhysicalName) -> &[&'a Resource] {
        name_key(new, known).and_then(|key| self.by_name_key.get(&key)).map_or(&[], Vec::as_slice)
    }
}

/// A type of which two objects cannot have one name.
struct UniquelyNamed {
    family: String,
    known: Arc<PhysicalName>,
}

impl UniquelyNamed {
    fn of(kind: &str) -> Option<Self> {
        let known = physical_name(kind).filter(|known| known.on_duplicate != Duplicate::Allowed)?;
        Some(Self { family: object_family(kind), known })
    }
}
