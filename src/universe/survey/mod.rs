//! What there is to be found on a world, where each thing is, and what counts as a close view of it.
//!
//! Positions are in metres from the world's centre, in its own axes.

mod vantage;

use std::sync::OnceLock;

use glam::DVec3;

use super::{
    Animal, Body, Climate, Habitat, Locomotion, PlantForm, PlantSpecies, ScatterGrid, Site,
    Universe, VentKind, Vents,
};
pub(crate) use vantage::GroundVantage;

pub(crate) struct Survey {
    pub(crate) body: Body,
    pub(crate) finds: Vec<Find>,
    /// The direction of the highest ground. It takes a while to find.
    summit: OnceLock<DVec3>,
}

#[derive(Clone)]
pub(crate) struct Find {
    /// The logbook knows a find by this, so it may never change.
    pub(crate) name: String,
    pub(crate) thing: Thing,
}

#[derive(Clone, Copy)]
pub(crate) enum Thing {
    Plant(Habitat, PlantSpecies),
    Animal(Animal),
    Vents(Vents),
    Peak,
    Aurora,
}

impl Survey {
    /// A body with no ground has none.
    pub(crate) fn of(universe: &Universe, body: &Body) -> Option<Self> {
        /// The peak takes its name from the list of the species' names, beyond any of them.
        const PEAK_NUMBER: usize = 16;
        body.terrain.as_ref()?;
        let world = universe.generated_name(body.address);
        let named = |number| universe.species_name(body.address, number);
        let plants = (body
            .flora
            .iter()
            .flat_map(|flora| Habitat::ALL.into_iter().zip(flora.species)))
        .filter(|(_, species)| species.form != PlantForm::Crystal)
        .map(|(habitat, species)| (named(habitat as usize), Thing::Plant(habitat, species)));
        let animals = (Habitat::ALL.len()..).zip(Animal::all_of(universe, body));
        let animals = animals.map(|(number, animal)| (named(number), Thing::Animal(animal)));
        let vents = Vents::of(universe, body).map(|vents| {
            (
                format!(
                    "{world} {}",
                    if vents.kind == VentKind::Geyser { "Geysers" } else { "Fires" }
                ),
                Thing::Vents(vents),
            )
        });
        let has_aurora = Climate::of(universe, body).has_aurora && body.orbit.is_some();
        let features = [
            vents,
            Some((format!("Mount {}", named(PEAK_NUMBER)), Thing::Peak)),
            has_aurora.then(|| (format!("{world} Lights"), Thing::Aurora)),
        ];
        let finds = animals
            .chain(plants)
            .chain(features.into_iter().flatten())
            .map(|(name, thing)| Find { name, thing });
        let mut survey = Self { body: body.clone(), finds: Vec::new(), summit: OnceLock::new() };
        survey.finds = finds.filter(|find| survey.exists(find.thing)).collect();
        Some(survey)
    }

    /// Whether an eye that looks along `ahead` has a thing in close view. `sun` is the unit vector to the sun.
    pub(crate) fn is_in_close_view(
        &self,
        thing: Thing,
        eye: DVec3,
        ahead: DVec3,
        sun: DVec3,
    ) -> bool {
        const MAX_ANGLE: f64 = 0.5;
        let range_m = 1.4 * self.viewing_distance_m(thing);
        let is_underwater = self.body.kind.has_sea() && eye.length() < self.body.radius;
        let is_shown = |centre: &DVec3| {
            centre.distance(eye) < range_m && (*centre - eye).angle_between(ahead) < MAX_ANGLE
        };
        is_underwater == thing.is_underwater()
            && self.centres_near(thing, eye.normalize(), range_m, sun).iter().any(is_shown)
    }

    /// How far the summit is above sea level, or above the mean ground.
    pub(crate) fn peak_height_m(&self) -> f64 {
        self.body.ground_radius(self.summit()) - self.body.radius
    }

