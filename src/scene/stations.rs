//! Stations, and the lit collar of every docking port.

use std::f32::consts::TAU;

use glam::{DQuat, Mat3A, Vec2, Vec3A};

use super::View;
use super::model::Model;
use super::piece_meshes::{MeshPart, mesh_parts};
use crate::raster::{Framebuffer, Mark, Overlay, Rgb, rgb};
use crate::universe::{Address, Piece, Port, PortId, Section, Station, StationState, Substance};

/// A station that spans fewer pixels than this is drawn as a point of light.
const MIN_PIXELS: f32 = 0.6;

pub(super) struct Stations {
    /// The planet of the station that was seen last, and the parts of its frame and its rotor.
    cached: Option<(Address, [Vec<MeshPart>; 2])>,
    collar: Vec<MeshPart>,
}

impl Stations {
    pub(super) fn new() -> Self {
        const GREEN: u32 = 0x50ff90;
        const DARK: u32 = 0x303440;
        const RADIUS_M: f32 = 6.5;
        let ring = |radius: f32, along: f32, thickness: f32| {
            let point = |step: u8| {
                Vec3A::from((Vec2::from_angle(TAU * f32::from(step) / 12.0) * radius).extend(along))
            };
            Piece::Tube {
                sides: 4,
                joints: (0..=12).map(|step| (point(step), thickness)).collect(),
            }
        };
        let depth = Port::DEPTH_M as f32;
        let funnel = [(-depth - 8.0, 3.0), (-depth, RADIUS_M), (-depth, 0.0)]
            .map(|(along, radius)| (Vec3A::Z * along, radius));
        let parts = vec![
            (
                Substance::Lamp(GREEN),
                vec![ring(RADIUS_M, 1.0 - depth, 0.9), ring(1.5, -depth, 0.3)],
            ),
            (Substance::Paint(DARK), vec![Piece::Tube { sides: 12, joints: funnel.into() }]),
        ];
        Self { cached: None, collar: mesh_parts(&parts) }
    }

    /// The parts of the station and the port that are large enough to see.
    pub(super) fn in_sight(&mut self, view: &View) -> Vec<Model> {
        let place = |parts: &[MeshPart], axes: DQuat, origin| -> Vec<Model> {
            parts
                .iter()
                .map(|part| part.placed(Mat3A::from_quat(axes.as_quat()), view.offset_to(origin)))
                .collect()
        };
        let station = nearby(view).find(|state| is_more_than_a_point(state, view));
        let derelict = || {
            view.nearby_systems().find_map(|placed| {
                view.neighbourhood.port(PortId::Derelict(placed.system.sector), view.time)
            })
        };
        let port = station.map(|state| state.port()).or_else(derelict);
        let port =
            port.filter(|port| view.spans_more_than(MIN_PIXELS, Port::DEPTH_M as f32, port.berth));
        let mut models = port.map_or(Vec::new(), |port| place(&self.collar, port.axes, port.berth));
        if let Some(state) = station {
            let (planet, shape) = (state.station.world, state.station.shape());
            self.cached.take_if(|(cached, _)| *cached != planet);
            let mesh = |section: &Section| mesh_parts(&section.parts);
            let (_, [frame, rotor]) =
                self.cached.get_or_insert_with(|| (planet, [&shape.frame, &shape.rotor].map(mesh)));
            models.extend(place(frame, state.axes, state.position));
            models.extend(place(rotor, state.rotor_axes(), state.position));
        }
        models
    }
}

/// Draws a station that is too far away to have a shape, unless a world hides it.
pub(super) fn draw_distant(view: &View, frame: &Framebuffer, overlay: &mut Overlay) {
    const LIGHT: Rgb = rgb(0xfff0d0);
    let camera = view.camera.resized(overlay.size());
    for state in nearby(view).filter(|state| !is_more_than_a_point(state, view)) {
        let offset = view.offset_to(state.position);
        let Some(dot) = camera.project_visible(offset) else { continue };
        let pixel = frame.pixel(dot * frame.size.as_vec2() / camera.size.as_vec2());
        if pixel.inverse_distance * offset.length() < 1.0 {
            overlay.point(
                dot.as_ivec2(),
                Mark::Glow(
                    LIGHT * if pixel.inverse_distance > 0.0 { 1.0 } else { pixel.transmittance },
                ),
            );
        }
    }
}

/// The stations whose orbits are near enough to be told from their planets.
fn nearby<'a>(view: &View<'a>) -> impl Iterator<Item = StationState<'a>> {
    const MAX_ORBIT_RADII: f64 = 8.0;
    let stations = view.nearby_systems().flat_map(|placed| &placed.system.stations);
    stations.filter_map(|station| {
        let planet = view.neighbourhood.body_state(station.world, view.time)?;
        let is_near =
            planet.position.distance(view.eye) < MAX_ORBIT_RADII * station.orbit.semi_major_axis;
        is_near.then(|| station.state(&planet, view.time))
    })
}

fn is_more_than_a_point(state: &StationState, view: &View) -> bool {
    view.spans_more_than(MIN_PIXELS, Station::BOUND_M as f32, state.position)
}
