//! Runs a game in real time: advances it by the clock, encodes its frames for a terminal, and
//! passes its requests to the store. Local play and the server both use this, and differ only in
//! how they wait, read and write.

use std::time::{Duration, Instant, SystemTime};

use super::image_sizer::ImageSizer;
use super::rest::Rest;
use super::storage::StoreClient;
use super::terminal_fit::TerminalFit;
use super::terminal_modes::{InputModes, TerminalChanges};
use crate::display::Window;
use crate::game::{Game, GameOutput, HostRequest, StartOptions};
use crate::logbook::{StoreReply, StoreRequest};
use crate::scene::Detail;
use crate::settings::SettingsChange;
use crate::term::{
    Detector, FrameStream, ImageProtocol, Input, PacingLimits, Quality, SharedMemory,
};

/// The most time that is simulated in one step. After a longer stall, such as a laptop's sleep, the
/// rest is skipped.
const MAX_TIME_STEP: Duration = Duration::from_secs(2);

/// The most real time that one step may take, with a whole core. A flight that costs more runs slowly.
const STEP_BUDGET: Duration = Duration::from_millis(80);

/// A link most often drops while nobody is using it, and would leave its terminal reporting the mouse or key releases to the
/// shell. So those reports are turned off after this long with no input, until the next key.
const REMOTE_REPORTS_TIMEOUT: Duration = Duration::from_secs(45);

/// What the host knows of the terminal before it is asked.
pub(super) struct SessionSetup {
    pub(super) detector: Detector,
    pub(super) fit: TerminalFit,
    pub(super) max_fps: f64,
    pub(super) max_bytes_per_second: Option<f64>,
    /// Whether the player is connected by SSH.
    pub(super) is_remote: bool,
    /// The fraction of the time that the game may spend computing.
    pub(super) cpu_share: f64,
}

/// A game with its clock and output stream. Every time given as a `Duration` counts from `started`.
pub(super) struct GameSession {
    pub(super) game: Game,
    pub(super) started: Instant,
    /// `None` for a game that saves nothing, such as the local tour.
    pub(super) store: Option<StoreClient>,
    pub(super) detector: Detector,
    pub(super) fit: TerminalFit,
    /// Whether the store has said that the pilot is banned.
    pub(super) is_banned: bool,
    rest: Rest,
    is_remote: bool,
    /// The real time that one step of the simulation may take before the rest of it is skipped.
    step_budget: Duration,
    /// The protocol of an image that may be on the screen.
    shown_image: Option<ImageProtocol>,
    /// Whether the player has yet to be told that SSH can compress.
    may_suggest_compression: bool,
    image_sizer: ImageSizer,
    stream: FrameStream,
    simulated_until: Duration,
    /// When the game was last advanced, by the calendar. Unlike `started`, that runs on while the machine sleeps.
    advanced_at: SystemTime,
    drawn_at: Duration,
    is_frame_urgent: bool,
}

/// The result of [`GameSession::poll_frame`].
pub(super) struct FramePoll {
    /// What to send to the terminal now. It is empty if nothing is due.
    pub(super) bytes: Vec<u8>,
    /// When to poll again.
    pub(super) next_poll: Duration,
}

impl GameSession {
    pub(super) fn new(mut game: Game, store: Option<StoreClient>, setup: SessionSetup) -> Self {
        let SessionSetup { detector, mut fit, max_fps, max_bytes_per_second, is_remote, cpu_share } =
            setup;
        let limits = PacingLimits { max_fps, max_bytes_per_second, acks: detector.ack_source() };
        let (glyphs, colors) = fit.refit(&detector.findings());
        game.set_look(glyphs, colors);
        Self {
            game,
            store,
            detector,
            fit,
            is_banned: false,
            rest: Rest::default(),
            is_remote,
            step_budget: STEP_BUDGET.mul_f64(cpu_share),
            shown_image: None,
            may_suggest_compression: is_remote,
            image_sizer: ImageSizer::new(cpu_share),
            started: Instant::now(),
            stream: FrameStream::new(limits),
            simulated_until: Duration::ZERO,
            advanced_at: SystemTime::now(),
            drawn_at: Duration::ZERO,
            is_frame_urgent: false,
        }
    }

