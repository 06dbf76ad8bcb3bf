//! Handles one TCP connection from start to end: the limits on connecting, the SSH login, and the
//! message and exit status on leaving.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::{self, AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use tracing::{Span, info};

use super::client_event::ClientEvent;
use super::end_reason::EndReason;
use super::game_loop;
use super::metrics::Refusal;
use super::roster::RosterEntry;
use super::shared_state::ServerState;
use super::ssh_handler::SshHandler;
use super::start_command::Command;
use crate::math::RateLimiter;

/// The size of the buffer between the socket and the SSH library, in each direction.
const BUFFER_BYTES: usize = 1 << 15;
/// How long a client is given to receive the last bytes before its connection is closed.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) async fn handle(server: Arc<ServerState>, socket: TcpStream, from: IpAddr) {
    let Some(entry) = server.roster.add(from) else {
        server.counters.count(Refusal::TooManyLoggingIn);
        return info!(reason = "too many are logging in", "refused");
    };
    let limits = &server.limits;
    let refusal = if entry.connections_from_address() > limits.max_per_address {
        Some((
            Refusal::TooManyFromAddress,
            format!(
                "too many connections from your address; the limit is {}",
                limits.max_per_address
            ),
        ))
    } else {
        (server.roster.player_count() >= limits.max_players)
            .then(|| (Refusal::Full, EndReason::ServerFull(limits.max_players).to_string()))
    };
    if let Some((refusal, reason)) = refusal {
        server.counters.count(refusal);
        // A connection that is being refused must not count as one that is logging in.
        drop(entry);
        info!(reason, "refused");
        let Ok(_permit) = server.refusal_permits.try_acquire() else { return };
        return refuse(socket, &reason).await;
    }
    let Ok(local_address) = socket.local_addr() else { return };
    let (socket_end, ssh_end) = io::duplex(BUFFER_BYTES);
    let mut relay = std::pin::pin!(relay_bytes(socket, socket_end, limits.max_input));
    let mut ssh =
        std::pin::pin!(run_ssh(&server, ssh_end, &entry, server.ssh_command(local_address)));
    tokio::select! {
        // The SSH side must run on, to see that the socket has closed and to save the flight.
        () = &mut relay => ssh.await,
        () = &mut ssh => drop(timeout(CLOSE_TIMEOUT, relay).await),
    }
}

/// Sends an SSH disconnect message with the reason, before any costly key exchange. See RFC 4253,
/// sections 6 and 11.1.
async fn refuse(mut socket: TcpStream, reason: &str) {
    const DISCONNECT: u8 = 1;
    const TOO_MANY_CONNECTIONS: u32 = 12;
    let length_prefixed = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let payload = [
        &[DISCONNECT][..],
        &TOO_MANY_CONNECTIONS.to_be_bytes(),
        &length_prefixed(reason.as_bytes()),
        &length_prefixed(b""),
    ]
    .concat();
    // At least four bytes of padding bring the whole packet to a multiple of eight.
    let padding = 4 + (8 - (payload.len() + 9) % 8) % 8;
    let packet = length_prefixed(&[&[padding as u8][..], &payload, &vec![0; padding]].concat());
    let _ = timeout(CLOSE_TIMEOUT, async {
        socket.write_all(&[b"SSH-2.0-paledot\r\n", &packet[..]].concat()).await?;
        // Closing with the client's greeting unread would reset the connection and lose our
        // message.
        io::copy(&mut socket.take(BUFFER_BYTES as u64), &mut io::sink()).await
    })
    .await;
}

