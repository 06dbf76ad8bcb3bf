//! One player's game. It is given input, time and a window size, and returns a screen of cells.
//!
//! The game reads no clock, file or environment. Hosts differ only in where those things come from.
//! Its work has three phases, each in its own file: [`input`], [`tick`] and [`frame`]. The first two use [`effects`]. This file
//! starts a game, and has the rest of what a host may ask of it.

mod command;
mod dialogs;
mod effects;
mod features;
mod frame;
mod hints;
mod input;
mod notices;
mod play;
mod stages;
mod tick;

use std::time::Duration;

use time::Date;

use crate::cameras::CameraKind;
use crate::display::{Display, OutputLimits, Surface, Window};
use crate::flight::Flight;
use crate::logbook::{StoreReply, StoreRequest};
use crate::multiplayer::{Presence, Request, ServerView, WingPlace};
use crate::places::{Place, PlaceError};
use crate::script::{Report, Script, ScriptError, ScriptRunner};
use crate::settings::{HudMode, KeyBindings, Settings, SettingsChange};
use crate::sim::Simulation;
use crate::steering::Steering;
use crate::term::{Capabilities, ColorDepth, Glyphs};
use crate::track::{Chunk, Ghost};
use dialogs::DialogStack;
pub(crate) use features::news::{Day, Welcome};
use features::{multiplayer, news, races};
use notices::Rank;
pub(crate) use play::arrival::{Start, StartOptions};
use play::{Export, FlownBy, Home, LiveFlight, Play, Wandering, arrival};
use stages::replay::Replay;
pub(crate) use stages::replay::{Clip, ExportFormat};
use stages::{Stage, watch};

pub(crate) struct Game {
    play: Play,
    dialogs: DialogStack,
    steering: Steering,
    display: Display,
}

/// Something that a key asks for, and that only the host can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HostRequest {
    Quit,
    Suspend,
    /// Start or stop recording.
    Record,
    Photo,
    /// Save what [`Game::clip_to_export`] returns.
    Export(ExportFormat),
    CancelExport,
    /// Log in again, and give [`Game::resume_elsewhere`] the pilot's flight in this other seed.
    Resume(u64),
}

/// Something that the game has produced for its host to print, store or record.
pub(crate) enum GameOutput {
    Report(Box<Report>),
    Caption(String),
    ScriptFailed(ScriptError),
    Store(StoreRequest),
    Settings(SettingsChange),
    /// The next part of the flight's track.
    Track(Chunk),
}

/// The ways to start a game.
impl Game {
    /// A game with no logbook.
    pub(crate) fn new(flight: Flight, settings: Settings, window: Window) -> Self {
        let live = LiveFlight::new(Simulation::new(flight), CameraKind::Cockpit);
        Self::start(Play::new(live, Home::None, Surface::new(window, settings)))
    }

    /// A pilot's game.
    pub(crate) fn resume(
        options: StartOptions,
        settings: Settings,
        window: Window,
    ) -> Result<Self, PlaceError> {
        let start = options.start;
        let (play, greeting) = arrival::open(options, Surface::new(window, settings))?;
        let mut game = Self::start(play);
        game.act(multiplayer::on_arrival);
        match start {
            Start::Resume | Start::At(_) => {}
            Start::Join(pilot) => game.act(|cx| multiplayer::join_from_afar(pilot, cx)),
            Start::Watch(pilot) => game.act(|cx| watch::start(pilot, cx)),
        }
        game.play.make_home_if_none();
        if game.play.notices.message().is_none_or(|message| message.rank != Rank::Reply) {
            game.say(&greeting);
        }
        Ok(game)
    }

    /// Becomes the same player's game in another seed, with all that the host has told this one.
    pub(crate) fn resume_elsewhere(&mut self, options: StartOptions) -> Result<(), PlaceError> {
        let Surface { settings, window, .. } = self.play.surface;
        let old = std::mem::replace(self, Self::resume(options, settings, window)?);
        self.play.inherit_from(old.play);
        Ok(())
    }

    /// A game that a script flies. It starts at this seed and place, unless the script says otherwise.
    pub(crate) fn scripted(
        script: Script,
        (seed, place): (u64, Place),
        settings: Settings,
        window: Window,
    ) -> Result<Self, ScriptError> {
        Ok(Self::flown_by(
            ScriptRunner::start(script, seed, place)?,
            Surface::new(window, settings),
        ))
    }

    /// A game that flies from sight to sight until a player takes the ship. Meanwhile it has these instruments and this frame rate.
    pub(crate) fn wandering(
        seed: u64,
        (hud, fps): (Option<HudMode>, Option<f64>),
        settings: Settings,
        window: Window,
    ) -> Result<Self, ScriptError> {
        /// It is left running for hours, so it should cost little.
        const FPS: f64 = 10.0;
        let mut surface =
            Surface::new(window, Settings { hud: hud.unwrap_or(HudMode::Off), ..settings });
        surface.limits.may_be_tiny = true;
        let mut game = Self::flown_by(ScriptRunner::wander(seed)?, surface);
        let frame_time = Duration::from_secs_f64(1.0 / fps.unwrap_or(FPS));
        game.play.host.wandering = Some(Wandering { frame_time, players_hud: settings.hud });
        Ok(game)
    }

