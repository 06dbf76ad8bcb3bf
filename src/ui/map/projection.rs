//! The projection from space onto the map: its centre, its plane, and its frame of reference.

use glam::{DVec2, DVec3, Vec2};

use crate::flight::{Flight, Target, Waypoint};
use crate::math::smoothstep64;
use crate::universe::{Address, BodyState, Neighbourhood, Sector};

/// As a body comes nearer to the focus than the first of these distances, in map units, the map's
/// centre starts to slide to it. By the second distance, the map is centred on the body.
const CAPTURE_START: f64 = 1.0;
const CAPTURE_END: f64 = 0.82;

/// An orthographic projection from the flight's coordinates to map coordinates.
pub(super) struct MapProjection<'a> {
    pub(super) centre: DVec3,
    /// The unit vectors that point to the right and down on the map.
    pub(super) axes: [DVec3; 2],
    /// The length of one map unit, in metres.
    pub(super) half_height: f64,
    /// The body that paths are drawn relative to, and the neighbourhood that contains it.
    anchor: Option<(&'a Neighbourhood, Address)>,
    sector: Sector,
    time: f64,
}

impl<'a> MapProjection<'a> {
    pub(super) fn new(flight: &'a Flight, focus: Option<&'a Target>, half_height: f64) -> Self {
        let (ship, sector, time) = (&flight.ship, flight.sector(), flight.time());
        let (neighbourhood, point, innermost) = match focus {
            Some(target) => (target.home(), target.pose(flight).position, target.world()),
            None => (
                flight.neighbourhood(),
                ship.position,
                flight.surroundings().reference.map(|body_state| body_state.body),
            ),
        };
        let mut projection = Self {
            centre: point,
            axes: [DVec3::X, DVec3::Z],
            half_height,
            anchor: None,
            sector,
            time,
        };
        let Some(Address { sector: home, planet, moon }) = innermost.map(|body| body.address)
        else {
            return projection;
        };
        // The innermost body, then its planet, then their star.
        let lineage = [(planet, moon), (planet, 0), (0, 0)].map(|(planet, moon)| Address {
            sector: home,
            planet,
            moon,
        });
        let lineage: Vec<BodyState> = lineage
            .iter()
            .filter_map(|&address| projection.body_state(neighbourhood, address, time))
            .collect();
        let mut anchor = lineage[0];
        for body_state in &lineage {
            let blend = smoothstep64(
                CAPTURE_START,
                CAPTURE_END,
                body_state.position.distance(point) / half_height,
            );
            projection.centre = projection.centre.lerp(body_state.position, blend);
            anchor = if blend > 0.5 { *body_state } else { anchor };
        }
        projection.anchor = Some((neighbourhood, anchor.body.address));

        let pole = lineage[lineage.len() - 1].body.pole();
        let is_local = focus.is_none()
            && anchor.body.address == lineage[0].body.address
            && anchor.body.address.planet != 0;
        let normal = if is_local { orbital_plane(flight, &anchor, pole) } else { pole };
        let right = pole
            .any_orthonormal_vector()
            .reject_from_normalized(normal)
            .normalize_or(normal.any_orthonormal_vector());
        Self { axes: [right, right.cross(normal)], ..projection }
    }

    /// Looks straight down on a spot on the ground, with north up.
    pub(super) fn over_site(flight: &'a Flight, site: &'a Target, half_height: f64) -> Self {
        let projection = Self::new(flight, Some(site), half_height);
        let Some(world) = site.body_state(flight) else { return projection };
        let [east, north] = compass(&world, site.pose(flight).position);
        Self {
            centre: world.position,
            axes: [east, -north],
            anchor: Some((site.home(), world.body.address)),
            ..projection
        }
    }

    /// The map coordinates of a point in space.
    pub(super) fn project(&self, point: DVec3) -> Vec2 {
        self.project_vector((point - self.centre) / self.half_height)
    }

    /// The components of a vector along the map's axes.
    pub(super) fn project_vector(&self, vector: DVec3) -> Vec2 {
        DVec2::from_array(self.axes.map(|axis| vector.dot(axis))).as_vec2()
    }

    /// The point on the map's plane that has these map coordinates.
    pub(super) fn unproject(&self, at: Vec2) -> DVec3 {
        self.centre
            + (self.axes[0] * f64::from(at.x) + self.axes[1] * f64::from(at.y)) * self.half_height
    }

    /// The normal of the map's plane, which points at the viewer.
    pub(super) fn normal(&self) -> DVec3 {
        self.axes[1].cross(self.axes[0])
    }

    /// The map coordinates of a point at another time. The anchor's movement between now and then
    /// is removed, so that an orbit around the anchor is drawn as a closed curve.
    pub(super) fn project_at_time(&self, point: DVec3, time: f64) -> Vec2 {
        let anchor = |time| {
            self.anchor
                .and_then(|(neighbourhood, address)| self.body_state(neighbourhood, address, time))
        };
        let anchor_movement =
            anchor(time).zip(anchor(self.time)).map(|(then, now)| then.position - now.position);
        self.project(point - anchor_movement.unwrap_or_default())
    }

    pub(super) fn project_waypoint(&self, waypoint: &Waypoint) -> Vec2 {
        self.project_at_time(waypoint.seen_from(self.sector), waypoint.time)
    }

    fn body_state(
        &self,
        neighbourhood: &'a Neighbourhood,
        address: Address,
        time: f64,
    ) -> Option<BodyState<'a>> {
        let state = neighbourhood.body_state(address, time)?;
        Some(state.shifted(self.sector.metres_to(neighbourhood.sector())))
    }
}

/// The normal of a plane through the body and the ship, on the same side as `pole`. It is the plane
/// of the ship's orbit if the ship is moving fast enough to define one.
fn orbital_plane(flight: &Flight, body_state: &BodyState, pole: DVec3) -> DVec3 {
    /// The fractions of circular orbital speed over which the plane turns to that of the orbit.
    const BLEND_START: f64 = 0.1;
    const BLEND_END: f64 = 0.3;
    let outward = flight.ship.position - body_state.position;
    let upright = pole.reject_from(outward).normalize_or(pole);
    let momentum = outward.cross(flight.ship.velocity - flight.surroundings().rest_velocity);
    let blend = smoothstep64(
        BLEND_START,
        BLEND_END,
        momentum.length() / (body_state.body.mu * outward.length()).sqrt(),
    );
    let momentum = outward.cross(flight.ship.velocity - body_state.velocity).normalize_or(upright);
    upright.lerp(momentum * momentum.dot(pole).signum(), blend).normalize_or(pole)
}

/// The unit vectors that lead east and north from a point on a world.
fn compass(world: &BodyState, point: DVec3) -> [DVec3; 2] {
    let up = (point - world.position).normalize();
    let east = world.body.pole().cross(up).normalize_or(up.any_orthonormal_vector());
    [east, up.cross(east)]
}
