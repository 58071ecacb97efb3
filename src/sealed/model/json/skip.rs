//! Passes over JSON, checking its syntax and keeping nothing. Places are byte offsets.

use crate::sealed::secret::chunks::{self, at_most, equal_to};

/// The deepest that lists and objects may nest.
pub(crate) const MAX_NESTING: usize = 256;

/// Why reading ended early. It has no message, since one would quote the file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// What stands here is not allowed, or the text ends here.
    At(usize),
    TooDeep,
}

/// The end of the value that starts at `at`, inside `outer_depth` lists and objects.
///
/// Nearly every byte of a file goes through this loop, so its helpers are always inlined.
pub(crate) fn value_end(bytes: &[u8], mut at: usize, outer_depth: usize) -> Result<usize, Stop> {
    match bytes.get(at) {
        Some(b'{' | b'[') => {}
        Some(b'"') => return Ok(scan_string(bytes, at)?.end),
        _ => return literal_end(bytes, at),
    }
    let mut closers = [0; MAX_NESTING];
    let mut depth = outer_depth;
    loop {
        // Pass over one value, or step into its first entry.
        match bytes.get(at) {
            Some(&opener @ (b'{' | b'[')) => {
                let closer = closer_of(opener);
                *closers.get_mut(depth).ok_or(Stop::TooDeep)? = closer;
                at = after_space(bytes, at + 1);
                if bytes.get(at) != Some(&closer) {
                    depth += 1;
                    at = entry_value_start(bytes, at, closer)?;
                    continue;
                }
                at += 1;
            }
            Some(b'"') => at = scan_string(bytes, at)?.end,
            _ => at = literal_end(bytes, at)?,
        }
        // Close what ends here, up to the next entry.
        loop {
            if depth == outer_depth {
                return Ok(at);
            }
            let closer = closers[depth - 1];
            at = after_space(bytes, at);
            if bytes.get(at) == Some(&b',') {
                at = entry_value_start(bytes, after_space(bytes, at + 1), closer)?;
                break;
            }
            if bytes.get(at) != Some(&closer) {
                return Err(Stop::At(at));
            }
            at += 1;
            depth -= 1;
        }
    }
}

/// The value under `key`, as the object spells it. Reads no further than that.
pub(crate) fn first_member<'a>(object: &'a str, key: &str) -> Option<&'a str> {
    let bytes = object.as_bytes();
    let mut at = after_space(bytes, 0);
    let mut separator = b'{';
    while bytes.get(at) == Some(&separator) {
        let start = after_space(bytes, at + 1);
        let scanned = scan_key(bytes, start).ok()?;
        let end = value_end(bytes, scanned.value_start, 0).ok()?;
        if &bytes[start + 1..scanned.key.end - 1] == key.as_bytes() {
            return object.get(scanned.value_start..end);
        }
        (at, separator) = (after_space(bytes, end), b',');
    }
    None
}

/// An entry of an object has a key before its value, and one of a list has none.
#[inline(always)]
fn entry_value_start(bytes: &[u8], at: usize, closer: u8) -> Result<usize, Stop> {
    if closer == b'}' { Ok(scan_key(bytes, at)?.value_start) } else { Ok(at) }
}

#[inline(always)]
pub(crate) fn closer_of(opener: u8) -> u8 {
    if opener == b'{' { b'}' } else { b']' }
}

pub(crate) struct ScannedKey {
    pub(crate) key: ScannedString,
    pub(crate) value_start: usize,
}

#[inline(always)]
pub(crate) fn scan_key(bytes: &[u8], at: usize) -> Result<ScannedKey, Stop> {
    if bytes.get(at) != Some(&b'"') {
        return Err(Stop::At(at));
    }
    let key @ ScannedString { end, .. } = scan_string(bytes, at)?;
    // The usual spelling: a colon, one space, and the value.
    if let Some([b':', b' ', b'!'..=b'~']) = bytes.get(end..).and_then(<[u8]>::first_chunk) {
        return Ok(ScannedKey { key, value_start: end + ": ".len() });
    }
    let colon = after_space(bytes, end);
    if bytes.get(colon) != Some(&b':') {
        return Err(Stop::At(colon));
    }
    Ok(ScannedKey { key, value_start: after_space(bytes, colon + 1) })
}

/// The end of the number, `true`, `false` or `null` at `at`.
pub(crate) fn literal_end(bytes: &[u8], at: usize) -> Result<usize, Stop> {
    let rest = bytes.get(at..).unwrap_or_default();
    let length = match rest {
        [b't', b'r', b'u', b'e', ..] => "true".len(),
        [b'f', b'a', b'l', b's', b'e', ..] => "false".len(),
        [b'n', b'u', b'l', b'l', ..] => "null".len(),
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count()
        }
        _ => return Err(Stop::At(at)),
    };
    Ok(at + length)
}

#[inline(always)]
pub(crate) fn after_space(bytes: &[u8], at: usize) -> usize {
    if bytes.get(at).is_none_or(|byte| *byte > b' ') {
        return at;
    }
    chunks::find(bytes, at, |chunk| {
        !(equal_to(chunk, b' ') | equal_to(chunk, b'\n') | equal_to(chunk, b'\r') | equal_to(chunk, b'\t'))
    })
}

#[derive(Clone, Copy)]
pub(crate) struct ScannedString {
    /// Just past the closing quote.
    pub(crate) end: usize,
    pub(crate) has_escapes: bool,
}

/// The string whose opening quote is at `at`.
#[inline(always)]
pub(crate) fn scan_string(bytes: &[u8], mut at: usize) -> Result<ScannedString, Stop> {
    let mut has_escapes = false;
    loop {
        at = chunks::find(bytes, at + 1, |chunk| {
            equal_to(chunk, b'"') | equal_to(chunk, b'\\') | at_most(chunk, b' ' - 1)
        });
        match bytes.get(at) {
            Some(b'"') => return Ok(ScannedString { end: at + 1, has_escapes }),
            Some(b'\\') => (at, has_escapes) = (at + 1, true),
            _ => return Err(Stop::At(at)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn accepts(text: &str) -> bool {
        value_end(text.as_bytes(), 0, 0) == Ok(text.len())
    }

    #[test]
    fn stops_where_a_hand_edit_went_wrong() {
        for (text, at) in
            [(r#"{"a":1 "b":2}"#, 7), (r#"{"a":[1,]}"#, 8), (r#"{"a":[1}"#, 7), ("[\"a\nb\"]", 3), ("[1", 2)]
        {
            assert_eq!(value_end(text.as_bytes(), 0, 0), Err(Stop::At(at)), "{text}");
        }
    }

    #[test]
    fn counts_the_levels_around_the_value() {
        let nested = |levels| "[".repeat(levels) + &"]".repeat(levels);
        assert!(accepts(&nested(MAX_NESTING)));
        assert_eq!(value_end(nested(MAX_NESTING).as_bytes(), 0, 1), Err(Stop::TooDeep));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn agrees_with_serde_json(text in r#"[\[{]([\[\]{},:]|null|-7 |"(a| |!|#|é|\\"|\\\\){0,12}":?| {1,12}|\n){0,6}[\]}]"#) {
            prop_assert_eq!(accepts(&text), serde_json::from_str::<serde_json::Value>(&text).is_ok());
        }
    }
}
