//! The few parts that every voice is made of.

use std::f32::consts::{PI, TAU};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Seconds.
pub(super) const SAMPLE: f32 = 1.0 / super::SAMPLE_RATE as f32;
/// A level that cannot be heard. Cutting off at it keeps sums out of the slow, subnormal numbers.
pub(super) const SILENT: f32 = 1e-6;

/// White noise, which does not repeat in any lifetime.
pub(super) struct Noise(ChaCha8Rng);

impl Default for Noise {
    fn default() -> Self {
        Self(ChaCha8Rng::seed_from_u64(0))
    }
}

impl Noise {
    /// Uniform in `-1..1`.
    pub(super) fn next(&mut self) -> f32 {
        self.0.next_u32() as i32 as f32 / -(i32::MIN as f32)
    }

    /// True about so many times a second, if it is asked for each sample.
    pub(super) fn happens(&mut self, rate: f32) -> bool {
        self.next().abs() < rate * SAMPLE
    }
}

/// A value that follows another, and never jumps.
#[derive(Default)]
pub(super) struct Glide(f32);

impl Glide {
    /// One sample on, taking about `seconds` for most of the way.
    pub(super) fn follow(&mut self, goal: f32, seconds: f32) -> f32 {
        self.follow_for(goal, seconds, 1)
    }

    pub(super) fn follow_for(&mut self, goal: f32, seconds: f32, samples: usize) -> f32 {
        let gap = goal - self.0;
        self.0 += if gap.abs() < SILENT { gap } else { gap * (samples as f32 * SAMPLE / seconds) };
        self.0
    }

    /// Whether it is at nothing, and is to stay there.
    pub(super) fn rests(&self, goal: f32) -> bool {
        self.0 == 0.0 && goal == 0.0
    }
}

/// A value that drifts about within `-1..1`.
#[derive(Default)]
pub(super) struct Wander {
    goal: f32,
    glides: [Glide; 2],
}

impl Wander {
    /// So many samples on, changing its mind about every so many `seconds`.
    pub(super) fn next(&mut self, seconds: f32, samples: usize, noise: &mut Noise) -> f32 {
        if noise.happens(samples as f32 / seconds) {
            self.goal = noise.next();
        }
        self.glides
            .iter_mut()
            .fold(self.goal, |goal, glide| glide.follow_for(goal, 0.4 * seconds, samples))
    }
}

/// A phase, in turns.
#[derive(Default)]
pub(super) struct Oscillator(f32);

impl Oscillator {
    /// The next sample's sine and cosine.
    pub(super) fn next(&mut self, hertz: f32) -> (f32, f32) {
        self.0 = (self.0 + hertz * SAMPLE).fract();
        (self.0 * TAU).sin_cos()
    }
}

/// Two integrators in a loop, by the trapezoidal rule: it stays stable while it is retuned.
#[derive(Default)]
pub(super) struct Filter {
    step: f32,
    scale: f32,
    memory: [f32; 2],
}

pub(super) struct Bands {
    pub(super) low: f32,
    pub(super) band: f32,
}

impl Filter {
    /// `sharpness` is the quality factor: 0.7 is flat, and more rings.
    pub(super) fn tune(&mut self, hertz: f32, sharpness: f32) {
        self.step = (PI * hertz * SAMPLE).tan();
        self.scale = 1.0 / (1.0 + self.step * (self.step + 1.0 / sharpness));
        if self.memory.iter().all(|memory| memory.abs() < SILENT) {
            self.memory = [0.0; 2];
        }
    }

    pub(super) fn pass(&mut self, input: f32) -> Bands {
        let [first, second] = self.memory;
        let band = self.scale * (first + self.step * (input - second));
        let low = second + self.step * band;
        self.memory = [2.0 * band - first, 2.0 * low - second];
        Bands { low, band }
    }
}

/// The loudness of something struck: it rises at once, but not in a step, and dies away.
#[derive(Default)]
pub(super) struct Stroke {
    energy: Glide,
    level: Glide,
}

impl Stroke {
    pub(super) fn strike(&mut self, force: f32) {
        self.energy = Glide(force);
    }

    pub(super) fn next(&mut self, decay: f32) -> f32 {
        const ATTACK: f32 = 0.006;
        self.level.follow(self.energy.follow(0.0, decay), ATTACK)
    }

    pub(super) fn rests(&self) -> bool {
        self.level.rests(self.energy.0)
    }
}
