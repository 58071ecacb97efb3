//! Finds the JSON values in a text, whatever stands between them, and closes one that is cut off.

use std::ops::Range;

use crate::sealed::model::FileText;
use crate::sealed::model::json::skip::{ScannedKey, Stop, after_space, closer_of, scan_key, value_end};

/// No form needs more of its keys to be recognised.
const MAX_KEYS: usize = 64;
/// How much of a document is read to learn its first keys.
const HEAD_BYTES: usize = 1 << 16;
/// A cut-off value keeps the whole members of objects this deep, which reaches a checkpoint's resources.
const OBJECT_LEVELS: usize = 5;

/// A JSON object, or a list of objects.
pub(crate) struct Json {
    pub(crate) text: FileText,
    /// False when the value was cut off or damaged. `text` then ends before the list entry that is not whole, with
    /// its brackets closed.
    pub(crate) whole: bool,
    /// Where it starts in the file, in bytes.
    pub(crate) offset: usize,
    /// Where what is sound of it ends.
    pub(crate) end: usize,
    /// Where in the file it stops being JSON, when that is not for the file ending.
    pub(crate) damage: Option<usize>,
    /// The top-level keys; for a list, those of its first entry.
    keys: Vec<FileText>,
}

impl Json {
    /// All of `text` as one document, on the strength of how it starts and ends. Parsing it will tell.
    pub(crate) fn presumed(text: &FileText) -> Option<Self> {
        let head = text.share(text.get(..text.floor_char_boundary(HEAD_BYTES))?);
        let first = split(&head).ok()?.values.into_iter().next()?;
        let fills_head = first.offset == 0 && !first.whole;
        if !fills_head || !text.trim_ascii_end().ends_with('}') {
            return None;
        }
        Some(Self { text: text.clone(), whole: true, end: text.len(), damage: None, ..first })
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(FileText::as_str)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.keys().any(|own| own == key)
    }

    pub(crate) fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.has(key))
    }

    pub(crate) fn has_all(&self, keys: &[&str]) -> bool {
        keys.iter().all(|key| self.has(key))
    }

    pub(crate) fn is_list(&self) -> bool {
        self.text.starts_with('[')
    }
}

#[derive(Default)]
pub(crate) struct Pieces {
    pub(crate) values: Vec<Json>,
    /// What stands between the values, and what a cut-off value lost, unless it is blank.
    pub(crate) prose: Vec<FileText>,
}

pub(crate) struct TooDeep;

pub(crate) fn split(text: &FileText) -> Result<Pieces, TooDeep> {
    let content_end = text.trim_ascii_end().len();
    let mut pieces = Pieces::default();
    let mut at = 0;
    let mut prose_start = 0;
    while let Some(start) = next_start(text, at) {
        pieces.add_prose(text, prose_start..start);
        let mut scanner = Scanner::new(text, start);
        let scanned = scanner.container(start, KeyUse::Record);
        let whole = scanned.is_ok();
        at = match scanned {
            Ok(end) | Err(Stop::At(end)) => end,
            Err(Stop::TooDeep) => return Err(TooDeep),
        };
        // A file that ends inside a literal stops at the literal's start.
        let stopped_before_end = !whole && at + "false".len() < content_end;
        let damage = if stopped_before_end { Some(at) } else { None };
        prose_start = scanner.sound_end;
        let (text, end) = (scanner.sound_text(start), scanner.sound_end);
        pieces.values.push(Json { text, whole, offset: start, end, damage, keys: scanner.keys });
    }
    pieces.add_prose(text, prose_start..text.len());
    Ok(pieces)
}

impl Pieces {
    fn add_prose(&mut self, text: &FileText, range: Range<usize>) {
        let prose = text.get(range).unwrap_or_default();
        if !prose.trim_ascii_start().is_empty() {
            self.prose.push(text.share(prose));
        }
    }
}

