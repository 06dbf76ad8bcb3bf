//! The paths of the settings file, the logbook, the last flight's track, and the server's keys and socket.

use std::path::{Path, PathBuf};

use anyhow::Context;
use directories::ProjectDirs;

use super::output_file::ensure_distinct;

pub(crate) struct AppPaths {
    settings_file: PathBuf,
    data_folder: PathBuf,
}

impl AppPaths {
    /// Uses `PALEDOT_HOME` if it is set, and otherwise the platform's usual folders.
    pub(crate) fn find() -> anyhow::Result<Self> {
        let (config_folder, data_folder) =
            match std::env::var_os("PALEDOT_HOME").filter(|home| !home.is_empty()) {
                Some(home) => (PathBuf::from(&home), home.into()),
                None => {
                    let folders = ProjectDirs::from("", "", "paledot")
                        .context("there is no home folder; set PALEDOT_HOME to one")?;
                    (folders.config_dir().into(), folders.data_dir().into())
                }
            };
        Ok(Self { settings_file: config_folder.join("settings.toml"), data_folder })
    }

    pub(crate) fn logbook(&self) -> PathBuf {
        self.data_folder.join("logbook.db")
    }

    pub(crate) fn last_flight(&self) -> PathBuf {
        self.data_folder.join("last-flight.track")
    }

    /// Refuses outputs that would overwrite each other, the named `input`, or one of the game's own files.
    pub(crate) fn check_outputs(
        outputs: &[(&str, Option<&Path>)],
        input: Option<(&str, &Path)>,
    ) -> anyhow::Result<()> {
        let own = Self::find().ok().map(|paths| {
            [
                ("the logbook", paths.logbook()),
                ("your last flight", paths.last_flight()),
                ("the host key", paths.host_key()),
                ("the authorized keys", paths.authorized_keys()),
                ("the settings", paths.settings_file),
            ]
        });
        let inputs = own.iter().flatten().map(|(name, path)| (*name, path.as_path())).chain(input);
        ensure_distinct(outputs, &inputs.collect::<Vec<_>>())
    }

    pub(crate) fn host_key(&self) -> PathBuf {
        self.data_folder.join("host_key")
    }

    /// It holds the socket on which a running server takes its operator's orders.
    pub(crate) fn control_folder(&self) -> PathBuf {
        self.data_folder.join("control")
    }

    pub(crate) fn authorized_keys(&self) -> PathBuf {
        self.settings_file.with_file_name("authorized_keys")
    }

    pub(crate) fn settings(&self) -> &Path {
        &self.settings_file
    }
}
