//! A navigation target: a body, a station, or a spot that moves with whatever it is near. It can be any
//! distance from the ship.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::Motion;
use super::cruise_drive::arrival_height;
use super::reference_frame::FrameKind;
use super::{Flight, ReferenceFrame, facing};
use crate::universe::{
    Address, Body, BodyState, Composition, Neighbourhood, Port, PortId, SECTOR_SIZE, Sector,
    Station, Universe, Viewing,
};

/// The spot of a landing site is this far above the surface, which is over any tree.
const SITE_HEIGHT_M: f64 = 45.0;

#[derive(Clone)]
pub(crate) struct Target {
    /// The target's own sector, which may be outside the ship's neighbourhood.
    home: Neighbourhood,
    frame: FrameKind,
    spot: Option<TargetSpot>,
    /// For a spot that stands for another ship, the velocity of that ship past the spot.
    ship_velocity: Option<DVec3>,
}

/// A target as plain data. Saves store it by field name, so the fields and variants of its parts
/// must keep their names. Tracks store it by position, so they must keep their order too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedTarget {
    sector: Sector,
    frame: FrameKind,
    spot: Option<TargetSpot>,
}

/// A named position and attitude, in the axes of a [`FrameKind`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct TargetSpot {
    name: String,
    offset: DVec3,
    attitude: DQuat,
}

/// The position and motion of a target, in the coordinates of a flight's sector.
#[derive(Clone, Copy)]
pub(crate) struct TargetPose {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    /// The attitude for the ship to take on arriving at a spot.
    pub(super) attitude: DQuat,
}

impl Target {
    /// The origin of a frame, which may not exist.
    fn origin(universe: &Arc<Universe>, sector: Sector, frame: FrameKind) -> Self {
        let home = Neighbourhood::single_sector(Arc::clone(universe), sector);
        Self { home, frame, spot: None, ship_velocity: None }
    }

    pub(crate) fn body(universe: &Arc<Universe>, address: Address) -> Option<Self> {
        Some(Self::origin(universe, address.sector, FrameKind::Centre(address)))
            .filter(Self::exists)
    }

    /// The station of a planet, if it has one.
    pub(crate) fn station(universe: &Arc<Universe>, planet: Address) -> Option<Self> {
        Some(Self::origin(universe, planet.sector, FrameKind::Station(planet))).filter(Self::exists)
    }

    /// Creates a target at the ship's present position and attitude.
    pub(crate) fn mark(name: &str, flight: &Flight) -> Self {
        Self::spot(
            name,
            flight.neighbourhood(),
            flight.time(),
            flight.ship.position,
            flight.ship.attitude,
        )
    }

    /// Creates a landing site on the surface of a solid world, in the direction `up` from its centre at `time`.
    pub(crate) fn site(
        universe: &Arc<Universe>,
        world: Address,
        up: DVec3,
        time: f64,
    ) -> Option<Self> {
        let target = Self::body(universe, world)?;
        let body = target.as_body().filter(|body| body.is_solid())?;
        let up = body.rotation(time).inverse() * up.try_normalize()?;
        let surface =
            body.ground_radius(up).max(if body.kind.has_sea() { body.radius } else { 0.0 });
        let spot = TargetSpot {
            name: "landing site".into(),
            offset: up * (surface + SITE_HEIGHT_M),
            attitude: facing(up.any_orthonormal_vector(), up),
        };
        Some(Self { frame: FrameKind::Ground(world), spot: Some(spot), ..target })
    }

    /// Creates a target at `point`, which is in the neighbourhood's coordinates at `time`.
    pub(crate) fn spot(
        name: &str,
        neighbourhood: &Neighbourhood,
        time: f64,
        point: DVec3,
        attitude: DQuat,
    ) -> Self {
        let frame = ReferenceFrame::around(neighbourhood, point, time);
        let target = Self::origin(neighbourhood.universe(), frame.sector, frame.kind);
        let axes = target.pose_from(neighbourhood.sector(), time);
        let to_frame = axes.attitude.inverse();
        let (offset, attitude) = (to_frame * (point - axes.position), to_frame * attitude);
        Self { spot: Some(TargetSpot { name: name.into(), offset, attitude }), ..target }
    }

