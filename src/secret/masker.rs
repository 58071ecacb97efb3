//! Gathers the secrets of every file, then hides each copy of them.

use std::ops::Deref;

use super::{FileText, Quote};

/// What stands where a secret was.
pub(crate) const MASK: &str = "[secret]";

/// Collects secrets while the files are read.
#[derive(Default)]
pub(crate) struct Gatherer {
    found: Vec<FileText>,
}

impl Gatherer {
    /// Records a string that is known to be secret.
    pub(crate) fn add(&mut self, secret: FileText) {
        self.found.push(secret);
    }

    pub(crate) fn finish(self) -> Masker {
        Masker { secrets: self.found }
    }
}

#[derive(Default)]
pub(crate) struct Masker {
    secrets: Vec<FileText>,
}

impl Masker {
    pub(crate) fn show(&self, quote: &Quote) -> Shown {
        let spread = self.secrets.iter().filter(|secret| secret.len() >= 6);
        Shown(spread.fold(quote.text.to_string(), |text, secret| text.replace(secret.as_str(), MASK)))
    }
}

/// Text from a file with its secrets hidden. Clip or compare it only after masking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shown(String);

impl Deref for Shown {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Shown> for String {
    fn from(shown: Shown) -> Self {
        shown.0
    }
}
