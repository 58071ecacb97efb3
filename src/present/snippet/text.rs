//! A string on its way into code: the user's text, with gaps where something else belongs.

use crate::sealed::{MASK, Sentence, say};

/// Stands for the masked part of a string.
const HIDDEN: &str = "HIDDEN_TEXT";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Literal(String),
    /// A name that the user must define. Until then the code fails, where a made-up string would be deployed.
    Placeholder(&'static str),
    /// The name of whichever stack runs the program.
    StackName,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Text(pub(super) Vec<Part>);

impl Text {
    /// `shown` has been through the masker.
    pub(super) fn masked(shown: &str) -> Self {
        let mut parts = Vec::new();
        for (index, piece) in shown.split(MASK).enumerate() {
            parts.extend((index > 0).then_some(Part::Placeholder(HIDDEN)));
            parts.extend((!piece.is_empty() || shown.is_empty()).then(|| Part::Literal(piece.to_owned())));
        }
        Self(parts)
    }

    pub(super) fn then(mut self, next: Self) -> Self {
        for part in next.0 {
            match (self.0.last_mut(), part) {
                (Some(Part::Literal(last)), Part::Literal(more)) => last.push_str(&more),
                (_, part) => self.0.push(part),
            }
        }
        self
    }

    /// An expression for the languages that join strings with `+`.
    pub(super) fn concatenated(&self, escapes: Escapes, stack_name: &str) -> String {
        let spell = |part: &Part| match part {
            Part::Literal(text) => quoted(text, escapes),
            Part::Placeholder(name) => (*name).to_owned(),
            Part::StackName => stack_name.to_owned(),
        };
        joined(&self.0, " + ", spell)
    }
}

impl From<Part> for Text {
    fn from(part: Part) -> Self {
        Self(vec![part])
    }
}

/// Explains the placeholder for masked text, if `code` has one.
pub(super) fn hidden_note(code: &str) -> Option<Sentence> {
    code.contains(HIDDEN).then(|| say!("`HIDDEN_TEXT` stands for text that may be a secret: supply it yourself."))
}

/// How a language escapes a character beyond U+FFFF.
#[derive(Clone, Copy)]
pub(super) enum Escapes {
    /// As two `\uXXXX`.
    Utf16,
    /// As `\UXXXXXXXX`.
    CodePoint,
}

/// Whether a reader sees the character for what it is. Controls, and marks that hide or reorder text, are not.
pub(super) fn is_legible(character: char) -> bool {
    character == ' ' || character.is_ascii_graphic() || character.is_alphanumeric()
}

/// In double quotes, on one line.
pub(super) fn quoted(text: &str, escapes: Escapes) -> String {
    let mut code = String::from('"');
    for character in text.chars() {
        match (character, escapes) {
            ('"' | '\\', _) => code.extend(['\\', character]),
            ('\n', _) => code.push_str("\\n"),
            ('\r', _) => code.push_str("\\r"),
            ('\t', _) => code.push_str("\\t"),
            _ if is_legible(character) => code.push(character),
            ('\u{10000}'.., Escapes::CodePoint) => code.push_str(&format!("\\U{:08x}", u32::from(character))),
            _ => code.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    code + "\""
}

pub(super) fn joined<T>(items: impl IntoIterator<Item = T>, separator: &str, spell: impl FnMut(T) -> String) -> String {
    items.into_iter().map(spell).collect::<Vec<_>>().join(separator)
}

/// `cidrBlock` as `CidrBlock`.
pub(super) fn capitalised(name: &str) -> String {
    let mut characters = name.chars();
    characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect()
}

/// Whether the name can be written bare in every language, keywords aside.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.chars().all(|rest| rest.is_ascii_alphanumeric())
}
