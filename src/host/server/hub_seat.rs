//! The hub behind its lock, and one game's seat at it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;

use crate::game::Game;
use crate::multiplayer::{Applicant, Audience, Hub, SeatId, ServerView, WingPlace};
use crate::text::Name;

#[derive(Clone)]
pub(super) struct SharedHub {
    hub: Arc<Mutex<Hub>>,
    /// Server times count from this.
    started: Instant,
    /// It is sent the key of each seat that is given up.
    departures: UnboundedSender<String>,
}

/// Dropping this takes the pilot out of the hub, and out of any wing.
pub(super) struct HubSeat {
    hub: SharedHub,
    pub(super) id: SeatId,
    key: Option<String>,
}

impl SharedHub {
    pub(super) fn new(is_chat_on: bool, departures: UnboundedSender<String>) -> Self {
        Self {
            hub: Arc::new(Mutex::new(Hub::new(is_chat_on))),
            started: Instant::now(),
            departures,
        }
    }

    pub(super) fn uptime(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn admit(&self, applicant: Applicant) -> HubSeat {
        HubSeat { hub: self.clone(), key: applicant.key.clone(), id: self.lock().admit(applicant) }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Hub> {
        self.hub.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl HubSeat {
    /// The other pilots, and the server time of the moment `at`.
    pub(super) fn view(&self, at: Instant) -> Option<(ServerView, f64)> {
        Some((self.hub.lock().view(self.id)?, self.server_time(at)))
    }

    /// Tells the other pilots of a game, and returns what its pilot has said to everyone.
    pub(super) fn publish(&self, game: &mut Game, at: Instant) -> Vec<Name> {
        let Some((presence, requests)) = game.presence(self.server_time(at)) else {
            return Vec::new();
        };
        let spoken = self.hub.lock().publish(self.id, presence, requests);
        for (to, line) in &spoken {
            tracing::info!(to = to.name(), line = line.as_str(), "said");
        }
        spoken.into_iter().filter(|(to, _)| *to == Audience::All).map(|(_, line)| line).collect()
    }

    pub(super) fn wing_place(&self) -> Option<WingPlace> {
        self.hub.lock().wing_place(self.id)
    }

    fn server_time(&self, at: Instant) -> f64 {
        (at - self.hub.started).as_secs_f64()
    }
}

impl Drop for HubSeat {
    fn drop(&mut self) {
        self.hub.lock().remove(self.id);
        if let Some(key) = self.key.take() {
            let _ = self.hub.departures.send(key);
        }
    }
}
