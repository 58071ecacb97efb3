//! The user's text as HCL that means that text and nothing more.

use super::super::Dialect;
use super::super::text::{Part, Text, hidden_note, is_legible, joined};
use crate::sealed::{Datum, Instance, MASK, Path, Quote, Segment, Sentence, is_identifier, quoted, split_instance};

const SECRET: &str = "SECRET_VALUE";
const MISSING: &str = "YOUR_VALUE";
const ADDRESS: &str = "YOUR_ADDRESS";

/// A placeholder is a reference that the engine rejects, where a made-up string would be applied.
pub(super) fn string(text: &Text) -> String {
    let inside = joined(&text.0, "", |part| match part {
        Part::Literal(text) => {
            let literal = quoted(text);
            legible(&literal[1..literal.len() - 1])
        }
        Part::Placeholder(name) => format!("${{{name}}}"),
        Part::StackName => "${terraform.workspace}".to_owned(),
    });
    format!("\"{inside}\"")
}

fn legible(code: &str) -> String {
    joined(code.chars(), "", |character| match u32::from(character) {
        _ if is_legible(character) => character.into(),
        point @ ..=0xffff => format!("\\u{point:04x}"),
        point => format!("\\U{point:08x}"),
    })
}

/// The dotted parts of the address of a resource or a module. `None` when it is not one, or is partly masked.
pub(super) fn parts(address: &str) -> Option<Vec<Instance<'_>>> {
    let (first, mut rest) = split_instance(address).filter(|_| !address.contains(MASK))?;
    let mut parts = vec![first];
    while !rest.is_empty() {
        let next;
        (next, rest) = split_instance(rest.strip_prefix('.')?)?;
        parts.push(next);
    }
    Some(parts)
}

/// Keys are already spelled as HCL.
pub(super) fn address(quote: &Quote, dialect: Dialect<'_>) -> String {
    let shown = dialect.wording.show(quote);
    if parts(&shown).is_some() { legible(&shown) } else { ADDRESS.to_owned() }
}

/// A path as `ignore_changes` takes it, up to any wildcard.
pub(super) fn traversal(path: &Quote, dialect: Dialect<'_>) -> String {
    let path = Path::parse(&*dialect.wording.show(path));
    let steps = path.segments().iter().enumerate().map_while(|(at, segment)| match segment {
        Segment::Key(key) if is_identifier(key) => Some([if at == 0 { "" } else { "." }, key].concat()),
        Segment::Key(key) => Some(format!("[{}]", string(&Text::masked(key)))),
        Segment::Index(index) => Some(format!("[{index}]")),
        Segment::Any => None,
    });
    steps.collect()
}

pub(super) fn name(name: &str) -> String {
    let is_keyword = matches!(name, "for" | "null" | "true" | "false");
    if is_identifier(name) && !is_keyword { name.to_owned() } else { string(&Text::masked(name)) }
}

pub(super) fn value(datum: &Datum, dialect: Dialect<'_>) -> String {
    match datum {
        Datum::Absent | Datum::Null => "null".to_owned(),
        Datum::Secret => SECRET.to_owned(),
        Datum::Unknown | Datum::Asset | Datum::Withheld => MISSING.to_owned(),
        Datum::Bool(flag) => flag.to_string(),
        Datum::Number(text) | Datum::Text(text) => match dialect.wording.show(text) {
            shown if *shown == *MASK => SECRET.to_owned(),
            shown if matches!(datum, Datum::Number(_)) && shown.parse::<serde_json::Number>().is_ok() => shown.into(),
            shown => string(&Text::masked(&shown)),
        },
        Datum::List(items) => format!("[{}]", joined(items, ", ", |item| value(item, dialect))),
        Datum::Map(members) if members.is_empty() => "{}".to_owned(),
        Datum::Map(members) => {
            let rows = members.iter().map(|(key, member)| (name(&dialect.wording.show(key)), value(member, dialect)));
            braced(&assignments(rows.collect()))
        }
    }
}

/// One a line, with the equals signs aligned as `fmt` would.
pub(super) fn assignments(rows: Vec<(String, String)>) -> String {
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    joined(rows, "\n", |(name, value)| format!("{name:width$} = {value}"))
}

pub(super) fn braced(body: &str) -> String {
    let indented = joined(body.lines(), "\n", |line| if line.is_empty() { String::new() } else { format!("  {line}") });
    format!("{{\n{indented}\n}}")
}

pub(super) fn block(heading: &str, body: &str) -> String {
    format!("{heading} {}", braced(body))
}

pub(super) fn placeholder_notes(code: &str) -> Sentence {
    let notes = [
        (SECRET, "`SECRET_VALUE` stands for a secret: pass it in through a sensitive variable."),
        (MISSING, "`YOUR_VALUE` stands for a value that is not shown here: supply it yourself."),
        (ADDRESS, "`YOUR_ADDRESS` stands for an address that cannot be shown here: copy it from the plan."),
    ];
    let needed = notes.into_iter().filter(|(placeholder, _)| code.contains(placeholder));
    needed.fold(Sentence::default(), |notes, (_, note)| notes.then(note)).then(hidden_note(code))
}
