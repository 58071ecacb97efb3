//! Finds `key = value` in free text: dotenv, YAML, HCL, JSON, XML, connection strings, queries, flags and diffs.

use std::ops::Range;

use super::keys::{KeyClass, listed};
use super::looks;

const LONGEST_KEY: usize = 80;
/// Keeps the search linear on text that is one endless line.
const LONGEST_VALUE: usize = 8192;
const LONGEST_ORDINARY: usize = 200;
/// Words of a command line after which a generated word is a password.
const LEAD_INS: &str = "-p requirepass ConvertTo-SecureString";
const QUERY_CREDENTIALS: &str = "sig signature x-amz-signature x-goog-signature code key";

type Each<'a> = &'a mut dyn FnMut(KeyClass, Range<usize>);

/// Reports each value with the class of its key. The `value` that follows a `name` gets the class of that name.
pub(super) fn assignments(text: &str, each: Each<'_>) {
    let bytes = text.as_bytes();
    let (mut named, mut done) = (KeyClass::Plain, 0);
    for at in 0..bytes.len() {
        let Some(site) = (at >= done).then(|| Site::at(text, at)).flatten() else { continue };
        let key = &text[site.key.clone()];
        let is = |word: &str| key.eq_ignore_ascii_case(word);
        let class = if is("value") { std::mem::replace(&mut named, KeyClass::Plain) } else { site.class(text) };
        // An ordinary value is searched for keys in turn, so it is read only a short way.
        let near = if class.is_secret() { text } else { &text[..text.floor_char_boundary(at + LONGEST_ORDINARY)] };
        let mut next = site.value(near, class);
        while let Some(value) = next {
            let content = &text[value.clone()];
            if (is("name") || is("key")) && !site.is_in_query(text) {
                named = KeyClass::of(content);
            }
            if !looks::is_stand_in(content) {
                each(class, value.clone());
            }
            if class.is_secret() {
                done = value.end;
            }
            next = after_arrow(near, value.end);
        }
    }
}

/// A key and the sign after it.
struct Site {
    key: Range<usize>,
    sign: u8,
    /// Just past the sign.
    after: usize,
}

