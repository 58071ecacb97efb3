//! The properties under a step in `--diff` output, as an old and a new value. Both hold only what was printed.

use itertools::Itertools;

use super::errors::is_violation;
use super::header::BlockHeader;
use super::landmark::Landmark;
use crate::sealed::input::decode::BREAK;
use crate::sealed::input::json::MAX_NESTING;
use crate::sealed::input::read::lines::{PeekableLines, column, indentation, is_ellipsis};
use crate::sealed::input::read::sides::{OldAndNew, PrintedMembers, PrintedValue};
use crate::sealed::model::{FileText, Path, Secret, Segment, Value};

/// How many unprinted list items are made up so that a printed one has its index.
const MAX_PADDING: usize = 32;
const MAX_GAP_LINES: usize = 4;

#[derive(Default)]
pub(super) struct Properties {
    pub(super) old: Value,
    pub(super) new: Value,
    pub(super) changed: Vec<Path>,
    /// The text stops inside them.
    pub(super) is_cut_off: bool,
    /// `old` and `new` are of no use: only names were printed, or the text stops inside a value.
    pub(super) lacks_values: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Added,
    Removed,
    Changed,
}

/// `  ~ key   : value`
struct PropertyLine<'a> {
    mark: Mark,
    key: &'a str,
    value: &'a str,
    column: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Brackets {
    Map,
    List,
}

impl Properties {
    /// `margin` is the column of the top-level keys. It tells an unchanged property from the prose that follows.
    pub(super) fn read(lines: &mut PeekableLines<'_>, margin: usize) -> Self {
        let (path, changed) = Default::default();
        let mut reader = PropertyReader { lines, margin: margin.max(1), path, changed, cut: None };
        let hidden = reader.hidden_paths();
        let printed = reader.members(Brackets::Map, Mark::Changed).map(Option::unwrap_or_default);
        let half_read =
            reader.changed.last().filter(|_| reader.cut == Some(Cut::InValue)).map(|last| last.truncated(1));
        // Beside changes that are whole, it counts as a part of what is missing.
        let dropped = half_read.filter(|half| reader.changed.iter().any(|path| !half.covers(path)));
        reader.changed.retain(|path| dropped.as_ref().is_none_or(|half| !half.covers(path)));
        let OldAndNew { old, new } = printed.map(|side| with_hidden(without(side, dropped.as_ref()), &hidden));
        reader.changed.extend(hidden);
        reader.changed.dedup();
        let (is_cut_off, lacks_values) = (reader.cut.is_some(), reader.cut == Some(Cut::InValue) && dropped.is_none());
        Self { old, new, changed: reader.changed, is_cut_off, lacks_values }
    }
}

/// `~ name: "a" => "b"`, or the line that opens a changed map or list.
pub(super) fn opens_loose(line: &str) -> bool {
    let Some((key, value)) = line.trim().strip_prefix("~ ").and_then(|entry| entry.split_once(": ")) else {
        return false;
    };
    !key.trim().contains([' ', ':']) && (value.contains(" => ") || value.ends_with(['{', '[']))
}

/// Passes over an ellipsis, or the blank line of a double-spaced paste, if the block `goes_on` below it.
pub(super) fn skip_gap(lines: &mut PeekableLines<'_>, goes_on: fn(&str) -> bool) {
    let is_gap = |line: &str| is_ellipsis(line) || line.trim().is_empty() && line != BREAK;
    if !lines.peek().is_some_and(|line| is_gap(line)) {
        return;
    }
    let next = lines.clone().take(MAX_GAP_LINES).find(|line| !is_gap(line));
    if next.is_some_and(goes_on) {
        while lines.next_if(|line| is_gap(line)).is_some() {}
    }
}

fn without(side: Value, property: Option<&Path>) -> Value {
    match (side, property) {
        (Value::Map(printed), Some(property)) => {
            Value::Map(printed.cloned_members().filter(|(key, _)| key.as_str() != property.root()).collect())
        }
        (side, _) => side,
    }
}

/// A value that is hidden is not absent. Like a secret, it is known only to have changed.
fn with_hidden(side: Value, hidden: &[Path]) -> Value {
    let Value::Map(printed) = side else { return side };
    let unprinted = hidden.iter().map(Path::root).dedup().filter(|key| printed.get(key).is_none());
    let masked: Vec<_> = unprinted.map(|key| (key.into(), Value::Secret(Secret::masked()))).collect();
    Value::Map(printed.cloned_members().chain(masked).collect())
}

