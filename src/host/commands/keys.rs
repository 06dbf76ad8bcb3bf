//! `paledot keys`: prints the key bindings in use, in the syntax of the settings file.

use std::io::{self, Write};

use toml_edit::Array;

use crate::host::storage::{self, AppPaths};
use crate::settings::Settings;
use crate::term::Key;

pub(crate) fn keys() -> anyhow::Result<()> {
    let (paths, mut out) = (AppPaths::find()?, io::stdout().lock());
    let bindings = storage::load_settings_file(paths.settings(), Settings::STANDARD)?.bindings;
    writeln!(
        out,
        "# To change any of these, copy the heading and its line to {:?}.\n[keys]",
        paths.settings()
    )?;
    for (action, keys) in bindings.all() {
        writeln!(out, "{action} = {}", keys.iter().map(Key::to_string).collect::<Array>())?;
    }
    Ok(())
}
