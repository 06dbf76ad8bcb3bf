//! What the sources of signals show: a beacon's light, and the answer of one that has been woken.

mod answers;

use std::f32::consts::TAU;

use glam::{DQuat, DVec3, Vec3A};

use super::View;
use super::particles::{Canvas, Puff};
use super::ramp::{Ramp, ramp};
use crate::raster::{Framebuffer, Overlay, Rgb, rgb};
use crate::universe::{Body, Challenge, SignalSource};

/// A source as the eye sees it. Vectors are in metres from the eye, in the sector's axes.
struct Site<'a> {
    centre: Vec3A,
    /// The way up, and two level directions.
    axes: [Vec3A; 3],
    color: Rgb,
    /// The size of what stands there.
    size: f32,
    body: &'a Body,
    /// The centre of that body, and what turns the sector's axes into its own.
    body_centre: Vec3A,
    to_body: DQuat,
}

pub(super) fn draw(view: &View, frame: &mut Framebuffer, overlay: &mut Overlay) {
    const MAX_RANGE_M: f32 = 2e4;
    let mut canvas = Canvas::new(&view.camera, frame, overlay);
    for shown in view.sites {
        let Some(site) =
            Site::new(&shown.source, view).filter(|site| site.centre.length() < MAX_RANGE_M)
        else {
            continue;
        };
        if matches!(
            shown.source.challenge,
            Challenge::LandAtBeacon | Challenge::LandOnLoneWorld | Challenge::DiveToHeartByNight
        ) {
            site.draw_lamp(view.flicker_time(), &mut canvas);
        }
        let Some(age) =
            shown.answered_at.map(|time| (view.time - time) as f32).filter(|&age| age >= 0.0)
        else {
            continue;
        };
        match shown.source.challenge {
            Challenge::LandUnderTree => {
                site.draw_settlement(age, &mut canvas);
                site.draw_lanterns(age, &mut canvas);
            }
            _ if age > answers::BY_AGE.zero_at => {}
            Challenge::LandAtBeacon if shown.source.is_at_a_pole() => {
                site.draw_walkers(age, &mut canvas)
            }
            Challenge::LandOnMonolith => site.draw_doorway(age, &mut canvas),
            Challenge::ThreadArch => site.draw_ringing(age, &mut canvas),
            Challenge::DockWithDerelict => site.draw_running_lights(age, &mut canvas),
            Challenge::DiveToHeartByNight => site.draw_bloom(age, &mut canvas),
            Challenge::LandAtBeacon | Challenge::LandOnLoneWorld | Challenge::GrazeTwinSun => {
                site.draw_flare(age, &mut canvas)
            }
        }
    }
    if let Some(way) = view.noted_star {
        const FAR_M: f32 = 1e6;
        canvas.puff(Puff {
            centre: way.as_vec3a() * FAR_M,
            radius: 0.016 * FAR_M,
            light: rgb(0xb0d0ff) * 1.5,
            opacity: 1.0,
        });
    }
    canvas.finish();
}

impl<'a> Site<'a> {
    fn new(source: &SignalSource, view: &View<'a>) -> Option<Self> {
        let (position, world) = (
            source.position(view.neighbourhood, view.time)?,
            view.neighbourhood.body_state(source.body, view.time)?,
        );
        let (up, rotation) =
            ((position - world.position).try_normalize()?, world.body.rotation(view.time));
        let landmark = view
            .neighbourhood
            .landmark(source.sector(), view.time)
            .filter(|landmark| landmark.centre().distance(position) < 1.0);
        let (up, east) = match landmark {
            Some(landmark) => (landmark.axes * DVec3::Y, landmark.axes * DVec3::X),
            None => (up, (rotation * DVec3::X).cross(up).try_normalize()?),
        };
        let (color, size) = match source.challenge {
            Challenge::LandOnMonolith => (0x70f0ff, 70.0),
            Challenge::ThreadArch => (0xffb040, 70.0),
            Challenge::DockWithDerelict => (0xff7050, 150.0),
            Challenge::DiveToHeartByNight => (0x50ffd0, 5.0),
            Challenge::LandUnderTree => (0xffc860, 75.0),
            Challenge::LandAtBeacon | Challenge::LandOnLoneWorld | Challenge::GrazeTwinSun => {
                (0xffe0a0, 24.0)
            }
        };
        Some(Self {
            centre: view.offset_to(position),
            axes: [up, east, up.cross(east)].map(|axis| axis.as_vec3a()),
            color: rgb(color),
            size: landmark.map_or(size, |landmark| landmark.size as f32 / 2.0),
            body: world.body,
            body_centre: view.offset_to(world.position),
            to_body: rotation.inverse(),
        })
    }

    /// The point at a height and a distance from the site, both in its sizes, and an angle round it.
    fn at(&self, height: f32, distance: f32, angle: f32) -> Vec3A {
        let ([up, east, north], (sine, cosine)) = (self.axes, angle.sin_cos());
        self.centre + (up * height + (east * cosine + north * sine) * distance) * self.size
    }

    /// The point so many metres over the ground, at a distance in the site's sizes and an angle round it.
    fn on_the_ground(&self, height_m: f32, distance: f32, angle: f32) -> Vec3A {
        let up = (self.at(0.0, distance, angle) - self.body_centre).normalize();
        self.body_centre
            + up * (self.body.ground_radius(self.to_body * up.as_dvec3()) as f32 + height_m)
    }

    /// A point of light, which never shrinks to less than can be seen.
    fn glow(&self, centre: Vec3A, radius: f32, color: Rgb, opacity: f32, canvas: &mut Canvas) {
        const MIN_ANGLE: f32 = 0.012;
        canvas.puff(Puff {
            centre,
            radius: radius.max(MIN_ANGLE * centre.length()),
            light: color * 3.0,
            opacity,
        });
    }

    /// A lamp that slowly swells and fades, over a column of smaller ones.
    fn draw_lamp(&self, time: f32, canvas: &mut Canvas) {
        const PERIOD_S: f32 = 2.5;
        const BY_RANGE_M: Ramp = ramp(2500.0, 1200.0);
        let (pulse, opacity) =
            (0.8 + 0.2 * (TAU * time / PERIOD_S).sin(), BY_RANGE_M.at_scalar(self.centre.length()));
        self.glow(self.at(1.0, 0.0, 0.0), 0.3 * self.size * pulse, self.color, opacity, canvas);
        for step in 0..8_u8 {
            self.glow(
                self.at(f32::from(step) / 9.0, 0.0, 0.0),
                0.04 * self.size,
                self.color * 0.4,
                opacity,
                canvas,
            );
        }
    }
}