impl Site {
    fn at(text: &str, at: usize) -> Option<Self> {
        let bytes = text.as_bytes();
        let (sign, next) = (bytes[at], bytes.get(at + 1).copied().unwrap_or(b'\n'));
        let is_sign = match sign {
            b'=' => next != b'=',
            // Most other colons are in a type token, an ARN or a URL.
            b':' => matches!(next, b' ' | b'\t' | b'"' | b'\'' | b'\\') || opens_mixed_word(bytes, at + 1),
            b'>' | b' ' => next > b' ',
            _ => false,
        };
        if !is_sign {
            return None;
        }
        let padding: &[u8] = if matches!(sign, b'=' | b':') { b" \t\"'\\]" } else { b"" };
        let end = at - run_back(&bytes[..at], |byte| padding.contains(&byte));
        let start = end - run_back(&bytes[..end], |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
        let key = &text[start..end];
        let fits = match sign {
            b'>' => bytes[..start].ends_with(b"<"),
            b' ' => {
                (key.starts_with("--") && next != b'-')
                    || (matches!(next, b'\'' | b'"') && is_sql_lead_in(text, start, end))
                    || (opens_mixed_word(bytes, at + 1)
                        && (listed(LEAD_INS, key) || KeyClass::of(key) == KeyClass::Credential))
            }
            b':' if next.is_ascii_alphanumeric() => !bytes[..start].ends_with(b":") && !bytes[..start].ends_with(b"/"),
            _ => !key.is_empty(),
        };
        fits.then_some(Self { key: start..end, sign, after: at + 1 })
    }

    fn before(&self, text: &str) -> Option<u8> {
        text.as_bytes()[..self.key.start].last().copied()
    }

    fn is_in_query(&self, text: &str) -> bool {
        let is_escaped = text[self.key.clone()].starts_with("u0026");
        self.sign == b'=' && (matches!(self.before(text), Some(b'?' | b'&')) || is_escaped)
    }

    fn class(&self, text: &str) -> KeyClass {
        let key = &text[self.key.clone()];
        if self.is_in_query(text) && listed(QUERY_CREDENTIALS, key.trim_start_matches("u0026")) {
            return KeyClass::Credential;
        }
        match self.sign {
            b' ' if !key.starts_with("--") => KeyClass::Credential,
            b':' if text[..self.key.start].ends_with(" -u ") || text[..self.key.start].ends_with(" --user ") => {
                KeyClass::Credential
            }
            // The end of a type token, as in `random:index:RandomPassword: (create)`.
            b':' if self.before(text) == Some(b':') && key.starts_with(char::is_uppercase) => KeyClass::Label,
            _ => KeyClass::of(key),
        }
    }

    fn value(&self, text: &str, class: KeyClass) -> Option<Range<usize>> {
        let bytes = text.as_bytes();
        let start = self.after + run(&bytes[self.after..], |byte| matches!(byte, b' ' | b'\t'));
        if let Some(quoted) = quoted(text, start) {
            return Some(quoted);
        }
        let until = |stops: &[u8]| {
            let end = start + run(&bytes[start..], |byte| !matches!(byte, b'\n' | b'\r') && !stops.contains(&byte));
            start..start + text[start..text.floor_char_boundary(end)].trim_end().len()
        };
        let word = until(b" \t\"");
        let first = &text[word.clone()];
        if let Some(tag) = first.strip_prefix("<<").map(|tag| tag.trim_start_matches('-')) {
            let body = &text[word.end..text.floor_char_boundary(word.end + LONGEST_VALUE)];
            return class.is_secret().then(|| word.end..word.end + body.find(tag).unwrap_or(body.len()));
        } else if is_expression(first) {
            return None;
        }
        let value = match self.sign {
            b'>' => until(b"<"),
            b'=' if self.is_in_query(text) => until(b" \t\"'&<\\"),
            b'=' if self.before(text) == Some(b';') => until(b";\""),
            // A flag after the value makes it a command line, where a space ends it.
            b'=' if self.opens_line(text) && class.is_secret() && !first.contains(';') && word.start == self.after => {
                Some(until(b"")).filter(|line| !text[line.clone()].contains(['=', '/', '-'])).unwrap_or(word)
            }
            b'=' => until(b" \t\";"),
            b':' if matches!(first, "|" | "|-" | ">" | ">-") => self.block(text, word.end),
            // Errors open with a capitalised code: `ExpiredToken: The token has expired`.
            b':' if self.opens_line(text) && !self.is_capitalised(text) => {
                let line = until(b"");
                text[line.clone()].find(" => ").map_or(line, |length| start..start + length)
            }
            b':' if looks::is_unlike_prose(first) || (self.opens_line(text) && until(b"") == word) => {
                start..start + first.trim_end_matches([',', '.', ')', '}']).len()
            }
            b':' => return None,
            _ => word,
        };
        (!value.is_empty()).then_some(value)
    }

    fn is_capitalised(&self, text: &str) -> bool {
        let key = &text[self.key.clone()];
        key.starts_with(char::is_uppercase) && key.contains(char::is_lowercase)
    }

    fn indent(&self, text: &str) -> usize {
        run_back(&text.as_bytes()[..self.key.start], |byte| matches!(byte, b' ' | b'\t' | b'-' | b'+' | b'~'))
    }

    fn opens_line(&self, text: &str) -> bool {
        matches!(text.as_bytes()[..self.key.start - self.indent(text)].last(), None | Some(b'\n'))
    }

    /// A YAML block: the lines that are indented further than the key.
    fn block(&self, text: &str, start: usize) -> Range<usize> {
        let indent = self.indent(text);
        let mut lines = text[start..text.floor_char_boundary(start + LONGEST_VALUE)].split_inclusive('\n');
        let start = start + lines.next().map_or(0, str::len);
        let inner = lines.take_while(|line| line.len() - line.trim_start_matches(' ').len() > indent);
        start..start + inner.map(str::len).sum::<usize>()
    }
}

fn opens_mixed_word(bytes: &[u8], start: usize) -> bool {
    let word = &bytes[start..bytes.len().min(start + LONGEST_KEY)];
    looks::is_mixed(&word[..run(word, |byte| byte > b' ')])
}

/// `PASSWORD 'x'` and `IDENTIFIED BY 'x'`.
fn is_sql_lead_in(text: &str, start: usize, end: usize) -> bool {
    text[start..end].eq_ignore_ascii_case("password") || text[..end].ends_with("IDENTIFIED BY")
}

/// Opens a nested value or a note such as `(sensitive value)`, or names a variable.
fn is_expression(word: &str) -> bool {
    let is_shell_variable = |name: &str| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    matches!(
        word,
        "{" | "[" | "{}" | "[]" | "(sensitive" | "(known" | "(write-only" | "jsonencode(" | "{{" | "{\\" | "[\\" | "[{"
    ) || ["var.", "local.", "module.", "data.", "each.", "$("].iter().any(|start| word.starts_with(start))
        || word.strip_prefix('$').is_some_and(is_shell_variable)
        || is_attribute_reference(word)
}

/// Such as `random_password.db.result`, in the source line that Terraform prints with an error.
fn is_attribute_reference(word: &str) -> bool {
    let is_name = |part: &str| part.bytes().all(|byte| byte.is_ascii_lowercase() || b"0123456789_-[]".contains(&byte));
    word.split('.').count() >= 3
        && word.split('.').all(is_name)
        && word.split('.').next().is_some_and(|kind| kind.contains('_'))
}

/// The content of the string that opens at `start`, whose quotes may themselves be escaped.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let depth = run(&bytes[start..], |byte| byte == b'\\');
    let quote = *bytes.get(start + depth).filter(|byte| matches!(byte, b'"' | b'\''))?;
    let content = start + depth + 1;
    let mut slashes = 0;
    let length = run(&bytes[content..], |byte| {
        let closes = byte == b'\n' || (byte == quote && slashes % (2 * depth + 2) == depth);
        slashes = if byte == b'\\' { slashes + 1 } else { 0 };
        !closes
    });
    let is_closed = bytes.get(content + length) == Some(&quote);
    Some(content..text.floor_char_boundary(content + length - if is_closed { depth } else { 0 }))
}

/// The new value in `"old" => "new"`, given where the old one ends.
fn after_arrow(text: &str, end: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let arrow = end + run(&bytes[end..], |byte| b"\\\"' ".contains(&byte));
    let start = matches!(bytes[arrow..], [b'=' | b'-', b'>', b' ', ..]).then_some(arrow + "=> ".len())?;
    quoted(text, start).or_else(|| {
        let word = start..text.floor_char_boundary(start + run(&bytes[start..], |byte| byte > b' '));
        (!is_expression(&text[word.clone()])).then_some(word)
    })
}

fn run(bytes: &[u8], mut test: impl FnMut(u8) -> bool) -> usize {
    bytes.iter().take(LONGEST_VALUE).take_while(|&&byte| test(byte)).count()
}

fn run_back(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().rev().take(LONGEST_KEY).take_while(|&&byte| test(byte)).count()
}
