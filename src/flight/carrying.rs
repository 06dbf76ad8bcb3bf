//! The two ways in which flying with others moves a ship without forces: a change of clock, and formation flight.

use glam::DVec3;

use super::cruise_drive::CruiseDrive;
use super::time_to_danger::min_hover_distance;
use super::{Assist, Flight, Motion, Propulsion, ReferenceFrame, Status, collision};

impl Flight {
    /// Moves the flight to another time. The ship keeps its place and its motion relative to what it is near.
    pub(crate) fn set_clock(&mut self, ticks: u64) {
        let (frame, spin) = (ReferenceFrame::shared(self), self.ship.spin);
        let relative = Motion::of(self, frame);
        let shifted = |tick: u64| ticks.saturating_sub(self.ticks.saturating_sub(tick));
        (self.grounded_at, self.wrecked_at) = (
            self.grounded_at.filter(|&tick| self.ticks - tick < ticks).map(shifted),
            self.wrecked_at.map(shifted),
        );
        (self.ticks, self.burn) = (ticks, None);
        let motion =
            Motion { spin, ..relative.placed_at(&frame.axes(&self.neighbourhood, self.time())) };
        self.ship = motion.ship();
        self.cruise = CruiseDrive::new(self.is_cruising(), motion.cruise_velocity());
        self.rebase();
    }

    /// Takes the place of so many ticks: puts the ship where it is told, but above the ground. Nothing can wreck it.
    pub(crate) fn carry(&mut self, motion: &Motion, propulsion: &Propulsion, ticks: u32) {
        self.ticks += u64::from(ticks);
        (self.ship, self.status, self.assist) = (motion.ship(), Status::Flying, Assist::On);
        self.cruise = CruiseDrive::new(propulsion.is_cruising, propulsion.cruise_velocity);
        self.thrust_fraction = propulsion.thrust_fraction;
        (self.skimming, self.throttle_cut, self.grounded_at, self.burn) =
            (false, false, None, None);
        collision::lift_above_ground(
            &mut self.ship,
            &self.neighbourhood,
            super::seconds(self.ticks),
        );
        self.rebase();
    }

    /// Ends a carried flight. The ship drops out of cruise, and unless it `keeps_velocity` it comes to rest.
    pub(crate) fn set_down(&mut self, keeps_velocity: bool) {
        self.cruise = CruiseDrive::default();
        self.ship.spin = DVec3::ZERO;
        if !keeps_velocity {
            self.ship.velocity = self.surroundings().rest_velocity;
        }
        self.relocate(self.ship);
    }

    /// Whether a ship at rest at this point would be safe from a star's pull and a gas giant's depths.
    pub(crate) fn could_hover_at(&self, point: DVec3) -> bool {
        self.neighbourhood.nearest(point, self.time()).is_none_or(|state| {
            state.body.is_solid() || state.position.distance(point) > min_hover_distance(state.body)
        })
    }
}
