//! Opens and leaves the replay, and routes keys while it is open.

use std::sync::Arc;

use glam::UVec2;
use ratatui::layout::Size;

use super::menu::ReplayItem;
use super::{Clip, ExportFormat, Replay, ReplayMenu};
use crate::cameras::{CameraKind, CameraRig};
use crate::flight::TICKS_PER_SECOND;
use crate::game::held_keys::Axis;
use crate::game::mode::Dialog;

use crate::game::{Game, HostRequest, Window};
use crate::logbook::DiscoveryDetector;
use crate::settings::{Action, HudMode, Settings};
use crate::sim::{SimCommand, VelocityHold};
use crate::term::{Key, KeyEventType, MouseAction};
use crate::text::units;
use crate::ui::Timeline;

/// The replay opens this long before the present.
const OPENING_TICKS: u64 = 10 * TICKS_PER_SECOND as u64;
/// How far a key seeks, in seconds.
const SEEK_WHILE_PLAYING: f64 = 5.0;
const SEEK_WHILE_PAUSED: f64 = 1.0;
const LONG_SEEK: f64 = 60.0;

impl Game {
    /// A game that plays a clip, and has no flight of its own. Returns `None` if the track is empty.
    pub(crate) fn replaying(clip: Clip, settings: Settings, window: Window) -> Option<Self> {
        Some(Self::with_replay(Replay::new(clip, None)?, settings, window))
    }

    fn with_replay(replay: Replay, settings: Settings, window: Window) -> Self {
        let mut game = Self::new(replay.moment.sim.flight().clone(), settings, window);
        game.mode.replay = Some(replay);
        game
    }

    /// The clip that is marked in the replay, and a game that plays it as it is to be exported.
    pub(crate) fn clip_to_export(&self, format: ExportFormat) -> Option<(Clip, Self)> {
        /// A larger GIF would be no sharper within its limit of bytes.
        const MAX_GIF_CELLS: Size = Size::new(100, 30);
        let replay = self.mode.replay.as_ref()?;
        let universe = Arc::clone(replay.moment.sim.flight().neighbourhood().universe());
        let copy = Replay { look: replay.look, ..Replay::new(replay.clip(), Some(universe))? };
        let hud = match self.settings.hud {
            _ if !self.exports_instruments => HudMode::Off,
            HudMode::Off => HudMode::Full,
            shown => shown,
        };
        let settings =
            Settings { hud, mute: false, volume: Settings::STANDARD.volume, ..self.settings };
        let game = match format {
            ExportFormat::Gif => {
                let window = Window::new(self.host.window.size, None).within(MAX_GIF_CELLS);
                Self::with_replay(copy, Settings { cell_shape: None, ..settings }, window)
            }
            _ => Self::with_replay(copy, settings, self.host.window),
        };
        Some((replay.clip(), game))
    }

    pub(in crate::game) fn open_replay(&mut self) {
        self.flush_track();
        let track =
            self.recorder.as_ref().map(|recorder| recorder.track().clone()).unwrap_or_default();
        let ticks = track.end().saturating_sub(OPENING_TICKS).max(track.start())..track.end();
        let universe = Arc::clone(self.universe());
        self.mode.replay =
            Replay::new(Clip { track, ticks, camera: None, speed: 1.0 }, Some(universe));
        self.mode.replay.iter_mut().for_each(Replay::show_last_arrival);
        self.mode.dialog = None;
        self.manual_input.release_all();
        self.notify(if self.mode.replay.is_some() { "" } else { "Nothing to replay yet" });
    }

    /// Handles a key while the replay is open and no dialog is.
    pub(in crate::game) fn on_replay_key(
        &mut self,
        key: Key,
        action: Option<Action>,
        event_type: KeyEventType,
    ) -> Option<HostRequest> {
        let (replay, is_press) = (self.mode.replay.as_mut()?, event_type == KeyEventType::Press);
        if let Some((axis, sign)) = action.and_then(Axis::of)
            && (axis == Axis::Roll || (axis.is_turn() && !replay.is_playing))
        {
            self.manual_input.on_key(Some(key), axis, sign, event_type, 0.0);
            return None;
        }
        let seek = if replay.is_playing { SEEK_WHILE_PLAYING } else { SEEK_WHILE_PAUSED };
        match (key, action) {
            _ if event_type == KeyEventType::Release => {}
            (_, Some(Action::YawLeft | Action::SlideLeft)) => replay.seek_by(-seek),
            (_, Some(Action::YawRight | Action::SlideRight)) => replay.seek_by(seek),
            (Key::PageUp, _) => replay.seek_by(-LONG_SEEK),
            (Key::PageDown, _) => replay.seek_by(LONG_SEEK),
            (Key::Home, _) => replay.seek_to_fraction(0.0),
            (Key::End, _) => replay.seek_to_fraction(1.0),
            (_, Some(action @ (Action::ZoomIn | Action::ZoomOut))) => self.perform(action),
            (_, Some(action)) if is_press => return self.perform_in_replay(action),
            _ => {}
        }
        None
    }

