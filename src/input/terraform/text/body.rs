//! The attributes printed for one resource, read back into its values before and after.
//!
//! Unchanged attributes are mostly not printed, so both sides lack them.

use foldhash::HashMap;

use super::super::values::write_json;
use super::Lines;
use super::header::Header;
use crate::model::{FileText, Path, Secret, Segment, Value};
use crate::sort::ordered;

const FORCES: &str = " # forces replacement";
const MAX_DEPTH: usize = 64;

pub(super) struct Body {
    pub(super) before: Value,
    pub(super) after: Value,
    pub(super) forcing: Vec<Path>,
}

/// Before and after. `None` is absent.
type Sides = [Option<Value>; 2];

/// One printed entry: an attribute, a nested block, or an item of a list.
struct Item {
    key: Option<FileText>,
    is_block: bool,
    sides: Sides,
    /// The marked paths, from this item's value down.
    forcing: Vec<Vec<Segment>>,
}

/// Reads up to the brace that closes the resource.
pub(super) fn read(file: &FileText, lines: &mut Lines) -> Body {
    let mut reader = Reader { file, lines };
    let ([before, after], forcing) = as_map(reader.items(0).0);
    let mut forcing: Vec<Path> = forcing.into_iter().map(Path::from_iter).collect();
    forcing.dedup();
    Body { before: before.unwrap_or_default(), after: after.unwrap_or_default(), forcing }
}

struct Reader<'a, 'b> {
    file: &'a FileText,
    lines: &'a mut Lines<'b>,
}

/// The symbol that opens a line, the rest, and whether it is marked as forcing the replace.
/// Tools that post plans to pull requests move the symbol to the margin, and write `!` for `~`.
fn split_line(line: &str) -> (char, &str, bool) {
    let line = line.trim();
    let (symbol, rest) = match line.split_once(' ') {
        Some((symbol @ ("+" | "-" | "~" | "!"), rest)) => (symbol.chars().next().unwrap_or(' '), rest.trim_start()),
        _ => (' ', line),
    };
    let rest = rest.strip_suffix(" # whitespace changes").unwrap_or(rest);
    let unmarked = rest.strip_suffix(FORCES).or(rest.strip_suffix(" # whitespace changes force replacement"));
    (symbol, unmarked.unwrap_or(rest).trim_end().trim_end_matches(','), unmarked.is_some())
}

impl<'b> Reader<'_, 'b> {
    /// The next line, unless it begins another resource because this one was cut short.
    fn next_line(&mut self) -> Option<&'b str> {
        let file = self.file;
        self.lines.next_if(|line| !line.starts_with("Plan: ") && Header::parse(file, line.trim()).is_none())
    }

    /// The entries up to a closing bracket, and the line that has the bracket.
    fn items(&mut self, depth: usize) -> (Vec<Item>, &'b str) {
        let mut items = Vec::new();
        while let Some(line) = self.next_line() {
            let (symbol, text, forces) = split_line(line);
            if text.starts_with(['}', ']', ')']) {
                return (items, line);
            }
            if !text.is_empty() && !text.starts_with('#') {
                items.push(self.item(symbol, text, forces, depth));
            }
        }
        (items, "")
    }

    fn item(&mut self, symbol: char, text: &str, forces: bool, depth: usize) -> Item {
        let (name, rest) = text.split_at(literal_length(text, " "));
        let (key, is_block, value) = match rest.trim_start().strip_prefix("= ") {
            Some(value) => (Some(name), false, value.trim_start()),
            None if name.starts_with(char::is_alphabetic) && rest.ends_with(" {") => (Some(name), true, "{"),
            None if name.starts_with(char::is_alphabetic) && rest.ends_with(" {}") => (Some(name), true, "{}"),
            None if name.starts_with(char::is_alphabetic) && rest.starts_with(" (known") => {
                (Some(name), false, rest.trim_start())
            }
            None => (None, false, text),
        };
        let (mut sides, mut forcing, closing) = self.value(value, depth);
        let (_, closing, closes_forcing) = split_line(closing);
        if let Some((_, new)) = closing.split_once(" -> ") {
            sides[1] = Some(self.literal(new));
        }
        match symbol {
            '+' => sides[0] = None,
            '-' => sides[1] = None,
            _ => {}
        }
        if forces || closes_forcing || closing.contains(FORCES) {
            forcing = vec![Vec::new()];
        }
        let key = key.map(|key| self.literal(key).as_text().cloned().unwrap_or_else(|| self.file.share(key)));
        Item { key, is_block, sides, forcing }
    }

    /// Also gives the last line of a value that has several.
    fn value(&mut self, text: &str, depth: usize) -> (Sides, Vec<Vec<Segment>>, &'b str) {
        if text.starts_with("<<") {
            let (sides, closing) = self.heredoc();
            return (sides, Vec::new(), closing);
        }
        if !matches!(text, "{" | "[" | "jsonencode(") || depth > MAX_DEPTH {
            let (old, rest) = text.split_at(literal_length(text, " -> "));
            let new = rest.strip_prefix(" -> ").unwrap_or(old);
            // The mark can also stand before the arrow.
            let unmarked = old.strip_suffix(FORCES);
            let sides = [unmarked.unwrap_or(old), new].map(|side| Some(self.literal(side)));
            return (sides, Vec::from_iter(unmarked.map(|_| Vec::new())), "");
        }
        let (items, closing) = self.items(depth + 1);
        let (sides, forcing) = match text {
            "{" => as_map(items),
            "[" => as_list(items),
            _ => as_json(items),
        };
        (sides, forcing, closing)
    }

    /// Each line has two columns for its symbol, which begin two columns to the right of the closing `EOT`.
    fn heredoc(&mut self) -> (Sides, &'b str) {
        let is_end = |line: &str| {
            line.trim().strip_prefix("EOT").is_some_and(|rest| matches!(rest.get(..2), None | Some(" -" | " #")))
        };
        let body: Vec<&str> = std::iter::from_fn(|| self.lines.next_if(|line| !is_end(line))).collect();
        let closing = self.lines.next().unwrap_or_default();
        let margin = closing.len() - closing.trim_start().len() + 2;
        let side = |other: char| {
            let own = body.iter().filter(|line| !line.get(..margin + 1).is_some_and(|head| head.contains(other)));
            let text: String = own.flat_map(|line| [line.get(margin + 2..).unwrap_or_default(), "\n"]).collect();
            Some(Value::Text(text.into()))
        };
        (['+', '-'].map(side), closing)
    }

    fn literal(&self, text: &str) -> Value {
        let text = self.file.share(text);
        match text.as_str() {
            "(known after apply)" => Value::Unknown,
            "jsonencode({})" => Value::Text("{}".into()),
            "jsonencode([])" => Value::Text("[]".into()),
            _ if text.starts_with('(') => Value::Secret(Secret::masked()),
            _ => Value::from_json(&text).unwrap_or(Value::Text(text)),
        }
    }
}

