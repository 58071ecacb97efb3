//! Draws an old and a new value side by side, with the parts that differ marked.

use itertools::Itertools;

use super::wording::Wording;
use crate::diagnosis::Sides;
use crate::report::rich::{Rich, Style, TextRun, words};
use crate::report::{marked, shortened};
use crate::sealed::{Datum, Path, Value};

pub(super) fn compared(wording: Wording<'_>, Sides { before, after }: &Sides<Datum>) -> Sides<Rich> {
    if chip(before).is_some() || chip(after).is_some() {
        return Sides { before: single(wording, before), after: single(wording, after) };
    }
    let (before, after) = (spell(wording, before), spell(wording, after));
    let (before, after) = as_documents(wording, &before, &after).unwrap_or((before, after));
    marked(&before, &after)
}

fn single(wording: Wording<'_>, datum: &Datum) -> Rich {
    match chip(datum) {
        Some(label) => vec![TextRun(Style::Chip, label.to_owned())],
        None => shortened(words(spell(wording, datum))),
    }
}

fn chip(datum: &Datum) -> Option<&'static str> {
    Some(match datum {
        Datum::Absent => "not set",
        Datum::Null => "null",
        Datum::Unknown => "unknown",
        Datum::Secret => "secret",
        Datum::Asset => "file contents",
        Datum::Withheld => "not included",
        _ => return None,
    })
}

fn spell(wording: Wording<'_>, datum: &Datum) -> String {
    let member = |datum: &Datum| match datum {
        Datum::Text(text) => format!("\"{}\"", &*wording.show(text)),
        other => spell(wording, other),
    };
    match datum {
        Datum::Bool(flag) => flag.to_string(),
        Datum::Number(text) | Datum::Text(text) => {
            let shown = wording.show(text);
            if shown.is_empty() { "\"\"".to_owned() } else { shown.into() }
        }
        Datum::List(items) => format!("[{}]", items.iter().map(member).join(", ")),
        Datum::Map(members) => {
            let mut members = members.iter().map(|(key, value)| format!("{}: {}", &*wording.show(key), member(value)));
            format!("{{{}}}", members.join(", "))
        }
        other => format!("({})", chip(other).unwrap_or_default()),
    }
}

/// Two JSON texts in one spelling, so that only what differs in meaning is marked. The texts are masked already.
fn as_documents(wording: Wording<'_>, before: &str, after: &str) -> Option<(String, String)> {
    let (before, after) = (document(before)?, document(after)?);
    let (before, after) = Datum::pair(&[], &Path::default(), Some(&before), Some(&after));
    let (before, after) = (spell(wording, &before), spell(wording, &after));
    // Where only the spelling differs, that is what must be shown.
    if before == after { None } else { Some((before, after)) }
}

fn document(text: &str) -> Option<Value> {
    if text.trim_start().starts_with(['{', '[']) { Value::from_json(&text.into()) } else { None }
}
