//! Breaks a bundle's JSON into lines that a customer can read through: one for each sentence, step or property.

/// Lists with an item on each line.
const BROKEN_LISTS: &str = "gaps versions cards changes findings evidence fixes steps rows";
/// Those whose items have a field on each line too.
const BROKEN_ITEMS: &str = "cards findings fixes";

/// `compact` has no white space outside its strings.
pub(super) fn lay_out(compact: &str) -> String {
    let listed = |list: &str, key: &str| list.split(' ').any(|entry| entry == key);
    let mut text = String::with_capacity(compact.len() * 5 / 4);
    // For each open list or object, its key and whether it is broken.
    let mut open: Vec<(&str, bool)> = Vec::new();
    let (mut last_string, mut string_start, mut escaped) = ("", None, false);
    for (at, letter) in compact.char_indices() {
        if let Some(start) = string_start {
            if letter == '"' && !escaped {
                (last_string, string_start) = (&compact[start..at], None);
            }
            escaped = letter == '\\' && !escaped;
            text.push(letter);
            continue;
        }
        if matches!(letter, '}' | ']') && open.pop().is_some_and(|(_, broken)| broken) {
            new_line(&mut text, &open);
        }
        text.push(letter);
        match letter {
            '"' => string_start = Some(at + 1),
            '[' => open.push((last_string, compact[..at].ends_with(':') && listed(BROKEN_LISTS, last_string))),
            '{' => open.push(("", open.last().is_none_or(|(key, _)| listed(BROKEN_ITEMS, key)))),
            _ => {}
        }
        match letter {
            '[' | '{' | ',' if open.last().is_some_and(|(_, broken)| *broken) => new_line(&mut text, &open),
            ',' | ':' => text.push(' '),
            _ => {}
        }
    }
    text + "\n"
}

fn new_line(text: &mut String, open: &[(&str, bool)]) {
    text.push('\n');
    text.extend(open.iter().filter(|(_, broken)| *broken).map(|_| "  "));
}
