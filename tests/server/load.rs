//! `cargo bench --bench load`: a server on loopback under many pilots, beside the same with one.
//! The pilots are real SSH clients in this process, so they share the machine with the server.
//! A number after `--` runs a crowd of that size alone.

mod client;

use std::time::{Duration, Instant};

use client::{Server, answers, count, open_game};
use russh::client::Msg;
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::{Channel, ChannelMsg};
use tempfile::TempDir;
use tokio::task::JoinSet;

const CROWDS: [usize; 4] = [1, 20, 50, 100];
const SCENES: [&str; 7] = ["orbit", "sunrise", "surface", "rings", "belt", "reef", "void"];
const FLAGS: &str = "--max-players 200 --max-per-address 200";
const WARMING: Duration = Duration::from_secs(6);
const TIMED: Duration = Duration::from_secs(12);
/// A pilot's held key repeats this often. After so many beats comes a timed key, and the turn reverses.
const BEAT: Duration = Duration::from_millis(70);
const PROBE_EVERY: usize = 13;
const SWEEP: usize = 24;
const VISITS: usize = 1000;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    println!(
        "pilots   fps: least  median   key to frame, ms: median  99%   MB  MB a pilot  cores  kB/s a pilot"
    );
    let asked = std::env::args().find_map(|argument| argument.parse().ok());
    if let Some(pilots) = asked {
        return crowd(pilots).await;
    }
    for pilots in CROWDS {
        crowd(pilots).await;
    }
    churn().await;
}

async fn crowd(pilots: usize) {
    let home = TempDir::new().unwrap();
    let server = Server::start(FLAGS, home.path());
    let (empty, mut links, mut flights) = (megabytes(&server), Vec::new(), JoinSet::new());
    for number in 0..pilots {
        links.push(server.log_in("pilot", Some(&key(number))).await.unwrap());
    }
    let from = Instant::now() + WARMING;
    for (link, scene) in links.iter().zip(SCENES.iter().cycle()) {
        flights.spawn(fly(open_game(link, "xterm-direct", scene).await, from));
    }
    tokio::time::sleep_until(from.into()).await;
    let before = core_seconds(&server);
    tokio::time::sleep(TIMED).await;
    let (full, cores) =
        (megabytes(&server), (core_seconds(&server) - before) / TIMED.as_secs_f64());

    let flights = flights.join_all().await;
    let rates = sorted(flights.iter().map(|flight| flight.frames as f64 / TIMED.as_secs_f64()));
    let lags =
        sorted(flights.iter().flat_map(|flight| &flight.lags).map(|lag| lag.as_secs_f64() * 1e3));
    let kilobytes = flights.iter().map(|flight| flight.bytes).sum::<usize>() as f64
        / 1e3
        / TIMED.as_secs_f64()
        / pilots as f64;
    println!(
        "{pilots:6} {:12.1} {:7.1} {:26.0} {:4.0} {full:4.0} {:11.1} {cores:6.2} {kilobytes:13.0}",
        rates[0],
        rates[pilots / 2],
        lags[lags.len() / 2],
        lags[lags.len() * 99 / 100],
        (full - empty) / pilots as f64,
    );
}

#[derive(Default)]
struct Flight {
    frames: usize,
    bytes: usize,
    lags: Vec<Duration>,
}

/// Looks from side to side. The keys `8` and `;` each answer with a line of news, which is timed.
async fn fly(mut channel: Channel<Msg>, from: Instant) -> Flight {
    const PROBES: [(&str, &[u8]); 2] = [("8", b"marked"), (";", b"photos")];
    let (mut flight, mut beats, mut beat) = (Flight::default(), tokio::time::interval(BEAT), 0);
    let mut probe: Option<(&[u8], Instant)> = None;
    while Instant::now() < from + TIMED {
        tokio::select! {
            _ = beats.tick() => {
                beat += 1;
                let ((key, news), is_timed) = (PROBES[beat / PROBE_EVERY % 2], beat % PROBE_EVERY == 0);
                let turn = if ((beat + SWEEP / 2) / SWEEP).is_multiple_of(2) { "\x1b[D" } else { "\x1b[C" };
                probe = is_timed.then(|| (news, Instant::now())).or(probe);
                channel.data_bytes([turn, if is_timed { key } else { "" }].concat()).await.unwrap();
            }
            message = channel.wait() => {
                let ChannelMsg::Data { data } = message.expect("the server closed the game") else { continue };
                let answered = probe.take_if(|(news, _)| count(&data, news) > 0);
                if Instant::now() > from {
                    flight.frames += count(&data, b"\x1b[?2026h");
                    flight.bytes += data.len();
                    flight.lags.extend(answered.map(|(_, asked)| asked.elapsed()));
                }
                channel.data_bytes(answers(&data)).await.unwrap();
            }
        }
    }
    flight
}

/// Each visitor sees a frame, and then half of them quit and half vanish.
async fn churn() {
    let home = TempDir::new().unwrap();
    let server = Server::start(FLAGS, home.path());
    print!("\nMB after so many visits:");
    for number in 1..=VISITS {
        let link =
            server.log_in("pilot", (number % 3 > 0).then(|| key(number)).as_ref()).await.unwrap();
        let mut channel = open_game(&link, "xterm-direct", SCENES[number % SCENES.len()]).await;
        while let Some(message) = channel.wait().await {
            let ChannelMsg::Data { data } = message else { continue };
            let has_seen = count(&data, b"\x1b[?2026h") > 0;
            if has_seen && number % 2 == 0 {
                break;
            }
            let _ = channel.data_bytes([answers(&data), vec![3; has_seen.into()]].concat()).await;
        }
        if number % 200 == 0 {
            print!("  {number}: {:.1}", megabytes(&server));
        }
    }
    println!();
}

fn key(number: usize) -> PrivateKey {
    Ed25519Keypair::from_seed(&std::array::from_fn(|byte| (number >> (byte % 4 * 8)) as u8)).into()
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Resident. Both of these ask Linux.
fn megabytes(server: &Server) -> f64 {
    const PAGE: f64 = 4096.0;
    field(server, "statm", 1) * PAGE / 1e6
}

fn core_seconds(server: &Server) -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    (field(server, "stat", 13) + field(server, "stat", 14)) / TICKS_A_SECOND
}

fn field(server: &Server, file: &str, index: usize) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/{}/{file}", server.child.id())).unwrap();
    text.split(' ').nth(index).unwrap().parse().unwrap()
}
