//! TypeScript, which JavaScript programs can paste too.

use super::syntax::{AliasForm, AliasParent, Literal, Setting, Syntax, bracketed};
use super::text::{CodeText, Escapes, TextPart, is_identifier};

pub(super) struct TypeScript;

impl Syntax for TypeScript {
    fn options(&self, settings: &[Setting], _is_component: bool) -> String {
        object(settings.iter().map(|setting| match setting {
            Setting::Aliases(aliases) => format!("aliases: {}", array(aliases.iter().map(alias))),
            Setting::DeleteBeforeReplace(on) => format!("deleteBeforeReplace: {on}"),
            Setting::IgnoreChanges(paths) => format!("ignoreChanges: {}", array(paths.iter().map(string))),
            Setting::Import(id) => format!("import: {}", string(id)),
            Setting::Protect(on) => format!("protect: {on}"),
        }))
    }

    fn value(&self, value: &Literal) -> Option<String> {
        Some(literal(value))
    }

    fn argument(&self, name: &str, value: &str) -> String {
        format!("{name}: {value},")
    }
}

fn alias(alias: &AliasForm) -> String {
    let parts = match alias {
        AliasForm::Urn(urn) => return string(urn),
        AliasForm::Parts(parts) => parts,
    };
    let mut fields = parts.spell_names(["name", "type", "project"], |key, text| format!("{key}: {}", string(text)));
    match &parts.parent {
        Some(AliasParent::None) => fields.push("parent: pulumi.rootStackResource".to_owned()),
        Some(AliasParent::Urn(urn)) => fields.push(format!("parent: {}", string(urn))),
        None => {}
    }
    object(fields)
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::Null => "undefined".to_owned(),
        Literal::Bool(flag) => flag.to_string(),
        Literal::Number(number) => number.clone(),
        Literal::Text(text) => string(text),
        Literal::Placeholder(name) => (*name).to_owned(),
        Literal::List(items) => array(items.iter().map(literal)),
        Literal::Map(members) => {
            object(members.iter().map(|(name, value)| format!("{}: {}", key(name), literal(value))))
        }
    }
}

fn key(name: &CodeText) -> String {
    match name.0.as_slice() {
        [TextPart::Literal(name)] if is_identifier(name) => name.clone(),
        // Written plainly, this key would set the object's prototype.
        [TextPart::Literal(plain)] if plain != "__proto__" => string(name),
        _ => format!("[{}]", string(name)),
    }
}

fn string(text: &CodeText) -> String {
    text.concatenated(Escapes::Utf16, "pulumi.getStack()")
}

fn array(items: impl IntoIterator<Item = String>) -> String {
    bracketed("[", items, "]", "")
}

fn object(members: impl IntoIterator<Item = String>) -> String {
    bracketed("{", members, "}", " ")
}