/// A value starts at `at`, or at the start of a later line.
fn next_start(text: &str, mut at: usize) -> Option<usize> {
    loop {
        let rest = text.as_bytes().get(at..)?.trim_ascii_start();
        at = text.len() - rest.len();
        let (first, after) = rest.split_first()?;
        let opens = match first {
            b'{' => matches!(after.trim_ascii_start().first(), None | Some(b'"' | b'}')),
            b'[' => matches!(after.trim_ascii_start().first(), Some(b'{' | b'[' | b']')),
            _ => false,
        };
        if opens {
            return Some(at);
        }
        at += memchr::memchr(b'\n', rest)?;
    }
}

/// Only the keys at the top of a value tell its form.
#[derive(Clone, Copy, PartialEq)]
enum KeyUse {
    Record,
    Ignore,
}

/// Goes through the outer levels of a value, down to the entries of its outermost lists.
struct Scanner<'a> {
    text: &'a FileText,
    keys: Vec<FileText>,
    /// The brackets that would close what is open, outermost first.
    closers: Vec<u8>,
    /// The last place at which the value can be cut without leaving half an entry.
    sound_end: usize,
    /// The brackets that close it there.
    sound_closers: Vec<u8>,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a FileText, start: usize) -> Self {
        Self { text, keys: Vec::new(), closers: Vec::new(), sound_end: start, sound_closers: Vec::new() }
    }

    /// Gives the end of the list or object at `at`.
    fn container(&mut self, mut at: usize, keys: KeyUse) -> Result<usize, Stop> {
        let bytes = self.text.as_bytes();
        let opener = *bytes.get(at).ok_or(Stop::At(at))?;
        let closer = closer_of(opener);
        self.closers.push(closer);
        self.mark_sound(at + 1);
        at = after_space(bytes, at + 1);
        let first_entry = at;
        while bytes.get(at) != Some(&closer) {
            if at != first_entry {
                if bytes.get(at) != Some(&b',') {
                    return Err(Stop::At(at));
                }
                at = after_space(bytes, at + 1);
            }
            at = if opener == b'[' { self.item(at, keys)? } else { self.member(at, keys)? };
            let may_have_lost_digits = at >= bytes.len() && bytes.last().is_some_and(u8::is_ascii_digit);
            if !may_have_lost_digits {
                self.mark_sound(at);
            }
            at = after_space(bytes, at);
        }
        self.closers.pop();
        self.mark_sound(at + 1);
        Ok(at + 1)
    }

    fn item(&mut self, at: usize, keys: KeyUse) -> Result<usize, Stop> {
        let bytes = self.text.as_bytes();
        let end = value_end(bytes, at, self.closers.len())?;
        let lacks_keys = keys == KeyUse::Record && self.keys.is_empty();
        if lacks_keys && bytes.get(at) == Some(&b'{') {
            self.container(at, keys)?;
        }
        Ok(end)
    }

    fn member(&mut self, at: usize, keys: KeyUse) -> Result<usize, Stop> {
        let bytes = self.text.as_bytes();
        let ScannedKey { key, value_start } = scan_key(bytes, at)?;
        if keys == KeyUse::Record
            && self.keys.len() < MAX_KEYS
            && let Some(unquoted) = self.text.get(at + 1..key.end - 1)
        {
            self.keys.push(self.text.share(unquoted));
        }
        let is_container = matches!(bytes.get(value_start), Some(b'{' | b'['));
        if is_container && self.closers.len() < OBJECT_LEVELS {
            self.container(value_start, KeyUse::Ignore)
        } else {
            value_end(bytes, value_start, self.closers.len())
        }
    }

    fn mark_sound(&mut self, end: usize) {
        self.sound_end = end;
        self.sound_closers.clone_from(&self.closers);
    }

    /// The value as far as it is sound, with its brackets closed. Only one that needs closing is copied.
    fn sound_text(&self, start: usize) -> FileText {
        let sound = self.text.get(start..self.sound_end).unwrap_or_default();
        if self.sound_closers.is_empty() {
            return self.text.share(sound);
        }
        let closers: String = self.sound_closers.iter().rev().copied().map(char::from).collect();
        [sound, &closers].concat().into()
    }
}
