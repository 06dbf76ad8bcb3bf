//! A game in real time, with its frames on their way to a terminal and its errands to the clerk.
//! Local play and the server differ only in how they wait, read and write.

use std::time::{Duration, Instant};

use super::clerk::Desk;
use crate::game::{Errand, Game, Output, Request, Window};
use crate::term::{Input, Limits, Stream};

/// After a longer stall, such as a laptop's sleep, the rest of the lost time is not flown.
const LONGEST_STALL: Duration = Duration::from_secs(2);

/// Times are from when it began.
pub(super) struct Session {
    pub(super) game: Game,
    pub(super) began: Instant,
    pub(super) desk: Option<Desk>,
    stream: Stream,
    flown_until: Duration,
    drawn_at: Duration,
}

impl Session {
    pub(super) fn new(game: Game, desk: Option<Desk>, limits: Limits) -> Self {
        Self {
            game,
            desk,
            began: Instant::now(),
            stream: Stream::new(limits),
            flown_until: Duration::ZERO,
            drawn_at: Duration::ZERO,
        }
    }

    pub(super) fn fly_until(&mut self, now: Duration) {
        self.game.advance(now.saturating_sub(self.flown_until).min(LONGEST_STALL));
        self.flown_until = self.flown_until.max(now);
    }

    /// The process has been stopped until now. Any release or receipt meanwhile went to the shell.
    pub(super) fn wake(&mut self, now: Duration) {
        self.flown_until = now;
        self.game.input(Input::FocusLost);
        self.stream.forget_receipts();
    }

    pub(super) fn input(&mut self, input: Input, now: Duration) -> Option<Request> {
        if input == Input::Receipt {
            self.stream.receipt(now);
        }
        self.game.input(input)
    }

    pub(super) fn resize(&mut self, window: Window) {
        self.game.resize(window);
        self.stream.repaint();
    }

    /// Passes errands and replies between the game and the clerk, and gives what else the game has put out.
    pub(super) fn correspond(&mut self) -> Vec<Output> {
        self.desk.iter().flat_map(Desk::replies).for_each(|reply| self.game.hear(reply));
        let outputs =
            self.game.outputs().into_iter().filter_map(|output| match (output, &self.desk) {
                (Output::Errand(errand), Some(desk)) => {
                    if let Errand::Rename(_, Some(name)) = &errand {
                        tracing::info!(name = name.as_str(), "named");
                    }
                    desk.send(errand);
                    None
                }
                (output, _) => Some(output),
            });
        outputs.collect()
    }

    /// The bytes to send now, which are none unless a frame is due; and when to ask again.
    pub(super) fn frame(&mut self) -> (Vec<u8>, Duration) {
        let (patience, now) = (self.game.patience(), self.began.elapsed());
        if now < self.drawn_at + patience {
            return (Vec::new(), self.drawn_at + patience);
        }
        let (ample, began) = (self.game.ample_frame(), self.began);
        let bytes = self.stream.poll(
            ample,
            || began.elapsed(),
            || {
                self.drawn_at = now;
                self.game.draw(|_| ())
            },
        );
        (bytes, self.stream.next_turn().max(self.drawn_at + patience))
    }
}
