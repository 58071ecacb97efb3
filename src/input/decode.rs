//! Bytes to text: compression, byte order marks and UTF-16. Plain UTF-8 is not copied.

use std::io::{self, ErrorKind, Read};

use super::{MAX_FILE_BYTES, advice, gzip, terraform};
use crate::model::{FileText, Gap};

/// A compressed checkpoint that was compressed again for the ticket has two.
const MAX_LAYERS: usize = 3;
/// How much of a file is looked at to tell text from binary data.
const SAMPLE: usize = 4096;

pub(super) struct Decoded {
    pub(super) text: FileText,
    /// Some bytes were not text, and were replaced.
    pub(super) lossy: bool,
}

/// `room` is what the limit on all files together still allows.
pub(super) fn decode(mut bytes: Vec<u8>, room: u64) -> Result<Decoded, Gap> {
    check_size(bytes.len() as u64, room)?;
    for _ in 0..MAX_LAYERS {
        if inflater(&bytes).is_some() {
            bytes = inflate(&bytes, room)?;
        }
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(terraform::binary_plan());
    }
    let (text, lossy) = match utf16_order(&bytes) {
        Some(unit) => from_utf16(&bytes, unit),
        None if is_binary(&bytes) => return Err(advice::binary()),
        None => from_utf8(bytes),
    };
    let text = FileText::from(text);
    let text = text.share(text.trim_start_matches('\u{feff}'));
    if text.trim_start().is_empty() {
        return Err(advice::empty());
    }
    Ok(Decoded { text, lossy })
}

fn check_size(size: u64, room: u64) -> Result<(), Gap> {
    match () {
        () if size > MAX_FILE_BYTES => Err(advice::too_large()),
        () if size > room => Err(advice::over_total()),
        () => Ok(()),
    }
}

fn inflater(bytes: &[u8]) -> Option<io::Result<Box<dyn Read + '_>>> {
    match bytes {
        _ if bytes.starts_with(&gzip::MAGIC) => Some(gzip::Gunzip::new(bytes).map(|reader| Box::new(reader) as _)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(match ruzstd::decoding::StreamingDecoder::new(bytes) {
            Ok(decoder) => Ok(Box::new(decoder)),
            Err(_) => Err(ErrorKind::InvalidData.into()),
        }),
        _ => None,
    }
}

/// Measures first and keeps nothing, so that a file which inflates without end costs no memory.
fn inflate(bytes: &[u8], room: u64) -> Result<Vec<u8>, Gap> {
    let mut size = 0;
    each_chunk(bytes, &mut |chunk| {
        size += chunk.len();
        size as u64 <= MAX_FILE_BYTES
    })?;
    if size as u64 > MAX_FILE_BYTES {
        return Err(advice::inflates_too_far());
    }
    check_size(size as u64, room)?;
    let mut inflated = Vec::with_capacity(size);
    each_chunk(bytes, &mut |chunk| {
        inflated.extend_from_slice(chunk);
        true
    })?;
    Ok(inflated)
}

/// An archive that is only cut off gives what it holds.
fn each_chunk(bytes: &[u8], take: &mut dyn FnMut(&[u8]) -> bool) -> Result<(), Gap> {
    let mut inflater = inflater(bytes).and_then(Result::ok).ok_or_else(advice::damaged_archive)?;
    let mut buffer = vec![0; 1 << 16];
    let mut has_given = false;
    loop {
        match inflater.read(&mut buffer) {
            Ok(length) if length > 0 && take(buffer.get(..length).unwrap_or_default()) => has_given = true,
            Ok(_) => return Ok(()),
            Err(error) if has_given && error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
            Err(_) => return Err(advice::damaged_archive()),
        }
    }
}

type Unit = fn([u8; 2]) -> u16;

fn utf16_order(bytes: &[u8]) -> Option<Unit> {
    let unit: Unit = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => return None,
    };
    bytes.as_chunks().0.iter().take(SAMPLE).all(|&pair| unit(pair) != 0).then_some(unit)
}

fn from_utf16(bytes: &[u8], unit: Unit) -> (String, bool) {
    let mut text = String::with_capacity(bytes.len() / 2);
    let mut lossy = false;
    for letter in char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair))) {
        lossy |= letter.is_err();
        text.push(letter.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text, lossy)
}

/// Mends in place, since a large file may have just one bad byte, where it was cut.
fn from_utf8(bytes: Vec<u8>) -> (String, bool) {
    let mut bytes = match String::from_utf8(bytes) {
        Ok(text) => return (text, false),
        Err(error) => error.into_bytes(),
    };
    let mut rest = bytes.as_mut_slice();
    while let Err(error) = str::from_utf8(rest) {
        let Some((bad, after)) = rest.get_mut(error.valid_up_to()..).and_then(<[u8]>::split_first_mut) else { break };
        *bad = b'?';
        rest = after;
    }
    (String::from_utf8(bytes).unwrap_or_default(), true)
}

/// A terminal's recording has a stray control character now and then; binary data is full of them.
fn is_binary(bytes: &[u8]) -> bool {
    let is_odd = |byte: &&u8| matches!(byte, 0..=6 | 0x0e..=0x1a | 0x1c..=0x1f);
    bytes.iter().take(SAMPLE).filter(is_odd).count() * 50 > bytes.len().min(SAMPLE)
}
