//! Images in shared memory, for a terminal on this machine. On Linux, its objects are the files of one folder.

use std::io::Write;

use tempfile::{NamedTempFile, TempPath};

use crate::term::SharedMemory;

const FOLDER: &str = "/dev/shm";

/// Only this user can read them. Dropping this deletes any that the terminal has not.
#[derive(Default)]
pub(super) struct SharedImages {
    paths: Vec<TempPath>,
}

impl SharedMemory for SharedImages {
    fn create(&mut self, bytes: &[u8]) -> Option<String> {
        let mut file = NamedTempFile::with_prefix_in("paledot-", FOLDER).ok()?;
        file.write_all(bytes).ok()?;
        let name = format!("/{}", file.path().file_name()?.display());
        self.paths.push(file.into_temp_path());
        Some(name)
    }

    fn unread(&mut self) -> usize {
        self.paths.retain(|path| path.exists());
        self.paths.len()
    }
}
