//! One player's game on the server. It runs in turns, each of which applies the input so far,
//! advances the flight to the present, and draws a frame if one is due.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::client_event::ClientEvent;
use super::end_reason::EndReason;
use super::front_desk::FrontDesk;
use super::hub_seat::HubSeat;
use super::load_monitor::LoadMonitor;
use super::player_meter::{PlayerMeter, Turn};
use super::stall_detector::StallDetector;
use super::start_command::StartCommand;
use crate::display::Window;
use crate::game::{Game, GameOutput, HostRequest, Start, StartOptions};
use crate::host::cli::ServerLimits;
use crate::host::game_session::{FramePoll, GameSession, SessionSetup};
use crate::host::storage::StoreClient;
use crate::host::terminal_fit::TerminalFit;
use crate::host::terminal_modes::{self, InputModes, TerminalChanges};
use crate::logbook::{PilotData, StoreRequest, TrackPart};
use crate::math::RateLimiter;
use crate::places::Place;
use crate::script::TOUR;
use crate::settings::SettingsFile;
use crate::store::StoreError;
use crate::term::{Detector, Environment, Input, InputDecoder};
use crate::track::{Track, file_block};

/// Once a turn has run for this long, the remaining input waits for the next turn.
const MAX_TURN_TIME: Duration = Duration::from_millis(20);
/// The game ends if more inputs than this are left waiting.
const MAX_QUEUED_INPUTS: usize = 1 << 15;
const MIN_TURN_GAP: Duration = Duration::from_millis(2);
/// The longest that input waits for a turn, unless the game is over its share of the processor.
const MAX_TURN_GAP: Duration = Duration::from_millis(45);
/// A resting game is woken by its input. This is how long the others' words may wait for it.
const MAX_RESTING_TURN_GAP: Duration = Duration::from_millis(500);
const MAX_SLEEPING_TURN_GAP: Duration = Duration::from_millis(1500);
/// A game may use this much time's worth of its processor share in one burst.
const CPU_BURST_S: f64 = 1.0;

pub(super) struct PlayerGame {
    pub(super) next_turn: Instant,
    /// The seed in which the pilot has asked to go on with their own flight.
    pub(super) wanted_seed: Option<u64>,
    session: GameSession,
    /// What the store has been sent of the flight. It keeps none for a guest, or for the tour.
    track: Option<Track>,
    /// The tour has none, since nobody meets its ship.
    seat: Option<HubSeat>,
    limits: ServerLimits,
    /// The pilot's own settings, as the TOML text that the store keeps.
    settings_text: String,
    /// Events that are left when the game ends are dropped only after it has been saved, which
    /// [`ClientEvent::HandOver`] relies on.
    events: VecDeque<ClientEvent>,
    decoder: InputDecoder,
    /// Decoded inputs, each with its arrival time, counted from the start of the session.
    inputs: VecDeque<(Input, Duration)>,
    last_key_at: Duration,
    /// When an event last cut short the wait of a resting game.
    woken_at: Instant,
    /// Limits the processor time that the game uses, in seconds of one core.
    cpu_limiter: RateLimiter,
    stall_detector: StallDetector,
    load_monitor: LoadMonitor,
    meter: PlayerMeter,
    front_desk: Arc<FrontDesk>,
    /// The modes that the client's terminal has been sent.
    input_modes: InputModes,
}

/// Everything that is needed to create a [`PlayerGame`].
pub(super) struct PlayerSetup {
    pub(super) seat: Option<HubSeat>,
    pub(super) meter: PlayerMeter,
    pub(super) front_desk: Arc<FrontDesk>,
    /// Whether the client logged in with no key.
    pub(super) is_guest: bool,
    /// Whether this is the flight of a pilot whom the store knows by their key.
    pub(super) has_key: bool,
    pub(super) command: StartCommand,
    pub(super) seed: u64,
    /// The command that connects to this server.
    pub(super) ssh_command: String,
    pub(super) environment: Environment,
    pub(super) window: Window,
    pub(super) store: StoreClient,
    pub(super) pilot_data: PilotData,
    pub(super) limits: ServerLimits,
}

