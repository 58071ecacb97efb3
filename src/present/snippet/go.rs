//! Go.

use super::syntax::{AliasForm, Literal, Parent, Setting, Syntax, bracketed};
use super::text::{Escapes, Text, capitalised, joined};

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
    let parent = parts.parent.as_ref().map(|parent| match parent {
        Parent::None => "NoParent: pulumi.Bool(true)".to_owned(),
        Parent::Urn(urn) => format!("ParentURN: pulumi.URN({})", string(urn)),
    });
    braced(
        parts.labelled(["Name", "Type", "Project"]).map(|(key, text)| format!("{key}: {}", input(text))).chain(parent),
    )
}

fn input(text: &Text) -> String {
    format!("pulumi.String({})", string(text))
}

fn string(text: &Text) -> String {
    text.concatenated(Escapes::CodePoint, "ctx.Stack()")
}

fn braced(members: impl Iterator<Item = String>) -> String {
    bracketed("{", &members.collect::<Vec<_>>(), "}", "")
}
