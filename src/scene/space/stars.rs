//! The dots in the sky: the real stars of the sectors around, and the planets of the nearest.

use glam::{DVec3, Vec3A};

use crate::curve::ease;
use crate::lanes::{LANES, Wide3, widest};
use crate::raster::{Camera, Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::scene::Eye;
use crate::scene::cache::Cache;
use crate::scene::light::star_color;
use crate::universe::{Kind, SECTOR_SIZE, Sector, Site, Star};

/// Sectors: stars fade out at this distance, before their sector is unloaded.
const RANGE: i64 = 8;
/// The angular radius of a star that is drawn at full brightness.
const BRIGHT: f32 = 1.05e-3;

const PLANET: Rgb = rgb(0xa8c8f0);
const BELT: Rgb = rgb(0x54483c);

#[derive(Default)]
pub(in crate::scene) struct Stars {
    known: Cache<Sector, Option<Star>, 6000>,
    /// The sector whose coordinates `sky` is in.
    origin: Option<Sector>,
    sky: Vec<Point>,
    /// The same stars in lanes, in sectors from the origin, to rule most of them out quickly.
    rough: Vec<Wide3>,
}

struct Point {
    position: DVec3,
    radius: f32,
    color: Rgb,
}

impl Stars {
    pub(in crate::scene) fn draw(&mut self, eye: &Eye, frame: &Framebuffer, overlay: &mut Overlay) {
        widest!({
            if self.origin != Some(eye.locale.sector()) {
                self.load(eye);
            }
            let dots = eye.camera.resized(overlay.size());
            let mut sky = Sky { dots, frame, overlay };
            let edge = RANGE as f32 * SECTOR_SIZE as f32;
            let viewer = (eye.position / SECTOR_SIZE).as_vec3a();
            for (stars, &rough) in self.sky.chunks(LANES).zip(&self.rough) {
                let view = (rough - viewer).turned(dots.view());
                let inside = (view.z * dots.half_view.x - view.x.abs())
                    .at_most(view.z * dots.half_view.y - view.y.abs());
                for (star, _) in stars.iter().zip(inside.0).filter(|(_, inside)| *inside > 0.0) {
                    let way = eye.to(star.position);
                    let distance = way.length();
                    let size = (star.radius / distance / BRIGHT).min(1.0);
                    sky.dot(
                        way,
                        star.color * (size * size.sqrt() * ease(edge, 0.6 * edge, distance)),
                    );
                }
            }
            for site in eye.locale.sites_around(eye.position) {
                sky.planets(eye, site);
                sky.belt(eye, site);
            }
        })
    }

    fn load(&mut self, eye: &Eye) {
        let origin = eye.locale.sector();
        // Any point of a sector this near may be within range of some point of the middle one.
        let in_range = |sector: &Sector| {
            let gap = (origin.metres_to(*sector).abs() - SECTOR_SIZE).max(DVec3::ZERO);
            gap.length() < RANGE as f64 * SECTOR_SIZE
        };
        let stars = origin.cube(RANGE).filter(in_range).filter_map(|sector| {
            let star = self.known.get_or(sector, || eye.locale.universe().star(sector))?;
            let position = origin.metres_to(sector) + star.position;
            Some(Point {
                position,
                radius: star.radius as f32,
                color: Rgb::ONE.lerp(star_color(star.radius), 0.85) * 1.2,
            })
        });
        self.sky = stars.collect();
        let rough = |stars: &[Point]| {
            Wide3::gather(|lane| (stars[lane % stars.len()].position / SECTOR_SIZE).as_vec3a())
        };
        self.rough = self.sky.chunks(LANES).map(rough).collect();
        self.origin = Some(origin);
    }
}

struct Sky<'a> {
    /// The camera at the overlay's resolution.
    dots: Camera,
    frame: &'a Framebuffer,
    overlay: &'a mut Overlay,
}

impl Sky<'_> {
    /// A point of light, dimmed by whatever was drawn in front of it.
    fn dot(&mut self, way: Vec3A, light: Rgb) {
        let Some(dot) = self.dots.locate(way) else { return };
        let clarity =
            self.frame.pixel(dot / self.dots.size.as_vec2() * self.frame.size.as_vec2()).clarity;
        let visible = ease(0.3, 1.0, clarity);
        if visible > 0.0 {
            self.overlay.point(dot.as_ivec2(), Mark::Glow(light * visible));
        }
    }

    /// Each world is a pale dot until it is large enough to cover its own pixel.
    fn planets(&mut self, eye: &Eye, site: &Site) {
        /// Angular radii between which a world's dot brightens.
        const VISIBLE: std::ops::Range<f32> = 2e-4..2.5e-3;
        for fix in site.locate_all(eye.time).filter(|fix| fix.body.kind != Kind::Star) {
            let way = eye.to(fix.position);
            let size = fix.body.radius as f32 / way.length();
            let nearing = site.hub().body.grip(site.centre.distance(eye.position)) as f32;
            self.dot(way, PLANET * ease(VISIBLE.start, VISIBLE.end, size).sqrt() * nearing);
        }
    }

    /// A belt shows from afar as a faint dotted ring.
    fn belt(&mut self, eye: &Eye, site: &Site) {
        const DOTS: u16 = 240;
        let Some(fix) = site.belt_within(f64::MAX, eye.position, eye.time) else { return };
        let radius = fix.belt.radius as f32;
        let (hub, rotation) = (eye.to(fix.centre), fix.rotation.as_quat());
        let nearing = ease(3.0 * radius, 1.2 * radius, hub.length());
        for dot in 0..DOTS {
            // Golden-angle steps fill the ring evenly without looking regular.
            let (sin, cos) = (f32::from(dot) * 2.399_963).sin_cos();
            let scatter = Vec3A::new(0.0, (f32::from(dot) * 7.3).sin() * 0.008, 0.0);
            let way = hub + rotation * (Vec3A::new(cos, 0.0, sin) + scatter) * radius;
            self.dot(way, BELT * nearing * ease(0.02 * radius, 0.1 * radius, way.length()));
        }
    }
}
