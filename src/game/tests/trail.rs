//! Follows the trail as a player would: by the signal to a system, by the clue's words to a world, and by the
//! signal's bearing to the spot. Nothing here looks at where a site is.

use glam::DVec3;
use rayon::prelude::*;

use super::exploring::pilot_game_at;
use super::*;
use crate::flight::{HULL_RADIUS, Ship, Surroundings, Target, facing};
use crate::sim::{SavedFlight, SearchStage, SimCommand};
use crate::universe::{Address, Body, PortId, System, Trail};

/// The one world of a system that a clue's words fit.
fn world_named_by<'a>(clue: &str, system: &'a System) -> &'a Body {
    let planets: Vec<&Body> = system
        .bodies
        .iter()
        .filter(|body| body.address.planet > 0 && !body.address.is_moon())
        .collect();
    let moons_of = |planet: &Body| {
        Vec::from_iter(
            system.bodies.iter().filter(|body| body.address.parent() == Some(planet.address)),
        )
    };
    let distance = |planet: &Body| planet.orbit.as_ref().unwrap().semi_major_axis;
    let ordinal = |noun: &str| {
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
            .iter()
            .position(|nth| clue.contains(&format!("the {nth} {noun}")))
    };
    let inside = planets
        .iter()
        .filter(|planet| system.belt.as_ref().is_some_and(|belt| distance(planet) < belt.radius))
        .count();
    let fits = |index: usize, planet: &Body| {
        let says = |words: &str| clue.contains(words);
        says("ringed planet") && planet.rings.is_some()
            || says("largest") && planets.iter().all(|other| other.radius <= planet.radius)
            || says("smallest") && planets.iter().all(|other| other.radius >= planet.radius)
            || says("nearest the star")
                && planets.iter().all(|other| distance(other) >= distance(planet))
            || says("furthest from")
                && planets.iter().all(|other| distance(other) <= distance(planet))
            || says(&format!("only {} planet", planet.kind.label()))
            || says("two moons") && moons_of(planet).len() == 2
            || says("inside the belt") && index + 1 == inside
            || says("outside the belt") && index == inside
            || ordinal("planet") == Some(index)
    };
    let fitting =
        Vec::from_iter(planets.iter().enumerate().filter(|(index, planet)| fits(*index, planet)));
    let [(_, planet)] = fitting[..] else { panic!("{} planets fit: {clue}", fitting.len()) };
    match (ordinal("moon"), &moons_of(planet)[..]) {
        (Some(index), moons) => moons[index],
        (None, [moon]) if clue.contains("the moon of") => moon,
        _ => planet,
    }
}

impl Game {
    fn system_sector(&self) -> Sector {
        self.flight().surroundings().reference.unwrap().body.address.sector
    }

    /// Puts the ship at rest at a point, in place of a flight there.
    fn skip_to(&mut self, point: DVec3) {
        let flight = self.flight();
        let here = Surroundings::at(flight.neighbourhood(), point, flight.time());
        let up = (point - here.reference.map_or(DVec3::ZERO, |world| world.position)).normalize();
        let ship = Ship::new(point, here.rest_velocity, facing(up.any_orthonormal_vector(), up));
        self.sim_mut().apply(SimCommand::Stop(None));
        self.sim_mut().flight_mut().relocate(ship);
    }

    fn go_to_the_target(&mut self, is_flown: bool) {
        if is_flown {
            self.keys("c");
            return self.wait_while(1.0, |game| game.sim().helm().autopilot().is_some());
        }
        let target = self.sim().target().unwrap();
        let standoff = target
            .as_body()
            .map_or(0.0, |body| body.radius * if body.is_solid() { 2.4 } else { 6.0 });
        self.skip_to(target.pose(self.flight()).position + DVec3::X * standoff);
    }

    /// Steps along the bearing, with shorter steps whenever the signal weakens, and never below the ground.
    fn home_in(&mut self) {
        let mut step = 400.0;
        for _ in 0..400 {
            let hear = |game: &Self| game.sim().helm().signal.unwrap().reception(game.flight());
            let before = hear(self);
            assert!(matches!(before.stage, SearchStage::Near | SearchStage::InSight));
            if before.strength > 0.9999 || step < 1.0 {
                return;
            }
            self.skip_to(self.flight().ship.position + before.bearing.unwrap().direction * step);
            step *= if hear(self).strength < before.strength && before.stage == SearchStage::InSight
            {
                0.6
            } else {
                1.0
            };
        }
    }

