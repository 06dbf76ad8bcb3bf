//! Creates numbered files for photos, recordings and clips, so that a new one never replaces an old one.

use std::io;
use std::path::{Path, PathBuf};

/// Creates the first of `paledot-1.EXTENSION`, `paledot-2.EXTENSION` and so on that does not exist
/// in the current directory. The path is returned even on failure, for the error message.
pub(super) fn create(extension: &str) -> (io::Result<std::fs::File>, PathBuf) {
    first_free(extension, |path| std::fs::File::create_new(path))
}

pub(super) fn create_folder(extension: &str) -> io::Result<PathBuf> {
    let (outcome, path) = first_free(extension, |path| std::fs::create_dir(path));
    outcome.map(|()| path)
}

fn first_free<T>(
    extension: &str,
    create: impl Fn(&Path) -> io::Result<T>,
) -> (io::Result<T>, PathBuf) {
    let mut attempts = (1..).map(|number: u64| {
        let path = PathBuf::from(format!("paledot-{number}.{extension}"));
        (create(&path), path)
    });
    let is_taken = |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    attempts
        .find(|(file, _)| !file.as_ref().is_err_and(is_taken))
        .expect("the range of numbers is endless")
}
