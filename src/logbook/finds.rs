//! Notices the plants and animals that the ship comes near, and writes their logbook entries.

use super::{Entry, EntryKind};
use crate::flight::{Flight, Status, TICKS_PER_SECOND};
use crate::places::ShareCode;
use crate::text::describe_kind;
use crate::universe::{
    Address, Animal, BodyState, Habitat, Locomotion, PlantForm, ScatterGrid, Site,
};

/// A plant can be made out from this near.
const PLANT_SEEN_M: f32 = 45.0;
const TICKS_BETWEEN_LOOKS: u64 = TICKS_PER_SECOND as u64 / 2;

/// Reports each species once in a visit to its world.
#[derive(Default)]
pub(super) struct SpeciesSpotter {
    /// The world that the ship was last near, and its animals.
    world: Option<(Address, Vec<Animal>)>,
    /// The numbers of the species that have been reported there. The plants come first.
    seen: Vec<usize>,
    last_look: u64,
}

impl SpeciesSpotter {
    pub(super) fn look(&mut self, flight: &Flight, world: &BodyState) -> Vec<Entry> {
        /// No species can be seen from higher than this over the peaks.
        const MAX_HEIGHT_M: f64 = 400.0;
        let (body, universe) = (world.body, flight.neighbourhood().universe());
        let is_low = flight.ship.position.distance(world.position)
            < body.max_surface_radius() + MAX_HEIGHT_M;
        let is_due = flight.ticks().abs_diff(self.last_look) >= TICKS_BETWEEN_LOOKS;
        if !is_low || !is_due || matches!(flight.status(), Status::Crashed(..)) {
            return Vec::new();
        }
        self.last_look = flight.ticks();
        if self.world.take_if(|(address, _)| *address != body.address).is_some() {
            self.seen.clear();
        }
        let (_, animals) =
            self.world.get_or_insert_with(|| (body.address, Animal::all_of(universe, body)));

        let ship = (body.rotation(flight.time()).inverse()
            * (flight.ship.position - world.position))
            .as_vec3a();
        let points =
            |grid: ScatterGrid, range_m: f32| grid.points(body.radius, ship.normalize(), range_m);
        let (mut found, is_underwater) = (Vec::new(), flight.is_underwater());
        let place =
            format!("the {} {}", describe_kind(body), universe.generated_name(body.address));
        if let Some(flora) = body.flora.as_ref().filter(|_| !is_underwater) {
            for plant in flora.plants_at(body, &points(flora.grid, PLANT_SEEN_M)) {
                let species = flora.species[plant.habitat as usize];
                if plant.site.foot.distance(ship) < PLANT_SEEN_M
                    && species.form != PlantForm::Crystal
                {
                    let home = match plant.habitat {
                        Habitat::Forest => "the wet lowlands",
                        Habitat::Lowland if body.kind.has_sea() => "the shores and plains",
                        Habitat::Lowland => "the plains",
                        Habitat::Highland => "the cold uplands",
                    };
                    let facts = format!(
                        "It grows up to {:.0} m high, in {home} of {place}.",
                        species.height_m
                    );
                    found.push((plant.habitat as usize, species.form.label(), facts));
                }
            }
        }
        for (number, animal) in (Habitat::ALL.len()..).zip(animals.iter()) {
            let range_m = animal.seen_within_m();
            // Flyers keep above the sea, however deep it is.
            let is_near = |home: &Site| {
                let rise = if animal.locomotion == Locomotion::Flies {
                    home.depth_m.max(0.0)
                } else {
                    0.0
                };
                (home.foot + home.up * rise).distance(ship) < range_m
            };
            let can_see = is_underwater == (animal.locomotion == Locomotion::Swims);
            if can_see && animal.homes_at(body, &points(animal.grid, range_m)).iter().any(is_near) {
                let company = if animal.group_size == 1 {
                    "alone".into()
                } else {
                    format!("in groups of {}", animal.group_size)
                };
                found.push((
                    number,
                    animal.label(),
                    format!(
                        "It is {:.0} m long, and lives {company} on {place}.",
                        animal.length_m.max(1.0)
                    ),
                ));
            }
        }
        let mut entries = Vec::new();
        for (number, label, facts) in found {
            if !self.seen.contains(&number) {
                self.seen.push(number);
                let (name, spot) =
                    (universe.species_name(body.address, number), ShareCode::of(flight));
                entries.push(Entry {
                    kind: EntryKind::Species,
                    body: None,
                    name,
                    category: label.into(),
                    facts,
                    spot,
                });
            }
        }
        entries
    }
}
