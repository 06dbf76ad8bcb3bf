//! How flocks, herds and schools move. Each group circles its home, gives way to a ship that moves, and sends one of its
//! members to look at a ship that keeps still.
//!
//! A pose is a function of the time and of the ships, so the scene and the cameras agree on it without sharing any state.
//! Positions are in metres from the world's centre, in its own axes.

mod quiet_ship;

use std::f32::consts::TAU;

use glam::{IVec3, Vec3A};

use crate::math::{GOLDEN_TURN, compass, smoothstep, upright_axes};
use crate::universe::{Animal, Body, CellHash, Locomotion, ScatterPoint, Site};
pub(crate) use quiet_ship::QuietShip;

/// How the groups of one species move.
pub(crate) struct Habits {
    animal: Animal,
    /// The radius of the circle that a group follows, and its speed along that in m/s.
    roam_m: f32,
    pub(crate) speed: f32,
    /// How far the members are from the middle of their group.
    scatter_m: f32,
    /// The height that they keep over the ground or the sea.
    pub(crate) height_m: f32,
    stride_s: f32,
    /// They give way to a ship that is nearer than this.
    wary_m: f32,
    pub(crate) drawn_within_m: f32,
}

/// All that the animals of one world react to.
pub(crate) struct Disturbance<'a> {
    /// Seconds since the flight began.
    pub(crate) time: f64,
    pub(crate) ships: &'a [Vec3A],
    pub(crate) quiet_ship: Option<QuietShip>,
}

/// One animal, before the ground under it is known.
pub(crate) struct Member {
    pub(crate) position: Vec3A,
    heading: Vec3A,
    /// How far it is through a stride or a stroke, in `0..1`.
    stride: f32,
    is_curious: bool,
    hash: CellHash,
}

pub(crate) struct AnimalPose {
    /// The feet of a walker, and the middle of any other.
    pub(crate) origin: Vec3A,
    pub(crate) middle: Vec3A,
    pub(crate) up: Vec3A,
    pub(crate) forward: Vec3A,
    pub(crate) length_m: f32,
    /// How far it is through a stride or a stroke, in `0..1`.
    pub(crate) stride: f32,
    /// Whether it has left its group to look at a ship.
    pub(crate) is_curious: bool,
}

impl Habits {
    /// A group notices a quiet ship within this many times the distance at which it is wary.
    const CURIOUS_RANGE: f32 = 3.5;

    pub(crate) fn of(animal: Animal) -> Self {
        let length = animal.length_m;
        // Larger animals move faster, but take longer over each stride.
        let (roam_m, speed, stride_s, wary_m, drawn_within_m) =
            match (animal.locomotion, animal.is_giant) {
                (Locomotion::Flies, false) => (55.0, 13.0, 0.9, 45.0, 380.0),
                (Locomotion::Flies, true) => (170.0, 10.0, 6.0, 130.0, 1500.0),
                (Locomotion::Walks, false) => (18.0, 1.6, 2.2, 32.0, 340.0),
                (Locomotion::Walks, true) => (60.0, 3.5, 7.0, 90.0, 1200.0),
                (Locomotion::Swims, false) => (5.0 + length, 2.0, 0.5 + 0.3 * length, 8.0, 52.0),
                (Locomotion::Swims, true) => (30.0, 2.6, 5.0, 26.0, 130.0),
            };
        let scatter_m = 0.85 * length * (animal.group_size as f32 - 1.0).sqrt();
        Self {
            animal,
            roam_m,
            speed,
            scatter_m,
            height_m: animal.height_m(),
            stride_s,
            wary_m,
            drawn_within_m,
        }
    }

    /// No member is further than this from the centre of its group's circle.
    pub(crate) fn reach_m(&self, disturbance: &Disturbance) -> f32 {
        let roaming_m = self.roam_m + 2.0 * self.scatter_m + self.wary_m;
        match self.quiet_ship(disturbance) {
            Some(_) => roaming_m.max(Self::CURIOUS_RANGE * self.wary_m),
            None => roaming_m,
        }
    }

    /// The centre of the circle that the group with this home follows.
    pub(crate) fn centre(&self, home: &Site) -> Vec3A {
        home.foot + home.up * self.animal.height_over(home)
    }

    /// The members of the group with this home, always in the same order.
    pub(crate) fn members(&self, mut home: Site, disturbance: &Disturbance) -> Vec<Member> {
        /// Each member weaves about its place in the group, this many times in a lap.
        const WEAVES: f32 = 3.0;
        let phase = |period_s: f32| (disturbance.time / f64::from(period_s)).fract() as f32;
        let (centre, lap, size) =
            (self.centre(&home), phase(TAU * self.roam_m / self.speed), self.animal.group_size);
        let mut axes = upright_axes(home.up, home.hash.unit());
        axes.z_axis *= if home.hash.unit() < 0.5 { 1.0 } else { -1.0 };
        let member = |index: usize| {
            let mut hash = CellHash::new(home.hash.bits() as u32, IVec3::ZERO);
            let place = compass(index as f32 * GOLDEN_TURN) * (index as f32 / size as f32).sqrt()
                + Vec3A::Y * hash.range(-0.35..0.35);
            let weave = compass(lap * WEAVES + hash.unit());
            let offset = compass(lap) * self.roam_m + (place + weave * 0.15) * self.scatter_m;
            let mut member = Member {
                position: centre + axes * offset,
                heading: axes * (compass(lap + 0.25) + weave * 0.2),
                stride: phase(self.stride_s),
                is_curious: false,
                hash,
            };
            self.give_way(&mut member, home.up, disturbance);
            member
        };
        let mut members: Vec<Member> = (0..size).map(member).collect();
        if let Some(ship) = self.quiet_ship(disturbance) {
            self.come_to_look(&mut members[size - 1], &home, ship, disturbance.time);
        }
        members
    }

