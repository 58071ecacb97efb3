//! What a value looks like, whatever its key.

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
const STAND_INS: &str = "true false null nil none undefined unknown [secret] [unknown] [redacted] redacted sensitive \
    string number object dynamic output<string> 04da6b54-80e4-46f7-96ec-b56ff0331ba9";
/// Default passwords and settings that are also part of types and names, where a hole would give them away.
const VOCABULARY: &str = "postgres postgresql mariadb mongodb oracle rabbitmq elastic grafana keycloak airflow \
    jenkins wordpress ubuntu docker password secret secrets default example database administrator master \
    required optional enabled disabled system public private";
const COMPASS: &[&str] = &["north", "south", "east", "west", "central"];

/// Points at a secret and is none: an ARN, a vault address, a template's variable.
pub(super) fn is_reference(text: &str) -> bool {
    let is_variable = |open, close| text.strip_prefix(open).and_then(|rest: &str| rest.strip_suffix(close)).is_some();
    REFERENCE_STARTS.iter().any(|start| text.starts_with(start))
        || (text.starts_with("https://") && text.contains(".vault.azure.net/") && !text.contains('?'))
        || is_variable("${", "}")
        || is_variable("{{", "}}")
}

/// What engines and people write in place of a value.
pub(super) fn is_stand_in(text: &str) -> bool {
    let is_phrase = |inner: &str| inner.bytes().all(|byte| byte.is_ascii_alphabetic() || b" -_".contains(&byte));
    let within = |open, close| text.strip_prefix(open).and_then(|rest: &str| rest.strip_suffix(close));
    text.bytes().all(|byte| b"*.".contains(&byte))
        || (text.len() <= 36 && listed(STAND_INS, text))
        || within('<', '>').or(within('(', ')')).is_some_and(is_phrase)
}

pub(super) fn is_vocabulary(text: &str) -> bool {
    text.len() <= 13 && listed(VOCABULARY, text)
}

/// One word or number, which may turn up inside others by chance.
pub(super) fn is_plain_word(text: &str) -> bool {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    text.len() <= 12 && (is_word || text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Generated, to judge by how often it switches between digits, capitals and small letters.
pub(super) fn is_random(text: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let switches = |pair: &&[u8]| {
        let starts_word = pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
        pair.iter().all(u8::is_ascii_alphanumeric) && class(&pair[0]) != class(&pair[1]) && !starts_word
    };
    let has_extension = text.rsplit_once('.').is_some_and(|(_, ending)| (2..=4).contains(&ending.len()));
    text.len() >= 16
        && !has_extension
        && !text.contains(' ')
        && text.as_bytes().windows(2).filter(switches).count() * 5 >= text.len().min(100)
}

/// What stands beside a credential in a block that is marked as a whole: an enum word, region, number or address.
pub(super) fn is_ordinary(text: &str) -> bool {
    let all = |test: fn(u8) -> bool, extra: &[u8]| text.bytes().all(|byte| test(byte) || extra.contains(&byte));
    let longest = if all(|byte| byte.is_ascii_lowercase(), b"") { 12 } else { 20 };
    let is_enum = text.len() <= longest && all(|byte| byte.is_ascii_alphabetic(), b"_") && has_word_casing(text);
    let is_region = text.len() <= 24
        && all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
        && text.bytes().filter(u8::is_ascii_digit).count() <= 1
        && COMPASS.iter().any(|point| text.contains(point));
    let is_figure = text.len() <= 24 && all(|byte| byte.is_ascii_digit(), b"./:-vTZ");
    is_enum || is_region || is_figure || is_reference(text) || text.starts_with("-----")
}

/// `Standard_LRS` and `IfNotPresent`, but not `xKqPzRtw`.
fn has_word_casing(text: &str) -> bool {
    let humps = text.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    humps.count() * 5 <= text.len()
}

/// Has more than letters, as a password does and a word of a sentence does not.
pub(super) fn is_unlike_prose(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ',', ':', ')']);
    word.len() >= 6
        && word.bytes().any(|byte| byte.is_ascii_alphabetic())
        && (word.bytes().any(|byte| byte.is_ascii_digit() || b"!#$%^&*+".contains(&byte)) || !has_word_casing(word))
}

pub(super) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Has capitals, small letters and digits, as generated passwords do and names in a sentence rarely do.
pub(super) fn is_mixed(word: &[u8]) -> bool {
    let kinds = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    word.len() >= 8 && kinds.iter().all(|kind| word.iter().any(kind)) && !word.contains(&b':')
}
