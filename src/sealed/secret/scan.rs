//! The one pass over a file that finds its secrets. It builds no tree, and reads broken JSON and plain text too.
//!
//! What runs for every token is `#[inline(always)]`, here and in the modules that this one calls.

use std::ops::{ControlFlow, Range};

use super::FileText;
use super::api_tokens;
use super::base64::{base64_text, whole_base64_text};
use super::containers::Containers;
use super::escapes::unescape;
use super::gatherer::{Gatherer, Ground};
use super::json_tokens::{JsonToken, JsonTokens};
use super::key_role::{JsonKey, KeyRole};
use super::keys::KeyClass;
use super::names::{NameNotes, Names, Naming};
use super::prose::ProseLines;
use super::reach::Reach;
use super::recent::Recent;

/// What Pulumi writes in place of a secret.
const ENGINE_MASK: &[u8] = b"[secret]";
const TOKENS_PER_BATCH: usize = 4096;
/// The caches grow with the text, since most texts are short strings with JSON in them.
const BYTES_PER_CACHE_SLOT: usize = 256;
const MOST_CACHE_SLOTS: usize = 1 << 13;

/// The top-level properties that a resource type keeps secret.
pub(crate) type SecretOutputs<'a> = &'a mut dyn FnMut(&str) -> Vec<String>;

/// For JSON inside a string, which holds no resources.
pub(super) fn no_secret_outputs(_kind: &str) -> Vec<String> {
    Vec::new()
}

impl Gatherer {
    /// Gathers the secrets of a whole file, and what it shows to be ids and names.
    pub(crate) fn scan_file(&mut self, file: &FileText, secret_outputs: SecretOutputs<'_>) {
        let names = std::mem::take(&mut self.names);
        let (prose, names) = self.scan_json(file, Some(names), secret_outputs);
        self.names = names.unwrap_or_default();
        for run in prose.runs {
            self.add_shapes(&file[run.clone()]);
            self.names.add_printed(&file[run]);
        }
    }

    /// Gathers the secrets of the JSON in a string. Nothing in there is taken for a name.
    pub(super) fn scan_inner(&mut self, text: &str) {
        for run in self.scan_json(text, None, &mut no_secret_outputs).0.runs {
            self.add_shapes(&text[run]);
        }
    }

    /// Gathers the secrets of what is JSON, and returns the rest.
    pub(super) fn scan_json(
        &mut self,
        text: &str,
        names: Option<Names>,
        secret_outputs: SecretOutputs<'_>,
    ) -> (ProseLines, Option<Names>) {
        let cache_slots = (text.len() / BYTES_PER_CACHE_SLOT).min(MOST_CACHE_SLOTS);
        let scan = Scan {
            text,
            gatherer: self,
            containers: Containers::new(text, secret_outputs),
            prose: ProseLines::default(),
            names: NameNotes { names, naming: None },
            keys: Recent::new(cache_slots),
            searched: Recent::new(cache_slots),
        };
        scan.run()
    }
}

struct Scan<'a, 'g, 'o> {
    text: &'a str,
    gatherer: &'g mut Gatherer,
    containers: Containers<'a, 'o>,
    prose: ProseLines,
    names: NameNotes,
    keys: Recent<&'a str, (KeyClass, KeyRole, Option<Naming>)>,
    searched: Recent<&'a str, ()>,
}

impl<'a> Scan<'a, '_, '_> {
    fn run(mut self) -> (ProseLines, Option<Names>) {
        let mut tokens = JsonTokens::new(self.text);
        let mut key = JsonKey::NONE;
        while let ControlFlow::Continue(pending) = self.read_batch(&mut tokens, key) {
            key = pending;
        }
        self.containers.close_all(self.gatherer);
        (self.prose, self.names.names)
    }

