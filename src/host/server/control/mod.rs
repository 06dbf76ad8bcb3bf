//! How an operator's commands reach the running server. Each connects to a local socket, sends an order as a line of JSON,
//! and gets the server's status back as another.

#[cfg_attr(unix, path = "socket_unix.rs")]
#[cfg_attr(windows, path = "socket_windows.rs")]
mod socket;

use std::io::{self, BufRead, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use super::client_event::ClientEvent;
use super::shared_state::ServerState;
use super::status::ServerStatus;
use crate::host::storage::AppPaths;
use crate::text::clean;
pub(super) use socket::Listener;

const ORDER_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Status,
    Announce(String),
    Kick {
        connections: Vec<u64>,
        reason: Option<String>,
    },
    /// The logbook's bans or mutes have changed.
    Reread,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "no server is running in {0:?}; start one with `paledot serve`, or set PALEDOT_HOME to its folder"
)]
pub(crate) struct NoServer(PathBuf);

pub(crate) fn order_running_server(order: &Order) -> anyhow::Result<ServerStatus> {
    let folder = AppPaths::find()?.control_folder();
    let mut stream = match socket::connect(&folder) {
        // A path that is too long for a socket has had no server either.
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::ConnectionRefused | ErrorKind::InvalidInput
            ) =>
        {
            return Err(NoServer(folder.parent().unwrap_or(&folder).into()).into());
        }
        stream => stream.with_context(|| {
            format!("cannot reach the server through {folder:?}; run this as the server's user")
        })?,
    };
    let mut answer = String::new();
    writeln!(stream, "{}", serde_json::to_string(order)?)
        .and_then(|()| io::BufReader::new(stream).read_line(&mut answer))
        .ok()
        .and_then(|_| serde_json::from_str(&answer).ok())
        .context("the server did not answer; it may be stopped, closing, or of another version")
}

/// Takes orders one at a time, for as long as it is polled.
pub(super) async fn take_orders(server: Arc<ServerState>, mut listener: Listener) {
    loop {
        match listener.accept().await {
            Ok(stream) => drop(timeout(ORDER_TIMEOUT, carry_out(&server, stream)).await),
            Err(error) => {
                warn!(%error, "cannot accept an order");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn carry_out(
    server: &ServerState,
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
) -> io::Result<()> {
    const MAX_ORDER_BYTES: u64 = 1 << 20;
    let mut line = String::new();
    BufReader::new((&mut stream).take(MAX_ORDER_BYTES)).read_line(&mut line).await?;
    match serde_json::from_str(&line)? {
        Order::Status => {}
        Order::Announce(text) => {
            let text = clean(&text);
            info!(text, "announced");
            server.roster.tell(|_| Some(ClientEvent::Announcement(text.clone())));
        }
        Order::Kick { connections, reason } => {
            let reason = reason.as_deref().map(clean);
            server
                .roster
                .tell(|id| connections.contains(&id).then(|| ClientEvent::Kicked(reason.clone())));
        }
        Order::Reread => server.logbook_watcher.reread().await,
    }
    stream.write_all((serde_json::to_string(&ServerStatus::of(server))? + "\n").as_bytes()).await
}