impl PlayerGame {
    pub(super) fn new(setup: PlayerSetup) -> Result<Self, EndReason> {
        let PlayerSetup {
            seat,
            meter,
            front_desk,
            is_guest,
            has_key,
            command,
            seed,
            ssh_command,
            environment,
            window,
            store,
            pilot_data,
            limits,
        } = setup;
        let detector = Detector::asking(environment);
        let fit = TerminalFit::new(&detector.findings(), true);
        let settings_text = pilot_data.settings.clone();
        let file = SettingsFile::read_or_default(&settings_text, fit.detected);
        let (fit, SettingsFile { settings, bindings, .. }) = (fit.with_saved(&file), file);

        let window = window.within(limits.max_size);
        let game = match command {
            StartCommand::Tour => TOUR
                .parse()
                .and_then(|tour| Game::scripted(tour, (seed, Place::default()), settings, window))
                .map_err(|error| error.to_string()),
            StartCommand::Wander => {
                Game::wandering(crate::host::random_seed(), (None, None), settings, window)
                    .map_err(|error| error.to_string())
            }
            StartCommand::Pilot { start, .. } => {
                let server = seat.as_ref().and_then(|seat| seat.view(Instant::now()));
                Game::resume(
                    StartOptions { seed, start, pilot: pilot_data, server },
                    settings,
                    window,
                )
                .map_err(|error| error.to_string())
            }
        };
        let mut game = game.map_err(EndReason::BadPlace)?;
        game.set_bindings(bindings);
        game.welcome(front_desk.welcome(seed, is_guest));
        game.set_ssh_command(ssh_command);
        game.set_max_warp(limits.max_warp);
        let cpu_share = f64::from(limits.max_cpu) / 100.0;
        let setup = SessionSetup {
            detector,
            fit,
            max_fps: limits.fps,
            max_bytes_per_second: None,
            is_remote: true,
            cpu_share,
        };
        Ok(Self {
            next_turn: Instant::now(),
            wanted_seed: None,
            track: has_key.then(Track::default),
            session: GameSession::new(game, Some(store), setup),
            seat,
            limits,
            settings_text,
            events: VecDeque::new(),
            decoder: InputDecoder::default(),
            inputs: VecDeque::new(),
            last_key_at: Duration::ZERO,
            woken_at: Instant::now(),
            cpu_limiter: RateLimiter::new(cpu_share, CPU_BURST_S),
            stall_detector: StallDetector::default(),
            load_monitor: LoadMonitor::default(),
            meter,
            front_desk,
            input_modes: InputModes::default(),
        })
    }

    pub(super) fn queue_events(&mut self, events: impl Iterator<Item = ClientEvent>) {
        for event in events {
            if self.is_resting() && !event.is_receipt() {
                self.woken_at = Instant::now();
                self.next_turn = self.next_turn.min(self.woken_at);
            }
            self.events.push_back(event);
        }
    }

    pub(super) fn is_resting(&self) -> bool {
        self.session.is_resting()
    }