    /// Flyers take no notice of it.
    fn quiet_ship(&self, disturbance: &Disturbance) -> Option<QuietShip> {
        disturbance.quiet_ship.filter(|_| self.animal.locomotion != Locomotion::Flies)
    }

    /// This moves every animal outward, and keeps their order, so that none passes through another.
    fn give_way(&self, member: &mut Member, up: Vec3A, disturbance: &Disturbance) {
        /// An alarmed animal takes this many strides in the time of a calm one's.
        const FLEEING_PACE: f32 = 3.0;
        const CALMING_S: f32 = 6.0;
        let calm = self
            .quiet_ship(disturbance)
            .map_or(0.0, |ship| ship.trust(disturbance.time, CALMING_S));
        let mut alarm = 0.0_f32;
        for &ship in disturbance.ships {
            let away = (member.position - ship).reject_from_normalized(up);
            let nearness = smoothstep(1.5 * self.wary_m, 0.0, member.position.distance(ship));
            member.position +=
                away / (away.length() + 0.1 * self.wary_m) * (0.75 * self.wary_m * nearness);
            let fear = nearness * (1.0 - calm);
            member.heading = member.heading.lerp(away.normalize_or_zero(), (2.5 * fear).min(1.0));
            alarm = alarm.max(fear);
        }
        if alarm > 0.25 {
            member.stride = (member.stride * FLEEING_PACE).fract();
        }
    }

    /// Brings a member up to a ship, where it stands side on, since that is how an animal is best recognised.
    fn come_to_look(&self, member: &mut Member, home: &Site, ship: QuietShip, time: f64) {
        const STANDOFF_M: f32 = 4.0;
        const STANDOFF_LENGTHS: f32 = 2.0;
        /// It stops to one side of the way home, by this tangent, so that the rest of its group is not behind it.
        const ASIDE: f32 = 0.55;
        /// A walker that has arrived only shuffles, at this share of its pace.
        const SHUFFLING_PACE: f32 = 0.12;
        let to_home = self.centre(home) - ship.spot();
        if to_home.length() > Self::CURIOUS_RANGE * self.wary_m {
            return;
        }
        let homeward =
            to_home.reject_from_normalized(home.up).normalize_or(home.up.any_orthonormal_vector());
        let outward = (homeward + home.up.cross(homeward) * ASIDE).normalize();
        let stand = ship.spot() + outward * (STANDOFF_M + STANDOFF_LENGTHS * self.animal.length_m);
        let walk_s =
            ((stand.distance(self.centre(home)) + self.roam_m) / (2.0 * self.speed)).min(25.0);
        let progress = ship.trust(time, walk_s);
        let way = (stand - member.position).normalize_or_zero();
        let way = way * (1.0 - 2.0 * ship.alarm(time));
        let side_on = home.up.cross(outward) - outward * 0.25;
        member.heading = member
            .heading
            .lerp(way, smoothstep(0.0, 0.06, progress))
            .lerp(side_on, smoothstep(0.7, 1.0, progress));
        member.position = member.position.lerp(stand, progress);
        member.is_curious = progress > 0.0;
        if self.animal.locomotion == Locomotion::Walks && member.is_curious {
            let rested_s = (ship.quiet_s(time) - walk_s).max(0.0) * (1.0 - SHUFFLING_PACE);
            member.stride =
                ((time - f64::from(rested_s)) / f64::from(self.stride_s)).rem_euclid(1.0) as f32;
        }
    }

    /// Puts members on the ground, over it, or between the sea bed and the surface.
    pub(crate) fn poses(&self, body: &Body, members: &[Member]) -> Vec<AnimalPose> {
        const SIZES: std::ops::Range<f32> = 0.7..1.1;
        /// A flyer keeps this share of its usual height over any hill in its way.
        const MIN_HEIGHT: f32 = 0.5;
        let Animal { locomotion, length_m, .. } = self.animal;
        let point =
            |member: &Member| ScatterPoint { up: member.position.normalize(), hash: member.hash };
        let sites = body.sites(&Vec::from_iter(members.iter().map(point)));
        let pose = |(member, mut site): (&Member, Site)| {
            let (up, sea_m) = (site.up, site.depth_m.max(0.0));
            let height_m = (member.position - site.foot).dot(up);
            let height_m = match locomotion {
                Locomotion::Walks => sea_m,
                Locomotion::Flies => height_m.max(sea_m + MIN_HEIGHT * self.height_m),
                Locomotion::Swims => {
                    height_m.max(0.5 * length_m).min(site.depth_m - 0.3 * length_m)
                }
            };
            let (origin, length_m) = (site.foot + up * height_m, length_m * site.hash.range(SIZES));
            AnimalPose {
                origin,
                middle: origin
                    + up * if locomotion == Locomotion::Walks { 0.5 * length_m } else { 0.0 },
                up,
                forward: member
                    .heading
                    .reject_from_normalized(up)
                    .normalize_or(up.any_orthonormal_vector()),
                length_m,
                stride: (member.stride + site.hash.unit()).fract(),
                is_curious: member.is_curious,
            }
        };
        members.iter().zip(sites).map(pose).collect()
    }
}
