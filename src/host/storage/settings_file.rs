//! Reads the settings file, and changes one setting in it at a time.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use crate::settings::{Setting, Settings, SettingsFile};

const MAX_FILE_BYTES: u64 = 1 << 16;

/// Reads the file, taking from `defaults` whatever it does not set. A missing file sets nothing.
pub(crate) fn load_preferences(path: &Path, defaults: Settings) -> anyhow::Result<SettingsFile> {
    let preferences = read_text(path).and_then(|text| Ok(SettingsFile::read(&text, defaults)?));
    preferences.with_context(|| format!("in {path:?}"))
}

/// Rewrites the line of one setting with its value in `current`. The file is read again first,
/// because the player may have edited it. It is replaced atomically, so that it is never seen
/// half written.
pub(crate) fn save_setting(
    path: &Path,
    setting: Setting,
    current: &Settings,
    defaults: &Settings,
) -> anyhow::Result<()> {
    let text = SettingsFile::rewrite(&read_text(path)?, setting, current, defaults)?;
    let path = path.canonicalize().unwrap_or(path.into());
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    if let Ok(old) = path.metadata() {
        ensure!(!old.permissions().readonly(), "the file is read-only");
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    let Ok(metadata) = path.metadata() else { return Ok(String::new()) };
    ensure!(metadata.len() <= MAX_FILE_BYTES, "settings may be at most 64 KiB; shorten the file");
    Ok(std::fs::read_to_string(path)?)
}