    /// Runs one turn and returns the bytes to send. Nothing is drawn unless `has_room` says that
    /// the output queue can take a frame.
    pub(super) fn run_turn(&mut self, has_room: bool) -> Result<Vec<u8>, EndReason> {
        let started = Instant::now();
        let (delay, detail) = (
            started.saturating_duration_since(self.next_turn),
            self.load_monitor.on_turn(self.next_turn, started),
        );
        self.session.set_detail(detail);
        while let Some(event) = self.events.pop_front() {
            self.handle_event(event)?;
        }
        let at = self.session.advanced_to();
        if let Some((view, server_time)) = self.seat.as_ref().and_then(|seat| seat.view(at)) {
            if !view.messages.is_empty() {
                self.session.draw_soon();
            }
            self.session.game.receive(view, server_time);
        }
        self.decode(&[], started);
        self.apply_inputs(started)?;
        self.session.advance_to(started - self.session.started);
        let at = self.session.advanced_to();
        let said = self.seat.as_ref().map(|seat| seat.publish(&mut self.session.game, at));
        if let Some((lines, store)) = said.zip(self.session.store.as_ref()) {
            lines.into_iter().for_each(|line| store.send(StoreRequest::KeepChat(line)));
        }
        self.pump_messages();

        let has_room = has_room && self.stall_detector.allows_frame(started);
        let (bytes, next_frame) = if has_room {
            let FramePoll { bytes, next_poll } = self.session.poll_frame();
            let wanted = self.session.terminal_changes().input_modes;
            let old_modes = std::mem::replace(&mut self.input_modes, wanted);
            let mut output = Vec::from_iter(terminal_modes::remote_input_modes(old_modes, wanted));
            output.extend(bytes);
            (output, next_poll)
        } else {
            (Vec::new(), self.session.started.elapsed() + MAX_TURN_GAP)
        };
        let now = Instant::now();
        self.stall_detector.on_output(bytes.len(), now - started, now);
        self.meter.note(Turn { delay, cost: now - started, bytes: bytes.len(), detail }, now);
        let age_s = (now - self.session.started).as_secs_f64();
        let wait_s = self.cpu_limiter.spend((now - started).as_secs_f64(), age_s);
        let min_gap = Duration::from_secs_f64(wait_s).max(MIN_TURN_GAP);
        // What woke it may be an Esc, which is told from a longer sequence only after a pause.
        let may_sleep = self.is_resting() && now - self.woken_at > MAX_RESTING_TURN_GAP;
        let max_gap = match (may_sleep, self.session.is_asleep()) {
            (false, _) => MAX_TURN_GAP,
            (true, false) => MAX_RESTING_TURN_GAP,
            (true, true) => MAX_SLEEPING_TURN_GAP,
        };
        self.next_turn = (self.session.started + next_frame).min(now + max_gap).max(now + min_gap);
        Ok(bytes)
    }

    pub(super) fn terminal_changes(&self) -> TerminalChanges {
        TerminalChanges { input_modes: self.input_modes, ..self.session.terminal_changes() }
    }

    pub(super) fn is_banned(&self) -> bool {
        self.session.is_banned
    }

    /// Whether no key has been pressed for as long as the server allows.
    pub(super) fn is_idle(&self) -> bool {
        self.session.started.elapsed() > self.last_key_at + self.limits.idle_time
    }

    /// Whether the player is only watching a pilot or a show, and so has no reason to press keys.
    pub(super) fn is_onlooker(&self) -> bool {
        let is_at_a_show =
            self.seat.is_none() && (self.session.game.is_scripted() || self.last_key_at.is_zero());
        is_at_a_show || self.session.game.is_watching_a_pilot()
    }

    /// Saves the game and passes `reason` through.
    pub(super) fn finish(mut self, reason: EndReason) -> EndReason {
        if let (EndReason::ServerClosing, Some(seat), Some(_)) = (&reason, &self.seat, &self.track)
        {
            self.session.game.interrupt(seat.wing_place());
        }
        self.save();
        reason
    }

    pub(super) fn save(&mut self) {
        self.session.game.save();
        self.session.game.flush_track();
        self.pump_messages();
    }

    /// Goes on with the pilot's flight in another seed, if they could be logged in there.
    pub(super) fn resume_in(
        &mut self,
        seed: u64,
        login: Result<(StoreClient, PilotData), StoreError>,
    ) {
        match login {
            Ok((store, pilot)) => {
                let server =
                    self.seat.as_ref().and_then(|seat| seat.view(self.session.advanced_to()));
                let options = StartOptions { seed, start: Start::Resume, pilot, server };
                if self.session.resume_elsewhere(options, store) {
                    self.session.game.welcome(self.front_desk.welcome(seed, false));
                    self.track = self.track.as_ref().map(|_| Track::default());
                }
            }
            Err(error) => self.session.game.say(&format!("Cannot: {}", error.summary())),
        }
    }

