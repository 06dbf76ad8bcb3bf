//! `paledot unname`: lets a server's operator remove a name that a player chose. A running server
//! notices the change by itself.

use std::io::{self, Write};

use anyhow::{Context, bail, ensure};

use crate::host::cli::UnnameArgs;
use crate::host::storage::AppPaths;
use crate::logbook::Name;
use crate::store::{RemovedNames, Store};

pub(crate) fn unname(args: &UnnameArgs) -> anyhow::Result<()> {
    let name = Name::new(&args.name).context("a name cannot be blank")?;
    let path = AppPaths::find()?.logbook();
    let mut store = Store::open_existing(&path)?;
    let RemovedNames { bodies, pilots } = store.remove_name(&name)?;
    if let Some(cause) = store.unsaved_reason() {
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
