//! Writes a file beside its final path, so that an old file is replaced only by a good one.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use tempfile::TempPath;

/// If this is dropped before [`Self::commit`], what was written is deleted and the old file stays.
pub(crate) struct PendingFile {
    /// Where the file is being written, unless that is a device or a pipe, which cannot be replaced.
    temporary: Option<TempPath>,
    target: PathBuf,
}

impl PendingFile {
    /// Returns the file to write to. This fails at once if `path` could not be replaced.
    pub(crate) fn create(path: &Path) -> io::Result<(File, Self)> {
        let (target, old) = (resolve(path), path.metadata().ok());
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok((File::create(path)?, Self { temporary: None, target }));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // Creating the file ourselves gives it the usual permissions, and errors that name no temporary path.
        let folder = target.parent().unwrap_or(&target);
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".paledot")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        old.map(|old| file.set_permissions(old.permissions())).transpose()?;
        Ok((file, Self { temporary: Some(temporary), target }))
    }

    /// Where the file is being written, for a library that opens it by itself. A device or a pipe has no such place.
    pub(crate) fn temporary_path(&self) -> Option<&Path> {
        self.temporary.as_deref()
    }

    /// Puts the file in its place. A handle to it stays valid, so writing may go on.
    pub(crate) fn commit(self) -> io::Result<()> {
        let Some(temporary) = self.temporary else { return Ok(()) };
        if self.target.exists() {
            File::options().write(true).open(&temporary)?.sync_all()?;
        }
        Ok(temporary.persist(self.target)?)
    }

    /// Keeps a file that was cut short, unless it would replace one.
    pub(crate) fn keep_if_new(self) {
        self.temporary.map(|temporary| temporary.persist_noclobber(self.target));
    }
}

/// Replaces a file with these bytes, or leaves it as it was.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut file, pending) = PendingFile::create(path)?;
    io::Write::write_all(&mut file, bytes)?;
    pending.commit()
}

/// Refuses outputs that are the same file as each other or as one of the `inputs`. Each path comes with
/// what to call it.
pub(crate) fn ensure_distinct(
    outputs: &[(&str, Option<&Path>)],
    inputs: &[(&str, &Path)],
) -> anyhow::Result<()> {
    let mut taken: Vec<(&str, PathBuf)> =
        inputs.iter().map(|&(name, path)| (name, resolve(path))).collect();
    for (name, path) in outputs.iter().filter_map(|&(name, path)| Some((name, path?))) {
        let (resolved, is_device) =
            (resolve(path), path.metadata().is_ok_and(|old| !old.is_file() && !old.is_dir()));
        ensure!(!path.as_os_str().is_empty(), "{name} needs a path");
        if let Some((other, _)) = taken.iter().find(|(_, other)| *other == resolved && !is_device) {
            bail!("{name} {path:?} is the same file as {other}; give it another name");
        }
        taken.push((name, resolved));
    }
    Ok(())
}

/// The absolute path with its links followed, as far as it exists.
fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or(path.into());
    let in_real_folder =
        || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(in_real_folder).unwrap_or(absolute.clone())
}
