//! One player's game. It is given input, time and a window size, and returns a screen of cells.
//!
//! The game reads no clock, file or environment. Hosts differ only in where those things come from.
//! Its work has three phases, each in its own file: [`input`], [`tick`] and [`frame`].

mod action_list;
mod actions;
mod coaching;
mod company;
mod compose;
mod frame;
mod held_keys;
mod hints;
mod input;
mod instruments;
mod key_editor;
mod logbook_browser;
mod manual_input;
mod map_input;
mod menu;
mod messages;
mod mode;
mod output_limits;
mod photo;
mod picture;
mod racing;
mod real_clock;
mod recording;
mod replay;
mod rewind;
mod signals;
mod text_cells;
mod tick;
mod tutorial;
mod viewport;
mod visits;
mod window_size;

use std::sync::Arc;

use glam::UVec2;
use time::Date;

use crate::cameras::{CameraKind, CameraRig};
use crate::flight::Flight;
use crate::logbook::{Admission, DiscoveryDetector, Logbook, PilotData, StoreReply, StoreRequest};
use crate::places::{Place, PlaceError};
use crate::script::{Report, Script, ScriptError, ScriptRunner};
use crate::settings::{Action, HudMode, KeyBindings, Setting, Settings};
use crate::sim::{SavedFlight, SimCommand, Simulation};
use crate::sound::Soundscape;
use crate::track::{Chunk, Recorder};
use crate::universe::Universe;
use company::Company;
use compose::Compositor;
use manual_input::ManualInput;
use map_input::BurnAdjustment;
use messages::Messages;
use mode::{Dialog, Mode};
use output_limits::OutputLimits;
pub(crate) use photo::Photo;
use picture::Picture;
use racing::RaceMeeting;
use real_clock::RealClock;
pub(crate) use replay::{Clip, ExportFormat};
use rewind::History;
use signals::Search;
use tutorial::Tutorial;
use visits::OwnFlight;
pub(crate) use window_size::Window;

pub(crate) struct Game {
    sim: Simulation,
    /// The script that is flying the ship, until it ends or the player takes over.
    script: Option<ScriptRunner>,
    discoveries: DiscoveryDetector,
    /// A game that starts from a script has no logbook.
    logbook: Option<Logbook>,
    own_flight: Option<OwnFlight>,
    meeting: Option<RaceMeeting>,
    search: Search,
    /// The other pilots, on a server.
    company: Option<Company>,
    /// It is `None` only where nobody could open a replay or ask for the track.
    recorder: Option<Recorder>,
    clock: RealClock,

    settings: Settings,
    bindings: KeyBindings,
    mode: Mode,
    history: History,
    /// The lesson that the pilot is taking.
    tutorial: Option<Tutorial>,
    manual_input: ManualInput,
    burn_adjustment: BurnAdjustment,
    /// The action of the latest key, because pointing at a target twice offers another one.
    last_action: Option<Action>,
    camera: CameraRig,
    /// Whether the player or a flag chose the camera, so that a script's `camera` lines are ignored.
    is_camera_fixed: bool,
    /// Whether a clip that is saved from the replay shows the instruments.
    exports_instruments: bool,
    messages: Messages,

    host: HostState,
    outputs: Vec<GameOutput>,
    picture: Picture,
    compositor: Compositor,
}

/// What the host has told the game about its circumstances.
struct HostState {
    window: Window,
    output: OutputLimits,

    is_recording: bool,
    /// By UTC.
    today: Option<Date>,
    /// On a server, the command that connects to it, to which a share code can be added.
    ssh_command: Option<String>,
    /// How far the export of a clip has got, while one is running.
    export_percent: Option<u8>,
    /// Whether the player has been told that quitting would cancel that export.
    has_warned_of_export: bool,
}

impl HostState {
    /// A server has nowhere to put a player's files.
    fn can_export(&self) -> bool {
        self.ssh_command.is_none()
    }
}

/// Who is playing, and from where.
pub(crate) struct StartOptions {
    pub(crate) seed: u64,
    /// Where to start, if not where the pilot left off.
    pub(crate) at: Option<Place>,
    pub(crate) pilot: PilotData,
    /// Whether other pilots fly in the same universe.
    pub(crate) is_shared: bool,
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
}

/// Something that the game has produced for its host to print, store or record.
pub(crate) enum GameOutput {
    Report(Box<Report>),
    Caption(String),
    ScriptFailed(ScriptError),
    Store(StoreRequest),
    SettingChanged(Setting),
    KeysChanged,
    /// The next part of the flight's track.
    Track(Chunk),
}

impl Game {
    /// A game with no logbook.
    pub(crate) fn new(flight: Flight, settings: Settings, window: Window) -> Self {
        Self::with_simulation(Simulation::new(flight), settings, window)
    }

