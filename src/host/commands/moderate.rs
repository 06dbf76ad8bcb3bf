//! `paledot unname`, `ban` and `mute`, with which a server's operator changes what the logbook forbids.

use std::io::{self, Write};

use anyhow::{Context, bail, ensure};

use super::LOCK_TIMEOUT;
use super::pilot_argument::PilotArgument;
use crate::host::cli::{SanctionArgs, UnnameArgs};
use crate::host::server::{NoServer, Order, PilotStatus, network_of, order_running_server};
use crate::host::storage::{AppPaths, wait_while_locked};
use crate::store::{RemovedNames, Sanction, SanctionKind, Store, Terms};
use crate::text::{Name, quoted};

pub(crate) fn unname(args: &UnnameArgs) -> anyhow::Result<()> {
    let name = Name::new(&args.name).context("a name cannot be blank")?;
    let path = AppPaths::find()?.logbook();
    let nothing_called =
        format!("nothing in {path:?} is called {:?}; is PALEDOT_HOME the server's?", name.as_str());
    ensure!(path.exists(), nothing_called);
    let mut store = wait_while_locked(LOCK_TIMEOUT, || Store::open_existing(&path))?;
    let RemovedNames { bodies, pilots } =
        wait_while_locked(LOCK_TIMEOUT, || store.remove_name(&name))?;
    ensure!(bodies + pilots > 0, nothing_called);
    Ok(writeln!(
        io::stdout(),
        "Removed {:?}. Bodies: {bodies}. Call signs: {pilots}.",
        name.as_str()
    )?)
}

/// A ban or a mute needs no running server, unless it is of a guest by their call sign.
pub(crate) fn sanction(kind: SanctionKind, args: &SanctionArgs) -> anyhow::Result<()> {
    let pilots = match order_running_server(&Order::Status) {
        Err(error) if error.is::<NoServer>() => None,
        status => Some(status?.pilots),
    };
    let (noun, participle) =
        (<&str>::from(kind), if kind == SanctionKind::Ban { "Banned" } else { "Muted" });
    let path = AppPaths::find()?.logbook();
    ensure!(path.exists(), "there is no logbook at {path:?}; is PALEDOT_HOME the server's?");
    let mut store = wait_while_locked(LOCK_TIMEOUT, || Store::open_existing(&path))?;
    let in_force = wait_while_locked(LOCK_TIMEOUT, || store.sanctions(kind))?;
    let Some(typed) = &args.pilot else {
        let line = |sanction: &Sanction| {
            format!("{participle} {}{}\n", describe(sanction), sanction.terms)
        };
        let list = if in_force.is_empty() {
            format!("There is no {noun}.\n")
        } else {
            in_force.iter().map(line).collect()
        };
        return Ok(io::stdout().write_all(list.as_bytes())?);
    };
    let argument = PilotArgument::parse(typed)?;
    let found = identify(&argument, kind, pilots.as_deref().unwrap_or_default(), &store)?;
    let report = if args.lift {
        let by_call_sign = |test: fn(&PilotArgument, &str) -> bool| {
            in_force.iter().find(|old| {
                old.call_sign.as_ref().is_some_and(|call_sign| test(&argument, call_sign))
            })
        };
        let old =
            in_force.iter().find(|old| found.as_ref().is_some_and(|found| found.who == old.who));
        let old = old
            .or(by_call_sign(PilotArgument::is_call_sign))
            .or(by_call_sign(PilotArgument::is_guest_unmarked));
        let old = old.with_context(|| {
            format!("{} is not {}", quoted(typed.trim()), participle.to_lowercase())
        })?;
        wait_while_locked(LOCK_TIMEOUT, || store.lift(kind, &old.who))?;
        format!("Lifted the {noun} on {}.", describe(old))
    } else {
        let Some(found) = found else {
            bail!(
                "no key in {path:?} has the call sign {}, and no guest who is on the server has it; give an address from the server's log",
                quoted(typed.trim())
            )
        };
        let terms = Terms {
            reason: args.reason.as_ref().map(|reason| reason.as_str().into()),
            time_left: args.time,
        };
        let new = Sanction { terms, ..found };
        wait_while_locked(LOCK_TIMEOUT, || store.impose(kind, &new))?;
        format!("{participle} {}{}.", describe(&new), new.terms)
    };
    if pilots.is_some() {
        order_running_server(&Order::Reread)?;
    }
    Ok(writeln!(io::stdout(), "{report}")?)
}

/// Returns a sanction with no terms. A call sign is that of its key if it has one, and otherwise that of a guest who is on the server.
fn identify(
    argument: &PilotArgument,
    kind: SanctionKind,
    pilots: &[PilotStatus],
    store: &Store,
) -> anyhow::Result<Option<Sanction>> {
    let of = |who: String, call_sign: Option<&str>| Sanction {
        who,
        call_sign: call_sign.map(String::from),
        terms: Terms::default(),
    };
    let name = match argument {
        PilotArgument::Key(key) => return Ok(Some(of(key.clone(), None))),
        PilotArgument::Network(network) => return Ok(Some(of(network.to_string(), None))),
        PilotArgument::CallSign(name) => name,
    };
    if let Some(key) = wait_while_locked(LOCK_TIMEOUT, || store.key_called(name))? {
        return Ok(Some(of(key, Some(name.as_str()))));
    }
    Ok(argument.among(pilots).first().map(|guest| match kind {
        SanctionKind::Ban => of(network_of(guest.address).to_string(), Some(&guest.call_sign)),
        SanctionKind::Mute => of(guest.speaker.clone(), Some(&guest.call_sign)),
    }))
}

fn describe(Sanction { who, call_sign, .. }: &Sanction) -> String {
    call_sign.as_ref().map_or(who.clone(), |call_sign| format!("{who} ({call_sign})"))
}
