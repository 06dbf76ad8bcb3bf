//! Draws the map's picture: discs and haze in the framebuffer, and lines and points in the overlay.

use std::f64::consts::TAU;

use glam::{DVec3, UVec2, Vec2};
use ratatui::style::Color;

use super::feature_positions::{FeatureId, MapFeature};
use super::projection::MapProjection;
use super::{Focus, Map, MapLayout};
use crate::flight::{Flight, Target};
use crate::math::smoothstep;
use crate::raster::{Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::sim::Simulation;
use crate::ui::Peer;
use crate::ui::markers::{draw_brackets, draw_symmetric};
use crate::ui::theme::{BACKGROUND, DIM, PEER, TARGET, TEXT, light, marker};
use crate::universe::{Address, BodyState, PlacedSystem, SECTOR_SIZE, STAR_RADII, StationState};

/// An orbit with a radius of fewer dots than this is not drawn, and neither is its body.
const MIN_ORBIT_DOTS: f32 = 4.0;
/// Nearby systems are drawn in full while the map's half height is less than this many sectors.
const DETAIL_SECTORS: f64 = 3.0;
/// The half heights, in sectors, over which the haze of star density fades in.
const HAZE_START_SECTORS: f32 = 2.0;
const HAZE_FULL_SECTORS: f32 = 9.0;

/// The distances between the dots of each kind of dotted ring, in dots.
const ORBIT_DOT_SPACING: f32 = 3.0;
const BELT_DOT_SPACING: f32 = 1.5;
pub(super) const RING_DOT_SPACING: f32 = 2.0;

/// One quarter of each marker, as offsets in dots. It is rotated three times to make the rest.
const PEER_MARKER: [[i32; 2]; 2] = [[1, 0], [1, 1]];
const MARK_MARKER: [[i32; 2]; 2] = [[1, 0], [2, 0]];

/// The haze is nearly grey, because the only dark blue among the 256 colours is too saturated.
const HAZE: Rgb = rgb(0x24262e);
pub(super) const BELT: Color = Color::Rgb(150, 125, 95);
const SMALL_STAR: Rgb = rgb(0xc08858);
const LARGE_STAR: Rgb = rgb(0xd0dcff);

pub(super) struct MapPainter<'a> {
    pub(super) projection: MapProjection<'a>,
    pub(super) flight: &'a Flight,
    pub(super) frame: &'a mut Framebuffer,
    pub(super) overlay: &'a mut Overlay,
    /// Half the picture's width and height, in map units.
    pub(super) half_extent: Vec2,
    pub(super) features: Vec<MapFeature>,
    /// Points of the coasting path, each with its flight time.
    pub(super) path: Vec<(Vec2, f64)>,
}

impl Map {
    /// Finds where things are on a map of so many `dots`, by painting it into buffers that are thrown away.
    pub(crate) fn layout(&self, sim: &Simulation, aspect_ratio: f32, dots: UVec2) -> MapLayout {
        let mut overlay = Overlay::default();
        overlay.reset(dots);
        self.paint(sim, &[], aspect_ratio, &mut Framebuffer::default(), &mut overlay)
    }

    /// Draws the map. The picture is `aspect_ratio` times as wide as it is high, and has one pixel
    /// for each of the overlay's dots.
    pub(crate) fn paint(
        &self,
        sim: &Simulation,
        peers: &[Peer],
        aspect_ratio: f32,
        frame: &mut Framebuffer,
        overlay: &mut Overlay,
    ) -> MapLayout {
        let flight = sim.flight();
        let projection = match (&self.focus, sim.target()) {
            (Focus::Site, Some(site)) if site.is_grounded() => {
                MapProjection::over_site(flight, site, self.half_height)
            }
            _ => MapProjection::new(flight, self.focus.target(), self.half_height),
        };
        frame.clear(overlay.size(), light(BACKGROUND));
        let half_extent = Vec2::new(aspect_ratio, 1.0);
        let mut painter = MapPainter {
            projection,
            flight,
            frame,
            overlay,
            half_extent,
            features: Vec::new(),
            path: Vec::new(),
        };

        let is_close = self.half_height < DETAIL_SECTORS * SECTOR_SIZE;
        let chosen = self.focus.target().into_iter().chain(sim.target()).map(Target::home);
        let mut drawn = Vec::new();
        for neighbourhood in chosen.chain(is_close.then_some(flight.neighbourhood())) {
            for placed in neighbourhood.systems() {
                if !drawn.contains(&placed.system.sector) {
                    drawn.push(placed.system.sector);
                    painter.draw_system(placed, flight.sector().metres_to(neighbourhood.sector()));
                }
            }
        }
        if self.half_height > SECTOR_SIZE / 2.0 {
            let mut star_density = self.star_density.borrow_mut();
            star_density.update(
                flight.neighbourhood().universe(),
                flight.sector(),
                &painter.projection,
                self.goal_half_height,
            );
            painter.draw_haze(|point| star_density.at(flight.sector(), point));
            for (sector, star) in
                star_density.stars.iter().filter(|(sector, _)| !drawn.contains(sector))
            {
                painter.draw_distant_star(
                    Address::star(*sector),
                    flight.sector().metres_to(*sector) + star.position,
                    star.radius,
                );
            }
        }
        let coast_outcome =
            if matches!(self.focus, Focus::Site) { None } else { painter.draw_routes(sim) };
        let cursor = painter.draw_markers(sim, peers).unwrap_or_default();
        let MapPainter { projection, features, path, .. } = painter;
        let place_peer = |peer: &Peer| (peer.call_sign.clone(), projection.project(peer.position));
        MapLayout {
            universe: flight.neighbourhood().universe().clone(),
            aspect_ratio,
            features,
            path,
            axes: projection.axes,
            cursor,
            target: sim.target().and_then(FeatureId::of),
            ship_position: projection.project(flight.ship.position),
            ship_nose: projection.project_vector(flight.ship.nose()),
            peers: peers.iter().map(place_peer).collect(),
            scale_caption: self.scale_caption(aspect_ratio),
            coast_outcome,
        }
    }
}

