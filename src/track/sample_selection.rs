//! Chooses the few samples of a chunk from which all the others can be interpolated.
//!
//! This is the Douglas-Peucker algorithm: the sample that is reproduced worst is kept, again and again,
//! until the rest are within tolerance or the chunk is full.

use super::chunk::stored_sample_bytes;
use super::frame_locator::FrameLocator;
use super::motion::{Sample, Span};

/// The samples of one chunk take at most this much, which keeps ten minutes under a megabyte.
const MAX_SAMPLE_BYTES: usize = 2700;

const POSITION_TOLERANCE_M: f64 = 0.04;
/// Away from surfaces, the tolerance grows by this share of the distance from the frame's origin.
const FAR_POSITION_TOLERANCE: f64 = 2e-5;
const ATTITUDE_TOLERANCE_RAD: f64 = 0.002;
const VELOCITY_TOLERANCE: f64 = 0.5;
/// The tolerance of the velocity grows by this share of the speed.
const FAST_VELOCITY_TOLERANCE: f64 = 0.01;
const THRUST_TOLERANCE: f64 = 0.2;
const THROTTLE_TOLERANCE: f64 = 0.02;
/// In flight ticks. A fractional warp flies a whole number in each real tick, so it is always a little off.
const CLOCK_TOLERANCE: f64 = 1.5;
/// No other error counts for more than this many tolerances. So when a chunk is full, as it is when a
/// ship tumbles under warp, the position is still right.
const MAX_LESSER_ERROR: f64 = 4.0;

/// The samples between two that are kept.
struct Gap {
    first: usize,
    last: usize,
    /// The one that is reproduced worst, and its error in tolerances.
    worst: usize,
    error: f64,
}

/// `samples` has one for each tick, and at least two.
pub(super) fn select(samples: &[Sample], locator: &mut FrameLocator) -> Vec<Sample> {
    let last = samples.len() - 1;
    let mut gaps = vec![Gap::new(samples, 0, last, locator)];
    let mut bytes =
        stored_sample_bytes(&samples[0], None) + stored_sample_bytes(&samples[last], None);
    while let Some(index) = (0..gaps.len())
        .max_by(|&a, &b| gaps[a].error.total_cmp(&gaps[b].error))
        .filter(|&index| gaps[index].error > 1.0)
    {
        let Gap { first, last, worst, .. } = gaps[index];
        bytes += stored_sample_bytes(&samples[worst], Some(samples[first].frame));
        if bytes > MAX_SAMPLE_BYTES {
            break;
        }
        let halves = [(first, worst), (worst, last)]
            .map(|(first, last)| Gap::new(samples, first, last, locator));
        gaps.splice(index..=index, halves);
    }
    gaps.iter().map(|gap| gap.first).chain([last]).map(|index| samples[index]).collect()
}

impl Gap {
    fn new(samples: &[Sample], first: usize, last: usize, locator: &mut FrameLocator) -> Self {
        let span = Span::new(&samples[first], &samples[last], locator);
        let mut gap = Self { first, last, worst: first, error: 0.0 };
        for (index, sample) in samples.iter().enumerate().take(last).skip(first + 1) {
            let error =
                error(&span, sample, sample.flight_ticks - samples[first].flight_ticks, locator);
            if error > gap.error {
                (gap.worst, gap.error) = (index, error);
            }
        }
        gap
    }
}

/// How badly a span reproduces a sample that is `flown` flight ticks into it, in tolerances.
fn error(span: &Span, sample: &Sample, flown: u64, locator: &mut FrameLocator) -> f64 {
    let position_tolerance = match sample.frame.is_near_surfaces() {
        true => POSITION_TOLERANCE_M,
        false => POSITION_TOLERANCE_M + FAR_POSITION_TOLERANCE * sample.motion.position.length(),
    };
    let (tick, flown) = (f64::from(sample.tick), flown as f64);
    let (truth, guess) = (sample.in_frame(span.frame(), locator).motion, span.motion_after(flown));
    let (thrust_fraction, throttle) = span.controls_at(tick);
    let lesser = [
        2.0 * (truth.attitude.inverse() * guess.attitude).xyz().length() / ATTITUDE_TOLERANCE_RAD,
        truth.velocity.distance(guess.velocity)
            / (VELOCITY_TOLERANCE + FAST_VELOCITY_TOLERANCE * truth.velocity.length()),
        sample.thrust_fraction.distance(thrust_fraction) / THRUST_TOLERANCE,
        (sample.throttle - throttle).abs() / THROTTLE_TOLERANCE,
    ];
    let lesser = lesser.into_iter().fold(0.0, f64::max);
    (truth.position.distance(guess.position) / position_tolerance)
        .max((span.flown_at(tick) - flown).abs() / CLOCK_TOLERANCE)
        .max(MAX_LESSER_ERROR * lesser / (MAX_LESSER_ERROR - 1.0 + lesser))
}