    /// Creates a target for another ship. It is out of date within moments, so no save or track keeps it.
    pub(crate) fn ship(
        name: &str,
        neighbourhood: &Neighbourhood,
        time: f64,
        motion: &Motion,
    ) -> Self {
        let spot = Self::spot(name, neighbourhood, time, motion.position, motion.attitude);
        Self {
            ship_velocity: Some(
                motion.velocity - spot.pose_from(neighbourhood.sector(), time).velocity,
            ),
            ..spot
        }
    }

    pub(crate) fn is_ship(&self) -> bool {
        self.ship_velocity.is_some()
    }

    pub(crate) fn shares_frame_with(&self, other: &Self) -> bool {
        (self.sector(), self.frame) == (other.sector(), other.frame)
    }

    pub(crate) fn saved(&self) -> SavedTarget {
        SavedTarget { sector: self.sector(), frame: self.frame, spot: self.spot.clone() }
    }

    pub(crate) fn restore(universe: &Arc<Universe>, snapshot: SavedTarget) -> Self {
        let SavedTarget { sector, frame, spot } = snapshot;
        Self { spot, ..Self::origin(universe, sector, frame) }
    }

    /// Finds the target again in `universe`, which differs from its own only in its names.
    pub(crate) fn reload(&mut self, universe: &Arc<Universe>) {
        *self = Self { ship_velocity: self.ship_velocity, ..Self::restore(universe, self.saved()) };
    }

    pub(crate) fn rename_spot(&mut self, old_name: &str, new_name: &str) {
        if let Some(spot) =
            self.spot.as_mut().filter(|spot| spot.name.eq_ignore_ascii_case(old_name))
        {
            spot.name = new_name.into();
        }
    }

    /// The centre of the landmark that this spot is the vantage point of, in the coordinates of a flight.
    pub(crate) fn landmark_centre(&self, flight: &Flight) -> Option<DVec3> {
        /// In sizes of the landmark.
        const VANTAGE_TOLERANCE: f64 = 0.1;
        let landmark = self.home.landmark(self.sector(), flight.time())?;
        let spot = self.pose_from(self.sector(), flight.time()).position;
        (spot.distance(landmark.vantage()) < VANTAGE_TOLERANCE * landmark.size)
            .then(|| flight.sector().metres_to(self.sector()) + landmark.centre())
    }

    pub(crate) fn name(&self) -> &str {
        let name = self.spot.as_ref().map(|spot| &spot.name);
        name.or(self.as_station().map(|station| &station.name))
            .or(self.world().map(|body| &body.name))
            .map_or("", String::as_str)
    }

    /// The target's body, or the body that its spot moves with.
    pub(crate) fn world(&self) -> Option<&Body> {
        self.body_state_from(self.home.sector(), 0.0).map(|state| state.body)
    }

    /// The target's body, or `None` if the target is a spot or a station.
    pub(crate) fn as_body(&self) -> Option<&Body> {
        self.world().filter(|_| self.spot.is_none() && !self.moves_with_a_station())
    }

    pub(crate) fn as_station(&self) -> Option<&Station> {
        let (FrameKind::Station(planet), None) = (self.frame, &self.spot) else { return None };
        self.home.system_in(planet.sector)?.system.station(planet)
    }

    pub(super) fn moves_with_a_station(&self) -> bool {
        matches!(self.frame, FrameKind::Station(_))
    }

    /// The port of the station or the derelict that the target is, or is beside, in the coordinates of a flight.
    pub(crate) fn port(&self, flight: &Flight) -> Option<Port> {
        self.port_at(flight, flight.time())
    }

    pub(super) fn port_at(&self, flight: &Flight, time: f64) -> Option<Port> {
        const BESIDE_M: f64 = 1e3;
        let id = match self.frame {
            FrameKind::Station(planet) => PortId::Station(planet),
            FrameKind::Belt => PortId::Derelict(self.sector()),
            _ => return None,
        };
        let (port, corner) = (self.home.port(id, time)?, flight.sector().metres_to(self.sector()));
        (port.berth.distance(self.pose_from(self.sector(), time).position) < BESIDE_M).then_some(
            Port { berth: port.berth + corner, host_centre: port.host_centre + corner, ..port },
        )
    }

    pub(crate) fn sector(&self) -> Sector {
        self.home.sector()
    }

    pub(crate) fn pose(&self, flight: &Flight) -> TargetPose {
        self.pose_from(flight.sector(), flight.time())
    }

