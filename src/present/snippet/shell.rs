//! Command lines, quoted for POSIX shells and for PowerShell.

use super::text::{Part, Text, hidden_note, is_legible, joined};
use crate::report::{Shell, view};
use crate::sealed::Sentence;

/// One command. Our own words are written as they are; the user's are always quoted.
pub(super) struct Line {
    variable: Option<&'static str>,
    words: Vec<Word>,
}

enum Word {
    Plain(&'static str),
    Quoted(Text),
}

impl Line {
    pub(super) fn new(command: &'static str) -> Self {
        Self { variable: None, words: vec![Word::Plain(command)] }
    }

    /// Flags or a redirection, spelled alike in both shells.
    pub(super) fn plain(mut self, words: &'static str) -> Self {
        self.words.extend((!words.is_empty()).then_some(Word::Plain(words)));
        self
    }

    /// One argument, whatever it holds.
    pub(super) fn word(mut self, text: Text) -> Self {
        self.words.push(Word::Quoted(text));
        self
    }

    /// The last arguments, kept from being read as flags.
    pub(super) fn operands(self, operands: impl IntoIterator<Item = Text>) -> Self {
        let operands: Vec<_> = operands.into_iter().collect();
        let like_flag = |text: &Text| matches!(text.0.first(), Some(Part::Literal(start)) if start.starts_with('-'));
        let line = if operands.iter().any(like_flag) { self.word(Text::masked("--")) } else { self };
        operands.into_iter().fold(line, Self::word)
    }

    /// Sets this environment variable to `true` for the one command.
    pub(super) fn with(self, variable: &'static str) -> Self {
        Self { variable: Some(variable), ..self }
    }

    /// What the user must know to run it. Often nothing.
    pub(super) fn notes(&self, shell: Shell) -> Sentence {
        let has_quote = |part: &Part| matches!(part, Part::Literal(text) if text.contains('"'));
        let passes_quote =
            self.words.iter().any(|word| matches!(word, Word::Quoted(text) if text.0.iter().any(has_quote)));
        // Earlier releases drop the double quotes in an argument on its way to a program.
        let release = (shell == Shell::PowerShell && passes_quote).then_some("Run it in PowerShell 7.3 or later.");
        Sentence::from(hidden_note(&self.snippet(shell).code)).then(release)
    }

    pub(super) fn snippet(&self, shell: Shell) -> view::Snippet {
        let line = joined(&self.words, " ", |word| match (word, shell) {
            (Word::Plain(words), _) => (*words).to_owned(),
            (Word::Quoted(Text(parts)), _) if let Some(bare) = as_bare(parts) => bare.to_owned(),
            (Word::Quoted(Text(parts)), Shell::Posix) => joined(parts, "", posix),
            (Word::Quoted(Text(parts)), Shell::PowerShell) => powershell(parts),
        });
        let (language, code) = match (shell, self.variable) {
            (Shell::Posix, None) => ("sh", line),
            (Shell::Posix, Some(variable)) => ("sh", format!("{variable}=true {line}")),
            (Shell::PowerShell, None) => ("powershell", line),
            (Shell::PowerShell, Some(variable)) => {
                ("powershell", format!("$env:{variable} = 'true'; {line}; Remove-Item Env:{variable}"))
            }
        };
        view::Snippet { language: language.to_owned(), code }
    }
}

fn as_bare(parts: &[Part]) -> Option<&str> {
    let [Part::Literal(text)] = parts else { return None };
    let plain = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.');
    (text.starts_with(|first: char| first.is_ascii_alphabetic()) && text.chars().all(plain)).then_some(text)
}

fn posix(part: &Part) -> String {
    match part {
        Part::Literal(text) if text.chars().all(is_legible) => format!("'{}'", text.replace('\'', r"'\''")),
        // `$'…'` is not in every shell, and `$(…)` drops newlines from the end.
        Part::Literal(text) => {
            let (body, newlines) = text.split_at(text.trim_end_matches('\n').len());
            let format = joined(body.bytes(), "", |byte| match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b':' | b'/' | b'$' | b'.' | b' ' => char::from(byte).into(),
                _ => format!("\\{byte:03o}"),
            });
            let end = if newlines.is_empty() { String::new() } else { format!("'{newlines}'") };
            format!("\"$(printf '{format}')\"{end}")
        }
        Part::Placeholder(name) => format!("\"${{{name}:?}}\""),
        Part::StackName => "\"$(pulumi stack --show-name)\"".to_owned(),
    }
}

fn powershell(parts: &[Part]) -> String {
    match parts {
        [Part::Literal(text)] if text.chars().all(is_legible) => format!("'{}'", text.replace('\'', "''")),
        _ => format!("\"{}\"", joined(parts, "", expandable)),
    }
}

/// Inside double quotes. Typographic quotes, which PowerShell takes for real ones, are among the illegible.
fn expandable(part: &Part) -> String {
    match part {
        Part::Literal(text) => joined(text.chars(), "", |character| match character {
            '"' | '$' | '`' => format!("`{character}"),
            _ if is_legible(character) => character.into(),
            _ => joined(character.encode_utf16(&mut [0; 2]), "", |unit| format!("$([char]0x{unit:x})")),
        }),
        Part::Placeholder(name) => format!("$(Read-Host {name})"),
        Part::StackName => "$(pulumi stack --show-name)".to_owned(),
    }
}
