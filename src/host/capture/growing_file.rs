//! A file that is written one whole record at a time, so that it can be read however the process ends.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::host::storage::PendingFile;

pub(super) struct GrowingFile {
    file: File,
    /// Until this is committed, the file has not replaced whatever was at its path.
    pending: Option<PendingFile>,
    /// The number of bytes in the file that belong to complete records.
    length: u64,
}

impl GrowingFile {
    /// Any file at `path` stays until [`Self::publish`].
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let (file, pending) = PendingFile::create(path)?;
        Ok(Self { file, pending: Some(pending), length: 0 })
    }

    /// Takes an empty file that is already in its place.
    pub(super) fn in_place(file: File) -> Self {
        Self { file, pending: None, length: 0 }
    }

    pub(super) fn append(&mut self, record: &[u8]) -> io::Result<()> {
        if let Err(error) = self.file.write_all(record) {
            // A full disk may accept half a record, so cut that off. This fails harmlessly if the
            // file is a pipe or a device.
            let _ = self.file.set_len(self.length);
            self.pending.take().into_iter().for_each(PendingFile::keep_if_new);
            return Err(error);
        }
        self.length += record.len() as u64;
        Ok(())
    }

    /// Puts the file at its path. It may go on growing there.
    pub(super) fn publish(&mut self) -> io::Result<()> {
        self.pending.take().map_or(Ok(()), PendingFile::commit)
    }

    pub(super) fn length(&self) -> u64 {
        self.length
    }
}
