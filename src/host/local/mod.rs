//! Local play, which is what `paledot` does with no subcommand: the loop that connects the
//! terminal, the clock and a game.

mod background_jobs;
mod clip_saver;
mod doctor;
mod shared_images;
mod surroundings;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::audio::Speaker;
use super::capture::{self, LiveRecording, LiveTracks};
use super::cli::{DisplayArgs, ExportArgs, PlayArgs};
use super::game_session::{GameSession, SessionSetup};
use super::storage::{self, AppPaths, StoreClient, StoreThread, wait_while_locked};
use super::terminal_fit::TerminalFit;
use super::terminal_modes::DUMB_TERMINAL;
use crate::game::{Game, GameOutput, HostRequest, Start, StartOptions};
use crate::logbook::PilotData;
use crate::places::{Place, RacePlace};
use crate::settings::{KeyBindings, Settings, SettingsChange, SettingsFile};
use crate::store::{Identity, Login, Store, StoreError};
use crate::term::{Input, KeyEventType, TmuxClients};
use crate::track::Ghost;
use background_jobs::BackgroundJobs;
use clip_saver::ClipSaver;
pub(super) use doctor::doctor;
use shared_images::SharedImages;
pub(super) use surroundings::findings_without_asking;
use terminal::{Terminal, TerminalEvent};

/// The longest that the loop sleeps, so that it notices a signal or a lone Escape key promptly.
const MAX_SLEEP: Duration = Duration::from_millis(45);

pub(super) fn play(args: &PlayArgs) -> anyhow::Result<()> {
    let (paths, SettingsFile { mut settings, bindings, .. }, setup) =
        prepare(&args.display, args.fps, args.link.bandwidth)?;
    settings.mouse |= args.mouse;
    AppPaths::check_outputs(
        &[("--cast", args.cast.as_deref()), ("--track", args.track.as_deref())],
        args.ghost.as_deref().map(|path| ("the ghost", path)),
    )?;

    let store = wait_while_locked(Duration::MAX, || Store::open(&paths.logbook()))?;
    let ghost = args.ghost.as_deref().map(read_ghost).transpose()?;
    let course = ghost
        .as_ref()
        .map(|ghost| Place::Race(RacePlace::Course { seed: ghost.seed, id: ghost.course }));
    let (at, universe) = (course.or(args.start.at), &args.start.universe);
    let last_seed = wait_while_locked(Duration::MAX, || store.last_seed(&Identity::Local))?;
    let usual_seed = universe.given_seed.or(last_seed).unwrap_or(universe.seed());
    let seed = at.map_or(usual_seed, |place| place.seed(usual_seed));
    let mut store_thread = StoreThread::new(store)?;
    let (store, mut pilot_data) = wait_while_locked(Duration::MAX, || log_in(&store_thread, seed))?;
    // A pilot who names a seed has chosen to be at home there.
    pilot_data.last_seed.take_if(|_| universe.given_seed == Some(seed));
    let start = at.map_or(Start::Resume, Start::At);
    let options = StartOptions { seed, start, pilot: pilot_data, server: None };
    let mut game = Game::resume(options, args.display.apply_to(settings), args.display.window())?;
    if let Some(ghost) = ghost {
        game.race_against(ghost);
    }
    let tracks = LiveTracks::start(paths.last_flight(), args.track.as_deref())?;
    let outcome = run(
        game,
        paths,
        bindings,
        Some(Storage { thread: &store_thread, client: store, tracks }),
        setup,
        args.cast.as_deref(),
        ShowEnd::default(),
    );
    store_thread.finish().and(outcome)
}

/// Where a pilot's game is saved.
struct Storage<'a> {
    thread: &'a StoreThread,
    client: StoreClient,
    tracks: LiveTracks,
}

fn log_in(thread: &StoreThread, seed: u64) -> Result<(StoreClient, PilotData), StoreError> {
    thread.log_in(Login::local(seed)).blocking_recv().expect("the store thread answers every login")
}

/// Shows a game that starts by flying a script or playing a track. Nothing is saved to the logbook, and the
/// last flight stays as it is.
pub(super) fn watch(
    make_game: impl FnOnce(Settings) -> anyhow::Result<Game>,
    display: &DisplayArgs,
    flags: &ExportArgs,
    end: ShowEnd,
) -> anyhow::Result<()> {
    let (paths, SettingsFile { settings, bindings, .. }, setup) =
        prepare(display, flags.fps, flags.link.bandwidth)?;
    let game = make_game(display.apply_to(settings))?;
    run(game, paths, bindings, None, setup, None, end)
}

/// What ends a showing, besides quitting. Neither does so once a player has taken the ship.
#[derive(Clone, Copy, Default)]
pub(super) struct ShowEnd {
    pub(super) after: Option<Duration>,
    pub(super) is_ended_by_key: bool,
}

