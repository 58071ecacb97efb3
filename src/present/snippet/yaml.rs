//! Pulumi YAML.

use super::syntax::{AliasForm, Literal, Parent, Setting, Syntax};
use super::text::{Escapes, Part, Text, joined, quoted};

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
    let parent = parts.parent.as_ref().map(|parent| match parent {
        Parent::None => "noParent: true".to_owned(),
        Parent::Urn(urn) => format!("parent: {}", string(urn)),
    });
    let named = parts.labelled(["name", "type", "project"]).map(|(key, text)| format!("{key}: {}", string(text)));
    joined(named.chain(parent), "\n      ", |line| line)
}

/// In flow style, so that it can be pasted at any depth.
pub(super) fn literal(value: &Literal) -> String {
    match value {
        Literal::Null => "null".to_owned(),
        Literal::Bool(flag) => flag.to_string(),
        Literal::Number(number) => number.clone(),
        Literal::Text(text) => string(text),
        Literal::Placeholder(name) => string(&Part::Placeholder(name).into()),
        Literal::List(items) => format!("[{}]", joined(items, ", ", literal)),
        Literal::Map(members) => {
            format!("{{{}}}", joined(members, ", ", |(key, value)| format!("{}: {}", string(key), literal(value))))
        }
    }
}

fn string(text: &Text) -> String {
    let mut template = String::new();
    for part in &text.0 {
        let piece = match part {
            Part::Literal(text) => escape_dollars(text),
            Part::Placeholder(name) => format!("${{{name}}}"),
            Part::StackName => "${pulumi.stack}".to_owned(),
        };
        // A lone `$` at the end of the text so far would pair with this piece's.
        let trailing = template.chars().rev().take_while(|&character| character == '$').count();
        template.extend((trailing % 2 == 1).then_some('$'));
        template.push_str(&piece);
    }
    quoted(&template, Escapes::CodePoint)
}

/// Pulumi reads `$$` as `$`, and `${` as the start of a reference. Any other `$` stands for itself.
fn escape_dollars(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        escaped.push(character);
        escaped.extend((character == '$' && matches!(characters.peek(), Some('$' | '{'))).then_some('$'));
    }
    escaped
}