    fn flown_by((runner, flight): (ScriptRunner, Flight), surface: Surface) -> Self {
        let mut live = LiveFlight::new(Simulation::new(flight), CameraKind::Cockpit);
        live.flown_by = FlownBy::Script { runner: Box::new(runner), is_camera_fixed: false };
        Self::start(Play::new(live, Home::None, surface))
    }

    /// A game that plays a clip, and has no flight of its own. Returns `None` if the track is empty.
    pub(crate) fn replaying(clip: Clip, settings: Settings, window: Window) -> Option<Self> {
        Some(Self::showing(Replay::new(clip, None)?, Surface::new(window, settings)))
    }

    /// The clip that is marked in the replay, and a game that plays it as it is to be exported.
    pub(crate) fn clip_to_export(&self, format: ExportFormat) -> Option<(Clip, Self)> {
        let Stage::Replay(replay) = &self.play.stage else { return None };
        let surface = format.surface(&self.play.surface, self.play.host.do_clips_have_instruments);
        Some((replay.clip(), Self::showing(replay.rewound()?, surface)))
    }

    fn showing(replay: Replay, surface: Surface) -> Self {
        let mut flight = replay.moment.sim.flight().clone();
        flight.leave_race();
        let mut game = Self::new(flight, surface.settings, surface.window);
        game.play.stage = Stage::Replay(Box::new(replay));
        game
    }

    fn start(play: Play) -> Self {
        let (dialogs, steering, display) = Default::default();
        let mut game = Self { play, dialogs, steering, display };
        game.act(features::on_new_flight);
        game
    }
}

/// What a host tells a game.
impl Game {
    pub(crate) fn resize(&mut self, window: Window) {
        self.play.clock.note_activity();
        self.play.surface.window = window;
    }

    pub(crate) fn limits_mut(&mut self) -> &mut OutputLimits {
        &mut self.play.surface.limits
    }

    pub(crate) fn set_capabilities(&mut self, found: Capabilities) {
        let Surface { limits, settings, .. } = &mut self.play.surface;
        let could_show_pixels =
            limits.terminal.replace(found).is_none_or(|old| old.images.is_some());
        if settings.glyphs == Glyphs::Pixels && could_show_pixels && found.images.is_none() {
            self.say("This terminal cannot show pixels, so these are blocks");
        }
    }

    /// Changes the look and the colours to suit the terminal. They are not saved.
    pub(crate) fn set_look(&mut self, glyphs: Glyphs, colors: ColorDepth) {
        let settings = &mut self.play.surface.settings;
        (settings.glyphs, settings.colors) = (glyphs, colors);
    }

    pub(crate) fn set_bindings(&mut self, bindings: KeyBindings) {
        self.play.bindings = bindings;
    }

    pub(crate) fn set_ssh_command(&mut self, command: String) {
        self.play.host.ssh_command = Some(command);
    }

    pub(crate) fn set_max_warp(&mut self, warp: u32) {
        self.play.set_max_warp(warp);
    }

    pub(crate) fn set_date(&mut self, today: Date) {
        self.play.host.today = Some(today);
    }

    /// A game that is asleep runs no ticks, and keeps no caches for its picture.
    pub(crate) fn set_asleep(&mut self, is_asleep: bool) {
        self.play.host.is_asleep = is_asleep;
        if is_asleep {
            self.play.save();
            self.say("The server is busy, so your flight waits. Any key goes on");
        } else {
            self.say("Flying on");
        }
    }

    pub(crate) fn set_recording(&mut self, is_recording: bool) {
        self.play.host.is_recording = is_recording;
    }

    /// `None` says that no export is running.
    pub(crate) fn set_export_percent(&mut self, percent: Option<u8>) {
        let export = &mut self.play.host.export;
        *export = percent.map(|percent| Export { percent, ..export.unwrap_or_default() });
    }

    /// Chooses the camera, in place of any that a script asks for.
    pub(crate) fn fix_camera(&mut self, kind: CameraKind) {
        self.act(|cx| stages::set_camera(kind, cx));
    }

    /// Races against a run on the present course, in place of the pilot's best.
    pub(crate) fn race_against(&mut self, ghost: Ghost) {
        self.act(|cx| races::set_rival(ghost, cx));
    }

    /// Shows a reply in the hint line for a few seconds.
    pub(crate) fn say(&mut self, text: &str) {
        self.play.notices.say(text);
    }

    pub(crate) fn say_at_length(&mut self, text: &str) {
        self.play.notices.say_at_length(text);
    }

