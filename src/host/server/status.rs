//! What the operator is told of a running server. `paledot status --json` prints these fields by their names.

use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::player_meter::Pace;
use super::roster::{RunningGame, network_of};
use super::shared_state::ServerState;
use crate::multiplayer::{GUEST_MARK, speaker_of};

#[derive(Serialize, Deserialize)]
pub(crate) struct ServerStatus {
    pub(crate) name: Option<String>,
    pub(crate) version: String,
    pub(crate) seed: u64,
    pub(crate) listen: SocketAddr,
    pub(crate) uptime_s: f64,
    pub(crate) is_saving: bool,
    pub(crate) max_players: usize,
    pub(crate) parked_ships: usize,
    pub(crate) cores: usize,
    /// By the games, in the last second.
    pub(crate) cores_used: f64,
    pub(crate) memory_mb: f64,
    pub(crate) pilots: Vec<PilotStatus>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PilotStatus {
    pub(crate) connection: u64,
    pub(crate) call_sign: String,
    /// A guest has none.
    pub(crate) key: Option<String>,
    pub(crate) address: IpAddr,
    /// What a mute applies to.
    pub(crate) speaker: String,
    pub(crate) place: String,
    pub(crate) seconds: f64,
    #[serde(flatten)]
    pub(crate) pace: Pace,
}

impl ServerStatus {
    pub(super) fn of(server: &ServerState) -> Self {
        let pilots = Vec::from_iter(
            server.roster.running_games().into_iter().map(|player| PilotStatus::of(player, server)),
        );
        Self {
            name: server.front_desk.name().map(String::from),
            version: env!("CARGO_PKG_VERSION").into(),
            seed: server.seed,
            listen: server.listen,
            uptime_s: server.hub.uptime().as_secs_f64().round(),
            is_saving: !server.store_thread.health.is_failing.load(Ordering::Relaxed),
            max_players: server.limits.max_players,
            parked_ships: server.hub.lock().parked_count(),
            cores: server.cores,
            cores_used: pilots.iter().fold(0.0, |sum, pilot| sum + pilot.pace.core_share),
            memory_mb: memory_stats::memory_stats()
                .map_or(0.0, |stats| stats.physical_mem as f64 / 1e6),
            pilots,
        }
    }
}

impl PilotStatus {
    fn of(
        RunningGame { connection, address, key, game }: RunningGame,
        server: &ServerState,
    ) -> Self {
        let seat = game.seat.and_then(|seat| server.hub.lock().describe(seat));
        let (call_sign, speaker, place) = match seat {
            Some((badge, place)) => {
                (badge.call_sign.clone(), badge.speaker.clone(), place.unwrap_or("hidden".into()))
            }
            None => {
                let name = game.call_sign.as_str();
                let call_sign =
                    if key.is_some() { name.into() } else { format!("{GUEST_MARK}{name}") };
                let speaker = speaker_of(key.as_deref(), &network_of(address).to_string(), name);
                (call_sign, speaker, "watching a show".into())
            }
        };
        let seconds = game.started.elapsed().as_secs_f64().round();
        Self { connection, call_sign, key, address, speaker, place, seconds, pace: game.pace.get() }
    }
}
