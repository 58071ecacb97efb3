//! A string on its way into code: the user's text, with gaps where something else belongs.

use itertools::Itertools;

use super::placeholder::HIDDEN_TEXT;
use crate::sealed::MASK;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TextPart {
    Literal(String),
    /// A name that the user must define.
    Placeholder(&'static str),
    /// The name of whichever stack runs the program.
    StackName,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CodeText(pub(super) Vec<TextPart>);

impl CodeText {
    /// `shown` has been through the masker.
    pub(super) fn masked(shown: &str) -> Self {
        let mut parts = Vec::new();
        for (index, piece) in shown.split(MASK).enumerate() {
            if index > 0 {
                parts.push(TextPart::Placeholder(HIDDEN_TEXT));
            }
            if !piece.is_empty() || shown.is_empty() {
                parts.push(TextPart::Literal(piece.to_owned()));
            }
        }
        Self(parts)
    }

    pub(super) fn then(mut self, next: Self) -> Self {
        for part in next.0 {
            match (self.0.last_mut(), part) {
                (Some(TextPart::Literal(last)), TextPart::Literal(more)) => last.push_str(&more),
                (_, part) => self.0.push(part),
            }
        }
        self
    }

    /// An expression for the languages that join strings with `+`.
    pub(super) fn concatenated(&self, escapes: Escapes, stack_name: &str) -> String {
        let spell = |part: &TextPart| match part {
            TextPart::Literal(text) => quoted(text, escapes),
            TextPart::Placeholder(name) => (*name).to_owned(),
            TextPart::StackName => stack_name.to_owned(),
        };
        joined(&self.0, " + ", spell)
    }
}

impl From<TextPart> for CodeText {
    fn from(part: TextPart) -> Self {
        Self(vec![part])
    }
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
    items.into_iter().map(spell).join(separator)
}

/// `cidrBlock` as `CidrBlock`.
pub(super) fn capitalised(name: &str) -> String {
    match name.split_at_checked(1) {
        Some((first, rest)) => first.to_ascii_uppercase() + rest,
        None => name.to_owned(),
    }
}

/// Whether the name can be written bare in every language, keywords aside.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.chars().all(|rest| rest.is_ascii_alphanumeric())
}
