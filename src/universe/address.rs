//! Sector coordinates and body addresses, and their text forms: `3,-1,0` and `3,-1,0/2/1`.

use std::fmt;
use std::str::FromStr;

use glam::{DVec3, I64Vec3};
use serde::{Deserialize, Serialize};

/// The side of a sector, in metres.
pub(crate) const SECTOR_SIZE: f64 = 5e7;

/// A cube of space. Coordinates wrap at the ends of `i64`, so the universe has no edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Sector(pub(crate) I64Vec3);

/// Identifies a body. The star is planet 0, planets count outward from 1, and moon 0 is the planet
/// itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Address {
    pub(crate) sector: Sector,
    pub(crate) planet: u8,
    pub(crate) moon: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AddressError {
    #[error("a sector is three whole numbers with commas between, such as 3,-1,0")]
    NotThree,
    #[error("{0:?} is not a whole number that fits in 64 bits; a sector looks like 3,-1,0")]
    Coordinate(String),
    #[error("after the sector comes /0 for the star, /2 for a planet or /2/1 for a moon")]
    Body,
}

impl Sector {
    pub(crate) const ORIGIN: Self = Self(I64Vec3::ZERO);

    pub(crate) fn offset(self, by: I64Vec3) -> Self {
        Self(self.0.wrapping_add(by))
    }

    /// The vector from this sector's corner to the other's, in metres.
    pub(crate) fn metres_to(self, other: Self) -> DVec3 {
        other.0.wrapping_sub(self.0).as_dvec3() * SECTOR_SIZE
    }

    /// Whether the other sector is this one, or touches it.
    pub(crate) fn is_beside(self, other: Self) -> bool {
        other.0.wrapping_sub(self.0).to_array().iter().all(|step| step.unsigned_abs() <= 1)
    }

    /// Iterates over every sector within `radius` of this one along each axis, including this one.
    pub(crate) fn cube(self, radius: i64) -> impl Iterator<Item = Self> {
        let span = move || -radius..=radius;
        span().flat_map(move |x| {
            span().flat_map(move |y| span().map(move |z| self.offset(I64Vec3::new(x, y, z))))
        })
    }

    /// Iterates over the same sectors as [`Self::cube`], in cubic shells from the centre outward.
    pub(crate) fn outward(self, radius: i64) -> impl Iterator<Item = Self> {
        (0..=radius).flat_map(move |shell| {
            self.cube(shell)
                .filter(move |other| other.0.wrapping_sub(self.0).abs().max_element() == shell)
        })
    }
}

impl Address {
    pub(crate) fn star(sector: Sector) -> Self {
        Self::planet(sector, 0)
    }

    pub(crate) fn planet(sector: Sector, planet: u8) -> Self {
        Self { sector, planet, moon: 0 }
    }

    /// The planet of a moon, or the star of a planet.
    pub(crate) fn parent(self) -> Option<Self> {
        match (self.planet, self.moon) {
            (0, _) => None,
            (_, 0) => Some(Self::star(self.sector)),
            _ => Some(Self { moon: 0, ..self }),
        }
    }

    pub(crate) fn is_moon(self) -> bool {
        self.moon != 0
    }
}

impl fmt::Display for Sector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.0.x, self.0.y, self.0.z)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.sector, self.planet)?;
        if self.is_moon() {
            write!(f, "/{}", self.moon)?;
        }
        Ok(())
    }
}

impl FromStr for Sector {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts: Vec<&str> = text.split(',').map(str::trim).collect();
        let [x, y, z] = parts[..] else {
            return Err(AddressError::NotThree);
        };
        let number = |part: &str| part.parse().map_err(|_| AddressError::Coordinate(part.into()));
        Ok(Self(I64Vec3::new(number(x)?, number(y)?, number(z)?)))
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (sector, path) = text.split_once('/').ok_or(AddressError::Body)?;
        let sector = sector.parse()?;
        let path: Result<Vec<u8>, _> =
            path.split('/').map(|part| part.trim().parse::<u8>()).collect();
        match path.as_deref() {
            Ok(&[planet]) => Ok(Self::planet(sector, planet)),
            Ok(&[planet @ 1..=u8::MAX, moon @ 1..=u8::MAX]) => Ok(Self { sector, planet, moon }),
            _ => Err(AddressError::Body),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_read_back_as_written() {
        for text in ["3,-1,0/0", "3,-1,0/2/1", "-9223372036854775808,9223372036854775807,0/7"] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), text);
        }
        assert_eq!(" 3, -1 ,+0 / 2".parse::<Address>().unwrap().to_string(), "3,-1,0/2");
    }

    #[test]
    fn malformed_addresses_give_the_matching_error() {
        let error = |text: &str| text.parse::<Address>().unwrap_err();
        assert_eq!(error("1,2/1"), AddressError::NotThree);
        assert_eq!(error("1,2,1.5/1"), AddressError::Coordinate("1.5".into()));
        for text in ["1,2,3/", "1,2,3/0/1", "1,2,3/1/0", "1,2,3/1/1/1", "1,2,3/-1"] {
            assert_eq!(error(text), AddressError::Body, "{text}");
        }
    }

    #[test]
    fn sector_coordinates_wrap_at_the_ends_of_i64() {
        let last = Sector(I64Vec3::MAX);
        assert_eq!(last.metres_to(last.offset(I64Vec3::X)), DVec3::X * SECTOR_SIZE);
        assert_eq!(last.outward(2).count(), 125);
    }
}
