//! The synthesiser's input: the parts of a flight's state that can be heard.

use crate::flight::{Flight, Fluid, Status};
use crate::math::smoothstep64;

/// Everything that can be heard at one moment. Levels are in `0..=1`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Soundscape {
    pub(crate) volume: f32,
    /// The number of chimes so far. The synthesiser plays one when this changes, so a chime is not
    /// missed however seldom the soundscape is read.
    pub(crate) chime_count: u32,
    pub(super) thrusters: f32,
    pub(super) engine: f32,
    pub(super) is_cruising: bool,
    /// The density of the air, relative to that of a temperate world at sea level.
    pub(super) air_density: f32,
    /// The ship's speed through the air or the sea, in m/s.
    pub(super) speed: f32,
    /// How far the ship is submerged.
    pub(super) immersion: f32,
    pub(super) contact: GroundContact,
    /// How loudly the ground and the wings roar in sport flight.
    pub(super) rush: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum GroundContact {
    #[default]
    Flying,
    Landed,
    Crashed,
}

impl Soundscape {
    /// The soundscape of a flight at this throttle setting. The volume and the number of chimes are
    /// zero, for the caller to set.
    pub(crate) fn of(flight: &Flight, throttle: f64) -> Self {
        let (burn, medium) =
            (flight.thrust_fraction(), Fluid::around(&flight.ship, &flight.surroundings()));
        Self {
            thrusters: burn.with_z(burn.z.max(0.0)).length().min(1.0) as f32,
            engine: throttle.max(-burn.z) as f32,
            is_cruising: flight.is_cruising(),
            air_density: medium.air_density as f32,
            speed: flight.velocity().distance(medium.velocity) as f32,
            immersion: medium.immersion as f32,
            rush: rush(flight, &medium) as f32,
            contact: match flight.status() {
                Status::Flying => GroundContact::Flying,
                Status::Landed(_) | Status::Docked(_) => GroundContact::Landed,
                Status::Crashed(..) => GroundContact::Crashed,
            },
            ..Self::default()
        }
    }

    /// The same soundscape while time is stopped: only the ambient sounds remain.
    pub(crate) fn ambient_only(self) -> Self {
        Self { thrusters: 0.0, engine: 0.0, speed: 0.0, rush: 0.0, ..self }
    }
}

/// It grows with speed, and more so close to the ground or in a hard turn.
fn rush(flight: &Flight, medium: &Fluid) -> f64 {
    let Some(world) = flight.nearest().filter(|_| flight.is_in_sport_flight()) else { return 0.0 };
    let by_speed = smoothstep64(30.0, 160.0, flight.velocity().distance(medium.velocity));
    let by_height = smoothstep64(60.0, 5.0, world.altitude_of(flight.ship.position, flight.time()));
    let by_turn = smoothstep64(0.1, 1.0, flight.ship.spin.truncate().length());
    by_speed * (0.3 + 0.4 * by_height + 0.3 * by_turn) * medium.air_density.min(1.0).sqrt()
}
