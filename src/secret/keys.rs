//! Property names that hold credentials.

/// Whether a value under this key is treated as a secret although nothing marks it.
pub(crate) fn is_secret_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["password", "secret", "token", "privatekey", "connectionstring"].iter().any(|word| key.ends_with(word))
}
