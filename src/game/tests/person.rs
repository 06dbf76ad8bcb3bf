//! A simulated person at a modelled terminal: the measure by which steering is judged. Nothing here may be tuned to suit
//! the game.
//!
//! They see only where the race's marker is on an 80x24 screen, to the nearest cell and 250 to 350 ms late. They hold one key
//! at a time, for about as long as the error suggests, and sometimes tap. Picture and keys cross a link with a round trip of 150 ms.

use std::collections::VecDeque;

use glam::Vec2;

use super::*;
use crate::flight::TICK;
use crate::term::MouseAction;

/// In seconds, like every time here. A key takes up to the jitter more or less.
const ONE_WAY: f64 = 0.075;
const JITTER: f64 = 0.02;
const REPEAT_INTERVAL: f64 = 0.04;
/// How fast the person believes that a held key turns the view, in half heights of it a second.
const BELIEVED_RATE: f32 = 1.3;
/// A smaller error is left alone, and one below the second gets a tap. Both are in half heights of the view.
const TOLERANCE: f32 = 0.09;
const TAP_BELOW: f32 = 0.18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Device {
    /// A terminal that reports only presses, and repeats a held key after so many seconds.
    Presses {
        repeat_delay: f64,
    },
    Releases,
    Mouse,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Careful,
    /// Presses any arrow, for any time.
    Random,
    Idle,
}

pub(super) struct Person {
    device: Device,
    style: Style,
    rng: Rng,
    reaction: f64,
    /// The share of their own turns that they allow for before they have seen them, from 0 to 1.
    anticipation: f32,
    now: f64,
    /// The marker in each recent tick, from the oldest, in half heights rightward and downward from the middle of the view.
    sights: VecDeque<Vec2>,
    /// The turn that they believe they made in each of those ticks.
    own_turns: VecDeque<Vec2>,
    held: Option<HeldKey>,
    next_decision: f64,
    pointer: Vec2,
    /// Each with the time at which it reaches the game.
    on_the_link: VecDeque<(f64, Input)>,
}

struct HeldKey {
    key: Key,
    direction: Vec2,
    until: f64,
    next_repeat: f64,
}

impl Person {
    pub(super) fn new(device: Device, style: Style, seed: u64) -> Self {
        let mut rng = Rng::from_seed(seed);
        Self {
            device,
            style,
            reaction: rng.range(0.25..0.35),
            anticipation: rng.range(0.0..1.0) as f32,
            rng,
            now: 0.0,
            sights: VecDeque::new(),
            own_turns: VecDeque::new(),
            held: None,
            next_decision: 0.0,
            pointer: Vec2::ZERO,
            on_the_link: VecDeque::new(),
        }
    }

    /// Looks, acts, and lets one tick of the game pass.
    pub(super) fn play_tick(&mut self, game: &mut Game) {
        self.sights.push_back(game.marker_in_view());
        self.own_turns.push_back(
            self.held
                .as_ref()
                .map_or(Vec2::ZERO, |held| held.direction * BELIEVED_RATE * TICK as f32),
        );
        if self.sights.len() as f64 * TICK > self.reaction + ONE_WAY {
            let (seen, _) = (self.sights.pop_front().unwrap(), self.own_turns.pop_front());
            match self.device {
                Device::Mouse => self.move_mouse(seen, game),
                _ => self.use_keys(seen - self.own_turns.iter().sum::<Vec2>() * self.anticipation),
            }
        }
        self.deliver_and_tick(game);
    }

    /// Holds one key for a time, and lets the game run until `after` seconds later. Calls `look` in each tick, with the
    /// time since the press would reach the game over a steady link.
    pub(super) fn hold(
        &mut self,
        key: Key,
        seconds: f64,
        after: f64,
        game: &mut Game,
        mut look: impl FnMut(f64, &mut Game),
    ) {
        let pressed_at = self.now;
        self.press(key, Vec2::ZERO, seconds);
        while self.now < pressed_at + seconds + after {
            self.keep_holding();
            self.deliver_and_tick(game);
            look(self.now - pressed_at - ONE_WAY, game);
        }
    }

    fn deliver_and_tick(&mut self, game: &mut Game) {
        while let Some(&(_, input)) = self.on_the_link.front().filter(|(at, _)| *at <= self.now) {
            self.on_the_link.pop_front();
            game.input(input);
        }
        game.tick();
        self.now += TICK;
    }

