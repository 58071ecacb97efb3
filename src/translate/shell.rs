//! Puts real names into a command, and quotes each word anew.

use super::words::{Place, Restorer};
use crate::present::quoting;
use crate::report::Shell;

const PROGRAMS: [&str; 4] = ["pulumi", "terraform", "tofu", "terragrunt"];

pub(super) fn is_command(line: &str) -> bool {
    let mut words = line.split_whitespace().skip_while(|word| *word == "$" || word.ends_with("=true"));
    words.next().is_some_and(|first| PROGRAMS.contains(&first) || first.starts_with("$env:"))
}

/// A part of a word: in quotes, bare, or a character that the shell gives a meaning. An open quote runs to the end.
fn first_part(text: &str) -> &str {
    let length = match text.chars().next() {
        Some(quote @ ('\'' | '"')) => text[1..].find(quote).map_or(text.len(), |at| at + "''".len()),
        Some('\\') => text.chars().take(2).map(char::len_utf8).sum(),
        Some(first) if !is_bare(first) => first.len_utf8(),
        _ => text.find(|letter| !is_bare(letter)).unwrap_or(text.len()),
    };
    &text[..length]
}

fn is_bare(letter: char) -> bool {
    letter.is_alphanumeric() || "-_./:=@".contains(letter)
}

pub(super) fn has_open_quote(command: &str) -> bool {
    let (mut rest, mut last) = (command, "");
    while !rest.is_empty() {
        (last, rest) = rest.split_at(first_part(rest).len());
    }
    ['\'', '"'].into_iter().any(|quote| last.strip_prefix(quote).is_some_and(|inside| !inside.ends_with(quote)))
}

pub(super) fn translate(command: &str, shell: Shell, restorer: &mut Restorer<'_>) -> String {
    let mut translated = String::new();
    let mut takes_flags = true;
    let mut rest = command;
    while !rest.is_empty() {
        let part;
        (part, rest) = rest.split_at(first_part(rest).len());
        if part.starts_with('"') {
            translated += &restorer.restore(part, Place::ShellString(shell));
            continue;
        }
        let text = part.strip_prefix('\'').and_then(|inside| inside.strip_suffix('\'')).unwrap_or(part);
        takes_flags &= text != "--";
        let real = restorer.restore(text, Place::Raw);
        if real == text {
            translated += part;
            continue;
        }
        if takes_flags && real.starts_with('-') && !text.starts_with('-') && translated.ends_with(' ') {
            translated += "'--' ";
            takes_flags = false;
        }
        translated += &quoting::shell_word(&real, shell);
    }
    translated
}
