//! Share codes: a seed, a spot, a velocity, a heading and a time, as one word.
//!
//! After `pd` and the format's number comes base 32 of [`ShareCode`] as postcard writes it, with a
//! CRC-16. Every release must open every earlier format.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crc::{CRC_16_IBM_SDLC, Crc};
use data_encoding::BASE32_NOPAD;
use glam::{DQuat, DVec3, I64Vec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::flight::{Flight, Ship, Status};
use crate::universe::{Neighbourhood, SECTOR_SIZE, Sector, Universe};

const PREFIX: &str = "pd";
const FORMAT: char = '1';
const CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_SDLC);

/// Positions and rotations are rounded to these steps.
const STEPS_PER_METRE: f64 = 512.0;
const STEPS_PER_RADIAN: f64 = 10_000.0;
/// This is about 4,600 years of flight.
const MAX_TICKS: u64 = 1 << 44;
/// The limit along each axis, in m/s.
const MAX_VELOCITY: f32 = 1e10;

/// The fields are encoded in this order, which must not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShareCode {
    seed: u64,
    sector: Sector,
    ticks: u64,
    position: [u64; 3],
    /// In m/s, without the cruise drive's velocity.
    velocity: [f32; 3],
    /// The attitude's axis times its angle, each part as two bytes with the low one first.
    rotation: [[u8; 2]; 3],
    is_landed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ShareCodeError {
    #[error("the share code is cut short or mistyped; copy all of it again")]
    Garbled,
    #[error("the share code is from a newer paledot; update this one")]
    Newer,
}

impl ShareCode {
    /// A flight beyond the format's limits is clamped to them, so that its code can always be opened.
    pub(crate) fn of(flight: &Flight) -> Self {
        let Ship { position, velocity, attitude, .. } = flight.ship;
        let rotation = (attitude * attitude.w.signum()).to_scaled_axis() * STEPS_PER_RADIAN;
        Self {
            seed: flight.neighbourhood().universe().seed(),
            sector: flight.sector(),
            ticks: flight.ticks().min(MAX_TICKS),
            position: (position.min(DVec3::splat(SECTOR_SIZE)) * STEPS_PER_METRE)
                .round()
                .as_u64vec3()
                .to_array(),
            velocity: velocity
                .as_vec3()
                .clamp(Vec3::splat(-MAX_VELOCITY), Vec3::splat(MAX_VELOCITY))
                .to_array(),
            rotation: rotation.round().as_i16vec3().to_array().map(i16::to_le_bytes),
            is_landed: flight.status() != Status::Flying,
        }
    }

    /// Whether the text starts like a share code of any format.
    pub(super) fn has_prefix(text: &str) -> bool {
        text.strip_prefix(PREFIX)
            .is_some_and(|rest| rest.starts_with(|glyph: char| glyph.is_ascii_digit()))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn sector(&self) -> Sector {
        self.sector
    }

    /// Starts a flight at the code's spot and time. `universe` must have the code's seed.
    pub(crate) fn open(&self, universe: Arc<Universe>) -> Flight {
        self.open_in(Neighbourhood::new(universe, self.sector))
    }

    /// The same, in a neighbourhood of the code's sector that is already loaded.
    pub(crate) fn open_in(&self, neighbourhood: Neighbourhood) -> Flight {
        let rotation =
            I64Vec3::from_array(self.rotation.map(|part| i16::from_le_bytes(part).into()));
        let attitude = DQuat::from_scaled_axis(rotation.as_dvec3() / STEPS_PER_RADIAN);
        let ship = Ship::new(self.position(), Vec3::from_array(self.velocity).as_dvec3(), attitude);
        Flight::at(neighbourhood, ship, self.ticks, self.is_landed)
    }

    /// The sector of the wonder that the spot is at. A system can reach over a border, so it may not be the spot's own.
    pub(crate) fn wonder_sector(&self, universe: &Universe) -> Sector {
        let has_it = |&sector: &Sector| {
            let system = universe.system(sector);
            let centre = self.sector.metres_to(sector) + system.centre;
            system.wonder.is_some() && centre.distance(self.position()) < system.bodies[0].reach
        };
        self.sector.outward(1).find(has_it).unwrap_or(self.sector)
    }

    fn position(&self) -> DVec3 {
        DVec3::from_array(self.position.map(|steps| steps as f64)) / STEPS_PER_METRE
    }

    fn decode(letters: &str) -> Option<Self> {
        let bytes = BASE32_NOPAD.decode(letters.to_uppercase().as_bytes()).ok()?;
        let (code, rest) =
            postcard::de_flavors::crc::take_from_bytes_u16::<Self>(&bytes, CHECKSUM.digest())
                .ok()?;
        let is_possible = code.ticks <= MAX_TICKS
            && code.position().max_element() <= SECTOR_SIZE
            && code.velocity.iter().all(|part| part.abs() <= MAX_VELOCITY);
        (rest.is_empty() && is_possible).then_some(code)
    }
}

impl fmt::Display for ShareCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = postcard::ser_flavors::crc::to_allocvec_u16(self, CHECKSUM.digest())
            .map_err(|_| fmt::Error)?;
        write!(f, "{PREFIX}{FORMAT}{}", BASE32_NOPAD.encode(&bytes).to_lowercase())
    }
}

/// Letter case is ignored, and so are any spaces and box borders that were copied with a wrapped code.
impl FromStr for ShareCode {
    type Err = ShareCodeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text: String = text.to_lowercase().replace(['│', '|'], "").split_whitespace().collect();
        match text.strip_prefix(PREFIX).and_then(|rest| rest.strip_prefix(FORMAT)) {
            Some(letters) => Self::decode(letters).ok_or(ShareCodeError::Garbled),
            None if Self::has_prefix(&text) => Err(ShareCodeError::Newer),
            None => Err(ShareCodeError::Garbled),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::Controls;
    use crate::places::Place;

    #[test]
    fn a_flight_past_the_limits_still_has_a_code_that_opens() {
        let start = Place::default().start(42).unwrap();
        let code = ShareCode { ticks: MAX_TICKS, ..ShareCode::of(&start) };
        let mut flight = code.open(Arc::clone(start.neighbourhood().universe()));
        flight.tick(Controls::IDLE);
        flight.ship.velocity = DVec3::splat(2.0 * f64::from(MAX_VELOCITY));
        let code = ShareCode::of(&flight);
        assert_eq!(code.to_string().parse(), Ok(code));
    }
}
