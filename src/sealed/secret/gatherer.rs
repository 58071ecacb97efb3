//! Collects secrets, and decides how far each is spread.

use super::assignments::assignments;
use super::keys::{KeyClass, listed};
use super::patterns::{Patterns, Reach, SHORTEST};
use super::recent::Recent;
use super::spelling::{Folded, unescape, whole_base64_text};
use super::tokens::{Token, Tokens};
use super::{Masker, looks, shapes};

/// How many layers of JSON in a string, or of base64, are opened.
const MAX_LAYERS: usize = 6;
/// Keys that only wrap a value, and so pass on what is known of it.
const WRAPPERS: &str = "value constant_value default defaultValue expression secure";

pub(crate) struct Gatherer {
    patterns: Patterns,
    layer: usize,
    members: Recent<Box<str>, ()>,
}

impl Default for Gatherer {
    fn default() -> Self {
        Self { patterns: Patterns::default(), layer: 0, members: Recent::new(1 << 10) }
    }
}

/// Why a JSON value is taken for a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    Marked,
    /// Only its key says so. Such a key may also name a module or a setting, so little below it counts.
    Key,
}

impl Gatherer {
    /// Records a string that is marked as secret. The key that it stands under tells a subscription id from a password.
    pub(crate) fn add_at(&mut self, key: &str, secret: &str) {
        self.marked(KeyClass::of(key), secret);
    }

    /// Records a string inside an object or block that is marked as a whole. Most such strings are ordinary.
    pub(crate) fn add_member(&mut self, key: &str, text: &str) {
        self.member(KeyClass::of(key), text);
        // Such a map can also go from tokens to their owners.
        if looks::is_random(key) {
            self.credential(key);
        }
    }

    pub(crate) fn finish(self) -> Masker {
        Masker::new(self.patterns.index())
    }

    pub(super) fn marked(&mut self, class: KeyClass, text: &str) {
        match class {
            KeyClass::Scope if !looks::is_unlike_prose(text) || looks::is_ordinary(text) || looks::is_uuid(text) => {}
            KeyClass::Document => self.spread(text, Reach::Values),
            KeyClass::Label | KeyClass::Scope if !looks::is_random(text) => self.spread(text, Reach::Values),
            _ => self.credential(text),
        }
        self.search(text);
    }

    /// A string that nothing marks.
    pub(super) fn keyed(&mut self, class: KeyClass, text: &str) {
        match class {
            _ if !class.hides(text) => {}
            KeyClass::Credential => self.credential(text),
            KeyClass::Ambiguous | KeyClass::Probable if looks::is_random(text) => self.credential(text),
            _ => self.spread(text, Reach::Values),
        }
    }

    /// What follows a short flag, or `--user`, in a list of arguments.
    pub(super) fn argument(&mut self, flag: &str, text: &str) {
        match text.split_once(':').filter(|_| matches!(flag, "-u" | "--user")) {
            Some((_, password)) if looks::is_unlike_prose(password) => self.credential(password),
            None if looks::is_mixed(text.as_bytes()) => self.credential(text),
            _ => {}
        }
    }

    fn member(&mut self, class: KeyClass, text: &str) {
        match class {
            KeyClass::Label | KeyClass::Scope => {}
            _ if class.is_secret() => self.keyed(class, text),
            // Tags that a type marks recur on every resource.
            _ if self.layer == 0 && self.members.repeats(text) || looks::is_ordinary(text) => {}
            _ if looks::is_random(text) => self.credential(text),
            _ => {
                self.spread(text, Reach::Values);
                self.parts(text);
            }
        }
    }

    fn credential(&mut self, text: &str) {
        self.spread(text, if looks::is_plain_word(text.trim()) { Reach::Words } else { Reach::Everywhere });
        self.parts(text);
    }

    /// What a secret is made of can turn up alone: its decoded form, its members, its lines.
    fn parts(&mut self, text: &str) {
        let text = text.trim();
        self.deeper(|this| {
            if let Some(decoded) = whole_base64_text(text) {
                this.credential(&decoded);
            } else if text.starts_with(['{', '[']) && text.contains('"') {
                this.json(text, KeyClass::Plain, Ground::Marked);
            } else if text.contains('\n') {
                text.lines().for_each(|line| this.line(line.trim()));
            }
        });
    }

