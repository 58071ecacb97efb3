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

impl NameIndex {
    fn add_file(&mut self, text: &str) {
        let mut namings: Recent<&str, Naming> = Recent::new(REMEMBERED);
        // Types, providers and parents recur on most resources.
        let mut added_names: Recent<&str, ()> = Recent::new(REMEMBERED);
        let mut prose = ProseLines::default();
        // The items of a list stand under the last key, and a `value` under the `name` before it.
        let (mut key, mut name) = ("", "");
        for (token, range) in JsonTokens::new(text) {
            match token {
                JsonToken::Key(next) => key = if next == "value" { name } else { next },
                JsonToken::Text { raw, .. } => {
                    if key == "name" {
                        name = raw;
                    }
                    match namings.get(key, || Naming::of(key)) {
                        Naming::Name => added_names.get(raw, || self.add(Naming::Name, raw)),
                        other => self.add(other, raw),
                    }
                }
                JsonToken::Close => (key, name) = ("", ""),
                JsonToken::Prose => {
                    key = "";
                    prose.add_line_at(text, range.start);
                }
                JsonToken::Open | JsonToken::Literal(_) => {}
            }
        }
        for line in prose.runs.into_iter().flat_map(|run| text[run].lines()) {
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
