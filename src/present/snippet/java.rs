//! Java.

use super::syntax::{AliasForm, AliasParent, AliasParts, Literal, Setting, Syntax};
use super::text::{CodeText, Escapes, joined};

/// The SDKs add an underscore to these.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "abstract", "assert", "boolean", "break", "byte", "case", "catch", "char", "class", "const", "continue", "default",
    "do", "double", "else", "enum", "extends", "final", "finally", "float", "for", "goto", "if", "implements", "import",
    "instanceof", "int", "interface", "long", "native", "new", "package", "private", "protected", "public", "return",
    "short", "static", "super", "switch", "synchronized", "this", "throw", "throws", "transient", "try", "void",
    "volatile", "while",
];

pub(super) struct Java;

impl Syntax for Java {
    fn options(&self, settings: &[Setting], is_component: bool) -> String {
        let calls = joined(settings, "\n    ", |setting| match setting {
            Setting::Aliases(aliases) => format!(".aliases({})", joined(aliases, ", ", alias)),
            Setting::DeleteBeforeReplace(on) => format!(".deleteBeforeReplace({on})"),
            Setting::IgnoreChanges(paths) => format!(".ignoreChanges({})", joined(paths, ", ", string)),
            Setting::Import(id) => format!(".importId({})", string(id)),
            Setting::Protect(on) => format!(".protect({on})"),
        });
        format!(
            "{}ResourceOptions.builder()\n    {calls}\n    .build()",
            if is_component { "Component" } else { "Custom" }
        )
    }

    fn value(&self, value: &Literal) -> Option<String> {
        Some(match value {
            // A bare `null` would be ambiguous between a builder's overloads.
            Literal::Null => return None,
            Literal::Bool(flag) => flag.to_string(),
            // Too large for an `int`, so the argument is a `Double`.
            Literal::Number(number) if number.parse::<i32>().is_err() => format!("{number}d"),
            Literal::Number(number) => number.clone(),
            Literal::Text(text) => string(text),
            Literal::Placeholder(name) => (*name).to_owned(),
            Literal::List(_) | Literal::Map(_) => format!("List.of({})", joined(value.strings()?, ", ", string)),
        })
    }

    fn argument(&self, name: &str, value: &str) -> String {
        let suffix = if KEYWORDS.contains(&name) { "_" } else { "" };
        format!(".{name}{suffix}({value})")
    }

    /// `noParent()` combines with nothing.
    fn can_spell(&self, alias: &AliasParts) -> bool {
        !matches!(alias.parent, Some(AliasParent::None)) || !alias.has_names()
    }
}

fn alias(alias: &AliasForm) -> String {
    let parts = match alias {
        AliasForm::Urn(urn) => return format!("Alias.withUrn({})", string(urn)),
        AliasForm::Parts(parts) => parts,
    };
    // The builder throws when it is given a parent after a name.
    let parent = match &parts.parent {
        None => String::new(),
        Some(AliasParent::None) => return "Alias.noParent()".to_owned(),
        Some(AliasParent::Urn(urn)) => format!(".parentUrn(Output.of({}))", string(urn)),
    };
    let names =
        parts.spell_names(["name", "type", "project"], |key, text| format!(".{key}({})", string(text))).concat();
    format!("Alias.builder(){parent}{names}.build()")
}

fn string(text: &CodeText) -> String {
    text.concatenated(Escapes::Utf16, "com.pulumi.deployment.Deployment.getInstance().getStackName()")
}
