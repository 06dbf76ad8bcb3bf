//! Share codes: a seed, a spot, a velocity, a heading and a time, as one word.
//!
//! After `pd` and the format's number comes base 32 of [`Code`] as postcard writes it, with a
//! CRC-16. Every release must open every earlier format.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crc::{CRC_16_IBM_SDLC, Crc};
use data_encoding::BASE32_NOPAD;
use glam::{DQuat, DVec3, I64Vec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::flight::{Flight, Ship, Status};
use crate::universe::{Locale, SECTOR_SIZE, Sector, Universe};

const PREFIX: &str = "pd";
const FORMAT: char = '1';
const CHECK: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_SDLC);

/// Steps to a metre, and to a radian.
const POSITION_STEPS: f64 = 512.0;
const TURN_STEPS: f64 = 10_000.0;
/// The latest tick, which is some 4,600 years on; and in m/s, the most along any axis.
const LATEST: u64 = 1 << 44;
const FASTEST: f32 = 1e10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Code {
    seed: u64,
    sector: Sector,
    ticks: u64,
    position: [u64; 3],
    /// Without the cruise drive's.
    velocity: [f32; 3],
    /// The attitude's axis times its angle, each part as two bytes with the low one first.
    turn: [[u8; 2]; 3],
    is_landed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CodeError {
    #[error("the share code is cut short or mistyped; copy all of it again")]
    Garbled,
    #[error("the share code is from a newer paledot; update this one")]
    Newer,
}

impl Code {
    /// Past the limits of the format it is the nearest code within them, so that it can always be read.
    pub(crate) fn of(flight: &Flight) -> Self {
        let Ship { position, velocity, attitude, .. } = flight.ship;
        let turn = (attitude * attitude.w.signum()).to_scaled_axis() * TURN_STEPS;
        Self {
            seed: flight.locale().universe().seed(),
            sector: flight.sector(),
            ticks: flight.ticks().min(LATEST),
            position: (position.min(DVec3::splat(SECTOR_SIZE)) * POSITION_STEPS)
                .round()
                .as_u64vec3()
                .to_array(),
            velocity: velocity
                .as_vec3()
                .clamp(Vec3::splat(-FASTEST), Vec3::splat(FASTEST))
                .to_array(),
            turn: turn.round().as_i16vec3().to_array().map(i16::to_le_bytes),
            is_landed: flight.status() != Status::Flying,
        }
    }

    /// Whether a word is meant for one.
    pub(super) fn is_meant(text: &str) -> bool {
        text.strip_prefix(PREFIX)
            .is_some_and(|rest| rest.starts_with(|glyph: char| glyph.is_ascii_digit()))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn sector(&self) -> Sector {
        self.sector
    }

    /// `universe` must be that of its seed.
    pub(crate) fn open(&self, universe: Arc<Universe>) -> Flight {
        let turn = I64Vec3::from_array(self.turn.map(|part| i16::from_le_bytes(part).into()));
        let attitude = DQuat::from_scaled_axis(turn.as_dvec3() / TURN_STEPS);
        let ship = Ship::new(self.position(), Vec3::from_array(self.velocity).as_dvec3(), attitude);
        Flight::at(Locale::new(universe, self.sector), ship, self.ticks, self.is_landed)
    }

    fn position(&self) -> DVec3 {
        DVec3::from_array(self.position.map(|steps| steps as f64)) / POSITION_STEPS
    }

    fn decode(letters: &str) -> Option<Self> {
        let bytes = BASE32_NOPAD.decode(letters.to_uppercase().as_bytes()).ok()?;
        let (code, rest) =
            postcard::de_flavors::crc::take_from_bytes_u16::<Self>(&bytes, CHECK.digest()).ok()?;
        let is_possible = code.ticks <= LATEST
            && code.position().max_element() <= SECTOR_SIZE
            && code.velocity.iter().all(|part| part.abs() <= FASTEST);
        (rest.is_empty() && is_possible).then_some(code)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = postcard::ser_flavors::crc::to_allocvec_u16(self, CHECK.digest())
            .map_err(|_| fmt::Error)?;
        write!(f, "{PREFIX}{FORMAT}{}", BASE32_NOPAD.encode(&bytes).to_lowercase())
    }
}

/// Letter case means nothing, and nor does a space or a box's border that wrapping has put in.
impl FromStr for Code {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text: String = text.to_lowercase().replace(['│', '|'], "").split_whitespace().collect();
        match text.strip_prefix(PREFIX).and_then(|rest| rest.strip_prefix(FORMAT)) {
            Some(letters) => Self::decode(letters).ok_or(CodeError::Garbled),
            None if Self::is_meant(&text) => Err(CodeError::Newer),
            None => Err(CodeError::Garbled),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::Controls;
    use crate::game::Place;

    #[test]
    fn a_flight_past_the_limits_still_has_a_code_that_opens() {
        let start = Place::default().start(42).unwrap();
        let code = Code { ticks: LATEST, ..Code::of(&start) };
        let mut flight = code.open(Arc::clone(start.locale().universe()));
        flight.tick(Controls::IDLE);
        flight.ship.velocity = DVec3::splat(2.0 * f64::from(FASTEST));
        let code = Code::of(&flight);
        assert_eq!(code.to_string().parse(), Ok(code));
    }
}
