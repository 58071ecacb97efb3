//! Finds `key = value` in free text: dotenv, YAML, HCL, JSON, XML, connection strings, queries, flags and diffs.

use std::ops::Range;

use super::keys::{KeyClass, listed};
use super::looks;

const LONGEST_KEY: usize = 80;
/// Keeps the search linear on text that is one endless line.
const LONGEST_VALUE: usize = 8192;
/// An ordinary value is searched for keys in turn, so it is read only a short way.
const LONGEST_ORDINARY: usize = 200;
/// Words of a command line after which a generated word is a password.
const LEAD_INS: &[&str] = &["-p", "requirepass", "ConvertTo-SecureString"];
const QUERY_CREDENTIALS: &[&str] = &["sig", "signature", "x-amz-signature", "x-goog-signature", "code", "key"];
/// What is left of `&` before a key, in a query that Go wrote as JSON.
const ESCAPED_AMPERSAND: &str = "u0026";
/// First words that open a nested value, or a note such as `(sensitive value)`.
const OPENERS: &[&str] =
    &["{", "[", "{}", "[]", "{{", "{\\", "[\\", "[{", "jsonencode(", "(sensitive", "(known", "(write-only"];
const VARIABLE_STARTS: &[&str] = &["var.", "local.", "module.", "data.", "each.", "$("];

/// Reports each value with the class of its key. The `value` that follows a `name` gets the class of that name.
pub(super) fn assignments(text: &str, mut found: impl FnMut(KeyClass, Range<usize>)) {
    let mut class_of_last_name = KeyClass::Plain;
    let mut secret_end = 0;
    for at in 0..text.len() {
        if at < secret_end {
            continue;
        }
        let Some(assignment) = Assignment::with_separator_at(text, at) else { continue };
        let class = if assignment.key.eq_ignore_ascii_case("value") {
            std::mem::replace(&mut class_of_last_name, KeyClass::Plain)
        } else {
            assignment.class()
        };
        let in_reach = if class.is_secret() { text } else { &text[..text.floor_char_boundary(at + LONGEST_ORDINARY)] };
        let mut next = assignment.value(in_reach, class);
        while let Some(value) = next {
            let content = &text[value.clone()];
            if assignment.gives_name() {
                class_of_last_name = KeyClass::of(content);
            }
            if !looks::is_stand_in(content) {
                found(class, value.clone());
            }
            if class.is_secret() {
                secret_end = value.end;
            }
            next = value_after_arrow(in_reach, value.end);
        }
    }
}

/// What stands between a key and its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Equals,
    Colon,
    /// `=>` or `:=`, or the comma in `define("KEY", "value")`.
    Binding,
    /// The `>` of an XML tag.
    TagEnd,
    Space,
}

impl Separator {
    fn at(bytes: &[u8], at: usize) -> Option<Self> {
        let next = bytes.get(at + 1).copied().unwrap_or(b'\n');
        match bytes[at] {
            b'=' if next == b'>' => Some(Self::Binding),
            b':' if next == b'=' => Some(Self::Binding),
            b',' if at > 0 && matches!(bytes[at - 1], b'"' | b'\'') => Some(Self::Binding),
            b'=' if next != b'=' => Some(Self::Equals),
            // Most other colons are in a type token, an ARN or a URL.
            b':' if b" \t\"'\\".contains(&next) || opens_mixed_word(&bytes[at + 1..]) => Some(Self::Colon),
            b'>' if next > b' ' => Some(Self::TagEnd),
            b' ' if next > b' ' => Some(Self::Space),
            _ => None,
        }
    }
}

/// A key and the separator after it.
struct Assignment<'a> {
    /// All the text before the key.
    before: &'a str,
    key: &'a str,
    separator: Separator,
    separator_end: usize,
}

