//! Lists what is in sight of a ship, and scores each thing by how good a picture it would make.

use glam::{DVec3, Vec3, Vec3A};

use super::close_up::{ZOOMS, zoom_to_frame};
use super::subject::{Anchor, Outlook, Subject};
use crate::text::describe_kind;
use crate::universe::{
    Animal, BodyState, Habitat, Locomotion, PlantForm, SightLines, Station, Vents, sea_habitat,
};
use crate::wildlife::Habits;

/// How interesting each kind of thing is, when it is plainly seen.
mod interest {
    pub(super) const SHIP: f32 = 12.0;
    pub(super) const STATION_OR_WONDER: f32 = 8.0;
    pub(super) const GIANT: f32 = 5.0;
    pub(super) const PLANET_OF_A_MOON: f32 = 5.0;
    pub(super) const WALKER_OR_SWIMMER: f32 = 4.0;
    pub(super) const FLYER: f32 = 2.4;
    pub(super) const VENT: f32 = 2.2;
    pub(super) const WORLD_AT_NIGHT: f32 = 2.0;
    pub(super) const PLANT: f32 = 1.4;
    pub(super) const WORLD_BY_DAY: f32 = 0.8;
    pub(super) const CORAL: f32 = 0.8;
    pub(super) const BOULDER: f32 = 0.4;
    /// Anything that scores less is not worth leaving the ordinary view for.
    pub(super) const LEAST: f32 = 0.2;
}

/// What may be looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// For a ship that is under way.
    OtherShips,
    /// For reduced motion.
    SlowThings,
    Everything,
}

pub(super) struct Candidate {
    pub(super) subject: Subject,
    pub(super) score: f32,
}

struct Survey<'a> {
    outlook: Outlook<'a>,
    scope: Scope,
    /// It is `None` away from the ground.
    ground: Option<(BodyState<'a>, SightLines<'a>)>,
    found: Vec<Candidate>,
}

/// The order is the same from one survey to the next.
pub(super) fn survey(outlook: Outlook, scope: Scope) -> Vec<Candidate> {
    const CLUTTER_RANGE_M: f32 = 170.0;
    let flight = outlook.flight;
    let world = flight.surroundings().reference;
    let ground = world
        .filter(|world| world.body.is_solid() && flight.is_low() && scope != Scope::OtherShips);
    let ground = ground.map(|world| {
        let eye = world.to_local(flight.ship.position, flight.time()).as_vec3a();
        (world, SightLines::around(world.body, eye, CLUTTER_RANGE_M))
    });
    let mut survey = Survey { outlook, scope, ground, found: Vec::new() };
    survey.add_ships();
    if let Some(world) = world.filter(|_| scope != Scope::OtherShips) {
        survey.add_station_and_wonder(world);
        if survey.ground.is_some() {
            let eye = world.to_local(flight.ship.position, flight.time()).as_vec3a();
            survey.add_animals(world, eye);
            if flight.is_underwater() {
                survey.add_corals(world, eye);
            } else {
                survey.add_vents(world, eye);
                survey.add_worlds(world);
                survey.add_plants_and_boulders(world, eye);
            }
        }
    }
    survey.found
}

