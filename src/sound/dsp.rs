//! The signal-processing blocks that the voices are built from: noise, smoothing, an oscillator, a
//! filter and an envelope.

use std::f32::consts::{PI, TAU};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The time between samples, in seconds.
pub(super) const SAMPLE_PERIOD: f32 = 1.0 / super::SAMPLE_RATE as f32;
/// An inaudible level. Values below it are flushed to zero, to avoid slow subnormal arithmetic.
pub(super) const SILENT: f32 = 1e-6;
/// The quality factor that gives a filter a flat passband, without resonance.
pub(super) const FLAT_Q: f32 = 0.7;

/// A source of white noise, whose period is too long ever to repeat.
pub(super) struct WhiteNoise(ChaCha8Rng);

impl Default for WhiteNoise {
    fn default() -> Self {
        Self(ChaCha8Rng::seed_from_u64(0))
    }
}

impl WhiteNoise {
    /// The next sample, uniform in `-1..1`.
    pub(super) fn next(&mut self) -> f32 {
        self.0.next_u32() as i32 as f32 / -(i32::MIN as f32)
    }

    /// Returns true about `rate` times a second, if it is called once for each sample.
    pub(super) fn random_event(&mut self, rate: f32) -> bool {
        self.next().abs() < rate * SAMPLE_PERIOD
    }
}

/// A one-pole smoother, which moves a parameter towards its target without jumps.
#[derive(Default)]
pub(super) struct Smoother(f32);

impl Smoother {
    /// Advances by one sample. `time_constant` is in seconds.
    pub(super) fn step(&mut self, target: f32, time_constant: f32) -> f32 {
        self.step_by(target, time_constant, 1)
    }

    /// Advances by several samples at once. They must be brief compared with `time_constant`.
    pub(super) fn step_by(&mut self, target: f32, time_constant: f32, samples: usize) -> f32 {
        let gap = target - self.0;
        self.0 += if gap.abs() < SILENT {
            gap
        } else {
            gap * (samples as f32 * SAMPLE_PERIOD / time_constant)
        };
        self.0
    }

    /// Whether both the value and its target are zero.
    pub(super) fn is_silent(&self, target: f32) -> bool {
        self.0 == 0.0 && target == 0.0
    }
}

/// A low-frequency oscillator that drifts smoothly between random values in `-1..1`.
#[derive(Default)]
pub(super) struct RandomLfo {
    target: f32,
    smoothers: [Smoother; 2],
}

impl RandomLfo {
    /// Advances by `samples` samples. A new target is picked every `interval` seconds on average.
    pub(super) fn next(&mut self, interval: f32, samples: usize, noise: &mut WhiteNoise) -> f32 {
        if noise.random_event(samples as f32 / interval) {
            self.target = noise.next();
        }
        self.smoothers
            .iter_mut()
            .fold(self.target, |target, smoother| smoother.step_by(target, 0.4 * interval, samples))
    }
}

/// A sine oscillator. It stores its phase, in turns.
#[derive(Default)]
pub(super) struct Oscillator(f32);

impl Oscillator {
    /// The next sample's sine and cosine.
    pub(super) fn next(&mut self, frequency_hz: f32) -> (f32, f32) {
        self.0 = (self.0 + frequency_hz * SAMPLE_PERIOD).fract();
        (self.0 * TAU).sin_cos()
    }
}

/// A state-variable filter with trapezoidal integrators, which stays stable while it is retuned.
#[derive(Default)]
pub(super) struct StateVariableFilter {
    /// The gain of each integrator, prewarped for the cutoff frequency.
    gain: f32,
    scale: f32,
    state: [f32; 2],
}

pub(super) struct FilterOutputs {
    pub(super) low_pass: f32,
    pub(super) band_pass: f32,
}

impl StateVariableFilter {
    /// Sets the cutoff frequency and the quality factor. A `q` above [`FLAT_Q`] resonates.
    pub(super) fn tune(&mut self, frequency_hz: f32, q: f32) {
        self.gain = (PI * frequency_hz * SAMPLE_PERIOD).tan();
        self.scale = 1.0 / (1.0 + self.gain * (self.gain + 1.0 / q));
        if self.state.iter().all(|state| state.abs() < SILENT) {
            self.state = [0.0; 2];
        }
    }

    pub(super) fn process(&mut self, input: f32) -> FilterOutputs {
        let [first, second] = self.state;
        let band_pass = self.scale * (first + self.gain * (input - second));
        let low_pass = second + self.gain * band_pass;
        self.state = [2.0 * band_pass - first, 2.0 * low_pass - second];
        FilterOutputs { low_pass, band_pass }
    }
}

/// A percussive envelope, with an attack that is just long enough not to click, and an exponential
/// decay.
#[derive(Default)]
pub(super) struct Envelope {
    decay: Smoother,
    level: Smoother,
}

impl Envelope {
    pub(super) fn trigger(&mut self, peak: f32) {
        self.decay = Smoother(peak);
    }

    pub(super) fn next(&mut self, decay_s: f32) -> f32 {
        const ATTACK_S: f32 = 0.006;
        self.level.step(self.decay.step(0.0, decay_s), ATTACK_S)
    }

    pub(super) fn is_silent(&self) -> bool {
        self.level.is_silent(self.decay.0)
    }
}
