//! A plan's `configuration`: what each block spells out, and which of its constants are secret.

use foldhash::HashMap;

use super::secrets::{gather_all, is_sensitive};
use super::values::{items, members};
use crate::sealed::model::terraform::{Address, Expression, ProviderConfig, ResourceBlock};
use crate::sealed::model::{FileText, Value};
use crate::sealed::secret::Gatherer;

/// The root module's place in [`Configuration::modules`].
const ROOT: usize = 0;

/// A resource block, a module call or an output, and the module in which it stands.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    /// A place in [`Configuration::modules`].
    pub(super) module: usize,
    pub(super) body: &'a Value,
}

pub(super) struct Module<'a> {
    /// `None` for the root.
    pub(super) call: Option<Declaration<'a>>,
    /// Where its code is, from the root module's folder. `None` for the root, or when the plan does not say.
    pub(super) source: Option<FileText>,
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

    /// Adds a module and all below it, and gives its place.
    fn add(&mut self, body: &'a Value, call: Option<Declaration<'a>>, path: Vec<&'a str>) -> usize {
        let module = self.modules.len();
        let blocks = blocks(body).collect();
        let source = call.and_then(|call| self.source_of(call));
        self.modules.push(Module { call, source, path: path.clone(), body, calls: HashMap::default(), blocks });
        for (name, call) in members(body.get("module_calls")) {
            let child_body = call.get("module").unwrap_or(&Value::Null);
            let mut child_path = path.clone();
            child_path.push(name);
            let child = self.add(child_body, Some(Declaration { module, body: call }), child_path);
            self.modules[module].calls.insert(name, child);
        }
        module
    }

    fn source_of(&self, call: Declaration<'a>) -> Option<FileText> {
        let source = call.body.get("source")?.as_text()?;
        if !source.starts_with('.') {
            return Some(source.clone());
        }
        let caller = self.modules[call.module].source.as_deref().unwrap_or_default();
        let mut folders = Vec::new();
        for folder in caller.split('/').chain(source.split('/')) {
            match folder {
                "" | "." => {}
                ".." if folders.last().is_some_and(|last| *last != "..") => drop(folders.pop()),
                _ => folders.push(folder),
            }
        }
        Some(folders.join("/").into())
    }

    /// The block that declares this instance.
    pub(super) fn block(&self, address: &Address) -> Option<Declaration<'a>> {
        let mut module = ROOT;
        for call in &address.modules {
            module = *self.modules[module].calls.get(call.name)?;
        }
        let name = [address.mode, address.kind, ".", address.instance.name].concat();
        Some(Declaration { module, body: self.modules[module].blocks.get(name.as_str())? })
    }

    pub(super) fn describe(&self, block: Declaration<'a>) -> ResourceBlock {
        let arguments = members(block.body.get("expressions")).filter_map(|(key, expression)| {
            let form = match expression.get("constant_value") {
                Some(Value::Null) => return None,
                Some(_) => Expression::Constant,
                None if matches!(expression, Value::List(_)) => Expression::NestedBlocks,
                None => Expression::Computed,
            };
            Some((key.clone(), form))
        });
        let provider = block.body.get("provider_config_key").and_then(Value::as_text);
        ResourceBlock {
            arguments: arguments.collect(),
            module_source: self.modules[block.module].source.clone(),
            provider_config: provider.map(|key| self.provider_key(block.module, key)),
        }
    }

    /// How many of the module calls that lead to this instance are declared. `None` without a configuration.
    pub(super) fn declared_calls(&self, address: &Address) -> Option<usize> {
        self.modules[ROOT].body.as_map()?;
        let mut module = ROOT;
        for (depth, call) in address.modules.iter().enumerate() {
            match self.modules[module].calls.get(call.name) {
                Some(&child) => module = child,
                None => return Some(depth),
            }
        }
        Some(address.modules.len())
    }

    /// The first declared call on the way to this instance whose source is not a local folder.
    pub(super) fn package_depth(&self, address: &Address) -> Option<usize> {
        let mut module = ROOT;
        for (depth, call) in address.modules.iter().enumerate() {
            module = *self.modules[module].calls.get(call.name)?;
            if !self.modules[module].call?.body.get("source")?.as_text()?.starts_with('.') {
                return Some(depth);
            }
        }
        None
    }

    /// The provider block that serves a resource of `module`. Before Terraform 1.2, a resource that inherits
    /// its provider has the key `<call>:<provider>`, which names no block.
    fn provider_key(&self, module: usize, spelled: &FileText) -> FileText {
        let name = spelled.rsplit(':').next().unwrap_or_default();
        let block = |key: &str| self.providers?.get(key);
        let has_settings = |key: &str| block(key).is_some_and(|block| block.get("expressions").is_some());
        let is_in_root = name == spelled.as_str() && block(spelled).is_some();
        if is_in_root || has_settings(spelled) {
            return spelled.clone();
        }
        let path = &self.modules[module].path;
        for depth in (1..=path.len()).rev() {
            let inherited = format!("module.{}:{name}", path[..depth].join(".module."));
            if has_settings(&inherited) {
                return inherited.into();
            }
        }
        spelled.share(name)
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
    pub(super) fn gather_secrets(&self, given: &Value, gatherer: &mut Gatherer) {
        for module in &self.modules {
            for (name, variable) in members(module.body.get("variables")) {
                if is_sensitive(variable) {
                    self.gather_variable(module, name, given, gatherer);
                }
            }
            for (name, output) in members(module.body.get("outputs")) {
                if is_sensitive(output)
                    && let Some(constant) = output.lookup("expression.constant_value")
                {
                    gather_all(name, constant, gatherer);
                }
            }
        }
    }

    /// Also follows the variable up to the one that the calling module passes for it.
    fn gather_variable(&self, module: &Module<'a>, name: &str, given: &Value, gatherer: &mut Gatherer) {
        let argument = module.call.and_then(|call| call.body.get("expressions")?.get(name));
        let value = match module.call {
            None => given.get(name).and_then(|given| given.get("value")),
            Some(_) => argument.and_then(|argument| argument.get("constant_value")),
        };
        if let Some(value) = value {
            gather_all(name, value, gatherer);
        }
        if let Some(default) = module.body.get("variables").and_then(|variables| variables.get(name)?.get("default")) {
            gather_all(name, default, gatherer);
        }
        // With several references, the others are likely to be the harmless parts of a longer string.
        if let Some(call) = module.call
            && let [only] = argument.map(references).unwrap_or_default()[..]
            && let Some(outer_name) = only.strip_prefix("var.")
        {
            self.gather_variable(&self.modules[call.module], outer_name, given, gatherer);
        }
    }
}

