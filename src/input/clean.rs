//! Undoes what terminals, CI systems and tickets add to a command's output.

use std::borrow::Cow;

use crate::model::FileText;

/// The text without colours, line prefixes, fences and carriage returns. Indentation is kept.
pub(super) fn clean(text: &FileText) -> FileText {
    let mut output = Output { original: text, shared: 0, copy: None };
    let mut strays = Strays::default();
    for line in lines(text) {
        let line = without_escapes(line);
        let line = without_prefixes(&line);
        let line = if line.trim_start().starts_with("```") { without_fence(line) } else { line };
        strays.pass(line, &mut output);
    }
    strays.release(&mut output);
    output.copy.map_or_else(|| text.clone(), FileText::from)
}

/// A carriage return alone starts a line too: progress displays redraw with it.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// Copies nothing until a line differs from the original.
struct Output<'a> {
    original: &'a str,
    shared: usize,
    copy: Option<String>,
}

impl Output<'_> {
    fn push(&mut self, line: &str) {
        let (same, rest) = self.original.split_at_checked(self.shared).unwrap_or_default();
        if self.copy.is_none() && rest.strip_prefix(line).is_some_and(|end| end.is_empty() || end.starts_with('\n')) {
            self.shared += rest.len().min(line.len() + 1);
            return;
        }
        let copy = self.copy.get_or_insert_with(|| String::with_capacity(self.original.len() + 1) + same);
        copy.extend([line, "\n"]);
    }
}

/// Lines of standard error that landed inside an indented JSON document, held back until it has ended.
#[derive(Default)]
struct Strays {
    in_document: bool,
    held: String,
}

impl Strays {
    fn pass(&mut self, line: &str, output: &mut Output<'_>) {
        let words = line.strip_prefix(['[', '@']).map_or(line, str::trim_start);
        let is_literal = ["true", "false", "null"].contains(&line.trim_end_matches(','));
        if self.in_document && words.starts_with(char::is_alphabetic) && !is_literal {
            return self.held.extend([line, "\n"]);
        }
        let json = line.trim_start();
        let continues = json.starts_with(['"', '{', '}', '[', ']', '-', 't', 'f', 'n'])
            || json.starts_with(|letter: char| letter.is_ascii_digit());
        if line == "{" || !continues && !json.is_empty() {
            self.release(output);
            self.in_document = line == "{";
        }
        output.push(line);
        if line == "}" {
            self.release(output);
        }
    }

    fn release(&mut self, output: &mut Output<'_>) {
        self.in_document = false;
        std::mem::take(&mut self.held).lines().for_each(|line| output.push(line));
    }
}

/// What follows a fence and its language, as in a one-line paste.
fn without_fence(line: &str) -> &str {
    let inner = line.trim().trim_matches('`');
    let is_language = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if is_language(inner) { "" } else { inner.strip_prefix("json").unwrap_or(inner) }
}

/// Removes terminal escape sequences.
fn without_escapes(text: &str) -> Cow<'_, str> {
    remove(text, '\u{1b}', |after| {
        Some(match after.as_bytes() {
            [b'[', rest @ ..] => 1 + rest.iter().position(|byte| !(0x20..0x40).contains(byte))? + 1,
            // A title or a link ends with a bell, or with the next escape.
            [b']', rest @ ..] => match rest.iter().position(|byte| matches!(byte, 7 | 0x1b))? {
                end if rest.get(end) == Some(&7) => end + 2,
                end => end + 1,
            },
            [b'(' | b')', _, ..] => 2,
            _ => after.len().min(1),
        })
    })
}

/// Also removes Pulumi's own colour tags, and colour codes whose escape character was lost in a paste.
/// Either could be part of a value, so this is not for JSON.
pub(super) fn without_colours(text: &str) -> String {
    let text = without_escapes(text);
    let text = remove(&text, '<', |after| {
        let length = after.strip_prefix("{%")?.bytes().take(24).position(|byte| byte == b'%')?;
        after.get(length + 2..)?.starts_with("%}>").then_some(length + 5)
    });
    let code = |after: &str| {
        let length = after.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b';').count();
        (length > 0 && after.get(length..)?.starts_with('m') && !after.get(length..)?.starts_with("m]"))
            .then_some(length + 1)
    };
    let mut text = text.into_owned();
    for (stand_in, rest) in [('\u{fffd}', "["), ('\u{241b}', "["), ('←', "["), ('^', "[["), ('[', "")] {
        if let Cow::Owned(shorter) =
            remove(&text, stand_in, |after| Some(rest.len() + code(after.strip_prefix(rest)?)?))
        {
            text = shorter;
        }
    }
    text
}

