//! `paledot serve`: serves the game over SSH.
//!
//! One thread does all the networking, with an async task for each connection. A task hands its
//! game to a thread pool, one frame at a time. The pool has a thread for each core and takes the
//! games in turn, so under overload every frame rate falls alike, and a panic ends only the game in
//! which it happened.

mod client_event;
mod connection;
mod doctor;
mod end_reason;
mod game_loop;
mod hub_seat;
mod load_monitor;
mod player_game;
mod queries;
mod roster;
mod shared_state;
mod ssh_handler;
mod ssh_keys;
mod stall_detector;
mod start_command;
mod stop_signal;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use russh::keys::{HashAlg, PrivateKey};
use russh::server::Config;
use russh::{MethodKind, MethodSet, SshId, kex};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tracing::{Instrument, info, info_span, warn};

use super::cli::ServeArgs;
use super::storage::{AppPaths, StoreThread};
use crate::store::Store;
use hub_seat::SharedHub;
use roster::Roster;
pub(crate) use roster::network_of;
use shared_state::ServerState;
use ssh_keys::AuthorizedKeys;
use stop_signal::stop_signal;

/// How long the players' terminals are given to answer, once the server is told to stop.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(4);

/// How many refused connections may be told the reason at one time. Any more are simply closed.
const MAX_EXPLAINED_REFUSALS: usize = 128;

pub(super) fn serve(args: &ServeArgs) -> anyhow::Result<()> {
    let paths = AppPaths::find()?;
    let authorized_keys =
        AuthorizedKeys::new(args.authorized_keys.as_deref(), paths.authorized_keys())?;
    let host_key = ssh_keys::load_host_key(&args.host_key.clone().unwrap_or(paths.host_key()))?;
    let mut store = Store::open(&paths.logbook())?;
    let logger = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    if args.log_json {
        logger.json().init()
    } else {
        logger.init()
    }

    // The games already share the cores between them, so each frame must stay on one thread.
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
        if let Err(error) = store.start_serving(args.universe.seed()) {
            warn!(%error, "cannot clear what the last server left of its guests");
        }
        print_greeting(listener.local_addr()?, &host_key, &authorized_keys);
        let server = ServerState {
            seed: args.universe.seed(),
            limits: args.limits,
            public_address: args.public_address.clone(),
            ssh_config: Arc::new(ssh_config(host_key)),
            authorized_keys,
            store_thread: StoreThread::new(store)?,
            roster: Roster::default(),
            hub: SharedHub::new(!args.no_chat),
            refusal_permits: Semaphore::new(MAX_EXPLAINED_REFUSALS),
            is_closing: watch::Sender::new(false),
        };
        let server = Arc::new(server);
        accept_connections(Arc::clone(&server), listener, stop).await;
        Arc::into_inner(server).map_or(Ok(()), |mut server| server.store_thread.finish())
    })
}

/// Accepts connections until `stop` completes, and then gives the open ones time to close.
async fn accept_connections(
    server: Arc<ServerState>,
    listener: TcpListener,
    stop: impl Future<Output = ()>,
) {
    /// The pause after a failure to accept, such as running out of file descriptors.
    const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);
    let (mut connections, mut stop) = (JoinSet::new(), std::pin::pin!(stop));
    loop {
        tokio::select! {
            () = &mut stop => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((socket, from)) => {
                    let span = info_span!("connection", %from, pilot = tracing::field::Empty);
                    connections.spawn(connection::handle(Arc::clone(&server), socket, from.ip()).instrument(span));
                }
                Err(error) => {
                    warn!(%error, "cannot accept");
                    tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
                }
            },
        }
    }
    info!(players = server.roster.player_count(), "closing");
    drop(listener);
    server.is_closing.send_replace(true);
    let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, async {
        while connections.join_next().await.is_some() {}
    })
    .await;
    connections.shutdown().await;
}

fn ssh_config(host_key: PrivateKey) -> Config {
    let mut config = Config::default();
    config.server_id = SshId::Standard("SSH-2.0-paledot".into());
    config.keys = vec![host_key];
    // A client tries the `none` method before its keys, so accepting `none` would make everyone a
    // guest. Guests use keyboard-interactive or any password, which a client tries after its keys.
    config.methods = MethodSet::from(
        &[MethodKind::PublicKey, MethodKind::KeyboardInteractive, MethodKind::Password][..],
    );
    // russh offers these only when asked, and a client in FIPS mode has no others.
    config.preferred.kex.to_mut().extend([
        kex::ECDH_SHA2_NISTP256,
        kex::ECDH_SHA2_NISTP384,
        kex::ECDH_SHA2_NISTP521,
    ]);
    config.auth_rejection_time = Duration::from_millis(50);
    config.auth_rejection_time_initial = Some(Duration::ZERO);
    config.max_channels = 1;
    config.window_size = 1 << 16; // Bytes that a client may send before they are acknowledged.
    config.keepalive_interval = Some(Duration::from_secs(10));
    config
}

fn print_greeting(address: SocketAddr, host_key: &PrivateKey, authorized_keys: &AuthorizedKeys) {
    let host = if address.ip().is_unspecified() { "HOST".into() } else { address.ip().to_string() };
    let audience = match (authorized_keys.is_private(), address.ip().is_loopback()) {
        (true, _) => "the authorized keys",
        (false, true) => "this machine; --listen 0.0.0.0:2222 opens it to others",
        (false, false) => "anyone",
    };
    let (port, fingerprint) = (address.port(), host_key.fingerprint(HashAlg::Sha256));
    // The server must keep running even if its standard output is closed.
    let _ = writeln!(
        io::stdout(),
        "Listening on {address}, for {audience}.\nPlay with: ssh -p {port} {host}\nHost key: {fingerprint}\n\
         Over a slow link, ssh -C compresses and gives a better picture.\n\
         List the pilots: ssh -p {port} {host} who\n\
         Start beside one: ssh -p {port} -t {host} join NAME"
    );
}
