//! What the steering keys and clicks do on the map: pick a target, adjust the planned burn, or move a landing site.

use glam::{DVec3, Vec2};
use strum::VariantArray;

use super::Game;
use crate::flight::{BurnParts, Conic, TICKS_PER_SECOND, Target};
use crate::sim::SimCommand;
use crate::ui::{BurnField, Map, MapPick};
use crate::universe::Address;

/// A run of presses of one key, each of which changes the burn by more than the last.
#[derive(Default)]
pub(super) struct BurnAdjustment {
    /// The last press's direction, and its real tick.
    last: Option<(f64, u64)>,
    presses: u32,
}

impl BurnAdjustment {
    /// Notes a press, and returns the number of smallest steps that it stands for.
    fn steps(&mut self, direction: f64, tick: u64) -> f64 {
        const MAX_GAP_TICKS: u64 = TICKS_PER_SECOND as u64 / 3;
        const STEPS: [f64; 12] = [1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0, 4.0, 4.0, 4.0];
        let last = self.last.replace((direction, tick));
        let is_in_a_run =
            last.is_some_and(|(way, then)| way == direction && tick - then < MAX_GAP_TICKS);
        self.presses = if is_in_a_run { self.presses + 1 } else { 0 };
        direction * STEPS[(self.presses as usize).min(STEPS.len() - 1)]
    }
}

impl Game {
    /// `direction` is on the screen, with Y downward.
    pub(super) fn on_map_direction(&mut self, direction: Vec2) {
        let Some(map) = &mut self.mode.map else { return };
        if map.is_picking_site {
            self.move_site(direction);
        } else if self.sim.flight().burn().is_none() {
            let picked = self.map_layout().and_then(|layout| layout.next_target_towards(direction));
            self.set_target(picked);
        } else if direction.x == 0.0 {
            let fields = BurnField::VARIANTS;
            let step = if direction.y > 0.0 { 1 } else { fields.len() - 1 };
            map.burn_field = fields[(map.burn_field as usize + step) % fields.len()];
        } else {
            let field = map.burn_field;
            self.adjust_burn(field, direction.x.into());
        }
    }

    pub(super) fn on_map_click(&mut self, point: Vec2) {
        match self.map_layout().and_then(|layout| layout.pick_at(point)) {
            Some(MapPick::Path(time)) => self.place_burn_by_hand(Some(time)),
            Some(MapPick::Target(target)) => self.set_target(Some(target)),
            Some(MapPick::Site(world, up)) => {
                // The first click on a world picks the world itself.
                let is_targeted = self
                    .sim
                    .target()
                    .and_then(Target::world)
                    .is_some_and(|body| body.address == world);
                let site = self.site(world, up).filter(|_| is_targeted);
                self.set_target(site.or_else(|| Target::body(self.universe(), world)));
            }
            None => {}
        }
    }

    /// Moves the planned burn to a flight time, or places an empty one there. With no time, it is a little way ahead.
    pub(super) fn place_burn_by_hand(&mut self, time: Option<f64>) {
        const LEAD_S: f64 = 90.0;
        let flight = self.flight();
        let parts =
            flight.burn().filter(|_| time.is_some()).map(|burn| burn.parts()).unwrap_or_default();
        self.command_ship(SimCommand::PlaceBurn {
            time: time.unwrap_or(flight.time() + LEAD_S),
            parts,
        });
    }

    fn adjust_burn(&mut self, field: BurnField, direction: f64) {
        /// The smallest steps: in m/s, and as a share of the orbit's period or else in seconds.
        const SPEED_STEP: f64 = 0.5;
        const PERIOD_STEP: f64 = 0.005;
        const TIME_STEP_S: std::ops::Range<f64> = 1.0..10.0;
        let steps = self.burn_adjustment.steps(direction, self.clock.ticks());
        let flight = self.flight();
        let Some(burn) = flight.burn() else { return };
        let period = flight
            .surroundings()
            .reference
            .and_then(|body| Conic::new(&flight.ship, &body).period());
        let time_step =
            (PERIOD_STEP * period.unwrap_or(f64::MAX)).clamp(TIME_STEP_S.start, TIME_STEP_S.end);
        let (mut time, mut parts): (f64, BurnParts) = (burn.time(), burn.parts());
        match field {
            BurnField::Time => time += steps * time_step,
            BurnField::Prograde => parts.prograde += steps * SPEED_STEP,
            BurnField::Normal => parts.normal += steps * SPEED_STEP,
            BurnField::Radial => parts.radial += steps * SPEED_STEP,
        }
        self.command_ship(SimCommand::PlaceBurn { time, parts });
    }

    /// Opens the map on the target's world. The site starts where it was, or else on the day side, towards the ship.
    pub(super) fn start_picking_site(&mut self) {
        let (flight, Some(target)) = (self.sim.flight(), self.sim.target()) else { return };
        let Some((world, centre)) = self.target_world() else { return };
        self.mode.map = target.world().map(|world| Map::for_picking_site(flight, world));
        if !target.is_grounded() {
            let sunward =
                target.primary_position(flight).map(|sun| (sun - centre).normalize_or_zero());
            let up =
                (flight.ship.position - centre).normalize() + 2.0 * sunward.unwrap_or_default();
            self.set_target(self.site(world, up));
        }
    }

    fn move_site(&mut self, direction: Vec2) {
        /// As a share of the map's half height.
        const STEP: f64 = 0.1;
        let (Some(map), Some(layout), Some(site)) =
            (&self.mode.map, self.map_layout(), self.sim.target())
        else {
            return;
        };
        let Some((world, centre)) = self.target_world() else { return };
        let up = site.pose(self.flight()).position - centre;
        let step = (STEP * map.half_height()).min(2.0 * STEP * up.length());
        self.set_target(self.site(world, up + layout.direction_of(direction) * step));
    }

    /// The world that the target is or moves with, and where its centre is.
    fn target_world(&self) -> Option<(Address, DVec3)> {
        let state = self.sim.target()?.body_state(self.flight())?;
        Some((state.body.address, state.position))
    }

    fn site(&self, world: Address, up: DVec3) -> Option<Target> {
        Target::site(self.universe(), world, up, self.flight().time())
    }
}
