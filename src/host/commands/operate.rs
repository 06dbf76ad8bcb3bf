//! `paledot status`, `announce` and `kick`, which act only on a running server.

use std::io::{self, Write};

use anyhow::ensure;

use super::pilot_argument::PilotArgument;
use crate::host::cli::{AnnounceArgs, KickArgs};
use crate::host::server::{Order, PilotStatus, ServerStatus, order_running_server};
use crate::text::{padded, quoted, units};

pub(crate) fn status(as_json: bool) -> anyhow::Result<()> {
    let status = order_running_server(&Order::Status)?;
    let text = if as_json { serde_json::to_string(&status)? + "\n" } else { describe(&status) };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

pub(crate) fn announce(args: &AnnounceArgs) -> anyhow::Result<()> {
    let status = order_running_server(&Order::Announce(args.text.as_str().into()))?;
    Ok(writeln!(io::stdout(), "Announced. Pilots: {}.", status.pilots.len())?)
}

pub(crate) fn kick(args: &KickArgs) -> anyhow::Result<()> {
    let (argument, status) =
        (PilotArgument::parse(&args.pilot)?, order_running_server(&Order::Status)?);
    let pilots = argument.among(&status.pilots);
    ensure!(
        !pilots.is_empty(),
        "{} is not on the server; `paledot status` lists who is",
        quoted(args.pilot.trim())
    );
    let connections = pilots.iter().map(|pilot| pilot.connection).collect();
    order_running_server(&Order::Kick {
        connections,
        reason: args.reason.as_ref().map(|reason| reason.as_str().into()),
    })?;
    let names = Vec::from_iter(pilots.iter().map(|pilot| pilot.call_sign.as_str()));
    Ok(writeln!(io::stdout(), "Kicked {}.", names.join(", "))?)
}

fn describe(status: &ServerStatus) -> String {
    let ServerStatus {
        version,
        seed,
        listen,
        max_players,
        parked_ships,
        cores,
        cores_used,
        memory_mb,
        pilots,
        ..
    } = status;
    let (name, uptime) =
        (status.name.as_deref().unwrap_or("paledot"), units::duration(status.uptime_s));
    let saving = if status.is_saving { "" } else { "NOT SAVING: the server's log says why.\n" };
    let summary = format!(
        "{name}: version {version}, seed {seed}, on {listen}, up for {uptime}\n{saving}\
         Pilots: {} of {max_players}. Parked ships: {parked_ships}. Load: {cores_used:.2} of {cores} cores, {memory_mb:.0} MB.\n",
        pilots.len()
    );
    let row = |pilot: &PilotStatus| {
        [
            pilot.call_sign.clone(),
            pilot.address.to_string(),
            units::duration(pilot.seconds),
            format!("{:.0}", pilot.pace.fps),
            format!("{:.0} ms", pilot.pace.delay_ms),
            pilot.pace.detail.clone(),
            pilot.place.clone(),
            pilot.key.clone().unwrap_or("guest".into()),
        ]
    };
    let headings =
        ["PILOT", "FROM", "ON FOR", "FPS", "DELAY", "DETAIL", "WHERE", "KEY"].map(String::from);
    let rows = Vec::from_iter(
        [headings].into_iter().filter(|_| !pilots.is_empty()).chain(pilots.iter().map(row)),
    );
    summary + &padded(&rows)
}
