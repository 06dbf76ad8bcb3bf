//! One connection, from its first byte to its last: the limits on coming in, and the way out.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::{self, AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use tracing::{Span, info};

use super::Server;
use super::allowance::Allowance;
use super::door::Door;
use super::flight::{self, Ending};
use super::roster::Seat;

/// Bytes that may wait between the socket and the protocol, each way.
const BUFFER: usize = 1 << 15;
/// How long a client is given to take our last words.
const PARTING: Duration = Duration::from_secs(1);

pub(super) async fn receive(server: Arc<Server>, socket: TcpStream, from: IpAddr) {
    let Some(seat) = server.roster.enter(from) else {
        return info!(reason = "too many are logging in", "refused");
    };
    let limits = &server.limits;
    let refusal = if seat.neighbours() > limits.max_per_address {
        Some(format!(
            "too many connections from your address; the limit is {}",
            limits.max_per_address
        ))
    } else {
        (server.roster.players() >= limits.max_players)
            .then(|| Ending::Full(limits.max_players).to_string())
    };
    if let Some(reason) = refusal {
        // Those who are being turned away must not fill the lobby.
        drop(seat);
        info!(reason, "refused");
        let Ok(_permit) = server.refusals.try_acquire() else { return };
        return refuse(socket, &reason).await;
    }
    let (ours, theirs) = io::duplex(BUFFER);
    let mut carrying = std::pin::pin!(carry(socket, ours, limits.max_input));
    let mut conversing = std::pin::pin!(converse(&server, theirs, &seat));
    tokio::select! {
        // The conversation must hear that the socket has gone, and save the flight.
        () = &mut carrying => conversing.await,
        () = &mut conversing => drop(timeout(PARTING, carrying).await),
    }
}

/// Tells the client why, before any costly exchange of keys: RFC 4253, sections 6 and 11.1.
async fn refuse(mut socket: TcpStream, reason: &str) {
    const DISCONNECT: u8 = 1;
    const TOO_MANY_CONNECTIONS: u32 = 12;
    let sized = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let payload = [
        &[DISCONNECT][..],
        &TOO_MANY_CONNECTIONS.to_be_bytes(),
        &sized(reason.as_bytes()),
        &sized(b""),
    ]
    .concat();
    // At least four bytes of padding bring the whole packet to a multiple of eight.
    let padding = 4 + (8 - (payload.len() + 9) % 8) % 8;
    let packet = sized(&[&[padding as u8][..], &payload, &vec![0; padding]].concat());
    let _ = timeout(PARTING, async {
        socket.write_all(&[b"SSH-2.0-paledot\r\n", &packet[..]].concat()).await?;
        // Closing with its greeting unread would reset the connection, and lose ours.
        io::copy(&mut socket.take(BUFFER as u64), &mut io::sink()).await
    })
    .await;
}

/// Carries bytes both ways until either end closes. Whatever a client sends, even outside its
/// terminal, is read no faster than a key a packet would need at the limit of input.
async fn carry(mut socket: TcpStream, protocol: DuplexStream, input_rate: f64) {
    const OVERHEAD: f64 = 16.0;
    let _ = socket.set_nodelay(true);
    let ((mut from_client, mut to_client), (mut from_us, mut to_us)) =
        (socket.split(), io::split(protocol));
    let inward = async {
        let (mut allowance, mut buffer) =
            (Allowance::new(OVERHEAD * input_rate, Duration::from_secs(2)), [0; 2048]);
        while let length @ 1.. = from_client.read(&mut buffer).await? {
            to_us.write_all(&buffer[..length]).await?;
            let wait = allowance.spend(length as f64, Instant::now());
            if !wait.is_zero() {
                sleep(wait).await;
            }
        }
        io::Result::Ok(())
    };
    tokio::select! {
        _ = inward => {}
        _ = io::copy(&mut from_us, &mut to_client) => {}
    }
}

async fn converse(server: &Server, stream: DuplexStream, seat: &Seat<'_>) {
    let ((arrival, visitor), (events, mut queue)) = (oneshot::channel(), mpsc::unbounded_channel());
    let own_events = events.clone();
    let door = Door::new(server.guest_list.clone(), server.limits.max_input, arrival, events);
    let login = async {
        let protocol =
            russh::server::run_stream(Arc::clone(&server.config), stream, door).await.ok()?;
        Some((protocol, visitor.await.ok()?))
    };
    let login = tokio::select! {
        login = timeout(server.limits.login_time, login) => login,
        () = server.closing() => return,
    };
    let Ok(Some((_protocol, visitor))) = login else {
        return info!(
            reason = if login.is_err() { "too slow to log in" } else { "no login" },
            "dropped"
        );
    };
    Span::current().record("pilot", visitor.call_sign.as_str());
    info!(identity = ?visitor.identity, "joined");

    let began = Instant::now();
    let ending = flight::fly(server, seat, &visitor, own_events, &mut queue).await;
    info!(reason = %ending, seconds = began.elapsed().as_secs(), "left");
    let _ = timeout(PARTING, async {
        let channel = &visitor.channel;
        match ending {
            Ending::Quit | Ending::Gone => {}
            // A client with no terminal keeps errors apart from output.
            Ending::NoTerminal => {
                channel.extended_data_bytes(1, format!("paledot: {ending}\n")).await?
            }
            _ => channel.data_bytes(format!("paledot: {ending}\r\n")).await?,
        }
        channel.exit_status(u32::from(!matches!(ending, Ending::Quit))).await?;
        channel.eof().await?;
        channel.close().await
    })
    .await;
}
