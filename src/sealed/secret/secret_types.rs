//! Resource types that are named for the secret that they hold.

use super::keys::{KeyClass, listed};

/// Where such a type has its secret, in lower case and without underscores.
const CONTENTS: &[&str] =
    &["value", "result", "data", "datajson", "stringdata", "binarydata", "content", "plaintextvalue"];
/// What is left of `_v1`, `V2` or `SecretVersion` at the end of a type's name once the digits are gone.
const VERSION_ENDINGS: &[&str] = &["_v", "V", "_version", "Version"];

/// Whether this top-level property is the secret that its resource type is named for.
pub(crate) fn is_secret_content(kind: &str, property: &str) -> bool {
    is_content(property) && is_secret_type(kind)
}

/// Whether the name of a resource type, such as `random_password` or `vault:kv/secretV2:SecretV2`, is a secret's.
pub(crate) fn is_secret_type(kind: &str) -> bool {
    let name = kind.rsplit(':').next().unwrap_or(kind);
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let name = VERSION_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    name.ends_with("sensitive_file") || KeyClass::of(name).is_secret()
}

/// Whether a `type` says that the `value` beside it is secret, as those of Azure's and AWS's parameters do.
pub(crate) fn is_secure_kind(kind: &str) -> bool {
    listed(&["securestring", "secureobject", "secret"], kind)
}

pub(super) fn is_content(property: &str) -> bool {
    let letters = property.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    CONTENTS.iter().any(|content| content.bytes().eq(letters.clone()))
}
