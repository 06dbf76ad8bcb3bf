//! `paledot unname`: an operator takes a name away. A server that is running notices by itself.

use std::io::{self, Write};

use anyhow::{Context, bail, ensure};

use super::cli::UnnameArgs;
use super::home::Home;
use crate::game::Name;
use crate::store::Store;

pub(super) fn unname(args: &UnnameArgs) -> anyhow::Result<()> {
    let (name, path) =
        (Name::new(&args.name).context("a name cannot be blank")?, Home::find()?.logbook());
    let mut store = Store::open_if_there(&path)?;
    let [bodies, pilots] = store.strike(&name)?;
    if let Some(cause) = store.unsaved() {
        bail!("cannot change {path:?}: {cause}");
    }
    ensure!(
        bodies + pilots > 0,
        "nothing in {path:?} is called {:?}; is PALEDOT_HOME the server's?",
        name.as_str()
    );
    Ok(writeln!(
        io::stdout(),
        "Removed {:?}. Bodies: {bodies}. Call signs: {pilots}.",
        name.as_str()
    )?)
}
