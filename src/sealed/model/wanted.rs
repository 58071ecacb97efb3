//! Rules out the resources that cannot hold any of some texts, without parsing their properties.
//! Parsing those of every entry would take a tenth of the whole diagnosis, and more memory than the files.

use foldhash::HashSet;

use super::Bag;

/// Case plays no part.
#[derive(Default)]
pub(crate) struct WantedTexts {
    sketches: HashSet<u32>,
    /// One of them cannot be told from the JSON, so any resource may have it.
    has_unsketched: bool,
}

impl WantedTexts {
    pub(crate) fn add(&mut self, text: &str) {
        if is_never_escaped(text) && !text.is_empty() {
            self.sketches.insert(sketch(text.as_bytes()));
        } else {
            self.add_anything();
        }
    }

    pub(crate) fn add_anything(&mut self) {
        self.has_unsketched = true;
    }

    pub(crate) fn may_include(&self, text: &[u8]) -> bool {
        self.has_unsketched || self.sketches.contains(&sketch(text))
    }

    pub(crate) fn may_be_in(&self, bag: &Bag) -> bool {
        let Some(json) = bag.json().map(str::as_bytes) else { return true };
        if self.has_unsketched {
            return true;
        }
        let mut start = 0;
        for at in memchr::memchr2_iter(b'"', b'\\', json) {
            if json[at] == b'\\' {
                let escapes_slash = json.get(at + 1) == Some(&b'/');
                if escapes_slash {
                    return true;
                }
                continue;
            }
            let between_quotes = &json[start..at];
            let is_between_strings = matches!(between_quotes, [b':', b' '] | [b',', b'\n', ..]);
            if !is_between_strings && self.may_include(between_quotes) {
                return true;
            }
            start = at + 1;
        }
        false
    }
}

/// Whether every writer of JSON spells this text as it is, but for the few that escape a slash.
fn is_never_escaped(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\<>&'+=`".contains(&byte))
}

/// A cheap hash of the length and the end of a text, equal for texts that are equal but for case.
fn sketch(text: &[u8]) -> u32 {
    const TAIL_LENGTH: usize = 20;
    const MULTIPLIER: u32 = 31;
    const LOWER_CASE_BIT: u8 = b'a' - b'A';
    let mut sum = text.len() as u32;
    for byte in &text[text.len().saturating_sub(TAIL_LENGTH)..] {
        sum = sum.wrapping_mul(MULTIPLIER).wrapping_add(u32::from(byte | LOWER_CASE_BIT));
    }
    sum
}
