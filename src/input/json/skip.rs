//! Passes over JSON, checking its syntax and keeping nothing. Places are byte offsets.

/// The deepest that lists and objects may nest.
pub(in crate::input) const MAX_NESTING: usize = 256;

/// Why reading ended early. It has no message, since one would quote the file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::input) enum Stop {
    /// What stands here is not allowed, or the text ends here.
    At(usize),
    TooDeep,
}

/// The end of the value that starts at `at`, inside `outer` lists and objects.
#[inline(never)]
pub(super) fn value_end(bytes: &[u8], mut at: usize, outer: usize) -> Result<usize, Stop> {
    let mut closers = [0; MAX_NESTING];
    let mut depth = outer;
    loop {
        match bytes.get(at) {
            Some(&opener @ (b'{' | b'[')) => {
                *closers.get_mut(depth).ok_or(Stop::TooDeep)? = closer_of(opener);
                at = after_space(bytes, at + 1);
                if bytes.get(at) != Some(&closer_of(opener)) {
                    depth += 1;
                    at = if opener == b'{' { after_key(bytes, at)?.1 } else { at };
                    continue;
                }
                at += 1;
            }
            Some(b'"') => at = string_end(bytes, at)?,
            _ => at = literal_end(bytes, at)?,
        }
        loop {
            if depth == outer {
                return Ok(at);
            }
            let closer = closers.get(depth - 1);
            at = after_space(bytes, at);
            if bytes.get(at) == Some(&b',') {
                at = after_space(bytes, at + 1);
                at = if closer == Some(&b'}') { after_key(bytes, at)?.1 } else { at };
                break;
            }
            if bytes.get(at) != closer {
                return Err(Stop::At(at));
            }
            (at, depth) = (at + 1, depth - 1);
        }
    }
}

/// In ASCII, each closing bracket comes two after its opening one.
pub(super) fn closer_of(opener: u8) -> u8 {
    opener + 2
}

/// The end of the key at `at`, and the start of its value.
#[inline(always)]
pub(super) fn after_key(bytes: &[u8], at: usize) -> Result<(usize, usize), Stop> {
    if bytes.get(at) != Some(&b'"') {
        return Err(Stop::At(at));
    }
    let end = string_end(bytes, at)?;
    if let Some([b':', b' ', b'!'..=b'~']) = bytes.get(end..).and_then(<[u8]>::first_chunk) {
        return Ok((end, end + 2));
    }
    let colon = after_space(bytes, end);
    if bytes.get(colon) == Some(&b':') { Ok((end, after_space(bytes, colon + 1))) } else { Err(Stop::At(colon)) }
}

/// The end of the number, `true`, `false` or `null` at `at`.
pub(super) fn literal_end(bytes: &[u8], at: usize) -> Result<usize, Stop> {
    match bytes.get(at..).unwrap_or_default() {
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Ok(at + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => Ok(at + 5),
        number @ ([b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]) => Ok(at
            + number.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count()),
        _ => Err(Stop::At(at)),
    }
}

/// A one in each byte of a word.
const ONES: u64 = u64::from_le_bytes([1; 8]);

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    match bytes.split_at_checked(at) {
        Some((_, &[a, b, c, d, e, f, g, h, ..])) => Some(u64::from_le_bytes([a, b, c, d, e, f, g, h])),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn after_space(bytes: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(at) {
        at += 1;
        while let Some(word) = word_at(bytes, at) {
            let others = word ^ (ONES * b' ' as u64);
            at += others.trailing_zeros() as usize / 8;
            if others != 0 {
                break;
            }
        }
    }
    at
}

/// The top bit of the first byte of `word` that is below `limit`, and perhaps of later ones.
#[inline(always)]
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(ONES * limit as u64) & !word & (ONES << 7)
}

/// The end of the string whose opening quote is at `at`.
#[inline(always)]
pub(super) fn string_end(bytes: &[u8], mut at: usize) -> Result<usize, Stop> {
    at += 1;
    loop {
        while let Some(word) = word_at(bytes, at) {
            // Flipping one bit moves the quote next to the control characters, so one test finds both.
            let stops = below(word ^ (ONES * 2), b'!') | below(word ^ (ONES * b'\\' as u64), 1);
            at += stops.trailing_zeros() as usize / 8;
            if stops != 0 {
                break;
            }
        }
        match bytes.get(at) {
            Some(b'"') => return Ok(at + 1),
            Some(b'\\') => at += 2,
            Some(b' '..) => at += 1,
            _ => return Err(Stop::At(at.min(bytes.len()))),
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
