//! Sound as a meter hears it.

use super::*;

const SECOND: usize = SAMPLE_RATE as usize;

fn scape(change: impl FnOnce(&mut Soundscape)) -> Soundscape {
    let mut scape = Soundscape { volume: 1.0, ..Soundscape::default() };
    change(&mut scape);
    scape
}

/// So many seconds of each soundscape in turn.
fn play(scapes: &[Soundscape], seconds: usize) -> Vec<f32> {
    let (mut synthesiser, mut samples) =
        (Synthesiser::default(), vec![0.0; scapes.len() * seconds * SECOND]);
    for (scape, part) in scapes.iter().zip(samples.chunks_mut(seconds * SECOND)) {
        synthesiser.play(scape, part);
    }
    samples
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

fn steps(samples: &[f32]) -> Vec<f32> {
    samples.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The root mean square frequency, in hertz.
fn brightness(samples: &[f32]) -> f32 {
    loudness(&steps(samples)) / loudness(samples) * SECOND as f32 / std::f32::consts::TAU
}

fn everything() -> Soundscape {
    let (footing, is_cruising) = (Footing::Wrecked, true);
    Soundscape {
        volume: 1.0,
        chimes: 1,
        thrusters: 1.0,
        engine: 1.0,
        is_cruising,
        air_density: 2.0,
        speed: 1e7,
        immersion: 0.1,
        footing,
    }
}

#[test]
fn idle_space_and_no_volume_are_exact_silence() {
    let muted = Soundscape { volume: 0.0, ..everything() };
    for samples in [play(&[everything(), scape(|_| ())], 8), play(&[everything(), muted], 2)] {
        assert!(loudness(&samples[..SECOND]) > 0.05);
        assert!(samples[samples.len() - SECOND..].iter().all(|&sample| quantised(sample) == 0));
    }
}

#[test]
fn nothing_clips_and_no_change_clicks() {
    let loudest = play(&[scape(|_| ()), everything()], 2);
    assert!(loudest.iter().all(|sample| sample.abs() < 0.9));
    // Without hiss, a click is all that could make a large step.
    let changes = [
        scape(|_| ()),
        scape(|scape| scape.engine = 1.0),
        scape(|scape| (scape.engine, scape.volume) = (1.0, 0.0)),
        scape(|scape| (scape.engine, scape.immersion, scape.chimes) = (1.0, 1.0, 1)),
        scape(|scape| (scape.footing, scape.chimes) = (Footing::Landed, 2)),
    ];
    let largest = steps(&play(&changes, 1)).into_iter().map(f32::abs).fold(0.0, f32::max);
    assert!(largest < 0.05, "{largest}");
}

#[test]
fn the_engine_follows_the_throttle_and_the_wind_the_air_and_the_speed() {
    let heard = |scape| {
        let samples = play(&[scape], 6);
        (loudness(&samples[SECOND..]), brightness(&samples[SECOND..]))
    };
    let engine = |throttle| heard(scape(|scape| scape.engine = throttle));
    let wind = |air, speed| heard(scape(|scape| (scape.air_density, scape.speed) = (air, speed)));
    for (less, more) in [(engine(0.2), engine(1.0)), (wind(1.0, 20.0), wind(1.0, 200.0))] {
        assert!(more.0 > 1.5 * less.0 && more.1 > 1.1 * less.1, "{less:?} {more:?}");
    }
    assert!(wind(0.1, 100.0).0 < 0.5 * wind(1.0, 100.0).0);
    let thrust =
        |immersion| heard(scape(|scape| (scape.thrusters, scape.immersion) = (1.0, immersion)));
    assert!(thrust(1.0).1 < 0.5 * thrust(0.0).1);
}

#[test]
fn the_wind_never_repeats() {
    let samples = play(&[scape(|scape| (scape.air_density, scape.speed) = (1.0, 60.0))], 20);
    let piece = &samples[SECOND..][..SECOND / 20];
    for later in samples[2 * SECOND..].windows(piece.len()).step_by(8) {
        let product: f32 = piece.iter().zip(later).map(|(a, b)| a * b).sum();
        assert!(product / piece.len() as f32 / (loudness(piece) * loudness(later)) < 0.7);
    }
}
