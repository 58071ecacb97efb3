//! A sentence in a bundle: our words, with each piece of the user's as `{kind:text}`.
//!
//! A backslash escapes a brace or itself.

use std::mem::take;

/// The kind of a piece that is a number.
pub(super) const COUNT: &str = "count";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Piece {
    /// Empty for our own words.
    pub(super) kind: String,
    pub(super) content: String,
}

pub(super) fn push_words(text: &mut String, words: &str) {
    for letter in words.chars() {
        if matches!(letter, '{' | '}' | '\\') {
            text.push('\\');
        }
        text.push(letter);
    }
}

pub(super) fn push_piece(text: &mut String, kind: &str, content: &str) {
    text.extend(["{", kind, ":"]);
    push_words(text, content);
    text.push('}');
}

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut piece = Piece::default();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => piece.content.extend(letters.next()),
            '{' => {
                pieces.push(take(&mut piece));
                piece.kind = letters.by_ref().take_while(|&letter| letter != ':').collect();
            }
            '}' => pieces.push(take(&mut piece)),
            _ => piece.content.push(letter),
        }
    }
    pieces.push(piece);
    pieces.retain(|piece| *piece != Piece::default());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_survive() {
        let mut text = String::new();
        push_words(&mut text, r"set `{a}` \ ");
        push_piece(&mut text, "name", "x}:{y");
        let piece = |kind: &str, content: &str| Piece { kind: kind.into(), content: content.into() };
        assert_eq!(pieces(&text), [piece("", r"set `{a}` \ "), piece("name", "x}:{y")]);
    }
}
