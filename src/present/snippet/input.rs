//! Giving one of a Pulumi resource's inputs a value.

use super::syntax::Literal;
use super::text::{Text, hidden_note, is_identifier};
use super::{Dialect, snippet, yaml};
use crate::report::{Language, view};
use crate::sealed::{Datum, MASK, Quote, Sentence, Target, say};

const SECRET: &str = "SECRET_VALUE";
const MISSING: &str = "YOUR_VALUE";

pub(super) fn render(target: &Target, path: &Quote, value: &Datum, dialect: Dialect<'_>) -> view::SpelledStep {
    let place = dialect.place(target);
    if matches!(value, Datum::Absent | Datum::Null) {
        return dialect.edit(target, &say!("Remove {} from the arguments of {}.", path, place), None);
    }
    let value = literal(value, dialect);
    let name = dialect.wording.show(path);
    let (language, code, remark) = match dialect.syntax().value(&value) {
        Some(code) if is_identifier(&name) => (dialect.language, dialect.syntax().argument(&name, &code), ""),
        // Only the SDK knows which keys on the way are renamed fields and which are a map's own.
        Some(code) => (dialect.language, code, ""),
        None => (Language::Yaml, yaml::literal(&value), "It is shown as data: write it with the SDK's own types."),
    };
    let text = say!("Set {} of {} to this value.", path, place).then(remark).then(placeholder_notes(&code));
    dialect.edit(target, &text, Some(snippet(language, code)))
}

fn literal(value: &Datum, dialect: Dialect<'_>) -> Literal {
    match value {
        Datum::Absent | Datum::Null => Literal::Null,
        Datum::Secret => Literal::Placeholder(SECRET),
        Datum::Unknown | Datum::Asset | Datum::Withheld => Literal::Placeholder(MISSING),
        Datum::Bool(flag) => Literal::Bool(*flag),
        Datum::Number(number) => match String::from(dialect.wording.show(number)) {
            shown if shown.contains(MASK) => Literal::Placeholder(SECRET),
            // A bundle is a file like any other, so its number may be any text.
            shown if shown.parse::<serde_json::Number>().is_err() => Literal::Placeholder(MISSING),
            shown => Literal::Number(shown),
        },
        Datum::Text(text) => match dialect.wording.show(text) {
            shown if *shown == *MASK => Literal::Placeholder(SECRET),
            shown => Literal::Text(Text::masked(&shown)),
        },
        Datum::List(items) => Literal::List(items.iter().map(|item| literal(item, dialect)).collect()),
        Datum::Map(members) => {
            Literal::Map(members.iter().map(|(key, member)| (dialect.text(key), literal(member, dialect))).collect())
        }
    }
}

fn placeholder_notes(code: &str) -> Sentence {
    let secret = "`SECRET_VALUE` stands for a secret: read it from the stack's configuration.";
    let missing = "`YOUR_VALUE` stands for a value that is not shown here: supply it yourself.";
    Sentence::from(code.contains(SECRET).then_some(secret))
        .then(code.contains(MISSING).then_some(missing))
        .then(hidden_note(code))
}
