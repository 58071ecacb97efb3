//! Facts that only Terraform and OpenTofu have: modules, instance keys and provider blocks.

use std::rc::Rc;

use super::{Bag, FileText};

#[derive(Clone, Debug, Default)]
pub(crate) struct TerraformFacts {
    /// `None` without a configuration, or for a block that was removed.
    pub(crate) block: Option<Rc<ResourceBlock>>,
    /// The first of its module calls whose source is not a local folder.
    pub(crate) package_depth: Option<usize>,
    /// How many of the address's [`steps`] the configuration still declares. `None` without a configuration.
    pub(crate) declared_steps: Option<usize>,
    pub(crate) import_id: Option<FileText>,
}

/// What the configuration says of all instances of a block.
#[derive(Debug)]
pub(crate) struct ResourceBlock {
    /// The top-level arguments and blocks that it spells out. `dynamic` blocks never show, so a missing block proves nothing.
    pub(crate) arguments: Vec<(FileText, Expression)>,
    /// Where the code of its module is, which is the same for every call of that module. `None` in the root module.
    pub(crate) module_source: Option<FileText>,
    /// The `key` of its [`ProviderConfig`].
    pub(crate) provider_config: Option<FileText>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Constant,
    NestedBlocks,
    Computed,
}

impl TerraformFacts {
    /// `None` unless the configuration shows that it is set.
    pub(crate) fn expression(&self, argument: &str) -> Option<Expression> {
        self.block.as_ref()?.arguments.iter().find(|(key, _)| key == argument).map(|(_, expression)| *expression)
    }

    pub(crate) fn provider_config(&self) -> Option<&FileText> {
        self.block.as_ref()?.provider_config.as_ref()
    }
}

#[derive(Debug, Default)]
pub(crate) struct TerraformState {
    pub(crate) lineage: Option<FileText>,
    pub(crate) serial: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProviderConfig {
    /// Such as `aws`, `aws.west` or `module.app:aws`.
    pub(crate) key: FileText,
    /// Such as `aws`.
    pub(crate) name: FileText,
    pub(crate) version_constraint: Option<FileText>,
    /// The block's constants; any other expression is unknown. Nested blocks are lists, as in the plan.
    pub(crate) settings: Bag,
}

/// A name and its instance key as spelled, such as `web` and `["a.b"]`. The key is empty when there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instance<'a> {
    pub(crate) name: &'a str,
    pub(crate) key: &'a str,
}

/// `(module.NAME[KEY]? .)* (data. | ephemeral.)? TYPE.NAME[KEY]?`
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address<'a> {
    pub(crate) modules: Vec<Instance<'a>>,
    /// `data.`, `ephemeral.` or empty.
    pub(crate) mode: &'a str,
    pub(crate) kind: &'a str,
    pub(crate) instance: Instance<'a>,
}

impl<'a> Address<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let mut modules = Vec::new();
        let mut rest = text;
        while let Some(call) = rest.strip_prefix("module.") {
            let (module, after) = split_instance(call)?;
            modules.push(module);
            rest = after.strip_prefix('.')?;
        }
        let mode = ["data.", "ephemeral."].into_iter().find(|mode| rest.starts_with(mode)).unwrap_or_default();
        let (kind, rest) = rest[mode.len()..].split_once('.')?;
        let (instance, rest) = split_instance(rest)?;
        if !rest.is_empty() || !is_identifier(kind) {
            return None;
        }
        Some(Self { modules, mode, kind, instance })
    }

    pub(crate) fn spell(&self) -> String {
        let mut text = String::new();
        for module in &self.modules {
            text.extend(["module.", module.name, module.key, "."]);
        }
        text.extend([self.mode, self.kind, ".", self.instance.name, self.instance.key]);
        text
    }

    /// The address of the block that declares it: no instance keys anywhere.
    pub(crate) fn without_keys(&self) -> Self {
        let bare = |instance: &Instance<'a>| Instance { key: "", ..*instance };
        Self { modules: self.modules.iter().map(bare).collect(), instance: bare(&self.instance), ..*self }
    }

    /// The same for all that differ only in their `count` indexes.
    pub(crate) fn with_blank_indexes(mut self) -> Self {
        for part in self.modules.iter_mut().chain([&mut self.instance]).filter(|part| is_index(part.key)) {
            part.key = "[]";
        }
        self
    }

    /// Each way in which a reference or a recorded dependency can name this instance: they may lack its own
    /// key, and those of the innermost modules.
    pub(crate) fn spellings(mut self) -> Vec<String> {
        let mut spellings = Vec::new();
        loop {
            spellings.push(self.spell());
            if !self.instance.key.is_empty() {
                spellings.push(Self { instance: Instance { key: "", ..self.instance }, ..self.clone() }.spell());
            }
            let Some(keyed) = self.modules.iter_mut().rfind(|module| !module.key.is_empty()) else { return spellings };
            keyed.key = "";
        }
    }
}

