//! Undoes what a ticket system or a mail does to a reply: quoting, other spaces, and lines broken within code.

use super::lines::string_length;
use super::shell::{has_open_quote, is_command};
use super::words::{first_word, has_stand_in, last_word};
use crate::report::rich::printable_lines;
use crate::report::stand_ins::ids_in;
use crate::sealed::is_mail_space;
use crate::share::is_stand_in;

/// No line of a reply is longer, so no more is joined. It also bounds the work for each line.
const MAX_JOINED_BYTES: usize = 2000;
const ADDRESS_ARGUMENTS: [&str; 2] = ["from", "to"];

/// Without the `>` marks that all of the reply got. One that begins a line of its own is a redirection.
pub(super) fn unquoted(reply: &str) -> String {
    let plain =
        reply.replace("\r\n", "\n").replace(|letter: char| is_mail_space(letter) && !letter.is_whitespace(), "");
    let plain = printable_lines(&plain.replace(is_mail_space, " "));
    let depth_of =
        |line: &str| line.chars().take_while(|letter| "> ".contains(*letter)).filter(|&mark| mark == '>').count();
    let filled = || plain.lines().filter(|line| !line.trim().is_empty());
    let opening = filled().find(|line| line.contains("This was made from") || !ids_in(line).is_empty());
    let depth = opening.map(depth_of).or_else(|| filled().map(depth_of).min()).unwrap_or_default();
    plain.split_inclusive('\n').map(|line| without_marks(line, depth)).collect()
}

fn without_marks(mut line: &str, depth: usize) -> &str {
    for _ in 0..depth {
        let Some(rest) = line.trim_start_matches(' ').strip_prefix('>') else { break };
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

/// For finding words wherever the lines were broken.
pub(super) fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Replaces a sentence, wherever its lines were broken.
pub(super) fn replaced(text: &str, sentence: &str, new: &str) -> String {
    let wanted = unspaced(sentence);
    let length_at = |rest: &str| {
        let mut letters = rest.char_indices().filter(|(_, letter)| !letter.is_whitespace());
        wanted.chars().try_fold(0, |_, wanted| {
            letters.next().filter(|(_, letter)| *letter == wanted).map(|(at, letter)| at + letter.len_utf8())
        })
    };
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(first_word(sentence)) {
        if let Some(length) = length_at(&text[at..]).filter(|_| at >= done) {
            replaced.extend([&text[done..at], new]);
            done = at + length;
        }
    }
    replaced + &text[done..]
}

/// The lines, joined again where a break would spoil a name, a string, a command or an address.
pub(super) fn unwrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines() {
        let next = line.trim_start();
        if let Some(last) = lines.last_mut()
            && let Some(joint) = joint(last, next)
        {
            last.truncate(last.trim_end().len());
            last.extend([joint, next]);
        } else {
            lines.push(line.to_owned());
        }
    }
    lines
}

/// What stood between the two before they were broken. `None` leaves them as two lines.
fn joint(line: &str, next: &str) -> Option<&'static str> {
    let line = line.trim();
    let is_fence = |line: &str| line.starts_with("```");
    if line.is_empty() || next.is_empty() || line.len() > MAX_JOINED_BYTES || is_fence(line) || is_fence(next) {
        return None;
    }
    if splits_a_stand_in(line, next) {
        return Some("");
    }
    if is_command(line) {
        let continues = has_open_quote(line) || ends_in_hyphen(line) || (!line.ends_with('\\') && is_arguments(next));
        return if continues { Some(joint_in_command(line, next)) } else { None };
    }
    if line.matches('`').count() % 2 == 1 {
        let span = line.rsplit('`').next().unwrap_or_default();
        return Some(if is_command(span) { joint_in_command(span, next) } else { joint_in_words(span, next) });
    }
    if line.contains('`') {
        return None;
    }
    if let Some(string) = open_string(line) {
        return if string.contains(' ') { None } else { Some("") };
    }
    let (argument, value) = line.split_once('=').map_or((line, None), |(name, value)| (name.trim_end(), Some(value)));
    if !ADDRESS_ARGUMENTS.contains(&argument) {
        return None;
    }
    match value {
        None if next.starts_with('=') => Some(" "),
        Some("") => Some(" "),
        Some(_)
            if !next.starts_with(['}', '#'])
                && !next.trim_end().contains([' ', '='])
                && next != "to"
                && next != "id" =>
        {
            Some("")
        }
        _ => None,
    }
}

