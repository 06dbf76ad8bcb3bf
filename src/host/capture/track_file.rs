//! Reads and writes track files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::growing_file::GrowingFile;
use crate::track::{self, Chunk, FILE_HEADER, MAX_FILE_BYTES, ParsedTrack};

pub(crate) fn read_track(path: &Path) -> anyhow::Result<ParsedTrack> {
    let read = || -> anyhow::Result<ParsedTrack> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(track::parse_file(&bytes)?)
    };
    read().with_context(|| format!("cannot read the track {path:?}"))
}

pub(super) struct TrackFile {
    path: PathBuf,
    file: GrowingFile,
}

impl TrackFile {
    /// Any file at `path` stays until [`Self::publish`].
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        let mut file = GrowingFile::create(path).with_context(|| error_context(path))?;
        file.append(FILE_HEADER).with_context(|| error_context(path))?;
        Ok(Self { path: path.into(), file })
    }

    pub(super) fn append(&mut self, chunk: &Chunk) -> anyhow::Result<()> {
        let block = track::file_block(chunk);
        if self.length() as usize + block.len() > MAX_FILE_BYTES {
            self.publish()?;
            bail!(
                "{:?} is full at {} MiB, and holds the flight up to there",
                self.path,
                MAX_FILE_BYTES >> 20
            );
        }
        self.file.append(&block).with_context(|| error_context(&self.path))
    }

    /// Puts the track at its path. It may go on growing there.
    pub(super) fn publish(&mut self) -> anyhow::Result<()> {
        self.file.publish().with_context(|| error_context(&self.path))
    }

    pub(super) fn length(&self) -> u64 {
        self.file.length()
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot write the track to {path:?}")
}
