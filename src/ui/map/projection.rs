//! Where the map is centred, which plane it looks down on, and what it holds still.

use glam::{DVec2, DVec3, Vec2};

use crate::curve::ease64;
use crate::flight::{Flight, Target, Waypoint};
use crate::universe::{Address, Fix, Locale, Sector};

/// In half heights: a body this near the focus takes the middle of the map from it.
const CAPTURE: (f64, f64) = (1.0, 0.82);

/// Positions are in the flight's coordinates.
pub(super) struct Projection<'a> {
    pub(super) centre: DVec3,
    /// Unit vectors: rightward and downward on the map.
    pub(super) axes: [DVec3; 2],
    /// Metres.
    pub(super) half_height: f64,
    /// The body that paths are drawn relative to, with the locale that holds it.
    anchor: Option<(&'a Locale, Address)>,
    sector: Sector,
    time: f64,
}

impl<'a> Projection<'a> {
    pub(super) fn new(flight: &'a Flight, focus: Option<&'a Target>, half_height: f64) -> Self {
        let (ship, sector, time) = (&flight.ship, flight.sector(), flight.time());
        let (locale, point, innermost) = match focus {
            Some(target) => (target.home(), target.pose(flight).position, target.world()),
            None => (
                flight.locale(),
                ship.position,
                flight.surroundings().reference.map(|fix| fix.body),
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
        // From a moon out through its planet to their star.
        let lineage = [(planet, moon), (planet, 0), (0, 0)].map(|(planet, moon)| Address {
            sector: home,
            planet,
            moon,
        });
        let lineage: Vec<Fix> =
            lineage.iter().filter_map(|&address| projection.fix(locale, address, time)).collect();
        let mut anchor = lineage[0];
        for fix in &lineage {
            let share = ease64(CAPTURE.0, CAPTURE.1, fix.position.distance(point) / half_height);
            projection.centre = projection.centre.lerp(fix.position, share);
            anchor = if share > 0.5 { *fix } else { anchor };
        }
        projection.anchor = Some((locale, anchor.body.address));

        let pole = lineage[lineage.len() - 1].body.pole();
        let is_local = focus.is_none()
            && anchor.body.address == lineage[0].body.address
            && anchor.body.address.planet != 0;
        let north = if is_local { orbital_plane(flight, &anchor, pole) } else { pole };
        let right = pole
            .any_orthonormal_vector()
            .reject_from_normalized(north)
            .normalize_or(north.any_orthonormal_vector());
        Self { axes: [right, right.cross(north)], ..projection }
    }

    pub(super) fn place(&self, point: DVec3) -> Vec2 {
        self.direction((point - self.centre) / self.half_height)
    }

    pub(super) fn direction(&self, way: DVec3) -> Vec2 {
        DVec2::from_array(self.axes.map(|axis| way.dot(axis))).as_vec2()
    }

    /// The point of the plane at a place.
    pub(super) fn point(&self, at: Vec2) -> DVec3 {
        self.centre
            + (self.axes[0] * f64::from(at.x) + self.axes[1] * f64::from(at.y)) * self.half_height
    }

    pub(super) fn north(&self) -> DVec3 {
        self.axes[1].cross(self.axes[0])
    }

    /// Where something that will be at a point at another time goes on today's map.
    pub(super) fn place_at(&self, point: DVec3, time: f64) -> Vec2 {
        let anchor =
            |time| self.anchor.and_then(|(locale, address)| self.fix(locale, address, time));
        let travel =
            anchor(time).zip(anchor(self.time)).map(|(then, now)| then.position - now.position);
        self.place(point - travel.unwrap_or_default())
    }

    pub(super) fn place_waypoint(&self, waypoint: &Waypoint) -> Vec2 {
        self.place_at(waypoint.seen_from(self.sector), waypoint.time)
    }

    fn fix(&self, locale: &'a Locale, address: Address, time: f64) -> Option<Fix<'a>> {
        Some(locale.fix(address, time)?.shifted(self.sector.metres_to(locale.sector())))
    }
}

/// The normal of a plane through the body and the ship: that of its orbit if it has one, and on the `pole`'s side.
fn orbital_plane(flight: &Flight, fix: &Fix, pole: DVec3) -> DVec3 {
    /// Shares of orbital speed between which the ship's motion comes to set the plane.
    const MOVING: (f64, f64) = (0.1, 0.3);
    let outward = flight.ship.position - fix.position;
    let upright = pole.reject_from(outward).normalize_or(pole);
    let momentum = outward.cross(flight.ship.velocity - flight.surroundings().rest_velocity);
    let share =
        ease64(MOVING.0, MOVING.1, momentum.length() / (fix.body.mu * outward.length()).sqrt());
    let momentum = outward.cross(flight.ship.velocity - fix.velocity).normalize_or(upright);
    upright.lerp(momentum * momentum.dot(pole).signum(), share).normalize_or(pole)
}
