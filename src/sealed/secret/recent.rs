//! Remembers an answer for each of the texts last seen. Files repeat a few keys and values very often.
//!
//! This runs for every key of a file. With foldhash and `==` in place of the two functions below, the whole scan takes
//! about a quarter longer in wasm.

use std::cmp::Ordering;

/// A text that lands on a taken slot evicts the one there, so the table never grows.
pub(super) struct Recent<K, V> {
    /// The length is a power of two.
    slots: Vec<Option<(K, V)>>,
}

impl<K: AsRef<str> + Clone, V: Copy> Recent<K, V> {
    pub(super) fn new(slots: usize) -> Self {
        Self { slots: vec![None; slots.next_power_of_two()] }
    }

    /// The remembered answer for `text`, or else the one from `work_out`.
    #[inline(always)]
    pub(super) fn get<'t>(&mut self, text: &'t str, work_out: impl FnOnce() -> V) -> V
    where
        K: From<&'t str>,
    {
        /// The low bits of a product depend only on the low bits of its factors.
        const WEAK_BITS: u32 = 40;
        let index = (hash(text.as_bytes()) >> WEAK_BITS) as usize & (self.slots.len() - 1);
        let slot = &mut self.slots[index];
        if let Some((known, answer)) = slot
            && equal(known.as_ref().as_bytes(), text.as_bytes())
        {
            return *answer;
        }
        let answer = work_out();
        *slot = Some((text.into(), answer));
        answer
    }

    /// Whether `text` is remembered with this very answer. If it is not remembered at all, it now is.
    #[inline(always)]
    pub(super) fn repeats<'t>(&mut self, text: &'t str, answer: V) -> bool
    where
        K: From<&'t str>,
        V: PartialEq,
    {
        let mut is_new = false;
        let known = self.get(text, || {
            is_new = true;
            answer
        });
        !is_new && known == answer
    }
}

/// Fibonacci hashing, eight bytes at a time.
#[inline(always)]
pub(super) fn hash(text: &[u8]) -> u64 {
    let mut hash = mix(text.len() as u64, last_word(text));
    let mut rest = text;
    while let &[a, b, c, d, e, f, g, h, ref after @ ..] = rest {
        hash = mix(hash, u64::from_le_bytes([a, b, c, d, e, f, g, h]));
        rest = after;
    }
    hash
}

#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    /// Brings the well-mixed bits down.
    const ROTATION: u32 = 29;
    (hash.rotate_left(ROTATION) ^ word).wrapping_mul(GOLDEN_RATIO)
}

/// In wasm, `==` on slices is a call that goes byte by byte, and from the start, which all URNs share.
#[inline(always)]
pub(super) fn equal(mut a: &[u8], mut b: &[u8]) -> bool {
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

#[inline(always)]
pub(super) fn starts_with(text: &[u8], start: &[u8]) -> bool {
    matches!(text.get(..start.len()), Some(head) if equal(head, start))
}

/// As `a.cmp(b)`, which in wasm would go through their common start byte by byte.
pub(super) fn order(mut a: &[u8], mut b: &[u8]) -> Ordering {
    while let (Some((x, a_rest)), Some((y, b_rest))) = (a.split_first_chunk(), b.split_first_chunk()) {
        let differing = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if differing != 0 {
            let at = (differing.trailing_zeros() / u8::BITS) as usize;
            return x[at].cmp(&y[at]);
        }
        (a, b) = (a_rest, b_rest);
    }
    a.cmp(b)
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
        fn orders_as_the_standard_library_does(start in "[ab]{0,20}", a in "[abé]{0,12}", b in "[abé]{0,12}") {
            let (a, b) = (start.clone() + &a, start + &b);
            assert_eq!(super::order(a.as_bytes(), b.as_bytes()), a.cmp(&b));
        }

        #[test]
        fn tells_apart_texts_that_differ_in_any_byte(text in "[a-z]{1,20}", at: proptest::sample::Index) {
            let mut other = text.clone().into_bytes();
            other[at.index(text.len())] = b'_';
            assert!(super::equal(text.as_bytes(), text.clone().as_bytes()) && !super::equal(text.as_bytes(), &other));
        }
    }
}