/// Removes each `opener` for which `length` says how many of the following bytes belong to it.
fn remove(text: &str, opener: char, length: impl Fn(&str) -> Option<usize>) -> Cow<'_, str> {
    let mut kept = String::new();
    let mut done = 0;
    for (at, found) in text.match_indices(opener) {
        let after = at + found.len();
        let end = text.get(after..).and_then(&length).map(|length| after + length);
        if let Some((before, end)) = text.get(done..at).zip(end.filter(|&end| text.is_char_boundary(end))) {
            kept.push_str(before);
            done = end;
        }
    }
    if done == 0 { text.into() } else { (kept + text.get(done..).unwrap_or_default()).into() }
}

/// Wrappers stack: a quoted CI log of a container has three.
fn without_prefixes(mut line: &str) -> &str {
    const MAX_PREFIXES: usize = 6;
    for _ in 0..MAX_PREFIXES {
        line = line.trim_start_matches('\u{feff}');
        let Some(rest) = after_timestamp(line).or_else(|| after_wrapper(line)) else { break };
        line = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
    }
    line
}

/// What follows `shape`, in which `9` is a digit.
fn after_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(shape.len())?;
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'9' { byte.is_ascii_digit() } else { byte == wanted };
    head.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}

fn skip_any<'a>(text: &'a str, shapes: &[&str]) -> &'a str {
    shapes.iter().find_map(|shape| after_shape(text, shape)).unwrap_or(text)
}

fn after_digits(text: &str) -> &str {
    text.trim_start_matches(|letter: char| letter.is_ascii_digit())
}

fn after_timestamp(line: &str) -> Option<&str> {
    let rest = skip_any(line, &["[Container] ", "["]);
    let rest = skip_any(rest, &["9999-99-99T", "9999-99-99 ", "9999/99/99 ", "99/99/9999 ", "99/99/99 "]);
    let rest = after_shape(rest, "99:99:99")?;
    let rest = rest.strip_prefix(['.', ',']).map_or(rest, after_digits);
    let rest = skip_any(rest, &["Z", "+99:99", "-99:99", "+9999", "-9999", " +9999", " UTC", " AM", " PM"]);
    let rest = skip_any(skip_any(rest, &["]:", "]"]), &[" 99O+", " 99E+", " 99O", " 99E"]);
    let levels = [" STDOUT", " STDERR", " INFO", " ERROR", " WARNING", " WARN", " DEBUG", " - INFO -", " - ERROR -"];
    let after_level = levels.iter().filter_map(|level| rest.strip_prefix(level)).find(|after| after.starts_with(' '));
    Some(after_level.map_or(rest, |after| after_terragrunt(after).unwrap_or(after)))
}

/// ` [unit] terraform:`
fn after_terragrunt(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let text = if text.starts_with('[') { text.split_once("] ")?.1 } else { text };
    text.strip_prefix("terraform:").or_else(|| text.strip_prefix("tofu:"))
}

fn after_wrapper(line: &str) -> Option<&str> {
    // Azure Pipelines and GitHub Actions mark a line as an error, whatever it starts with.
    let markers = ["##[error]", "##[warning]", "##[debug]", "::error::", ">"];
    if let Some(rest) = markers.iter().find_map(|marker| line.strip_prefix(marker)) {
        // `>` quotes a line in Markdown, but also starts the mark of a read step.
        return (!line.starts_with(">-") && !line.starts_with(">~")).then_some(rest);
    }
    after_log_level(line)
        .or_else(|| after_build_step(line))
        .or_else(|| after_service(line))
        .or_else(|| after_job_and_step(line))
}

/// `[   ERROR]`, from a program's logger.
fn after_log_level(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('[')?.trim_start();
    let levels = ["INFO", "ERROR", "WARNING", "WARN", "DEBUG", "CRITICAL"];
    levels.iter().find_map(|level| rest.strip_prefix(level)?.trim_start().strip_prefix(']'))
}

/// Cloud Build's `Step #1 - "name":`, and BuildKit's `#12 3.456`.
fn after_build_step(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("Step #").map(after_digits) {
        return rest.strip_prefix(':').or_else(|| Some(rest.strip_prefix(" - \"")?.split_once("\":")?.1));
    }
    let seconds = after_digits(line.strip_prefix('#')?).strip_prefix(' ')?;
    after_digits(seconds).strip_prefix('.').map(after_digits)
}

/// Docker Compose's `deploy-1  |`.
fn after_service(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
    (rest.len() < line.len() && rest.starts_with(' ')).then(|| rest.trim_start().strip_prefix('|')).flatten()
}

/// `gh run view --log` puts the job and the step, each with a tab, before the time.
fn after_job_and_step(line: &str) -> Option<&str> {
    let rest = line.split_once('\t')?.1.split_once('\t')?.1.trim_start_matches('\u{feff}');
    after_shape(rest, "9999-99-99T").map(|_| rest)
}