    fn use_keys(&mut self, error: Vec2) {
        self.keep_holding();
        if self.held.is_some() || self.now < self.next_decision {
            return;
        }
        let error = match self.style {
            Style::Careful => error,
            Style::Random => self.rng.in_cube(-0.6..0.6).truncate().as_vec2(),
            Style::Idle => return,
        };
        let (key, direction) = match (error.x.abs() > error.y.abs(), error.x < 0.0, error.y < 0.0) {
            (true, true, _) => (Key::Left, Vec2::NEG_X),
            (true, false, _) => (Key::Right, Vec2::X),
            (false, _, true) => (Key::Up, Vec2::NEG_Y),
            (false, _, false) => (Key::Down, Vec2::Y),
        };
        let size = error.dot(direction);
        if size > TOLERANCE {
            let (tap, is_tap) =
                (self.rng.range(0.06..0.1), size < TAP_BELOW || self.rng.chance(0.2));
            let suggested = f64::from(size / BELIEVED_RATE) * self.rng.range(0.7..1.3);
            self.press(key, direction, if is_tap { tap } else { suggested.max(tap) });
        }
    }

    fn press(&mut self, key: Key, direction: Vec2, seconds: f64) {
        let delay =
            if let Device::Presses { repeat_delay } = self.device { repeat_delay } else { 0.5 };
        self.held = Some(HeldKey {
            key,
            direction,
            until: self.now + seconds,
            next_repeat: self.now + delay,
        });
        self.send(Input::Key(key, KeyEventType::Press));
    }

    fn keep_holding(&mut self) {
        let has_releases = self.device == Device::Releases;
        if let Some(held) = self.held.take_if(|held| self.now >= held.until) {
            self.next_decision = self.now + self.rng.range(0.1..0.3);
            if has_releases {
                self.send(Input::Key(held.key, KeyEventType::Release));
            }
        } else if let Some(held) = self.held.as_mut().filter(|held| self.now >= held.next_repeat) {
            held.next_repeat += REPEAT_INTERVAL;
            let key = held.key;
            self.send(Input::Key(
                key,
                if has_releases { KeyEventType::Repeat } else { KeyEventType::Press },
            ));
        }
    }

    /// The hand follows the marker, a tenth of a second behind the eye and not quite steadily.
    fn move_mouse(&mut self, seen: Vec2, game: &Game) {
        if self.now >= self.next_decision {
            self.next_decision = self.now + 0.03;
            self.pointer =
                self.pointer.lerp(seen + self.rng.in_cube(-0.1..0.1).truncate().as_vec2(), 0.3);
            self.send(Input::Mouse(
                MouseAction::Move,
                game.surface().viewport().unwrap().cell_at(self.pointer),
            ));
        }
    }

    /// A link keeps the order of what it carries.
    fn send(&mut self, input: Input) {
        let at = self.now + ONE_WAY + self.rng.range(-JITTER..JITTER);
        self.on_the_link
            .push_back((self.on_the_link.back().map_or(at, |&(last, _)| at.max(last)), input));
    }
}

impl Game {
    /// The middle of the cell that has the marker: the ring, or the arrow at the edge of the view.
    fn marker_in_view(&mut self) -> Vec2 {
        let (viewpoint, viewport, flight) =
            (self.viewpoint(), self.surface().viewport().unwrap(), self.flight());
        let Some(way) =
            flight.race().and_then(|race| race.way_to_gate(race.marked_gate(flight), flight))
        else {
            return Vec2::ZERO;
        };
        let seen = (viewpoint.attitude.inverse() * way).as_vec3();
        let sideways = Vec2::new(seen.x, -seen.y);
        let half_height = viewport
            .direction_of(Vec2::Y, &viewpoint)
            .angle_between(viewport.direction_of(Vec2::ZERO, &viewpoint));
        let point = sideways / (-seen.z * half_height.tan() as f32);
        let is_in_view = seen.z < 0.0 && point.abs().max_element() < 1.0;
        let point = if is_in_view { point } else { sideways * 0.8 / sideways.abs().max_element() };
        viewport.point_at(viewport.cell_at(point)).unwrap()
    }
}
