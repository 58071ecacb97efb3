//! Hides each copy of each secret.

use std::ops::{Deref, Range};

use super::base64::base64_text;
use super::folded::Folded;
use super::looks::word_starts;
use super::patterns::{Patterns, Reach};
use super::{Quote, QuoteKind, looks, shapes};

/// What stands where a secret was.
pub(crate) const MASK: &str = "[secret]";
/// How many layers of base64 are opened.
const MAX_LAYERS: usize = 2;

#[derive(Default)]
pub(crate) struct Masker {
    patterns: Patterns,
}

impl Masker {
    pub(super) fn new(patterns: Patterns) -> Self {
        Self { patterns }
    }

    pub(crate) fn show(&self, quote: &Quote) -> Shown {
        let text = quote.text.as_str();
        let mut holes = self.holes(text, quote.kind, 0);
        holes.sort_by_key(|hole| hole.start);
        let mut shown = String::with_capacity(text.len());
        let mut done = 0;
        for hole in holes {
            // Holes that touch or overlap share one mask.
            let joins_last_hole = !shown.is_empty() && hole.start <= done;
            if !joins_last_hole {
                shown.push_str(text.get(done..text.floor_char_boundary(hole.start)).unwrap_or_default());
                shown.push_str(MASK);
            }
            done = done.max(text.ceil_char_boundary(hole.end));
        }
        shown.push_str(&text[done..]);
        Shown(shown)
    }

    /// The parts of `text` to hide, in no order. `layer` is how many layers of base64 were opened to get it.
    fn holes(&self, text: &str, kind: QuoteKind, layer: usize) -> Vec<Range<usize>> {
        let mut holes = self.copies_of_secrets(text, kind);
        shapes::find(text, &mut |range| {
            if !range.is_empty() {
                holes.push(range);
            }
        });
        if layer < MAX_LAYERS {
            holes.append(&mut self.base64_with_secrets(text, kind, layer));
        }
        holes
    }

    fn copies_of_secrets(&self, text: &str, kind: QuoteKind) -> Vec<Range<usize>> {
        let mut copies = Vec::new();
        if self.patterns.is_empty() {
            return copies;
        }
        let mut found = |range: Range<usize>, reach| {
            if reaches(reach, kind, text, &range) {
                copies.push(range);
            }
        };
        self.patterns.find(text.as_bytes(), &mut found);
        for folded in Folded::windows(text) {
            self.patterns.find(&folded.bytes, |range, reach| found(folded.origin(range), reach));
        }
        copies
    }

    fn base64_with_secrets(&self, text: &str, kind: QuoteKind, layer: usize) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let mut done = 0;
        for start in word_starts(text.as_bytes()) {
            if start >= done
                && let Some(decoded) = base64_text(&text.as_bytes()[start..])
            {
                done = start + decoded.encoded_length;
                if !self.holes(&decoded.text, kind, layer + 1).is_empty() {
                    runs.push(start..done);
                }
            }
        }
        runs
    }
}

/// Whether a secret of this reach is hidden at `range` of a quote.
fn reaches(reach: Reach, kind: QuoteKind, text: &str, range: &Range<usize>) -> bool {
    let (Some(before), Some(copy), Some(after)) =
        (text.get(..range.start), text.get(range.clone()), text.get(range.end..))
    else {
        // A piece of a long secret can end inside a character.
        return true;
    };
    // Real stacks mark these, and no id could be read without them.
    if is_azure_account(before, copy) || is_aws_account(before, copy) {
        return false;
    }
    match reach {
        Reach::Alone => kind == QuoteKind::Value && copy.len() == text.len(),
        Reach::Values => is_free_text(kind) && (!looks::is_plain_word(copy) || is_whole_word(kind, before, after)),
        Reach::Words => !is_in_type(kind, before) && is_whole_word(kind, before, after),
        Reach::Everywhere => true,
    }
}

fn is_free_text(kind: QuoteKind) -> bool {
    matches!(kind, QuoteKind::Value | QuoteKind::Message)
}

/// Whether what lies between `before` and `after` is not part of a longer word.
fn is_whole_word(kind: QuoteKind, before: &str, after: &str) -> bool {
    let joins = |letter: char| letter.is_ascii_alphabetic() || (letter == '_' && !is_free_text(kind));
    let follows_escape = matches!(before.as_bytes(), [.., b'%', _, _] | [.., b'\\', _]);
    (follows_escape || !before.ends_with(joins)) && !after.starts_with(joins)
}

/// A subscription or tenant inside a resource id.
fn is_azure_account(before: &str, copy: &str) -> bool {
    looks::is_uuid(copy) && (before.ends_with("/subscriptions/") || before.ends_with("/tenants/"))
}

/// The account in `arn:partition:service:region:account:resource`.
fn is_aws_account(before: &str, copy: &str) -> bool {
    const DIGITS: usize = 12;
    const FIELDS_BEFORE: usize = 4;
    copy.len() == DIGITS
        && looks::is_digits(copy)
        && before.ends_with(':')
        && before.rsplit(':').nth(FIELDS_BEFORE).is_some_and(|start| start.ends_with("arn"))
}

fn is_in_type(kind: QuoteKind, before: &str) -> bool {
    match kind {
        QuoteKind::Type | QuoteKind::Version | QuoteKind::Prose => true,
        // In a URN, the type follows the stack and the project.
        _ => before.starts_with("urn:pulumi:") && before.matches("::").take(3).count() == 2,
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
