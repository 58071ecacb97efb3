//! Follows references through variables, module outputs and `each` to the resources that they come from.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::config::{Configuration, Declaration, references};
use super::entry::edit_facts;
use super::values::{members, texts};
use crate::sealed::model::terraform::{Address, Instance, ResourceBlock, split_instance};
use crate::sealed::model::{FileText, PropertyDependency, Resource, Role, Value};

/// A trail through more variables and outputs than this counts as lost.
const MAX_HOPS: usize = 100;

/// A resource, with the instance keys that the references spell out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ValueOrigin<'a> {
    module: usize,
    /// By the depth of the module call.
    module_keys: Vec<(usize, &'a str)>,
    /// Such as `data.aws_ami.web[0]`.
    name: &'a str,
}

#[derive(Clone, Default)]
struct Trail<'a> {
    origins: BTreeSet<ValueOrigin<'a>>,
    /// It passes through a local, whose expression no plan holds.
    lost: bool,
    /// It meets a variable or an `each.value` that comes from no resource.
    has_variable: bool,
}

impl<'a> Trail<'a> {
    fn lost() -> Self {
        Self { lost: true, ..Self::default() }
    }

    fn add(&mut self, other: &Self) {
        self.origins.extend(other.origins.iter().cloned());
        self.lost |= other.lost;
        self.has_variable |= other.has_variable;
    }
}

/// The same for every instance of a block.
#[derive(Default)]
struct Wiring<'a> {
    arguments: Vec<(&'a FileText, Rc<Trail<'a>>)>,
    /// Also what `depends_on`, `count` and `for_each` name.
    all: Trail<'a>,
}

