//! Names for photos and recordings, which never replace an earlier one.

use std::io;
use std::path::PathBuf;

/// The first of `paledot-1.EXTENSION`, `paledot-2.EXTENSION` and so on that the present folder lacks.
pub(super) fn create_next(extension: &str) -> (io::Result<std::fs::File>, PathBuf) {
    let mut tries = (1..).map(|number: u64| {
        let path = PathBuf::from(format!("paledot-{number}.{extension}"));
        (std::fs::File::create_new(&path), path)
    });
    let is_taken = |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    tries.find(|(file, _)| !file.as_ref().is_err_and(is_taken)).expect("numbers do not end")
}
