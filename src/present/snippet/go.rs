//! Go.

use super::syntax::{AliasForm, AliasParent, Literal, Setting, Syntax, bracketed};
use super::text::{CodeText, Escapes, capitalised, joined};

pub(super) struct Go;

impl Syntax for Go {
    fn options(&self, settings: &[Setting], _is_component: bool) -> String {
        joined(settings, "\n", |setting| match setting {
            Setting::Aliases(aliases) => {
                format!("pulumi.Aliases([]pulumi.Alias{}),", braced(aliases.iter().map(alias)))
            }
            Setting::DeleteBeforeReplace(on) => format!("pulumi.DeleteBeforeReplace({on}),"),
            Setting::IgnoreChanges(paths) => {
                format!("pulumi.IgnoreChanges([]string{}),", braced(paths.iter().map(string)))
            }
            Setting::Import(id) => format!("pulumi.Import(pulumi.ID({})),", string(id)),
            Setting::Protect(on) => format!("pulumi.Protect({on}),"),
        })
    }

    fn value(&self, value: &Literal) -> Option<String> {
        Some(match value {
            Literal::Null => "nil".to_owned(),
            Literal::Bool(flag) => format!("pulumi.Bool({flag})"),
            Literal::Number(number) if number.parse::<i64>().is_ok() => format!("pulumi.Int({number})"),
            Literal::Number(number) => format!("pulumi.Float64({number})"),
            Literal::Text(text) => input(text),
            Literal::Placeholder(name) => (*name).to_owned(),
            Literal::List(_) | Literal::Map(_) => {
                format!("pulumi.StringArray{}", braced(value.strings()?.into_iter().map(input)))
            }
        })
    }

    fn argument(&self, name: &str, value: &str) -> String {
        format!("{}: {value},", capitalised(name))
    }
}

fn alias(alias: &AliasForm) -> String {
    let parts = match alias {
        AliasForm::Urn(urn) => return format!("{{URN: pulumi.URN({})}}", string(urn)),
        AliasForm::Parts(parts) => parts,
    };
    let mut fields = parts.spell_names(["Name", "Type", "Project"], |key, text| format!("{key}: {}", input(text)));
    match &parts.parent {
        Some(AliasParent::None) => fields.push("NoParent: pulumi.Bool(true)".to_owned()),
        Some(AliasParent::Urn(urn)) => fields.push(format!("ParentURN: pulumi.URN({})", string(urn))),
        None => {}
    }
    braced(fields)
}

fn input(text: &CodeText) -> String {
    format!("pulumi.String({})", string(text))
}

fn string(text: &CodeText) -> String {
    text.concatenated(Escapes::CodePoint, "ctx.Stack()")
}

fn braced(members: impl IntoIterator<Item = String>) -> String {
    bracketed("{", members, "}", "")
}
