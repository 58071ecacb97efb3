//! What the files themselves show to be an id or a name. They are read for it only when a quote raises the question.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::FileText;
use super::json_tokens::{JsonToken, JsonTokens};
use super::prose::ProseLines;
use super::public::is_naming_key;
use super::random::runs;
use super::recent::Recent;
use super::scan::TOKENS_PER_BATCH;

/// Keys whose values are a resource's own address or id.
const IDENTITY_KEYS: &[&str] = &["urn", "address", "module", "id", "arn"];
/// The random provider's results, which it repeats as the id.
const GENERATED_KEYS: &[&str] = &["result", "b64_url", "b64Url"];
/// A shorter result is a suffix for names.
const SHORTEST_GENERATED_SECRET: usize = 16;
/// A shorter run is in some id by chance.
const SHORTEST_NAMED: usize = 4;
const REMEMBERED: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Names {
    texts: Vec<FileText>,
    index: OnceCell<NameIndex>,
}

/// Hashes of runs.
#[derive(Default)]
struct NameIndex {
    named: HashSet<u64>,
    identities: HashSet<u64>,
    generated: HashSet<u64>,
}

impl Names {
    pub(super) fn new(texts: Vec<FileText>) -> Self {
        Self { texts, index: OnceCell::new() }
    }

    /// Whether the run is in the value of a key that holds ids, names or digests.
    pub(super) fn has(&self, run: &str) -> bool {
        let (index, hash) = (self.index(), hash(run));
        let is_named = index.named.contains(&hash) || index.identities.contains(&hash);
        run.len() >= SHORTEST_NAMED && is_named && !index.generated.contains(&hash)
    }

    /// Whether each run of the text is in the address or id of some resource.
    pub(super) fn identifies_resource(&self, text: &str) -> bool {
        let mut runs = runs(text).peekable();
        runs.peek().is_some() && runs.all(|run| self.index().identities.contains(&hash(&text[run])))
    }

    fn index(&self) -> &NameIndex {
        self.index.get_or_init(|| {
            let mut index = NameIndex::default();
            for text in &self.texts {
                index.add_file(text);
            }
            index
        })
    }
}

/// What the value of a key is to the index.
#[derive(Clone, Copy)]
enum Naming {
    Identity,
    Name,
    Generated,
    Nothing,
}

impl Naming {
    fn of(key: &str) -> Self {
        if IDENTITY_KEYS.contains(&key) {
            Self::Identity
        } else if is_naming_key(key) {
            Self::Name
        } else if GENERATED_KEYS.contains(&key) {
            Self::Generated
        } else {
            Self::Nothing
        }
    }
}

/// The way through one file.
struct NameScan<'a> {
    text: &'a str,
    tokens: JsonTokens<'a>,
    prose: ProseLines,
    namings: Recent<&'a str, Naming>,
    /// Types, providers and parents recur on most resources.
    added_names: Recent<&'a str, ()>,
    /// The items of a list stand under the last key.
    key: &'a str,
    /// A `value` stands under the `name` before it.
    name: &'a str,
}

impl NameScan<'_> {
    /// Says whether more is left. In batches, since a browser switches to optimised code only between calls.
    #[inline(never)]
    fn read_batch(&mut self, index: &mut NameIndex) -> bool {
        for _ in 0..TOKENS_PER_BATCH {
            let Some((token, range)) = self.tokens.next() else { return false };
            match token {
                JsonToken::Key(next) => self.key = if matches!(next.as_bytes(), b"value") { self.name } else { next },
                JsonToken::Text { raw, .. } => {
                    if matches!(self.key.as_bytes(), b"name") {
                        self.name = raw;
                    }
                    match self.namings.get(self.key, || Naming::of(self.key)) {
                        Naming::Nothing => {}
                        Naming::Name => self.added_names.get(raw, || index.add(Naming::Name, raw)),
                        other => index.add(other, raw),
                    }
                }
                JsonToken::Close => (self.key, self.name) = ("", ""),
                JsonToken::Prose => {
                    self.key = "";
                    self.prose.add_line_at(self.text, range.start);
                }
                JsonToken::Open | JsonToken::Literal(_) => {}
            }
        }
        true
    }
}

impl NameIndex {
    fn add_file(&mut self, text: &str) {
        let mut scan = NameScan {
            text,
            tokens: JsonTokens::new(text),
            prose: ProseLines::default(),
            namings: Recent::new(REMEMBERED),
            added_names: Recent::new(REMEMBERED),
            key: "",
            name: "",
        };
        while scan.read_batch(self) {}
        for line in scan.prose.runs.into_iter().flat_map(|run| text[run].lines()) {
            if let Some((key, value)) = printed_property(line) {
                self.add(Naming::of(key), value);
            }
        }
    }

    fn add(&mut self, naming: Naming, value: &str) {
        let set = match naming {
            Naming::Identity => &mut self.identities,
            Naming::Name => &mut self.named,
            Naming::Generated if value.len() >= SHORTEST_GENERATED_SECRET => &mut self.generated,
            Naming::Generated | Naming::Nothing => return,
        };
        // An id can be a URL, whose query is no part of what it names.
        let value = value.split('?').next().unwrap_or(value);
        set.extend(runs(value).map(|run| hash(&value[run])));
    }
}

/// `~ key = "old" -> "new"`, `key: "old" => "new"` or `[id=value]`.
fn printed_property(line: &str) -> Option<(&str, &str)> {
    if let Some((_, id)) = line.split_once("[id=") {
        return Some(("id", id.split(']').next()?));
    }
    let (key, value) = line.split_once([':', '='])?;
    let key = key.trim_matches([' ', '+', '-', '~', '"']);
    let is_one_value = value.trim_start().starts_with('"') || !value.trim().contains(' ');
    if is_one_value && !key.contains(' ') { Some((key, value)) } else { None }
}

fn hash(run: &str) -> u64 {
    FixedState::default().hash_one(run)
}