impl Survey<'_> {
    /// Scores a subject that is at `position`, in the sector's coordinates.
    fn add(&mut self, subject: Subject, position: DVec3, interest: f32) {
        /// A long lens flattens a picture, and this one halves the score.
        const DULL_ZOOM: f32 = 13.0;
        /// What is in the sky is checked against the skyline within this distance.
        const SKYLINE_M: f64 = 700.0;
        let flight = self.outlook.flight;
        let offset = position - flight.ship.position - subject.vantage(flight);
        let zoom = zoom_to_frame(subject.size_m, offset.length());
        if !ZOOMS.contains(&zoom) {
            return;
        }
        let clarity = self.ground.as_ref().map_or(1.0, |(world, lines)| {
            let nearer = if matches!(subject.anchor, Anchor::World(_)) {
                SKYLINE_M / offset.length()
            } else {
                1.0
            };
            let centre = world.to_local(flight.ship.position + offset * nearer, flight.time());
            let rise =
                offset.normalize().dot((flight.ship.position - world.position).normalize()) as f32;
            // Things are known by their outlines from the side, and a camera cannot follow them overhead.
            lines.clarity(centre.as_vec3a(), subject.size_m * nearer as f32)
                * (1.0 - rise * rise).powi(2)
        });
        let ahead_weight = 0.8 + 0.2 * offset.normalize().dot(flight.ship.nose()) as f32;
        let score = interest * clarity * ahead_weight / (1.0 + (zoom as f32 / DULL_ZOOM).powi(2));
        if score > interest::LEAST {
            self.found.push(Candidate { subject, score });
        }
    }

    fn add_on_world(&mut self, subject: Subject, world: BodyState, centre: Vec3A, interest: f32) {
        let rotation = world.body.rotation(self.outlook.flight.time());
        self.add(subject, world.position + rotation * centre.as_dvec3(), interest);
    }

    fn add_standing(
        &mut self,
        [name, kind]: [&str; 2],
        world: BodyState,
        (centre, size_m): (Vec3A, f32),
        interest: f32,
    ) {
        let anchor = Anchor::Ground { world: world.body.address, centre: centre.into() };
        self.add_on_world(
            Subject { name: name.into(), kind: kind.into(), size_m, anchor },
            world,
            centre,
            interest,
        );
    }

    fn add_ships(&mut self) {
        /// A ship is wide and flat, so this is less than its length.
        const SIZE_M: f32 = 6.0;
        for ship in self.outlook.other_ships {
            let subject = Subject {
                name: ship.call_sign.clone(),
                kind: "ship".into(),
                size_m: SIZE_M,
                anchor: Anchor::Ship(ship.id),
            };
            self.add(subject, ship.position, interest::SHIP);
        }
    }

    fn add_station_and_wonder(&mut self, world: BodyState) {
        /// From its port a station is seen end on, against its planet. From here it has a shape, against space.
        const STATION_VANTAGE_M: Vec3 = Vec3::new(-190.0, -45.0, 225.0);
        const STATION_NEAR_M: f64 = 500.0;
        let (neighbourhood, time) =
            (self.outlook.flight.neighbourhood(), self.outlook.flight.time());
        let address = world.body.address;
        if let Some(state) = neighbourhood.station_state(address, time) {
            let (name, size_m) = (state.station.name.clone(), Station::BOUND_M as f32);
            let is_near =
                state.position.distance(self.outlook.flight.ship.position) < STATION_NEAR_M;
            let anchor =
                Anchor::Station { planet: address, vantage: is_near.then_some(STATION_VANTAGE_M) };
            let subject = Subject { name, kind: "station".into(), size_m, anchor };
            self.add(subject, state.position, interest::STATION_OR_WONDER);
        }
        if let Some(landmark) = neighbourhood.landmark(address.sector, time) {
            let (name, size_m) = (landmark.kind.title().into(), 0.75 * landmark.size as f32);
            let subject = Subject {
                name,
                kind: "wonder".into(),
                size_m,
                anchor: Anchor::Landmark(address.sector),
            };
            self.add(subject, landmark.centre(), interest::STATION_OR_WONDER);
        }
    }

    /// All of them are put in each other's way before any is scored.
    fn add_animals(&mut self, world: BodyState, eye: Vec3A) {
        /// With reduced motion, an animal may move this many of its lengths in a second.
        const SLOW: f32 = 0.3;
        const CURIOUS_BONUS: f32 = 1.7;
        let (flight, body) = (self.outlook.flight, world.body);
        let (universe, ships) = (flight.neighbourhood().universe(), self.outlook.ships_over(world));
        let disturbance = self.outlook.disturbance(world, &ships);
        let mut seen = Vec::new();
        for (species, animal) in (0_u8..).zip(Animal::all_of(universe, body)) {
            if (animal.locomotion == Locomotion::Swims) != flight.is_underwater() {
                continue;
            }
            let (habits, name) = (
                Habits::of(animal),
                universe.species_name(body.address, Habitat::ALL.len() + usize::from(species)),
            );
            // Water dims an animal, and towards the edge of its range it is drawn smaller.
            let range_m = habits.drawn_within_m * if flight.is_underwater() { 0.5 } else { 0.7 };
            let (interest, size) = match animal.locomotion {
                _ if animal.is_giant => (interest::GIANT, 1.0),
                Locomotion::Walks => (interest::WALKER_OR_SWIMMER, 1.0),
                Locomotion::Swims => (interest::WALKER_OR_SWIMMER, 0.85),
                Locomotion::Flies => (interest::FLYER, 1.2),
            };
            let points = animal.grid.points(
                body.radius,
                eye.normalize(),
                range_m + habits.reach_m(&disturbance),
            );
            for home in animal.homes_at(body, &points) {
                for (member, pose) in
                    (0..).zip(habits.poses(body, &habits.members(home, &disturbance)))
                {
                    let (way, distance) = (pose.middle - eye).normalize_and_length();
                    let is_slow = pose.is_curious || habits.speed < SLOW * pose.length_m;
                    let side_on = if pose.is_curious {
                        CURIOUS_BONUS
                    } else {
                        1.0 - 0.7 * way.dot(pose.forward).powi(2)
                    };
                    let nearness =
                        if flight.is_underwater() { 1.0 - 0.6 * distance / range_m } else { 1.0 };
                    if distance < range_m && (is_slow || self.scope == Scope::Everything) {
                        let anchor = Anchor::Animal {
                            world: body.address,
                            species,
                            home: home.up.into(),
                            member,
                        };
                        let subject = Subject {
                            name: name.clone(),
                            kind: animal.label().into(),
                            size_m: size * pose.length_m,
                            anchor,
                        };
                        seen.push((subject, pose, interest * side_on * nearness));
                    }
                }
            }
        }
        if let Some((_, lines)) = &mut self.ground {
            for (_, pose, _) in &seen {
                lines.block([pose.middle; 2], 0.45 * pose.length_m);
            }
        }
        for (subject, pose, interest) in seen {
            self.add_on_world(subject, world, pose.middle, interest);
        }
    }

    fn add_corals(&mut self, world: BodyState, eye: Vec3A) {
        const RANGE_M: f32 = 16.0;
        const SIZE_M: f32 = 3.2;
        let points =
            sea_habitat::coral_grid(world.body).points(world.body.radius, eye.normalize(), RANGE_M);
        for coral in sea_habitat::corals_at(world.body, &points) {
            let centre = coral.foot + coral.up * (0.4 * SIZE_M);
            if centre.distance(eye) < RANGE_M {
                self.add_standing(["", "coral"], world, (centre, SIZE_M), interest::CORAL);
            }
        }
    }

    fn add_vents(&mut self, world: BodyState, eye: Vec3A) {
        let Some(vents) = Vents::of(self.outlook.flight.neighbourhood().universe(), world.body)
        else {
            return;
        };
        let (size_m, kind) = (0.6 * vents.plume_height_m(), vents.kind.label());
        for vent in vents.sites_at(
            world.body,
            &vents.grid.points(world.body.radius, eye.normalize(), 7.0 * size_m),
        ) {
            let centre = vent.foot + vent.up * (0.4 * size_m);
            // Steam is lost against ground.
            if self.ground.as_ref().is_some_and(|(_, lines)| lines.has_sky_behind(centre)) {
                self.add_standing(["", kind], world, (centre, size_m), interest::VENT);
            }
        }
    }

    /// The planets and moons in the sky, by how much of each is lit.
    fn add_worlds(&mut self, ground: BodyState) {
        let flight = self.outlook.flight;
        let Some(system) = flight.neighbourhood().system_in(ground.body.address.sector) else {
            return;
        };
        let eye = flight.ship.position;
        let is_sky_bright = ground.body.pressure.is_some()
            && (system.centre - eye).dot(eye - ground.position) > 0.0;
        let interest =
            if is_sky_bright { interest::WORLD_BY_DAY } else { interest::WORLD_AT_NIGHT };
        let worlds = system.locate_all(flight.time());
        for world in worlds.filter(|world| {
            !world.body.kind.is_stellar() && world.body.address != ground.body.address
        }) {
            let body = world.body;
            let lit = (1.0
                + (eye - world.position)
                    .normalize()
                    .dot((system.centre - world.position).normalize_or_zero()))
                / 2.0;
            let size_m = body.rings.map_or(2.0 * body.radius, |rings| 1.3 * rings.outer) as f32;
            let subject = Subject {
                name: body.name.clone(),
                kind: describe_kind(body),
                size_m,
                anchor: Anchor::World(body.address),
            };
            let interest = if ground.body.address.parent() == Some(body.address) {
                interest::PLANET_OF_A_MOON
            } else {
                interest
            };
            self.add(subject, world.position, interest * 1.5 * lit as f32);
        }
    }

    fn add_plants_and_boulders(&mut self, world: BodyState, eye: Vec3A) {
        /// Further away, some plants and boulders are not drawn at their full size.
        const RANGE_M: f32 = 100.0;
        const MIN_BOULDER_RADIUS_M: f32 = 1.8;
        let Some((_, lines)) = &self.ground else { return };
        let (plants, boulders) = (lines.plants.clone(), lines.boulders.clone());
        if let Some(flora) = &world.body.flora {
            let universe = self.outlook.flight.neighbourhood().universe();
            let names = Habitat::ALL
                .map(|habitat| universe.species_name(world.body.address, habitat as usize));
            for plant in plants.iter().filter(|plant| plant.site.foot.distance(eye) < RANGE_M) {
                let form = flora.species[plant.habitat as usize].form;
                let name =
                    if form == PlantForm::Crystal { "" } else { &names[plant.habitat as usize] };
                let centre = plant.site.foot + plant.site.up * (0.5 * plant.height_m);
                self.add_standing(
                    [name, form.label()],
                    world,
                    (centre, 0.9 * plant.height_m),
                    interest::PLANT,
                );
            }
        }
        for boulder in boulders.iter().filter(|boulder| boulder.radius_m > MIN_BOULDER_RADIUS_M) {
            let centre = boulder.site.foot + boulder.site.up * (0.7 * boulder.radius_m);
            if centre.distance(eye) < RANGE_M {
                self.add_standing(
                    ["", "boulder"],
                    world,
                    (centre, 1.7 * boulder.radius_m),
                    interest::BOULDER,
                );
            }
        }
    }
}
