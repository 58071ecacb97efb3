//! The words that providers build their names from. `tools/catalog/vocabulary.py` describes the text.

use std::sync::LazyLock;

use foldhash::HashSet;

/// Words of the engines themselves, and of providers that are not bundled.
const MORE_WORDS: &str = "keepers pem openssh pkcs rsa ecdsa stdout stderr interpreter nat urn tls index";
/// Maps in those, and in every provider.
const MORE_MAPS: &str = "tags tagsall labels annotations triggers triggersreplace input output inputs outputs keepers \
    variables environment env values data stringdata vars args headers";

/// Pairs of a package and one of its maps, and of `""` and a word.
static ENTRIES: LazyLock<HashSet<(&str, &str)>> = LazyLock::new(|| {
    let mut lines = include_str!("../../../data/generated/vocabulary.txt").lines();
    let words = lines.next().unwrap_or_default().split(' ').chain(MORE_WORDS.split(' '));
    let mut entries: HashSet<_> = words.map(|word| ("", word)).collect();
    for (package, maps) in lines.filter_map(|line| line.split_once(' ')) {
        entries.insert((package, ""));
        entries.extend(maps.split(' ').flat_map(|map| [(package, map), ("*", map)]));
    }
    entries
});

fn has(package: &str, entry: &str) -> bool {
    let entries: &HashSet<(&str, &str)> = &ENTRIES;
    entries.contains(&(package, entry))
}

/// Whether some provider has this word, given in lower case, in the name of a property or type.
pub(crate) fn is_provider_word(word: &str) -> bool {
    has("", word)
}

/// Whether the user chooses the keys of this property. For a package that is not bundled, any package's answer counts.
pub(crate) fn has_free_keys(package: &str, property: &str) -> bool {
    let folded = property.replace('_', "").to_ascii_lowercase();
    let package = if !package.is_empty() && has(package, "") { package } else { "*" };
    has(package, &folded) || MORE_MAPS.split(' ').any(|map| map == folded)
}