    fn with_simulation(sim: Simulation, settings: Settings, window: Window) -> Self {
        let mut game = Self {
            camera: CameraRig::new(CameraKind::Cockpit, &sim),
            sim,
            own_flight: None,
            meeting: None,
            search: Search::default(),
            company: None,
            recorder: None,
            script: None,
            discoveries: DiscoveryDetector::default(),
            logbook: None,
            clock: RealClock::default(),
            settings,
            bindings: KeyBindings::default(),
            mode: Mode::default(),
            manual_input: ManualInput::default(),
            history: History::default(),
            tutorial: None,
            burn_adjustment: BurnAdjustment::default(),
            last_action: None,
            is_camera_fixed: false,
            exports_instruments: settings.hud != HudMode::Off,
            messages: Messages::default(),
            host: HostState {
                window,
                output: OutputLimits::default(),

                is_recording: false,
                today: None,
                ssh_command: None,
                export_percent: None,
                has_warned_of_export: false,
            },
            outputs: Vec::new(),
            picture: Picture::default(),
            compositor: Compositor::default(),
        };
        game.start_recorder();
        game
    }

    /// A pilot's game. If the pilot has a saved flight and starts somewhere else, the game is a
    /// visit, and the saved flight is kept.
    pub(crate) fn resume(
        options: StartOptions,
        settings: Settings,
        window: Window,
    ) -> Result<Self, PlaceError> {
        let StartOptions { seed, at, pilot, is_shared } = options;
        let mut game = match pilot.save.as_ref().filter(|_| at.is_none()) {
            Some(save) => {
                let sim = save.restore(Arc::new(Universe::new(seed)));
                let mut game = Self::with_simulation(sim, settings, window);
                game.set_camera(if save.is_chasing {
                    CameraKind::Chase
                } else {
                    CameraKind::Cockpit
                });
                game.notify("Welcome back");
                game
            }
            None => Self::new(at.unwrap_or_default().start(seed)?, settings, window),
        };
        let is_visiting = at.is_some() && pilot.save.is_some();
        let is_racing = game.flight().race().is_some();
        if is_visiting && !is_racing {
            game.notify("Visiting: your own flight stays saved");
        }
        if pilot.was_flight_damaged {
            game.advise("Your saved flight could not be read, and has been set aside");
        }
        if pilot.admission == Admission::AsGuest {
            game.advise("This server has no room for more pilots: you are a guest");
        }
        if matches!(at, Some(Place::Code(_))) {
            game.sim.apply(SimCommand::MarkStaged);
        }
        game.sim.rename_bodies(Arc::clone(&pilot.names));
        game.logbook = Some(Logbook::new(pilot, is_shared, is_visiting || is_racing));
        game.open_meeting();
        Ok(game)
    }

    /// A game that a script flies. It starts at this seed and place, unless the script says otherwise.
    pub(crate) fn scripted(
        script: Script,
        (seed, place): (u64, Place),
        settings: Settings,
        window: Window,
    ) -> Result<Self, ScriptError> {
        let (runner, flight) = ScriptRunner::start(script, seed, place)?;
        Ok(Self { script: Some(runner), ..Self::new(flight, settings, window) })
    }

    pub(crate) fn is_scripted(&self) -> bool {
        self.script.is_some()
    }

    /// Whether a script is flying or a replay is playing. A run with no terminal lasts while this holds.
    pub(crate) fn is_running_by_itself(&self) -> bool {
        self.mode.replay.as_ref().map_or(self.is_scripted(), |replay| replay.is_playing)
    }

    /// The report for the flight that is on the screen.
    pub(crate) fn report(&self) -> Report {
        Report::new(self.mode.shown(&self.sim))
    }

    /// Chooses the camera, in place of any that a script asks for.
    pub(crate) fn fix_camera(&mut self, kind: CameraKind) {
        self.set_camera(kind);
        self.is_camera_fixed = true;
    }

    fn set_camera(&mut self, kind: CameraKind) {
        match (&mut self.mode.replay, &mut self.mode.watch) {
            (Some(replay), _) => replay.set_camera(kind),
            (None, Some(watch)) => watch.camera = CameraRig::new(kind, &watch.sim),
            (None, None) => self.camera = CameraRig::new(kind, &self.sim),
        }
    }

    fn shown_camera(&self) -> CameraKind {
        let live = self.mode.watch.as_ref().map_or(&self.camera, |watch| &watch.camera);
        self.mode.replay.as_ref().map_or(live.kind(), |replay| replay.camera())
    }

    /// Takes everything that the game has produced since the last call.
    pub(crate) fn take_outputs(&mut self) -> Vec<GameOutput> {
        let requests = self.logbook.iter_mut().flat_map(Logbook::take_requests);
        let chunks = self.recorder.iter_mut().flat_map(Recorder::take_new_chunks);
        self.outputs
            .drain(..)
            .chain(requests.map(GameOutput::Store))
            .chain(chunks.map(GameOutput::Track))
            .collect()
    }