    pub(crate) fn summit(&self) -> DVec3 {
        *self.summit.get_or_init(|| self.body.tallest_peak())
    }

    /// A few worlds have no place that suits one of their species.
    fn exists(&self, thing: Thing) -> bool {
        matches!(thing, Thing::Peak | Thing::Aurora)
            || self.centres_outward(thing, DVec3::Y, DVec3::ZERO).next().is_some()
    }

    /// The distance from which a thing is well seen.
    fn viewing_distance_m(&self, thing: Thing) -> f64 {
        match thing {
            Thing::Plant(_, species) => 3.0 * f64::from(species.height_m),
            Thing::Animal(animal) => match (animal.locomotion, animal.is_giant) {
                (Locomotion::Walks, false) => 55.0,
                (Locomotion::Walks, true) => 170.0,
                (Locomotion::Flies, false) => 100.0,
                (Locomotion::Flies, true) => 430.0,
                (Locomotion::Swims, false) => 15.0,
                (Locomotion::Swims, true) => 48.0,
            },
            Thing::Vents(vents) => 1.6 * f64::from(vents.plume_height_m()),
            Thing::Peak => (0.06 * self.body.radius).max(150.0),
            Thing::Aurora => 0.18 * self.body.radius,
        }
    }

    /// The middle of each example of a thing within about `range_m` of the ground in the direction `up`.
    fn centres_near(&self, thing: Thing, up: DVec3, range_m: f64, sun: DVec3) -> Vec<DVec3> {
        /// An aurora is bright where the sine of the sun's elevation is below this.
        const DARK: f64 = -0.22;
        let body = &self.body;
        let points = |grid: ScatterGrid| grid.points(body.radius, up.as_vec3a(), range_m as f32);
        let over = |site: &Site, height_m: f32| (site.foot + site.up * height_m).as_dvec3();
        match (thing, &body.flora) {
            (Thing::Plant(habitat, _), Some(flora)) => {
                (flora.plants_at(body, &points(flora.grid)).iter())
                    .filter(|plant| plant.habitat == habitat)
                    .map(|plant| over(&plant.site, plant.height_m / 2.0))
                    .collect()
            }
            (Thing::Plant(..), None) => Vec::new(),
            (Thing::Animal(animal), _) => {
                let homes = animal.homes_at(body, &points(animal.grid));
                Vec::from_iter(
                    homes
                        .iter()
                        .map(|home| over(home, animal.height_over(home) + 0.4 * animal.length_m)),
                )
            }
            (Thing::Vents(vents), _) => {
                let sites = vents.sites_at(body, &points(vents.grid));
                Vec::from_iter(sites.iter().map(|site| over(site, 0.3 * vents.plume_height_m())))
            }
            (Thing::Peak, _) => vec![self.summit() * body.ground_radius(self.summit())],
            (Thing::Aurora, _) => {
                let cone = f64::from(Climate::AURORA_CONE);
                let level = up.with_y(0.0).normalize_or(DVec3::X) * (1.0 - cone).sqrt();
                let curtain = level.with_y(cone.sqrt().copysign(up.y));
                let radii =
                    f64::from(Climate::AURORA_RADII.start.midpoint(Climate::AURORA_RADII.end));
                Vec::from_iter((curtain.dot(sun) < DARK).then_some(curtain * radii * body.radius))
            }
        }
    }
}

impl Thing {
    /// What it is, in a few words.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Plant(_, species) => species.form.label(),
            Self::Animal(animal) => animal.label(),
            Self::Vents(vents) => vents.kind.label(),
            Self::Peak => "highest peak",
            Self::Aurora => "aurora",
        }
    }

    pub(crate) fn is_species(self) -> bool {
        matches!(self, Self::Plant(..) | Self::Animal(_))
    }

    fn is_underwater(self) -> bool {
        matches!(self, Self::Animal(Animal { locomotion: Locomotion::Swims, .. }))
    }
}
