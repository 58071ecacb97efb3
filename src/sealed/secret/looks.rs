//! What a value looks like, whatever its key.

use super::english;
use super::keys::listed;

const REFERENCE_STARTS: &[&str] = &[
    "arn:",
    "urn:pulumi:",
    "/subscriptions/",
    "projects/",
    "alias/",
    "{{resolve:",
    "@Microsoft.KeyVault(",
    "[parameters(",
    "[variables(",
];
#[rustfmt::skip]
const STAND_INS: &[&str] = &[
    "true", "false", "null", "nil", "none", "undefined", "unknown", "[secret]", "[unknown]", "[redacted]", "redacted",
    "sensitive", "string", "number", "object", "dynamic", "output<string>", "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
];
/// Default passwords and settings that are also part of types and names, where a hole would give them away.
#[rustfmt::skip]
const VOCABULARY: &[&str] = &[
    "postgres", "postgresql", "mariadb", "mongodb", "oracle", "rabbitmq", "elastic", "grafana", "keycloak", "airflow",
    "jenkins", "wordpress", "ubuntu", "docker", "password", "secret", "secrets", "default", "example", "database",
    "administrator", "master", "required", "optional", "enabled", "disabled", "system", "public", "private",
];
const COMPASS: &[&str] = &["north", "south", "east", "west", "central"];
const LONGEST_WORD: usize = 12;
/// Text that changes its kind of character more often than this is not made of words.
const LETTERS_PER_WORD: usize = 5;

/// Points at a secret and is none: an ARN, a vault address, a template's variable.
pub(super) fn is_reference(text: &str) -> bool {
    let is_vault_address = text.starts_with("https://") && text.contains(".vault.azure.net/") && !text.contains('?');
    is_vault_address
        || REFERENCE_STARTS.iter().any(|start| text.starts_with(start))
        || between("${", text, "}").is_some()
        || between("{{", text, "}}").is_some()
}

/// What engines and people write in place of a value: `***`, `null`, `<your password>`.
pub(super) fn is_stand_in(text: &str) -> bool {
    let is_blanked = text.bytes().all(|byte| matches!(byte, b'*' | b'.'));
    let note = between("<", text, ">").or_else(|| between("(", text, ")"));
    is_blanked || listed(STAND_INS, text) || note.is_some_and(|note| is_made_of(note, u8::is_ascii_alphabetic, b" -_"))
}

/// A value itself, as opposed to something written in its place.
pub(super) fn is_literal(text: &str) -> bool {
    !is_stand_in(text) && !is_reference(text)
}

pub(super) fn is_vocabulary(text: &str) -> bool {
    listed(VOCABULARY, text)
}

/// One word or number, which may turn up inside others by chance.
pub(super) fn is_plain_word(text: &str) -> bool {
    let is_word = match text.as_bytes() {
        [first, rest @ ..] => first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase),
        [] => false,
    };
    text.len() <= LONGEST_WORD && (is_word || is_digits(text))
}

/// Generated, to judge by how often it switches between digits, capitals and small letters.
pub(super) fn is_random(text: &str) -> bool {
    const SHORTEST: usize = 16;
    /// A longer text needs no more switches than one of this length.
    const LONG: usize = 100;
    if text.len() < SHORTEST || has_file_extension(text) || text.contains(' ') {
        return false;
    }
    let switches = text.as_bytes().windows(2).filter(|pair| is_switch(pair[0], pair[1])).count();
    switches * LETTERS_PER_WORD >= text.len().min(LONG)
}

fn is_switch(first: u8, second: u8) -> bool {
    let starts_word = first.is_ascii_uppercase() && second.is_ascii_lowercase();
    let differ =
        first.is_ascii_digit() != second.is_ascii_digit() || first.is_ascii_uppercase() != second.is_ascii_uppercase();
    first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() && differ && !starts_word
}

fn has_file_extension(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, extension)| (2..=4).contains(&extension.len()))
}