    pub(super) fn advance_to(&mut self, now: Duration) {
        let (started, elapsed) = (Instant::now(), now.saturating_sub(self.simulated_until));
        let by_calendar = std::mem::replace(&mut self.advanced_at, SystemTime::now())
            .elapsed()
            .unwrap_or_default();
        let has_stopped = elapsed.max(by_calendar) > MAX_TIME_STEP;
        self.game.set_date(super::today());
        // The step may hold the start of a run, or its finish.
        if has_stopped {
            self.game.note_stopped_clock();
        }
        self.game
            .advance_while(elapsed.min(MAX_TIME_STEP), || started.elapsed() < self.step_budget);
        if has_stopped {
            self.game.note_stopped_clock();
        }
        self.simulated_until = self.simulated_until.max(now);
        let was_asleep = self.rest.is_asleep();
        self.rest.update(
            self.simulated_until,
            self.game.may_rest(),
            self.game.surface().limits.detail,
        );
        if self.rest.is_asleep() != was_asleep {
            self.game.set_asleep(!was_asleep);
            self.draw_soon();
        }
        if self.is_unattended_link() {
            self.game.expect_no_releases();
        }
    }

    pub(super) fn is_resting(&self) -> bool {
        self.rest.frame_interval().is_some()
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.rest.is_asleep()
    }

    /// Gives even a resting game its next frame at once.
    pub(super) fn draw_soon(&mut self) {
        self.is_frame_urgent = true;
    }

    fn is_unattended_link(&self) -> bool {
        self.is_remote && self.game.idle_time() > REMOTE_REPORTS_TIMEOUT
    }

    /// The moment that the game has been advanced to.
    pub(super) fn advanced_to(&self) -> Instant {
        self.started + self.simulated_until
    }

    /// Call this when the process continues after being stopped. The stopped time is not simulated,
    /// and held keys and awaited acks are forgotten, because any key release or ack went to
    /// the shell in the meantime.
    pub(super) fn resume_after_stop(&mut self, now: Duration) {
        self.simulated_until = now;
        self.game.note_stopped_clock();
        self.game.input(Input::FocusLost);
        self.stream.forget_pending_acks();
        self.detector.start_over();
    }

    /// Goes on with the same pilot's flight in another seed. The old game's outputs must have been taken.
    /// Returns whether it could.
    pub(super) fn resume_elsewhere(&mut self, options: StartOptions, store: StoreClient) -> bool {
        let outcome = self.game.resume_elsewhere(options);
        match &outcome {
            Ok(()) => self.store = Some(store),
            Err(error) => self.game.say(&format!("Cannot: {error}")),
        }
        outcome.is_ok()
    }

    pub(super) fn input(&mut self, input: Input, now: Duration) -> Option<HostRequest> {
        if input == Input::Ack {
            self.stream.on_ack(now);
        }
        self.detector.on_input(input);
        self.game.input(input)
    }

    /// Takes up what has been found of the terminal, and returns the queries to send it.
    fn follow_terminal(&mut self, now: Duration) -> Vec<u8> {
        if let Some(findings) = self.detector.take_news(now) {
            let (glyphs, colors) = self.fit.refit(&findings);
            self.game.set_look(glyphs, colors);
            self.game.set_capabilities(findings.capabilities());
            if findings.needs_repaint() {
                self.stream.repaint();
            }
        }
        if self.game.surface().window.cell_size.is_none() {
            self.detector.watch_cell_size(now);
        }
        let queries = self.detector.take_queries();
        // The first queries print on the screen.
        if !queries.is_empty() && self.detector.awaits_attributes() {
            self.stream.repaint();
        }
        queries
    }

    /// What must be undone when the terminal is restored, given that it has the input modes that the game wants.
    pub(super) fn terminal_changes(&self) -> TerminalChanges {
        let is_recorded = self.detector.environment().is_recorded();
        let may_report = !is_recorded && !self.is_unattended_link();
        let input_modes = InputModes {
            has_paste_brackets: !is_recorded,
            has_key_releases: may_report && self.game.settings().key_releases,
            // Capture stops the player from selecting text, so it is on only while it is needed.
            has_mouse: may_report && self.game.wants_mouse(),
        };
        TerminalChanges {
            input_modes,
            image: self.shown_image,
            ..TerminalChanges::after_queries(&self.detector)
        }
    }

    pub(super) fn offer_memory(&mut self, memory: Box<dyn SharedMemory>) {
        self.stream.offer_memory(memory);
    }

    pub(super) fn set_detail(&mut self, detail: Detail) {
        self.game.limits_mut().detail = detail;
    }

    /// Redraws every cell, for when something else has printed on the screen.
    pub(super) fn repaint(&mut self) {
        self.stream.repaint();
    }

    pub(super) fn resize(&mut self, window: Window) {
        self.game.resize(window);
        self.detector.ask_again();
        self.stream.repaint();
    }