    pub(crate) fn on_store_reply(&mut self, reply: StoreReply) {
        let Some(logbook) = &mut self.logbook else { return };
        if let Some(Dialog::Logbook(browser)) = &mut self.mode.dialog {
            browser.on_store_reply(&reply, logbook);
        }
        match reply {
            StoreReply::Logged(entry) => logbook.on_entry_stored(*entry),
            StoreReply::Recorded(feat, score) => logbook.on_feat_stored(feat, score),
            StoreReply::GivenNames(names) => {
                self.sim.rename_bodies(names);
                self.mode.map.iter_mut().for_each(|map| map.reload_focus(self.sim.flight()));
            }
            StoreReply::SpotRenamed(entry, name) => {
                self.sim.rename_spot(entry.spot.sector(), &entry.name, &name)
            }
            StoreReply::Waiting(entry) => logbook.on_entry_waiting(*entry),
            StoreReply::SavingAgain { lost_changes } => {
                logbook.is_store_unwritable = false;
                match lost_changes {
                    0 => self.notify("Saving again: nothing was lost"),
                    lost => {
                        self.advise(&format!("Saving again. Changes that were not kept: {lost}"))
                    }
                }
            }
            StoreReply::Refused(reason) => self.notify(&reason),
            StoreReply::Unsaved(cause) => {
                logbook.is_store_unwritable = true;
                self.notify(&format!("Not saving: {cause}"));
            }
            StoreReply::Superseded => self.stop_saving(),
            StoreReply::Board(board) => {
                if let Some(meeting) = &mut self.meeting {
                    meeting.on_board(board);
                }
            }
            StoreReply::Page(_) | StoreReply::Records(_) | StoreReply::Banned => {}
        }
    }

    /// Asks for the flight to be saved, unless it is a visit or has not changed.
    pub(crate) fn save(&mut self) {
        if let Some(logbook) = &mut self.logbook {
            logbook.save_flight(SavedFlight::new(
                &self.sim,
                self.camera.kind() != CameraKind::Cockpit,
            ));
        }
    }

    /// Makes the game a visit, which leaves any saved flight as it is.
    pub(crate) fn keep_saved_flight(&mut self) {
        self.logbook.iter_mut().for_each(|logbook| logbook.is_visiting = true);
    }

    /// The same pilot is starting another game in this seed. Saves the flight for that game to
    /// resume, and then stops saving.
    pub(crate) fn hand_over(&mut self, seed: u64) {
        if self.universe().seed() == seed {
            self.save();
            self.stop_saving();
        }
    }

    fn stop_saving(&mut self) {
        if let Some(logbook) = self.logbook.as_mut().filter(|logbook| !logbook.is_visiting) {
            logbook.is_visiting = true;
            let newer = if logbook.is_shared { "connection" } else { "game" };
            self.advise(&format!("Your newer {newer} has your saved flight now"));
        }
    }

    /// Shows a message in the hint line for a few seconds.
    pub(crate) fn notify(&mut self, message: &str) {
        self.messages.set_toast(message);
    }

    /// Shows a message for longer, because it will not come again.
    pub(crate) fn advise(&mut self, message: &str) {
        self.messages.set_long_toast(message);
    }

    pub(crate) fn soundscape(&self) -> Soundscape {
        let sim = self.mode.shown(&self.sim);
        let mut sound = Soundscape::of(sim.flight(), sim.helm().throttle);
        sound.volume =
            if self.settings.mute { 0.0 } else { f32::from(self.settings.volume) / 100.0 };
        sound.chime_count = self.messages.chime_count;
        // The sound goes on under the menu, so that the player can judge the volume.
        let is_silenced =
            self.mode.is_view_stopped() && !matches!(self.mode.dialog, Some(Dialog::Menu(_)));
        if is_silenced { sound.ambient_only() } else { sound }
    }

    pub(crate) fn bindings(&self) -> &KeyBindings {
        &self.bindings
    }

    pub(crate) fn set_ssh_command(&mut self, command: String) {
        self.host.ssh_command = Some(command);
    }

    pub(crate) fn set_bindings(&mut self, bindings: KeyBindings) {
        self.bindings = bindings;
    }

    pub(crate) fn set_max_warp(&mut self, warp: u32) {
        self.sim.apply(SimCommand::SetMaxWarp(warp));
    }

    pub(crate) fn set_date(&mut self, today: Date) {
        self.host.today = Some(today);
    }

    pub(crate) fn set_recording(&mut self, is_recording: bool) {
        self.host.is_recording = is_recording;
    }

    /// `None` says that no export is running.
    pub(crate) fn set_export_percent(&mut self, percent: Option<u8>) {
        self.host.export_percent = percent;
        self.host.has_warned_of_export &= percent.is_some();
    }

    pub(crate) fn resize(&mut self, window: Window) {
        self.clock.note_activity();
        self.host.window = window;
    }

    pub(crate) fn window(&self) -> Window {
        self.host.window
    }

    /// The window's columns and rows.
    pub(crate) fn size(&self) -> UVec2 {
        self.host.window.cells()
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn flight(&self) -> &Flight {
        self.sim.flight()
    }

    fn universe(&self) -> &Arc<Universe> {
        self.flight().neighbourhood().universe()
    }
}

#[cfg(test)]
mod tests;
