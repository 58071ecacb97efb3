//! Hides each copy of each secret.

use std::ops::{Deref, Range};

use super::patterns::{Patterns, Reach};
use super::spelling::{Folded, base64_text, word_starts};
use super::{Quote, QuoteKind, looks, shapes};
use crate::sort::Sort;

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
        holes.order_by_key(|hole| hole.start);
        let (mut shown, mut done) = (String::with_capacity(text.len()), 0);
        for hole in holes {
            if hole.start > done || shown.is_empty() {
                shown.extend([text.get(done..text.floor_char_boundary(hole.start)).unwrap_or_default(), MASK]);
            }
            done = done.max(text.ceil_char_boundary(hole.end));
        }
        Shown(shown + &text[done..])
    }

    fn holes(&self, text: &str, kind: QuoteKind, layer: usize) -> Vec<Range<usize>> {
        let mut holes = Vec::new();
        let mut copy = |range: Range<usize>, reach| {
            if reaches(reach, kind, text, &range) {
                holes.push(range);
            }
        };
        self.patterns.find(text.as_bytes(), &mut copy);
        for folded in Folded::windows(if self.patterns.is_empty() { "" } else { text }) {
            self.patterns.find(&folded.bytes, &mut |range, reach| copy(folded.origin(range), reach));
        }
        shapes::find(text, &mut |range| holes.extend((!range.is_empty()).then_some(range)));
        let mut done = 0;
        for at in word_starts(text.as_bytes()) {
            if at >= done
                && layer < MAX_LAYERS
                && let Some((decoded, length)) = base64_text(&text.as_bytes()[at..])
            {
                done = at + length;
                holes.extend((!self.holes(&decoded, kind, layer + 1).is_empty()).then_some(at..done));
            }
        }
        holes
    }
}

/// Whether a secret of this reach is hidden at `range` of a quote.
fn reaches(reach: Reach, kind: QuoteKind, text: &str, range: &Range<usize>) -> bool {
    let (Some(before), Some(copy), Some(after)) =
        (text.get(..range.start), text.get(range.clone()), text.get(range.end..))
    else {
        return true;
    };
    let is_value = matches!(kind, QuoteKind::Value | QuoteKind::Message);
    let is_word = || {
        let joins = |c: char| c.is_ascii_alphabetic() || (c == '_' && !is_value);
        let follows_escape = matches!(before.as_bytes(), [.., b'%', _, _] | [.., b'\\', _]);
        (follows_escape || !before.ends_with(joins)) && !after.starts_with(joins)
    };
    match reach {
        _ if is_account(before, copy) => false,
        Reach::Alone => kind == QuoteKind::Value && copy.len() == text.len(),
        Reach::Values => is_value && (!looks::is_plain_word(copy) || is_word()),
        Reach::Words => !is_in_type(kind, before) && is_word(),
        Reach::Everywhere => true,
    }
}

/// A subscription or account inside an id. Real stacks mark them, and no id could be read without them.
fn is_account(before: &str, copy: &str) -> bool {
    let is_in_arn = || before.rsplit(':').nth(4).is_some_and(|start| start.ends_with("arn"));
    (looks::is_uuid(copy) && (before.ends_with("/subscriptions/") || before.ends_with("/tenants/")))
        || (copy.len() == 12 && copy.bytes().all(|byte| byte.is_ascii_digit()) && before.ends_with(':') && is_in_arn())
}

fn is_in_type(kind: QuoteKind, before: &str) -> bool {
    match kind {
        QuoteKind::Type | QuoteKind::Version | QuoteKind::Prose => true,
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
