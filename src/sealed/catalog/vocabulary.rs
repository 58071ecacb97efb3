//! The words that providers build their names from. `tools/catalog/vocabulary.py` describes the text.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

/// Words of the engines themselves, and of providers that are not bundled.
#[rustfmt::skip]
const MORE_WORDS: &[&str] = &[
    "keepers", "pem", "openssh", "pkcs", "rsa", "ecdsa", "stdout", "stderr", "interpreter", "nat", "urn", "tls",
    "index",
];
/// Maps in those, and in every provider.
#[rustfmt::skip]
const MORE_MAPS: &[&str] = &[
    "tags", "tagsall", "labels", "annotations", "triggers", "triggersreplace", "input", "output", "inputs", "outputs",
    "keepers", "variables", "environment", "env", "values", "data", "stringdata", "vars", "args", "headers",
];

static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::parse(include_str!("../../../data/generated/vocabulary.txt")));

#[derive(Default)]
struct Vocabulary {
    words: HashSet<&'static str>,
    /// The properties that are maps, in lower case and without underscores.
    maps_by_package: HashMap<&'static str, HashSet<&'static str>>,
    maps_of_any_package: HashSet<&'static str>,
}

impl Vocabulary {
    fn parse(text: &'static str) -> Self {
        let mut vocabulary = Self::default();
        let mut lines = text.lines();
        vocabulary.words.extend(lines.next().unwrap_or_default().split(' '));
        vocabulary.words.extend(MORE_WORDS);
        for (package, maps) in lines.filter_map(|line| line.split_once(' ')) {
            vocabulary.maps_by_package.entry(package).or_default().extend(maps.split(' '));
            vocabulary.maps_of_any_package.extend(maps.split(' '));
        }
        vocabulary
    }
}

/// Whether some provider has this word, given in lower case, in the name of a property or type.
pub(crate) fn is_provider_word(word: &str) -> bool {
    VOCABULARY.words.contains(word)
}

/// Whether the user chooses the keys of this property. For a package that is not bundled, any package's answer counts.
pub(crate) fn has_free_keys(package: &str, property: &str) -> bool {
    let folded = property.replace('_', "").to_ascii_lowercase();
    let maps = VOCABULARY.maps_by_package.get(package).unwrap_or(&VOCABULARY.maps_of_any_package);
    maps.contains(folded.as_str()) || MORE_MAPS.contains(&folded.as_str())
}