    fn line(&mut self, line: &str) {
        let mut is_assignment = false;
        assignments(line, &mut |class, value| {
            is_assignment = true;
            self.member(class, &line[value]);
        });
        if !is_assignment && !line.ends_with(':') {
            self.member(KeyClass::Plain, line);
        }
    }

    /// A stack can have tens of thousands, and one is of no use without the key, so only exact copies are looked for.
    pub(super) fn add_ciphertext(&mut self, text: &str) {
        if !looks::is_stand_in(text) {
            self.patterns.add(text.as_bytes(), Reach::Everywhere);
        }
    }

    pub(super) fn spread(&mut self, text: &str, reach: Reach) {
        let text = text.trim();
        if text.len() < SHORTEST || looks::is_stand_in(text) {
            return;
        }
        let reach = if looks::is_vocabulary(text) { Reach::Alone } else { reach };
        self.patterns.add(text.as_bytes(), reach);
        for folded in Folded::windows(text) {
            self.patterns.add(&folded.bytes, reach);
        }
    }

    /// Takes a JSON value, which stands under a key of class `class`, for a secret.
    pub(super) fn json(&mut self, json: &str, class: KeyClass, ground: Ground) {
        // For each open object or list, the class of the key in force; `None` while it is still the secret itself.
        let mut open: Vec<Option<KeyClass>> = Vec::new();
        let mut member = None;
        for (token, _) in Tokens::new(json) {
            let text = match token {
                Token::Open => {
                    open.push(member);
                    continue;
                }
                Token::Close => {
                    open.pop();
                    member = open.last().copied().flatten();
                    continue;
                }
                _ if ground == Ground::Key && open.len() > 2 => continue,
                Token::Key(key) => {
                    let outer = open.last().copied().flatten();
                    member = if listed(WRAPPERS, key) { outer } else { Some(member_class(key)) };
                    continue;
                }
                Token::Text { .. } if matches!(member, Some(KeyClass::Label | KeyClass::Scope)) => continue,
                Token::Text { raw, .. } => unescape(raw),
                Token::Literal(number) => number.into(),
                Token::Prose => continue,
            };
            match (member, ground) {
                (Some(_), _) if class == KeyClass::Document || (ground == Ground::Key && class.is_doubtful()) => {}
                (Some(own), _) => self.member(own, &text),
                (None, Ground::Key) => self.keyed(class, &text),
                (None, Ground::Marked) if open.is_empty() || !looks::is_ordinary(&text) => self.marked(class, &text),
                (None, Ground::Marked) => self.keyed(class, &text),
            }
        }
    }

    /// Looks inside a string for JSON, base64 and the shapes of credentials.
    pub(super) fn search(&mut self, text: &str) {
        if text.len() < SHORTEST {
            return;
        }
        self.deeper(|this| {
            if text.trim_start().starts_with(['{', '[']) && text.contains('"') {
                this.scan(text, &mut |_| Vec::new());
            } else if let Some(decoded) = whole_base64_text(text) {
                this.search(&decoded);
            } else {
                this.shapes(text);
                if text.contains("\":") {
                    this.scan_json(text, &mut |_| Vec::new());
                }
            }
        });
    }

    pub(super) fn shapes(&mut self, text: &str) {
        shapes::find(text, &mut |range| {
            // What follows `secret:` is as likely to be the secret's name.
            let lead_in = text[..range.start].trim_end_matches([' ', ':', '=', '"', '\'', '\\']);
            let key = lead_in.bytes().rev().take(8).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            let is_ambiguous = key.map(|byte| byte.to_ascii_lowercase()).eq("secret".bytes().rev());
            let found = unescape(&text[range]);
            match looks::is_unlike_prose(&found) && !is_ambiguous {
                true => self.credential(&found),
                false => self.keyed(KeyClass::Ambiguous, &found),
            }
        });
    }

    pub(super) fn deeper(&mut self, work: impl FnOnce(&mut Self)) {
        if self.layer < MAX_LAYERS {
            self.layer += 1;
            work(self);
            self.layer -= 1;
        }
    }
}

/// The members of Pulumi's own wrapper are dealt with where the scan meets them.
fn member_class(key: &str) -> KeyClass {
    let is_wrapper = matches!(key, super::scan::SIGNATURE_KEY | "plaintext" | "ciphertext" | "__defaults");
    if is_wrapper { KeyClass::Label } else { KeyClass::of(key) }
}
