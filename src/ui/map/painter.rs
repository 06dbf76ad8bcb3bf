//! The map's picture: discs and haze in the framebuffer, and lines and points in the overlay.

use std::f64::consts::TAU;

use glam::{DVec3, UVec2, Vec2, Vec3A};
use ratatui::style::Color;

use super::labels::Verdict;
use super::projection::Projection;
use super::{Feature, Map};
use crate::curve::ease;
use crate::flight::{Flight, Forecast, Target};
use crate::raster::{Framebuffer, Mark, Overlay, Pixel, Rgb, rgb};
use crate::ui::markers::{bracket, four_times};
use crate::ui::theme::{ACCENT, DANGER, DIM, PAPER, PEER, TARGET, ink, light};
use crate::ui::{Console, Route};
use crate::universe::{Address, Fix, Kind, SECTOR_SIZE, STAR_RADII, Site};

/// Dots: things nearer together than this are shown as one.
const RESOLUTION: f32 = 4.0;
/// Sectors from the middle to the top: within which stars are named, and between which their haze appears.
const NAMED: f64 = 3.0;
const HAZY: (f32, f32) = (2.0, 9.0);

/// Nearly grey, because 256 colours have no dark blue but a glaring one.
const HAZE: Rgb = rgb(0x24262e);
const BELT: Color = Color::Rgb(150, 125, 95);
const SMALL_STAR: Rgb = rgb(0xc08858);
const LARGE_STAR: Rgb = rgb(0xd0dcff);

struct Painter<'a> {
    projection: Projection<'a>,
    flight: &'a Flight,
    frame: &'a mut Framebuffer,
    overlay: &'a mut Overlay,
    /// Half the picture's width and height, in half heights.
    shape: Vec2,
    features: Vec<Feature>,
}

impl Map {
    /// The picture is `breadth` times as wide as high, and has a pixel for each of the overlay's dots.
    pub(crate) fn paint(
        &mut self,
        flight: &Flight,
        console: &Console,
        breadth: f32,
        frame: &mut Framebuffer,
        overlay: &mut Overlay,
    ) {
        let projection = Projection::new(flight, self.focus.as_ref(), self.half_height);
        frame.size = overlay.size();
        frame.pixels.clear();
        frame.pixels.resize(
            frame.size.element_product() as usize,
            Pixel { light: light(PAPER), ..Pixel::default() },
        );
        let shape = Vec2::new(breadth, 1.0);
        let mut painter =
            Painter { projection, flight, frame, overlay, shape, features: Vec::new() };

        let is_close = self.half_height < NAMED * SECTOR_SIZE;
        let chosen = self.focus.iter().chain(console.target).map(Target::home);
        let mut drawn = Vec::new();
        for locale in chosen.chain(is_close.then_some(flight.locale())) {
            for site in locale.sites() {
                if !drawn.contains(&site.system.sector) {
                    drawn.push(site.system.sector);
                    painter.system(site, flight.sector().metres_to(locale.sector()));
                }
            }
        }
        if self.half_height > SECTOR_SIZE / 2.0 {
            self.clouds.survey(&self.universe, flight.sector(), &painter.projection, self.wanted);
            painter.haze(|point| self.clouds.thickness(flight.sector(), point));
            for (sector, star) in
                self.clouds.stars.iter().filter(|(sector, _)| !drawn.contains(sector))
            {
                painter.far_star(
                    Address::star(*sector),
                    flight.sector().metres_to(*sector) + star.position,
                    star.radius,
                );
            }
        }
        let verdict = console.route.and_then(|route| painter.route(route, console.target));
        self.cursor = painter.signs(console).unwrap_or_default();
        (self.features, self.verdict) = (painter.features, verdict);
    }
}

