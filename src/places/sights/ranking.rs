//! Ranks the sights around a sector, by how rare and how near each is, and for variety.

use std::collections::HashMap;

use time::Date;

use super::{Sight, SightKind};
use crate::universe::{Address, BodyKind, SECTOR_SIZE, Sector, Universe};

/// The sights of some kinds within `radius` sectors along each axis, and the nearest black hole and pulsar however far those are.
/// The best is first. `weight` multiplies a sight's score, and leaves it out if it is zero.
pub(crate) fn best_near(
    universe: &Universe,
    centre: Sector,
    radius: i64,
    kinds: &[SightKind],
    weight: impl Fn(Sight) -> f64,
) -> Vec<Sight> {
    /// A sight this many sectors away scores half. The drive is fast between stars, so that is far.
    const HALVING_SECTORS: f64 = 14.0;
    /// Each better sight of the same kind, and each of the same body, leaves this share of the score.
    const SAME_KIND: f64 = 0.4;
    const SAME_BODY: f64 = 0.6;
    let remnants =
        [(SightKind::BlackHole, BodyKind::BlackHole), (SightKind::Pulsar, BodyKind::Pulsar)];
    let far = (remnants.into_iter().filter(|(kind, _)| kinds.contains(kind)))
        .filter_map(|(_, kind)| universe.nearest_remnant(kind, centre))
        .filter(|sector| sector.0.wrapping_sub(centre.0).abs().max_element() > radius);
    // Whether a sector has a wonder is known long before its system is.
    let wants_only_wonders = kinds.iter().all(|kind| matches!(kind, SightKind::Wonder(_)));
    let sectors = centre
        .cube(radius)
        .filter(|&sector| !wants_only_wonders || universe.wonder(sector).is_some());
    let sights = sectors
        .chain(far)
        .flat_map(|sector| Sight::all_in(&universe.system(sector), kinds, universe));
    let score = |sight: Sight| {
        let sectors = centre.metres_to(sight.body.sector).length() / SECTOR_SIZE;
        weight(sight) * libm::log(3.0 * sight.kind.sectors_for_each())
            / (1.0 + sectors / HALVING_SECTORS)
    };
    let mut scored =
        Vec::from_iter(sights.map(|sight| (score(sight), sight)).filter(|(score, _)| *score > 0.0));
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut of_kind, mut of_body) =
        (HashMap::<SightKind, f64>::new(), HashMap::<Address, f64>::new());
    for (score, sight) in scored.iter_mut().filter(|_| kinds.len() > 1) {
        let (kind, body) =
            (of_kind.entry(sight.kind).or_insert(1.0), of_body.entry(sight.body).or_insert(1.0));
        *score *= *kind * *body;
        (*kind, *body) = (*kind * SAME_KIND, *body * SAME_BODY);
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, sight)| sight).collect()
}

impl Sight {
    /// One of the best near the origin. It is the same for everyone in a seed, and comes round again after two months.
    pub(crate) fn of_the_day(universe: &Universe, date: Date) -> Option<Self> {
        const RADIUS: i64 = 4;
        /// Both are prime, so stepping by one goes through all of the other.
        const CHOICES: usize = 61;
        const STEP: usize = 23;
        let best = best_near(universe, Sector::ORIGIN, RADIUS, &SightKind::all(), |_| 1.0);
        best.into_iter().cycle().nth(date.to_julian_day().unsigned_abs() as usize * STEP % CHOICES)
    }
}
