//! `paledot serve`: the game over SSH, for anyone who connects.
//!
//! One thread does all the waiting, as a task for each connection. A task hands its game to a pool
//! with a thread for each core, for one frame at a time. The pool takes them in turn, so under
//! overload every frame rate falls alike, and a panic ends only the game that it was in.

mod allowance;
mod connection;
mod door;
mod flight;
mod keys;
mod modes;
mod roster;
mod turns;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use russh::keys::{HashAlg, PrivateKey};
use russh::server::Config;
use russh::{MethodKind, MethodSet, SshId};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tracing::{Instrument, info, info_span, warn};

use super::clerk::Clerk;
use super::cli::{ServeArgs, ServerLimits};
use super::home::Home;
use crate::store::Store;
use keys::GuestList;
use roster::Roster;

/// How long the players' terminals are given to answer, once the server is told to stop.
const CLOSING_TIME: Duration = Duration::from_secs(4);

/// Connections that may be hearing why they were refused at once. Any more are only closed.
const REFUSALS: usize = 128;

/// What every connection shares.
struct Server {
    seed: u64,
    limits: ServerLimits,
    config: Arc<Config>,
    guest_list: GuestList,
    clerk: Clerk,
    roster: Roster,
    refusals: Semaphore,
    is_closing: watch::Sender<bool>,
}

pub(super) fn serve(args: &ServeArgs) -> anyhow::Result<()> {
    let home = Home::find()?;
    let guest_list = GuestList::new(args.authorized_keys.as_deref(), home.authorized_keys())?;
    let host_key = keys::host_key(&args.host_key.clone().unwrap_or(home.host_key()))?;
    let store = Store::open(&home.logbook())?;
    let logger = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    if args.log_json {
        logger.json().init()
    } else {
        logger.init()
    }

    // The cores are shared out among the games, so no one frame may take several.
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(cores)
        .build()?;
    runtime.block_on(async {
        let stop = stop_signal()?;
        let listener = TcpListener::bind(args.listen).await;
        let listener = listener.with_context(|| {
            format!("cannot listen on {}; choose another address with --listen", args.listen)
        })?;
        announce(listener.local_addr()?, &host_key, &guest_list);
        let server = Server {
            seed: args.universe.seed,
            limits: args.limits,
            config: Arc::new(config(host_key)),
            guest_list,
            clerk: Clerk::new(store)?,
            roster: Roster::default(),
            refusals: Semaphore::new(REFUSALS),
            is_closing: watch::Sender::new(false),
        };
        Arc::new(server).run(listener, stop).await;
        Ok(())
    })
}

impl Server {
    async fn run(self: Arc<Self>, listener: TcpListener, stop: impl Future<Output = ()>) {
        /// After a failure to accept, such as having no file to spare.
        const RESPITE: Duration = Duration::from_millis(100);
        let (mut connections, mut stop) = (JoinSet::new(), std::pin::pin!(stop));
        loop {
            tokio::select! {
                () = &mut stop => break,
                Some(_) = connections.join_next() => {}
                accepted = listener.accept() => match accepted {
                    Ok((socket, from)) => {
                        let span = info_span!("connection", %from, pilot = tracing::field::Empty);
                        connections.spawn(connection::receive(Arc::clone(&self), socket, from.ip()).instrument(span));
                    }
                    Err(error) => {
                        warn!(%error, "cannot accept");
                        tokio::time::sleep(RESPITE).await;
                    }
                },
            }
        }
        info!(players = self.roster.players(), "closing");
        drop(listener);
        self.is_closing.send_replace(true);
        let _ = tokio::time::timeout(CLOSING_TIME, async {
            while connections.join_next().await.is_some() {}
        })
        .await;
        connections.shutdown().await;
    }

    async fn closing(&self) {
        let _ = self.is_closing.subscribe().wait_for(|&is_closing| is_closing).await;
    }
}

fn config(host_key: PrivateKey) -> Config {
    let mut config = Config::default();
    config.server_id = SshId::Standard("SSH-2.0-paledot".into());
    config.keys = vec![host_key];
    // A client tries `none` before its keys, so guests must come in by another way.
    config.methods = MethodSet::from(&[MethodKind::PublicKey, MethodKind::KeyboardInteractive][..]);
    config.auth_rejection_time = Duration::from_millis(50);
    config.auth_rejection_time_initial = Some(Duration::ZERO);
    config.max_channels = 1;
    config.window_size = 1 << 16;
    config.keepalive_interval = Some(Duration::from_secs(10));
    config
}

fn announce(address: SocketAddr, host_key: &PrivateKey, guest_list: &GuestList) {
    let host = if address.ip().is_unspecified() { "HOST".into() } else { address.ip().to_string() };
    let who = match (guest_list.is_private(), address.ip().is_loopback()) {
        (true, _) => "the authorized keys",
        (false, true) => "this machine; --listen 0.0.0.0:2222 opens it to others",
        (false, false) => "anyone",
    };
    let (port, fingerprint) = (address.port(), host_key.fingerprint(HashAlg::Sha256));
    // The server is of use even if nobody is reading this.
    let _ = writeln!(
        io::stdout(),
        "Listening on {address}, for {who}.\nPlay with: ssh -p {port} {host}\nHost key: {fingerprint}"
    );
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
