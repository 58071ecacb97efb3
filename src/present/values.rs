//! Draws an old and a new value side by side, with the parts that differ marked.

use super::wording::{Wording, push};
use crate::model::{Datum, Path, Value};
use crate::report::view::{Rich, Run, Style};

/// Characters of one value that are shown, and of unchanged text beside a marked part.
const MAX_VALUE_CHARS: usize = 600;
const CONTEXT_CHARS: usize = 40;
/// More differing words than this are marked as one stretch.
const MAX_COMPARED_WORDS: usize = 1_000;

pub(super) fn pair(wording: Wording<'_>, before: &Datum, after: &Datum) -> (Rich, Rich) {
    match (chip(before), chip(after)) {
        (None, None) => {
            let (before, after) = (spell(wording, before), spell(wording, after));
            let (before, after) = as_documents(wording, &before, &after).unwrap_or((before, after));
            marked(&before, &after)
        }
        _ => (single(wording, before), single(wording, after)),
    }
}

fn single(wording: Wording<'_>, datum: &Datum) -> Rich {
    match chip(datum) {
        Some(label) => vec![Run(Style::Chip, label.to_owned())],
        None => shortened(vec![Run(Style::Plain, spell(wording, datum))]),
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
            Some(String::from(wording.show(text))).filter(|text| !text.is_empty()).unwrap_or_else(|| "\"\"".to_owned())
        }
        Datum::List(items) => format!("[{}]", items.iter().map(member).collect::<Vec<_>>().join(", ")),
        Datum::Map(members) => {
            let members = members.iter().map(|(key, value)| format!("{}: {}", &*wording.show(key), member(value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        other => format!("({})", chip(other).unwrap_or_default()),
    }
}

/// Two JSON texts in one spelling, so that only what differs in meaning is marked. The texts are masked already.
fn as_documents(wording: Wording<'_>, before: &str, after: &str) -> Option<(String, String)> {
    let read = |text: &str| text.trim_start().starts_with(['{', '[']).then(|| Value::from_json(&text.into())).flatten();
    let (before, after) = Datum::pair(&[], &Path::default(), Some(&read(before)?), Some(&read(after)?));
    Some((spell(wording, &before), spell(wording, &after))).filter(|(before, after)| before != after)
}

/// Both texts, masked already, with the words that only one of them has marked.
pub(super) fn marked(before: &str, after: &str) -> (Rich, Rich) {
    let (old, new) = (words(before), words(after));
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_middle, new_middle) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let mut stretches = vec![(Style::Plain, &old[..head], &new[..head])];
    if old_middle.len() + new_middle.len() > MAX_COMPARED_WORDS {
        stretches.push((Style::Marked, old_middle, new_middle));
    } else {
        stretches.extend(aligned(old_middle, new_middle));
    }
    stretches.push((Style::Plain, &old[old.len() - tail..], &new[new.len() - tail..]));
    let (mut before, mut after) = (Rich::new(), Rich::new());
    for (style, old, new) in stretches {
        push(&mut before, style, &old.concat());
        push(&mut after, style, &new.concat());
    }
    (shortened(before), shortened(after))
}

type Words<'a> = &'a [&'a str];

/// A longest common subsequence, a word at a time. A diff crate would add 25 kB to the wasm for this.
fn aligned<'a>(old: Words<'a>, new: Words<'a>) -> Vec<(Style, Words<'a>, Words<'a>)> {
    let width = new.len() + 1;
    let mut common = vec![0_u16; (old.len() + 1) * width];
    for (row, column) in (0..old.len()).rev().flat_map(|row| (0..new.len()).rev().map(move |column| (row, column))) {
        let at = row * width + column;
        common[at] =
            if old[row] == new[column] { common[at + width + 1] + 1 } else { common[at + width].max(common[at + 1]) };
    }
    let (mut row, mut column, mut stretches) = (0, 0, Vec::new());
    while row < old.len() || column < new.len() {
        let at = row * width + column;
        let (style, rows, columns) = match (old.get(row), new.get(column)) {
            (a, b) if a == b => (Style::Plain, 1, 1),
            (Some(_), Some(_)) if common[at + width] >= common[at + 1] => (Style::Marked, 1, 0),
            (Some(_), None) => (Style::Marked, 1, 0),
            _ => (Style::Marked, 0, 1),
        };
        stretches.push((style, &old[row..row + rows], &new[column..column + columns]));
        (row, column) = (row + rows, column + columns);
    }
    stretches
}

/// Runs of letters and digits, and each other character by itself.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(length.max(first.len_utf8()));
        words.push(word);
    }
    words
}

/// Cuts unchanged text before it cuts what differs.
fn shortened(rich: Rich) -> Rich {
    if rich.iter().map(|run| run.1.chars().count()).sum::<usize>() <= MAX_VALUE_CHARS / 3 {
        return rich;
    }
    let last = rich.len() - 1;
    let mut budget = MAX_VALUE_CHARS;
    let mut short = Rich::new();
    for (place, Run(style, text)) in rich.into_iter().enumerate() {
        let letters: Vec<_> = text.chars().collect();
        let (head, tail) = match style {
            Style::Plain if last > 0 => {
                (CONTEXT_CHARS * usize::from(place > 0), CONTEXT_CHARS * usize::from(place < last))
            }
            _ => (budget.min(MAX_VALUE_CHARS / 2), 0),
        };
        let kept: String = if letters.len() <= head + tail + 1 {
            text
        } else {
            letters[..head].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
        };
        budget = budget.saturating_sub(kept.chars().count());
        short.push(Run(style, kept));
        if budget == 0 && place < last {
            push(&mut short, Style::Plain, "…");
            break;
        }
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(rich: &Rich) -> Vec<&str> {
        rich.iter().filter(|run| run.0 == Style::Marked).map(|run| run.1.as_str()).collect()
    }

    #[test]
    fn marks_the_part_of_a_token_that_moved() {
        let (before, after) = marked("azure-native:sql/v20211101:Server", "azure-native:sql/v20230801:Server");
        assert_eq!((marks(&before), marks(&after)), (vec!["v20211101"], vec!["v20230801"]));
    }

    #[test]
    fn keeps_differences_deep_inside_a_long_text() {
        let text = |a: &str, b: &str| format!("{0} {a} {0} {b} {0}", "filler é ".repeat(100));
        let (before, after) = marked(&text("one", "two"), &text("uno", "dos"));
        assert_eq!((marks(&before), marks(&after)), (vec!["one", "two"], vec!["uno", "dos"]));
        assert!(crate::report::view::plain(&after).chars().count() < 200);
    }
}