/// What stands beside a credential in a block that is marked as a whole.
pub(super) fn is_ordinary(text: &str) -> bool {
    let is_pem_marker = text.starts_with("-----");
    is_pem_marker || is_enum_word(text) || is_region(text) || is_figure(text) || is_reference(text)
}

/// What is ordinary beyond doubt: a provider's own word, a region, an address range, a version, a pointer.
pub(super) fn is_setting(text: &str) -> bool {
    const SHORTEST_TELLING_WORD: usize = 4;
    if is_enum_word(text) {
        let mut words = text.split('_').flat_map(english::syllables);
        return words.all(|word| word.len() < SHORTEST_TELLING_WORD || english::is_known(word));
    }
    is_ordinary(text) && !is_digits(text)
}

/// A word, or a few short ones, as people name a stage or a module.
pub(super) fn is_plain_name(text: &str) -> bool {
    const LONGEST: usize = 16;
    let is_joined =
        text.len() <= LONGEST && text.contains(['-', '_']) && is_made_of(text, u8::is_ascii_lowercase, b"-_");
    is_joined || (is_plain_word(text) && !is_digits(text))
}

fn is_enum_word(text: &str) -> bool {
    const LONGEST_COMPOUND: usize = 20;
    let is_one_word = text.bytes().all(|byte| byte.is_ascii_lowercase());
    let longest = if is_one_word { LONGEST_WORD } else { LONGEST_COMPOUND };
    text.len() <= longest && is_made_of(text, u8::is_ascii_alphabetic, b"_") && has_word_casing(text)
}

fn is_region(text: &str) -> bool {
    const LONGEST: usize = 24;
    text.len() <= LONGEST
        && is_made_of(text, u8::is_ascii_lowercase, b"0123456789-")
        && text.bytes().filter(u8::is_ascii_digit).count() <= 1
        && COMPASS.iter().any(|point| text.contains(point))
}

/// A number, version, address range or time.
pub(super) fn is_figure(text: &str) -> bool {
    const LONGEST: usize = 24;
    text.len() <= LONGEST && is_made_of(text, u8::is_ascii_digit, b"./:-vTZ")
}

/// `Standard_LRS` and `IfNotPresent`, but not `xKqPzRtw`.
fn has_word_casing(text: &str) -> bool {
    let humps = text.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    humps.count() * LETTERS_PER_WORD <= text.len()
}

/// Has more than letters, as a password does and a word of a sentence does not.
pub(super) fn is_unlike_prose(word: &str) -> bool {
    const SHORTEST: usize = 6;
    let word = word.trim_end_matches(['.', ',', ':', ')']);
    if word.len() < SHORTEST || !word.bytes().any(|byte| byte.is_ascii_alphabetic()) {
        return false;
    }
    let has_digit_or_symbol = word.bytes().any(|byte| byte.is_ascii_digit() || b"!#$%^&*+".contains(&byte));
    has_digit_or_symbol || !has_word_casing(word)
}

/// Has capitals, small letters and digits, as generated passwords do and names in a sentence rarely do.
pub(super) fn is_mixed(word: &[u8]) -> bool {
    const SHORTEST: usize = 8;
    word.len() >= SHORTEST
        && word.iter().any(u8::is_ascii_uppercase)
        && word.iter().any(u8::is_ascii_lowercase)
        && word.iter().any(u8::is_ascii_digit)
        && !word.contains(&b':')
}

pub(super) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// An object or list with a string in it, which may be cut off.
pub(super) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && text.contains('"')
}

pub(super) fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether each byte is of the class, or one of the `others`.
pub(super) fn is_made_of(text: &str, class: impl Fn(&u8) -> bool, others: &[u8]) -> bool {
    text.bytes().all(|byte| class(&byte) || others.contains(&byte))
}

/// Where each run of letters and digits starts.
pub(super) fn word_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(|&at| text[at].is_ascii_alphanumeric() && (at == 0 || !text[at - 1].is_ascii_alphanumeric()))
}

fn between<'a>(open: &str, text: &'a str, close: &str) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}