fn read_ghost(path: &Path) -> anyhow::Result<Ghost> {
    let (track, damage) = capture::read_track(path)?;
    let damage = damage.map_or(String::new(), |damage| format!(". {damage}"));
    Ghost::best_in(&track)
        .with_context(|| format!("{path:?} holds no race from its start to its finish{damage}"))
}

/// Checks that there is a terminal to play in, and reads the player's settings.
fn prepare(
    display: &DisplayArgs,
    fps: Option<f64>,
    max_bytes_per_second: Option<f64>,
) -> anyhow::Result<(AppPaths, SettingsFile, SessionSetup)> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "playing needs a terminal, and the input or output is not one; over SSH use `ssh -t`, \
         or see `paledot --help` for the commands that need none"
    );
    let has_own_size =
        crossterm::terminal::window_size().is_ok_and(|size| size.columns > 0 && size.rows > 0);
    ensure!(
        display.size.is_none() || !has_own_size,
        "--size needs a file to write, since this terminal gives its own size"
    );
    let detector = surroundings::detector();
    ensure!(!detector.environment().is_dumb(), DUMB_TERMINAL);
    let (paths, is_remote) = (AppPaths::find()?, detector.environment().is_remote());
    let fit = TerminalFit::new(&detector.findings(), is_remote);
    let file = storage::load_settings_file(paths.settings(), fit.detected)?;
    let setup = SessionSetup {
        detector,
        fit: fit.with_saved(&file).with_flags(display.glyphs, display.color),
        max_fps: fps.unwrap_or(if is_remote { 30.0 } else { 60.0 }),
        max_bytes_per_second,
        is_remote,
        cpu_share: 1.0,
    };
    Ok((paths, file, setup))
}

/// Plays the game in the terminal until it ends, then saves it and restores the terminal.
fn run(
    mut game: Game,
    paths: AppPaths,
    bindings: KeyBindings,
    storage: Option<Storage>,
    setup: SessionSetup,
    cast: Option<&Path>,
    end: ShowEnd,
) -> anyhow::Result<()> {
    let (jobs, tmux) =
        (BackgroundJobs::new()?, surroundings::watch_tmux(setup.detector.environment())?);
    let terminal = Terminal::open(game.surface().window).context("cannot set up the terminal")?;
    game.resize(terminal.window());
    game.set_bindings(bindings);
    let mut recording = LiveRecording::new(setup.max_fps);
    if cast.is_some() {
        recording.start(cast, &mut game, Duration::ZERO);
    }
    let speaker = (!setup.is_remote && !game.is_wandering())
        .then(|| Speaker::new(game.soundscape()))
        .flatten();
    let store_thread = storage.as_ref().map(|storage| storage.thread);
    let (store, tracks) = storage.map(|storage| (storage.client, storage.tracks)).unzip();
    let (is_remote, mut session) = (setup.is_remote, GameSession::new(game, store, setup));
    if cfg!(target_os = "linux") && !is_remote {
        session.offer_memory(Box::<SharedImages>::default());
    }
    let mut local = LocalGame {
        terminal,
        session,
        recording,
        store_thread,
        tracks,
        clips: ClipSaver::default(),
        paths,
        jobs,
        tmux,
        speaker,
        end,
    };
    let outcome = local.run();
    local.save();

    let LocalGame { terminal, recording, tracks, clips, speaker, session, .. } = local;
    drop(terminal);
    speaker.iter().for_each(Speaker::fade_out);
    clips.finish();
    outcome
        .and(recording.finish(session.started.elapsed()))
        .and(tracks.map_or(Ok(()), LiveTracks::finish))
}

/// A game in progress, with everything on this machine that it uses.
struct LocalGame<'a> {
    terminal: Terminal,
    session: GameSession,
    recording: LiveRecording,
    /// This and the next are `None` for a game that saves nothing.
    store_thread: Option<&'a StoreThread>,
    tracks: Option<LiveTracks>,
    clips: ClipSaver,
    paths: AppPaths,
    jobs: BackgroundJobs,
    tmux: Receiver<Option<TmuxClients>>,
    speaker: Option<Speaker>,
    end: ShowEnd,
}

