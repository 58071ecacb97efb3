//! The one pass over a file that finds its secrets. It builds no tree, and reads broken JSON and plain text too.

use std::ops::Range;

use foldhash::HashMap;

use super::gatherer::{Gatherer, Ground};
use super::keys::{KeyClass, is_content, is_secret_type};
use super::patterns::Reach;
use super::recent::Recent;
use super::shapes;
use super::spelling::{base64_text, unescape, whole_base64_text};
use super::tokens::{Token, Tokens};

/// The key of Pulumi's special values.
pub(super) const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";
/// Deeper objects are read as part of the one around them.
const MAX_DEPTH: usize = 300;
/// A secret object inside this many others is not read again, which keeps the pass linear.
const MAX_REREADS: u8 = 4;

/// The top-level properties that a resource type keeps secret.
pub(crate) type SecretOutputs<'a> = &'a mut dyn FnMut(&str) -> Vec<String>;

/// What a key means to the object that it is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Name,
    Value,
    Type,
    Sensitive,
    Data,
    Bag,
    /// Lies between a resource and its properties, as the old and new states of a step do.
    Side,
    Plaintext,
    Ciphertext,
    /// Never has a shape: a URN or a reference to a provider.
    Address,
    /// In a list of arguments, a flag that is followed by a password in some programs.
    Flag,
    Other,
}

#[derive(Clone, Copy)]
struct Key<'a> {
    text: &'a str,
    class: KeyClass,
    part: Part,
}

impl Key<'_> {
    const NONE: Self = Self { text: "", class: KeyClass::Plain, part: Part::Other };
}

impl Part {
    fn of(key: &str) -> Self {
        match key {
            "name" | "Name" | "key" | "Key" | "ParameterKey" | "parameterKey" | "parameterName" | "headerName"
            | "header_name" => Self::Name,
            "value" | "Value" | "default" | "defaultValue" | "ParameterValue" | "parameterValue" | "headerValue"
            | "header_value" => Self::Value,
            "type" | "kind" => Self::Type,
            "sensitive" | "secret" | "isSecret" | "is_secret" | "secured" => Self::Sensitive,
            "data" | "stringData" | "binaryData" => Self::Data,
            "inputs" | "outputs" | "attributes" | "values" | "before" | "after" => Self::Bag,
            "old" | "new" | "oldState" | "newState" | "change" | "instances" => Self::Side,
            "plaintext" => Self::Plaintext,
            "ciphertext" | "secure" => Self::Ciphertext,
            "urn" | "parent" | "provider" | SIGNATURE_KEY => Self::Address,
            "-u" | "--user" | "-p" | "-P" | "-a" | "-w" => Self::Flag,
            _ => Self::Other,
        }
    }
}

/// An open object or list. Its members can come in any order, so it is judged when it closes.
struct Frame<'a> {
    start: usize,
    /// The key that it stands under.
    key: Key<'a>,
    name: &'a str,
    kind: &'a str,
    is_sensitive: bool,
    rereads: u8,
    /// Where its own part begins in each of the three lists of [`Scan`].
    held: usize,
    marked: usize,
    properties: usize,
}

struct Scan<'a, 'g> {
    text: &'a str,
    gatherer: &'g mut Gatherer,
    secret_outputs: SecretOutputs<'g>,
    frames: Vec<Frame<'a>>,
    too_deep: usize,
    prose: Vec<Range<usize>>,
    /// Members of the open frames that another member may yet show to be secret.
    held: Vec<(Part, &'a str)>,
    /// Top-level properties of the open resource that are marked on one side, inputs or outputs.
    marked: Vec<&'a str>,
    /// The key and JSON of each top-level property of the open resource.
    properties: Vec<(&'a str, Range<usize>)>,
    keys: Recent<&'a str, (KeyClass, Part)>,
    searched: Recent<&'a str, ()>,
    /// For each resource type, its secret outputs, and whether it is named for a secret.
    kinds: HashMap<&'a str, (Vec<String>, bool)>,
}

impl Gatherer {
    /// Gathers the secrets of a whole file.
    pub(crate) fn scan(&mut self, text: &str, secret_outputs: SecretOutputs<'_>) {
        for prose in self.scan_json(text, secret_outputs) {
            self.shapes(&text[prose]);
        }
    }

    /// Returns the runs of lines that are not JSON.
    pub(super) fn scan_json(&mut self, text: &str, secret_outputs: SecretOutputs<'_>) -> Vec<Range<usize>> {
        let places = (text.len() / 256).min(1 << 13);
        let (keys, searched) = (Recent::new(places), Recent::new(places));
        let (frames, prose, held, marked, properties, kinds) = Default::default();
        Scan {
            text,
            gatherer: self,
            secret_outputs,
            frames,
            too_deep: 0,
            prose,
            held,
            marked,
            properties,
            keys,
            searched,
            kinds,
        }
        .run()
    }
}

impl<'a> Scan<'a, '_> {
    fn run(mut self) -> Vec<Range<usize>> {
        let (mut tokens, mut key) = (Tokens::new(self.text), Some(Key::NONE));
        while let Some(pending) = key {
            key = self.read_batch(&mut tokens, pending);
        }
        while !self.frames.is_empty() {
            self.close(self.text.len());
        }
        self.prose
    }

    /// Returns the key that awaits its value, or `None` at the end. A browser switches to optimised code only
    /// between calls, so one loop over the whole file would run at a third of the speed.
    #[inline(never)]
    fn read_batch(&mut self, tokens: &mut Tokens<'a>, mut key: Key<'a>) -> Option<Key<'a>> {
        for _ in 0..4096 {
            let (token, range) = tokens.next()?;
            match token {
                Token::Key(text) => {
                    key = self.key(text);
                    continue;
                }
                // In a list of arguments, a flag is the key of the next.
                Token::Text { raw, busy: false } if key.text.is_empty() && is_flag(raw) => {
                    key = self.key(raw);
                    continue;
                }
                Token::Text { raw, busy } => {
                    self.note_property(key, range.clone());
                    self.string(key, raw, busy, range);
                }
                Token::Literal(word) => {
                    self.note_property(key, range);
                    self.literal(key, word);
                }
                Token::Open if self.frames.len() >= MAX_DEPTH => self.too_deep += 1,
                Token::Open => self.open(key, range.start),
                Token::Close if self.too_deep > 0 => self.too_deep -= 1,
                Token::Close => self.close(range.end),
                Token::Prose => add_line(&mut self.prose, self.text, range),
            }
            key = Key::NONE;
        }
        Some(key)
    }