/// How far the text goes before `end`, which does not count inside a leading quoted string.
fn literal_length(text: &str, end: &str) -> usize {
    let start = crate::model::terraform::quoted_length(text).unwrap_or(0);
    text[start..].find(end).map_or(text.len(), |at| start + at)
}

/// Nested blocks of one name become a list. Hidden blocks make positions unreliable, so a mark within
/// one of several blocks names them all.
fn as_map(items: Vec<Item>) -> (Sides, Vec<Vec<Segment>>) {
    let mut forcing = Vec::new();
    let mut members: [Vec<(FileText, Value)>; 2] = Default::default();
    let mut blocks: HashMap<FileText, Vec<Item>> = HashMap::default();
    let mut add = |key: FileText, sides: Sides, below: Vec<Vec<Segment>>| {
        forcing.extend(below.into_iter().map(|path| [vec![Segment::Key(key.clone())], path].concat()));
        for (members, side) in members.iter_mut().zip(sides) {
            members.extend(side.map(|value| (key.clone(), value)));
        }
    };
    for item in items {
        match item.key.clone() {
            Some(key) if item.is_block => blocks.entry(key).or_default().push(item),
            Some(key) => add(key, item.sides, item.forcing),
            None => {}
        }
    }
    for (key, items) in ordered(blocks) {
        let within = match &items[..] {
            [only] if only.forcing.iter().all(|path| !path.is_empty()) => {
                Some(only.forcing.iter().map(|path| [&[Segment::Index(0)], &path[..]].concat()).collect())
            }
            _ => None,
        };
        let (sides, whole) = as_list(items);
        add(key, sides, within.unwrap_or(whole));
    }
    (members.map(|members| Some(Value::Map(members.into_iter().collect()))), forcing)
}

fn as_list(items: Vec<Item>) -> (Sides, Vec<Vec<Segment>>) {
    let forces = items.iter().any(|item| !item.forcing.is_empty());
    let mut lists: [Vec<Value>; 2] = Default::default();
    for item in items {
        lists.iter_mut().zip(item.sides).for_each(|(list, side)| list.extend(side));
    }
    (lists.map(|list| Some(Value::List(list))), forces.then(Vec::new).into_iter().collect())
}

/// A JSON string is printed as the value that it spells.
fn as_json(items: Vec<Item>) -> (Sides, Vec<Vec<Segment>>) {
    let (sides, forcing) = as_list(items);
    let spell = |side: Option<Value>| {
        let mut json = String::new();
        write_json(side?.items().first()?, &mut json);
        Some(Value::Text(json.into()))
    };
    (sides.map(spell), forcing)
}
