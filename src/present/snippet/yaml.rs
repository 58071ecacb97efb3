//! Pulumi YAML.

use super::syntax::{AliasForm, AliasParent, Literal, Setting, Syntax};
use super::text::{CodeText, Escapes, TextPart, joined, quoted};

pub(super) struct Yaml;

impl Syntax for Yaml {
    fn options(&self, settings: &[Setting], _is_component: bool) -> String {
        let lines = joined(settings, "\n  ", |setting| match setting {
            Setting::Aliases(aliases) => format!("aliases:\n    - {}", joined(aliases, "\n    - ", alias)),
            Setting::DeleteBeforeReplace(on) => format!("deleteBeforeReplace: {on}"),
            Setting::IgnoreChanges(paths) => format!("ignoreChanges: [{}]", joined(paths, ", ", string)),
            Setting::Import(id) => format!("import: {}", string(id)),
            Setting::Protect(on) => format!("protect: {on}"),
        });
        format!("options:\n  {lines}")
    }

    fn value(&self, value: &Literal) -> Option<String> {
        Some(literal(value))
    }

    fn argument(&self, name: &str, value: &str) -> String {
        format!("{name}: {value}")
    }
}

fn alias(alias: &AliasForm) -> String {
    let parts = match alias {
        AliasForm::Urn(urn) => return string(urn),
        AliasForm::Parts(parts) => parts,
    };
    let mut fields = parts.spell_names(["name", "type", "project"], |key, text| format!("{key}: {}", string(text)));
    match &parts.parent {
        Some(AliasParent::None) => fields.push("noParent: true".to_owned()),
        Some(AliasParent::Urn(urn)) => fields.push(format!("parent: {}", string(urn))),
        None => {}
    }
    fields.join("\n      ")
}

/// In flow style, so that it can be pasted at any depth.
pub(super) fn literal(value: &Literal) -> String {
    match value {
        Literal::Null => "null".to_owned(),
        Literal::Bool(flag) => flag.to_string(),
        Literal::Number(number) => number.clone(),
        Literal::Text(text) => string(text),
        Literal::Placeholder(name) => string(&TextPart::Placeholder(name).into()),
        Literal::List(items) => format!("[{}]", joined(items, ", ", literal)),
        Literal::Map(members) => {
            format!("{{{}}}", joined(members, ", ", |(key, value)| format!("{}: {}", string(key), literal(value))))
        }
    }
}

fn string(text: &CodeText) -> String {
    let mut template = String::new();
    for part in &text.0 {
        let piece = match part {
            TextPart::Literal(text) => escape_dollars(text),
            TextPart::Placeholder(name) => format!("${{{name}}}"),
            TextPart::StackName => "${pulumi.stack}".to_owned(),
        };
        // A lone `$` at the end of the text so far would pair with this piece's.
        let trailing = template.chars().rev().take_while(|&character| character == '$').count();
        if trailing % 2 == 1 {
            template.push('$');
        }
        template.push_str(&piece);
    }
    quoted(&template, Escapes::CodePoint)
}

/// Pulumi reads `$$` as `$`, and `${` as the start of a reference. Any other `$` stands for itself.
pub(super) fn escape_dollars(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        escaped.push(character);
        if character == '$' && matches!(characters.peek(), Some('$' | '{')) {
            escaped.push('$');
        }
    }
    escaped
}