fn splits_a_stand_in(line: &str, next: &str) -> bool {
    let (end, start) = (last_word(line), first_word(next));
    // A whole stand-in before a numbered step is no cut.
    let is_numbered = next[start.len()..].starts_with(". ");
    let is_cut = !end.is_empty() && !start.is_empty() && !is_stand_in(start) && is_stand_in(&[end, start].concat());
    let is_at_hyphen = line.strip_suffix('-').is_some_and(|line| is_stand_in(last_word(line)));
    (is_cut && !is_numbered) || is_at_hyphen
}

/// Whether a line can only be more of a command.
fn is_arguments(line: &str) -> bool {
    let is_argument = |word: &str| {
        let is_file = word == "tfplan" || word.ends_with(".json") || word.ends_with(".jsonl");
        word.starts_with(['\'', '"', '-', '>']) || word.ends_with(['\'', '"']) || is_file || has_stand_in(word)
    };
    !line.starts_with("- ") && !line.contains('`') && line.split_whitespace().all(is_argument)
}

/// As `--show-` does, and a lone `-` or `--` does not.
fn ends_in_hyphen(command: &str) -> bool {
    command.strip_suffix('-').is_some_and(|start| start.ends_with(char::is_alphanumeric))
}

fn joint_in_command(command: &str, next: &str) -> &'static str {
    let is_in_word = has_open_quote(command) || next.starts_with('`');
    if is_in_word || ends_in_hyphen(command) { "" } else { " " }
}

/// Names and types have no spaces to be broken at, and marks that ordinary words lack.
fn joint_in_words(before: &str, next: &str) -> &'static str {
    let last = before.rsplit(' ').next().unwrap_or_default();
    let is_in_name = !before.contains(' ') && (has_stand_in(last) || last.contains([':', '_', '.']));
    if before.is_empty() || next.starts_with('`') || last.ends_with('-') || is_in_name { "" } else { " " }
}

/// What the line has of a string that it does not close.
fn open_string(line: &str) -> Option<&str> {
    let mut rest = line;
    loop {
        (_, rest) = rest.split_once('"')?;
        let Some(length) = string_length(rest) else { return Some(rest) };
        rest = &rest[length..];
    }
}

/// A JSON string, with its quotes, which has no line break of its own.
pub(super) fn on_one_line(string: &str) -> String {
    let mut lines = string.lines();
    let mut joined = lines.next().unwrap_or_default().to_owned();
    for next in lines.map(str::trim_start) {
        joined.truncate(joined.trim_end().len());
        let end = &joined[joined.ceil_char_boundary(joined.len().saturating_sub(MAX_JOINED_BYTES))..];
        let end = end.strip_prefix('"').unwrap_or(end);
        let last = end.rsplit(' ').next().unwrap_or_default();
        let is_open =
            |mark: char| last.matches(mark).count() == 1 && last.starts_with(mark) && last.contains([':', '_', '.']);
        let is_in_address =
            last.contains('.') && has_stand_in(&[last, first_word(next)].concat()) && next.starts_with(['.', '_', '[']);
        let is_in_urn = last.contains("urn:") && !last.ends_with(['\'', '`', ',', '"', '.', ')']);
        let is_in_quotes = last.starts_with('\'') && last.matches('\'').count() == 1;
        let is_in_word = is_open('`') || is_in_quotes || is_in_urn || is_in_address || end.ends_with('\\');
        let joint = if is_in_word || splits_a_stand_in(end, next) { "" } else { joint_in_sentence(end, next) };
        joined.extend([joint, next]);
    }
    joined
}

fn joint_in_sentence(before: &str, next: &str) -> &'static str {
    if before.contains(' ') && !before.ends_with('-') { " " } else { joint_in_words(before, next) }
}
