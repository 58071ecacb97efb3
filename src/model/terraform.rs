//! Facts that only Terraform and OpenTofu have: modules, instance keys and provider blocks.

use super::{Bag, FileText};

#[derive(Clone, Debug, Default)]
pub(crate) struct TerraformFacts {
    /// The top-level arguments and blocks that the configuration spells out. `dynamic` blocks never show,
    /// so a missing block proves nothing. `None` without a configuration, or for a block that was removed.
    pub(crate) configured: Option<Vec<FileText>>,
    /// Those of `configured` whose expression is a constant.
    pub(crate) constants: Vec<FileText>,
    /// The `key` of this resource's [`ProviderConfig`].
    pub(crate) provider_config: Option<FileText>,
    /// From a raw state. It may be inherited from a dependent.
    pub(crate) create_before_destroy: bool,
    pub(crate) import_id: Option<FileText>,
}

#[derive(Debug, Default)]
pub(crate) struct TerraformState {
    pub(crate) lineage: Option<FileText>,
    pub(crate) serial: Option<u64>,
}

#[derive(Debug)]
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
        (rest.is_empty() && is_identifier(kind)).then_some(Self { modules, mode, kind, instance })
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
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}

fn split_instance(text: &str) -> Option<(Instance<'_>, &str)> {
    let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let (key, rest) = rest.split_at(key_length(rest)?);
    is_identifier(name).then_some((Instance { name, key }, rest))
}

fn key_length(text: &str) -> Option<usize> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let mut escaped = false;
        let end = quoted.bytes().position(|byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        })?;
        quoted[end..].starts_with("\"]").then_some(end + "[\"\"]".len())
    } else if let Some(bracketed) = text.strip_prefix('[') {
        let (index, _) = bracketed.split_once(']')?;
        index.parse::<u64>().ok().map(|_| index.len() + "[]".len())
    } else {
        Some(0)
    }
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