/// Copies bytes between the socket and the SSH library until either end closes. Everything that a
/// client sends is throttled, whether or not it is terminal input.
async fn relay_bytes(mut socket: TcpStream, ssh_stream: DuplexStream, input_rate: f64) {
    /// The socket may carry this many times the input limit, which leaves room for a client that
    /// sends one key in each packet.
    const PROTOCOL_OVERHEAD: f64 = 16.0;
    const BURST_S: f64 = 2.0;
    let _ = socket.set_nodelay(true);
    let ((mut from_client, mut to_client), (mut from_ssh, mut to_ssh)) =
        (socket.split(), io::split(ssh_stream));
    let inward = async {
        let (mut limiter, mut buffer) =
            (RateLimiter::new(PROTOCOL_OVERHEAD * input_rate, BURST_S), [0; 2048]);
        let opened = Instant::now();
        while let length @ 1.. = from_client.read(&mut buffer).await? {
            to_ssh.write_all(&buffer[..length]).await?;
            let wait_s = limiter.spend(length as f64, opened.elapsed().as_secs_f64());
            if wait_s > 0.0 {
                sleep(Duration::from_secs_f64(wait_s)).await;
            }
        }
        io::Result::Ok(())
    };
    tokio::select! {
        _ = inward => {}
        _ = io::copy(&mut from_ssh, &mut to_client) => {}
    }
}

/// Runs the SSH login, then the game, and then tells the client why the game ended.
async fn run_ssh(
    server: &ServerState,
    stream: DuplexStream,
    entry: &RosterEntry<'_>,
    ssh_command: String,
) {
    let (request_sender, request_receiver) = oneshot::channel();
    let (event_sender, mut events) = mpsc::unbounded_channel();
    let handler = SshHandler::new(
        server.authorized_keys.clone(),
        server.limits.max_input,
        request_sender,
        event_sender.clone(),
    );
    let login = async {
        let ssh_session =
            russh::server::run_stream(Arc::clone(&server.ssh_config), stream, handler)
                .await
                .ok()?;
        Some((ssh_session, request_receiver.await.ok()?))
    };
    let login = tokio::select! {
        login = timeout(server.limits.login_time, login) => login,
        () = server.closing() => return,
    };
    let Ok(Some((_ssh_session, request))) = login else {
        server.counters.count(Refusal::NoLogin);
        return info!(
            reason = if login.is_err() { "too slow to log in" } else { "no login" },
            "dropped"
        );
    };
    Span::current().record("pilot", request.call_sign.as_str());
    let command = Command::parse(&request.command, &server.hub);
    // Queries may be polled, and would fill the log.
    let is_logged = !matches!(command, Ok(Command::Ask(_)));
    if is_logged {
        info!(identity = ?request.identity, "joined");
    }

    let started = Instant::now();
    let reason = match command {
        Ok(command) => {
            game_loop::run(
                server,
                entry,
                (&request, command),
                &ssh_command,
                event_sender,
                &mut events,
            )
            .await
        }
        Err(reason) => reason,
    };
    if is_logged || reason != EndReason::Quit {
        info!(reason = %reason, seconds = started.elapsed().as_secs(), "left");
    }
    match reason {
        EndReason::ServerFull(_) => server.counters.count(Refusal::Full),
        EndReason::Banned(_) => server.counters.count(Refusal::Banned),
        EndReason::TooMuchInput => server.counters.count(Refusal::TooMuchInput),
        _ => {}
    }
    let farewell = match reason {
        EndReason::ServerClosing => format!("paledot: {reason}. Come back with: {ssh_command}"),
        _ => format!("paledot: {reason}"),
    };
    let _ = timeout(CLOSE_TIMEOUT, async {
        let channel = &request.channel;
        match reason {
            EndReason::Quit | EndReason::Disconnected => {}
            // With no terminal, the message goes to the client's standard error, which is stream 1.
            _ if request.window.is_none() => {
                channel.extended_data_bytes(1, format!("{farewell}\n")).await?
            }
            _ => channel.data_bytes(format!("{farewell}\r\n")).await?,
        }
        channel.exit_status(u32::from(!matches!(reason, EndReason::Quit))).await?;
        channel.eof().await?;
        channel.close().await
    })
    .await;
    if request.window.is_none() {
        // An answer may still be on its way over a slow link. The client closes once it has all of it.
        let closed = async {
            while events.recv().await.is_some_and(|event| !matches!(event, ClientEvent::Closed)) {}
        };
        tokio::select! {
            _ = timeout(server.limits.login_time, closed) => {}
            () = server.closing() => {}
        }
    }
}
