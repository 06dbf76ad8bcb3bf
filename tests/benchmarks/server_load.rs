//! `cargo bench --bench load`: measures a server on loopback with 1 to 100 pilots, and its memory
//! over many short visits. The pilots are real SSH clients in this process, so they share the
//! machine with the server. A number after `--` measures only that many pilots, and `crowd` only
//! the cost of seeing each other.

#[path = "../server/harness.rs"]
mod harness;

use std::time::{Duration, Instant};

use harness::{TestServer, count_matches, open_game, terminal_replies};
use russh::client::Msg;
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::{Channel, ChannelMsg};
use tempfile::TempDir;
use tokio::task::JoinSet;

const PILOT_COUNTS: [usize; 4] = [1, 20, 50, 100];
const SCENES: [&str; 7] = ["orbit", "sunrise", "surface", "rings", "belt", "reef", "void"];
const FLAGS: &str = "--max-players 200 --max-per-address 200";
const WARM_UP_TIME: Duration = Duration::from_secs(6);
const MEASURED_TIME: Duration = Duration::from_secs(12);
/// The interval at which a held key repeats.
const KEY_REPEAT: Duration = Duration::from_millis(70);
/// After this many repeats, a pilot presses a key whose response is timed.
const REPEATS_PER_PROBE: usize = 13;
/// After this many repeats, a pilot turns the other way.
const REPEATS_PER_SWEEP: usize = 24;
const VISITS: usize = 1000;
const SERVER_TIME_LIMIT: Duration = Duration::from_secs(1200);

#[tokio::main(flavor = "current_thread")]
async fn main() {
    println!(
        "pilots   fps: least  median   key to frame, ms: median  99%   MB  MB a pilot  cores  kB/s a pilot"
    );
    if std::env::args().any(|argument| argument == "crowd") {
        return measure_crowd().await;
    }
    let asked = std::env::args().find_map(|argument| argument.parse().ok());
    if let Some(pilots) = asked {
        measure_load(pilots, 1, &SCENES, FLAGS).await;
        return;
    }
    for pilots in PILOT_COUNTS {
        measure_load(pilots, 1, &SCENES, FLAGS).await;
    }
    measure_crowd().await;
    measure_visits().await;
}

/// Compares pilots who are all in one place with as many who have the same view, but a server each.
async fn measure_crowd() {
    const PILOTS: usize = 50;
    // At this rate neither run is overloaded, so both draw in full detail.
    let flags = format!("{FLAGS} --fps 8");
    for scene in ["orbit", "surface"] {
        println!("\n{scene}, apart and then together");
        let apart = measure_load(PILOTS, PILOTS, &[scene], &flags).await;
        let together = measure_load(PILOTS, 1, &[scene], &flags).await;
        println!(
            "processor time for a frame: {:.2} ms apart, {:.2} ms together",
            apart * 1e3,
            together * 1e3
        );
    }
}

/// Spreads the pilots over so many servers, and returns the processor time for each frame in seconds.
async fn measure_load(pilots: usize, server_count: usize, scenes: &[&str], flags: &str) -> f64 {
    let homes = Vec::from_iter((0..server_count).map(|_| TempDir::new().unwrap()));
    let servers = Vec::from_iter(
        homes.iter().map(|home| TestServer::start(flags, home.path(), SERVER_TIME_LIMIT)),
    );
    let total = |measure: fn(&TestServer) -> f64| servers.iter().map(measure).sum::<f64>();
    let (idle_mb, mut connections, mut pilot_stats) =
        (total(megabytes), Vec::new(), JoinSet::new());
    for (number, server) in (0..pilots).zip(servers.iter().cycle()) {
        connections.push(server.log_in("pilot", Some(&key(number))).await.unwrap());
    }
    let from = Instant::now() + WARM_UP_TIME;
    for (connection, scene) in connections.iter().zip(scenes.iter().cycle()) {
        pilot_stats.spawn(fly(open_game(connection, "xterm-direct", scene).await, from));
    }
    tokio::time::sleep_until(from.into()).await;
    let before = total(core_seconds);
    tokio::time::sleep(MEASURED_TIME).await;
    let (loaded_mb, cores) =
        (total(megabytes), (total(core_seconds) - before) / MEASURED_TIME.as_secs_f64());

    let pilot_stats = pilot_stats.join_all().await;
    let rates =
        sorted(pilot_stats.iter().map(|stats| stats.frames as f64 / MEASURED_TIME.as_secs_f64()));
    let latencies = sorted(
        pilot_stats
            .iter()
            .flat_map(|stats| &stats.latencies)
            .map(|latency| latency.as_secs_f64() * 1e3),
    );
    let kilobytes = pilot_stats.iter().map(|stats| stats.bytes).sum::<usize>() as f64
        / 1e3
        / MEASURED_TIME.as_secs_f64()
        / pilots as f64;
    println!(
        "{pilots:6} {:12.1} {:7.1} {:26.0} {:4.0} {loaded_mb:4.0} {:11.1} {cores:6.2} {kilobytes:13.0}",
        rates[0],
        rates[pilots / 2],
        latencies[latencies.len() / 2],
        latencies[latencies.len() * 99 / 100],
        (loaded_mb - idle_mb) / pilots as f64,
    );
    cores / rates.iter().sum::<f64>()
}

