//! Unpacks gzip and zstd, and knows the archives that are not read.

use std::io::{self, ErrorKind, Read, Write};

use flate2::bufread::GzDecoder;
use ruzstd::decoding::StreamingDecoder;

use super::refusals;
use crate::sealed::input::file::MAX_FILE_BYTES;
use crate::sealed::model::Gap;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
/// Those of xz, bzip2, 7-Zip, RAR and LZ4.
const OTHER_MAGICS: [&[u8]; 5] = [b"\xfd7zXZ\0", b"BZh", b"7z\xbc\xaf", b"Rar!\x1a", b"\x04\x22\x4d\x18"];
/// As POSIX and GNU write it.
const TAR_MAGICS: [&[u8]; 2] = [b"ustar\0", b"ustar  \0"];
const TAR_MAGIC_AT: usize = 257;

pub(super) fn is_of_another_kind(bytes: &[u8]) -> bool {
    let tar_field = bytes.get(TAR_MAGIC_AT..).unwrap_or_default();
    OTHER_MAGICS.iter().any(|magic| bytes.starts_with(magic))
        || TAR_MAGICS.iter().any(|magic| tar_field.starts_with(magic))
}

pub(super) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP_MAGIC) || bytes.starts_with(ZSTD_MAGIC)
}

/// Gives the unpacked size. As `gunzip` does, it reads every member and ignores padding after the last.
/// An archive that is only cut off gives what it holds.
pub(super) fn unpack(mut archive: &[u8], output: &mut impl Write) -> Result<u64, Gap> {
    const TOO_MANY_BYTES: u64 = MAX_FILE_BYTES + 1;
    let mut size = 0;
    while is_archive(archive) {
        let mut member = open_member(&mut archive)?.take(TOO_MANY_BYTES - size);
        let copied = io::copy(&mut member, output);
        size = TOO_MANY_BYTES - member.limit();
        if size == TOO_MANY_BYTES {
            return Err(refusals::inflates_too_far());
        }
        match copied {
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::UnexpectedEof && size > 0 => break,
            Err(_) => return Err(refusals::damaged_archive()),
        }
    }
    Ok(size)
}

/// Reading the member moves `archive` past it.
fn open_member<'a>(archive: &'a mut &[u8]) -> Result<Box<dyn Read + 'a>, Gap> {
    if archive.starts_with(GZIP_MAGIC) {
        return Ok(Box::new(GzDecoder::new(archive)));
    }
    Ok(Box::new(StreamingDecoder::new(archive).map_err(|_| refusals::damaged_archive())?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(text: &str) -> Vec<u8> {
        let builder = flate2::GzBuilder::new().extra([1, 2, 3]).filename("a.json").comment("b");
        let mut encoder = builder.write(Vec::new(), flate2::Compression::none());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    fn unpacked(archive: &[u8]) -> Result<String, Gap> {
        let mut output = Vec::new();
        unpack(archive, &mut output)?;
        Ok(String::from_utf8(output).unwrap())
    }

    #[test]
    fn reads_every_member_and_ignores_padding() {
        let archive = [member("one "), member(""), member("two"), vec![0; 512]].concat();
        assert_eq!(unpacked(&archive).unwrap(), "one two");
    }

    #[test]
    fn tells_damage_from_an_early_end() {
        let mut bytes = member("some text");
        let checksum = bytes.len() - 8;
        assert_eq!(unpacked(&bytes[..checksum - 2]).unwrap(), "some te");
        assert_eq!(unpacked(&bytes[..bytes.len() - 1]).unwrap(), "some text");
        assert_eq!(unpacked(&bytes[..12]), Err(refusals::damaged_archive()));
        bytes[checksum] ^= 1;
        assert_eq!(unpacked(&bytes), Err(refusals::damaged_archive()));
    }
}
