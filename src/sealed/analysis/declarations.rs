//! Finds the resources that one piece of code declares together, so that an edit to it reaches them all.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::inventory::{Inventory, is_saved_plan, steps};
use crate::sealed::model::pulumi::{Urn, own_position};
use crate::sealed::model::terraform::Address;
use crate::sealed::model::{Datum, FileText, Path, Resource};

/// A declaration, a path in it, and a value for that path.
type Assignment = (String, String, Datum);

#[derive(Clone, Copy)]
struct Instance<'a> {
    resource: &'a Resource,
    /// Its entry from before the run, or else itself.
    stored: &'a Resource,
}

impl<'a> Instance<'a> {
    fn of<'all: 'a>(all: &Inventory<'all>, resource: &'a Resource) -> Self {
        Self { resource, stored: all.before(&resource.address).unwrap_or(resource) }
    }

    /// A preview's positions are of the edited program, and those of a state are not: never mix the two.
    fn position(self) -> Option<&'a FileText> {
        self.stored.pulumi()?.source_position.as_ref()
    }
}

#[derive(Default)]
pub(crate) struct Declarations<'a> {
    /// The resources as they will be after the run, by type.
    by_type: OnceCell<HashMap<&'a FileText, Vec<Instance<'a>>>>,
    /// The same by [`declaration`], for each type that was asked about.
    instances: RefCell<HashMap<FileText, HashMap<String, Vec<&'a Resource>>>>,
    /// Up to two instances that a value does not suit. A block may have thousands.
    misfits: RefCell<HashMap<Assignment, Vec<&'a str>>>,
}

impl<'a> Declarations<'a> {
    /// Whether writing `value` into the declaration of `resource` could change another resource too.
    pub(crate) fn would_spread(&self, all: &Inventory<'a>, resource: &Resource, path: &Path, value: &Datum) -> bool {
        // Only a saved plan lists the instances that do not change.
        if !is_saved_plan(all.stack) && Address::parse(&resource.address).is_some_and(|at| at != at.without_keys()) {
            return true;
        }
        let Some(declaration) = declaration(Instance::of(all, resource)) else { return false };
        let Some(of_type) = self.by_type.get_or_init(|| by_type(all)).get(&resource.kind) else { return false };
        let mut instances = self.instances.borrow_mut();
        let instances = instances.entry(resource.kind.clone()).or_insert_with(|| by_declaration(of_type));
        let Some(instances) = instances.get(&declaration) else { return false };
        let mut misfits = self.misfits.borrow_mut();
        let misfits = misfits.entry((declaration, path.as_str().to_owned(), value.clone())).or_insert_with(|| {
            let unsuited = instances.iter().filter(|instance| !is_suited(all, instance, path, value));
            unsuited.map(|instance| instance.address.as_str()).take(2).collect()
        });
        misfits.iter().any(|address| resource.address != *address)
    }
}

/// Whether the instance is deployed with this value. One that only gets it in this run may have to go back too.
fn is_suited(all: &Inventory, instance: &Resource, path: &Path, value: &Datum) -> bool {
    let deployed = all.step(&instance.address).and_then(|step| step.old.as_deref());
    let inputs = &deployed.unwrap_or(instance).inputs;
    match (inputs.peek(path.as_str()).as_deref(), value) {
        (held, Datum::Absent | Datum::Null) => inputs.is_known() && held.is_none_or(|held| held.is_empty()),
        (held, _) => value.is_shown() && Datum::at(path, held) == *value,
    }
}

fn by_type<'a>(all: &Inventory<'a>) -> HashMap<&'a FileText, Vec<Instance<'a>>> {
    let planned = steps(all.stack).filter_map(|step| Some(Instance::of(all, step.new.as_deref()?)));
    let unmentioned = all.entries_with_steps().filter(|(_, step)| step.is_none());
    let mut by_type = HashMap::<_, Vec<_>>::default();
    for instance in planned.chain(unmentioned.map(|(entry, _)| Instance { resource: entry, stored: entry })) {
        by_type.entry(&instance.resource.kind).or_default().push(instance);
    }
    by_type
}

fn by_declaration<'a>(of_one_type: &[Instance<'a>]) -> HashMap<String, Vec<&'a Resource>> {
    let mut instances = HashMap::<_, Vec<_>>::default();
    for &instance in of_one_type {
        if let Some(declaration) = declaration(instance) {
            instances.entry(declaration).or_default().push(instance.resource);
        }
    }
    instances
}

/// A text that is equal for the resources that one piece of code declares.
fn declaration(instance @ Instance { resource, stored }: Instance) -> Option<String> {
    if let Some(facts) = resource.terraform() {
        let block = Address::parse(&resource.address)?.without_keys();
        return Some(match facts.block.as_ref().and_then(|block| block.module_source.as_ref()) {
            Some(source) => [source.as_str(), &Address { modules: Vec::new(), ..block }.spell()].join(" "),
            None => block.spell(),
        });
    }
    if let Some(position) = instance.position()
        && own_position(position).is_some()
    {
        return Some([position.as_str(), &resource.kind].join(" "));
    }
    // Without positions: each instance of a component names its children after itself.
    let urn = resource.urn().filter(|urn| !urn.ancestors.is_empty())?;
    let parent = Urn::parse(stored.parent()?)?;
    Some([urn.ancestors, &resource.kind, &urn.name.replace(parent.name, "")].join(" "))
}
