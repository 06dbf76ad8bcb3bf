//! `paledot keys`: the bindings in use, as they would be written in the settings file.

use std::io::{self, Write};

use toml_edit::Array;

use super::home::Home;
use crate::game::Settings;
use crate::term::Key;

pub(super) fn keys() -> anyhow::Result<()> {
    let (home, mut out) = (Home::find()?, io::stdout().lock());
    let bindings = home.preferences(Settings::STANDARD)?.bindings;
    writeln!(
        out,
        "# To change any of these, copy the heading and its line to {:?}.\n[keys]",
        home.settings()
    )?;
    for (action, keys) in bindings.all() {
        writeln!(out, "{action} = {}", keys.iter().map(Key::to_string).collect::<Array>())?;
    }
    Ok(())
}