    /// Delivers the store's replies to the game and the game's requests to the store. Returns the
    /// game's other outputs.
    pub(super) fn pump_messages(&mut self) -> Vec<GameOutput> {
        for reply in self.store.iter().flat_map(StoreClient::replies) {
            if let StoreReply::Refused(reason) = &reply {
                tracing::info!(reason, "the change was refused");
            }
            self.is_banned |= reply == StoreReply::Banned;
            self.game.on_store_reply(reply);
        }
        let outputs =
            self.game.take_outputs().into_iter().filter_map(|output| match (output, &self.store) {
                (GameOutput::Store(request), Some(store)) => {
                    if let StoreRequest::Rename(_, Some(name)) | StoreRequest::NameWorld(_, name) =
                        &request
                    {
                        tracing::info!(name = name.as_str(), "named");
                    }
                    if let StoreRequest::SetCallSign(name) = &request {
                        tracing::info!(name = name.as_str(), "asked for a call sign");
                    }
                    store.send(request);
                    None
                }
                (output, _) => {
                    if let GameOutput::Settings(SettingsChange::Setting(setting, now)) = &output {
                        self.fit.on_change(*setting, now);
                    }
                    Some(output)
                }
            });
        outputs.collect()
    }

    /// Draws and encodes a frame, if one is due.
    pub(super) fn poll_frame(&mut self) -> FramePoll {
        let min_interval =
            self.game.min_frame_interval().max(self.rest.frame_interval().unwrap_or_default());
        let now = self.started.elapsed();
        let mut bytes = self.follow_terminal(now);
        if now < self.drawn_at + min_interval && !self.is_frame_urgent {
            return FramePoll { bytes, next_poll: self.drawn_at + min_interval };
        }
        let rate = self.stream.rate(now, self.game.surface().target_bytes());
        self.fit_view_to_link(rate);
        self.stream.set_best_quality(match self.game.surface().limits.detail {
            Detail::Full if !self.game.is_wandering() && !self.is_resting() => Quality::Fine,
            Detail::Full | Detail::Plain | Detail::Coarse => Quality::Lean,
            Detail::Minimal => Quality::Rough,
        });
        let (target_bytes, started, mut image_pixels) =
            (self.game.surface().target_bytes(), self.started, None);
        let frame = self.stream.poll(
            target_bytes,
            || started.elapsed(),
            || {
                (self.drawn_at, self.is_frame_urgent) = (now, false);
                let screen = self.game.draw(|_| ());
                image_pixels = screen.image.as_ref().map(|image| image.size.element_product());
                screen
            },
        );
        // A still image is not sent, so its time says little, and resizing it would only make it move.
        if let Some(pixels) = image_pixels.filter(|_| !frame.is_empty()) {
            self.image_sizer.on_frame(pixels, started.elapsed() - now, frame.len(), rate);
            self.shown_image = self.game.surface().image_protocol();
        }
        bytes.extend(frame);
        let wanted = if self.is_frame_urgent { now } else { self.drawn_at + min_interval };
        FramePoll { bytes, next_poll: self.stream.next_poll().max(wanted) }
    }

