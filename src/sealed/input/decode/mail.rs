//! Undoes what a mail does to the spaces of a hand-over bundle. The bundle's own odd spaces are escaped.

const BUNDLE_KEY: &str = "\"whyreplaceBundle\"";
/// The key comes first in a bundle, and this leaves room for a mail's opening.
const SEARCHED_BYTES: usize = 1 << 16;
const WITHOUT_WIDTH: [char; 3] = ['\u{200b}', '\u{2060}', '\u{feff}'];

pub(crate) fn is_mail_space(letter: char) -> bool {
    (letter.is_whitespace() && !letter.is_ascii()) || WITHOUT_WIDTH.contains(&letter)
}

/// `None` when the text holds no bundle.
pub(super) fn with_plain_spaces(text: &str) -> Option<String> {
    let start = text[..text.floor_char_boundary(SEARCHED_BYTES)].find(BUNDLE_KEY)?;
    let plain = |text: &str| text.replace(WITHOUT_WIDTH, "").replace(is_mail_space, " ");
    let mut mended = plain(&text[..start]).replace("&nbsp;", " ");
    let mut in_string = false;
    for line in plain(&text[start..]).lines() {
        let (mut is_escaped, line) = (false, if in_string { line.trim_start_matches([' ', '>']) } else { line });
        let mut rest = line.trim_end();
        while let Some(letter) = rest.chars().next() {
            if !in_string && let Some(after) = rest.strip_prefix("&nbsp;") {
                rest = after;
                continue;
            }
            in_string ^= letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            mended.push(letter);
            rest = &rest[letter.len_utf8()..];
        }
        // Only a sentence has spaces to wrap at. A name that was cut in two stays damaged, and is not guessed at.
        let last_word = line.trim_end().rsplit(' ').next().unwrap_or_default();
        let may_be_cut =
            !last_word.ends_with(['}', ',']) && last_word.contains([':', '_']) && !last_word.ends_with(':');
        let is_stand_in = last_word.starts_with('"') && last_word.contains(|digit: char| digit.is_ascii_digit());
        mended.push(if in_string && !may_be_cut && !is_stand_in && !last_word.ends_with('-') { ' ' } else { '\n' });
    }
    Some(mended)
}
