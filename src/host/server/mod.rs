//! `paledot serve`: serves the game over SSH.
//!
//! A few threads do the networking, with an async task for each connection. A task hands its
//! game to a thread pool, one frame at a time. The pool has a thread for each core and takes the
//! games in turn, so under overload every frame rate falls alike, and a panic ends only the game in
//! which it happened.

mod client_event;
mod connection;
mod control;
mod doctor;
mod end_reason;
mod front_desk;
mod game_loop;
mod hub_seat;
mod load_monitor;
mod logbook_watcher;
mod metrics;
mod metrics_endpoint;
mod player_game;
mod player_meter;
mod queries;
mod roster;
mod shared_state;
mod ssh_handler;
mod ssh_keys;
mod stall_detector;
mod start_command;
mod status;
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
use tokio::sync::{Semaphore, mpsc, watch};
use tokio::task::JoinSet;
use tracing::{Instrument, info, info_span, warn};

use super::cli::ServeArgs;
use super::storage::{AppPaths, StoreThread};
use crate::store::Store;
use client_event::ClientEvent;
pub(crate) use control::{NoServer, Order, order_running_server};
use front_desk::FrontDesk;
use hub_seat::SharedHub;
use logbook_watcher::LogbookWatcher;
use metrics::Counters;
use roster::Roster;
pub(crate) use roster::network_of;
use shared_state::ServerState;
use ssh_keys::AuthorizedKeys;
pub(crate) use status::{PilotStatus, ServerStatus};
use stop_signal::StopSignals;

/// The warning that pilots get. With the time after it, it fits the ten seconds that Docker allows.
const COUNTDOWN_S: u64 = 5;
/// How long the players' terminals are given to answer, once their games have ended.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(4);

/// Encryption and sockets take about a tenth of the work, and more for clients that compress.
const CORES_PER_NETWORK_THREAD: usize = 4;

/// How many refused connections may be told the reason at one time. Any more are simply closed.
const MAX_EXPLAINED_REFUSALS: usize = 128;

pub(super) fn serve(args: &ServeArgs) -> anyhow::Result<()> {
    let paths = AppPaths::find()?;
    let authorized_keys =
        AuthorizedKeys::new(args.authorized_keys.as_deref(), paths.authorized_keys())?;
    let host_key = ssh_keys::load_host_key(&args.host_key.clone().unwrap_or(paths.host_key()))?;
    let front_desk = Arc::new(FrontDesk::new(args)?);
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
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .worker_threads(cores.div_ceil(CORES_PER_NETWORK_THREAD))
        .max_blocking_threads(cores)
        .build()?;
    let server = runtime.block_on(async {
        let mut signals = StopSignals::listen()?;
        let listener = bind(args.listen, "--listen").await?;
        let metrics_listener = match args.metrics {
            Some(address) => Some(bind(address, "--metrics").await?),
            None => None,
        };
        if let Err(error) = store.start_serving(args.universe.seed()) {
            warn!(%error, "cannot clear what the last server left of its guests");
        }
        let (departure_sender, departures) = mpsc::unbounded_channel();
        let (mut watcher, logbook_watcher) = LogbookWatcher::new(departures);
        let server = Arc::new(ServerState {
            seed: args.universe.seed(),
            listen: listener.local_addr()?,
            cores,
            limits: args.limits,
            public_address: args.public_address.clone(),
            ssh_config: Arc::new(ssh_config(host_key.clone())),
            authorized_keys,
            store_thread: StoreThread::new(store)?,
            roster: Roster::default(),
            hub: SharedHub::new(!args.no_chat, departure_sender),
            front_desk,
            logbook_watcher,
            counters: Counters::new(),
            refusal_permits: Semaphore::new(MAX_EXPLAINED_REFUSALS),
            is_closing: watch::Sender::new(false),
        });
        watcher.poll(&server.store_thread, &server.hub).await;

        let (mut services, watched) = (JoinSet::new(), Arc::clone(&server));
        services.spawn(async move { watcher.run(&watched.store_thread, &watched.hub).await });
        match control::Listener::bind(&paths.control_folder()) {
            Ok(listener) => _ = services.spawn(control::take_orders(Arc::clone(&server), listener)),
            Err(error) => warn!(%error, "cannot take the operator's commands"),
        }
        print_greeting(server.listen, &host_key, &server.authorized_keys);
        if let Some(listener) = metrics_listener {
            let _ = writeln!(io::stdout(), "Metrics: http://{}/metrics", listener.local_addr()?);
            services.spawn(metrics_endpoint::serve(Arc::clone(&server), listener));
        }

        let connections = accept_connections(&server, listener, &mut signals).await;
        close(&server, connections, &mut signals).await;
        services.shutdown().await;
        anyhow::Ok(server)
    })?;
    // Tasks that still hold the server end with the runtime.
    drop(runtime);
    Arc::into_inner(server).map_or(Ok(()), |mut server| server.store_thread.finish())
}

async fn bind(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

/// Accepts connections until a signal comes, and returns those that are open.
async fn accept_connections(
    server: &Arc<ServerState>,
    listener: TcpListener,
    signals: &mut StopSignals,
) -> JoinSet<()> {
    /// The pause after a failure to accept, such as running out of file descriptors.
    const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = signals.next() => return connections,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((socket, from)) => {
                    let span = info_span!("connection", %from, pilot = tracing::field::Empty);
                    connections.spawn(connection::handle(Arc::clone(server), socket, from.ip()).instrument(span));
                }
                Err(error) => {
                    warn!(%error, "cannot accept");
                    tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
                }
            },
        }
    }
}

/// Counts down for any pilots, unless a second signal comes. Then saves and ends their games.
async fn close(server: &ServerState, mut connections: JoinSet<()>, signals: &mut StopSignals) {
    info!(players = server.roster.player_count(), "closing");
    let countdown = async {
        for seconds in
            (1..=COUNTDOWN_S).rev().take_while(|_| !server.roster.running_games().is_empty())
        {
            server.roster.tell(|_| Some(ClientEvent::ClosingIn(seconds)));
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    };
    tokio::select! {
        () = countdown => {}
        () = signals.next() => {}
    }
    server.hub.lock().number_wings(getrandom::u64().unwrap_or_default());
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
         Start beside one: ssh -p {port} -t {host} join NAME\n\
         The other commands: ssh -p {port} {host} help"
    );
}
