//! The envelope: magic, version, tagged sections and checksum.

use std::{borrow::Cow, io::Read};

use super::{DecodeError, FORMAT_VERSION, MAX_BYTES, pack, take};

const MAGIC: &[u8; 4] = b"Q2JR";
const CHECKSUM_BYTES: usize = 8;
/// Set in a section's tag if its body is a Zstandard frame.
const ZSTD: u8 = 0x80;
const ZSTD_LEVEL: i32 = 9;
/// A Zstandard section unpacks to at most 2^24 bytes.
const UNPACKED_BITS: u32 = 24;

/// The sections' tags.
#[derive(Debug, Clone, Copy)]
pub enum Section {
    Header = 1,
    Beginning = 2,
    Commands = 3,
    Frames = 4,
    Path = 5,
    Events = 6,
    Extras = 7,
}

pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new(minor_version: u8) -> Self {
        Self([&MAGIC[..], &[FORMAT_VERSION.0, minor_version]].concat())
    }

    pub fn plain(&mut self, section: Section, body: &[u8]) {
        self.0.extend(pack(&(section as u8, body)));
    }

    /// Compresses the body if that makes it smaller.
    pub fn squeezed(&mut self, section: Section, body: &[u8]) {
        match zstd::bulk::compress(body, ZSTD_LEVEL) {
            Ok(packed) if packed.len() < body.len() => self.0.extend(pack(&(section as u8 | ZSTD, packed))),
            _ => self.plain(section, body),
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        let checksum = checksum(&self.0);
        self.0.extend(checksum);
        self.0
    }
}

/// The sections of a file whose version and checksum are good.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(file: &'a [u8]) -> Result<Self, DecodeError> {
        let Some([major, minor, rest @ ..]) = file.strip_prefix(MAGIC) else {
            return Err(DecodeError::NotAReplay);
        };
        if *major != FORMAT_VERSION.0 {
            return Err(DecodeError::UnknownVersion(*major, *minor));
        }
        if file.len() > MAX_BYTES {
            return Err(DecodeError::TooLarge { what: "bytes", limit: MAX_BYTES });
        }
        match rest.split_last_chunk() {
            Some((sections, stored)) if *stored == checksum(&file[..file.len() - CHECKSUM_BYTES]) => Ok(Self(sections)),
            _ => Err(DecodeError::Checksum),
        }
    }

    pub fn required(&self, section: Section) -> Result<Cow<'a, [u8]>, DecodeError> {
        self.optional(section)?.ok_or(DecodeError::Malformed("a section is missing"))
    }

    pub fn optional(&self, section: Section) -> Result<Option<Cow<'a, [u8]>>, DecodeError> {
        let mut unread = self.0;
        while !unread.is_empty() {
            let ((tag, body), rest): ((u8, &[u8]), _) = take(unread)?;
            if tag & !ZSTD == section as u8 {
                return Ok(Some(if tag & ZSTD == 0 { body.into() } else { unsqueeze(body)?.into() }));
            }
            unread = rest;
        }
        Ok(None)
    }
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let hash = blake3::hash(bytes);
    std::array::from_fn(|i| hash.as_bytes()[i])
}

fn unsqueeze(packed: &[u8]) -> Result<Vec<u8>, DecodeError> {
    let limit = 1 << UNPACKED_BITS;
    let mut body = Vec::new();
    let read = zstd::Decoder::with_buffer(packed).and_then(|mut decoder| {
        decoder.window_log_max(UNPACKED_BITS)?;
        decoder.take(limit as u64 + 1).read_to_end(&mut body)
    });
    match read {
        Ok(length) if length <= limit => Ok(body),
        Ok(_) => Err(DecodeError::TooLarge { what: "bytes in one section", limit }),
        Err(_) => Err(DecodeError::Malformed("a compressed section does not unpack")),
    }
}
