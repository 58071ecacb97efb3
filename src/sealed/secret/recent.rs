//! Remembers an answer for each of the texts last seen. Files repeat a few keys and values very often.

/// A text that lands on a taken place evicts the one there, so the table never grows.
pub(super) struct Recent<K, V>(Vec<Option<(K, V)>>);

impl<K: AsRef<str> + Clone, V: Copy> Recent<K, V> {
    pub(super) fn new(places: usize) -> Self {
        Self(vec![None; places.next_power_of_two()])
    }

    #[inline(always)]
    pub(super) fn get<'t>(&mut self, text: &'t str, work_out: impl FnOnce() -> V) -> V
    where
        K: From<&'t str>,
    {
        let place = hash(text.as_bytes()) & (self.0.len() - 1);
        match &mut self.0[place] {
            Some((known, answer)) if equal(known.as_ref().as_bytes(), text.as_bytes()) => *answer,
            other => other.insert((text.into(), work_out())).1,
        }
    }
}

impl Recent<Box<str>, ()> {
    pub(super) fn repeats(&mut self, text: &str) -> bool {
        let mut is_new = false;
        self.get(text, || is_new = true);
        !is_new
    }
}

#[inline(always)]
fn hash(text: &[u8]) -> usize {
    let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mut hash = mix(text.len() as u64, last_word(text));
    let mut rest = text;
    while let [a, b, c, d, e, f, g, h, after @ ..] = rest {
        (hash, rest) = (mix(hash, u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h])), after);
    }
    (hash >> 40) as usize
}

/// In wasm, `==` on slices is a call that goes byte by byte.
#[inline(always)]
fn equal(mut a: &[u8], mut b: &[u8]) -> bool {
    if a.len() != b.len() || last_word(a) != last_word(b) {
        return false;
    }
    while let (Some((x, a_rest)), Some((y, b_rest))) = (a.split_first_chunk(), b.split_first_chunk()) {
        if u64::from_le_bytes(*x) != u64::from_le_bytes(*y) {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    true
}

/// The last eight bytes; of a shorter text, some word that has all of its bytes.
#[inline(always)]
fn last_word(text: &[u8]) -> u64 {
    match *text {
        [.., a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        [a, b, c, d, ..] if let [.., e, f, g, h] = *text => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        [a, .., b] => u64::from_le_bytes([a, text[text.len() / 2], b, 0, 0, 0, 0, 0]),
        [a] => a.into(),
        [] => 0,
    }
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn tells_apart_texts_that_differ_in_any_byte(text in "[a-z]{1,20}", at: proptest::sample::Index) {
            let mut other = text.clone().into_bytes();
            other[at.index(text.len())] = b'_';
            assert!(super::equal(text.as_bytes(), text.clone().as_bytes()) && !super::equal(text.as_bytes(), &other));
        }
    }
}