    /// The target's pose at any time, relative to the corner of any sector.
    pub(crate) fn pose_from(&self, sector: Sector, time: f64) -> TargetPose {
        let corner = sector.metres_to(self.home.sector());
        let axes =
            ReferenceFrame { sector: self.sector(), kind: self.frame }.axes(&self.home, time);
        let rotation = axes.rotation;
        let offset = self.spot.as_ref().map_or(DVec3::ZERO, |spot| rotation * spot.offset);
        TargetPose {
            position: corner + axes.origin + offset,
            velocity: axes.velocity
                + axes.angular_velocity.cross(offset)
                + self.ship_velocity.unwrap_or_default(),
            attitude: self.spot.as_ref().map_or(rotation, |spot| rotation * spot.attitude),
        }
    }

    /// The distance in metres from the ship to the spot, or to the body's radius.
    pub(crate) fn range(&self, flight: &Flight) -> f64 {
        let radius = self.as_body().map_or(0.0, |body| body.radius);
        self.pose(flight).position.distance(flight.ship.position) - radius
    }

    /// How the target's body is best seen, from the distance at which the autopilot stops.
    pub(super) fn best_view(&self, flight: &Flight) -> Option<Viewing> {
        let body = self.as_body()?;
        Composition::on_arrival(
            &self.home,
            body.address,
            1.0 + arrival_height(body) / body.radius,
            flight.time(),
        )
    }

    /// Whether the ship is as near as the autopilot would bring it.
    pub(crate) fn is_reached(&self, flight: &Flight) -> bool {
        const SPOT_TOLERANCE_M: f64 = 12.0;
        /// A spot that moves relative to the local standard of rest is allowed this much drift as
        /// well.
        const DRIFT_ALLOWANCE_S: f64 = 10.0;
        if let Some(station) = self.as_station() {
            return flight
                .surroundings()
                .port
                .is_some_and(|port| port.id == PortId::Station(station.world));
        }
        let drift = self.pose(flight).velocity.distance(flight.surroundings().rest_velocity);
        self.range(flight)
            < self.as_body().map_or(SPOT_TOLERANCE_M + DRIFT_ALLOWANCE_S * drift, arrival_height)
    }

    /// Whether the world or the belt that the target moves with is really there.
    pub(crate) fn exists(&self) -> bool {
        match self.frame {
            FrameKind::Ground(_) | FrameKind::Centre(_) => self.world().is_some(),
            FrameKind::Belt => {
                self.spot.is_some()
                    && self.home.systems().iter().any(|placed| placed.system.belt.is_some())
            }
            FrameKind::Space => self.spot.is_some(),
            FrameKind::Station(planet) => self.home.station_state(planet, 0.0).is_some(),
        }
    }

    /// Locates [`Self::world`] now, in the coordinates of a flight.
    pub(crate) fn body_state(&self, flight: &Flight) -> Option<BodyState<'_>> {
        self.body_state_from(flight.sector(), flight.time())
    }

    /// The position of the primary of the target's system, in the coordinates of a flight.
    pub(crate) fn primary_position(&self, flight: &Flight) -> Option<DVec3> {
        Some(flight.sector().metres_to(self.sector()) + self.home.systems().first()?.centre)
    }

    pub(crate) fn home(&self) -> &Neighbourhood {
        &self.home
    }

    pub(crate) fn is_grounded(&self) -> bool {
        matches!(self.frame, FrameKind::Ground(_))
    }

    pub(crate) fn is_in_a_belt(&self) -> bool {
        self.frame == FrameKind::Belt
    }

    fn body_state_from(&self, sector: Sector, time: f64) -> Option<BodyState<'_>> {
        let (FrameKind::Ground(address) | FrameKind::Centre(address) | FrameKind::Station(address)) =
            self.frame
        else {
            return None;
        };
        Some(self.home.body_state(address, time)?.shifted(sector.metres_to(address.sector)))
    }
}

impl SavedTarget {
    /// Only a spot carries its own name.
    pub(crate) fn name_mut(&mut self) -> Option<&mut String> {
        Some(&mut self.spot.as_mut()?.name)
    }

    /// Whether a flight could have made this. A track may come from anyone.
    pub(crate) fn is_plausible(&self) -> bool {
        self.spot.as_ref().is_none_or(|spot| {
            spot.offset.length() < 2.0 * SECTOR_SIZE
                && spot.attitude.is_normalized()
                && !spot.name.contains(char::is_control)
        })
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        (self.sector(), self.frame, &self.spot) == (other.sector(), other.frame, &other.spot)
    }
}