/// A module's resource blocks, each with its address within the module.
fn blocks(module: &Value) -> impl Iterator<Item = (&str, &Value)> {
    items(module.get("resources")).iter().filter_map(|block| Some((block.get("address")?.as_text()?.as_str(), block)))
}

/// What an expression or a nested block refers to.
pub(super) fn references(expression: &Value) -> Vec<&str> {
    if let Some(listed) = listed_references(expression) {
        return without_prefixes(listed);
    }
    if expression.get("constant_value").is_some() {
        return Vec::new();
    }
    match expression {
        Value::List(blocks) => blocks.iter().flat_map(references).collect(),
        Value::Map(arguments) => arguments.iter().flat_map(|(_, argument)| references(argument)).collect(),
        _ => Vec::new(),
    }
}

/// The engine follows each reference with its prefixes: `a.b.id`, then `a.b`.
fn without_prefixes(listed: &[Value]) -> Vec<&str> {
    let mut references = Vec::new();
    let mut previous = "";
    for reference in listed.iter().filter_map(Value::as_text).map(FileText::as_str) {
        let is_prefix = previous.strip_prefix(reference).is_some_and(|rest| rest.starts_with(['.', '[']));
        if !is_prefix {
            references.push(reference);
        }
        previous = reference;
    }
    references
}

/// A nested block may itself be called `references`.
fn listed_references(expression: &Value) -> Option<&[Value]> {
    expression.get("references").map(Value::items).filter(|listed| matches!(listed.first(), Some(Value::Text(_))))
}

/// A provider block's arguments, of which all but the constants are unknown.
fn settings(block: &Value) -> Value {
    Value::Map(members(Some(block)).map(|(key, expression)| (key.clone(), setting(expression))).collect())
}

fn setting(expression: &Value) -> Value {
    if let Some(constant) = expression.get("constant_value") {
        constant.clone()
    } else if let Value::List(blocks) = expression {
        Value::List(blocks.iter().map(settings).collect())
    } else if expression.is_empty() || listed_references(expression).is_some() {
        Value::Unknown
    } else {
        settings(expression)
    }
}