    #[inline(always)]
    fn key(&mut self, text: &'a str) -> Key<'a> {
        let (class, part) = self.keys.get(text, || (KeyClass::of(text), Part::of(text)));
        Key { text, class, part }
    }

    #[inline(always)]
    fn string(&mut self, key: Key<'a>, raw: &'a str, busy: bool, range: Range<usize>) {
        match (key.part, self.frames.last_mut()) {
            (Part::Address, _) if !busy => return,
            (Part::Flag, _) => self.gatherer.argument(key.text, &unescape(raw)),
            (Part::Name, Some(frame)) => frame.name = raw,
            (Part::Type, Some(frame)) => frame.kind = raw,
            (Part::Value, Some(_)) => self.held.push((Part::Value, self.text.get(range).unwrap_or_default())),
            (Part::Plaintext | Part::Ciphertext, _) => return self.wrapped(key.part, &unescape(raw)),
            _ => {}
        }
        if key.class.may_hide() {
            self.gatherer.keyed(key.class, &unescape(raw));
        }
        if busy || (raw.len() >= 16 && raw.len().is_multiple_of(4) && base64_text(raw.as_bytes()).is_some()) {
            self.searched.get(raw, || self.gatherer.search(&unescape(raw)));
        }
        if raw.len() >= shapes::SHORTEST_TOKEN
            && let Some(token) = shapes::token(raw)
        {
            self.gatherer.spread(&raw[token], Reach::Everywhere);
        } else if matches!(raw.as_bytes(), b"[secret]") {
            self.note_mark(key.text, 1);
        }
    }

    fn literal(&mut self, key: Key<'a>, word: &str) {
        match self.frames.last_mut() {
            Some(frame) if key.part == Part::Sensitive => frame.is_sensitive = word == "true",
            _ if key.class == KeyClass::Credential => self.gatherer.keyed(key.class, word),
            _ => {}
        }
    }

    /// The content of one of Pulumi's secret values.
    fn wrapped(&mut self, part: Part, content: &str) {
        let key = self.frames.last().map_or(Key::NONE, |frame| frame.key);
        self.note_mark(key.text, 2);
        let decoded;
        let json = if part == Part::Ciphertext {
            self.gatherer.add_ciphertext(content);
            // The `b64` secrets provider does not encrypt.
            decoded = whole_base64_text(content);
            decoded.as_deref().unwrap_or_default()
        } else {
            content
        };
        self.gatherer.deeper(|gatherer| {
            gatherer.scan(json, &mut |_| Vec::new());
            match key.text {
                // azure-native wraps its copy of the inputs whether or not any is secret.
                "__inputs" => {}
                _ if json.trim_start().starts_with(['"', '{', '[']) => gatherer.json(json, key.class, Ground::Marked),
                _ => gatherer.marked(key.class, json),
            }
        });
    }

    #[inline(always)]
    fn note_property(&mut self, key: Key<'a>, json: Range<usize>) {
        if matches!(self.frames.as_slice(), [.., Frame { key: Key { part: Part::Bag, .. }, .. }]) {
            self.properties.push((key.text, json));
        }
    }

    /// Remembers `property` if the frame `up` levels from here is a resource's inputs or outputs.
    fn note_mark(&mut self, property: &'a str, up: usize) {
        let in_bag = self.frames.iter().rev().nth(up - 1).is_some_and(|frame| frame.key.part == Part::Bag);
        if in_bag && property != "__inputs" && self.marked.len() < 256 {
            self.marked.push(property);
        }
    }

    #[inline(always)]
    fn open(&mut self, mut key: Key<'a>, start: usize) {
        if key.text.is_empty() && self.frames.last().is_some_and(|list| list.key.part == Part::Side) {
            key.part = Part::Side;
        }
        let (held, marked, properties) = (self.held.len(), self.marked.len(), self.properties.len());
        self.frames.push(Frame {
            start,
            key,
            name: "",
            kind: "",
            is_sensitive: false,
            rereads: 0,
            held,
            marked,
            properties,
        });
    }

    fn close(&mut self, end: usize) {
        let Some(mut frame) = self.frames.pop() else { return };
        let json = self.text.get(frame.start..end).unwrap_or_default();
        if frame.rereads < MAX_REREADS {
            let mut reread = self.held.len() > frame.held && self.judge_members(&frame);
            if frame.key.class.may_hide() {
                self.gatherer.json(json, frame.key.class, Ground::Key);
                reread = true;
            }
            frame.rereads += u8::from(reread);
        }
        // The step judges both of its sides again, since what one marks is secret in the other too.
        if frame.key.part != Part::Side {
            if self.held[frame.held..].iter().any(|(part, _)| *part == Part::Bag) {
                self.marked.truncate(frame.marked);
            }
            self.held.truncate(frame.held);
        }
        let is_in_bag = self.frames.last().is_some_and(|outer| outer.key.part == Part::Bag);
        if is_in_bag || !matches!(frame.key.part, Part::Side | Part::Bag) {
            self.properties.truncate(frame.properties);
        }
        self.note_property(frame.key, frame.start..end);
        if let Some(outer) = self.frames.last_mut() {
            outer.rereads = outer.rereads.max(frame.rereads);
            if matches!(frame.key.part, Part::Value | Part::Data | Part::Bag) {
                self.held.push((frame.key.part, json));
            }
        }
    }

    /// Gathers the members that their siblings show to be secret, and says whether there were any.
    fn judge_members(&mut self, frame: &Frame<'a>) -> bool {
        let is_secure = ["securestring", "secureobject"].iter().any(|kind| frame.kind.eq_ignore_ascii_case(kind));
        let (mut any, mut has_bag) = (false, false);
        for at in frame.held..self.held.len() {
            let (part, json) = self.held[at];
            match part {
                Part::Value if frame.is_sensitive || is_secure => {
                    self.gatherer.json(json, frame.key.class, Ground::Marked)
                }
                Part::Value => match self.key(frame.name).class {
                    class if class.may_hide() => self.gatherer.json(json, class, Ground::Key),
                    _ => continue,
                },
                Part::Data if frame.kind == "Secret" => self.gatherer.json(json, KeyClass::Plain, Ground::Marked),
                Part::Bag if !std::mem::replace(&mut has_bag, true) && self.judge_properties(frame) => {}
                _ => continue,
            }
            any = true;
        }
        any
    }

    /// Gathers the properties that the resource's type, or a mark on its other side, shows to be secret.
    fn judge_properties(&mut self, frame: &Frame<'a>) -> bool {
        let facts = || ((self.secret_outputs)(frame.kind), is_secret_type(frame.kind));
        let (listed, is_secret_type) = self.kinds.entry(frame.kind).or_insert_with(facts);
        let marked = self.marked.get(frame.marked..).unwrap_or_default();
        if listed.is_empty() && marked.is_empty() && !*is_secret_type {
            return false;
        }
        for (key, json) in self.properties.get(frame.properties..).unwrap_or_default() {
            if marked.contains(key) || listed.iter().any(|name| name == key) || *is_secret_type && is_content(key) {
                self.gatherer.json(self.text.get(json.clone()).unwrap_or_default(), KeyClass::of(key), Ground::Marked);
            }
        }
        true
    }
}

#[inline(always)]
fn is_flag(word: &str) -> bool {
    matches!(word.as_bytes(), [b'-', b'-', ..] | [b'-', _])
}

/// Adds the line around `word`, joined to the run before it when little lies between them.
fn add_line(runs: &mut Vec<Range<usize>>, text: &str, word: Range<usize>) {
    const NEAR: usize = 200;
    let done = runs.last().map_or(0, |run| run.end);
    if word.start < done {
        return;
    }
    let bytes = text.as_bytes();
    let start = memchr::memrchr(b'\n', &bytes[done..word.start]).map_or(done, |at| done + at + 1);
    let end = memchr::memchr(b'\n', &bytes[word.start..]).map_or(text.len(), |at| word.start + at);
    match runs.last_mut() {
        Some(run) if start - run.end < NEAR => run.end = end,
        _ => runs.push(start..end),
    }
}
