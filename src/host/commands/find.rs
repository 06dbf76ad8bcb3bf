//! `paledot find`: lists the best sights near a place, as text or as JSON.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::ensure;
use serde::Serialize;

use crate::host::cli::FindArgs;
use crate::places::{Sight, SightKind, best_near};
use crate::universe::{Sector, Universe};

/// With no `--radius`, the search widens through these until it has found enough.
const RADII: [i64; 3] = [3, 7, 12];

/// The JSON fields are a public interface: add to them, but never change one.
#[derive(Serialize)]
struct SightReport {
    kind: &'static str,
    name: String,
    description: String,
    sector: [i64; 3],
    /// A share code.
    place: String,
}

pub(crate) fn find(args: &FindArgs) -> anyhow::Result<()> {
    let at = args.start.at;
    let seed =
        at.map_or(args.start.universe.seed(), |place| place.seed(args.start.universe.seed()));
    let centre = at
        .map(|place| place.start(seed))
        .transpose()?
        .map_or(Sector::ORIGIN, |flight| flight.sector());
    let universe = Arc::new(Universe::new(seed));
    let kinds = Vec::from_iter(
        SightKind::ALL
            .map(|row| row.1)
            .into_iter()
            .filter(|&kind| args.kind.is_none_or(|wanted| wanted == kind)),
    );
    let is_in_range = |sight: Sight| {
        args.radius.is_none_or(|radius| {
            sight.body.sector.0.wrapping_sub(centre.0).abs().max_element() <= radius
        })
    };
    let mut reports = Vec::new();
    for radius in args.radius.map_or(RADII.to_vec(), |radius| vec![radius]) {
        let sights =
            best_near(&universe, centre, radius, &kinds, |sight| is_in_range(sight).into());
        reports = sights
            .into_iter()
            .filter_map(|sight| SightReport::new(sight, &universe))
            .take(args.limit.into())
            .collect();
        if reports.len() == usize::from(args.limit) {
            break;
        }
    }
    ensure!(
        !reports.is_empty() || args.json,
        "there is no such sight near {centre}; try a larger --radius, or another --at"
    );
    let mut out = io::stdout().lock();
    for report in reports {
        if args.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else {
            let SightReport { kind, name, description, sector: [x, y, z], place } = report;
            writeln!(
                out,
                "{name} ({kind}), in sector {x},{y},{z}\n  {description}\n  paledot --at {place}\n"
            )?;
        }
    }
    Ok(())
}

impl SightReport {
    fn new(sight: Sight, universe: &Arc<Universe>) -> Option<Self> {
        Some(Self {
            place: sight.place(universe)?.to_string(),
            kind: sight.kind.name(),
            name: sight.title(&universe.name_of(sight.body)),
            description: sight.description(universe),
            sector: sight.body.sector.0.to_array(),
        })
    }
}