impl MapPainter<'_> {
    /// Draws a system's bodies, orbits and belt. `shift` converts its coordinates to the flight's.
    fn draw_system(&mut self, placed: &PlacedSystem, shift: DVec3) {
        let (time, primary) = (self.flight.time(), placed.primary().shifted(shift));
        let mut planet = primary;
        for body_state in placed.locate_all(time).map(|body_state| body_state.shifted(shift)) {
            let parent = if body_state.body.address.is_moon() { planet } else { primary };
            planet = if body_state.body.address.is_moon() { planet } else { body_state };
            match &body_state.body.orbit {
                Some(orbit)
                    if self.to_dots(orbit.semi_major_axis)
                        < MIN_ORBIT_DOTS * self.overlay.scale() =>
                {
                    continue;
                }
                Some(orbit) => {
                    self.draw_dotted_ring(orbit.semi_major_axis, ORBIT_DOT_SPACING, DIM, |angle| {
                        parent.position + orbit.point(angle)
                    })
                }
                None => {}
            }
            self.draw_body(&body_state, primary.position);
            if let Some(station) = placed.system.station(body_state.body.address) {
                self.draw_station(&station.state(&body_state, time), &body_state);
            }
        }
        if let Some(belt_state) = placed
            .belt_within(f64::MAX, placed.centre, time)
            .filter(|state| self.to_dots(state.belt.radius) > MIN_ORBIT_DOTS * self.overlay.scale())
        {
            // A fast ripple in the radius scatters the dots, so that the belt looks rough.
            let point = |angle: f64| {
                DVec3::new(angle.cos(), 0.0, angle.sin()) * (1.0 + 0.012 * (angle * 997.0).sin())
            };
            self.draw_dotted_ring(belt_state.belt.radius, BELT_DOT_SPACING, BELT, |angle| {
                primary.position + belt_state.rotation * point(angle) * belt_state.belt.radius
            });
        }
    }

    fn draw_station(&mut self, state: &StationState, planet: &BodyState) {
        const MIN_STATION_ORBIT_DOTS: f32 = 9.0;
        const STATION_MARKER: [[i32; 2]; 2] = [[1, -1], [1, 1]];
        let (station, position) = (state.station, self.projection.project(state.position));
        let is_behind = (state.position - planet.position).dot(self.projection.normal()) < 0.0
            && self.projection.project_vector(state.position - planet.position).length()
                < planet.body.radius as f32;
        if self.to_dots(station.orbit.semi_major_axis)
            > MIN_STATION_ORBIT_DOTS * self.overlay.scale()
            && !is_behind
        {
            draw_symmetric(self.overlay, self.to_overlay(position), &STATION_MARKER, marker(TEXT));
            self.features.push(MapFeature {
                id: FeatureId::Station(station.world),
                name: Some(station.name.clone()),
                position,
                radius: 0.0,
            });
        }
    }

    fn draw_distant_star(&mut self, address: Address, position: DVec3, radius: f64) {
        let at = self.projection.project(position);
        if at.abs().cmplt(self.half_extent).all() {
            let size = ((radius - STAR_RADII.start) / (STAR_RADII.end - STAR_RADII.start)) as f32;
            self.overlay.point(
                self.to_overlay(at).as_ivec2(),
                Mark::Glow(SMALL_STAR.lerp(LARGE_STAR, size) * (0.3 + 0.7 * size)),
            );
            self.features.push(MapFeature {
                id: FeatureId::Body(address),
                name: None,
                position: at,
                radius: 0.0,
            });
        }
    }

    fn draw_haze(&mut self, density: impl Fn(DVec3) -> f32) {
        let strength = smoothstep(
            HAZE_START_SECTORS,
            HAZE_FULL_SECTORS,
            (self.projection.half_height / SECTOR_SIZE) as f32,
        );
        let [centre, right, down] =
            [Vec2::ZERO, Vec2::X, Vec2::Y].map(|at| self.projection.unproject(at));
        self.shade(Vec2::ZERO, self.half_extent.max_element(), |at, under| {
            let point =
                centre + (right - centre) * f64::from(at.x) + (down - centre) * f64::from(at.y);
            under + HAZE * (strength * density(point))
        });
    }

    /// Draws markers for other pilots, the mark and the target. Returns the map coordinates of the
    /// target's marker.
    fn draw_markers(&mut self, sim: &Simulation, peers: &[Peer]) -> Option<Vec2> {
        /// The target's marker stays within this fraction of the way from the centre to the edge.
        const EDGE_FRACTION: f32 = 0.9;
        /// A target with a larger radius than this, in dots, needs no brackets.
        const MAX_BRACKETED_DOTS: f32 = 8.0;
        const BRACKET_GAP_DOTS: i32 = 4;
        for peer in peers {
            let at = self.projection.project(peer.position);
            if (at.abs() / self.half_extent).max_element() < 1.0 {
                draw_symmetric(self.overlay, self.to_overlay(at), &PEER_MARKER, marker(PEER));
            }
        }
        if let Some(mark) = &sim.helm().mark {
            let at = self.to_overlay(self.projection.project(mark.pose(self.flight).position));
            draw_symmetric(self.overlay, at, &MARK_MARKER, marker(TARGET));
        }
        let target = sim.target()?;
        let at = self.projection.project(target.pose(self.flight).position);
        let excess = (at.abs() / (self.half_extent * EDGE_FRACTION)).max_element();
        // A target that is off the map is shown at the edge.
        let (at, radius) = match target.as_body().filter(|_| excess <= 1.0) {
            Some(body) => (at, self.to_dots(body.radius)),
            None => (at / excess.max(1.0), 0.0),
        };
        if radius < MAX_BRACKETED_DOTS * self.overlay.scale() {
            draw_brackets(self.overlay, self.to_overlay(at), radius, BRACKET_GAP_DOTS);
        }
        Some(at)
    }

    /// Draws a closed curve of about this radius, with dots `spacing` dots apart. A curve that
    /// would need too many dots is left out, since it would look like a straight line.
    pub(super) fn draw_dotted_ring(
        &mut self,
        radius: f64,
        spacing: f32,
        color: Color,
        point: impl Fn(f64) -> DVec3,
    ) {
        const MAX_DOTS: f32 = 3000.0;
        let max_dots = MAX_DOTS * self.overlay.scale();
        let count = (self.to_dots(TAU * radius) / spacing).ceil();
        for step in (0..count as u32).take_while(|_| count < max_dots) {
            let at = self.projection.project(point(TAU * f64::from(step) / f64::from(count)));
            self.overlay.point(self.to_overlay(at).floor().as_ivec2(), Mark::Glow(light(color)));
        }
    }

    /// Draws a filled circle. `at` is in map coordinates, and `radius` is in dots.
    pub(super) fn draw_spot(&mut self, at: Vec2, radius: f32, mark: Mark) {
        let radius = radius * self.overlay.scale();
        let (centre, reach) = (self.to_overlay(at).round(), radius.ceil() as i32);
        let steps = (-reach..reach)
            .flat_map(|y| (-reach..reach).map(move |x| Vec2::new(x as f32, y as f32)));
        for step in steps.filter(|step| (step + 0.5).length() < radius) {
            self.overlay.point((centre + step).as_ivec2(), mark);
        }
    }

    /// Recolours the pixels within `reach` map units of `at`. `paint` is given each pixel's offset
    /// from `at` and its present light.
    pub(super) fn shade(&mut self, at: Vec2, reach: f32, mut paint: impl FnMut(Vec2, Rgb) -> Rgb) {
        let size = self.frame.size;
        let (first, end) = (
            self.to_overlay(at - reach).as_uvec2(),
            self.to_overlay(at + reach).ceil().as_uvec2().min(size),
        );
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let position = ((UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2() * 2.0 - 1.0)
                * self.half_extent;
            self.frame.paint((y * size.x + x) as usize, |pixel| {
                pixel.light = paint(position - at, pixel.light);
            });
        }
    }

    /// Converts map coordinates to overlay coordinates, limited so that they fit in an integer.
    pub(super) fn to_overlay(&self, at: Vec2) -> Vec2 {
        (at.clamp_length_max(1e4) / self.half_extent + 1.0) / 2.0 * self.overlay.size().as_vec2()
    }

    /// Converts a length in metres to dots.
    pub(super) fn to_dots(&self, metres: f64) -> f32 {
        (metres / self.projection.half_height) as f32 * self.overlay.size().y as f32 / 2.0
    }
}
