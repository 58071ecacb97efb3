//! What each language must be able to spell. Everything here is already masked.

use super::text::{Text, joined};

pub(super) trait Syntax {
    /// The options as they are passed to a constructor.
    fn options(&self, settings: &[Setting], is_component: bool) -> String;

    /// `None` when the value needs a type of the provider's SDK, which the files do not name.
    fn value(&self, value: &Literal) -> Option<String>;

    /// One argument of a resource. `name` is an identifier in the state's camel case, and `value` is code.
    fn argument(&self, name: &str, value: &str) -> String;

    /// Whether these parts can be written as one alias.
    fn can_spell(&self, _alias: &AliasParts) -> bool {
        true
    }
}

/// A resource option. Each kind occurs once in a list.
pub(super) enum Setting {
    Aliases(Vec<AliasForm>),
    DeleteBeforeReplace(bool),
    IgnoreChanges(Vec<Text>),
    Import(Text),
    Protect(bool),
}

pub(super) enum AliasForm {
    Urn(Text),
    Parts(AliasParts),
}

pub(super) struct AliasParts {
    pub(super) name: Option<Text>,
    pub(super) kind: Option<Text>,
    pub(super) project: Option<Text>,
    pub(super) parent: Option<Parent>,
}

pub(super) enum Parent {
    None,
    Urn(Text),
}

impl AliasParts {
    /// Those of the name, type and project that are set, under the labels given in that order.
    pub(super) fn labelled(&self, labels: [&'static str; 3]) -> impl Iterator<Item = (&'static str, &Text)> {
        let parts = [&self.name, &self.kind, &self.project];
        labels.into_iter().zip(parts).filter_map(|(label, part)| Some((label, part.as_ref()?)))
    }
}

pub(super) enum Literal {
    Null,
    Bool(bool),
    Number(String),
    Text(Text),
    /// A name for a whole value that the user must supply.
    Placeholder(&'static str),
    List(Vec<Literal>),
    Map(Vec<(Text, Literal)>),
}

impl Literal {
    /// The items, when this is a list of strings: the one collection whose type is plain in every SDK.
    pub(super) fn strings(&self) -> Option<Vec<&Text>> {
        let Self::List(items) = self else { return None };
        let strings = items.iter().map(|item| if let Self::Text(text) = item { Some(text) } else { None });
        strings.collect::<Option<Vec<_>>>().filter(|strings| !strings.is_empty())
    }
}

/// Members between brackets: on one line when that is short, else one to a line. `pad` goes inside the brackets.
pub(super) fn bracketed(open: &str, members: &[String], close: &str, pad: &str) -> String {
    const WIDTH: usize = 80;
    let line = members.join(", ");
    match members {
        [] => [open, close].concat(),
        _ if open.len() + line.len() <= WIDTH && !line.contains('\n') => [open, pad, &line, pad, close].concat(),
        _ => [open, "\n", &joined(members, "", |member| format!("    {},\n", member.replace('\n', "\n    "))), close]
            .concat(),
    }
}