/// Each module call of an address and then its block, as the address up to that name, and the key after it.
pub(crate) fn steps(text: &str) -> Vec<(&str, &str)> {
    let Some(address) = Address::parse(text) else { return Vec::new() };
    let mut steps = Vec::with_capacity(address.modules.len() + 1);
    let mut start = 0;
    for call in &address.modules {
        let name_end = start + "module.".len() + call.name.len();
        steps.push((&text[..name_end], call.key));
        start = name_end + call.key.len() + ".".len();
    }
    let key = address.instance.key;
    steps.push((&text[..text.len() - key.len()], key));
    steps
}

/// Each module instance that holds the resource, then its block if that has instances.
pub(crate) fn holders(address: &str) -> Vec<&str> {
    let mut calls = steps(address);
    let Some((block, instance_key)) = calls.pop() else { return Vec::new() };
    let mut holders: Vec<_> = calls.into_iter().map(|(call, key)| &address[..call.len() + key.len()]).collect();
    if !instance_key.is_empty() {
        holders.push(block);
    }
    holders
}

/// Whether an instance key comes from `count`.
pub(crate) fn is_index(key: &str) -> bool {
    !key.is_empty() && !key.contains('"')
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(is_name_character)
}

/// The name and key that `text` begins with, and what follows them.
pub(crate) fn split_instance(text: &str) -> Option<(Instance<'_>, &str)> {
    let (name, rest) = text.split_at(text.find(|character| !is_name_character(character)).unwrap_or(text.len()));
    let (key, rest) = rest.split_at(key_length(rest)?);
    if name.is_empty() { None } else { Some((Instance { name, key }, rest)) }
}

/// The address that a line of text begins with, and what follows it.
pub(crate) fn split_address(line: &str) -> Option<(&str, &str)> {
    let (_, mut rest) = split_instance(line)?;
    while let Some((_, after)) = rest.strip_prefix('.').and_then(split_instance) {
        rest = after;
    }
    let address = &line[..line.len() - rest.len()];
    Address::parse(address)?;
    Some((address, rest))
}

/// The length of the `[0]` or `["a"]` that `text` begins with: zero if it has none, and `None` if it is malformed.
fn key_length(text: &str) -> Option<usize> {
    let Some(key) = text.strip_prefix('[') else { return Some(0) };
    let digits = key.bytes().take_while(u8::is_ascii_digit).count();
    let length = if digits > 0 { digits } else { quoted_length(key)? };
    if key[length..].starts_with(']') { Some(length + "[]".len()) } else { None }
}

/// The length of the quoted string that `text` begins with.
pub(crate) fn quoted_length(text: &str) -> Option<usize> {
    if !text.starts_with('"') {
        return None;
    }
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// An HCL string literal, which is also how an address spells a key.
pub(crate) fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            '\r' => literal.push_str("\\r"),
            '\t' => literal.push_str("\\t"),
            '$' | '%' if characters.peek() == Some(&'{') => literal.extend([character; 2]),
            _ if character.is_control() || (character.is_whitespace() && character != ' ') => {
                literal.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_dots_brackets_and_quotes() {
        let text = r#"module.a["x.y]\"\\"].module.b[0].data.aws_ami.web["1"]"#;
        let address = Address::parse(text).unwrap();
        assert_eq!(address.modules[0].key, r#"["x.y]\"\\"]"#);
        assert_eq!((address.mode, address.kind, address.instance.key), ("data.", "aws_ami", r#"["1"]"#));
        assert_eq!(address.spell(), text);
        assert_eq!(address.without_keys().spell(), "module.a.module.b.data.aws_ami.web");
    }

    #[test]
    fn refuses_what_is_not_an_address() {
        for text in ["", "aws_vpc", "module.a", "a.b.c", "a.b[x]", "a.b[\"x", "a b.c"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
