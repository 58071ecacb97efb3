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

#[inline(always)]
fn hash(mut text: &[u8]) -> usize {
    let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mut hash = text.len() as u64;
    while let Some((word, rest)) = text.split_first_chunk() {
        (hash, text) = (mix(hash, u64::from_le_bytes(*word)), rest);
    }
    let mut last = 0;
    for &byte in text {
        last = last << 8 | u64::from(byte);
    }
    (mix(hash, last) >> 40) as usize
}

/// In wasm, `==` on slices goes byte by byte.
#[inline(always)]
fn equal(mut a: &[u8], mut b: &[u8]) -> bool {
    while let (Some((x, a_rest)), Some((y, b_rest))) = (a.split_first_chunk(), b.split_first_chunk()) {
        if u64::from_le_bytes(*x) != u64::from_le_bytes(*y) {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a == b
}
