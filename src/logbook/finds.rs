//! The species, landmarks and sights that a pilot has found, and their entries in the logbook.

use std::collections::HashMap;

use super::{Entry, EntryKind};
use crate::flight::Flight;
use crate::places::{ShareCode, Sight};
use crate::text::{describe_kind, units};
use crate::universe::{Find, Habitat, Locomotion, Sector, Survey, Thing, Universe, VentKind};

/// For each generated name, the sectors in which it was found, with the name that it has there now.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Finds(HashMap<String, Vec<(Sector, String)>>);

impl Finds {
    pub(crate) fn insert(&mut self, generated_name: &str, sector: Sector, name: String) {
        self.0.entry(generated_name.into()).or_default().push((sector, name));
    }

    /// What the pilot calls a thing in a sector, if they have found it. A system can reach over a border, so its entry may be
    /// from the next sector.
    pub(crate) fn name_of(&self, generated_name: &str, sector: Sector) -> Option<&str> {
        let mut found = self.0.get(generated_name)?.iter();
        found.find(|(other, _)| sector.is_beside(*other)).map(|(_, name)| name.as_str())
    }

    pub(crate) fn rename(&mut self, entry: &Entry, new_name: &str) {
        let is_it = |found: &&mut (Sector, String)| {
            (found.0, &found.1) == (entry.spot.sector(), &entry.name)
        };
        self.0.values_mut().flatten().filter(is_it).for_each(|(_, name)| *name = new_name.into());
    }

    pub(crate) fn has_seen(&self, sight: Sight, universe: &Universe) -> bool {
        self.name_of(&sight.title(&universe.generated_name(sight.body)), sight.body.sector)
            .is_some()
    }

    /// The things of a survey that are still to be found.
    pub(crate) fn missing<'a>(&'a self, survey: &'a Survey) -> impl Iterator<Item = &'a Find> {
        survey
            .finds
            .iter()
            .filter(|find| self.name_of(&find.name, survey.body.address.sector).is_none())
    }

    pub(crate) fn has_completed(&self, survey: &Survey) -> bool {
        self.missing(survey).next().is_none()
    }

    /// Such as "3 of 6".
    pub(crate) fn progress(&self, survey: &Survey) -> String {
        format!("{} of {}", survey.finds.len() - self.missing(survey).count(), survey.finds.len())
    }
}

impl Entry {
    pub(crate) fn of_find(find: &Find, survey: &Survey, flight: &Flight) -> Self {
        let kind = if find.thing.is_species() { EntryKind::Species } else { EntryKind::Landmark };
        let (category, facts) = (
            find.thing.label().into(),
            facts(find.thing, survey, flight.neighbourhood().universe()),
        );
        Self {
            kind,
            body: None,
            name: find.name.clone(),
            category,
            facts,
            spot: ShareCode::of(flight),
        }
    }

    pub(crate) fn of_sight(sight: Sight, flight: &Flight) -> Self {
        let universe = flight.neighbourhood().universe();
        Self {
            kind: EntryKind::Sight,
            body: None,
            name: sight.title(&universe.generated_name(sight.body)),
            category: sight.kind.name().replace('-', " "),
            facts: sight.description(universe),
            spot: ShareCode::of(flight),
        }
    }
}

/// What is known of a thing once it has been found.
pub(crate) fn facts(thing: Thing, survey: &Survey, universe: &Universe) -> String {
    let body = &survey.body;
    let place = format!("the {} {}", describe_kind(body), universe.generated_name(body.address));
    match thing {
        Thing::Plant(_, species) => format!(
            "It grows up to {:.0} m high, {} of {place}.",
            species.height_m,
            whereabouts(thing, survey)
        ),
        Thing::Animal(animal) => {
            let company = if animal.group_size == 1 {
                "alone".into()
            } else {
                format!("in groups of {}", animal.group_size)
            };
            format!("It is {:.0} m long, and lives {company} on {place}.", animal.length_m.max(1.0))
        }
        Thing::Vents(vents) => {
            format!("Their plumes rise {:.0} m over {place}.", vents.plume_height_m())
        }
        Thing::Peak => {
            format!("At {}, it is the top of {place}.", units::distance(survey.peak_height_m()))
        }
        Thing::Aurora => format!("They hang round both poles of {place}."),
    }
}

/// Where to look for a thing, in words that follow its label.
pub(crate) fn whereabouts(thing: Thing, survey: &Survey) -> &'static str {
    match thing {
        Thing::Plant(Habitat::Forest, _) => "in the wet lowlands",
        Thing::Plant(Habitat::Lowland, _) if survey.body.kind.has_sea() => {
            "on the shores and plains"
        }
        Thing::Plant(Habitat::Lowland, _) => "in the plains",
        Thing::Plant(Habitat::Highland, _) => "in the cold uplands",
        Thing::Animal(animal) => match (animal.locomotion, animal.is_giant) {
            (Locomotion::Flies, false) => "low in the air, over land",
            (Locomotion::Flies, true) => "high in the air",
            (Locomotion::Walks, _) => "on dry, level ground",
            (Locomotion::Swims, false) => "under the sea, near its bed",
            (Locomotion::Swims, true) => "under the sea, in deep water",
        },
        Thing::Vents(vents) if vents.kind == VentKind::Geyser => "on level ground",
        Thing::Vents(_) => "on high ground",
        Thing::Peak => match survey.summit().y {
            0.4.. => "in the far north",
            ..-0.4 => "in the far south",
            _ => "near the equator",
        },
        Thing::Aurora => "far north or south, at night",
    }
}
