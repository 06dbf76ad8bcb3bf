//! `paledot sector`: what sectors hold, as a table or as JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::cli::SectorArgs;
use crate::universe::{Body, System, Universe};

/// The JSON fields are a public promise: add, never change. Units are SI.
#[derive(Serialize)]
struct SectorLine<'a> {
    sector: [i64; 3],
    /// From the sector's corner to the first body.
    centre: Option<[f64; 3]>,
    bodies: Vec<BodyLine<'a>>,
    /// The distance of the asteroid belt from the star.
    belt: Option<f64>,
}

#[derive(Serialize)]
struct BodyLine<'a> {
    address: String,
    name: &'a str,
    kind: &'static str,
    radius: f64,
    mu: f64,
    atmosphere: bool,
    solid: bool,
    rings: bool,
    /// The semi-major axis of its orbit about its parent.
    orbit: Option<f64>,
}

pub(super) fn describe(args: &SectorArgs) -> anyhow::Result<()> {
    let universe = Universe::new(args.universe.seed);
    let mut out = BufWriter::new(io::stdout().lock());
    for system in args.sector.cube(args.radius).map(|sector| universe.system(sector)) {
        if args.json {
            writeln!(out, "{}", serde_json::to_string(&SectorLine::new(&system))?)?;
        } else {
            table(&system, &mut out)?;
        }
    }
    Ok(out.flush()?)
}

fn table(system: &System, out: &mut impl Write) -> io::Result<()> {
    if system.bodies.is_empty() {
        return writeln!(out, "Sector {} is empty.\n", system.sector);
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
    for body in system.bodies.iter().map(BodyLine::new) {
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

impl<'a> SectorLine<'a> {
    fn new(system: &'a System) -> Self {
        Self {
            sector: system.sector.0.to_array(),
            centre: system.bodies.first().map(|_| system.centre.to_array()),
            bodies: system.bodies.iter().map(BodyLine::new).collect(),
            belt: system.belt.as_ref().map(|belt| belt.radius),
        }
    }
}

impl<'a> BodyLine<'a> {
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
