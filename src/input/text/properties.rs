//! The properties under a step in `--diff` output, as an old and a new value. Both hold only what was printed.

use super::block::header;
use super::frame::Frame;
use super::{Lines, column};
use crate::input::json::MAX_NESTING;
use crate::model::{FileText, Map, Path, Secret, Segment, Value};

/// How many unprinted list items are made up so that a printed one has its index.
const MAX_PADDING: usize = 32;

#[derive(Default)]
pub(super) struct Properties {
    pub(super) old: Value,
    pub(super) new: Value,
    pub(super) changed: Vec<Path>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Added,
    Removed,
    Changed,
}

/// `  ~ key   : value`
struct Line<'a> {
    mark: Mark,
    key: &'a str,
    value: &'a str,
    column: usize,
}

/// The old value and the new.
type Sides = [Option<Value>; 2];

impl Properties {
    /// `margin` is the column of the top-level keys. It tells an unchanged property from the prose that follows.
    pub(super) fn read(lines: &mut Lines<'_>, margin: Option<usize>) -> Self {
        let mut reader = Reader { lines, margin: margin.unwrap_or(1).max(1), path: Vec::new(), changed: Vec::new() };
        let [old, new] = reader.members(false, Mark::Changed).map(Option::unwrap_or_default);
        reader.changed.dedup();
        Self { old, new, changed: reader.changed }
    }
}

struct Reader<'a, 'b> {
    lines: &'b mut Lines<'a>,
    margin: usize,
    path: Vec<Segment>,
    changed: Vec<Path>,
}

impl<'a> Reader<'a, '_> {
    fn next_line(&mut self) -> Option<Line<'a>> {
        let text = *self.lines.peek()?;
        let line = Line::parse(text).filter(|_| header(text).is_none())?;
        let is_top = self.path.is_empty();
        if line.mark == Mark::Same
            && (is_top && line.column < self.margin || line.column == 0 && Frame::parse(text).is_some())
        {
            return None;
        }
        self.lines.next();
        Some(line)
    }

    /// Reads up to the closing bracket. `parent` is the mark of the line that opened it.
    fn members(&mut self, is_list: bool, parent: Mark) -> Sides {
        let mut sides: [Vec<(FileText, Value)>; 2] = Default::default();
        while let Some(mut line) = self.next_line() {
            let index = line.key.strip_prefix('[').and_then(|key| key.strip_suffix(']')?.parse::<usize>().ok());
            let is_placed = index.filter(|_| is_list).is_none_or(|index| pad(&mut sides, index));
            let key = FileText::from(unquoted(line.key).unwrap_or_else(|| line.key.to_owned()));
            let (own, changes_before) = (line.mark, self.changed.len());
            line.mark = if parent == Mark::Changed { own } else { parent };
            self.path.push(index.filter(|_| is_list).map_or(Segment::Key(key.clone()), Segment::Index));
            let values = self.value(&line);
            if parent == Mark::Changed && own != Mark::Same && (self.changed.len() == changes_before || !is_placed) {
                self.changed.truncate(changes_before);
                self.changed.push(self.path.iter().take(self.path.len() - usize::from(!is_placed)).cloned().collect());
            }
            self.path.pop();
            for (side, value) in sides.iter_mut().zip(values) {
                side.extend(value.map(|value| (key.clone(), value)));
            }
        }
        if !self.path.is_empty() {
            self.lines.next_if(|line| is_closer(line));
        }
        sides.map(|members| {
            Some(if is_list {
                Value::List(members.into_iter().map(|(_, item)| item).collect())
            } else {
                Value::Map(Map::from_iter(members))
            })
        })
    }

    fn value(&mut self, line: &Line<'_>) -> Sides {
        let decoded = line.value.strip_prefix("(json) ").or(line.value.strip_prefix("(yaml) "));
        let [old, new] = match decoded.unwrap_or(line.value) {
            opener @ ("{" | "[") if self.path.len() < MAX_NESTING => {
                let changes_before = self.changed.len();
                let sides = self.members(opener == "[", line.mark);
                if decoded.is_some() {
                    // To the engine this is one string, with no paths inside.
                    self.changed.truncate(changes_before);
                }
                sides
            }
            value if value.starts_with("asset(") || value.starts_with("archive(") => self.asset(line),
            "" => self.text_below(line.column),
            value => {
                let (old, new) = split_at_arrow(value);
                [Some(scalar(old)), Some(scalar(new))]
            }
        };
        [old.filter(|_| line.mark != Mark::Added), new.filter(|_| line.mark != Mark::Removed)]
    }

    /// `asset(text:old->new) {`, which has the start of each hash.
    fn asset(&mut self, line: &Line<'_>) -> Sides {
        if line.value.ends_with('{') {
            self.text_below(line.column);
            self.lines.next_if(|line| is_closer(line));
        }
        let hashes =
            line.value.split_once(':').and_then(|(_, rest)| rest.split_once(')')).map_or("", |(hashes, _)| hashes);
        let (old, new) = hashes.split_once("->").unwrap_or((hashes, hashes));
        [old, new].map(|hash| Some(Value::Asset(Some(hash.into()))))
    }

    /// A string of several lines, each marked on its own.
    fn text_below(&mut self, key_column: usize) -> Sides {
        let mut sides = [String::new(), String::new()];
        let is_below = |line: &&str| column(line, line.trim_start()) > key_column && header(line).is_none();
        while let Some(line) = self.lines.next_if(is_below) {
            let (mark, text) = split_mark(line);
            for (side, lacks) in sides.iter_mut().zip([Mark::Added, Mark::Removed]) {
                side.extend([text, "\n"].into_iter().filter(|_| mark != lacks));
            }
        }
        sides.map(|text| Some(Value::Text(text.into())))
    }
}

