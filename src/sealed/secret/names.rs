//! What the files themselves show to be an id or a name. The scan notes the runs of such values.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::public::is_naming_key;
use super::random::runs;
use super::recent;

/// Keys whose values are a resource's own address or id.
const IDENTITY_KEYS: &[&str] = &["urn", "address", "module", "id", "arn"];
/// The random provider's results, which it repeats as the id.
const GENERATED_KEYS: &[&str] = &["result", "b64_url", "b64Url"];
/// A shorter result is a suffix for names.
const SHORTEST_GENERATED_SECRET: usize = 16;
/// A shorter run is in some id by chance.
const SHORTEST_NAMED: usize = 4;

/// What the value of a key is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Identity,
    Name,
    Generated,
}

impl Naming {
    pub(super) fn of(key: &str) -> Option<Self> {
        if IDENTITY_KEYS.contains(&key) {
            Some(Self::Identity)
        } else if is_naming_key(key) {
            Some(Self::Name)
        } else {
            GENERATED_KEYS.contains(&key).then_some(Self::Generated)
        }
    }
}

#[derive(Default)]
pub(super) struct Names {
    identities: Values,
    named: Values,
    generated: Values,
}

#[derive(Default)]
struct Values {
    /// An id is on both sides of its resource, and in each that uses it.
    hashes_of_values: HashSet<u64>,
    hashes_of_runs: HashSet<u64>,
    /// URNs, ARNs and ids take turns, so each is held against the last that began as it does.
    last_by_initial: [String; 32],
}

impl Names {
    pub(super) fn add(&mut self, naming: Naming, value: &str) {
        match naming {
            Naming::Identity => self.identities.add(value),
            Naming::Name => self.named.add(value),
            Naming::Generated if value.len() >= SHORTEST_GENERATED_SECRET => self.generated.add(value),
            Naming::Generated => {}
        }
    }

    /// Adds the properties that an engine printed.
    pub(super) fn add_printed(&mut self, prose: &str) {
        for (key, value) in prose.lines().filter_map(printed_property) {
            if let Some(naming) = Naming::of(key) {
                self.add(naming, value);
            }
        }
    }

    /// Whether the run is in the value of a key that holds ids, names or digests.
    pub(super) fn has(&self, run: &str) -> bool {
        run.len() >= SHORTEST_NAMED && (self.identities.have(run) || self.named.have(run)) && !self.generated.have(run)
    }

    /// Whether each run of the text is in the address or id of some resource.
    pub(super) fn identifies_resource(&self, text: &str) -> bool {
        let mut runs = runs(text).peekable();
        runs.peek().is_some() && runs.all(|run| self.identities.have(&text[run]))
    }
}

impl Values {
    fn add(&mut self, value: &str) {
        if !self.hashes_of_values.insert(recent::hash(value.as_bytes())) {
            return;
        }
        // An id can be a URL, whose query is no part of what it names.
        let value = &value[..memchr::memchr(b'?', value.as_bytes()).unwrap_or(value.len())];
        let initial = value.bytes().next().map_or(0, usize::from) % self.last_by_initial.len();
        let last = &mut self.last_by_initial[initial];
        let own = without_shared_start(value, last);
        for run in runs(own) {
            self.hashes_of_runs.insert(hash(&own[run]));
        }
        value.clone_into(last);
    }

    fn have(&self, run: &str) -> bool {
        self.hashes_of_runs.contains(&hash(run))
    }
}

/// Most of a URN is that of its neighbour. No run goes on across a colon.
fn without_shared_start<'a>(value: &'a str, previous: &str) -> &'a str {
    const STEP: usize = 8;
    let steps = value.as_bytes().as_chunks::<STEP>().0.iter().zip(previous.as_bytes().as_chunks::<STEP>().0);
    let shared =
        STEP * steps.take_while(|(own, other)| u64::from_le_bytes(**own) == u64::from_le_bytes(**other)).count();
    &value[value.as_bytes()[..shared].iter().rposition(|&byte| byte == b':').unwrap_or(0)..]
}

/// Follows the scan through the JSON of one file.
pub(super) struct NameNotes {
    /// `None` for JSON inside a string, where nothing is taken for a name.
    pub(super) names: Option<Names>,
    /// Of the last key, under which the items of a list stand too.
    pub(super) naming: Option<Naming>,
}

impl NameNotes {
    #[inline(always)]
    pub(super) fn note(&mut self, value: &str) {
        if let Some(naming) = self.naming
            && let Some(names) = &mut self.names
        {
            names.add(naming, value);
        }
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
