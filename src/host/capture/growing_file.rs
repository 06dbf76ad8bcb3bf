//! A file that is written one whole record at a time, so that it can be read however the process ends.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use crate::host::storage::PendingFile;

pub(super) struct GrowingFile {
    file: File,
    /// Until this is committed, the file has not replaced whatever was at its path.
    pending: Option<PendingFile>,
    /// The number of bytes in the file that belong to complete records.
    length: u64,
    /// Whether the last record could not be written.
    has_failed: bool,
    /// A file that could not be put in its place is gone, and so that error lasts.
    publishing_error: Option<io::ErrorKind>,
}

impl GrowingFile {
    /// Any file at `path` stays until [`Self::publish`].
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let (file, pending) = PendingFile::create(path)?;
        let mut growing = Self::in_place(file);
        growing.pending = Some(pending);
        Ok(growing)
    }

    /// Takes an empty file that is already in its place.
    pub(super) fn in_place(file: File) -> Self {
        Self { file, pending: None, length: 0, has_failed: false, publishing_error: None }
    }

    /// After a failure the file is as it was before, so the record may be tried again.
    pub(super) fn append(&mut self, record: &[u8]) -> io::Result<()> {
        let outcome = self.file.write_all(record);
        self.has_failed = outcome.is_err();
        if self.has_failed {
            // A full disk may accept half a record, so cut that off. This fails harmlessly if the
            // file is a pipe or a device.
            let _ = self.file.set_len(self.length);
            let _ = self.file.seek(SeekFrom::Start(self.length));
        } else {
            self.length += record.len() as u64;
        }
        outcome
    }

    /// Puts the file at its path. It may go on growing there.
    pub(super) fn publish(&mut self) -> io::Result<()> {
        if let Some(pending) = self.pending.take() {
            pending.commit().inspect_err(|error| self.publishing_error = Some(error.kind()))?;
        }
        self.publishing_error.map_or(Ok(()), |kind| Err(kind.into()))
    }

    pub(super) fn length(&self) -> u64 {
        self.length
    }
}

/// A file that a full disk cut short is better than none.
impl Drop for GrowingFile {
    fn drop(&mut self) {
        if let Some(pending) = self.pending.take().filter(|_| self.has_failed && self.length > 0) {
            pending.keep_if_new();
        }
    }
}
