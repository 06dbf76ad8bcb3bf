//! The set-ups that a script can give a camera, beyond those that a pilot has.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::fly_by::watching_ship;
use super::follow::Horizon;
use super::{Framing, Viewpoint};
use crate::flight::{Flight, SavedTarget, Target, facing};
use crate::math::smoothstep64;
use crate::sim::Simulation;

/// The view depends only on this and the simulation, so a track needs to keep nothing else. It stores these fields by their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScriptedCamera {
    set_up: Option<SetUp>,
    zoom: Option<Zoom>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CameraMove {
    /// From the seat, at the target.
    Look,
    /// Round the target.
    Circle,
    /// From one spot, at the ship.
    Still,
}

/// Times are the flight's, in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SetUp {
    Look,
    Circle { since: f64 },
    Still(SavedTarget),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Zoom {
    from: f64,
    to: f64,
    since: f64,
    seconds: f64,
}

impl ScriptedCamera {
    pub(crate) const ZOOMS: RangeInclusive<f64> = 0.5..=20.0;

    pub(crate) fn new(movement: CameraMove, flight: &Flight) -> Self {
        /// A camera stands beside the spot that the ship will pass after so many seconds, unless that is too far to see.
        const LEAD_S: f64 = 2.5;
        const MAX_LEAD_M: f64 = 250.0;
        const BESIDE_M: DVec3 = DVec3::new(12.0, 8.0, -10.0);
        let set_up = match movement {
            CameraMove::Look => SetUp::Look,
            CameraMove::Circle => SetUp::Circle { since: flight.time() },
            CameraMove::Still => {
                let lead = flight.local_velocity() * LEAD_S;
                let spot = flight.ship.position
                    + lead.clamp_length_max(MAX_LEAD_M)
                    + Horizon::of(flight).level * BESIDE_M;
                SetUp::Still(
                    Target::spot("", flight.neighbourhood(), flight.time(), spot, DQuat::IDENTITY)
                        .saved(),
                )
            }
        };
        Self { set_up: Some(set_up), zoom: None }
    }

    /// Glides from the present zoom to another.
    pub(crate) fn zoom_to(&mut self, to: f64, seconds: f64, now: f64) {
        self.zoom = Some(Zoom { from: self.zoom_at(now), to, since: now, seconds });
    }

    fn zoom_at(&self, time: f64) -> f64 {
        self.zoom.map_or(1.0, |Zoom { from, to, since, seconds }| {
            if seconds > 0.0 {
                from * (to / from).powf(smoothstep64(0.0, seconds, time - since))
            } else {
                to
            }
        })
    }

    /// The view of its set-up. There is none if that needs a target and there is no target.
    pub(super) fn view(&self, sim: &Simulation, framing: Framing) -> Option<Viewpoint> {
        const RAD_PER_S: f64 = 0.1;
        /// The circle begins this far to one side of the ship.
        const CLEAR_M: f64 = 30.0;
        /// A ship that is nearer than this is at its target. It is also the least radius of a circle.
        const NEAREST_M: f64 = 40.0;
        let flight = sim.flight();
        let view = match self.set_up.as_ref()? {
            SetUp::Still(spot) => {
                let spot = Target::restore(flight.neighbourhood().universe(), spot.clone());
                let offset =
                    spot.exists().then(|| spot.pose(flight).position - flight.ship.position)?;
                let view = watching_ship(offset, Horizon::of(flight).up(), flight);
                Viewpoint { zoom: view.zoom * framing.lens(), ..view }
            }
            SetUp::Look => {
                let (way, up) = subject(sim)?;
                Viewpoint::outside(
                    DVec3::ZERO,
                    if way.length() > NEAREST_M {
                        facing(way.normalize(), up)
                    } else {
                        flight.ship.attitude
                    },
                )
            }
            SetUp::Circle { since } => {
                let (way, up) = subject(sim)?;
                let outward = if way.length() > NEAREST_M {
                    -way
                } else {
                    flight.ship.attitude * DVec3::Z * NEAREST_M
                };
                let seconds = if framing.is_motion_reduced { 0.0 } else { flight.time() - since };
                let outward =
                    DQuat::from_axis_angle(up, CLEAR_M / outward.length() + RAD_PER_S * seconds)
                        * outward;
                Viewpoint::outside(way + outward, facing(-outward.normalize(), up))
            }
        };
        Some(view)
    }

    pub(super) fn zoomed(&self, view: Viewpoint, time: f64) -> Viewpoint {
        Viewpoint {
            zoom: view.zoom * self.zoom_at(time),
            has_cockpit: view.has_cockpit && self.zoom.is_none(),
            ..view
        }
    }

    pub(crate) fn is_plausible(&self) -> bool {
        let is_time = |time: f64| (0.0..1e18).contains(&time);
        let is_set_up = match &self.set_up {
            Some(SetUp::Circle { since }) => is_time(*since),
            Some(SetUp::Still(spot)) => spot.is_plausible(),
            Some(SetUp::Look) | None => true,
        };
        let is_zoom = |Zoom { from, to, since, seconds }| {
            [from, to].iter().all(|zoom| (0.1..100.0).contains(zoom))
                && is_time(since)
                && is_time(seconds)
        };
        is_set_up && self.zoom.is_none_or(is_zoom)
    }
}

/// Metres from the ship to what its target stands for, and which way is up there. A spot stands for the landmark that it is the
/// vantage point of, or for the body that it hangs in space before.
fn subject(sim: &Simulation) -> Option<(DVec3, DVec3)> {
    let (flight, target) = (sim.flight(), sim.target()?);
    let is_in_space = !target.is_grounded() && target.as_station().is_none();
    let (world, landmark) = (target.body_state(flight), target.landmark_centre(flight));
    let centre = landmark
        .or(world.filter(|_| is_in_space).map(|world| world.position))
        .unwrap_or(target.pose(flight).position);
    let up = match world {
        Some(world) if target.is_grounded() => (centre - world.position).normalize_or(DVec3::Y),
        _ => flight.ship.attitude * DVec3::Y,
    };
    Some((centre - flight.ship.position, up))
}
