//! Turns the nose for a player whose terminal reports no releases.
//!
//! Nothing can tell a tap from a hold before the key first repeats. So a press starts a glide: a limited turn that lasts until
//! that repeat would come. A wrong guess is cheap, since a glide ends at whatever it was turning towards, or at the opposite key.
//! Angles are in radians, and each pair is pitch up and yaw left.

use glam::DVec2;

use super::aim::{Aim, pitch_to_level};
use super::auto_repeat::{AutoRepeat, Press};
use crate::flight::TICK;
use crate::sim::Simulation;

const DEGREE: f64 = std::f64::consts::PI / 180.0;
/// How far one press turns: in a race or in sport mode, elsewhere, and when the nose is nearly right already.
const SPORT_STEP: f64 = 11.5 * DEGREE;
const STEP: f64 = 8.0 * DEGREE;
const FINE_STEP: f64 = 2.0 * DEGREE;
/// A press that may be a first repeat turns no further. If the key is let go before the next, the turn must not run far on.
const LIKELY_REPEAT_STEP: f64 = 7.0 * DEGREE;
const MAX_QUEUED_STEPS: f64 = 10.0;
/// A glide starts this many times as fast as its mean, so that it answers at once and ends gently.
const FRONT_LOADING: f64 = 1.4;
const MIN_GLIDE_S: f64 = 0.4;
/// A press against one that is younger than this is a correction, and turns half as far.
const CORRECTION_S: f64 = 1.5;
/// The pilot sees a gate late. With the nose this near to it, one more press the same way answers an error that has gone.
const NEARLY_ON_GATE: f64 = 10.0 * DEGREE;

/// The rate, per second, at which the last of the way to an aim is closed.
const CLOSING_RATE: f64 = 7.0;
/// The nose is on an aim that is nearer than this.
const ON_AIM: f64 = 1.0 * DEGREE;

/// A hold gathers speed at this many radians a second in each second.
const HOLD_ACCELERATION: f64 = 200.0 * DEGREE;
/// A hold fades out in this time once a repeat is overdue, so that one which is merely late only slows it.
const FADE_S: f64 = 0.08;
/// A hold turns as fast as it can without going further than this while the game finds out that it has ended.
const MAX_BLIND_TURN: f64 = 4.4 * DEGREE;
/// A hold that has brought the nose to a gate rests there for the time that it takes to see that and let go.
const REST_ON_GATE_S: f64 = 0.5;

#[derive(Default)]
pub(super) struct GuessedTurn {
    /// One for pitch, and one for yaw.
    glides: [Glide; 2],
    /// A glide that steers to the aim, in both pitch and yaw.
    homing: Option<Homing>,
    hold: Option<Hold>,
    latest: Option<LatestStep>,
    /// What was asked for in the last tick, in radians a second.
    rate: DVec2,
}

#[derive(Clone, Copy, Default)]
struct Glide {
    angle_left: f64,
    seconds_left: f64,
}

struct Homing {
    key: DVec2,
    glide: Glide,
}

struct Hold {
    key: DVec2,
    speed: f64,
    /// The time until the next repeat is overdue. It goes on below zero.
    due_in_s: f64,
    max_speed: f64,
    /// How much longer a hold that has brought the nose to a gate rests there. It is zero for any other.
    rest_s: f64,
}

struct LatestStep {
    key: DVec2,
    angle: f64,
    age_s: f64,
}

impl GuessedTurn {
    /// `key` is the unit direction of the key's turn.
    pub(super) fn on_press(
        &mut self,
        key: DVec2,
        press: Press,
        repeats: &AutoRepeat,
        sim: &Simulation,
    ) {
        let aim = Aim::of(sim);
        let homes = aim.is_some_and(|aim| is_meant(&aim, key));
        if press == Press::Repeat {
            return self.hold(
                key,
                homes && aim.is_some_and(|aim| aim.is_gate),
                repeats.interval_s(),
            );
        }
        self.hold = None;
        let full = if sim.flight().is_in_sport_flight() { SPORT_STEP } else { STEP };
        let is_nearly_on_gate =
            aim.is_some_and(|aim| aim.is_gate && aim.bearing.length() < NEARLY_ON_GATE);
        let angle = match self.latest.as_ref().filter(|latest| latest.age_s < CORRECTION_S) {
            _ if homes => full,
            Some(latest) if latest.key == key && is_nearly_on_gate => FINE_STEP,
            Some(latest) if latest.key == -key => (latest.angle / 2.0).max(FINE_STEP),
            _ => full,
        };
        self.latest = Some(LatestStep { key, angle, age_s: 0.0 });
        let angle =
            if press == Press::LikelyRepeat { angle.min(LIKELY_REPEAT_STEP) } else { angle };
        let seconds_left = repeats.bridge_s().max(MIN_GLIDE_S);
        let axis = usize::from(key.x == 0.0);
        self.homing.take_if(|homing| homing.key == -key);
        if homes {
            let queued = self.homing.take().map_or(0.0, |homing| homing.glide.angle_left.min(full));
            self.homing =
                Some(Homing { key, glide: Glide { angle_left: queued + angle, seconds_left } });
            self.glides = Default::default();
            return;
        }
        let queued = (self.glides[axis].angle_left * key[axis]).max(0.0);
        let to_level =
            pitch_to_level(sim).map(|pitch| pitch * key.x).filter(|&pitch| pitch - queued > ON_AIM);
        let angle = (queued + angle).min(to_level.unwrap_or(f64::MAX)).min(MAX_QUEUED_STEPS * full);
        self.glides[axis] = Glide { angle_left: angle * key[axis], seconds_left };
    }