    /// Tells of something that went wrong. It waits until it has been seen.
    pub(crate) fn warn(&mut self, text: &str) {
        self.play.notices.warn(text);
    }

    /// Greets a pilot who has arrived on a server, and asks the store for their news.
    pub(crate) fn welcome(&mut self, welcome: Welcome) {
        self.act(|cx| news::on_arrival(welcome, cx));
    }

    /// Shows the operator's words across the view, and keeps them with the chat.
    pub(crate) fn announce(&mut self, text: &str) {
        self.act(|cx| multiplayer::post_announcement(text, cx));
    }

    pub(crate) fn count_down_to_closing(&mut self, seconds: u64) {
        let command = self.play.host.ssh_command.as_deref().unwrap_or_default();
        self.play.notices.show_server_notice(&format!(
            "The server is closing in {seconds} s.\nCome back with:\n{command}"
        ));
    }

    /// The server is closing, and the pilot is to go on from here when it is back.
    pub(crate) fn interrupt(&mut self, wing: Option<WingPlace>) {
        self.play.interrupt(wing);
    }

    pub(crate) fn on_store_reply(&mut self, reply: StoreReply) {
        self.dialogs.on_store_reply(&reply, &mut self.play.context(self.dialogs.cover()));
        self.play.on_store_reply(reply);
    }

    /// Tells the game of the other pilots. It has been advanced to `server_time`.
    pub(crate) fn receive(&mut self, view: ServerView, server_time: f64) {
        self.set_server_time(server_time);
        self.act(|cx| multiplayer::receive(view, cx));
    }

    fn set_server_time(&mut self, server_time: f64) {
        if let Some(others) = &mut self.play.others {
            others.epoch = server_time - self.play.clock.seconds();
        }
    }

    /// Asks for the flight to be saved, unless it is a visit or has not changed.
    pub(crate) fn save(&mut self) {
        self.play.save();
    }

    /// The same pilot is starting another game. Saves the flight for that game to resume, and then stops saving.
    pub(crate) fn hand_over(&mut self) {
        self.play.save();
        self.play.give_up_home();
    }

    /// A run with no terminal and no track to write goes faster without the recorder.
    pub(crate) fn stop_recorder(&mut self) {
        self.play.recorder = None;
    }

    /// Makes the track reach the present, so that the next outputs have all of it.
    pub(crate) fn flush_track(&mut self) {
        if let Some(recorder) = &mut self.play.recorder {
            recorder.flush();
        }
    }
}

/// What a host asks of a game.
impl Game {
    /// Takes everything that the game has produced since the last call.
    pub(crate) fn take_outputs(&mut self) -> Vec<GameOutput> {
        let Play { outputs, logbook, recorder, .. } = &mut self.play;
        if let Some(logbook) = logbook {
            outputs.extend(logbook.take_requests().into_iter().map(GameOutput::Store));
        }
        if let Some(recorder) = recorder {
            outputs.extend(recorder.take_new_chunks().into_iter().map(GameOutput::Track));
        }
        std::mem::take(outputs)
    }

    /// What to tell the other pilots, once the game has been advanced to `server_time`.
    pub(crate) fn presence(&mut self, server_time: f64) -> Option<(Presence, Vec<Request>)> {
        self.set_server_time(server_time);
        multiplayer::presence(&mut self.play.context(self.dialogs.cover()))
    }

    /// The flight so far as a track file, unless it has not begun.
    pub(crate) fn track_file(&mut self) -> Option<Vec<u8>> {
        let track = self.play.context(self.dialogs.cover()).track();
        (track.end() > 0).then(|| track.to_file())
    }

    pub(crate) fn is_scripted(&self) -> bool {
        self.play.live().is_scripted()
    }

    pub(crate) fn is_watching_a_pilot(&self) -> bool {
        matches!(self.play.stage, Stage::Watch(_))
    }

    pub(crate) fn is_wandering(&self) -> bool {
        self.play.host.wandering.is_some()
    }

    /// Whether a recording should show the present moment.
    pub(crate) fn is_on_camera(&self) -> bool {
        self.is_running_by_itself() && self.play.live().is_on_camera()
    }

    /// Whether a script is flying or a replay is playing. A run with no terminal lasts while this holds.
    pub(crate) fn is_running_by_itself(&self) -> bool {
        match &self.play.stage {
            Stage::Replay(replay) => replay.is_playing,
            _ => self.is_scripted(),
        }
    }

    /// The report for the flight that is on the screen.
    pub(crate) fn report(&self) -> Report {
        Report::new(self.play.stage.sim(self.play.live().sim()))
    }

    pub(crate) fn surface(&self) -> &Surface {
        &self.play.surface
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.play.surface.settings
    }

    pub(crate) fn flight(&self) -> &Flight {
        self.play.live().sim().flight()
    }
}

#[cfg(test)]
mod tests;
