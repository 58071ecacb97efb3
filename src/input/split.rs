//! Finds the JSON values in a text, whatever stands between them, and closes one that is cut off.

use crate::model::FileText;

/// The deepest that lists and objects may nest.
pub(super) const MAX_NESTING: usize = 256;
/// No form needs more of its keys to be recognised.
const MAX_KEYS: usize = 64;

/// A JSON object, or a list of objects. Its brackets and strings are sound; the rest is for a parser to check.
pub(crate) struct Json {
    pub(crate) text: FileText,
    /// False when the value was cut off or damaged. `text` then ends after the last whole entry of the outermost
    /// open list, with its brackets closed.
    pub(crate) whole: bool,
    /// Where it starts in the file, in bytes.
    pub(super) offset: usize,
    /// The top-level keys; for a list, those of its first entry.
    keys: Vec<FileText>,
}

impl Json {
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

pub(super) struct TooDeep;

pub(super) fn split(text: &FileText) -> Result<Pieces, TooDeep> {
    let mut pieces = Pieces::default();
    let (mut at, mut prose_start) = (0, 0);
    while let Some(start) = next_start(text, at) {
        pieces.add_prose(text, prose_start, start);
        let scan = Scan::run(text, start)?;
        let whole = scan.open.is_empty();
        let kept = text.get(start..scan.sound_end).unwrap_or_default();
        let value = if whole { text.share(kept) } else { scan.close(kept) };
        (at, prose_start) = (scan.at, scan.sound_end);
        pieces.values.push(Json { text: value, whole, offset: start, keys: scan.keys });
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

struct Scan {
    at: usize,
    /// The brackets that are open at `at`.
    open: Vec<u8>,
    /// Where the value can be cut without leaving half an entry, and the brackets that are open there.
    sound_end: usize,
    sound_depth: usize,
    keys: Vec<FileText>,
}

impl Scan {
    /// Stops after the value, or at the first byte that JSON does not allow.
    fn run(text: &FileText, start: usize) -> Result<Self, TooDeep> {
        let bytes = text.as_bytes();
        let mut scan = Self { at: start, open: Vec::new(), sound_end: start, sound_depth: 0, keys: Vec::new() };
        let mut key_depth = if bytes.get(start) == Some(&b'[') { 2 } else { 1 };
        // Entries this deep or less are kept when whole: those of the outermost open list, else of the top two levels.
        let mut list_depth = None;
        let mut at = start;
        while let Some(&byte) = bytes.get(at) {
            at += 1;
            match byte {
                b'"' => {
                    let Some(end) = string_end(bytes, at) else { break };
                    if scan.open.len() == key_depth {
                        scan.note_key(text, at, end);
                    }
                    at = end + 1;
                }
                b'\n' => at = after_spaces(bytes, at),
                b'{' | b'[' => {
                    scan.open.push(byte);
                    let depth = scan.open.len();
                    if depth > MAX_NESTING {
                        return Err(TooDeep);
                    }
                    if list_depth.is_none() && (byte == b'[' || depth == 1) {
                        list_depth = (byte == b'[').then_some(depth);
                        (scan.sound_end, scan.sound_depth) = (at, depth);
                    }
                }
                // In ASCII, each closing bracket comes two after its opening one.
                b'}' | b']' if scan.open.last() == Some(&(byte - 2)) => {
                    scan.open.pop();
                    let depth = scan.open.len();
                    list_depth = list_depth.filter(|&list| list <= depth);
                    if depth < key_depth {
                        key_depth = 0;
                    }
                    if depth <= list_depth.unwrap_or(scan.sound_depth.max(2)) {
                        (scan.sound_end, scan.sound_depth) = (at, depth);
                    }
                    if depth == 0 {
                        break;
                    }
                }
                b' ' | b':' | b',' | b'\t' | b'\r' | b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E' => {}
                _ => match literal_length(bytes, at - 1) {
                    Some(length) => at += length - 1,
                    None => break,
                },
            }
        }
        scan.at = at;
        Ok(scan)
    }

    fn note_key(&mut self, text: &FileText, start: usize, end: usize) {
        let after = text.as_bytes().get(end + 1..).unwrap_or_default();
        if self.keys.len() < MAX_KEYS && after.trim_ascii_start().starts_with(b":") {
            self.keys.extend(text.get(start..end).map(|key| text.share(key)));
        }
    }

    fn close(&self, kept: &str) -> FileText {
        let closers: String = self.open.iter().take(self.sound_depth).rev().map(|&open| char::from(open + 2)).collect();
        [kept, &closers].concat().into()
    }
}

fn literal_length(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes.get(at..)?;
    ["true", "false", "null"].iter().find(|word| rest.starts_with(word.as_bytes())).map(|word| word.len())
}

const ONES: u64 = u64::from_le_bytes([1; 8]);

fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    bytes.get(at..)?.first_chunk().copied().map(u64::from_le_bytes)
}

/// Indentation is about half of an export, so it is skipped eight bytes at a time.
fn after_spaces(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = word_at(bytes, at) {
        let others = word ^ (ONES * u64::from(b' '));
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at
}

/// The closing quote of the string whose text starts at `at`. `None` when the line or the file ends first.
fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    loop {
        while let Some(word) = word_at(bytes, at) {
            let stops = equal(word, b'"') | equal(word, b'\\') | below(word, b' ');
            if stops != 0 {
                at += stops.trailing_zeros() as usize / 8;
                break;
            }
            at += 8;
        }
        match bytes.get(at)? {
            b'"' => return Some(at),
            b'\\' => at += 2,
            ..b' ' => return None,
            _ => at += 1,
        }
    }
}
