//! Finds the JSON values in a text, whatever stands between them, and closes one that is cut off.

use super::skip::{Stop, after_key, after_space, closer_of, value_end};
use crate::model::FileText;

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
    pub(in crate::input) offset: usize,
    /// Where in the file it stops being JSON, when that is not for the file ending.
    pub(in crate::input) damage: Option<usize>,
    /// The top-level keys; for a list, those of its first entry.
    keys: Vec<FileText>,
}

impl Json {
    /// All of `text` as one document, on the strength of how it starts and ends. Parsing it will tell.
    pub(in crate::input) fn presumed(text: &FileText) -> Option<Self> {
        let head = text.share(text.get(..text.floor_char_boundary(HEAD_BYTES))?);
        let first = split(&head).ok()?.values.into_iter().next().filter(|first| first.offset == 0 && !first.whole)?;
        text.trim_ascii_end().ends_with('}').then(|| Self { text: text.clone(), whole: true, damage: None, ..first })
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(FileText::as_str)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.keys().any(|own| own == key)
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

pub(in crate::input) struct TooDeep;

pub(in crate::input) fn split(text: &FileText) -> Result<Pieces, TooDeep> {
    let mut pieces = Pieces::default();
    let (mut at, mut prose_start, length) = (0, 0, text.trim_ascii_end().len());
    while let Some(start) = next_start(text, at) {
        pieces.add_prose(text, prose_start, start);
        let mut walk = Walk { text, keys: Vec::new(), sound_end: start, closers: Vec::new(), open: Vec::new() };
        let read = walk.container(start, true);
        let kept = text.get(start..walk.sound_end).unwrap_or_default();
        let value;
        (at, value) = match read {
            Ok(end) => (end, text.share(kept)),
            Err(Stop::At(end)) => (end, walk.close(kept)),
            Err(Stop::TooDeep) => return Err(TooDeep),
        };
        prose_start = walk.sound_end;
        let damage = (read.is_err() && at + "false".len() < length).then_some(at);
        pieces.values.push(Json { text: value, whole: read.is_ok(), offset: start, damage, keys: walk.keys });
    }
    pieces.add_prose(text, prose_start, text.len());
    Ok(pieces)
}

impl Pieces {
    fn add_prose(&mut self, text: &FileText, start: usize, end: usize) {
        let prose = text.get(start..end).filter(|prose| !prose.trim_ascii_start().is_empty());
        self.prose.extend(prose.map(|prose| text.share(prose)));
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

/// Goes through the outer levels of a value, down to the entries of its outermost lists.
struct Walk<'a> {
    text: &'a FileText,
    keys: Vec<FileText>,
    /// The brackets that would close what is open now, outermost first.
    open: Vec<u8>,
    /// Where the value can be cut without leaving half an entry, and the brackets that close it there.
    sound_end: usize,
    closers: Vec<u8>,
}

impl Walk<'_> {
    /// Gives the end of the list or object at `at`.
    fn container(&mut self, mut at: usize, names_form: bool) -> Result<usize, Stop> {
        let bytes = self.text.as_bytes();
        let is_list = bytes.get(at) == Some(&b'[');
        let closer = closer_of(if is_list { b'[' } else { b'{' });
        self.open.push(closer);
        self.mark_sound(at + 1);
        at = after_space(bytes, at + 1);
        let mut is_first = true;
        while bytes.get(at) != Some(&closer) {
            if !std::mem::take(&mut is_first) {
                at = if bytes.get(at) == Some(&b',') { after_space(bytes, at + 1) } else { return Err(Stop::At(at)) };
            }
            at = if is_list { self.entry(at, names_form)? } else { self.member(at, names_form)? };
            // A number that the text ends in may have lost digits.
            if at < bytes.len() || !bytes.last().is_some_and(u8::is_ascii_digit) {
                self.mark_sound(at);
            }
            at = after_space(bytes, at);
        }
        self.open.pop();
        self.mark_sound(at + 1);
        Ok(at + 1)
    }

    fn entry(&mut self, at: usize, names_form: bool) -> Result<usize, Stop> {
        let end = value_end(self.text.as_bytes(), at, self.open.len())?;
        if names_form && self.keys.is_empty() && self.text.as_bytes().get(at) == Some(&b'{') {
            self.container(at, true)?;
        }
        Ok(end)
    }

    fn member(&mut self, at: usize, names_form: bool) -> Result<usize, Stop> {
        let (end, value) = after_key(self.text.as_bytes(), at)?;
        if names_form && self.keys.len() < MAX_KEYS {
            self.keys.extend(self.text.get(at + 1..end - 1).map(|key| self.text.share(key)));
        }
        match self.text.as_bytes().get(value) {
            Some(b'{' | b'[') if self.open.len() < OBJECT_LEVELS => self.container(value, false),
            _ => value_end(self.text.as_bytes(), value, self.open.len()),
        }
    }

    fn mark_sound(&mut self, end: usize) {
        self.sound_end = end;
        self.closers.clone_from(&self.open);
    }

    fn close(&self, kept: &str) -> FileText {
        let closers: String = self.closers.iter().rev().copied().map(char::from).collect();
        [kept, &closers].concat().into()
    }
}
