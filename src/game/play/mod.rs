//! What lasts for the whole game. Features see it only through a [`Context`], and ask for the rest as [`Effect`]s.

pub(super) mod arrival;
mod context;
pub(super) mod flying;
mod home;
mod live_flight;
mod other_pilots;
mod real_clock;
mod store_replies;

use time::Date;

use super::GameOutput;
use super::dialogs::Cover;
use super::features::sightseeing::Sights;
use super::notices::Notices;
use super::stages::Stage;
use crate::display::Surface;
use crate::flight::MAX_WARP;
use crate::logbook::Logbook;
use crate::settings::{Action, HudMode, KeyBindings};
use crate::sim::SimCommand;
use crate::track::Recorder;
pub(crate) use context::{Context, Effect};
pub(crate) use home::{FlightChange, Home};
pub(crate) use live_flight::{Activity, FlownBy, Following, LiveFlight, Pause};
pub(crate) use other_pilots::OtherPilots;
use real_clock::RealClock;

pub(super) struct Play {
    live: LiveFlight,
    home: Home,
    pub(super) stage: Stage,
    /// A game that starts from a script or a track has none.
    pub(super) logbook: Option<Logbook>,
    /// Only a game on a server has these.
    pub(super) others: Option<OtherPilots>,
    /// It is `None` only where nobody could open a replay or ask for the track.
    pub(super) recorder: Option<Recorder>,
    pub(super) notices: Notices,
    sights: Sights,
    pub(super) clock: RealClock,
    pub(super) surface: Surface,
    pub(super) bindings: KeyBindings,
    pub(super) host: HostState,
    /// The action of the latest key, because some keys do more when they are pressed twice.
    pub(super) previous_key: Option<Action>,
    pub(super) outputs: Vec<GameOutput>,
    pub(super) effects: Vec<Effect>,
}

/// What the host has told the game about its circumstances.
pub(crate) struct HostState {
    pub(crate) is_recording: bool,
    /// By UTC.
    pub(crate) today: Option<Date>,
    /// On a server, the command that connects to it, to which a share code can be added.
    pub(crate) ssh_command: Option<String>,
    max_warp: u32,
    /// The clip that is being saved.
    pub(crate) export: Option<Export>,
    pub(crate) do_clips_have_instruments: bool,
    /// What the player was told when the store stopped writing, until it writes again.
    pub(crate) store_warning: Option<String>,
    pub(crate) wandering: Option<Wandering>,
    /// Whether the host has stopped the game, for want of processor time.
    pub(crate) is_asleep: bool,
}

/// How a game is shown for as long as it wanders by itself.
#[derive(Clone, Copy)]
pub(crate) struct Wandering {
    pub(crate) frame_time: std::time::Duration,
    /// The instruments that a player gets along with the ship.
    pub(crate) players_hud: crate::settings::HudMode,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Export {
    pub(crate) percent: u8,
    /// Whether the player has been told that quitting would cancel it.
    pub(crate) has_warned: bool,
}

impl Play {
    pub(super) fn new(live: LiveFlight, home: Home, surface: Surface) -> Self {
        let notices = Notices::default();
        Self {
            recorder: Some(Recorder::new(&flying::observe(&live, &notices))),
            live,
            home,
            stage: Stage::Flight,
            logbook: None,
            others: None,
            notices,
            sights: Sights::default(),
            clock: RealClock::default(),
            surface,
            bindings: KeyBindings::default(),
            host: HostState {
                is_recording: false,
                today: None,
                ssh_command: None,
                max_warp: MAX_WARP,
                export: None,
                do_clips_have_instruments: surface.settings.hud != HudMode::Off,
                store_warning: None,
                wandering: None,
                is_asleep: false,
            },
            previous_key: None,
            outputs: Vec::new(),
            effects: Vec::new(),
        }
    }

    pub(super) fn context(&mut self, cover: Cover) -> Context<'_> {
        Context {
            live: &mut self.live,
            stage: &mut self.stage,
            logbook: self.logbook.as_mut(),
            others: self.others.as_mut(),
            notices: &mut self.notices,
            sights: &mut self.sights,
            home: &self.home,
            surface: &self.surface,
            bindings: &self.bindings,
            host: &self.host,
            cover,
            tick: self.clock.ticks(),
            previous_key: self.previous_key,
            recorder: self.recorder.as_mut(),
            effects: &mut self.effects,
        }
    }

    pub(super) fn inherit_from(&mut self, old: Self) {
        (self.surface, self.bindings) = (old.surface, old.bindings);
        self.host = HostState { store_warning: None, ..old.host };
        self.set_max_warp(self.host.max_warp);
    }

    pub(super) fn live(&self) -> &LiveFlight {
        &self.live
    }

    pub(super) fn set_max_warp(&mut self, warp: u32) {
        self.host.max_warp = warp;
        self.live.sim.apply(SimCommand::SetMaxWarp(warp));
    }
}

impl HostState {
    /// A server has nowhere to put a player's files.
    pub(crate) fn can_export(&self) -> bool {
        self.ssh_command.is_none()
    }
}