impl LocalGame<'_> {
    fn run(&mut self) -> anyhow::Result<()> {
        let mut wake_at = Duration::ZERO;
        'frames: loop {
            let events = self.terminal.wait(self.session.started + wake_at)?;
            let now = self.session.started.elapsed();
            if events.contains(&TerminalEvent::Continued) {
                self.session.resume_after_stop(now);
            }
            let is_untouched = self.session.game.is_scripted();
            self.session.advance_to(now);
            if is_untouched && self.end.after.is_some_and(|end| now >= end) {
                return Ok(());
            }

            for event in events {
                match self.handle_event(event, now)? {
                    Some(HostRequest::Quit) => return Ok(()),
                    Some(HostRequest::Suspend) => {
                        self.speaker.iter().for_each(Speaker::fade_out);
                        self.terminal.suspend()?;
                        continue 'frames;
                    }
                    Some(HostRequest::Record) => self.recording.toggle(&mut self.session.game, now),
                    Some(HostRequest::Photo) => self.take_photo(),
                    Some(HostRequest::Export(format)) => {
                        self.clips.start(format, &mut self.session.game)
                    }
                    Some(HostRequest::CancelExport) => self.clips.cancel(),
                    Some(HostRequest::Resume(seed)) => self.resume_in(seed),
                    None => {}
                }
            }
            self.pump_messages(now);
            // If the terminal has closed, there is nowhere to report the error.
            let Ok(next_frame) = self.send_frame(now) else { return Ok(()) };
            wake_at = next_frame.min(self.recording.record_frame(&mut self.session.game, now)).min(
                now + if self.session.game.is_wandering() { 3 * MAX_SLEEP } else { MAX_SLEEP },
            );
        }
    }

    fn save(&mut self) {
        self.session.game.save();
        self.session.game.flush_track();
        self.pump_messages(self.session.started.elapsed());
    }

    fn resume_in(&mut self, seed: u64) {
        let Some(thread) = self.store_thread else { return };
        self.save();
        match log_in(thread, seed) {
            Ok((store, pilot)) => {
                let options = StartOptions { seed, start: Start::Resume, pilot, server: None };
                self.session.resume_elsewhere(options, store);
            }
            Err(error) => self.session.game.say(&format!("Cannot: {}", error.summary())),
        }
    }

    /// Handles the game's outputs, shows the messages of background jobs, and updates the sound.
    fn pump_messages(&mut self, now: Duration) {
        for output in self.session.pump_messages() {
            match output {
                GameOutput::Caption(text) => {
                    self.recording.add_marker(&text, &mut self.session.game, now)
                }
                GameOutput::Settings(change) => self.save_settings(change),
                GameOutput::Track(chunk) => {
                    if let Some(tracks) = &self.tracks {
                        tracks.append(chunk);
                    }
                }
                _ => {}
            }
        }
        for outcome in self.jobs.outcomes() {
            match outcome {
                Ok(news) => self.session.game.say(&news),
                Err(failure) => self.session.game.warn(&failure),
            }
        }
        for failure in self.tracks.iter().flat_map(LiveTracks::warnings) {
            self.session.game.warn(&failure);
        }
        self.tmux
            .try_iter()
            .flatten()
            .for_each(|clients| self.session.detector.set_tmux_clients(clients));
        self.clips.poll(&mut self.session.game);
        // The sound library may have printed its errors over the game.
        if self.speaker.take_if(|speaker| speaker.has_failed()).is_some() {
            self.session.repaint();
        }
        if let Some(speaker) = &self.speaker {
            speaker.set(self.session.game.soundscape());
        }
    }

    fn save_settings(&self, change: SettingsChange) {
        let (path, detected) = (self.paths.settings().to_owned(), self.session.fit.detected);
        self.jobs.add(move || {
            let failure =
                storage::edit_settings_file(&path, |text| change.apply(text, &detected)).err()?;
            Some(Err(format!("Not saving settings: {}", failure.root_cause())))
        });
    }

    fn take_photo(&mut self) {
        let photo = self.session.game.snapshot_view();
        let is_queued = self.jobs.add(move || {
            Some(match capture::save_photo(&photo) {
                Ok(path) => Ok(format!("Saved {path:?}")),
                Err(failure) => Err(format!("No photo: {}", failure.root_cause())),
            })
        });
        self.session.game.say(if is_queued {
            "Taking a photo"
        } else {
            "No photo: too many are waiting"
        });
    }

    fn handle_event(
        &mut self,
        event: TerminalEvent,
        now: Duration,
    ) -> io::Result<Option<HostRequest>> {
        match event {
            TerminalEvent::Input(
                Input::Key(_, KeyEventType::Press)
                | Input::Text(_)
                | Input::Edit(_)
                | Input::UnknownLayout,
            ) if self.end.is_ended_by_key => {
                return Ok(Some(HostRequest::Quit));
            }
            TerminalEvent::Input(input) => {
                let request = self.session.input(input, now);
                self.terminal.set_changes(self.session.terminal_changes());
                return Ok(request);
            }
            TerminalEvent::Request(request) => return Ok(Some(request)),
            TerminalEvent::Resized => {}
            TerminalEvent::Continued => self.terminal.resume()?,
        }
        self.session.resize(self.terminal.window());
        Ok(None)
    }

    /// Sends a frame if one is due and the previous one has been written. Returns when to try
    /// again.
    fn send_frame(&mut self, now: Duration) -> io::Result<Duration> {
        const BUSY_RETRY: Duration = Duration::from_millis(2);
        if !self.terminal.is_ready()? {
            return Ok(now + BUSY_RETRY);
        }
        let frame = self.session.poll_frame();
        self.terminal.send(&frame.bytes, self.session.terminal_changes())?;
        Ok(frame.next_poll)
    }
}