    fn hold(&mut self, key: DVec2, is_towards_gate: bool, interval_s: f64) {
        let rest_s = if is_towards_gate { REST_ON_GATE_S } else { 0.0 };
        let max_speed = MAX_BLIND_TURN / (interval_s + FADE_S / 2.0);
        let begun = Hold { key, speed: self.rate.length(), due_in_s: 0.0, max_speed, rest_s };
        let hold = self.hold.take().filter(|hold| hold.key == key).unwrap_or(begun);
        self.hold = Some(Hold { due_in_s: interval_s, max_speed, ..hold });
        (self.homing, self.latest) = (None, None);
        self.glides[usize::from(key.x == 0.0)] = Glide::default();
    }

    /// Returns the rate of turn to ask for in the next tick, in radians a second. The ship will turn by `still_to_turn` even
    /// if nothing more is asked.
    pub(super) fn tick(&mut self, still_to_turn: DVec2, sim: &Simulation) -> DVec2 {
        if let Some(latest) = &mut self.latest {
            latest.age_s += TICK;
        }
        let needs_aim =
            self.homing.is_some() || self.hold.as_ref().is_some_and(|hold| hold.rest_s > 0.0);
        let error = needs_aim.then(|| Aim::of(sim)).flatten().map(|aim| aim.turn - still_to_turn);
        self.rate = DVec2::from(self.glides.each_mut().map(|glide| glide.advance(glide.rate())));
        self.homing
            .take_if(|homing| homing.glide.seconds_left <= 0.0 || !leads_to(homing.key, error));
        if let Some((homing, error)) = self.homing.as_mut().zip(error) {
            let rate = (error * CLOSING_RATE).clamp_length_max(homing.max_rate());
            homing.glide.advance(rate.length());
            self.rate += rate;
        }
        self.hold.take_if(|hold| hold.due_in_s <= -FADE_S);
        if let Some(hold) = &mut self.hold {
            self.rate += hold.advance(error);
        }
        self.rate
    }
}

impl Glide {
    fn rate(&self) -> f64 {
        (FRONT_LOADING * self.angle_left) / self.seconds_left.max(FRONT_LOADING * TICK)
    }

    /// Spends one tick at this rate, and returns it.
    fn advance(&mut self, rate: f64) -> f64 {
        self.seconds_left -= TICK;
        self.angle_left = if self.seconds_left > 0.0 { self.angle_left - rate * TICK } else { 0.0 };
        rate
    }
}

impl Homing {
    /// The way is known, so most of the turn comes at once. The rest creeps on until a repeat would come.
    fn max_rate(&self) -> f64 {
        const CREEP_RATE: f64 = 5.0 * DEGREE;
        const RUSH_S: f64 = 0.3;
        let Glide { angle_left, seconds_left } = self.glide;
        CREEP_RATE + (angle_left - CREEP_RATE * seconds_left).max(0.0) / RUSH_S
    }
}

impl Hold {
    /// `error` is the turn to the aim.
    fn advance(&mut self, error: Option<DVec2>) -> DVec2 {
        self.due_in_s -= TICK;
        self.speed = (self.speed + HOLD_ACCELERATION * TICK).min(self.max_speed);
        let speed = self.speed * (1.0 + self.due_in_s / FADE_S).clamp(0.0, 1.0);
        let Some(error) = error.filter(|_| self.rest_s > 0.0 && leads_to(self.key, error)) else {
            self.rest_s = 0.0;
            return self.key * speed;
        };
        if error.length() < 2.0 * ON_AIM {
            self.rest_s -= TICK;
            self.speed = 0.0;
        }
        (error * CLOSING_RATE).clamp_length_max(speed.max(2.0 * ON_AIM * CLOSING_RATE))
    }
}

/// Whether a key was pressed to turn to an aim. A pilot in a race steers for little but the gate. Elsewhere the key must
/// point squarely at a target that one glide can reach.
fn is_meant(aim: &Aim, key: DVec2) -> bool {
    let (min_agreement, reach) = if aim.is_gate { (0.55, f64::MAX) } else { (0.8, STEP) };
    aim.agreement_with(key) > min_agreement && (ON_AIM..reach).contains(&aim.bearing.length())
}

/// A turn never goes far against its own key, as it would if the next gate lay the other way.
fn leads_to(key: DVec2, error: Option<DVec2>) -> bool {
    const MAX_AGAINST: f64 = 6.0 * DEGREE;
    error.is_some_and(|error| error.dot(key) > -MAX_AGAINST)
}
