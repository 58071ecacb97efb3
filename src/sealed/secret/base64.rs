//! Finds text inside base64.
//!
//! This is tried at every word of a file, with no idea where the base64 ends or which alphabet it has. So unlike a
//! library's decoder, it stops at the first byte that is not text, and says how far it got.

/// Shorter text comes out of ordinary words by chance.
const SHORTEST_TEXT: usize = 6;

pub(super) struct Base64Text {
    pub(super) text: String,
    /// How many bytes of base64 gave the text.
    pub(super) encoded_length: usize,
}

/// Decodes base64 of either alphabet for as long as it gives text.
pub(super) fn base64_text(encoded: &[u8]) -> Option<Base64Text> {
    // Most words fail within a few letters, so these two checks allocate nothing.
    if !may_open_text(encoded) || PrintableBytes::new(encoded).take(SHORTEST_TEXT).count() < SHORTEST_TEXT {
        return None;
    }
    let mut bytes = Vec::new();
    let mut end = 0;
    for (byte, read) in PrintableBytes::new(encoded) {
        bytes.push(byte);
        end = read;
    }
    let text = bytes.utf8_chunks().next()?.valid();
    if text.len() < SHORTEST_TEXT {
        return None;
    }
    let encoded_length = if text.len() == bytes.len() {
        end + encoded[end..].iter().take_while(|&&byte| byte == b'=').count()
    } else {
        // Bytes that are not text cover no input, or the next word would be skipped.
        (text.len() * 4).div_ceil(3)
    };
    Some(Base64Text { text: text.to_owned(), encoded_length })
}

/// The text that all of `encoded` stands for.
pub(super) fn whole_base64_text(encoded: &str) -> Option<String> {
    let decoded = base64_text(encoded.as_bytes())?;
    if decoded.encoded_length == encoded.len() { Some(decoded.text) } else { None }
}

/// A quick look at the first three bytes.
fn may_open_text(encoded: &[u8]) -> bool {
    let &[a, b, c, d, ..] = encoded else { return false };
    let (Some(a), Some(b), Some(c), Some(d)) = (digit_value(a), digit_value(b), digit_value(c), digit_value(d)) else {
        return [a, b, c, d].into_iter().any(is_line_end);
    };
    let (first, second, third) = (a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d);
    can_follow(0, first) && can_follow(first, second) && can_follow(second, third)
}

/// Each decoded byte with how much of the input has been read, up to the first that is not printable.
struct PrintableBytes<'a> {
    encoded: &'a [u8],
    read: usize,
    bits: u32,
    /// How many of the low `bits` are not yet part of a byte.
    bit_count: u32,
    previous: u8,
}

impl<'a> PrintableBytes<'a> {
    fn new(encoded: &'a [u8]) -> Self {
        Self { encoded, read: 0, bits: 0, bit_count: 0, previous: 0 }
    }
}

impl Iterator for PrintableBytes<'_> {
    type Item = (u8, usize);

    fn next(&mut self) -> Option<Self::Item> {
        const BITS_PER_DIGIT: u32 = 6;
        while self.bit_count < u8::BITS {
            let digit = *self.encoded.get(self.read)?;
            self.read += 1;
            if !is_line_end(digit) {
                self.bits = self.bits << BITS_PER_DIGIT | u32::from(digit_value(digit)?);
                self.bit_count += BITS_PER_DIGIT;
            }
        }
        self.bit_count -= u8::BITS;
        let byte = (self.bits >> self.bit_count) as u8;
        if !can_follow(self.previous, byte) {
            return None;
        }
        self.previous = byte;
        Some((byte, self.read))
    }
}

/// Whether `byte` can follow `previous` in printable UTF-8.
fn can_follow(previous: u8, byte: u8) -> bool {
    const FIRST_LEAD: u8 = 0xC2;
    const LAST_LEAD: u8 = 0xF4;
    let is_continuation = matches!(byte, 0x80..0xC0);
    if is_continuation {
        return !previous.is_ascii();
    }
    previous < FIRST_LEAD && matches!(byte, b'\t' | b'\n' | b'\r' | b' '..=b'~' | FIRST_LEAD..=LAST_LEAD)
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn digit_value(digit: u8) -> Option<u8> {
    match digit {
        b'A'..=b'Z' => Some(digit - b'A'),
        b'a'..=b'z' => Some(digit - b'a' + 26),
        b'0'..=b'9' => Some(digit - b'0' + 52),
        b'+' | b'-' => Some(62),
        b'/' | b'_' => Some(63),
        _ => None,
    }
}
