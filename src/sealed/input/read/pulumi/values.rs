//! Pulumi's spellings of secrets, unknowns, assets and references.

use crate::sealed::model::pulumi::UNKNOWN;
use crate::sealed::model::{FileText, Secret, Value};

/// The key that marks an object as special. Its value says in which way.
const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
const SECRET: &str = "1b47061264138c4ac30d75fd1eb44270";
const ASSET: &str = "c44067f5952c0a294b673a41bacd8c17";
const ARCHIVE: &str = "0def7320c3a5731c473e5ecbe6d01bc7";
const REFERENCE: &str = "5cf8f73096256a8f31e491e813e4eb8e";
const BYTES: &str = "803fd3297a5875dc03ca845dda5d2a98";
const MASK: &str = "[secret]";

/// The plugin protocol has one for each type, and they leak into some files.
const UNKNOWNS: [&str; 7] = [
    UNKNOWN,
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
    "030794c1-ac77-496b-92df-f27374a8bd58",
    "e48ece36-62e2-4504-bad9-02848725956a",
];

/// What cannot be parsed, such as a number out of range, is unknown: it then equals nothing.
pub(super) fn parse(json: &FileText) -> Value {
    Value::from_json_with(json, special).unwrap_or(Value::Unknown)
}

fn special(value: Value) -> Value {
    match &value {
        Value::Text(text) if *text == MASK => Value::Secret(Secret::masked()),
        Value::Text(text) if UNKNOWNS.contains(&text.as_str()) => Value::Unknown,
        Value::Map(_) => signed(&value).unwrap_or(value),
        _ => value,
    }
}

fn signed(value: &Value) -> Option<Value> {
    let text = |key| value.get(key).and_then(Value::as_text).cloned();
    Some(match text(SIGNATURE)?.as_str() {
        SECRET => {
            let secret = text("plaintext").map(Secret::clear).or_else(|| text("ciphertext").map(Secret::encrypted));
            Value::Secret(secret.unwrap_or_else(Secret::masked))
        }
        ASSET | ARCHIVE => Value::Asset(text("hash").filter(|hash| !hash.is_empty())),
        REFERENCE => match value.get("id").map(|id| id.get("V").unwrap_or(id)) {
            None => Value::Text(text("urn")?),
            Some(id) if id.is_empty() => Value::Unknown,
            Some(id) => id.clone(),
        },
        // As a preview document spells it, so that the two compare equal.
        BYTES => Value::Text(["b\"", &text("value")?, "\""].concat().into()),
        _ => return None,
    })
}
