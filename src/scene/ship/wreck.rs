//! Where the pieces of a wrecked ship fly. It is all a function of the time since the crash.

use glam::{IVec3, Quat, Vec3A};

use crate::flight::Flight;
use crate::universe::CellHash;

/// Vectors are in the sector's axes.
#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Wreck {
    pub(in crate::scene) age_s: f32,
    /// The way up, or zero where nothing falls.
    pub(in crate::scene) up: Vec3A,
    /// The way that the nose was pointing.
    nose: Vec3A,
}

/// One thing that the crash threw out.
pub(in crate::scene) struct Fragment {
    /// Metres from the place of the crash.
    pub(in crate::scene) offset: Vec3A,
    pub(in crate::scene) tumble: Quat,
    pub(in crate::scene) has_landed: bool,
}

impl Wreck {
    pub(super) fn of(flight: &Flight) -> Option<Self> {
        /// An older wreck looks the same, and a longer time would lose precision.
        const SETTLED_S: f64 = 1e3;
        Some(Self {
            age_s: flight.wreck_age()?.min(SETTLED_S) as f32,
            up: flight.wreck_up().unwrap_or_default().as_vec3a(),
            nose: flight.ship.nose().as_vec3a(),
        })
    }

    /// The fragment with this number at some age. The fastest fragments are thrown at `speed` m/s.
    pub(in crate::scene) fn fragment(&self, number: i32, speed: f32, age_s: f32) -> Fragment {
        const GRAVITY: f32 = 9.0;
        /// Drag stops a fragment with this time constant, so that it stays in view.
        const DRAG_S: f32 = 2.2;
        const MAX_TUMBLE_RAD_PER_S: f32 = 7.0;
        let mut hash = CellHash::new(0, IVec3::splat(number));
        let way = hash.direction() + self.nose * 0.35;
        let level = way.reject_from_normalized(self.up) * speed * hash.range(0.3..1.0);
        let rise = speed * hash.range(0.4..1.0);
        let airborne_s = if self.up == Vec3A::ZERO { f32::MAX } else { 2.0 * rise / GRAVITY };
        let time = age_s.min(airborne_s);
        let height = rise * time - GRAVITY * time * time / 2.0;
        let slowed_time = DRAG_S * (1.0 - (-time / DRAG_S).exp());
        Fragment {
            offset: level * slowed_time + self.up * (height - time.min(1.0) * 1.5),
            tumble: Quat::from_scaled_axis(
                (hash.offset() * MAX_TUMBLE_RAD_PER_S * slowed_time).into(),
            ),
            has_landed: age_s > airborne_s,
        }
    }
}