    /// A click on the timeline seeks, and the wheel zooms.
    pub(in crate::game) fn on_replay_mouse(&mut self, mouse_action: MouseAction, cell: UVec2) {
        match mouse_action {
            MouseAction::Click => {
                let fraction = self.layout().and_then(|layout| Timeline::fraction_at(layout, cell));
                if let Some((replay, fraction)) = self.mode.replay.as_mut().zip(fraction) {
                    replay.seek_to_fraction(fraction);
                }
            }
            MouseAction::WheelUp => self.perform(Action::ZoomIn),
            MouseAction::WheelDown => self.perform(Action::ZoomOut),
            MouseAction::Move => {}
        }
    }

    fn perform_in_replay(&mut self, action: Action) -> Option<HostRequest> {
        let replay = self.mode.replay.as_mut()?;
        match action {
            Action::Brake | Action::Pause => {
                replay.toggle_playing();
                self.manual_input.release_all();
            }
            Action::WarpUp | Action::PitchUp => replay.multiply_speed(2.0),
            Action::WarpDown | Action::PitchDown => replay.multiply_speed(0.5),
            Action::FacePrograde => return self.choose(ReplayItem::StartClip),
            Action::FaceRetrograde => return self.choose(ReplayItem::EndClip),
            Action::Menu | Action::Replay => return self.choose(ReplayItem::Leave),
            Action::Confirm => self.toggle_dialog(Dialog::Replay(ReplayMenu::default())),
            Action::Photo => return Some(HostRequest::Photo),
            Action::Record => return Some(HostRequest::Record),
            Action::Camera
            | Action::Help
            | Action::Share
            | Action::Glyphs
            | Action::Resolution
            | Action::Color
            | Action::Hud
            | Action::Mute => self.perform(action),
            _ => self.notify(&format!(
                "This is a replay: {} has Fly from here",
                self.bindings.label(&[Action::Confirm])
            )),
        }
        None
    }

    /// Handles a key while a dialog is open over the replay.
    pub(in crate::game) fn on_replay_dialog_key(
        &mut self,
        list_key: Option<Key>,
        action: Option<Action>,
    ) -> Option<HostRequest> {
        match (&mut self.mode.dialog, list_key, action) {
            (Some(Dialog::Replay(menu)), Some(key), _) => {
                let item = menu.on_key(key, &self.host)?;
                return self.choose(item);
            }
            (
                _,
                _,
                Some(Action::Menu | Action::Help | Action::Share | Action::Confirm | Action::Brake),
            ) => self.mode.dialog = None,
            _ => {}
        }
        None
    }

    fn choose(&mut self, item: ReplayItem) -> Option<HostRequest> {
        let replay = self.mode.replay.as_mut()?;
        match item {
            ReplayItem::FlyFromHere => self.fly_from_replay(),
            ReplayItem::StartClip | ReplayItem::EndClip => {
                if item == ReplayItem::StartClip {
                    replay.start_clip_here()
                } else {
                    replay.end_clip_here()
                }
                let clip = replay.timeline().clip;
                self.notify(&format!(
                    "The clip is {} long",
                    units::duration(clip.end - clip.start)
                ));
            }
            ReplayItem::Instruments => self.exports_instruments ^= true,
            ReplayItem::Export(format) => {
                self.mode.dialog = None;
                return Some(HostRequest::Export(format));
            }
            ReplayItem::CancelExport => {
                self.mode.dialog = None;
                return Some(HostRequest::CancelExport);
            }
            ReplayItem::Leave if !replay.has_live_flight => return self.request_quit(),
            ReplayItem::Leave => {
                (self.mode.replay, self.mode.dialog) = (None, None);
                self.manual_input.release_all();
            }
        }
        None
    }

    /// Saves the live flight, and goes on from the replay's moment as a visit.
    fn fly_from_replay(&mut self) {
        let Some(replay) = std::mem::take(&mut self.mode).replay else { return };
        self.begin_visit();
        let camera = replay.camera();
        self.script = None;
        self.replace_simulation(replay.moment.sim);
        self.sim.apply(SimCommand::LeaveRace);
        self.sim.apply(SimCommand::SetWarp(1));
        if replay.moment.trip.is_some() {
            // The autopilot's throttle means something else in a pilot's hands.
            let is_under_way = self.flight().is_cruising() && self.sim.helm().throttle > 0.5;
            self.sim.apply(if is_under_way {
                SimCommand::SetCruise(true)
            } else {
                SimCommand::Stop(Some(VelocityHold::Brake))
            });
        }
        self.discoveries = DiscoveryDetector::default();
        self.messages.set_caption("");
        self.camera = CameraRig::new(
            if camera.is_for_piloting() { camera } else { CameraKind::Chase },
            &self.sim,
        );
        self.on_ship_jumped();
        match self.logbook {
            Some(_) => {
                let menu = self.bindings.label(&[Action::Menu]);
                self.advise(&format!("You have the ship. Your own flight stays saved: see {menu}"));
            }
            None => self.notify("You have the ship"),
        }
    }
}
