//! The other ships that were near, as a track keeps them.

use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4, I8Vec3, IVec3};
use serde::{Deserialize, Serialize};

use super::is_plain;
use super::motion::stored_attitude;
use crate::flight::{Assist, Condition, Flight, Propulsion, ReferenceFrame, Ship, TICK};

/// The company is sampled so often, and moves in a straight line past the ship in between.
pub(super) const TICKS_BETWEEN_SAMPLES: u8 = 12;
const OFFSET_STEP_M: f64 = 1.0 / 256.0;
const STEPS_IN_FULL_THRUST: f64 = 20.0;

/// Another ship, at the same moment as a flight.
pub(crate) struct NearShip {
    pub(crate) id: u64,
    pub(crate) call_sign: String,
    /// In sRGB.
    pub(crate) color: u32,
    /// In the coordinates of the first flight. Its own may have moved its origin to the next sector.
    pub(crate) position: DVec3,
    pub(crate) flight: Flight,
}

/// Tracks store these fields by their order, and those of [`Companion`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Company {
    /// Offsets and attitudes are in its axes, so they do not change while the ships stand on a turning world.
    frame: ReferenceFrame,
    /// The recorder copies them in every tick.
    ships: Arc<[Companion]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Companion {
    id: u64,
    call_sign: String,
    color: u32,
    /// From the ship whose track this is.
    offset: IVec3,
    attitude: [i16; 4],
    thrust: I8Vec3,
    condition: Condition,
    is_cruising: bool,
    wrecked_at: Option<u64>,
}

impl Company {
    /// Returns `None` if there are no ships.
    pub(crate) fn of(flight: &Flight, ships: Vec<NearShip>) -> Option<Self> {
        if ships.is_empty() {
            return None;
        }
        let frame = ReferenceFrame::shared(flight);
        let to_frame = frame.axes(flight.neighbourhood(), flight.time()).rotation.inverse();
        let companion = |NearShip { id, call_sign, color, position, flight: theirs }| Companion {
            id,
            call_sign,
            color,
            offset: (to_frame * (position - flight.ship.position) / OFFSET_STEP_M)
                .round()
                .as_ivec3(),
            attitude: stored_attitude(to_frame * theirs.ship.attitude),
            thrust: (theirs.thrust_fraction() * STEPS_IN_FULL_THRUST).round().as_i8vec3(),
            condition: theirs.condition(),
            is_cruising: theirs.is_cruising(),
            wrecked_at: theirs.wrecked_at(),
        };
        Some(Self { frame, ships: ships.into_iter().map(companion).collect() })
    }

    /// The ships around a flight, a share of the way from this sample to the next.
    pub(super) fn around(&self, flight: &Flight, next: &Self, share: f64) -> Vec<NearShip> {
        let [rotation, next_rotation] = [self, next]
            .map(|company| company.frame.axes(flight.neighbourhood(), flight.time()).rotation);
        let near_ship = |companion: &Companion| {
            let (from, from_attitude) = companion.pose(rotation);
            let later = next.ships.iter().find(|later| later.id == companion.id);
            let (to, to_attitude) =
                later.map_or((from, from_attitude), |later| later.pose(next_rotation));
            let position = flight.ship.position + from.lerp(to, share);
            let drift = (to - from) / (f64::from(TICKS_BETWEEN_SAMPLES) * TICK);
            let ship = Ship::new(
                position,
                flight.ship.velocity + drift,
                from_attitude.slerp(to_attitude, share).normalize(),
            );
            let propulsion = Propulsion {
                assist: Assist::On,
                is_cruising: companion.is_cruising,
                cruise_velocity: flight.velocity() - flight.ship.velocity,
                thrust_fraction: (companion.thrust.as_dvec3() / STEPS_IN_FULL_THRUST)
                    .clamp(DVec3::NEG_ONE, DVec3::ONE),
            };
            let theirs = Flight::recorded(
                flight.neighbourhood().clone(),
                ship,
                flight.ticks(),
                companion.condition,
                propulsion,
            );
            NearShip {
                id: companion.id,
                call_sign: companion.call_sign.clone(),
                color: companion.color,
                position,
                flight: theirs.with_wreck_time(companion.wrecked_at),
            }
        };
        self.ships.iter().map(near_ship).collect()
    }

    pub(super) fn call_signs_mut(&mut self) -> Vec<&mut String> {
        Arc::make_mut(&mut self.ships).iter_mut().map(|ship| &mut ship.call_sign).collect()
    }

    /// Whether a recorder could have written this. A track may come from anyone.
    pub(super) fn is_plausible(&self) -> bool {
        const MAX_SHIPS: usize = 16;
        self.ships.len() <= MAX_SHIPS
            && self.ships.iter().all(|ship| is_plain(&ship.call_sign) && ship.attitude != [0; 4])
    }
}

impl Companion {
    /// Its offset and its attitude in the sector's axes, given the rotation of its frame.
    fn pose(&self, rotation: DQuat) -> (DVec3, DQuat) {
        let attitude =
            DQuat::from_vec4(DVec4::from_array(self.attitude.map(f64::from)).normalize());
        (rotation * (self.offset.as_dvec3() * OFFSET_STEP_M), rotation * attitude)
    }
}
