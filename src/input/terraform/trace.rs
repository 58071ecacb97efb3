//! Follows references through variables, module outputs and `each` to the resources that they come from.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::config::{Configuration, blocks, references};
use super::entry::edit_facts;
use super::values::members;
use crate::model::terraform::{Address, Instance, split_instance};
use crate::model::{FileText, PropertyDependency, Resource, Role, Value};
use crate::sort::Sort;

/// A trail through more variables and outputs than this counts as lost.
const MAX_HOPS: usize = 100;

/// A resource, with the instance keys that the references spell out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Origin<'a> {
    module: usize,
    /// By the depth of the module call.
    module_keys: Vec<(usize, &'a str)>,
    /// Such as `data.aws_ami.web[0]`.
    name: &'a str,
}

#[derive(Clone, Default)]
struct Trail<'a> {
    origins: BTreeSet<Origin<'a>>,
    /// It passes through a local, whose expression no plan holds.
    lost: bool,
}

impl<'a> Trail<'a> {
    fn lost() -> Self {
        Self { origins: BTreeSet::new(), lost: true }
    }

    fn add(&mut self, other: &Self) {
        self.origins.extend(other.origins.iter().cloned());
        self.lost |= other.lost;
    }
}

/// The same for every instance of a block.
#[derive(Default)]
struct Wiring<'a> {
    arguments: Vec<(&'a FileText, Trail<'a>)>,
    /// Also what `depends_on`, `count` and `for_each` name.
    all: Trail<'a>,
}