struct PropertyReader<'a, 'b> {
    lines: &'b mut PeekableLines<'a>,
    margin: usize,
    path: Vec<Segment>,
    changed: Vec<Path>,
    cut: Option<Cut>,
}

/// Where the text stops.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    BetweenChanges,
    InValue,
}

impl<'a> PropertyReader<'a, '_> {
    /// `~ path (hidden)`, as the `hideDiffs` option has it. These lines come first.
    fn hidden_paths(&mut self) -> Vec<Path> {
        let mut paths = Vec::new();
        while let Some((Mark::Changed, text)) = self.lines.peek().map(|line| split_mark(line))
            && let Some(path) = text.trim_end().strip_suffix(" (hidden)")
        {
            paths.push(Path::parse(path));
            self.lines.next();
        }
        paths
    }

    fn next_line(&mut self) -> Option<PropertyLine<'a>> {
        skip_gap(self.lines, opens_loose);
        let text = *self.lines.peek()?;
        let line = PropertyLine::parse(text)?;
        if BlockHeader::parse(text).is_some() || is_violation(text) {
            return None;
        }
        if line.mark == Mark::Same {
            let is_prose = self.path.is_empty() && line.column < self.margin;
            let is_landmark = line.column == 0 && Landmark::parse(text).is_some();
            if is_prose || is_landmark {
                return None;
            }
        }
        self.lines.next();
        Some(line)
    }

    /// Reads up to the closing bracket. `parent` is the mark of the line that opened it.
    fn members(&mut self, brackets: Brackets, parent: Mark) -> PrintedValue {
        let mut members = PrintedMembers::default();
        while let Some(line) = self.next_line() {
            self.member(line, brackets, parent, &mut members);
        }
        if !self.path.is_empty() && self.lines.next_if(|line| is_closer(line)).is_none() {
            let is_half_read = match parent {
                Mark::Added | Mark::Removed => true,
                Mark::Changed => members.old.is_empty() && members.new.is_empty(),
                Mark::Same => false,
            };
            self.cut.get_or_insert(if is_half_read { Cut::InValue } else { Cut::BetweenChanges });
        }
        match brackets {
            Brackets::Map => members.into_maps(),
            Brackets::List => members.into_lists(),
        }
    }

    fn member(&mut self, mut line: PropertyLine<'_>, brackets: Brackets, parent: Mark, members: &mut PrintedMembers) {
        let key = unquoted(line.key);
        let (segment, has_its_place) = match (brackets, list_index(line.key)) {
            (Brackets::List, Some(index)) => (Segment::Index(index), pad_up_to(members, index)),
            _ => (Segment::Key(key.clone()), true),
        };
        // Inside what was added, removed or left alone as a whole, a line's own mark says nothing.
        let is_own_change = parent == Mark::Changed && line.mark != Mark::Same;
        if parent != Mark::Changed {
            line.mark = parent;
        }
        let changes_before = self.changed.len();
        self.path.push(segment);
        members.push(key, self.value(&line));
        let has_changes_below = self.changed.len() > changes_before;
        if is_own_change && has_its_place && !has_changes_below {
            self.note_change();
        }
        self.path.pop();
        if is_own_change && !has_its_place {
            // Its index would point at another item, so the change is the list's.
            self.changed.truncate(changes_before);
            self.note_change();
        }
    }

    fn note_change(&mut self) {
        self.changed.push(self.path.iter().cloned().collect());
    }

    fn value(&mut self, line: &PropertyLine<'_>) -> PrintedValue {
        let decoded = line.value.strip_prefix("(json) ").or(line.value.strip_prefix("(yaml) "));
        let text = decoded.unwrap_or(line.value);
        let changes_before = self.changed.len();
        let may_nest = self.path.len() < MAX_NESTING;
        let mut value = match text {
            "{" if may_nest => self.members(Brackets::Map, line.mark),
            "[" if may_nest => self.members(Brackets::List, line.mark),
            "" => self.text_below(line.column),
            _ if text.starts_with("asset(") || text.starts_with("archive(") => self.asset(line),
            _ => {
                let sides = split_at_arrow(text);
                let is_last = self.lines.peek().is_none_or(|next| next.trim().is_empty());
                if is_last && line.mark != Mark::Same && sides.new.starts_with('"') && !sides.new[1..].contains('"') {
                    self.cut = Some(Cut::InValue);
                }
                sides.map(|side| Some(scalar(side)))
            }
        };
        if decoded.is_some() {
            // To the engine this is one string, with no paths inside.
            self.changed.truncate(changes_before);
            self.lines.next_if(|line| line.trim().is_empty());
        }
        match line.mark {
            Mark::Added => value.old = None,
            Mark::Removed => value.new = None,
            Mark::Same | Mark::Changed => {}
        }
        value
    }

    /// `asset(text:old->new) {`, which has the start of each hash.
    fn asset(&mut self, line: &PropertyLine<'_>) -> PrintedValue {
        if line.value.ends_with('{') {
            self.text_below(line.column);
            self.lines.next_if(|line| is_closer(line));
        }
        let (_, after_kind) = line.value.split_once(':').unwrap_or_default();
        let (hashes, _) = after_kind.split_once(')').unwrap_or_default();
        let (old, new) = hashes.split_once("->").unwrap_or((hashes, hashes));
        OldAndNew { old, new }.map(|hash| Some(Value::Asset(Some(hash.into()))))
    }

    /// A string of several lines, each marked on its own.
    fn text_below(&mut self, key_column: usize) -> PrintedValue {
        let mut texts = OldAndNew::<String>::default();
        let is_below = |line: &&str| indentation(line) > key_column && BlockHeader::parse(line).is_none();
        while let Some(line) = self.lines.next_if(is_below) {
            let (mark, text) = split_mark(line);
            if mark != Mark::Added {
                texts.old.extend([text, "\n"]);
            }
            if mark != Mark::Removed {
                texts.new.extend([text, "\n"]);
            }
        }
        texts.map(|text| Some(Value::Text(text.into())))
    }
}

