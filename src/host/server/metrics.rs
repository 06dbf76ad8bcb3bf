//! What the server counts, in the form that Prometheus reads.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use strum::{IntoStaticStr, VariantArray};

use crate::scene::Detail;

type Label = [(&'static str, &'static str); 1];

/// Its clones count together.
#[derive(Clone)]
pub(super) struct Counters {
    pub(super) frames: Counter,
    pub(super) sent_bytes: Counter,
    pub(super) turn_delay: Histogram,
    refusals: Family<Label, Counter>,
}

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Refusal {
    Full,
    TooManyFromAddress,
    TooManyLoggingIn,
    NoLogin,
    Banned,
    TooMuchInput,
}

/// What is read off the server at each scrape.
pub(super) struct Readings {
    /// For each pilot, their frames a second and the name of their level of detail.
    pub(super) pilots: Vec<(f64, String)>,
    pub(super) parked_ships: usize,
    pub(super) cores_used: f64,
    pub(super) memory_bytes: f64,
    pub(super) failed_saves: u64,
}

impl Counters {
    pub(super) fn new() -> Self {
        let refusals = Family::<Label, Counter>::default();
        // A series that starts at zero lets a rate show its first event.
        for refusal in Refusal::VARIANTS {
            refusals.get_or_create(&[("reason", refusal.into())]).inc_by(0);
        }
        let turn_delay = Histogram::new(exponential_buckets(0.001, 2.0, 10));
        Self { frames: Counter::default(), sent_bytes: Counter::default(), turn_delay, refusals }
    }

    pub(super) fn count(&self, refusal: Refusal) {
        self.refusals.get_or_create(&[("reason", refusal.into())]).inc();
    }

    pub(super) fn to_text(&self, readings: &Readings) -> String {
        let Readings { pilots, parked_ships, cores_used, memory_bytes, failed_saves } = readings;
        let shedding = Family::<Label, Gauge>::default();
        for detail in Detail::VARIANTS
            .iter()
            .filter(|&&detail| detail != Detail::Full)
            .map(|detail| detail.name())
        {
            shedding
                .get_or_create(&[("detail", detail)])
                .set(pilots.iter().filter(|(_, other)| other == detail).count() as i64);
        }
        let frame_rate =
            pilots.iter().fold(0.0, |sum, (fps, _)| sum + fps) / pilots.len().max(1) as f64;
        let mut registry = Registry::with_prefix("paledot");
        for (name, help, value) in [
            ("pilots", "Games that are running", pilots.len() as f64),
            ("parked_ships", "Ships of pilots who are away", *parked_ships as f64),
            ("frame_rate", "Frames in the last second, for the average pilot", frame_rate),
            ("cores_used", "Cores that the games kept busy in the last second", *cores_used),
            ("memory_bytes", "Resident memory", *memory_bytes),
        ] {
            registry.register(name, help, ConstGauge::new(value));
        }
        registry.register(
            "load_shedding_pilots",
            "Games that draw less because the server is overloaded",
            shedding,
        );
        registry.register(
            "turn_delay_seconds",
            "How long each turn of a game waited for a core",
            self.turn_delay.clone(),
        );
        registry.register("frames", "Frames sent", self.frames.clone());
        registry.register(
            "sent_bytes",
            "Bytes of frames, before compression and encryption",
            self.sent_bytes.clone(),
        );
        registry.register(
            "refusals",
            "Connections that were turned away or cut off",
            self.refusals.clone(),
        );
        registry.register(
            "failed_saves",
            "Attempts to write the logbook that failed",
            ConstCounter::new(*failed_saves),
        );
        let mut text = String::new();
        encode(&mut text, &registry).expect("a string takes any text");
        text
    }
}