    /// Does what the clue says, at what can now be seen.
    fn do_as_told(&mut self, clue: &str) {
        let (flight, time) = (self.flight(), self.flight().time());
        let (seed, sector) = (self.universe().seed(), self.system_sector());
        let landmark = flight.neighbourhood().landmark(sector, time);
        let by_landmark = |x, y, z| {
            landmark
                .map(|landmark| landmark.base + landmark.axes * DVec3::new(x, y, z) * landmark.size)
                .unwrap_or_else(|| panic!("seed {seed}: no landmark for {clue}"))
        };
        let sink = |game: &mut Self| {
            let is_down = |_: &u32| {
                game.tap(Key::Char('f'));
                game.flight().status() != Status::Flying
            };
            assert!((0..400).find(is_down).is_some(), "seed {seed}: {clue}\n{}", game.text());
        };
        if clue.contains("Stand on top") {
            self.skip_to(by_landmark(0.0, 1.1, 0.0));
            sink(self);
        } else if clue.contains("Fly through") {
            let way = by_landmark(0.0, 0.4, -0.3) - by_landmark(0.0, 0.4, 0.3);
            let attitude = facing(way, landmark.unwrap().axes * DVec3::Y);
            self.skip_to(by_landmark(0.0, 0.4, 0.3));
            self.sim_mut().flight_mut().ship.attitude = attitude;
            self.keys("www");
            self.wait(4.0);
        } else if clue.contains("Come aboard") {
            let port = flight.neighbourhood().port(PortId::Derelict(sector), time).unwrap();
            self.skip_to(port.berth + port.outward() * 12.0);
            self.keys("l");
            self.wait_while(1.0, |game| game.sim().helm().autopilot().is_some());
        } else if clue.contains("night") {
            self.keys(" ");
            let is_night = |_: &u32| {
                let later = self.flight().ticks() + 60 * u64::from(TICKS_PER_SECOND);
                self.sim_mut().apply(SimCommand::SetClock(later));
                crate::sim::challenges::is_night(self.flight())
            };
            assert!((0..1000).find(is_night).is_some(), "seed {seed}: night never comes");
        } else if clue.contains("in the shade") {
            let (point, world) =
                (by_landmark(0.0, 0.0, 0.4), flight.surroundings().reference.unwrap());
            self.skip_to(
                point
                    + (point - world.position).normalize()
                        * (2.0 * HULL_RADIUS - world.altitude_of(point, time)),
            );
            sink(self);
        } else if seed % 10 == 0 {
            self.keys("l");
            self.wait_while(0.5, |game| game.sim().helm().autopilot().is_some());
        } else {
            sink(self);
        }
    }
}

impl Game {
    /// Closes the story that is open or due, and follows its clue until the next source answers. Unless it
    /// `is_flown`, the trips between worlds are skipped.
    pub(super) fn solve_next_step(&mut self, is_flown: bool) {
        let (seed, step) =
            (self.universe().seed(), self.play.logbook.as_ref().unwrap().trail_steps);
        self.wait_while(0.1, |game| !game.dialogs.is_open());
        self.tap(Key::Enter);
        if self.banner().is_none() {
            self.go_to_the_target(is_flown);
        }
        let clue = self
            .banner()
            .unwrap_or_else(|| panic!("seed {seed}, step {step}: no clue\n{}", self.text()));
        if clue.contains("among the stones") {
            self.keys("u");
        } else {
            let system = self.universe().system(self.system_sector());
            let world = Target::body(self.universe(), world_named_by(&clue, &system).address);
            self.cx().set_target(world);
        }
        self.go_to_the_target(is_flown);
        self.home_in();
        self.do_as_told(&clue);

        self.wait(0.1);
        let steps = self.play.logbook.as_ref().unwrap().trail_steps;
        assert_eq!(steps, step + 1, "seed {seed}: {clue}\n{}", self.text());
    }
}

/// Returns the minutes of flight that it took.
fn follow_the_trail(seed: u64, is_flown: bool) -> f64 {
    let mut game = pilot_game_at("orbit", seed);
    game.stop_recorder();
    game.keys("u");
    (0..Trail::LENGTH).for_each(|_| game.solve_next_step(is_flown));
    game.wait_for("pale dot", 45);
    game.flight().time() / 60.0
}

#[test]
fn the_clues_alone_lead_to_the_end_of_the_trail_in_a_hundred_seeds() {
    (0..100).into_par_iter().for_each(|seed| _ = follow_the_trail(seed, false));
}

#[test]
fn the_autopilot_flies_every_trip_between_the_worlds_of_a_trail() {
    println!("{:.0} minutes", follow_the_trail(42, true));
}

#[test]
fn from_a_story_esc_goes_back_to_the_list_and_enter_to_the_flight() {
    for (key, depth) in [(Key::Escape, 1), (Key::Enter, 0)] {
        let mut game = pilot_game_at("orbit", 42);
        game.send("\rlisten for\r");
        assert_eq!(game.dialogs.depth(), 2);
        game.tap(key);
        assert_eq!(game.dialogs.depth(), depth);
    }
}

#[test]
fn the_epilogue_is_told_once_at_the_pale_dot_even_after_a_save() {
    let mut game = pilot_game_at("orbit", 42);
    let star = Address::star(game.flight().sector());
    game.cx().apply(SimCommand::SetPaleDot(Some(star)));
    let saved = serde_json::to_string(&game.play.live().saved()).unwrap();
    let saved: SavedFlight = serde_json::from_str(&saved).unwrap();
    let mut game = pilot_game_at("orbit", 42);
    *game.cx().live.sim_mut() = saved.restore(game.universe().clone());
    let target = Target::body(game.universe(), star);
    game.cx().set_target(target);
    game.keys("c");
    game.wait_for("The pale dot", 200);
    assert_eq!(game.sim().helm().pale_dot, None);
}

#[test]
fn a_signal_has_no_name_and_sharpens_and_help_gives_it_away() {
    let mut game = pilot_game_at("orbit", 42);
    game.play.logbook.as_mut().unwrap().trail_steps = Trail::LENGTH;
    game.keys("u");
    let signal = game.sim().helm().signal.unwrap();
    let (far, title) = (signal.reception(game.flight()), signal.source.challenge.title());
    assert!(!game.text().contains(title) && game.sim().target().unwrap().as_body().is_some());
    for _ in 0..2 {
        game.choose_action("help me");
    }
    game.go_to_the_target(true);
    let near = signal.reception(game.flight());
    assert!(
        near.stage == SearchStage::InSight
            && near.strength > far.strength + 0.5
            && near.bearing.unwrap().spread < far.bearing.unwrap().spread
    );
}
