//! The end of the trail. Night falls and the instruments fade, the tree lets its lanterns go, and the view turns to the pale dot.

use glam::DVec3;

use super::Feature;
use crate::cameras::{self, Viewpoint};
use crate::flight::{Flight, Status, TICK, Target, facing};
use crate::game::dialogs::Page;
use crate::game::play::{Context, Effect};
use crate::logbook::Entry;
use crate::math::smoothstep64;
use crate::settings::Action;
use crate::sim::{SimCommand, TimeOfDay};
use crate::universe::{Address, SECTOR_SIZE, SignalSource, Trail};

/// Night falls in about this many seconds, however long the day has left.
const DUSK_S: f64 = 8.0;
/// These count from nightfall.
const TURN_S: std::ops::Range<f64> = 15.0..21.0;
const STORY_S: f64 = 27.0;

pub(super) struct Endings;

pub(crate) struct Ending {
    tree: SignalSource,
    /// In real seconds.
    age_s: f64,
    /// The flight tick at which it will be dark.
    nightfall: u64,
    night: Option<Night>,
}

#[derive(Clone, Copy)]
struct Night {
    /// The ending's age when it fell.
    since_s: f64,
    pale_dot: Option<Address>,
    is_story_told: bool,
}

impl Feature for Endings {
    fn tick(&self, cx: &mut Context) {
        let Some(mut ending) = cx.live.ending.take() else { return tell_epilogue_on_arrival(cx) };
        ending.age_s += TICK;
        // A pilot who takes off has had enough of it, and is told the story at once.
        let has_left = !matches!(cx.flight().status(), Status::Landed(_));
        if ending.night.is_none() && (has_left || ending.hasten_night(cx)) {
            cx.apply(SimCommand::SetWarp(1));
            cx.live.search.note_answer(ending.tree, cx.flight().time());
            ending.night = Some(Night {
                since_s: ending.age_s,
                pale_dot: pale_dot(cx.flight()),
                is_story_told: false,
            });
        }
        match &mut ending.night {
            Some(night) if night.is_story_told => return,
            Some(night) if has_left || ending.age_s > night.since_s + STORY_S => {
                night.is_story_told = true;
                tell_story(night.pale_dot, cx);
            }
            Some(night) if (0.0..TICK).contains(&(ending.age_s - night.since_s - TURN_S.end)) => {
                cx.notices.announce("From here our old sun is a pale dot.")
            }
            _ => {}
        }
        cx.live.ending = Some(ending);
    }
}

impl Ending {
    pub(super) fn begin(tree: SignalSource, flight: &Flight) -> Self {
        Self {
            tree,
            age_s: 0.0,
            nightfall: TimeOfDay::Night.next(flight).unwrap_or(0),
            night: None,
        }
    }

    /// Warps time, and returns whether it is night. If the host allows too little warp, the rest of the day is skipped.
    fn hasten_night(&self, cx: &mut Context) -> bool {
        let left_s = self.nightfall as f64 * TICK - cx.flight().time();
        if left_s > 0.0 && (self.age_s > 1.5 * DUSK_S || cx.settings().reduced_motion) {
            cx.apply(SimCommand::SetClock(self.nightfall));
            return true;
        }
        let warp = (left_s / (DUSK_S - self.age_s).max(0.3)).ceil() as u32;
        cx.apply(SimCommand::SetWarp(warp.clamp(1, cx.helm().max_warp)));
        left_s <= 0.0
    }

    /// From 0 while the instruments are as usual, to 1 once they are gone.
    pub(crate) fn fade(&self) -> f32 {
        smoothstep64(0.5, 4.0, self.age_s) as f32
    }

    /// The way to the pale dot, once the view has begun to turn to it.
    pub(crate) fn shown_star(&self, flight: &Flight) -> Option<DVec3> {
        let night = self.night.filter(|night| self.age_s > night.since_s + TURN_S.start)?;
        Some(way_to(night.pale_dot?, flight)?.normalize())
    }

    pub(crate) fn viewpoint(&self, flight: &Flight, is_motion_reduced: bool) -> Option<Viewpoint> {
        const DISTANCE_M: f64 = 330.0;
        const ZOOM: f64 = 1.8;
        /// The tangent of the angle by which the dot is above the middle, where the story's page leaves it in sight.
        const ABOVE: f64 = 0.24;
        let tree = self.tree.position(flight.neighbourhood(), flight.time())?;
        let view = cameras::monument_view(
            flight,
            tree,
            DISTANCE_M,
            if is_motion_reduced { 0.0 } else { self.age_s },
        );
        let Some((night, star)) = self.night.zip(self.shown_star(flight)) else {
            return Some(view);
        };
        let turned = if is_motion_reduced {
            1.0
        } else {
            smoothstep64(TURN_S.start, TURN_S.end, self.age_s - night.since_s)
        };
        let up = (flight.ship.position - flight.surroundings().reference?.position)
            .reject_from_normalized(star)
            .normalize();
        let attitude = view.attitude.slerp(facing(star - up * ABOVE, up), turned);
        Some(Viewpoint { attitude, zoom: 1.0 + (ZOOM - 1.0) * turned, ..view })
    }
}

/// A small star, some sectors away, that stands well up in the sky.
fn pale_dot(flight: &Flight) -> Option<Address> {
    const SECTORS: std::ops::Range<f64> = 1.5..6.0;
    const BEST_HEIGHT: f64 = 0.7;
    let up = (flight.ship.position - flight.surroundings().reference?.position).normalize();
    let scored = flight.sector().cube(SECTORS.end as i64).map(Address::star).filter_map(|star| {
        let (way, distance) = way_to(star, flight)?.normalize_and_length();
        let radius = flight.neighbourhood().universe().star(star.sector)?.radius;
        SECTORS
            .contains(&(distance / SECTOR_SIZE))
            .then_some(((way.dot(up) - BEST_HEIGHT).abs() + radius / 1e6, star))
    });
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, star)| star)
}

fn way_to(star: Address, flight: &Flight) -> Option<DVec3> {
    let position = flight.neighbourhood().universe().star(star.sector)?.position;
    Some(flight.sector().metres_to(star.sector) + position - flight.ship.position)
}

fn tell_story(pale_dot: Option<Address>, cx: &mut Context) {
    let star = pale_dot.and_then(|star| Target::body(cx.universe(), star));
    // The hint line has faded with the instruments.
    let enter = cx.key(Action::Confirm);
    let afterword = star.as_ref().map(|star| {
        format!("The pale dot is {}, which is now your target. {enter} goes on.", star.name())
    });
    if let Some((entry, logbook)) =
        pale_dot.and_then(|star| Entry::of_pale_dot(star, cx.flight())).zip(cx.logbook.as_mut())
    {
        logbook.log(entry);
    }
    cx.apply(SimCommand::SetPaleDot(pale_dot));
    cx.set_target(star);
    let story = cx.universe().trail().steps[Trail::LENGTH - 1].story;
    let page = Page::new(format!("Signal {0} of {0}", Trail::LENGTH), story);
    cx.open(page.with_afterword(afterword));
    cx.request(Effect::Save);
}

fn tell_epilogue_on_arrival(cx: &mut Context) {
    let Some(star) = cx.helm().pale_dot.filter(|_| cx.helm().autopilot().is_none()) else { return };
    let is_its_target =
        |target: &&Target| target.as_body().is_some_and(|body| body.address == star);
    if cx.sim().target().filter(is_its_target).is_some_and(|star| star.is_reached(cx.flight())) {
        cx.apply(SimCommand::SetPaleDot(None));
        cx.open(Page::new("The pale dot", Trail::EPILOGUE));
    }
}