    /// Continues with the key that awaits its value. A browser switches to optimised code only between calls, so one
    /// loop over the whole file would run at a third of the speed.
    #[inline(never)]
    fn read_batch(&mut self, tokens: &mut JsonTokens<'a>, mut key: JsonKey<'a>) -> ControlFlow<(), JsonKey<'a>> {
        for _ in 0..TOKENS_PER_BATCH {
            let Some((token, range)) = tokens.next() else { return ControlFlow::Break(()) };
            match token {
                JsonToken::Key(text) => {
                    key = self.classify(text);
                    self.names.naming = self.naming_under(key);
                    continue;
                }
                // In a list of arguments, a flag is the key of the next.
                JsonToken::Text { raw, is_phrase: false } if key.text.is_empty() && is_flag(raw) => {
                    key = self.classify(raw);
                    continue;
                }
                JsonToken::Text { raw, is_phrase } => self.read_string(key, raw, is_phrase, range),
                JsonToken::Literal(word) => self.read_literal(key, word, range),
                JsonToken::Open => match self.containers.pass_copy(key, range.start) {
                    Some(end) => {
                        self.names.naming = None;
                        tokens.skip_to(end);
                    }
                    None => self.containers.open(key, range.start),
                },
                JsonToken::Close => {
                    self.names.naming = None;
                    self.containers.close(range.end, self.gatherer);
                }
                JsonToken::Prose => {
                    self.names.naming = None;
                    self.containers.note_irregularity();
                    self.prose.add_line_at(self.text, range.start);
                }
            }
            key = JsonKey::NONE;
        }
        ControlFlow::Continue(key)
    }

    #[inline(always)]
    fn classify(&mut self, text: &'a str) -> JsonKey<'a> {
        let (class, role, naming) = self.keys.get(text, || (KeyClass::of(text), KeyRole::of(text), Naming::of(text)));
        JsonKey { text, class, role, naming }
    }

    /// A value stands under the name before it.
    #[inline(always)]
    fn naming_under(&mut self, key: JsonKey<'a>) -> Option<Naming> {
        if !matches!(key.text.as_bytes(), b"value") {
            return key.naming;
        }
        let name = self.containers.innermost()?.name;
        self.classify(name).naming
    }

    #[inline(always)]
    fn read_string(&mut self, key: JsonKey<'a>, raw: &'a str, is_phrase: bool, range: Range<usize>) {
        self.containers.note_member(key, range.clone());
        self.names.note(raw);
        match (key.role, self.containers.innermost()) {
            (KeyRole::Address, _) if !is_phrase => return,
            (KeyRole::Plaintext, _) => return self.read_plaintext(&unescape(raw)),
            (KeyRole::Ciphertext, _) => return self.read_ciphertext(&unescape(raw)),
            (KeyRole::Flag, _) => self.gatherer.add_argument(key.text, &unescape(raw)),
            (KeyRole::Name, Some(container)) => container.name = raw,
            (KeyRole::Type, Some(container)) => container.kind = raw,
            (KeyRole::Value, _) => self.containers.hold(KeyRole::Value, range),
            _ => {}
        }
        if key.class.may_hide() {
            self.gatherer.add_unmarked(key.class, &unescape(raw));
        }
        if is_phrase || is_encoded_text(raw) {
            self.searched.get(raw, || self.gatherer.search(&unescape(raw)));
        }
        if let Some(token) = api_tokens::at_start(raw) {
            self.gatherer.spread(&raw[token], Reach::Everywhere);
        } else if matches!(raw.as_bytes(), ENGINE_MASK) {
            self.containers.mark_member(key);
        }
    }

    #[inline(always)]
    fn read_literal(&mut self, key: JsonKey<'a>, word: &str, range: Range<usize>) {
        self.containers.note_member(key, range);
        if key.role == KeyRole::Sensitive
            && let Some(container) = self.containers.innermost()
        {
            container.is_sensitive = word == "true";
        } else if key.class == KeyClass::Credential {
            self.gatherer.add_unmarked(key.class, word);
        }
    }

    fn read_ciphertext(&mut self, ciphertext: &str) {
        self.gatherer.add_ciphertext(ciphertext);
        // The `b64` secrets provider does not encrypt.
        self.read_plaintext(&whole_base64_text(ciphertext).unwrap_or_default());
    }

    /// The content of one of Pulumi's secret values.
    fn read_plaintext(&mut self, json: &str) {
        self.containers.mark_innermost();
        let key = self.containers.innermost().map_or(JsonKey::NONE, |wrapper| wrapper.key);
        self.gatherer.one_layer_down(|gatherer| {
            gatherer.scan_inner(json);
            if key.is_copy_of_inputs() {
                return;
            }
            if json.trim_start().starts_with(['"', '{', '[']) {
                gatherer.add_json(json, key.class, Ground::Marked);
            } else {
                gatherer.add_marked(key.class, json);
            }
        });
    }
}

#[inline(always)]
fn is_flag(word: &str) -> bool {
    matches!(word.as_bytes(), [b'-', b'-', ..] | [b'-', _])
}

/// Whether it is padded base64 that opens with text, and long enough to have a secret inside.
#[inline(always)]
fn is_encoded_text(raw: &str) -> bool {
    const SHORTEST: usize = 16;
    raw.len() >= SHORTEST && raw.len().is_multiple_of(4) && base64_text(raw.as_bytes()).is_some()
}
