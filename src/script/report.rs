//! The JSON that a script's `report` line prints. Fields may be added, but never changed or removed.

use serde::Serialize;

use crate::flight::{BurnParts, Conic, Status, TICK};
use crate::places::RacePlace;
use crate::sim::Simulation;

/// All values are in SI units. `pos` and `vel` are relative to the reference body, in axes that do not turn with it.
#[derive(Debug, Serialize)]
pub(crate) struct Report {
    t: f64,
    sector: [i64; 3],
    state: &'static str,
    body: Option<String>,
    name: Option<String>,
    mu: Option<f64>,
    radius: Option<f64>,
    pos: [f64; 3],
    vel: [f64; 3],
    altitude: Option<f64>,
    attitude: [f64; 4],
    assist: bool,
    cruise: bool,
    periapsis: Option<f64>,
    apoapsis: Option<f64>,
    period: Option<f64>,
    target: Option<String>,
    range: Option<f64>,
    inclination: Option<f64>,
    assist_mode: &'static str,
    burn: Option<BurnReport>,
    closest: Option<f64>,
    race: Option<RaceReport>,
}

#[derive(Debug, Serialize)]
struct BurnReport {
    t: f64,
    prograde: f64,
    normal: f64,
    radial: f64,
    remaining: f64,
}

#[derive(Debug, Serialize)]
struct RaceReport {
    gates: usize,
    passed: u8,
    missed: u8,
    time: Option<f64>,
    course: String,
}

impl Report {
    pub(crate) fn new(sim: &Simulation) -> Self {
        let flight = sim.flight();
        let (ship, reference) = (&flight.ship, flight.surroundings().reference);
        let (origin, drift) =
            reference.map(|state| (state.position, state.velocity)).unwrap_or_default();
        let (conic, target) = (reference.map(|state| Conic::new(ship, &state)), sim.target());
        Self {
            t: flight.time(),
            sector: flight.sector().0.to_array(),
            state: match flight.status() {
                Status::Flying => "flying",
                Status::Landed(_) => "landed",
                Status::Docked(_) => "docked",
                Status::Crashed(..) => "crashed",
            },
            body: reference.map(|state| state.body.address.to_string()),
            name: reference.map(|state| state.body.name.clone()),
            mu: reference.map(|state| state.body.mu),
            radius: reference.map(|state| state.body.radius),
            pos: (ship.position - origin).to_array(),
            vel: (flight.velocity() - drift).to_array(),
            altitude: reference.map(|state| state.altitude_of(ship.position, flight.time())),
            attitude: ship.attitude.to_array(),
            assist: !flight.assist.is_off(),
            cruise: flight.is_cruising(),
            periapsis: conic.map(|conic| conic.periapsis()),
            apoapsis: conic.and_then(|conic| conic.apoapsis()),
            period: conic.and_then(|conic| conic.period()),
            target: target.map(|target| target.name().to_owned()),
            range: target.map(|target| target.range(flight)),
            inclination: conic.map(|conic| conic.inclination()),
            assist_mode: flight.assist.name(),
            race: flight.race().map(|race| RaceReport {
                gates: race.course.gates.len(),
                passed: race.progress.passed,
                missed: race.progress.missed,
                time: race.finish_ticks().map(|ticks| f64::from(ticks) * TICK),
                course: RacePlace::code(flight.neighbourhood().universe().seed(), race.course.id),
            }),
            burn: flight.burn().map(|burn| {
                let BurnParts { prograde, normal, radial } = burn.parts();
                BurnReport {
                    t: burn.time(),
                    prograde,
                    normal,
                    radial,
                    remaining: burn.remaining().length(),
                }
            }),
            closest: target
                .zip(sim.encounter())
                .map(|(target, encounter)| encounter.clearance(target)),
        }
    }
}
