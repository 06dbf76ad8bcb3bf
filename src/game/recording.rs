//! Keeps the flight recorder in step with the game.

use super::Game;
use super::company::Company;
use crate::track::{Observation, Recorder};

impl Game {
    pub(super) fn start_recorder(&mut self) {
        self.recorder = Some(Recorder::new(&self.observation()));
    }

    /// A run with no terminal and no track to write goes faster without the recorder.
    pub(crate) fn stop_recorder(&mut self) {
        self.recorder = None;
    }

    /// Makes the track reach the present, so that the next outputs have all of it.
    pub(crate) fn flush_track(&mut self) {
        self.recorder.iter_mut().for_each(Recorder::flush);
    }

    /// The flight so far as a track file, unless it has not begun.
    pub(crate) fn track_file(&mut self) -> Option<Vec<u8>> {
        self.flush_track();
        self.recorder
            .as_ref()
            .map(Recorder::track)
            .filter(|track| track.end() > 0)
            .map(|track| track.to_file())
    }

    /// Call this after each real tick in which the flight ran.
    pub(super) fn record_tick(&mut self) {
        self.tell_recorder(Recorder::record);
    }

    /// Call this when the ship has been put somewhere else, so that nothing is interpolated across the gap.
    pub(super) fn on_ship_jumped(&mut self) {
        self.set_camera(self.camera.kind());
        self.tell_recorder(Recorder::cut_to);
        self.company.iter_mut().for_each(Company::on_ship_jumped);
    }

    pub(super) fn tell_recorder(&mut self, tell: fn(&mut Recorder, &Observation)) {
        if let Some(mut recorder) = self.recorder.take() {
            tell(&mut recorder, &self.observation());
            self.recorder = Some(recorder);
        }
    }

    fn observation(&self) -> Observation<'_> {
        Observation {
            sim: &self.sim,
            camera: self.camera.kind(),
            caption: self.script_caption(),
            chime_count: self.messages.chime_count,
        }
    }

    /// The caption, unless it announces a discovery. Only a game with a logbook announces those, and it has no script.
    pub(super) fn script_caption(&self) -> Option<&str> {
        self.messages.caption().filter(|_| self.logbook.is_none())
    }
}