/// `[3]`
fn list_index(key: &str) -> Option<usize> {
    key.strip_prefix('[')?.strip_suffix(']')?.parse().ok()
}

/// Makes up the unchanged items before `index`, which are often left out. False when too many are.
fn pad_up_to(items: &mut PrintedMembers, index: usize) -> bool {
    let missing = index.saturating_sub(items.old.len().max(items.new.len()));
    if missing > MAX_PADDING {
        return false;
    }
    for side in [&mut items.old, &mut items.new] {
        side.resize_with(side.len() + missing, Default::default);
    }
    true
}

impl<'a> PropertyLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (mark, rest) = split_mark(line);
        let (key, value) = match rest.split_once(": ") {
            Some(both) => both,
            None => (rest.trim_end().strip_suffix(':')?, ""),
        };
        let (key, value) = (key.trim_end(), value.trim());
        let is_key = !key.is_empty() && !key.contains("  ");
        let is_message =
            mark == Mark::Same && matches!(key, "error" | "warning") && !value.starts_with(['"', '{', '[']);
        if !is_key || is_message {
            return None;
        }
        Some(Self { mark, key, value, column: column(line, rest) })
    }
}

fn split_mark(line: &str) -> (Mark, &str) {
    let line = line.trim_start();
    match line.split_at_checked("+ ".len()) {
        Some(("+ ", rest)) => (Mark::Added, rest.trim_start()),
        Some(("- ", rest)) => (Mark::Removed, rest.trim_start()),
        Some(("~ ", rest)) => (Mark::Changed, rest.trim_start()),
        _ => (Mark::Same, line),
    }
}

fn is_closer(line: &str) -> bool {
    matches!(split_mark(line).1.trim_end(), "}" | "]")
}

/// `old => new`, where the old may be a string with an arrow in it. Without an arrow, both are the same.
fn split_at_arrow(value: &str) -> OldAndNew<&str> {
    let after_string = &value[leading_string_length(value)..];
    match after_string.split_once(" => ") {
        Some((_, new)) => OldAndNew { old: &value[..value.len() - new.len() - " => ".len()], new },
        None => OldAndNew { old: value, new: value },
    }
}

/// With its quotes. Zero when the text does not start with a whole string.
fn leading_string_length(text: &str) -> usize {
    if !text.starts_with('"') {
        return 0;
    }
    let mut is_escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        if letter == '"' && !is_escaped {
            return at + 1;
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    0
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

fn unquoted(key: &str) -> FileText {
    if key.starts_with('"')
        && let Ok(inner) = serde_json::from_str::<String>(key)
    {
        return inner.into();
    }
    key.into()
}
