//! Another pilot in the same universe.

use glam::DVec3;

use super::units;
use crate::flight::Flight;
use crate::universe::{Address, SECTOR_SIZE, Sector};

/// Each pilot has their own clock, so one who is at a body is shown at wherever that is now.
#[derive(Clone, Debug)]
pub(crate) struct Peer {
    pub(super) call_sign: String,
    sector: Sector,
    position: DVec3,
    /// With metres from its centre.
    body: Option<(Address, DVec3)>,
}

impl Peer {
    pub(crate) fn new(call_sign: &str, flight: &Flight) -> Self {
        let position = flight.ship.position;
        let body =
            flight.surroundings().reference.map(|fix| (fix.body.address, position - fix.position));
        Self { call_sign: call_sign.into(), sector: flight.sector(), position, body }
    }

    /// In the coordinates of our flight.
    pub(super) fn position(&self, flight: &Flight) -> DVec3 {
        let at_a_body = self.body.and_then(|(body, offset)| {
            Some(flight.locale().fix(body, flight.time())?.position + offset)
        });
        at_a_body.unwrap_or(flight.sector().metres_to(self.sector) + self.position)
    }

    pub(super) fn range(&self, flight: &Flight) -> f64 {
        self.position(flight).distance(flight.ship.position)
    }

    pub(super) fn whereabouts(&self, flight: &Flight) -> String {
        match (self.body.and_then(|(body, _)| flight.locale().fix(body, 0.0)), self.range(flight)) {
            (Some(fix), _) => format!("at {}", fix.body.name),
            (None, ..SECTOR_SIZE) => format!("{} off", units::distance(self.range(flight))),
            (None, _) => format!("in {}", self.sector),
        }
    }
}
