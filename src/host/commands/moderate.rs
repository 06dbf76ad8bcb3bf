//! `paledot unname` and `paledot ban`, with which a server's operator removes a name or shuts out a pilot.
//! A running server notices either by itself.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use russh::keys::ssh_key::Fingerprint;

use super::LOCK_TIMEOUT;
use crate::host::cli::{BanArgs, UnnameArgs};
use crate::host::server::network_of;
use crate::host::storage::{AppPaths, wait_while_locked};
use crate::store::{RemovedNames, Store};
use crate::text::Name;

pub(crate) fn unname(args: &UnnameArgs) -> anyhow::Result<()> {
    let name = Name::new(&args.name).context("a name cannot be blank")?;
    let (mut store, path) = open_logbook(name.as_str())?;
    let RemovedNames { bodies, pilots } =
        wait_while_locked(LOCK_TIMEOUT, || store.remove_name(&name))?;
    ensure!(bodies + pilots > 0, nothing_called(name.as_str(), &path));
    Ok(writeln!(
        io::stdout(),
        "Removed {:?}. Bodies: {bodies}. Call signs: {pilots}.",
        name.as_str()
    )?)
}

pub(crate) fn ban(args: &BanArgs) -> anyhow::Result<()> {
    let (mut store, path) = open_logbook(&args.pilot)?;
    let pilot = args.pilot.trim();
    let address = pilot.parse::<SocketAddr>().map(|from| from.ip()).or_else(|_| pilot.parse());
    let key = match (pilot.parse::<Fingerprint>(), address) {
        (Ok(fingerprint), _) => fingerprint.to_string(),
        (_, Ok(address)) => network_of(address).to_string(),
        _ => {
            let call_sign = Name::new(&args.pilot).context("a call sign cannot be blank")?;
            wait_while_locked(LOCK_TIMEOUT, || store.key_called(&call_sign))?.with_context(|| {
                format!(
                    "no key in {path:?} has the call sign {:?}, and a guest is banned by the address in the server's log",
                    call_sign.as_str()
                )
            })?
        }
    };
    let has_changed = wait_while_locked(LOCK_TIMEOUT, || store.set_banned(&key, !args.lift))?;
    ensure!(has_changed || !args.lift, "{key} is not banned");
    let change = if args.lift { "Lifted the ban on" } else { "Banned" };
    Ok(writeln!(io::stdout(), "{change} {key}.")?)
}

fn open_logbook(name: &str) -> anyhow::Result<(Store, PathBuf)> {
    let path = AppPaths::find()?.logbook();
    ensure!(path.exists(), nothing_called(name, &path));
    Ok((wait_while_locked(LOCK_TIMEOUT, || Store::open_existing(&path))?, path))
}

fn nothing_called(name: &str, path: &std::path::Path) -> String {
    format!("nothing in {path:?} is called {name:?}; is PALEDOT_HOME the server's?")
}
