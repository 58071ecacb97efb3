//! Keeps a large bundle small. An entry that differs from an earlier one of its list only in its names is one line:
//! `{"like": 0, "names": ["::name7", null]}`.
//!
//! `like` is the place of that earlier entry. `names` replace its distinct names, in the order of [`each_name`]. A
//! `null` or a missing one keeps the name, and `::name7` replaces only the end of a URN.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::format::Bundled;
use super::text;
use crate::diagnosis::{Card, ChangeSummary, Diagnosis, Finding};

/// The fields that hold a whole name. Others hold names as pieces of a sentence. Part of the format: never change it.
const NAME_FIELDS: &[&str] = &[
    "resource",
    "resources",
    "root",
    "upstream",
    "pairs",
    "from",
    "to",
    "oldUrn",
    "oldName",
    "oldParent",
    "parent",
    "provider",
    "path",
    "paths",
    "through",
];
const URN_END: &str = "::";
/// How much text the repeats of one bundle may stand for.
pub(super) const MAX_EXPANDED_BYTES: usize = 128 << 20;

#[derive(Serialize)]
pub(super) struct ShortUnit {
    /// Without the two lists.
    #[serde(flatten)]
    rest: Diagnosis<Bundled>,
    cards: Vec<Entry<ShortCard>>,
    changes: Vec<Entry<ChangeSummary<Bundled>>>,
}

#[derive(Serialize)]
struct ShortCard {
    headline: String,
    findings: Vec<Entry<Finding<Bundled>>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry<T> {
    Whole(T),
    /// Raw, so that it stays on one line.
    Repeat(Box<RawValue>),
}

#[derive(Serialize, Deserialize)]
struct Repeat {
    like: usize,
    names: Vec<Option<String>>,
}

/// `room` is what is left of [`MAX_EXPANDED_BYTES`]. Beyond it entries are written whole, so that the bundle opens.
pub(super) fn shorten(mut unit: Diagnosis<Bundled>, room: &mut usize) -> ShortUnit {
    let mut cards = Vec::new();
    for card in entries(std::mem::take(&mut unit.cards), room) {
        cards.push(match card {
            Entry::Whole(Card { headline, findings }) => {
                Entry::Whole(ShortCard { headline, findings: entries(findings, room) })
            }
            Entry::Repeat(repeat) => Entry::Repeat(repeat),
        });
    }
    let changes = entries(std::mem::take(&mut unit.changes), room);
    ShortUnit { rest: unit, cards, changes }
}

fn entries<T: Serialize>(items: Vec<T>, room: &mut usize) -> Vec<Entry<T>> {
    let mut models = HashMap::default();
    let mut entries = Vec::new();
    for (place, item) in items.into_iter().enumerate() {
        let mut shape = serde_json::to_value(&item).unwrap_or_default();
        let size = shape.to_string().len();
        let mut names = Vec::new();
        each_name(&mut shape, &mut |number, name| {
            if number == names.len() {
                names.push(name.to_owned());
            }
            number.to_string()
        });
        let (like, of_model) = models.entry(shape.to_string()).or_insert_with(|| (place, names.clone()));
        let is_repeat = *like != place && size <= *room && !names.iter().any(|name| name.starts_with(URN_END));
        match to_raw_value(&Repeat { like: *like, names: differences(of_model, &names) }) {
            Ok(repeat) if is_repeat => {
                *room -= size;
                entries.push(Entry::Repeat(repeat));
            }
            _ => entries.push(Entry::Whole(item)),
        }
    }
    entries
}

fn differences(of_model: &[String], names: &[String]) -> Vec<Option<String>> {
    let mut differences = Vec::new();
    for (old, new) in of_model.iter().zip(names) {
        let end = new.strip_prefix(urn_start(old)).filter(|end| end.starts_with(URN_END));
        differences.push(if old == new { None } else { Some(end.unwrap_or(new).to_owned()) });
    }
    while differences.last() == Some(&None) {
        differences.pop();
    }
    differences
}

fn urn_start(name: &str) -> &str {
    name.rsplit_once(URN_END).map_or("", |(start, _)| start)
}

/// Writes out the repeats of a unit. `None` when one is damaged, or there is no room left.
pub(super) fn expand(unit: &mut Value, room: &mut usize) -> Option<()> {
    for card in list(unit, "cards") {
        expand_list(list(card, "findings"), room)?;
    }
    expand_list(list(unit, "cards"), room)?;
    expand_list(list(unit, "changes"), room)
}

fn list<'a>(object: &'a mut Value, key: &str) -> &'a mut [Value] {
    object.get_mut(key).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

fn expand_list(entries: &mut [Value], room: &mut usize) -> Option<()> {
    for place in 0..entries.len() {
        if entries[place].get("like").is_none() {
            continue;
        }
        let Repeat { like, names } = Repeat::deserialize(&entries[place]).ok()?;
        let mut entry = entries[..place].get(like)?.clone();
        let mut growth = 0;
        each_name(&mut entry, &mut |number, old| {
            // A long name in many places must not fill the memory before it is measured.
            let Some(new) = names.get(number).and_then(Option::as_ref).filter(|_| growth <= *room) else {
                return old.to_owned();
            };
            growth += new.len();
            if new.starts_with(URN_END) { [urn_start(old), new].concat() } else { new.clone() }
        });
        *room = room.checked_sub(entry.to_string().len())?;
        entries[place] = entry;
    }
    Some(())
}

/// Replaces each name, going through fields in the order of their keys. Equal names have one number, counted from 0.
fn each_name(entry: &mut Value, replace: &mut impl FnMut(usize, &str) -> String) {
    let mut numbers = HashMap::default();
    visit(entry, false, &mut |name| {
        let next = numbers.len();
        replace(*numbers.entry(name.to_owned()).or_insert(next), name)
    });
}

fn visit(value: &mut Value, is_name: bool, replace: &mut impl FnMut(&str) -> String) {
    match value {
        Value::String(name) if is_name => *name = replace(name),
        Value::String(sentence) if sentence.contains('{') => {
            let mut written = String::new();
            for piece in text::pieces(sentence) {
                if piece.kind.is_empty() {
                    text::push_words(&mut written, &piece.content);
                } else {
                    text::push_piece(&mut written, &piece.kind, &replace(&piece.content));
                }
            }
            *sentence = written;
        }
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, is_name, replace)),
        Value::Object(members) => {
            members.sort_keys();
            for (key, member) in members {
                visit(member, NAME_FIELDS.contains(&key.as_str()), replace);
            }
        }
        _ => {}
    }
}