impl Painter<'_> {
    /// `shift` takes the site's coordinates into the flight's.
    fn system(&mut self, site: &Site, shift: DVec3) {
        let (time, hub) = (self.flight.time(), site.hub().shifted(shift));
        let mut planet = hub;
        for fix in site.locate_all(time).map(|fix| fix.shifted(shift)) {
            let parent = if fix.body.address.is_moon() { planet } else { hub };
            planet = if fix.body.address.is_moon() { planet } else { fix };
            match &fix.body.orbit {
                Some(orbit) if self.dots(orbit.semi_major_axis) < RESOLUTION => continue,
                Some(orbit) => self.ring(orbit.semi_major_axis, 3.0, DIM, |angle| {
                    parent.position + orbit.point(angle)
                }),
                None => {}
            }
            self.body(&fix, hub.position);
        }
        if let Some(fix) = site
            .belt_within(f64::MAX, site.centre, time)
            .filter(|fix| self.dots(fix.belt.radius) > RESOLUTION)
        {
            let point = |angle: f64| {
                DVec3::new(angle.cos(), 0.0, angle.sin()) * (1.0 + 0.012 * (angle * 997.0).sin())
            };
            self.ring(fix.belt.radius, 1.5, BELT, |angle| {
                hub.position + fix.rotation * point(angle) * fix.belt.radius
            });
        }
    }

    /// A disc with its day and night, its air and its rings; from afar, a few dots.
    fn body(&mut self, fix: &Fix, star: DVec3) {
        /// The light on the night side, and the strength of the air's glow.
        const NIGHT: f32 = 0.07;
        const AIR: f32 = 0.16;
        let (body, at) = (fix.body, self.projection.place(fix.position));
        let (color, radius) = (tint(body.kind), (body.radius / self.projection.half_height) as f32);
        if (at.abs() - self.shape).max_element() > radius {
            return;
        }
        let is_remote = self.projection.half_height > SECTOR_SIZE / 2.0;
        self.features.push(Feature {
            address: body.address,
            name: Some(body.name.clone()),
            at,
            radius,
        });
        let sun = self.projection.direction((star - fix.position).normalize_or_zero());
        let (dot, air) = (self.dots(body.radius), (body.ceiling() / body.radius) as f32);
        if dot < 2.0 {
            let reach = if body.address.is_moon() || is_remote {
                0.8
            } else if body.kind == Kind::Star {
                2.4
            } else {
                1.5
            };
            return self.blot(at, reach, Mark::Ink(color));
        }
        self.shade(at, radius * air.max(1.0) + 0.05, |offset, under| {
            let (offset, out) = (offset / radius, offset.length() / radius);
            let normal = Vec3A::from(offset.extend((1.0 - out * out).max(0.0).sqrt()));
            let day = match body.kind {
                Kind::Star => 0.6 + 0.5 * normal.z,
                _ => NIGHT + ease(-0.1, 0.8, normal.dot(sun.extend(0.25).into())) * 0.8,
            };
            let glow = if body.pressure.is_some() { AIR * ease(air + 0.05, 0.9, out) } else { 0.0 };
            (under + color * glow).lerp(color * day, ease(0.7, -0.7, (out - 1.0) * dot))
        });
        if let Some(rings) = body.rings {
            let rotation = body.rotation(0.0);
            for radius in [rings.inner, rings.outer] {
                self.ring(radius, 2.0, BELT, |angle| {
                    fix.position + rotation * DVec3::new(angle.cos(), 0.0, angle.sin()) * radius
                });
            }
        }
    }

    fn far_star(&mut self, address: Address, position: DVec3, radius: f64) {
        let at = self.projection.place(position);
        if at.abs().cmplt(self.shape).all() {
            let size = ((radius - STAR_RADII.start) / (STAR_RADII.end - STAR_RADII.start)) as f32;
            self.overlay.point(
                self.dot(at).as_ivec2(),
                Mark::Glow(SMALL_STAR.lerp(LARGE_STAR, size) * (0.3 + 0.7 * size)),
            );
            self.features.push(Feature { address, name: None, at, radius: 0.0 });
        }
    }

    fn haze(&mut self, thickness: impl Fn(DVec3) -> f32) {
        let strength = ease(HAZY.0, HAZY.1, (self.projection.half_height / SECTOR_SIZE) as f32);
        let [centre, right, down] =
            [Vec2::ZERO, Vec2::X, Vec2::Y].map(|at| self.projection.point(at));
        self.shade(Vec2::ZERO, self.shape.max_element(), |at, under| {
            let point =
                centre + (right - centre) * f64::from(at.x) + (down - centre) * f64::from(at.y);
            under + HAZE * (strength * thickness(point))
        });
    }

    /// Draws the path that is still to come, and says how it ends or what it passes.
    fn route(&mut self, route: Route, target: Option<&Target>) -> Option<Verdict> {
        let (Route::Coasting(forecast) | Route::Autopilot(forecast)) = route;
        let ahead = forecast.path.iter().filter(|waypoint| waypoint.time > self.flight.time());
        let mut from = self.projection.place(self.flight.ship.position);
        for to in ahead.map(|waypoint| self.projection.place_waypoint(waypoint)).collect::<Vec<_>>()
        {
            // A line is drawn only so far, so it must start from the end that is in the picture.
            let ends = if from.length() < to.length() { [from, to] } else { [to, from] };
            if ends[0].abs().cmplt(self.shape * 1.5).all() {
                let [near, far] = ends.map(|end| self.dot(end));
                self.overlay.line(near, far, |_, _| Some(ink(ACCENT)));
            }
            from = to;
        }
        let Route::Coasting(_) = route else { return None };
        if let Some(body) = forecast.impact {
            four_times(self.overlay, self.dot(from), &[[1, 1], [2, 2]], ink(DANGER));
            let name = self.flight.locale().fix(body, 0.0)?.body.name.clone();
            return Some(Verdict::Impact {
                name,
                seconds: forecast.path.last()?.time - self.flight.time(),
            });
        }
        self.closest_pass(forecast, target?)
    }

    /// Marks where the ship and the target will each be when they are nearest.
    fn closest_pass(&mut self, forecast: &Forecast, target: &Target) -> Option<Verdict> {
        let (sector, now) = (self.flight.sector(), self.flight.time());
        let (waypoint, distance) = forecast.closest_to(target, sector)?;
        let there = self
            .projection
            .place_at(target.pose_from(sector, waypoint.time).position, waypoint.time);
        if there.distance(self.projection.place(target.pose(self.flight).position)) > 0.05 {
            four_times(self.overlay, self.dot(there), &[[2, 0], [1, 1]], ink(TARGET));
        }
        self.blot(self.projection.place_waypoint(&waypoint), 1.2, ink(TARGET));
        let metres = distance - target.as_body().map_or(0.0, |body| body.radius);
        Some(Verdict::Pass { metres, seconds: waypoint.time - now })
    }

    /// Shows the mark and the target, and returns where the target is.
    fn signs(&mut self, console: &Console) -> Option<Vec2> {
        for peer in console.peers {
            let at = self.projection.place(peer.position(self.flight));
            if (at.abs() / self.shape).max_element() < 1.0 {
                four_times(self.overlay, self.dot(at), &[[1, 0], [1, 1]], ink(PEER));
            }
        }
        if let Some(mark) = console.mark {
            let at = self.dot(self.projection.place(mark.pose(self.flight).position));
            four_times(self.overlay, at, &[[1, 0], [2, 0]], ink(TARGET));
        }
        let target = console.target?;
        let at = self.projection.place(target.pose(self.flight).position);
        let excess = (at.abs() / (self.shape * 0.9)).max_element();
        // Off the map, it waits at the edge.
        let (at, radius) = match target.as_body().filter(|_| excess <= 1.0) {
            Some(body) => (at, self.dots(body.radius)),
            None => (at / excess.max(1.0), 0.0),
        };
        if radius < RESOLUTION * 2.0 {
            bracket(self.overlay, self.dot(at), radius as i32 + 4);
        }
        Some(at)
    }

    /// Dots a `spacing` apart around a curve of this radius, unless it is too large to tell from a line.
    fn ring(&mut self, radius: f64, spacing: f32, color: Color, point: impl Fn(f64) -> DVec3) {
        const MOST: f32 = 3000.0;
        let count = (self.dots(TAU * radius) / spacing).ceil();
        for step in (0..count as u32).take_while(|_| count < MOST) {
            let at = self.projection.place(point(TAU * f64::from(step) / f64::from(count)));
            self.overlay.point(self.dot(at).floor().as_ivec2(), Mark::Glow(light(color)));
        }
    }

    /// A round spot of so many dots in radius.
    fn blot(&mut self, at: Vec2, radius: f32, mark: Mark) {
        let (centre, reach) = (self.dot(at).round(), radius.ceil() as i32);
        let steps = (-reach..reach)
            .flat_map(|y| (-reach..reach).map(move |x| Vec2::new(x as f32, y as f32)));
        for step in steps.filter(|step| (step + 0.5).length() < radius) {
            self.overlay.point((centre + step).as_ivec2(), mark);
        }
    }

    /// Repaints the pixels within `reach` of a place, each from its offset and its present light.
    fn shade(&mut self, at: Vec2, reach: f32, paint: impl Fn(Vec2, Rgb) -> Rgb) {
        let size = self.frame.size;
        let (first, end) =
            (self.dot(at - reach).as_uvec2(), self.dot(at + reach).ceil().as_uvec2().min(size));
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let place =
                ((UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2() * 2.0 - 1.0) * self.shape;
            let pixel = &mut self.frame.pixels[(y * size.x + x) as usize];
            pixel.light = paint(place - at, pixel.light);
        }
    }

    /// The overlay's coordinates of a place, kept to where they fit in an integer.
    fn dot(&self, at: Vec2) -> Vec2 {
        (at.clamp_length_max(1e4) / self.shape + 1.0) / 2.0 * self.overlay.size().as_vec2()
    }

    /// How many dots a length covers.
    fn dots(&self, metres: f64) -> f32 {
        (metres / self.projection.half_height) as f32 * self.overlay.size().y as f32 / 2.0
    }
}

fn tint(kind: Kind) -> Rgb {
    rgb(match kind {
        Kind::Star => 0xffe2a0,
        Kind::Temperate => 0x6cb86c,
        Kind::Ocean => 0x4c90e8,
        Kind::Desert => 0xe0a868,
        Kind::Ice => 0xd4e8f4,
        Kind::Lava => 0xe86038,
        Kind::Barren => 0xa8a29a,
        Kind::Toxic => 0xb8c848,
        Kind::GasGiant => 0xc8a0d0,
    })
}
