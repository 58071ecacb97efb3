//! A plan's `configuration`: what each block spells out, and which of its constants are secret.

use foldhash::HashMap;

use super::values::{gather_all, is_sensitive, members};
use crate::model::terraform::{Address, ProviderConfig};
use crate::model::{FileText, Value};
use crate::secret::Gatherer;

/// The root module's place in [`Configuration::modules`].
const ROOT: usize = 0;

pub(super) struct Module<'a> {
    /// The calling module, and the call.
    pub(super) caller: Option<(usize, &'a Value)>,
    /// The names of the calls from the root down.
    pub(super) path: Vec<&'a str>,
    pub(super) body: &'a Value,
    pub(super) calls: HashMap<&'a str, usize>,
    /// By address within the module.
    pub(super) blocks: HashMap<&'a str, &'a Value>,
}

pub(super) struct Configuration<'a> {
    pub(super) modules: Vec<Module<'a>>,
    providers: Option<&'a Value>,
}

impl<'a> Configuration<'a> {
    pub(super) fn new(json: &'a Value) -> Self {
        let mut configuration = Self { modules: Vec::new(), providers: json.get("provider_config") };
        configuration.add(json.get("root_module").unwrap_or(&Value::Null), None, Vec::new());
        configuration
    }

    fn add(&mut self, body: &'a Value, caller: Option<(usize, &'a Value)>, path: Vec<&'a str>) -> usize {
        let own = self.modules.len();
        let blocks =
            blocks(body).filter_map(|block| Some((block.get("address")?.as_text()?.as_str(), block))).collect();
        self.modules.push(Module { caller, path: path.clone(), body, calls: HashMap::default(), blocks });
        for (name, call) in members(body.get("module_calls")) {
            let body = call.get("module").unwrap_or(&Value::Null);
            let child = self.add(body, Some((own, call)), [&path[..], &[name.as_str()]].concat());
            self.modules[own].calls.insert(name, child);
        }
        own
    }

    /// The module and the block that declare this instance.
    pub(super) fn block(&self, address: &Address) -> Option<(usize, &'a Value)> {
        let module =
            address.modules.iter().try_fold(ROOT, |at, call| self.modules[at].calls.get(call.name).copied())?;
        let name = [address.mode, address.kind, ".", address.instance.name].concat();
        Some((module, self.modules[module].blocks.get(name.as_str())?))
    }

    /// How many of the module calls that lead to this instance are declared. `None` without a configuration.
    pub(super) fn declared_calls(&self, address: &Address) -> Option<usize> {
        self.modules[ROOT].body.as_map()?;
        let mut at = ROOT;
        let mut enter = |name| self.modules[at].calls.get(name).map(|&child| at = child);
        Some(address.modules.iter().map_while(|call| enter(call.name)).count())
    }

    /// The provider block that serves a resource of `module`. Before Terraform 1.2, a resource that inherits
    /// its provider has the key `<call>:<provider>`, which names no block.
    pub(super) fn provider_key(&self, module: usize, spelled: &FileText) -> FileText {
        let name = spelled.rsplit(':').next().unwrap_or_default();
        let block = |key: &str| self.providers?.get(key);
        if block(spelled).is_some_and(|block| block.get("expressions").is_some() || name == spelled.as_str()) {
            return spelled.clone();
        }
        let path = &self.modules[module].path;
        let inherited = (1..=path.len()).rev().map(|depth| format!("module.{}:{name}", path[..depth].join(".module.")));
        let mut configured = inherited.filter(|key| block(key).is_some_and(|block| block.get("expressions").is_some()));
        configured.next().map_or_else(|| spelled.share(name), FileText::from)
    }

    pub(super) fn provider_configs(&self) -> Vec<ProviderConfig> {
        let text = |block: &Value, key| block.get(key).and_then(Value::as_text).cloned();
        let config = |(key, block): (&FileText, &Value)| ProviderConfig {
            key: key.clone(),
            name: text(block, "name").unwrap_or_else(|| key.clone()),
            version_constraint: text(block, "version_constraint"),
            settings: settings(block.get("expressions").unwrap_or(&Value::Null)).into(),
        };
        members(self.providers).map(config).collect()
    }

    /// Gathers what sensitive variables and outputs hold or are given. `given` is the plan's `variables`.
    pub(super) fn gather(&self, given: &Value, gatherer: &mut Gatherer) {
        let mut pending: Vec<(usize, &str)> = Vec::new();
        for (at, module) in self.modules.iter().enumerate() {
            let variables = members(module.body.get("variables")).filter(|(_, variable)| is_sensitive(variable));
            pending.extend(variables.map(|(name, _)| (at, name.as_str())));
            let outputs = members(module.body.get("outputs")).filter(|(_, output)| is_sensitive(output));
            let constants =
                outputs.filter_map(|(name, output)| Some((name, output.lookup("expression.constant_value")?)));
            constants.for_each(|(name, constant)| gather_all(name, constant, gatherer));
        }
        while let Some((at, name)) = pending.pop() {
            let module = &self.modules[at];
            let argument = module.caller.and_then(|(_, call)| call.get("expressions")?.get(name));
            let value = if at == ROOT { given.get(name).and_then(|given| given.get("value")) } else { None };
            let default = module.body.get("variables").and_then(|variables| variables.get(name)?.get("default"));
            let constant = argument.and_then(|argument| argument.get("constant_value"));
            [value, default, constant].into_iter().flatten().for_each(|secret| gather_all(name, secret, gatherer));
            // With several references, the others are likely to be the harmless parts of a longer string.
            if let Some((caller, _)) = module.caller
                && let [only] = argument.map(references).unwrap_or_default()[..]
            {
                pending.extend(only.strip_prefix("var.").map(|name| (caller, name)));
            }
        }
    }
}

pub(super) fn blocks(module: &Value) -> impl Iterator<Item = &Value> {
    module.get("resources").into_iter().flat_map(Value::items)
}

/// What an expression or a nested block refers to, without the prefixes that follow each reference.
pub(super) fn references(expression: &Value) -> Vec<&str> {
    if let Some(listed) = listed_references(expression) {
        let listed: Vec<&str> = listed.iter().filter_map(Value::as_text).map(FileText::as_str).collect();
        let is_prefix = |at: usize| {
            let longer = at.checked_sub(1).and_then(|before| listed[before].strip_prefix(listed[at]));
            longer.is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        return (0..listed.len()).filter(|&at| !is_prefix(at)).map(|at| listed[at]).collect();
    }
    if expression.get("constant_value").is_some() {
        return Vec::new();
    }
    expression.items().iter().chain(members(Some(expression)).map(|(_, nested)| nested)).flat_map(references).collect()
}

/// A nested block may itself be called `references`.
fn listed_references(expression: &Value) -> Option<&[Value]> {
    expression.get("references").map(Value::items).filter(|listed| matches!(listed.first(), Some(Value::Text(_))))
}

fn settings(block: &Value) -> Value {
    let setting = |expression: &Value| match (expression, expression.get("constant_value")) {
        (_, Some(constant)) => constant.clone(),
        (Value::List(blocks), _) => Value::List(blocks.iter().map(settings).collect()),
        _ if expression.is_empty() || listed_references(expression).is_some() => Value::Unknown,
        _ => settings(expression),
    };
    Value::Map(members(Some(block)).map(|(key, expression)| (key.clone(), setting(expression))).collect())
}
