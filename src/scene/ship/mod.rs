//! How ships look: their hulls and exhaust from outside, and the cockpit and entry glow from
//! inside.

mod cockpit;
mod entry_glow;
mod exhaust;
mod hull;
mod wreck;

use glam::{DVec3, Quat, Vec3A};

use super::View;
use crate::flight::{Flight, HULL_RADIUS, Status};
use crate::raster::Rgb;
pub(super) use cockpit::Cockpit;
pub(super) use entry_glow::draw_entry_glow;
pub(super) use exhaust::draw_exhaust;
pub(super) use hull::Hull;
pub(super) use wreck::Wreck;

/// All that the scene needs to know of a ship. The ship's own axes have the nose along -Z, the roof
/// along +Y and the right wing along +X.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShipPose {
    /// Metres from the corner of the sector that the view is in.
    pub(crate) position: DVec3,
    /// Turns the ship's axes into the sector's.
    pub(super) attitude: Quat,
    /// The share of each thruster that is firing, in the ship's axes.
    thrust: Vec3A,
    is_cruising: bool,
    pub(super) is_landed: bool,
    /// In m/s, relative to its surroundings.
    pub(super) ground_velocity: Vec3A,
    pub(super) is_in_sport_flight: bool,
    pub(super) wreck: Option<Wreck>,
    pub(crate) livery: Livery,
}

/// How a ship is painted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Livery {
    #[default]
    Standard,
    /// That of a pilot on a server, with wings of this colour and navigation lights.
    Pilot(Rgb),
    /// A run from the past. It glows all over, and throws up no dust.
    Ghost,
}

impl ShipPose {
    /// The ship of a flight, for a view in the same sector.
    pub(crate) fn of(flight: &Flight) -> Self {
        Self {
            position: flight.ship.position,
            attitude: flight.ship.attitude.as_quat(),
            thrust: flight.thrust_fraction().as_vec3a(),
            is_cruising: flight.is_cruising(),
            is_in_sport_flight: flight.is_in_sport_flight(),
            wreck: Wreck::of(flight),
            livery: Livery::Standard,
            is_landed: flight.status() != Status::Flying,
            ground_velocity: flight.local_velocity().as_vec3a(),
        }
    }

    pub(crate) fn painted(self, livery: Livery) -> Self {
        Self { livery, ..self }
    }

    pub(super) fn contains_eye(&self, view: &View) -> bool {
        self.position.distance(view.eye) < HULL_RADIUS
    }

    /// Whether the eye is outside the hull, and near enough for it to show.
    pub(super) fn is_hull_visible(&self, view: &View) -> bool {
        const MIN_PIXELS: f32 = 0.05;
        /// A nearer ghost would hide the course.
        const MIN_GHOST_DISTANCE_M: f64 = 16.0;
        !self.contains_eye(view)
            && (self.livery != Livery::Ghost
                || self.position.distance(view.eye) > MIN_GHOST_DISTANCE_M)
            && view.spans_more_than(MIN_PIXELS, HULL_RADIUS as f32, self.position)
    }
}
