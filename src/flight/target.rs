//! Somewhere to go: a body, or a spot that moves with whatever it was near. It can be any way off.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::cruise::arrival_height;
use super::{Flight, Surroundings};
use crate::universe::{Address, BeltFix, Body, Fix, Locale, Sector, Universe};

/// The height in radii below which a spot turns with the ground.
const GROUNDED: f64 = 0.3;

#[derive(Clone)]
pub(crate) struct Target {
    /// Its own sector, which the ship's locale need not hold.
    home: Locale,
    frame: Frame,
    spot: Option<Spot>,
}

/// A target as plain data, which saves hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Whereabouts {
    sector: Sector,
    frame: Frame,
    spot: Option<Spot>,
}

/// What a target moves with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Frame {
    Ground(Address),
    Centre(Address),
    Belt,
    Space,
}

/// In the axes of its frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spot {
    name: String,
    offset: DVec3,
    attitude: DQuat,
}

/// Where a target is now, in the coordinates of a flight.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    /// The way to face on arriving at a spot.
    pub(super) attitude: DQuat,
}

impl Target {
    pub(crate) fn body(universe: &Arc<Universe>, address: Address) -> Option<Self> {
        let home = Locale::alone(Arc::clone(universe), address.sector);
        home.fix(address, 0.0)?;
        Some(Self { home, frame: Frame::Centre(address), spot: None })
    }

    /// The spot where a ship is, and the way that it faces.
    pub(crate) fn mark(name: &str, flight: &Flight) -> Self {
        Self::spot(name, flight.locale(), flight.time(), flight.ship.position, flight.ship.attitude)
    }

    /// The spot that is at a `point` of the locale at this time.
    pub(crate) fn spot(
        name: &str,
        locale: &Locale,
        time: f64,
        point: DVec3,
        attitude: DQuat,
    ) -> Self {
        let belt =
            locale.sites_around(point).find(|site| site.belt_within(0.0, point, time).is_some());
        let holder = Surroundings::at(locale, point, time).reference;
        let (sector, frame) = match (belt, holder) {
            (Some(site), _) => (site.system.sector, Frame::Belt),
            (_, Some(fix)) if fix.height_of(point) < GROUNDED * fix.body.radius => {
                (fix.body.address.sector, Frame::Ground(fix.body.address))
            }
            (_, Some(fix)) => (fix.body.address.sector, Frame::Centre(fix.body.address)),
            (None, None) => (locale.sector(), Frame::Space),
        };
        let home = Locale::alone(Arc::clone(locale.universe()), sector);
        let target = Self { home, frame, spot: None };
        let axes = target.pose_from(locale.sector(), time);
        let to_frame = axes.attitude.inverse();
        let (offset, attitude) = (to_frame * (point - axes.position), to_frame * attitude);
        Self { spot: Some(Spot { name: name.into(), offset, attitude }), ..target }
    }

    pub(crate) fn whereabouts(&self) -> Whereabouts {
        Whereabouts { sector: self.sector(), frame: self.frame, spot: self.spot.clone() }
    }

    pub(crate) fn restore(universe: &Arc<Universe>, whereabouts: Whereabouts) -> Self {
        let Whereabouts { sector, frame, spot } = whereabouts;
        Self { home: Locale::alone(Arc::clone(universe), sector), frame, spot }
    }

    pub(crate) fn name(&self) -> &str {
        let name = self.spot.as_ref().map(|spot| &spot.name);
        name.or(self.world().map(|body| &body.name)).map_or("", String::as_str)
    }

    /// The body that it is, or is a spot of.
    pub(crate) fn world(&self) -> Option<&Body> {
        self.fix_from(self.home.sector(), 0.0).map(|fix| fix.body)
    }

    /// The body that it is, unless it is a spot.
    pub(crate) fn as_body(&self) -> Option<&Body> {
        self.world().filter(|_| self.spot.is_none())
    }

    pub(crate) fn sector(&self) -> Sector {
        self.home.sector()
    }

    pub(crate) fn pose(&self, flight: &Flight) -> Pose {
        self.pose_from(flight.sector(), flight.time())
    }

    /// Where it is at any time, from the corner of any sector.
    pub(crate) fn pose_from(&self, sector: Sector, time: f64) -> Pose {
        let corner = sector.metres_to(self.home.sector());
        let (origin, drift, rotation, spin) = match (self.fix_from(sector, time), self.belt(time)) {
            (Some(fix), _) if matches!(self.frame, Frame::Ground(_)) => {
                (fix.position, fix.velocity, fix.body.rotation(time), fix.body.angular_velocity())
            }
            (Some(fix), _) => (fix.position, fix.velocity, DQuat::IDENTITY, DVec3::ZERO),
            (_, Some(fix)) => {
                (corner + fix.centre, DVec3::ZERO, fix.rotation, fix.belt.angular_velocity())
            }
            (None, None) => (corner, DVec3::ZERO, DQuat::IDENTITY, DVec3::ZERO),
        };
        let offset = self.spot.as_ref().map_or(DVec3::ZERO, |spot| rotation * spot.offset);
        Pose {
            position: origin + offset,
            velocity: drift + spin.cross(offset),
            attitude: self.spot.as_ref().map_or(rotation, |spot| rotation * spot.attitude),
        }
    }

    /// Metres to the spot, or to the body's radius.
    pub(crate) fn range(&self, flight: &Flight) -> f64 {
        let radius = self.as_body().map_or(0.0, |body| body.radius);
        self.pose(flight).position.distance(flight.ship.position) - radius
    }

    /// Whether the ship is as near as the autopilot would bring it.
    pub(crate) fn is_reached(&self, flight: &Flight) -> bool {
        /// Metres; and the seconds of drift allowed for a spot that is not at rest where it lies.
        const AT_A_SPOT: f64 = 12.0;
        const DRIFTING: f64 = 10.0;
        let drift = self.pose(flight).velocity.distance(flight.surroundings().rest_velocity);
        self.range(flight) < self.as_body().map_or(AT_A_SPOT + DRIFTING * drift, arrival_height)
    }

    /// Where [`Self::world`] is now, in the coordinates of a flight.
    pub(super) fn fix(&self, flight: &Flight) -> Option<Fix<'_>> {
        self.fix_from(flight.sector(), flight.time())
    }

    /// Where the middle of its system is, in the coordinates of a flight.
    pub(super) fn hub(&self, flight: &Flight) -> Option<DVec3> {
        Some(flight.sector().metres_to(self.sector()) + self.home.sites().first()?.centre)
    }

    pub(crate) fn home(&self) -> &Locale {
        &self.home
    }

    pub(super) fn is_grounded(&self) -> bool {
        matches!(self.frame, Frame::Ground(_))
    }

    pub(crate) fn is_in_a_belt(&self) -> bool {
        self.frame == Frame::Belt
    }

    fn fix_from(&self, sector: Sector, time: f64) -> Option<Fix<'_>> {
        let (Frame::Ground(address) | Frame::Centre(address)) = self.frame else { return None };
        Some(self.home.fix(address, time)?.shifted(sector.metres_to(address.sector)))
    }

    fn belt(&self, time: f64) -> Option<BeltFix<'_>> {
        let site = self.home.sites().first().filter(|_| self.is_in_a_belt())?;
        site.belt_within(f64::MAX, site.centre, time)
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        (self.sector(), self.frame, &self.spot) == (other.sector(), other.frame, &other.spot)
    }
}
