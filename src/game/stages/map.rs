//! The map, and what the steering keys and clicks do on it: pick a target, adjust the planned burn, or move a landing site.

use glam::{DVec3, UVec2, Vec2};
use strum::VariantArray;

use super::Stage;
use crate::flight::{Conic, TICKS_PER_SECOND, Target};
use crate::game::command::Command;
use crate::game::features::burns;
use crate::game::play::Context;
use crate::settings::Action;
use crate::sim::SimCommand;
use crate::ui::{BurnField, Map, MapLayout, MapPick};
use crate::universe::Address;

pub(crate) struct MapStage {
    pub(crate) view: Map,
    arrows: Arrows,
}

/// What the arrows do.
enum Arrows {
    /// They pick a target, or adjust this part of the burn if one is planned.
    PickOrAdjust(BurnField, BurnAdjustment),
    MoveSite,
}

/// A run of presses of one key, each of which changes the burn by more than the last.
#[derive(Default)]
struct BurnAdjustment {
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

impl MapStage {
    pub(crate) fn is_picking_site(&self) -> bool {
        matches!(self.arrows, Arrows::MoveSite)
    }

    pub(crate) fn burn_field(&self) -> Option<BurnField> {
        if let Arrows::PickOrAdjust(field, _) = self.arrows { Some(field) } else { None }
    }
}

pub(crate) fn open(cx: &mut Context) {
    let view = Map::fitted(cx.flight(), cx.sim().target());
    let arrows = Arrows::PickOrAdjust(BurnField::Prograde, BurnAdjustment::default());
    *cx.stage = Stage::Map(Box::new(MapStage { view, arrows }));
}

/// Opens the map on the target's world. The site starts where it was, or else on the day side, towards the ship.
pub(crate) fn open_to_pick_site(cx: &mut Context) {
    let (flight, Some(target)) = (cx.flight(), cx.sim().target()) else { return };
    let (Some((world, centre)), Some(body)) = (target_world(cx), target.world()) else { return };
    let sunward = target.primary_position(flight).map(|sun| (sun - centre).normalize_or_zero());
    let up = (flight.ship.position - centre).normalize() + 2.0 * sunward.unwrap_or_default();
    let first_site = site(world, up, cx).filter(|_| !target.is_grounded());
    *cx.stage = Stage::Map(Box::new(MapStage {
        view: Map::over_site(flight, body),
        arrows: Arrows::MoveSite,
    }));
    cx.set_target(first_site);
}

/// The keys that do something else while the map is open.
pub(crate) fn command_for(action: Action) -> Option<Command> {
    let point = |direction| Command::new("Point across the map", move |cx| on_arrow(direction, cx));
    Some(match action {
        Action::PitchUp => point(Vec2::NEG_Y),
        Action::PitchDown => point(Vec2::Y),
        Action::YawLeft => point(Vec2::NEG_X),
        Action::YawRight => point(Vec2::X),
        Action::Map | Action::Menu => Command::new("Close the map", |cx| *cx.stage = Stage::Flight),
        Action::TargetAhead => Command::new("Centre the map", |cx| {
            if let Stage::Map(map) = cx.stage {
                map.view.recentre(cx.live.sim().target());
            }
        }),
        _ => return None,
    })
}

/// `direction` is on the screen, with Y downward.
fn on_arrow(direction: Vec2, cx: &mut Context) {
    let has_burn = cx.flight().burn().is_some();
    let Stage::Map(map) = cx.stage else { return };
    match &mut map.arrows {
        Arrows::MoveSite => move_site(direction, map.view.half_height(), cx),
        Arrows::PickOrAdjust(..) if !has_burn => {
            cx.set_target(layout(cx).and_then(|layout| layout.next_target_towards(direction)))
        }
        Arrows::PickOrAdjust(field, _) if direction.x == 0.0 => {
            let fields = BurnField::VARIANTS;
            let step = if direction.y > 0.0 { 1 } else { fields.len() - 1 };
            *field = fields[(*field as usize + step) % fields.len()];
        }
        Arrows::PickOrAdjust(field, adjustment) => {
            adjust_burn(*field, adjustment.steps(direction.x.into(), cx.tick), cx)
        }
    }
}

pub(super) fn on_click(cell: UVec2, cx: &mut Context) {
    let point = cx.surface.viewport().and_then(|viewport| viewport.point_at(cell));
    match layout(cx).zip(point).and_then(|(layout, point)| layout.pick_at(point)) {
        Some(MapPick::Path(time)) => {
            let parts = cx.flight().burn().map(|burn| burn.parts()).unwrap_or_default();
            burns::plan(SimCommand::PlaceBurn { time, parts }, cx);
        }
        Some(MapPick::Target(target)) => cx.set_target(Some(target)),
        Some(MapPick::Site(world, up)) => {
            // The first click on a world picks the world itself.
            let is_targeted =
                cx.sim().target().and_then(Target::world).is_some_and(|body| body.address == world);
            let site = site(world, up, cx).filter(|_| is_targeted);
            cx.set_target(site.or_else(|| Target::body(cx.universe(), world)));
        }
        None => {}
    }
}

fn adjust_burn(field: BurnField, steps: f64, cx: &mut Context) {
    /// The smallest steps: in m/s, and as a share of the orbit's period or else in seconds.
    const SPEED_STEP: f64 = 0.5;
    const PERIOD_STEP: f64 = 0.005;
    const TIME_STEP_S: std::ops::Range<f64> = 1.0..10.0;
    let flight = cx.flight();
    let Some(burn) = flight.burn() else { return };
    let period =
        flight.surroundings().reference.and_then(|body| Conic::new(&flight.ship, &body).period());
    let time_step =
        (PERIOD_STEP * period.unwrap_or(f64::MAX)).clamp(TIME_STEP_S.start, TIME_STEP_S.end);
    let (mut time, mut parts) = (burn.time(), burn.parts());
    match field {
        BurnField::Time => time += steps * time_step,
        BurnField::Prograde => parts.prograde += steps * SPEED_STEP,
        BurnField::Normal => parts.normal += steps * SPEED_STEP,
        BurnField::Radial => parts.radial += steps * SPEED_STEP,
    }
    cx.command_ship(SimCommand::PlaceBurn { time, parts });
}

fn move_site(direction: Vec2, half_height: f64, cx: &mut Context) {
    /// As a share of the map's half height.
    const STEP: f64 = 0.1;
    let (Some(layout), Some(target), Some((world, centre))) =
        (layout(cx), cx.sim().target(), target_world(cx))
    else {
        return;
    };
    let up = target.pose(cx.flight()).position - centre;
    let step = (STEP * half_height).min(2.0 * STEP * up.length());
    cx.set_target(site(world, up + layout.direction_of(direction) * step, cx));
}

/// Where things are on the map at this moment, for picking one of them.
fn layout(cx: &Context) -> Option<MapLayout> {
    let (Stage::Map(map), Some(viewport)) = (&cx.stage, cx.surface.viewport()) else { return None };
    Some(map.view.layout(cx.sim(), viewport.aspect(), viewport.dots()))
}

/// The world that the target is or moves with, and where its centre is.
fn target_world(cx: &Context) -> Option<(Address, DVec3)> {
    let state = cx.sim().target()?.body_state(cx.flight())?;
    Some((state.body.address, state.position))
}

fn site(world: Address, up: DVec3, cx: &Context) -> Option<Target> {
    Target::site(cx.universe(), world, up, cx.flight().time())
}
