//! Searches bytes sixteen at a time, in place. The runs in JSON are too short to pay for a call of `memchr`.

pub(crate) use wide::u8x16 as Chunk;

/// Flags each byte that is `byte`.
#[inline(always)]
pub(crate) fn equal_to(chunk: Chunk, byte: u8) -> Chunk {
    chunk.simd_eq(Chunk::splat(byte))
}

/// Flags each byte that is `limit` or less.
#[inline(always)]
pub(crate) fn at_most(chunk: Chunk, limit: u8) -> Chunk {
    chunk.min(Chunk::splat(limit)).simd_eq(chunk)
}

/// The place of the first flagged byte from `at` on, or else the length.
#[inline(always)]
pub(crate) fn find(bytes: &[u8], mut at: usize, flag: impl Fn(Chunk) -> Chunk) -> usize {
    while at < bytes.len() {
        let chunk = bytes[at..].first_chunk().map_or_else(|| padded(&bytes[at..]), |whole| Chunk::from_array(*whole));
        let flags = flag(chunk).to_bitmask();
        if flags != 0 {
            return bytes.len().min(at + flags.trailing_zeros() as usize);
        }
        at += size_of::<Chunk>();
    }
    bytes.len()
}

#[cold]
fn padded(rest: &[u8]) -> Chunk {
    let mut chunk = [0; size_of::<Chunk>()];
    chunk[..rest.len()].copy_from_slice(rest);
    Chunk::from_array(chunk)
}
