//! The text of a bundle.

use serde::Serialize;

use crate::report::rich::printable;

pub(super) fn text(bundle: &impl Serialize) -> String {
    // Strings, numbers and lists always serialise.
    with_visible_characters(&serde_json::to_string_pretty(bundle).unwrap_or_default()) + "\n"
}

/// Escapes what a reader of the JSON would not see, and the spaces that opening a bundle takes for a mail's.
pub(crate) fn with_visible_characters(json: &str) -> String {
    let mut visible = String::with_capacity(json.len());
    for letter in json.chars() {
        if letter.is_ascii() && letter != '\x7f' {
            visible.push(letter);
        } else if crate::sealed::is_mail_space(letter) || printable(&letter.to_string()).starts_with('\\') {
            visible.push_str(&format!("\\u{:04x}", u32::from(letter)));
        } else {
            visible.push(letter);
        }
    }
    visible
}
