//! A track as a file: a header, and then one block for each chunk.
//!
//! A block is the chunk's length, the CRC-32 of that length, the CRC-32 of the chunk, and the chunk. The
//! numbers are 32 bits, little-endian. Each block can be checked by itself, so a reader finds
//! the next whole one after any damage.

use std::fmt;

use crc::{CRC_32_ISO_HDLC, Crc};

use super::{Chunk, Track};
use crate::flight::TICK;

/// The last byte is the version of the format.
pub(crate) const FILE_HEADER: &[u8] = b"paledot track\0\x01";
pub(crate) const MAX_FILE_BYTES: usize = 32 << 20;

/// The length of a block without its chunk.
const FRAMING_BYTES: usize = 12;
const CHECKSUM: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub(crate) struct ParsedTrack {
    /// It has at least one chunk.
    pub(crate) track: Track,
    pub(crate) damage: Option<Damage>,
}

/// What was left out of a track, because it was not whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Damage {
    first_byte: usize,
    skipped_bytes: usize,
    /// Whether the file only ends in the middle of a block.
    is_cut_short: bool,
    whole_ticks: u64,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first_byte, skipped_bytes, .. } = self;
        let seconds = self.whole_ticks as f64 * TICK;
        if self.is_cut_short {
            write!(f, "was cut short; its first {seconds:.1} s are whole")
        } else {
            write!(
                f,
                "is damaged at byte {first_byte}; skipped {skipped_bytes} bytes, and {seconds:.1} s are whole"
            )
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum TrackError {
    #[error("it is not a paledot track; `--track FILE` makes one")]
    NotATrack,
    #[error("it has version {0} of the track format, which needs a newer paledot")]
    Newer(u8),
    #[error("it is too large: a track may have up to {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is damaged, and no part of it is whole")]
    Damaged,
    #[error("it holds no flight: it is empty, or was cut short at its start")]
    Empty,
}

pub(crate) fn file_block(chunk: &Chunk) -> Vec<u8> {
    let length = (chunk.bytes.len() as u32).to_le_bytes();
    let [length_check, check] =
        [&length[..], &chunk.bytes].map(|bytes| CHECKSUM.checksum(bytes).to_le_bytes());
    [&length[..], &length_check, &check, &chunk.bytes].concat()
}

/// Reads every whole block. The flight jumps over those that are not.
pub(crate) fn parse_file(bytes: &[u8]) -> Result<ParsedTrack, TrackError> {
    let is_header_whole = check_header(bytes)?;
    let (mut track, mut at) = (Track::default(), FILE_HEADER.len());
    let mut first_damage = (!is_header_whole).then_some(0);
    let (mut whole_bytes, mut follows_damage) = (if is_header_whole { at } else { 0 }, false);
    // A forged file could start a long false block every few bytes, and each would take long to check.
    let mut bytes_to_check = 4 * bytes.len();
    while at < bytes.len() {
        let block = Block::at(&bytes[at..]);
        let length = block.as_ref().map_or(0, |block| FRAMING_BYTES + block.chunk.len());
        bytes_to_check = bytes_to_check.checked_sub(length).ok_or(TrackError::Damaged)?;
        if let Some(mut chunk) = block.and_then(Block::checked_chunk) {
            chunk.follows_cut |= std::mem::take(&mut follows_damage);
            track.push(chunk);
            whole_bytes += length;
            at += length;
        } else {
            first_damage.get_or_insert(at);
            follows_damage = true;
            at += 1;
        }
    }
    let is_cut_short =
        first_damage.is_some_and(|at| at == whole_bytes && Block::is_unfinished(&bytes[at..]));
    match (track.entries.is_empty(), is_cut_short) {
        (true, true) => return Err(TrackError::Empty),
        (true, false) => return Err(TrackError::Damaged),
        (false, _) => {}
    }
    let (skipped_bytes, whole_ticks) = (bytes.len() - whole_bytes, track.end());
    let damage = first_damage.map(|first_byte| Damage {
        first_byte,
        skipped_bytes,
        is_cut_short,
        whole_ticks,
    });
    Ok(ParsedTrack { track, damage })
}

/// Returns whether the header is whole. A file without one is a track if a block starts where the header would end.
fn check_header(bytes: &[u8]) -> Result<bool, TrackError> {
    let (&version, magic) = FILE_HEADER.split_last().expect("the header is not empty");
    match bytes.strip_prefix(magic) {
        _ if bytes.len() > MAX_FILE_BYTES => Err(TrackError::TooLarge),
        _ if FILE_HEADER.starts_with(bytes) => Err(TrackError::Empty),
        Some(&[found, ..]) if found > version => Err(TrackError::Newer(found)),
        Some(&[found, ..]) => Ok(found == version),
        _ => bytes
            .get(FILE_HEADER.len()..)
            .and_then(Block::at)
            .map(|_| false)
            .ok_or(TrackError::NotATrack),
    }
}

struct Block<'a> {
    checksum: [u8; 4],
    chunk: &'a [u8],
}

impl<'a> Block<'a> {
    /// The block that these bytes start with, if its length is sound and all of it is there.
    fn at(bytes: &'a [u8]) -> Option<Self> {
        let (length, checksum) = Self::framing(bytes)?;
        Some(Self { checksum, chunk: bytes[FRAMING_BYTES..].get(..length)? })
    }

    fn is_unfinished(bytes: &[u8]) -> bool {
        bytes.len() < FRAMING_BYTES
            || Self::framing(bytes).is_some_and(|(length, _)| length > bytes.len() - FRAMING_BYTES)
    }

    /// The chunk's length and its checksum.
    fn framing(bytes: &[u8]) -> Option<(usize, [u8; 4])> {
        let [length, length_check, checksum, ..] = *bytes.as_chunks::<4>().0 else { return None };
        (CHECKSUM.checksum(&length).to_le_bytes() == length_check)
            .then_some((u32::from_le_bytes(length) as usize, checksum))
    }

    fn checked_chunk(self) -> Option<Chunk> {
        (CHECKSUM.checksum(self.chunk).to_le_bytes() == self.checksum)
            .then(|| Chunk::from_bytes(self.chunk))?
    }
}
