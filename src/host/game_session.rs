//! Runs a game in real time: advances it by the clock, encodes its frames for a terminal, and
//! passes its requests to the store. Local play and the server both use this, and differ only in
//! how they wait, read and write.

use std::time::{Duration, Instant};

use super::storage::StoreClient;
use crate::game::{Game, GameOutput, HostRequest, Window};
use crate::logbook::StoreRequest;
use crate::term::{FrameStream, Input, PacingLimits};

/// The most time that is simulated in one step. After a longer stall, such as a laptop's sleep, the
/// rest is skipped.
const MAX_TIME_STEP: Duration = Duration::from_secs(2);

/// A game with its clock and output stream. Every time given as a `Duration` counts from `started`.
pub(super) struct GameSession {
    pub(super) game: Game,
    pub(super) started: Instant,
    /// `None` for a game that saves nothing, such as the local tour.
    pub(super) store: Option<StoreClient>,
    stream: FrameStream,
    simulated_until: Duration,
    drawn_at: Duration,
}

/// The result of [`GameSession::poll_frame`].
pub(super) struct FramePoll {
    /// What to send to the terminal now. It is empty if nothing is due.
    pub(super) bytes: Vec<u8>,
    /// When to poll again.
    pub(super) next_poll: Duration,
}

impl GameSession {
    pub(super) fn new(game: Game, store: Option<StoreClient>, limits: PacingLimits) -> Self {
        Self {
            game,
            store,
            started: Instant::now(),
            stream: FrameStream::new(limits),
            simulated_until: Duration::ZERO,
            drawn_at: Duration::ZERO,
        }
    }

    pub(super) fn advance_to(&mut self, now: Duration) {
        self.game.advance(now.saturating_sub(self.simulated_until).min(MAX_TIME_STEP));
        self.simulated_until = self.simulated_until.max(now);
    }

    /// Call this when the process continues after being stopped. The stopped time is not simulated,
    /// and held keys and awaited acks are forgotten, because any key release or ack went to
    /// the shell in the meantime.
    pub(super) fn resume_after_stop(&mut self, now: Duration) {
        self.simulated_until = now;
        self.game.input(Input::FocusLost);
        self.stream.forget_pending_acks();
    }

    pub(super) fn input(&mut self, input: Input, now: Duration) -> Option<HostRequest> {
        if input == Input::Ack {
            self.stream.on_ack(now);
        }
        self.game.input(input)
    }

    pub(super) fn resize(&mut self, window: Window) {
        self.game.resize(window);
        self.stream.repaint();
    }

    /// Delivers the store's replies to the game and the game's requests to the store. Returns the
    /// game's other outputs.
    pub(super) fn pump_messages(&mut self) -> Vec<GameOutput> {
        self.store
            .iter()
            .flat_map(StoreClient::replies)
            .for_each(|reply| self.game.on_store_reply(reply));
        let outputs =
            self.game.take_outputs().into_iter().filter_map(|output| match (output, &self.store) {
                (GameOutput::Store(request), Some(store)) => {
                    if let StoreRequest::Rename(_, Some(name)) = &request {
                        tracing::info!(name = name.as_str(), "named");
                    }
                    store.send(request);
                    None
                }
                (output, _) => Some(output),
            });
        outputs.collect()
    }

    /// Draws and encodes a frame, if one is due.
    pub(super) fn poll_frame(&mut self) -> FramePoll {
        let (min_interval, now) = (self.game.min_frame_interval(), self.started.elapsed());
        if now < self.drawn_at + min_interval {
            return FramePoll { bytes: Vec::new(), next_poll: self.drawn_at + min_interval };
        }
        let (target_bytes, started) = (self.game.target_bytes(), self.started);
        let bytes = self.stream.poll(
            target_bytes,
            || started.elapsed(),
            || {
                self.drawn_at = now;
                self.game.draw(|_| ())
            },
        );
        FramePoll { bytes, next_poll: self.stream.next_poll().max(self.drawn_at + min_interval) }
    }
}
