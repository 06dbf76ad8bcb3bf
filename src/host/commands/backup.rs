//! `paledot backup`: copies the logbook as it is at one moment.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::DecimalBytes;

use super::LOCK_TIMEOUT;
use crate::host::storage::{AppPaths, PendingFile, wait_while_locked};
use crate::store::Store;

pub(crate) fn backup(path: &Path) -> anyhow::Result<()> {
    let logbook = AppPaths::find()?.logbook();
    ensure!(logbook.exists(), "there is no logbook at {logbook:?}; is PALEDOT_HOME the server's?");
    AppPaths::check_outputs(&[("the backup", Some(path))], None)?;
    ensure!(
        !path.exists() || path.is_file(),
        "a backup must be an ordinary file, which {path:?} is not"
    );
    let cannot_write = || format!("cannot write {path:?}");
    let (file, pending) = PendingFile::create(path).with_context(cannot_write)?;
    // It holds pilots' addresses and private bookmarks.
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    let temporary = pending.temporary_path().with_context(cannot_write)?;
    wait_while_locked(LOCK_TIMEOUT, || Store::back_up(&logbook, temporary))?;
    let size = DecimalBytes(file.metadata()?.len());
    pending.commit().with_context(cannot_write)?;
    Ok(writeln!(io::stdout(), "Copied the logbook to {path:?}: {size}.")?)
}
