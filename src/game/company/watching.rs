//! Watching another pilot through a camera, while one's own flight waits.

use super::Game;
use crate::cameras::{CameraKind, CameraRig};
use crate::game::held_keys::Axis;
use crate::multiplayer::{Pilot, PilotId};
use crate::settings::Action;
use crate::sim::{Helm, Simulation};
use crate::term::{Key, KeyEventType};
use crate::universe::Neighbourhood;

pub(in crate::game) struct Watch {
    pub(super) pilot: PilotId,
    /// Their flight, by their own clock.
    pub(in crate::game) sim: Simulation,
    pub(in crate::game) camera: CameraRig,
}

impl Game {
    pub(crate) fn watch(&mut self, id: PilotId) {
        let Some(pilot) = self.pilot_in_reach(id) else {
            return self.notify("That pilot is no longer here");
        };
        let sim = simulation_of(pilot, self.server_time(), self.flight().neighbourhood());
        let kind = self.mode.watch.as_ref().map_or(CameraKind::Chase, |watch| watch.camera.kind());
        self.mode.watch = Some(Watch { pilot: id, camera: CameraRig::new(kind, &sim), sim });
        self.manual_input.release_all();
    }

    pub(in crate::game) fn watched_call_sign(&self) -> Option<&str> {
        Some(&self.pilot_in_reach(self.mode.watch.as_ref()?.pilot)?.badge.call_sign)
    }

    /// Call this in each real tick.
    pub(in crate::game) fn advance_watch(&mut self) {
        let Some(mut watch) = self.mode.watch.take() else { return };
        let Some(pilot) = self.pilot_in_reach(watch.pilot) else {
            self.post_notice("The pilot you were watching has gone.".into());
            return self.stop_watching();
        };
        watch.sim = simulation_of(pilot, self.server_time(), watch.sim.flight().neighbourhood());
        watch.camera.advance(&watch.sim);
        self.mode.watch = Some(watch);
    }

    /// A ship that needs its pilot then waits for a key.
    pub(super) fn stop_watching(&mut self) {
        self.mode.watch = None;
        self.mode.is_paused |= !self.flight().is_guarded();
    }

    pub(in crate::game) fn on_watch_key(
        &mut self,
        key: Key,
        action: Action,
        event_type: KeyEventType,
    ) {
        use Action::{Camera, Chat, Color, Glyphs, Help, Hud, Resolution, Share, ZoomIn, ZoomOut};
        match (Axis::of(action), action) {
            (Some((axis, sign)), _) if axis.is_turn() => {
                self.manual_input.on_key(Some(key), axis, sign, event_type, 0.0)
            }
            _ if event_type != KeyEventType::Press => {}
            (_, Action::Menu) if self.mode.dialog.is_some() => self.mode.dialog = None,
            (_, Action::Menu) => self.stop_watching(),
            (_, Action::NextTarget) => self.watch_next(),
            (_, Action::Confirm) => {
                self.open_pilot_page(self.mode.watch.as_ref().map(|watch| watch.pilot))
            }
            (
                _,
                Camera | Chat | Color | Glyphs | Help | Hud | Resolution | Share | ZoomIn | ZoomOut,
            ) => self.perform(action),
            _ => {}
        }
    }

    fn watch_next(&mut self) {
        let present = self.mode.watch.as_ref().map(|watch| watch.pilot);
        let pilots = self
            .company
            .iter()
            .flat_map(|company| company.listed())
            .filter(|pilot| self.shares_universe_with(pilot));
        let next = pilots.map(|pilot| pilot.badge.id).min_by_key(|&id| (Some(id) <= present, id));
        next.into_iter().for_each(|id| self.watch(id));
    }
}

fn simulation_of(pilot: &Pilot, server_time: f64, neighbourhood: &Neighbourhood) -> Simulation {
    let (ship, mut helm) = (&pilot.presence.ship, Helm::with_target(None));
    (helm.throttle, helm.warp) = (ship.throttle, ship.warp.max(1));
    Simulation::with_helm(helm, ship.flight_at(server_time, neighbourhood))
}
