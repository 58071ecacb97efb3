//! What a reply says when its names are a bundle's stand-ins. `translate` finds these words again.

use super::Shell;
use super::rich::{Rich, code, words};

pub const ID_PREFIX: &str = "bundle-";
pub const ID_DIGITS: usize = 12;
/// In place of the id, which the bundles of the first release lack.
pub const NO_ID: &str = "bundle-without-id";
pub const FOR_POWERSHELL: &str = "Commands are quoted for PowerShell.";
/// The list of a bundle that keeps every name.
pub const EMPTY_LIST: &str = "# This bundle has no stand-ins, so a reply to it needs no translation.\n";
pub const RESTORED: &str = "The real names have been put back.";

/// Random, and known only to the customer's side.
pub type Salt = [u8; 16];

pub fn note(id: &str, shell: Shell) -> Rich {
    let mut note = [words("This was made from "), code(id), words(". "), advice()].concat();
    if shell == Shell::PowerShell {
        note.extend(words(format!(" {FOR_POWERSHELL}")));
    }
    note
}

/// The part of the note that a translation makes untrue.
pub fn advice() -> Rich {
    [
        words("It has stand-ins in place of real names, so do not run it as it is. To turn them back, run "),
        code("whyreplace translate REPLY --names LIST"),
        words(" with the list that was saved with that bundle, or choose Translate a reply on the page."),
    ]
    .concat()
}

pub fn is_id(text: &str) -> bool {
    ids_in(text) == [text]
}

pub fn ids_in(text: &str) -> Vec<String> {
    let mut ids = Vec::new();
    for (at, _) in text.match_indices(ID_PREFIX) {
        let rest = &text[at + ID_PREFIX.len()..];
        if rest.bytes().take_while(u8::is_ascii_hexdigit).count() == ID_DIGITS {
            ids.push([ID_PREFIX, &rest[..ID_DIGITS]].concat());
        } else if text[at..].starts_with(NO_ID) {
            ids.push(NO_ID.to_owned());
        }
    }
    ids
}
