//! The voices of fast flight and of crashes.

use super::Soundscape;
use super::dsp::{Envelope, FLAT_Q, Smoother, StateVariableFilter, WhiteNoise};

/// A broad roar, which opens up as it gets louder.
#[derive(Default)]
pub(super) struct RushVoice {
    level: Smoother,
    roar: StateVariableFilter,
}

impl RushVoice {
    pub(super) fn mix_into(
        &mut self,
        soundscape: &Soundscape,
        noise: &mut WhiteNoise,
        block: &mut [f32],
    ) {
        const GAIN: f32 = 0.8;
        const SMOOTHING_S: f32 = 0.12;
        const CUTOFF_HZ: std::ops::Range<f32> = 300.0..2400.0;
        if self.level.is_silent(soundscape.rush) {
            return;
        }
        self.roar
            .tune(CUTOFF_HZ.start + (CUTOFF_HZ.end - CUTOFF_HZ.start) * soundscape.rush, FLAT_Q);
        for sample in block {
            *sample += GAIN
                * self.level.step(soundscape.rush, SMOOTHING_S)
                * self.roar.process(noise.next()).low_pass;
        }
    }
}

/// A blast that dies away to a rumble, with the clatter of falling pieces.
#[derive(Default)]
pub(super) struct ExplosionVoice {
    envelope: Envelope,
    level: f32,
    blast: StateVariableFilter,
    clatter: StateVariableFilter,
}

impl ExplosionVoice {
    pub(super) fn trigger(&mut self) {
        self.envelope.trigger(1.0);
    }

    pub(super) fn mix_into(&mut self, noise: &mut WhiteNoise, block: &mut [f32]) {
        const DECAY_S: f32 = 0.7;
        const BLAST_GAIN: f32 = 3.0;
        /// The cutoff follows the envelope down.
        const CUTOFF_HZ: std::ops::Range<f32> = 120.0..1500.0;
        const CLATTER_GAIN: f32 = 2.0;
        const CLATTER_HZ: f32 = 1300.0;
        const CLATTER_Q: f32 = 6.0;
        const CLATTERS_PER_SECOND: f32 = 14.0;
        if self.envelope.is_silent() {
            return;
        }
        self.blast.tune(
            CUTOFF_HZ.start + (CUTOFF_HZ.end - CUTOFF_HZ.start) * self.level * self.level,
            FLAT_Q,
        );
        self.clatter.tune(CLATTER_HZ, CLATTER_Q);
        for sample in block {
            self.level = self.envelope.next(DECAY_S);
            let knock = if noise.random_event(CLATTERS_PER_SECOND) { noise.next() } else { 0.0 };
            let blast = self.blast.process(noise.next()).low_pass;
            *sample += BLAST_GAIN * self.level * blast
                + CLATTER_GAIN * self.level.sqrt() * self.clatter.process(knock).band_pass;
        }
    }
}
