//! Gzip's frame around flate2's inflater. flate2's own would bring 16 kB of checksum tables into the page.

use std::io::{self, ErrorKind, Read};

use crc::{CRC_32_ISO_HDLC, Crc, Digest};
use flate2::bufread::DeflateDecoder;

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];
static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// Reads every member of a file, as `gunzip` does.
pub(super) struct Gunzip<'a> {
    member: DeflateDecoder<&'a [u8]>,
    checksum: Digest<'static, u32>,
}

impl<'a> Gunzip<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> io::Result<Self> {
        let body = after_header(bytes).ok_or(ErrorKind::InvalidData)?;
        Ok(Self { member: DeflateDecoder::new(body), checksum: CRC.digest() })
    }
}

impl Read for Gunzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.member.read(buffer)?;
            if length > 0 {
                self.checksum.update(&buffer[..length]);
                return Ok(length);
            }
            let (trailer, rest) = self.member.get_ref().split_first_chunk::<8>().ok_or(ErrorKind::UnexpectedEof)?;
            if !trailer.starts_with(&self.checksum.clone().finalize().to_le_bytes()) {
                return Err(ErrorKind::InvalidData.into());
            }
            if !rest.starts_with(&MAGIC) {
                return Ok(0);
            }
            *self = Self::new(rest)?;
        }
    }
}

/// RFC 1952, section 2.3: ten bytes, then the fields that the flags announce.
fn after_header(bytes: &[u8]) -> Option<&[u8]> {
    const DEFLATE: u8 = 8;
    let [header_checksum, extra, name, comment] = [2, 4, 8, 16];
    let (&[_, _, DEFLATE, flags, ..], mut rest) = bytes.split_first_chunk::<10>()? else { return None };
    if flags & extra != 0 {
        let (length, field) = rest.split_first_chunk()?;
        rest = field.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for _ in [name, comment].into_iter().filter(|field| flags & field != 0) {
        rest = &rest[memchr::memchr(0, rest)? + 1..];
    }
    rest.get(if flags & header_checksum != 0 { 2 } else { 0 }..)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn member(text: &str) -> Vec<u8> {
        let builder = flate2::GzBuilder::new().extra([1, 2, 3]).filename("a.json").comment("b");
        let mut encoder = builder.write(Vec::new(), flate2::Compression::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    fn inflated(bytes: &[u8]) -> Result<String, ErrorKind> {
        io::read_to_string(Gunzip::new(bytes).map_err(|error| error.kind())?).map_err(|error| error.kind())
    }

    #[test]
    fn reads_every_member_past_every_field() {
        assert_eq!(inflated(&[member("one "), member(""), member("two")].concat()).unwrap(), "one two");
    }

    #[test]
    fn tells_damage_from_an_early_end() {
        let mut bytes = member("some text");
        assert_eq!(inflated(&bytes[..bytes.len() - 10]), Err(ErrorKind::UnexpectedEof));
        assert_eq!(inflated(&bytes[..bytes.len() - 1]), Err(ErrorKind::UnexpectedEof));
        assert_eq!(inflated(&bytes[..12]), Err(ErrorKind::InvalidData));
        let checksum = bytes.len() - 8;
        bytes[checksum] ^= 1;
        assert_eq!(inflated(&bytes), Err(ErrorKind::InvalidData));
    }
}
