//! Marks the words in which two texts differ.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::rich::{Rich, Style, TextRun, push};
use crate::diagnosis::Sides;

/// A value up to this many characters is shown whole.
const SHORT_VALUE: usize = 200;
/// Characters that are shown of one stretch, and of a whole value.
const MAX_STRETCH: usize = 300;
const MAX_VALUE: usize = 600;
/// Unchanged characters that are shown beside a marked part.
const CONTEXT: usize = 40;
/// A diff takes time with the square of what differs, so more words than this are marked as one stretch.
const MAX_COMPARED_WORDS: usize = 1_000;

/// Both texts, which must be masked already.
pub fn marked(before: &str, after: &str) -> Sides<Rich> {
    let (old, new) = (words(before), words(after));
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_middle, new_middle) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);

    let (mut before, mut after) = (Rich::new(), Rich::new());
    let mut add = |style, old: &[&str], new: &[&str]| {
        push(&mut before, style, &old.concat());
        push(&mut after, style, &new.concat());
    };
    add(Style::Plain, &old[..head], &new[..head]);
    if old_middle.len() + new_middle.len() > MAX_COMPARED_WORDS {
        add(Style::Marked, old_middle, new_middle);
    } else {
        for stretch in capture_diff_slices(Algorithm::Myers, old_middle, new_middle) {
            let style = if stretch.tag() == DiffTag::Equal { Style::Plain } else { Style::Marked };
            add(style, &old_middle[stretch.old_range()], &new_middle[stretch.new_range()]);
        }
    }
    add(Style::Plain, &old[old.len() - tail..], &new[new.len() - tail..]);
    Sides { before: shortened(before), after: shortened(after) }
}

/// Runs of letters and digits, and each other character by itself.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(length.max(first.len_utf8()));
        words.push(word);
    }
    words
}

/// Cuts unchanged text before it cuts what differs.
pub fn shortened(rich: Rich) -> Rich {
    let length: usize = rich.iter().map(|TextRun(_, text)| text.chars().count()).sum();
    if length <= SHORT_VALUE {
        return rich;
    }
    let last = rich.len() - 1;
    let mut budget = MAX_VALUE;
    let mut short = Rich::new();
    for (place, TextRun(style, text)) in rich.into_iter().enumerate() {
        let is_context = style == Style::Plain && last > 0;
        let kept = if is_context {
            let head = if place > 0 { CONTEXT } else { 0 };
            let tail = if place < last { CONTEXT } else { 0 };
            ends_of(text, head, tail)
        } else {
            ends_of(text, budget.min(MAX_STRETCH), 0)
        };
        budget = budget.saturating_sub(kept.chars().count());
        short.push(TextRun(style, kept));
        if budget == 0 && place < last {
            push(&mut short, Style::Plain, "…");
            break;
        }
    }
    short
}

/// So many characters from each end, with an ellipsis between them.
fn ends_of(text: String, head: usize, tail: usize) -> String {
    let letters: Vec<_> = text.chars().collect();
    if letters.len() <= head + tail + 1 {
        return text;
    }
    letters[..head].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::rich::plain;

    fn marks(rich: &Rich) -> Vec<&str> {
        rich.iter().filter(|run| run.0 == Style::Marked).map(|run| run.1.as_str()).collect()
    }

    #[test]
    fn marks_the_part_of_a_token_that_moved() {
        let Sides { before, after } = marked("azure-native:sql/v20211101:Server", "azure-native:sql/v20230801:Server");
        assert_eq!((marks(&before), marks(&after)), (vec!["v20211101"], vec!["v20230801"]));
    }

    #[test]
    fn keeps_differences_deep_inside_a_long_text() {
        let text = |a: &str, b: &str| format!("{0} {a} {0} {b} {0}", "filler é ".repeat(100));
        let Sides { before, after } = marked(&text("one", "two"), &text("uno", "dos"));
        assert_eq!((marks(&before), marks(&after)), (vec!["one", "two"], vec!["uno", "dos"]));
        assert!(plain(&after).chars().count() < 200);
    }
}
