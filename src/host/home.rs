//! Where settings and data are kept, and the settings file there.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use directories::ProjectDirs;
use tempfile::NamedTempFile;

use crate::game::{Preferences, Setting, Settings};

/// Bytes.
const LARGEST_SETTINGS: u64 = 1 << 16;

#[derive(Clone)]
pub(super) struct Home {
    settings: PathBuf,
    data: PathBuf,
}

impl Home {
    /// `PALEDOT_HOME`, or else the platform's own folders.
    pub(super) fn find() -> anyhow::Result<Self> {
        let (settings, data) =
            match std::env::var_os("PALEDOT_HOME").filter(|home| !home.is_empty()) {
                Some(home) => (PathBuf::from(&home), home.into()),
                None => {
                    let folders = ProjectDirs::from("", "", "paledot")
                        .context("there is no home folder; set PALEDOT_HOME to one")?;
                    (folders.config_dir().into(), folders.data_dir().into())
                }
            };
        Ok(Self { settings: settings.join("settings.toml"), data })
    }

    pub(super) fn logbook(&self) -> PathBuf {
        self.data.join("logbook.db")
    }

    pub(super) fn host_key(&self) -> PathBuf {
        self.data.join("host_key")
    }

    pub(super) fn authorized_keys(&self) -> PathBuf {
        self.settings.with_file_name("authorized_keys")
    }

    pub(super) fn settings(&self) -> &Path {
        &self.settings
    }

    /// What the file says, and `usual` where it is silent.
    pub(super) fn preferences(&self, usual: Settings) -> anyhow::Result<Preferences> {
        let read = self.text().and_then(|text| Ok(Preferences::read(&text, usual)?));
        read.with_context(|| format!("in {:?}", self.settings))
    }

    /// Changes one line. The file is read again first, since someone may have edited it meanwhile,
    /// and is replaced whole, so that it is never seen half written.
    pub(super) fn remember(
        &self,
        setting: Setting,
        chosen: &Settings,
        usual: &Settings,
    ) -> anyhow::Result<()> {
        let text = Preferences::rewrite(&self.text()?, setting, chosen, usual)?;
        let path = self.settings.canonicalize().unwrap_or(self.settings.clone());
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

    fn text(&self) -> anyhow::Result<String> {
        let Ok(file) = self.settings.metadata() else { return Ok(String::new()) };
        ensure!(file.len() <= LARGEST_SETTINGS, "settings may be at most 64 KiB; shorten the file");
        Ok(std::fs::read_to_string(&self.settings)?)
    }
}