/// Unchanged items are often left out. False when too many are.
fn pad(sides: &mut [Vec<(FileText, Value)>; 2], index: usize) -> bool {
    let missing = index.saturating_sub(sides.iter().map(Vec::len).max().unwrap_or(0));
    if missing <= MAX_PADDING {
        sides.iter_mut().for_each(|side| side.resize_with(side.len() + missing, Default::default));
    }
    missing <= MAX_PADDING
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (mark, rest) = split_mark(line);
        let (key, value) = rest.split_once(": ").or_else(|| Some((rest.trim_end().strip_suffix(':')?, "")))?;
        let (key, value) = (key.trim_end(), value.trim());
        let is_message =
            mark == Mark::Same && ["error", "warning"].contains(&key) && !value.starts_with(['"', '{', '[']);
        (!key.is_empty() && !is_message && !key.contains("  ")).then(|| Self {
            mark,
            key,
            value,
            column: column(line, rest),
        })
    }
}

fn split_mark(line: &str) -> (Mark, &str) {
    let line = line.trim_start();
    let marks = [("+ ", Mark::Added), ("- ", Mark::Removed), ("~ ", Mark::Changed)];
    let marked = marks.into_iter().find_map(|(sign, mark)| Some((mark, line.strip_prefix(sign)?.trim_start())));
    marked.unwrap_or((Mark::Same, line))
}

fn is_closer(line: &str) -> bool {
    matches!(split_mark(line).1.trim_end(), "}" | "]")
}

/// `old => new`, where the old may be a string with an arrow in it.
fn split_at_arrow(value: &str) -> (&str, &str) {
    let mut is_escaped = false;
    let mut closes = |letter| {
        let closes = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        closes
    };
    let from = value.strip_prefix('"').and_then(|inner| inner.find(&mut closes)).map_or(0, |end| end + 2);
    let arrow = value.get(from..).and_then(|rest| rest.find(" => "));
    let sides = arrow.and_then(|at| value.get(..from + at).zip(value.get(from + at + " => ".len()..)));
    sides.unwrap_or((value, value))
}

fn scalar(text: &str) -> Value {
    match text {
        "[secret]" | "\"[secret]\"" => Value::Secret(Secret::masked()),
        "<null>" | "null" => Value::Null,
        "[unknown]" | "undefined" => Value::Unknown,
        _ if text.starts_with("output<") || text.starts_with("computed<") => Value::Unknown,
        // Go quotes a few characters in ways that JSON does not know.
        _ => Value::from_json(&text.into()).unwrap_or_else(|| Value::Text(text.trim_matches('"').into())),
    }
}

fn unquoted(key: &str) -> Option<String> {
    key.starts_with('"').then(|| serde_json::from_str(key).ok()).flatten()
}