    fn fit_view_to_link(&mut self, rate: f64) {
        let limits = self.game.limits_mut();
        limits.link_rate = self.stream.steady_rate();
        limits.max_image_pixels = self.image_sizer.max_pixels(rate);
        if self.may_suggest_compression && self.game.surface().is_link_slow() {
            self.may_suggest_compression = false;
            self.game.say_at_length("Slow link: ssh -C compresses, for a better picture");
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;
    use ratatui::layout::Size;

    use super::*;
    use crate::places::Place;
    use crate::settings::Settings;
    use crate::term::stand_ins::{self, KONSOLE, StandIn, WINDOWS_TERMINAL};
    use crate::term::{Glyphs, Key, KeyEventType};

    fn remote_session(settings: Settings, pixels: Option<Size>) -> GameSession {
        let flight = Place::default().start(42).unwrap();
        let game = Game::new(flight, settings, Window::new(Window::STANDARD, pixels));
        let detector = Detector::asking(stand_ins::environment("TERM=xterm-256color"));
        let fit =
            TerminalFit::new(&detector.findings(), true).with_flags(Some(settings.glyphs), None);
        let setup = SessionSetup {
            detector,
            fit,
            max_fps: 30.0,
            max_bytes_per_second: None,
            is_remote: true,
            cpu_share: 1e3,
        };
        GameSession::new(game, None, setup)
    }

    impl GameSession {
        fn text(&mut self) -> String {
            self.game.draw(|_| ()).cells.iter().map(|cell| cell.glyph).collect()
        }

        /// Returns the size of the view in cells, and of a cell in the image.
        fn settle_in(&mut self, terminal: StandIn, now: Duration) -> (UVec2, Option<UVec2>) {
            for _round in 0..4 {
                for input in terminal.answer(&self.follow_terminal(now)) {
                    self.input(input, now);
                }
            }
            self.game.limits_mut().max_image_pixels = 1000;
            let screen = self.game.draw(|_| ());
            (screen.view.unwrap().size, screen.image.as_ref().map(|image| image.cell_size))
        }
    }

    #[test]
    fn the_pixels_that_windows_ssh_claims_are_not_believed_and_a_new_font_is_followed() {
        let (claim, square) = (Some(Size::new(640, 480)), UVec2::new(44, 22));
        for cell in [None, WINDOWS_TERMINAL.cell] {
            let terminal = StandIn { cell, ..WINDOWS_TERMINAL };
            assert_eq!(
                remote_session(Settings::STANDARD, claim).settle_in(terminal, Duration::ZERO).0,
                square
            );
        }
        let mut session =
            remote_session(Settings { glyphs: Glyphs::Pixels, ..Settings::STANDARD }, claim);
        assert_eq!(session.settle_in(WINDOWS_TERMINAL, Duration::ZERO).1, Some(UVec2::new(10, 20)));
        let with_new_font = StandIn { cell: Some("33;14"), ..WINDOWS_TERMINAL };
        assert_eq!(
            session.settle_in(with_new_font, Duration::from_secs(3)).1,
            Some(UVec2::new(14, 33))
        );
    }

    #[test]
    fn a_resize_finds_the_terminal_that_the_game_is_in_now() {
        let mut session =
            remote_session(Settings { glyphs: Glyphs::Pixels, ..Settings::STANDARD }, None);
        session.settle_in(KONSOLE, Duration::ZERO);
        assert_eq!(session.game.surface().image_protocol(), Some(ImageProtocol::Kitty));
        session.resize(Window::new(Window::STANDARD, None));
        assert_eq!(session.settle_in(stand_ins::TERMINAL_APP, Duration::ZERO).1, None);
        assert_eq!(session.game.settings().colors, crate::term::ColorDepth::Extended);
    }

    #[test]
    fn an_untouched_ship_rests_and_a_key_or_a_turn_wakes_it() {
        let (mut session, mut now) = (remote_session(Settings::STANDARD, None), Duration::ZERO);
        let mut rests_after = |session: &mut GameSession, seconds: u32| {
            for _ in 0..4 * seconds {
                now += Duration::from_millis(250);
                session.advance_to(now);
            }
            session.is_resting()
        };
        assert_eq!([25, 10].map(|seconds| rests_after(&mut session, seconds)), [false, true]);
        session.input(Input::Key(Key::Left, KeyEventType::Press), session.simulated_until);
        assert_eq!([1, 40].map(|seconds| rests_after(&mut session, seconds)), [false, true]);
    }

    #[test]
    fn on_an_overloaded_host_an_untouched_flight_waits_until_a_key() {
        let mut session = remote_session(Settings::STANDARD, None);
        session.set_detail(Detail::Minimal);
        let flown_by = |session: &mut GameSession, seconds: u64| {
            (0..=seconds).for_each(|second| session.advance_to(Duration::from_secs(second)));
            session.game.flight().time()
        };
        let flown = flown_by(&mut session, 20);
        assert!(flown < 10.0 && session.text().contains("Any key"));
        session.input(Input::Key(Key::Left, KeyEventType::Press), session.simulated_until);
        session.advance_to(session.simulated_until);
        assert!(!session.text().contains("Any key"));
        assert!((flown_by(&mut session, 22) - flown - 2.0).abs() < 0.01);
    }

    #[test]
    fn reports_go_off_on_an_unattended_link_and_come_back_with_a_key() {
        let mut session = remote_session(Settings { mouse: true, ..Settings::STANDARD }, None);
        let reports = |session: &GameSession| {
            let modes = session.terminal_changes().input_modes;
            [modes.has_key_releases, modes.has_mouse]
        };
        let mut now = Duration::ZERO;
        while now <= REMOTE_REPORTS_TIMEOUT {
            assert_eq!(reports(&session), [true; 2]);
            now += Duration::from_secs(1);
            session.advance_to(now);
        }
        assert_eq!(reports(&session), [false; 2]);
        session.input(Input::Key(Key::Left, KeyEventType::Press), now);
        assert_eq!(reports(&session), [true; 2]);
    }
}
