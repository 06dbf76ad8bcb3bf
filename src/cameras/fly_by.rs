//! The fly-by camera, which watches the ship come and go in one shot.

use glam::{DQuat, DVec3};

use super::Viewpoint;
use super::director::SHOT_SECONDS;
use super::follow::Horizon;
use crate::flight::{Flight, ReferenceFrame, Target, facing};
use crate::sim::Simulation;

/// A camera can stand still only for a ship that seems to move at a speed in this range, in m/s.
const STANDING_SPEEDS: std::ops::Range<f64> = 6.0..90.0;
/// A camera that travels with the ship falls back through this distance during the shot.
const TRAVEL_M: f64 = 70.0;
/// How far the camera stands beside and above the ship's course.
const SIDE_M: f64 = 13.0;
const HEIGHT_M: f64 = 7.0;

#[derive(Clone)]
pub(super) struct FlyBy {
    placement: Placement,
    /// In the sector's axes.
    up: DVec3,
}

#[derive(Clone)]
enum Placement {
    /// The camera stands on this spot, which moves with the ground or the belt.
    Standing(Target),
    /// The camera passes the ship at this offset, which moves along the ship's `course`.
    Travelling { closest: DVec3, course: DVec3 },
}

impl FlyBy {
    /// Places the camera for a shot that starts now.
    pub(super) fn plan(sim: &Simulation, is_on_the_right: bool) -> Self {
        /// The camera rises by this much for each radian of the horizon's dip, to keep a world behind the ship.
        const HEIGHT_PER_DIP_M: f64 = 22.0;
        let (flight, horizon) = (sim.flight(), Horizon::of(sim.flight()));
        let (ship, up) = (&flight.ship, horizon.up());
        let velocity = flight.local_velocity() * f64::from(sim.helm().warp);
        let speed = velocity.length();
        let course = if speed > STANDING_SPEEDS.start { velocity / speed } else { ship.nose() };
        // A camera that waited below a falling ship would see only sky, so over a world it passes level.
        let course = (course - up * course.dot(up) * f64::from(horizon.dip > 0.0))
            .normalize_or(horizon.level * DVec3::NEG_Z);
        let right = course.cross(up).normalize_or(horizon.level * DVec3::X);
        let closest = right * if is_on_the_right { SIDE_M } else { -SIDE_M }
            + up * (HEIGHT_M + HEIGHT_PER_DIP_M * horizon.dip);
        let (neighbourhood, time) = (flight.neighbourhood(), flight.time());
        let can_stand = STANDING_SPEEDS.contains(&speed)
            && ReferenceFrame::around(neighbourhood, ship.position, time).is_near_surfaces();
        let placement = if can_stand {
            let travel = velocity * SHOT_SECONDS;
            let spot = ship.position + travel / 2.0 + closest;
            let rise =
                [ship.position, ship.position + travel].map(|end| rise_to_see(flight, spot, end));
            let spot = spot + up * rise[0].max(rise[1]);
            Placement::Standing(Target::spot("", neighbourhood, time, spot, DQuat::IDENTITY))
        } else {
            Placement::Travelling { closest, course }
        };
        Self { placement, up }
    }

    /// `progress` goes from 0 to 1 during the shot.
    pub(super) fn view(&self, flight: &Flight, progress: f64) -> Viewpoint {
        let offset = match &self.placement {
            Placement::Standing(spot) => spot.pose(flight).position - flight.ship.position,
            Placement::Travelling { closest, course } => {
                closest + course * TRAVEL_M * (0.5 - progress)
            }
        };
        watching_ship(offset, self.up, flight)
    }
}

/// The view of a ship from an offset.
pub(super) fn watching_ship(offset: DVec3, up: DVec3, flight: &Flight) -> Viewpoint {
    /// A ship that outruns its camera drags it along at this distance.
    const MAX_DISTANCE_M: f64 = 400.0;
    /// Further away than this, the camera zooms in to keep the ship's size.
    const UNZOOMED_DISTANCE_M: f64 = 19.0;
    const MAX_ZOOM: f64 = 7.0;
    let offset = offset.clamp_length_max(MAX_DISTANCE_M);
    let zoom = (offset.length() / UNZOOMED_DISTANCE_M).hypot(1.0).min(MAX_ZOOM);
    let attitude = facing((-offset).normalize_or(flight.ship.nose()), up);
    Viewpoint { zoom, ..Viewpoint::outside(offset, attitude) }
}

/// How far a camera at `spot` must rise to see `point` over the ground between them.
fn rise_to_see(flight: &Flight, spot: DVec3, point: DVec3) -> f64 {
    const STEPS: u32 = 12;
    /// The last steps are left out, because a ship will itself climb over what is that near to it.
    const CHECKED_STEPS: u32 = 8;
    const CLEARANCE_M: f64 = 6.0;
    let Some(world) = flight.surroundings().reference else { return 0.0 };
    let rise_at = |step| {
        let along = f64::from(step) / f64::from(STEPS);
        (CLEARANCE_M - world.altitude_of(spot.lerp(point, along), flight.time())) / (1.0 - along)
    };
    (0..CHECKED_STEPS).map(rise_at).fold(0.0, f64::max)
}
