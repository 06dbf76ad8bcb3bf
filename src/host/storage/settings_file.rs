//! Reads the settings file, and makes one change to it at a time.

use std::fs::File;
use std::path::Path;

use anyhow::Context;

use super::{read_text, replace_file};
use crate::settings::{Settings, SettingsError, SettingsFile};

const MAX_FILE_KIBIBYTES: usize = 64;

/// Reads the file, taking from `defaults` whatever it does not set. A missing file sets nothing.
pub(crate) fn load_settings_file(path: &Path, defaults: Settings) -> anyhow::Result<SettingsFile> {
    let file = read_if_present(path).and_then(|text| Ok(SettingsFile::read(&text, defaults)?));
    file.with_context(|| format!("in {path:?}"))
}

/// Replaces the file's text with an edited copy. It is read again first, because the player may have changed it.
pub(crate) fn edit_settings_file(
    path: &Path,
    edit: impl FnOnce(&str) -> Result<String, SettingsError>,
) -> anyhow::Result<()> {
    let text = edit(&read_if_present(path)?)?;
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(replace_file(path, text.as_bytes())?)
}

fn read_if_present(path: &Path) -> anyhow::Result<String> {
    if path.exists() { read_text(File::open(path)?, MAX_FILE_KIBIBYTES) } else { Ok(String::new()) }
}
