//! Looks for the names of entries in a provider's error message.

use crate::sealed::analysis::naming::name_paths;
use crate::sealed::analysis::values::scalar;
use crate::sealed::model::Resource;

const PUNCTUATION: &str = "\"'`()[]{},;:=";

/// The words of a message that could be a name, in lower case. A path counts whole, and by its last segment.
pub(super) struct ErrorWords(Vec<String>);

impl ErrorWords {
    pub(super) fn of(message: &str) -> Self {
        let mut words = Vec::new();
        for piece in message.split_whitespace().filter(|piece| !piece.contains("urn:pulumi:")) {
            for word in piece.split(|letter| PUNCTUATION.contains(letter)) {
                words.push(normalized(word));
                if let Some((_, last_segment)) = word.rsplit_once('/') {
                    words.push(normalized(last_segment));
                }
            }
        }
        words.retain(|word| !word.is_empty());
        Self(words)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }

    pub(super) fn speak_of_update(&self) -> bool {
        self.have_stem("updat") && !self.have_stem("creat")
    }

    /// Errors quote the main name, but not always the other parts of it. A record's type is the one that matters.
    pub(super) fn quote_name_of(&self, entry: &Resource) -> bool {
        let quotes_record_type = self.iter().any(|word| word == "type") || self.have_stem("entity.rrset");
        match name_words(entry).as_slice() {
            [] => false,
            [main, record_type, ..] if quotes_record_type => self.0.contains(main) && self.0.contains(record_type),
            [main, ..] => self.0.contains(main),
        }
    }

    fn have_stem(&self, stem: &str) -> bool {
        self.iter().any(|word| word.starts_with(stem))
    }
}

/// The parts of an entry's name that are set, spelled as [`ErrorWords`] would have them.
pub(super) fn name_words(entry: &Resource) -> Vec<String> {
    let values = name_paths(entry).into_iter().filter_map(|path| entry.inputs.lookup(&path).and_then(scalar));
    values.map(|value| normalized(&value)).filter(|word| !word.is_empty()).collect()
}

fn normalized(word: &str) -> String {
    word.trim_end_matches('.').to_lowercase()
}