    fn handle_event(&mut self, event: ClientEvent) -> Result<(), EndReason> {
        match event {
            ClientEvent::Bytes(bytes, at) => {
                self.stall_detector.on_client_activity();
                self.decode(&bytes, at);
            }
            ClientEvent::OutputRead => self.stall_detector.on_client_activity(),
            ClientEvent::Resized(window) => {
                self.session.resize(window.within(self.limits.max_size))
            }
            ClientEvent::TooMuchInput => return Err(EndReason::TooMuchInput),
            ClientEvent::SendTrack(answer) => drop(answer.send(self.session.game.track_file())),
            ClientEvent::Announcement(text) => {
                self.session.game.announce(&text);
                self.session.draw_soon();
            }
            ClientEvent::ClosingIn(seconds) => {
                self.session.game.count_down_to_closing(seconds);
                self.session.draw_soon();
            }
            ClientEvent::Kicked(reason) => return Err(EndReason::Kicked(reason)),
            ClientEvent::Closed => return Err(EndReason::Disconnected),
            ClientEvent::HandOver(_dropped_after_saving) => {
                self.session.game.hand_over();
                self.pump_messages();
            }
        }
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8], at: Instant) {
        let at = at.saturating_duration_since(self.session.started);
        self.inputs.extend(self.decoder.feed(bytes, at).into_iter().map(|input| (input, at)));
    }

    /// Applies each input at the time when it arrived, so that a held key acts as evenly as it does
    /// in local play.
    fn apply_inputs(&mut self, turn_started: Instant) -> Result<(), EndReason> {
        while turn_started.elapsed() < MAX_TURN_TIME
            && let Some((input, at)) = self.inputs.pop_front()
        {
            if matches!(input, Input::Key(..) | Input::Text(_) | Input::Edit(_) | Input::Mouse(..))
            {
                self.last_key_at = at;
            }
            self.session.advance_to(at);
            match self.session.input(input, at) {
                Some(HostRequest::Quit) => return Err(EndReason::Quit),
                Some(HostRequest::Suspend) => {
                    self.session.game.say("No suspending on a server: Ctrl-C saves and quits")
                }
                Some(HostRequest::Record) => self
                    .session
                    .game
                    .say_at_length("To record, run ssh -o SetEnv=ASCIINEMA_REC=1 inside asciinema"),
                Some(HostRequest::Photo) => self
                    .session
                    .game
                    .say("No photos on a server: open a share code in your own game"),
                Some(HostRequest::Resume(seed)) => self.wanted_seed = Some(seed),
                // A game on a server offers no exports.
                Some(HostRequest::Export(_) | HostRequest::CancelExport) | None => {}
            }
        }
        if self.inputs.len() > MAX_QUEUED_INPUTS {
            return Err(EndReason::TooMuchInput);
        }
        Ok(())
    }

    /// Exchanges messages with the store, and stores the track so far and any settings that the player has changed.
    fn pump_messages(&mut self) {
        let (mut text, mut chunks) = (self.settings_text.clone(), Vec::new());
        for output in self.session.pump_messages() {
            match output {
                GameOutput::Settings(change) => {
                    text = change.apply(&text, &self.session.fit.detected).unwrap_or_default()
                }
                GameOutput::Track(chunk) => chunks.push(chunk),
                _ => {}
            }
        }
        let Some(store) = &self.session.store else { return };
        if text != self.settings_text {
            store.send(StoreRequest::SaveSettings(text.clone()));
            self.settings_text = text;
        }
        if let Some(track) = self.track.as_mut().filter(|_| !chunks.is_empty()) {
            let (start, blocks) = (track.end(), chunks.iter().flat_map(file_block).collect());
            chunks.into_iter().for_each(|chunk| track.push(chunk));
            track.keep_recent();
            store.send(StoreRequest::AppendTrack(TrackPart {
                ticks: start..track.end(),
                blocks,
                kept_from: track.start(),
            }));
        }
    }
}
