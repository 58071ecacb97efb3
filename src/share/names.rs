//! The list of names, which stays with the customer, and the id that ties it to a bundle.

use foldhash::HashMap;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::layout::with_visible_characters;
use super::stand_ins::{SEPARATORS, is_stand_in};
use crate::report::rich::printable;
use crate::report::stand_ins::{ID_DIGITS, ID_PREFIX, Salt, ids_in};

const HEADING: &str = "# The real names for the hand-over";
const ADVICE: &str = "# Keep this list to yourself. `whyreplace translate REPLY --names LIST` puts them into a reply.";

/// The salt is never sent, so the id tells nothing about the names, and confirms no guess.
pub(super) fn id(salt: &Salt, legend: &[(String, String)]) -> String {
    let digest = Sha256::new().chain_update(salt).chain_update(rows(legend)).finalize();
    let digits = digest.iter().take(ID_DIGITS / 2).map(|byte| format!("{byte:02x}")).join("");
    format!("{ID_PREFIX}{digits}")
}

pub(super) fn write(id: &str, legend: &[(String, String)]) -> String {
    format!("{HEADING} {id}\n{ADVICE}\n{}", rows(legend))
}

fn rows(legend: &[(String, String)]) -> String {
    legend.iter().map(|(stand_in, real)| format!("{stand_in}\t{}\n", cell(real))).collect()
}

/// As it is, or as a JSON string where a line would not keep it.
fn cell(real: &str) -> String {
    if real == real.trim() && real == printable(real) && !real.starts_with('"') {
        return real.to_owned();
    }
    with_visible_characters(&serde_json::Value::from(real).to_string())
}

pub(crate) struct NameList {
    /// `None` for a list of the first release.
    pub(crate) id: Option<String>,
    /// The real text for each word that is a stand-in.
    pub(crate) words: HashMap<String, String>,
}

impl NameList {
    /// Also reads the lists that the first release saved and printed. `None` when the text is no list.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let heading = text.lines().find(|line| line.contains(HEADING));
        let id = heading.and_then(|line| ids_in(line).pop());
        let mut list = Self { id, words: HashMap::default() };
        let rows = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
        // A word's own row outranks what a longer name suggests.
        let (words, names): (Vec<_>, Vec<_>) = rows.partition(|(stand_in, _)| is_stand_in(stand_in));
        for (stand_in, real) in words.into_iter().chain(names) {
            let real = real.trim_start();
            let unquoted = serde_json::from_str::<String>(real).ok().filter(|_| list.id.is_some());
            for (word, real) in aligned(stand_in, unquoted.as_deref().unwrap_or(real)) {
                list.words.entry(word.to_owned()).or_insert_with(|| real.to_owned());
            }
        }
        if list.words.is_empty() { None } else { Some(list) }
    }
}

/// Each stand-in within a longer one, with its part of the real name.
fn aligned<'a>(stand_in: &'a str, real: &'a str) -> Vec<(&'a str, &'a str)> {
    for separators in [&SEPARATORS[..], &[':'], &['/'], &['_']] {
        let words = stand_in.split(separators).collect_vec();
        let pairs = words.iter().copied().zip(real.splitn(words.len(), separators)).collect_vec();
        if pairs.len() == words.len() && pairs.iter().all(|(word, real)| word == real || is_stand_in(word)) {
            return pairs.into_iter().filter(|(word, _)| is_stand_in(word)).collect();
        }
    }
    Vec::new()
}