impl<'a> Assignment<'a> {
    fn with_separator_at(text: &'a str, at: usize) -> Option<Self> {
        let bytes = text.as_bytes();
        let separator = Separator::at(bytes, at)?;
        let key_end = match separator {
            Separator::Equals | Separator::Colon | Separator::Binding => {
                at - count_back(&bytes[..at], |byte| b" \t\"'\\]".contains(&byte))
            }
            Separator::TagEnd => at - count_back(&bytes[..at], |byte| byte == b'"'),
            Separator::Space => at,
        };
        let key_length = count_back(&bytes[..key_end], |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
        let (before, key) = text[..key_end].split_at(key_end - key_length);
        let after = &bytes[at + 1..];
        let is_assignment = match separator {
            Separator::TagEnd => ["<", "name=\"", "key=\""].iter().any(|start| before.ends_with(start)),
            Separator::Binding => !key.is_empty() && is_bound(before, bytes[at]),
            Separator::Space => announces_value(&text[..key_end], key, after),
            Separator::Colon if after.first().is_some_and(u8::is_ascii_alphanumeric) => !before.ends_with([':', '/']),
            Separator::Colon | Separator::Equals => !key.is_empty(),
        };
        let is_two_signs = separator == Separator::Binding && bytes[at] != b',';
        let separator_end = at + 1 + usize::from(is_two_signs);
        if is_assignment { Some(Self { before, key, separator, separator_end }) } else { None }
    }

    fn is_in_query(&self) -> bool {
        self.separator == Separator::Equals
            && (self.before.ends_with(['?', '&']) || self.key.starts_with(ESCAPED_AMPERSAND))
    }

    /// Whether the value names the next `value`.
    fn gives_name(&self) -> bool {
        listed(&["name", "key"], self.key) && !self.is_in_query()
    }

    fn class(&self) -> KeyClass {
        let Self { before, key, separator, .. } = *self;
        if self.is_in_query() && listed(QUERY_CREDENTIALS, key.trim_start_matches(ESCAPED_AMPERSAND)) {
            return KeyClass::Credential;
        }
        match separator {
            Separator::Space if !key.starts_with("--") => KeyClass::Credential,
            Separator::Colon if before.ends_with(" -u ") || before.ends_with(" --user ") => KeyClass::Credential,
            // The end of a type token, as in `random:index:RandomPassword: (create)`.
            Separator::Colon if before.ends_with(':') && key.starts_with(char::is_uppercase) => KeyClass::Label,
            _ => KeyClass::of(key),
        }
    }

    fn value(&self, text: &str, class: KeyClass) -> Option<Range<usize>> {
        let blanks = count(&text.as_bytes()[self.separator_end..], |byte| matches!(byte, b' ' | b'\t'));
        let start = self.separator_end + blanks;
        if let Some(content) = quoted(text, start) {
            return Some(content);
        }
        let word = line_until(text, start, b" \t\"");
        if let Some(tag) = text[word.clone()].strip_prefix("<<") {
            return if class.is_secret() { Some(heredoc(text, word.end, tag)) } else { None };
        }
        if is_expression(&text[word.clone()]) {
            return None;
        }
        let value = match self.separator {
            Separator::Equals => self.value_after_equals(text, word, class),
            Separator::Colon => self.value_after_colon(text, word)?,
            Separator::TagEnd => line_until(text, start, b"<"),
            Separator::Space => line_until(text, start, b" \t\";"),
            // In code, what is not in quotes is an expression.
            Separator::Binding => return None,
        };
        if value.is_empty() { None } else { Some(value) }
    }

    /// `word` is the value's first.
    fn value_after_equals(&self, text: &str, word: Range<usize>, class: KeyClass) -> Range<usize> {
        if self.is_in_query() {
            return line_until(text, word.start, b" \t\"'&<\\");
        }
        let is_in_connection_string = self.before.ends_with(';');
        if is_in_connection_string {
            return line_until(text, word.start, b";\"");
        }
        if self.opens_line() && class.is_secret() {
            let line = line_until(text, word.start, b"");
            let opens_connection_string =
                text[line.clone()].split_once(';').is_some_and(|(_, rest)| rest.contains('='));
            if opens_connection_string {
                return line_until(text, word.start, b";\"");
            }
            // A flag after the value makes it a command line, where a space ends it.
            let is_command_line = text[line.clone()].contains(['=', '/', '-', '#']);
            return if is_command_line { word } else { line };
        }
        line_until(text, word.start, b" \t\";")
    }

    /// `word` is the value's first.
    fn value_after_colon(&self, text: &str, word: Range<usize>) -> Option<Range<usize>> {
        let (start, first) = (word.start, &text[word.clone()]);
        if matches!(first, "|" | "|-" | ">" | ">-") {
            return Some(self.yaml_block(text, word.end));
        }
        // Errors open with a capitalised code: `ExpiredToken: The token has expired`.
        let may_be_error_code = self.key.starts_with(char::is_uppercase) && self.key.contains(char::is_lowercase);
        if self.opens_line() && !may_be_error_code {
            let line = line_until(text, start, b"");
            let length = text[line.clone()].find(" => ").unwrap_or(line.len());
            return Some(start..start + length);
        }
        let is_alone_on_line = self.opens_line() && line_until(text, start, b"") == word;
        if is_alone_on_line || looks::is_unlike_prose(first) {
            return Some(start..start + first.trim_end_matches([',', '.', ')', '}']).len());
        }
        None
    }

    /// The blanks, list dashes and diff signs before the key.
    fn indent(&self) -> usize {
        count_back(self.before.as_bytes(), |byte| matches!(byte, b' ' | b'\t' | b'-' | b'+' | b'~'))
    }

    fn opens_line(&self) -> bool {
        let before_indent = &self.before[..self.before.len() - self.indent()];
        before_indent.is_empty() || before_indent.ends_with('\n')
    }

    /// The lines after the one with `position` that are indented further than the key.
    fn yaml_block(&self, text: &str, position: usize) -> Range<usize> {
        let key_indent = self.indent();
        let mut lines = within_reach(text, position).split_inclusive('\n');
        let start = position + lines.next().map_or(0, str::len);
        let inner = lines.take_while(|line| line.len() - line.trim_start_matches(' ').len() > key_indent);
        start..start + inner.map(str::len).sum::<usize>()
    }
}

/// Whether a space after `key`, which ends `text`, makes a value of what comes `after`.
fn announces_value(text: &str, key: &str, after: &[u8]) -> bool {
    let is_long_flag = key.starts_with("--") && !after.starts_with(b"-");
    let is_sql_password = matches!(after, [b'\'' | b'"', ..])
        && (key.eq_ignore_ascii_case("password") || text.ends_with("IDENTIFIED BY"));
    if is_long_flag || is_sql_password {
        return true;
    }
    if opens_mixed_word(after) {
        return listed(LEAD_INS, key) || KeyClass::of(key) == KeyClass::Credential;
    }
    is_directive(&text[..text.len() - key.len()], key, after)
}

/// A line of configuration with no sign in it: `requirepass word`, `set $api_key "word";`.
fn is_directive(before: &str, key: &str, after: &[u8]) -> bool {
    let (value, rest) = after.split_at(after.iter().take(LONGEST_KEY).take_while(|&&byte| byte > b' ').count());
    if !matches!(rest, [] | [b'\n' | b'\r', ..]) || KeyClass::of(key) != KeyClass::Credential {
        return false;
    }
    // A sentence can end in `password` and one more word, and nginx's `proxy_pass` takes an address.
    let opens_line = before.trim_end_matches([' ', '\t']).ends_with('\n')
        || (before.is_empty() && (!rest.is_empty() || listed(LEAD_INS, key)));
    let is_setting = opens_line && !key.starts_with(char::is_uppercase) && value.len() > 1;
    (is_setting || value.ends_with(b";")) && !key.ends_with("_pass")
}

/// Whether a key is bound by this sign. A diff also has an arrow, after the old value, and a list has commas.
fn is_bound(before: &str, sign: u8) -> bool {
    let before = before.trim_end_matches(['"', '\'', '\\']);
    if sign == b',' { before.ends_with('(') } else { !before.ends_with(": ") && !before.ends_with("= ") }
}

fn opens_mixed_word(bytes: &[u8]) -> bool {
    let length = bytes.iter().take(LONGEST_KEY).take_while(|&&byte| byte > b' ').count();
    looks::is_mixed(&bytes[..length])
}

/// Whether the first word of a value shows that it is not written out here.
fn is_expression(word: &str) -> bool {
    let is_shell_variable =
        word.strip_prefix('$').is_some_and(|name| looks::is_made_of(name, u8::is_ascii_uppercase, b"_"));
    is_shell_variable
        || OPENERS.contains(&word)
        || VARIABLE_STARTS.iter().any(|start| word.starts_with(start))
        || is_attribute_reference(word)
}

/// Such as `random_password.db.result`, in the source line that Terraform prints with an error.
fn is_attribute_reference(word: &str) -> bool {
    let Some((kind, name_and_attribute)) = word.split_once('.') else { return false };
    kind.contains('_')
        && name_and_attribute.contains('.')
        && looks::is_made_of(word, u8::is_ascii_lowercase, b"0123456789_-[].")
}

/// The content of the string that opens at `start`, whose quotes may themselves be escaped.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let opening_backslashes = count(&bytes[start..], |byte| byte == b'\\');
    let &quote @ (b'"' | b'\'') = bytes.get(start + opening_backslashes)? else { return None };
    let content_start = start + opening_backslashes + 1;
    // Each round of escaping doubles the backslashes, so this many spell one backslash of the content.
    let one_backslash = 2 * (opening_backslashes + 1);
    let mut backslashes = 0;
    let mut end = content_start;
    for &byte in bytes[content_start..].iter().take(LONGEST_VALUE) {
        let closes = byte == quote && backslashes % one_backslash == opening_backslashes;
        if closes || byte == b'\n' {
            break;
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        end += 1;
    }
    if bytes.get(end) == Some(&quote) {
        end -= opening_backslashes;
    }
    Some(content_start..text.floor_char_boundary(end))
}

/// From `start` up to the line that repeats the tag of `<<TAG` or `<<-TAG`.
fn heredoc(text: &str, start: usize, tag: &str) -> Range<usize> {
    let body = within_reach(text, start);
    start..start + body.find(tag.trim_start_matches('-')).unwrap_or(body.len())
}

/// The new value in `"old" => "new"`, given where the old one ends.
fn value_after_arrow(text: &str, old_end: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let arrow = old_end + count(&bytes[old_end..], |byte| b"\\\"' ".contains(&byte));
    if !matches!(bytes[arrow..], [b'=' | b'-', b'>', b' ', ..]) {
        return None;
    }
    let start = arrow + "=> ".len();
    if let Some(content) = quoted(text, start) {
        return Some(content);
    }
    let word = start..text.floor_char_boundary(start + count(&bytes[start..], |byte| byte > b' '));
    if is_expression(&text[word.clone()]) { None } else { Some(word) }
}

/// From `start` up to one of the `stops` or the end of the line, without the blanks at its end.
fn line_until(text: &str, start: usize, stops: &[u8]) -> Range<usize> {
    let length = count(&text.as_bytes()[start..], |byte| !matches!(byte, b'\n' | b'\r') && !stops.contains(&byte));
    start..start + text[start..text.floor_char_boundary(start + length)].trim_end().len()
}

/// As much of the text from `start` as one value can take.
fn within_reach(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + LONGEST_VALUE)]
}

/// How many bytes at the start pass the test, up to the length of a value.
fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take(LONGEST_VALUE).take_while(|&&byte| test(byte)).count()
}

/// How many bytes at the end pass the test, up to the length of a key.
fn count_back(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().rev().take(LONGEST_KEY).take_while(|&&byte| test(byte)).count()
}