pub(super) struct Tracer<'a> {
    configuration: &'a Configuration<'a>,
    /// By the place in memory of the expression, and of the block.
    trails: HashMap<*const Value, Rc<Trail<'a>>>,
    wirings: HashMap<*const Value, Rc<Wiring<'a>>>,
    hops: usize,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(configuration: &'a Configuration<'a>) -> Self {
        Self { configuration, trails: HashMap::default(), wirings: HashMap::default(), hops: 0 }
    }

    /// Records which arguments the resource's block spells out, and its provider block.
    pub(super) fn describe(&self, resource: &mut Resource) {
        let Some(address) = Address::parse(&resource.address) else { return };
        let block = self.configuration.block(&address);
        let declared = self.configuration.declared_calls(&address).map(|calls| calls + usize::from(block.is_some()));
        edit_facts(resource, |facts| facts.declared_steps = declared);
        let Some((module, block)) = block else { return };
        let set = members(block.get("expressions"))
            .filter(|(_, expression)| !matches!(expression.get("constant_value"), Some(Value::Null)));
        let set: Vec<_> = set.collect();
        let constants = set.iter().filter(|(_, expression)| expression.get("constant_value").is_some());
        let provider = block.get("provider_config_key").and_then(Value::as_text);
        edit_facts(resource, |facts| {
            facts.configured = Some(set.iter().map(|(key, _)| (*key).clone()).collect());
            facts.constants = constants.map(|(key, _)| (*key).clone()).collect();
            facts.provider_config = provider.map(|key| self.configuration.provider_key(module, key));
        });
    }

    /// Adds the dependencies that the resource's block shows.
    pub(super) fn connect(&mut self, resource: &mut Resource) {
        let Some(address) = Address::parse(&resource.address) else { return };
        let Some((module, block)) = self.configuration.block(&address) else { return };
        let wiring = self.wiring(module, block, resource.role == Role::External);
        let spell = |trail: &Trail| trail.origins.iter().map(|origin| self.spell(origin, &address)).collect::<Vec<_>>();
        let followed = wiring.arguments.iter().filter(|(_, trail)| !trail.lost);
        let rows = followed.map(|(key, trail)| PropertyDependency { property: (*key).clone(), sources: spell(trail) });
        resource.property_dependencies = Some(rows.collect());
        resource.dependencies.extend(spell(&wiring.all));
        resource.dependencies.order();
        resource.dependencies.dedup();
    }

    /// A module that holds both resources is the same instance for both.
    fn spell(&self, origin: &Origin, dependent: &Address) -> FileText {
        let mut text = String::new();
        let mut shared = true;
        for (depth, name) in self.configuration.modules[origin.module].path.iter().enumerate() {
            let own = dependent.modules.get(depth).filter(|own| shared && own.name == *name);
            shared = own.is_some();
            let spelled = origin.module_keys.iter().find(|(at, _)| *at == depth).map(|(_, key)| *key);
            text.extend(["module.", name, spelled.or(own.map(|own| own.key)).unwrap_or_default(), "."]);
        }
        (text + origin.name).into()
    }

    fn wiring(&mut self, module: usize, block: &'a Value, is_data: bool) -> Rc<Wiring<'a>> {
        if let Some(known) = self.wirings.get(&std::ptr::from_ref(block)) {
            return Rc::clone(known);
        }
        let mut wiring = Wiring::default();
        for (key, expression) in members(block.get("expressions")) {
            let trail = self.follow(module, block, expression);
            wiring.all.add(&trail);
            wiring.arguments.push((key, Trail::clone(&trail)));
        }
        for expression in ["count_expression", "for_each_expression"].into_iter().filter_map(|key| block.get(key)) {
            wiring.all.add(&self.follow(module, block, expression));
        }
        // A module call's `depends_on` holds for everything inside the module.
        let mut holder = Some((module, block));
        while let Some((module, block)) = holder {
            for named in block.get("depends_on").into_iter().flat_map(Value::items).filter_map(Value::as_text) {
                self.add_awaited(module, named, is_data, &mut wiring.all);
            }
            holder = self.configuration.modules[module].caller;
        }
        let wiring = Rc::new(wiring);
        self.wirings.insert(block, Rc::clone(&wiring));
        wiring
    }

    /// A whole module is listed only for a data source, which it can hold back. The state records it for the rest.
    fn add_awaited(&self, module: usize, named: &'a str, whole_modules: bool, trail: &mut Trail<'a>) {
        let modules = &self.configuration.modules;
        let Some((call, _)) = named.strip_prefix("module.").and_then(split_instance) else {
            return trail.add(&self.resource(module, named));
        };
        let mut pending = Vec::from_iter(modules[module].calls.get(call.name).filter(|_| whole_modules));
        while let Some(&module) = pending.pop() {
            let names = blocks(modules[module].body).filter_map(|block| block.get("address")?.as_text());
            trail.origins.extend(names.map(|name| Origin { module, module_keys: Vec::new(), name }));
            pending.extend(modules[module].calls.values());
        }
    }

    /// `holder` is the resource block or module call in which the expression stands.
    fn follow(&mut self, module: usize, holder: &'a Value, expression: &'a Value) -> Rc<Trail<'a>> {
        if let Some(known) = self.trails.get(&std::ptr::from_ref(expression)) {
            return Rc::clone(known);
        }
        let lost = Rc::new(Trail::lost());
        if self.hops >= MAX_HOPS {
            return lost;
        }
        // A reference back to this expression finds it lost.
        self.trails.insert(expression, lost);
        self.hops += 1;
        let mut trail = Trail::default();
        for reference in references(expression) {
            trail.add(&self.reference(module, holder, reference));
        }
        self.hops -= 1;
        let trail = Rc::new(trail);
        self.trails.insert(expression, Rc::clone(&trail));
        trail
    }

    fn reference(&mut self, module: usize, holder: &'a Value, reference: &'a str) -> Rc<Trail<'a>> {
        let (root, rest) = reference.split_once('.').unwrap_or((reference, ""));
        let next = split_instance(rest);
        let name = next.map_or("", |(instance, _)| instance.name);
        let (module, holder, expression) = match (root, next) {
            // An instance keeps its key for as long as it has its address.
            ("each", _) if name == "key" => return Rc::default(),
            ("count" | "path" | "terraform" | "tofu", _) => return Rc::default(),
            ("each", _) => (module, holder, holder.get("for_each_expression")),
            ("var", _) => match self.configuration.modules[module].caller {
                Some((caller, call)) => (caller, call, call.get("expressions").and_then(|all| all.get(name))),
                None => return Rc::default(),
            },
            ("module", Some((call, rest))) => return Rc::new(self.outputs(module, call, rest)),
            _ => return Rc::new(self.resource(module, reference)),
        };
        expression.map(|expression| self.follow(module, holder, expression)).unwrap_or_default()
    }

    /// A splat or a computed key leaves no output's name, so then every output counts.
    fn outputs(&mut self, module: usize, call: Instance<'a>, rest: &'a str) -> Trail<'a> {
        let modules = &self.configuration.modules;
        let Some(&child) = modules[module].calls.get(call.name) else { return Trail::lost() };
        let all = modules[child].body.get("outputs");
        let outputs: Vec<&Value> = match rest.strip_prefix('.').and_then(split_instance) {
            Some((output, _)) => all.and_then(|all| all.get(output.name)).into_iter().collect(),
            None => members(all).map(|(_, output)| output).collect(),
        };
        let mut trail = Trail::default();
        for output in outputs {
            trail.add(&output.get("expression").map(|value| self.follow(child, output, value)).unwrap_or_default());
        }
        if !call.key.is_empty() {
            let keyed = |mut origin: Origin<'a>| {
                if modules[origin.module].path.starts_with(&modules[child].path) {
                    origin.module_keys.push((modules[module].path.len(), call.key));
                }
                origin
            };
            trail.origins = trail.origins.into_iter().map(keyed).collect();
        }
        trail
    }

    /// Anything that is not a resource of the module, such as `local.x`, ends the trail.
    fn resource(&self, module: usize, reference: &'a str) -> Trail<'a> {
        let unmoded = reference.strip_prefix("data.").or(reference.strip_prefix("ephemeral.")).unwrap_or(reference);
        let Some((instance, rest)) = unmoded.split_once('.').and_then(|(_, name)| split_instance(name)) else {
            return Trail::lost();
        };
        let name = &reference[..reference.len() - rest.len()];
        if !self.configuration.modules[module].blocks.contains_key(&name[..name.len() - instance.key.len()]) {
            return Trail::lost();
        }
        Trail { origins: BTreeSet::from([Origin { module, module_keys: Vec::new(), name }]), lost: false }
    }
}
