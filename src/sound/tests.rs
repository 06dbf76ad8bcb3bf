//! Tests that measure the level, spectrum and continuity of the synthesised sound.

use super::*;

const SECOND: usize = SAMPLE_RATE as usize;

fn soundscape(change: impl FnOnce(&mut Soundscape)) -> Soundscape {
    let mut soundscape = Soundscape { volume: 1.0, ..Soundscape::default() };
    change(&mut soundscape);
    soundscape
}

/// Plays each soundscape in turn for `seconds` seconds.
fn play(soundscapes: &[Soundscape], seconds: usize) -> Vec<f32> {
    let (mut synthesiser, mut samples) =
        (Synthesiser::default(), vec![0.0; soundscapes.len() * seconds * SECOND]);
    for (soundscape, part) in soundscapes.iter().zip(samples.chunks_mut(seconds * SECOND)) {
        synthesiser.play(soundscape, part);
    }
    samples
}

fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

fn steps(samples: &[f32]) -> Vec<f32> {
    samples.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The root mean square frequency, in hertz.
fn rms_frequency(samples: &[f32]) -> f32 {
    rms(&steps(samples)) / rms(samples) * SECOND as f32 / std::f32::consts::TAU
}

#[derive(Debug)]
struct SoundMeasurement {
    level: f32,
    frequency: f32,
}

fn all_voices() -> Soundscape {
    let (contact, is_cruising) = (GroundContact::Crashed, true);
    Soundscape {
        volume: 1.0,
        chime_count: 1,
        thrusters: 1.0,
        engine: 1.0,
        is_cruising,
        air_density: 2.0,
        speed: 1e7,
        immersion: 0.1,
        contact,
        rush: 1.0,
    }
}

#[test]
fn idle_space_and_no_volume_are_exact_silence() {
    let muted = Soundscape { volume: 0.0, ..all_voices() };
    for samples in [play(&[all_voices(), soundscape(|_| ())], 8), play(&[all_voices(), muted], 2)] {
        assert!(rms(&samples[..SECOND]) > 0.05);
        assert!(samples[samples.len() - SECOND..].iter().all(|&sample| to_pcm(sample) == 0));
    }
}

#[test]
fn nothing_clips_and_no_change_clicks() {
    let loudest = play(&[soundscape(|_| ()), all_voices()], 2);
    assert!(loudest.iter().all(|sample| sample.abs() < 0.9));
    // Without hiss, a click is all that could make a large step.
    let changes = [
        soundscape(|_| ()),
        soundscape(|soundscape| soundscape.engine = 1.0),
        soundscape(|soundscape| (soundscape.engine, soundscape.volume) = (1.0, 0.0)),
        soundscape(|soundscape| {
            (soundscape.engine, soundscape.immersion, soundscape.chime_count) = (1.0, 1.0, 1)
        }),
        soundscape(|soundscape| {
            (soundscape.contact, soundscape.chime_count) = (GroundContact::Landed, 2)
        }),
    ];
    let largest = steps(&play(&changes, 1)).into_iter().map(f32::abs).fold(0.0, f32::max);
    assert!(largest < 0.05, "{largest}");
}

#[test]
fn the_engine_follows_the_throttle_and_the_wind_the_air_and_the_speed() {
    let measure = |soundscape| {
        let samples = play(&[soundscape], 6);
        SoundMeasurement {
            level: rms(&samples[SECOND..]),
            frequency: rms_frequency(&samples[SECOND..]),
        }
    };
    let engine = |throttle| measure(soundscape(|soundscape| soundscape.engine = throttle));
    let wind = |air, speed| {
        measure(soundscape(|soundscape| (soundscape.air_density, soundscape.speed) = (air, speed)))
    };
    for (less, more) in [(engine(0.2), engine(1.0)), (wind(1.0, 20.0), wind(1.0, 200.0))] {
        assert!(
            more.level > 1.5 * less.level && more.frequency > 1.1 * less.frequency,
            "{less:?} {more:?}"
        );
    }
    assert!(wind(0.1, 100.0).level < 0.5 * wind(1.0, 100.0).level);
    let thrust = |immersion| {
        measure(soundscape(|soundscape| {
            (soundscape.thrusters, soundscape.immersion) = (1.0, immersion)
        }))
    };
    assert!(thrust(1.0).frequency < 0.5 * thrust(0.0).frequency);
}

#[test]
fn the_wind_never_repeats() {
    let samples = play(
        &[soundscape(|soundscape| (soundscape.air_density, soundscape.speed) = (1.0, 60.0))],
        20,
    );
    let piece = &samples[SECOND..][..SECOND / 20];
    for later in samples[2 * SECOND..].windows(piece.len()).step_by(8) {
        let product: f32 = piece.iter().zip(later).map(|(a, b)| a * b).sum();
        assert!(product / piece.len() as f32 / (rms(piece) * rms(later)) < 0.7);
    }
}
