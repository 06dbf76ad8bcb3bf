//! `paledot sector`: prints the bodies in sectors, as a table or as JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::host::cli::SectorArgs;
use crate::universe::{Body, System, Universe};

pub(crate) fn sector(args: &SectorArgs) -> anyhow::Result<()> {
    let universe = Universe::new(args.universe.seed());
    let mut out = BufWriter::new(io::stdout().lock());
    for system in args.sector.cube(args.radius).map(|sector| universe.system(sector)) {
        if args.json {
            writeln!(out, "{}", serde_json::to_string(&SectorReport::new(&system))?)?;
        } else {
            print_table(&system, &mut out)?;
        }
    }
    Ok(out.flush()?)
}

fn print_table(system: &System, out: &mut impl Write) -> io::Result<()> {
    if system.ordinary_bodies().is_empty() {
        writeln!(out, "Sector {} is empty.", system.sector)?;
        if let Some(BodyReport { address, name, .. }) = system.remnant().map(BodyReport::new) {
            writeln!(out, "Remnant: the {} {name}, at {address}.", system.bodies[0].kind.label())?;
        }
        return writeln!(out);
    }
    let width = system.sector.to_string().len() + "/1/1".len();
    let mut row = |[address, name, kind, radius, gravity, orbit, notes]: [&str; 7]| {
        let line = format!(
            "{address:width$}  {name:10}  {kind:9}  {radius:>9}  {gravity:>9}  {orbit:>8}  {notes}"
        );
        writeln!(out, "{}", line.trim_end())
    };
    row(["address", "name", "kind", "radius km", "pull m/s2", "orbit km", "has"])?;
    let kilometres = |metres: f64| format!("{:.0}", metres / 1e3);
    for body in system.bodies.iter().map(BodyReport::new) {
        let notes: Vec<&str> = [body.atmosphere.then_some("air"), body.rings.then_some("rings")]
            .into_iter()
            .flatten()
            .collect();
        let (radius, gravity) = (
            format!("{:.2}", body.radius / 1e3),
            format!("{:.2}", body.mu / (body.radius * body.radius)),
        );
        row([
            &body.address,
            body.name,
            body.kind,
            &radius,
            &gravity,
            &body.orbit.map(kilometres).unwrap_or_default(),
            &notes.join(", "),
        ])?;
    }
    if let Some(belt) = &system.belt {
        row(["", "", "belt", "", "", &kilometres(belt.radius), ""])?;
    }
    writeln!(out)
}

/// The JSON fields are a public interface: add to them, but never change one. Units are SI.
#[derive(Serialize)]
struct SectorReport<'a> {
    sector: [i64; 3],
    /// The position of the first body, relative to the sector's corner.
    centre: Option<[f64; 3]>,
    bodies: Vec<BodyReport<'a>>,
    /// The distance of the asteroid belt from the star.
    belt: Option<f64>,
    stations: Vec<StationReport<'a>>,
    remnants: Vec<RemnantReport<'a>>,
}

/// A black hole or a pulsar.
#[derive(Serialize)]
struct RemnantReport<'a> {
    #[serde(flatten)]
    body: BodyReport<'a>,
    /// Relative to the sector's corner.
    centre: [f64; 3],
}

#[derive(Serialize)]
struct StationReport<'a> {
    name: &'a str,
    /// The address of the planet that it orbits.
    body: String,
    /// The radius of its orbit.
    orbit: f64,
    design: &'static str,
    /// Whether part of it spins.
    spins: bool,
}

#[derive(Serialize)]
struct BodyReport<'a> {
    address: String,
    name: &'a str,
    kind: &'static str,
    radius: f64,
    /// The gravitational parameter, in m³/s².
    mu: f64,
    atmosphere: bool,
    solid: bool,
    rings: bool,
    /// The semi-major axis of the body's orbit around its parent.
    orbit: Option<f64>,
}

impl<'a> SectorReport<'a> {
    fn new(system: &'a System) -> Self {
        Self {
            sector: system.sector.0.to_array(),
            centre: system.ordinary_bodies().first().map(|_| system.centre.to_array()),
            bodies: system.ordinary_bodies().iter().map(BodyReport::new).collect(),
            remnants: Vec::from_iter(system.remnant().map(|body| RemnantReport {
                body: BodyReport::new(body),
                centre: system.centre.to_array(),
            })),
            belt: system.belt.as_ref().map(|belt| belt.radius),
            stations: Vec::from_iter(system.stations.iter().map(|station| StationReport {
                name: &station.name,
                body: station.world.to_string(),
                orbit: station.orbit.semi_major_axis,
                design: station.shape().design.into(),
                spins: station.shape().rotor_rate != 0.0,
            })),
        }
    }
}

impl<'a> BodyReport<'a> {
    fn new(body: &'a Body) -> Self {
        Self {
            address: body.address.to_string(),
            name: &body.name,
            kind: body.kind.label(),
            radius: body.radius,
            mu: body.mu,
            atmosphere: body.pressure.is_some(),
            solid: body.is_solid(),
            rings: body.rings.is_some(),
            orbit: body.orbit.as_ref().map(|orbit| orbit.semi_major_axis),
        }
    }
}