#[derive(Default)]
struct PilotStats {
    frames: usize,
    bytes: usize,
    latencies: Vec<Duration>,
}

/// Turns from side to side, and measures from the time `from`. The keys `8` and `;` each make a
/// message appear, which gives the delay from key to frame. A message that never appears
/// counts with the whole wait until the next key.
async fn fly(mut channel: Channel<Msg>, from: Instant) -> PilotStats {
    /// The server skips letters that are already on the screen, so any one word of a message may arrive in pieces.
    const PROBES: [(&str, [&str; 4]); 2] =
        [("8", ["spot", "marked", "marks", "where"]), (";", ["photos", "server", "share", "code"])];
    let (mut stats, mut repeat_timer, mut repeats) =
        (PilotStats::default(), tokio::time::interval(KEY_REPEAT), 0);
    let mut probe: Option<([&str; 4], Instant)> = None;
    while Instant::now() < from + MEASURED_TIME {
        tokio::select! {
            _ = repeat_timer.tick() => {
                repeats += 1;
                let ((key, words), is_timed) = (PROBES[repeats / REPEATS_PER_PROBE % 2], repeats % REPEATS_PER_PROBE == 0);
                let turn = if ((repeats + REPEATS_PER_SWEEP / 2) / REPEATS_PER_SWEEP).is_multiple_of(2) { "\x1b[D" } else { "\x1b[C" };
                if is_timed {
                    let unanswered = probe.replace((words, Instant::now())).filter(|&(_, asked)| asked > from);
                    stats.latencies.extend(unanswered.map(|(_, asked)| asked.elapsed()));
                }
                channel.data_bytes([turn, if is_timed { key } else { "" }].concat()).await.unwrap();
            }
            message = channel.wait() => {
                let ChannelMsg::Data { data } = message.expect("the server closed the game") else { continue };
                let answered = probe.take_if(|(words, _)| words.iter().any(|word| count_matches(&data, word.as_bytes()) > 0));
                if Instant::now() > from {
                    stats.frames += count_matches(&data, b"\x1b[?2026h");
                    stats.bytes += data.len();
                    stats.latencies.extend(answered.map(|(_, asked)| asked.elapsed()));
                }
                channel.data_bytes(terminal_replies(&data)).await.unwrap();
            }
        }
    }
    stats
}

/// Measures memory over many visits. Each visitor waits for one frame, and then half of them quit
/// and half drop the connection.
async fn measure_visits() {
    const CTRL_C: u8 = 3;
    let home = TempDir::new().unwrap();
    let server = TestServer::start(FLAGS, home.path(), SERVER_TIME_LIMIT);
    print!("\nMB after so many visits:");
    for number in 1..=VISITS {
        let connection =
            server.log_in("pilot", (number % 3 > 0).then(|| key(number)).as_ref()).await.unwrap();
        let mut channel =
            open_game(&connection, "xterm-direct", SCENES[number % SCENES.len()]).await;
        while let Some(message) = channel.wait().await {
            let ChannelMsg::Data { data } = message else { continue };
            let has_seen = count_matches(&data, b"\x1b[?2026h") > 0;
            if has_seen && number % 2 == 0 {
                break;
            }
            let _ = channel
                .data_bytes([terminal_replies(&data), vec![CTRL_C; has_seen.into()]].concat())
                .await;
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

/// The server's resident memory. This and [`core_seconds`] read `/proc`, so they need Linux.
fn megabytes(server: &TestServer) -> f64 {
    const PAGE_BYTES: f64 = 4096.0;
    proc_field(server, "statm", 1) * PAGE_BYTES / 1e6
}

fn core_seconds(server: &TestServer) -> f64 {
    const CLOCK_TICKS_PER_SECOND: f64 = 100.0;
    (proc_field(server, "stat", 13) + proc_field(server, "stat", 14)) / CLOCK_TICKS_PER_SECOND
}

fn proc_field(server: &TestServer, file: &str, index: usize) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/{}/{file}", server.pid)).unwrap();
    text.split(' ').nth(index).unwrap().parse().unwrap()
}
