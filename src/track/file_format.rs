//! A track as a file: a header, and then one block for each chunk.
//!
//! A block is the chunk's length, the CRC-32 of that length, the CRC-32 of the chunk, and the chunk. The
//! numbers are 32 bits, little-endian. The length has its own check so that a damaged one is not taken
//! for a file that was cut short.

use crc::{CRC_32_ISO_HDLC, Crc};

use super::{Chunk, Track};

/// The last byte is the version of the format.
pub(crate) const FILE_HEADER: &[u8] = b"paledot track\0\x01";
pub(crate) const MAX_FILE_BYTES: usize = 32 << 20;

const CHECKSUM: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub(crate) struct ParsedTrack {
    /// It has at least one chunk.
    pub(crate) track: Track,
    /// Whether the file ends in the middle of a block, which is left out.
    pub(crate) is_cut_short: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum TrackError {
    #[error("it is not a paledot track; `--track FILE` makes one")]
    NotATrack,
    #[error("it has version {0} of the track format, which needs a newer paledot")]
    Newer(u8),
    #[error("it is too large: a track may have up to {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is damaged at byte {0}")]
    Damaged(usize),
    #[error("it holds no flight: it is empty, or was cut short at its start")]
    Empty,
}

pub(crate) fn file_block(chunk: &Chunk) -> Vec<u8> {
    let length = (chunk.bytes.len() as u32).to_le_bytes();
    let [length_check, check] =
        [&length[..], &chunk.bytes].map(|bytes| CHECKSUM.checksum(bytes).to_le_bytes());
    [&length[..], &length_check, &check, &chunk.bytes].concat()
}

pub(crate) fn parse_file(bytes: &[u8]) -> Result<ParsedTrack, TrackError> {
    let (&version, magic) = FILE_HEADER.split_last().expect("the header is not empty");
    let mut rest = match bytes.strip_prefix(magic) {
        _ if bytes.len() > MAX_FILE_BYTES => return Err(TrackError::TooLarge),
        _ if FILE_HEADER.starts_with(bytes) => return Err(TrackError::Empty),
        Some(&[found, ref rest @ ..]) if found == version => rest,
        Some(&[found, ..]) if found > version => return Err(TrackError::Newer(found)),
        _ => return Err(TrackError::NotATrack),
    };
    let mut track = Track::default();
    while let [length, length_check, check, ..] = *rest.as_chunks::<4>().0 {
        let damaged = TrackError::Damaged(bytes.len() - rest.len());
        if CHECKSUM.checksum(&length).to_le_bytes() != length_check {
            return Err(damaged);
        }
        let body = &rest[size_of_val(&[length, length_check, check])..];
        let Some((chunk, later)) = body.split_at_checked(u32::from_le_bytes(length) as usize)
        else {
            break;
        };
        let is_intact = CHECKSUM.checksum(chunk).to_le_bytes() == check;
        track.push(is_intact.then(|| Chunk::from_bytes(chunk)).flatten().ok_or(damaged)?);
        rest = later;
    }
    if track.entries.is_empty() {
        return Err(TrackError::Empty);
    }
    Ok(ParsedTrack { track, is_cut_short: !rest.is_empty() })
}