pub(super) struct Tracer<'a> {
    configuration: &'a Configuration<'a>,
    /// By the place in memory of the expression, and of the block.
    trails: HashMap<*const Value, Rc<Trail<'a>>>,
    wirings: HashMap<*const Value, Rc<Wiring<'a>>>,
    blocks: HashMap<*const Value, Rc<ResourceBlock>>,
    /// That of every constant.
    no_trail: Rc<Trail<'a>>,
    hops: usize,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(configuration: &'a Configuration<'a>) -> Self {
        let (trails, wirings, blocks, no_trail) = Default::default();
        Self { configuration, trails, wirings, blocks, no_trail, hops: 0 }
    }

    /// Records which arguments the resource's block spells out, and its provider block.
    pub(super) fn describe(&mut self, resource: &mut Resource) {
        let Some(address) = Address::parse(&resource.address) else { return };
        let block = self.configuration.block(&address);
        let declared = self.configuration.declared_calls(&address).map(|calls| calls + usize::from(block.is_some()));
        let package_depth = self.configuration.package_depth(&address);
        let configuration = self.configuration;
        let block = block.map(|block| {
            Rc::clone(self.blocks.entry(block.body).or_insert_with(|| configuration.describe(block).into()))
        });
        edit_facts(resource, |facts| {
            (facts.declared_steps, facts.package_depth, facts.block) = (declared, package_depth, block)
        });
    }

    /// Adds the dependencies that the resource's block shows.
    pub(super) fn connect(&mut self, resource: &mut Resource) {
        let Some(address) = Address::parse(&resource.address) else { return };
        let Some(block) = self.configuration.block(&address) else { return };
        let wiring = self.wiring(block, resource.role);
        let spell = |trail: &Trail| trail.origins.iter().map(|origin| self.spell(origin, &address)).collect::<Vec<_>>();
        let mut rows = Vec::with_capacity(wiring.arguments.len());
        for (key, trail) in &wiring.arguments {
            if !trail.lost {
                let (property, has_variable) = (FileText::clone(key), trail.has_variable);
                rows.push(PropertyDependency { property, sources: spell(trail), has_variable });
            }
        }
        resource.property_dependencies = Some(rows);
        resource.dependencies.extend(spell(&wiring.all));
        resource.dependencies.sort();
        resource.dependencies.dedup();
    }

    /// A module that holds both resources is the same instance for both.
    fn spell(&self, origin: &ValueOrigin, dependent: &Address) -> FileText {
        let path = &self.configuration.modules[origin.module].path;
        let shared_depth = path.iter().zip(&dependent.modules).take_while(|(name, call)| call.name == **name).count();
        let mut text = String::new();
        for (depth, name) in path.iter().enumerate() {
            let key = match origin.module_keys.iter().find(|(at, _)| *at == depth) {
                Some((_, spelled)) => spelled,
                None if depth < shared_depth => dependent.modules[depth].key,
                None => "",
            };
            text.extend(["module.", name, key, "."]);
        }
        (text + origin.name).into()
    }

    fn wiring(&mut self, block: Declaration<'a>, role: Role) -> Rc<Wiring<'a>> {
        if let Some(known) = self.wirings.get(&std::ptr::from_ref(block.body)) {
            return Rc::clone(known);
        }
        let mut wiring = Wiring::default();
        for (key, expression) in members(block.body.get("expressions")) {
            let trail = self.follow(block, expression);
            wiring.all.add(&trail);
            wiring.arguments.push((key, trail));
        }
        for key in ["count_expression", "for_each_expression"] {
            if let Some(expression) = block.body.get(key) {
                wiring.all.add(&self.follow(block, expression));
            }
        }
        // A module call's `depends_on` holds for everything inside the module.
        let mut next = Some(block);
        while let Some(holder) = next {
            for awaited in texts(holder.body.get("depends_on")) {
                self.add_awaited(holder.module, awaited, role, &mut wiring.all);
            }
            next = self.configuration.modules[holder.module].call;
        }
        let wiring = Rc::new(wiring);
        self.wirings.insert(block.body, Rc::clone(&wiring));
        wiring
    }

    /// A whole module is listed only for a data source, which it can hold back. The state records it for the rest.
    fn add_awaited(&self, module: usize, awaited: &'a str, dependent: Role, trail: &mut Trail<'a>) {
        let Some((call, _)) = awaited.strip_prefix("module.").and_then(split_instance) else {
            trail.add(&self.resource(module, awaited));
            return;
        };
        if dependent == Role::External
            && let Some(&child) = self.configuration.modules[module].calls.get(call.name)
        {
            self.add_whole_module(child, trail);
        }
    }

    fn add_whole_module(&self, module: usize, trail: &mut Trail<'a>) {
        let contents = &self.configuration.modules[module];
        for &name in contents.blocks.keys() {
            trail.origins.insert(ValueOrigin { module, module_keys: Vec::new(), name });
        }
        for &child in contents.calls.values() {
            self.add_whole_module(child, trail);
        }
    }

    /// `holder` is where the expression stands.
    fn follow(&mut self, holder: Declaration<'a>, expression: &'a Value) -> Rc<Trail<'a>> {
        if let Some(known) = self.trails.get(&std::ptr::from_ref(expression)) {
            return Rc::clone(known);
        }
        let references = references(expression);
        if references.is_empty() {
            return Rc::clone(&self.no_trail);
        }
        let lost = Rc::new(Trail::lost());
        if self.hops >= MAX_HOPS {
            return lost;
        }
        // A reference back to this expression finds it lost.
        self.trails.insert(expression, lost);
        self.hops += 1;
        let mut trail = Trail::default();
        for reference in references {
            let part = self.reference(holder, reference);
            trail.add(&part);
            trail.has_variable |= part.origins.is_empty() && !["each.key", "count.index"].contains(&reference);
        }
        self.hops -= 1;
        let trail = Rc::new(trail);
        self.trails.insert(expression, Rc::clone(&trail));
        trail
    }

    fn reference(&mut self, holder: Declaration<'a>, reference: &'a str) -> Rc<Trail<'a>> {
        let (root, rest) = reference.split_once('.').unwrap_or((reference, ""));
        let next = split_instance(rest);
        let name = next.map_or("", |(instance, _)| instance.name);
        match (root, next) {
            // An instance keeps its key for as long as it has its address.
            ("each", _) if name == "key" => Rc::default(),
            ("count" | "path" | "terraform" | "tofu", _) => Rc::default(),
            ("each", _) => self.follow_if_given(holder, holder.body.get("for_each_expression")),
            ("var", _) => match self.configuration.modules[holder.module].call {
                Some(call) => self.follow_if_given(call, call.body.get("expressions").and_then(|all| all.get(name))),
                None => Rc::default(),
            },
            ("module", Some((call, rest))) => Rc::new(self.outputs(holder.module, call, rest)),
            _ => Rc::new(self.resource(holder.module, reference)),
        }
    }

    fn follow_if_given(&mut self, holder: Declaration<'a>, expression: Option<&'a Value>) -> Rc<Trail<'a>> {
        expression.map(|expression| self.follow(holder, expression)).unwrap_or_default()
    }

    /// A splat or a computed key leaves no output's name, so then every output counts.
    fn outputs(&mut self, module: usize, call: Instance<'a>, rest: &'a str) -> Trail<'a> {
        let modules = &self.configuration.modules;
        let Some(&child) = modules[module].calls.get(call.name) else { return Trail::lost() };
        let all = modules[child].body.get("outputs");
        let outputs = match rest.strip_prefix('.').and_then(split_instance) {
            Some((named, _)) => match all.and_then(|all| all.get(named.name)) {
                Some(output) => vec![output],
                None => Vec::new(),
            },
            None => members(all).map(|(_, output)| output).collect(),
        };
        let mut trail = Trail::default();
        for output in outputs {
            trail.add(&self.follow_if_given(Declaration { module: child, body: output }, output.get("expression")));
        }
        if call.key.is_empty() {
            return trail;
        }
        for mut origin in std::mem::take(&mut trail.origins) {
            let is_inside_child = modules[origin.module].path.starts_with(&modules[child].path);
            if is_inside_child {
                origin.module_keys.push((modules[module].path.len(), call.key));
            }
            trail.origins.insert(origin);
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
        let block_name = &name[..name.len() - instance.key.len()];
        if !self.configuration.modules[module].blocks.contains_key(block_name) {
            return Trail::lost();
        }
        Trail { origins: BTreeSet::from([ValueOrigin { module, module_keys: Vec::new(), name }]), ..Trail::default() }
    }
}
