//! Reads and writes track files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::growing_file::GrowingFile;
use crate::track::{self, Chunk, FILE_HEADER, MAX_FILE_BYTES, ParsedTrack, Track};

/// Also returns a warning, if part of the file had to be skipped.
pub(crate) fn read_track(path: &Path) -> anyhow::Result<(Track, Option<String>)> {
    let read = || -> anyhow::Result<ParsedTrack> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(track::parse_file(&bytes)?)
    };
    let ParsedTrack { track, damage } =
        read().with_context(|| format!("cannot read the track {path:?}"))?;
    Ok((track, damage.map(|damage| format!("{path:?} {damage}"))))
}

/// A track that outgrows what can be read back goes on in another file: `flight-2.track` after `flight.track`, and so on.
pub(super) struct TrackFile {
    first_path: PathBuf,
    /// The file that is being written.
    path: PathBuf,
    file: GrowingFile,
}

impl TrackFile {
    /// Any file at `path` stays until [`Self::publish`].
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        let mut file = GrowingFile::create(path).with_context(|| error_context(path))?;
        file.append(FILE_HEADER).with_context(|| error_context(path))?;
        Ok(Self { first_path: path.into(), path: path.into(), file })
    }

    /// After a failure, the chunk may be tried again.
    pub(super) fn append(&mut self, chunk: &Chunk) -> anyhow::Result<()> {
        let block = track::file_block(chunk);
        if self.length() as usize + block.len() > MAX_FILE_BYTES {
            self.start_next_file()?;
        }
        self.file.append(&block).with_context(|| error_context(&self.path))
    }

    fn start_next_file(&mut self) -> anyhow::Result<()> {
        self.publish()?;
        ensure!(
            self.path.is_file(),
            "{:?} is no file, and takes only {} MiB of a track",
            self.path,
            MAX_FILE_BYTES >> 20
        );
        let mut numbered = (2..).map(|number: u32| {
            let mut name = self.first_path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}.track"));
            self.first_path.with_file_name(name)
        });
        let free = numbered.find(|path| !path.exists()).expect("the range of numbers is endless");
        let Self { path, file, .. } = Self::create(&free)?;
        (self.path, self.file) = (path, file);
        Ok(())
    }

    /// Tells the user where the rest of the flight is, if one file could not hold it.
    pub(super) fn say_if_continued(&self) {
        if self.path != self.first_path {
            let (first, last) = (&self.first_path, &self.path);
            let _ = writeln!(
                io::stderr(),
                "paledot: {first:?} is full, and the flight goes on in numbered files up to {last:?}"
            );
        }
    }

    /// Puts the track at its path. It may go on growing there.
    pub(super) fn publish(&mut self) -> anyhow::Result<()> {
        self.file.publish().with_context(|| error_context(&self.path))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.length() == FILE_HEADER.len() as u64
    }

    pub(super) fn length(&self) -> u64 {
        self.file.length()
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot write the track to {path:?}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flight_too_long_for_one_file_goes_on_in_the_next_free_one_and_all_of_it_can_be_read() {
        let (track, _) = read_track(Path::new("tests/fixtures/track-1.track")).unwrap();
        let folder = tempfile::TempDir::new().unwrap();
        let [first, taken, second] =
            ["a.track", "a-2.track", "a-3.track"].map(|name| folder.path().join(name));
        std::fs::write(&taken, "precious").unwrap();
        let mut file = TrackFile::create(&first).unwrap();
        let rounds = 1 + (MAX_FILE_BYTES / (track.to_file().len() - FILE_HEADER.len())) as u64;
        for chunk in (0..rounds).flat_map(|_| track.chunks(0..u64::MAX)) {
            file.append(chunk).unwrap();
        }
        file.publish().unwrap();
        let ticks = [first, second].map(|path| read_track(&path).unwrap().0.end());
        assert_eq!(ticks[0] + ticks[1], rounds * track.end());
        assert_eq!(std::fs::read_to_string(taken).unwrap(), "precious");
    }
}
