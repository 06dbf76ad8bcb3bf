//! `cargo bench --bench load`: measures a server on loopback with 1 to 150 pilots, and its memory
//! over many short visits. The pilots are real SSH clients in this process, so they share the
//! machine with the server. After `--`, a number measures only that many pilots, `crowd` the cost of seeing each other,
//! `resting` one pilot who touches nothing, `thousand` 50 who turn among 950 who do not, and `parked` a server that many
//! have visited. `PALEDOT_SERVER` may name another build to measure.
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

const PILOT_COUNTS: [usize; 4] = [1, 50, 100, 150];
const SCENES: [&str; 7] = ["orbit", "sunrise", "surface", "rings", "belt", "reef", "void"];
const FLAGS: &str = "--max-players 1100 --max-per-address 1100";
const WARM_UP_TIME: Duration = Duration::from_secs(6);
/// What is allowed for each pilot to log in.
const ARRIVAL_TIME: Duration = Duration::from_millis(50);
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
    match std::env::args().nth(1).as_deref() {
        Some("crowd") => return measure_crowd().await,
        Some("resting") => return measure_resting().await,
        Some("thousand") => return measure_thousand().await,
        Some("parked") => return measure_parked().await,
        _ => {}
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
    measure_servers(&servers, pilots, scenes).await
}

async fn measure_servers(servers: &[TestServer], pilots: usize, scenes: &[&str]) -> f64 {
    let total = |measure: fn(&TestServer) -> f64| servers.iter().map(measure).sum::<f64>();
    let (idle_mb, mut connections, mut pilot_stats) =
        (total(megabytes), Vec::new(), JoinSet::new());
    let from = Instant::now() + WARM_UP_TIME + ARRIVAL_TIME * pilots as u32;
    for ((number, server), scene) in
        (0..pilots).zip(servers.iter().cycle()).zip(scenes.iter().cycle())
    {
        let connection = server.log_in("pilot", Some(&key(number))).await.unwrap();
        pilot_stats.spawn(fly(open_game(&connection, "xterm-direct", scene).await, from));
        connections.push(connection);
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

/// Connects a pilot who presses these keys, and then only lets the terminal answer.
async fn leave_untouched(server: &TestServer, number: usize, scene: &str, keys: &'static str) {
    let connection = server.log_in("pilot", Some(&key(number))).await.unwrap();
    let mut channel = open_game(&connection, "xterm-direct", scene).await;
    channel.data_bytes(keys).await.unwrap();
    tokio::spawn(async move {
        let _connection = connection;
        while let Some(message) = channel.wait().await {
            if let ChannelMsg::Data { data } = message {
                let _ = channel.data_bytes(terminal_replies(&data)).await;
            }
        }
    });
}

async fn measure_resting() {
    const SETTLING_TIME: Duration = Duration::from_secs(124);
    let scenes = ["surface", "orbit"];
    let homes = scenes.map(|_| TempDir::new().unwrap());
    let servers =
        homes.each_ref().map(|home| TestServer::start(FLAGS, home.path(), SERVER_TIME_LIMIT));
    for (server, scene) in servers.iter().zip(scenes) {
        leave_untouched(server, 0, scene, "").await;
    }
    tokio::time::sleep(SETTLING_TIME).await;
    let before = servers.each_ref().map(core_seconds);
    tokio::time::sleep(MEASURED_TIME).await;
    for ((server, scene), before) in servers.iter().zip(scenes).zip(before) {
        let share = (core_seconds(server) - before) / MEASURED_TIME.as_secs_f64();
        println!("{scene}: {:.1}% of a core", 100.0 * share);
    }
}

/// The untouched pilots come ten to a second. Half are parked, and half have opened the help.
async fn measure_thousand() {
    const TURNING: usize = 50;
    let home = TempDir::new().unwrap();
    let server = TestServer::start(FLAGS, home.path(), SERVER_TIME_LIMIT);
    let mut arrivals = tokio::time::interval(Duration::from_millis(100));
    for (number, scene) in (TURNING..1000).zip(SCENES.iter().cycle()) {
        arrivals.tick().await;
        leave_untouched(&server, number, scene, ["", "?"][number % 2]).await;
    }
    tokio::time::sleep(MEASURED_TIME).await;
    measure_servers(&[server], TURNING, &SCENES).await;
}

/// Compares a pilot's arrival and frames on an empty server with those on one that knows 10,000 pilots, of whom 1,000 are
/// parked at the first world.
async fn measure_parked() {
    for (known, parked) in [(0, 0), (10_000, 1000)] {
        let home = TempDir::new().unwrap();
        if parked > 0 {
            fill_logbook(home.path(), known, parked).await;
        }
        let server = TestServer::start(FLAGS, home.path(), SERVER_TIME_LIMIT);
        let started = Instant::now();
        visit(&server, Some(&key(known + 1)), "", true).await;
        let arrival = started.elapsed();
        let frame = measure_servers(&[server], 1, &[""]).await;
        println!(
            "{known} known, {parked} parked: a visit {arrival:.0?}, a frame {:.2} ms",
            frame * 1e3
        );
    }
}

/// Those who park really visit. The rest are written straight into the logbook.
async fn fill_logbook(home: &std::path::Path, known: usize, parked: usize) {
    let server = TestServer::start(FLAGS, home, SERVER_TIME_LIMIT);
    for number in 1..=parked {
        visit(&server, Some(&key(number)), "", true).await;
    }
    drop(server);
    let logbook = rusqlite::Connection::open(home.join("logbook.db")).unwrap();
    let others = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1)
        INSERT INTO pilots (identity, call_sign, flown_at) SELECT 'key ' || n, 'other' || n, unixepoch() FROM numbers";
    logbook.execute(others, [(known - parked) as i64]).unwrap();
}

/// Waits for one frame, and then quits or drops the connection.
async fn visit(server: &TestServer, key: Option<&PrivateKey>, scene: &str, quits: bool) {
    const CTRL_C: u8 = 3;
    let connection = server.log_in("pilot", key).await.unwrap();
    let mut channel = open_game(&connection, "xterm-direct", scene).await;
    while let Some(message) = channel.wait().await {
        let ChannelMsg::Data { data } = message else { continue };
        let has_seen = count_matches(&data, b"\x1b[?2026h") > 0;
        if has_seen && !quits {
            break;
        }
        let replies = [terminal_replies(&data), vec![CTRL_C; has_seen.into()]].concat();
        let _ = channel.data_bytes(replies).await;
    }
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
    let home = TempDir::new().unwrap();
    let server = TestServer::start(FLAGS, home.path(), SERVER_TIME_LIMIT);
    print!("\nMB after so many visits:");
    for number in 1..=VISITS {
        let (key, scene) = ((number % 3 > 0).then(|| key(number)), SCENES[number % SCENES.len()]);
        visit(&server, key.as_ref(), scene, number % 2 == 1).await;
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
