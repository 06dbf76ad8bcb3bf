//! Another pilot on the same server, as the map shows them.

use glam::DVec3;

use crate::flight::Flight;
use crate::text::units;
use crate::universe::{Address, SECTOR_SIZE, Sector};

/// Each pilot has their own clock. A peer who is near a body is therefore placed relative to that
/// body, wherever it is by our clock.
#[derive(Clone, Debug)]
pub(crate) struct Peer {
    pub(super) call_sign: String,
    sector: Sector,
    position: DVec3,
    /// The peer's reference body, and their offset from its centre in metres.
    body: Option<(Address, DVec3)>,
}

impl Peer {
    pub(crate) fn new(call_sign: &str, flight: &Flight) -> Self {
        let position = flight.ship.position;
        let body = flight
            .surroundings()
            .reference
            .map(|state| (state.body.address, position - state.position));
        Self { call_sign: call_sign.into(), sector: flight.sector(), position, body }
    }

    /// The peer's position in the coordinates of our `flight`.
    pub(super) fn position(&self, flight: &Flight) -> DVec3 {
        let at_a_body = self.body.and_then(|(body, offset)| {
            Some(flight.neighbourhood().body_state(body, flight.time())?.position + offset)
        });
        at_a_body.unwrap_or(flight.sector().metres_to(self.sector) + self.position)
    }

    pub(super) fn range(&self, flight: &Flight) -> f64 {
        self.position(flight).distance(flight.ship.position)
    }

    pub(super) fn describe_place(&self, flight: &Flight) -> String {
        match (
            self.body.and_then(|(body, _)| flight.neighbourhood().body_state(body, 0.0)),
            self.range(flight),
        ) {
            (Some(state), _) => format!("at {}", state.body.name),
            (None, ..SECTOR_SIZE) => format!("{} off", units::distance(self.range(flight))),
            (None, _) => format!("in {}", self.sector),
        }
    }
}
