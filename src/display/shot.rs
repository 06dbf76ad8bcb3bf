//! All that the view of one frame shows, and the drawing of it: the map, or the scene with its markers.

use glam::{DVec3, Vec2};

use super::picture::{Picture, Scenario};
use super::viewport::Viewport;
use crate::cameras::Viewpoint;
use crate::flight::Status;
use crate::scene::{Extras, Livery, Portrait};
use crate::settings::{HudMode, Settings};
use crate::sim::{Simulation, TripStatus};
use crate::term::{ColorDepth, Glyphs};
use crate::ui::{self, Hud, Map, MapLayout, NameTag, Peer, Readout};

pub(crate) struct Shot<'a> {
    pub(crate) sim: &'a Simulation,
    pub(crate) trip: Option<TripStatus>,
    pub(crate) viewpoint: Viewpoint,
    pub(crate) extras: Extras,
    /// If there is one, it is shown in place of the scene.
    pub(crate) map: Option<&'a Map>,
    /// So is this, as it looks after so many seconds.
    pub(crate) portrait: Option<(Portrait, f64)>,
    pub(crate) peers: Vec<Peer>,
    pub(crate) ping: Option<Ping>,
    /// Whether the camera is one to fly by.
    pub(crate) has_markers: bool,
    /// Where the mouse is steering to.
    pub(crate) pointer: Option<Vec2>,
    /// Whether the view may be changing fast.
    pub(crate) is_moving: bool,
    pub(crate) steady_text: Option<SteadyText>,
}

/// A spot that a pilot has pointed out.
pub(crate) struct Ping {
    pub(crate) position: DVec3,
    /// In sRGB.
    pub(crate) color: u32,
}

/// Says that only figures change in the text, so that an overloaded server may show it again for a moment.
pub(crate) struct SteadyText {
    /// The text is drawn at once if this changes.
    pub(crate) notice: Option<String>,
    /// The real tick of the frame.
    pub(crate) tick: u64,
}

/// The text that belongs to points of the view.
pub(super) enum ViewLabels {
    Map(Box<MapLayout>),
    Scene(Vec<NameTag>),
}

impl Shot<'_> {
    pub(super) fn scenario(&self) -> Scenario<'_> {
        Scenario {
            flight: self.sim.flight(),
            extras: &self.extras,
            viewpoint: self.viewpoint,
            is_time_warped: self.sim.helm().warp > 1,
        }
    }

    /// Draws the picture and the overlay.
    pub(super) fn draw(
        &self,
        readout: &Readout,
        viewport: &Viewport,
        settings: &Settings,
        picture: &mut Picture,
    ) -> ViewLabels {
        picture.begin(viewport);
        if let Some((portrait, seconds)) = self.portrait {
            const ZOOM: f64 = 3.0;
            let camera = viewport.camera(&Viewpoint {
                zoom: ZOOM,
                ..Viewpoint::outside(DVec3::ZERO, glam::DQuat::IDENTITY)
            });
            portrait.draw(
                self.sim.flight().neighbourhood().universe(),
                seconds,
                &camera,
                &mut picture.frame,
            );
            picture.frame.tone_map_into(&mut picture.bitmap);
            return ViewLabels::Scene(Vec::new());
        }
        if let Some(map) = self.map {
            let Picture { frame, overlay, bitmap, .. } = picture;
            let layout = map.paint(self.sim, &self.peers, viewport.aspect(), frame, overlay);
            frame.exposure_stops = 0.0;
            frame.tone_map_into(bitmap);
            return ViewLabels::Map(Box::new(layout));
        }
        let camera = picture.render(self.scenario(), viewport, settings.reduced_motion);
        let (flight, overlay) = (self.sim.flight(), &mut picture.overlay);
        let camera = camera.resized(overlay.size());
        let eye = flight.ship.position + self.viewpoint.offset;
        let has_hud = settings.hud != HudMode::Off;
        let has_markers = has_hud && self.has_markers;

        let mut tags = ui::draw_peers(&camera, eye, flight, &self.peers, has_markers, overlay);
        if let Some(Ping { position, color }) = self.ping {
            tags.extend(ui::draw_ping(&camera, (position - eye).as_vec3a(), color, overlay));
        }
        if has_markers && !matches!(flight.status(), Status::Crashed(..) | Status::Docked(_)) {
            if viewport.glyphs == Glyphs::Ascii || settings.colors == ColorDepth::None {
                tags.extend(ui::tag_of_next_gate(&camera, flight));
            }
            for ghost in self.extras.ships.iter().filter(|ship| ship.livery == Livery::Ghost) {
                ui::draw_ghost_marker(&camera, (ghost.position - eye).as_vec3a(), overlay);
            }
            ui::draw_markers(&camera, readout, self.pointer, viewport.glyphs, overlay);
        }
        ViewLabels::Scene(if has_hud { tags } else { Vec::new() })
    }
}

impl ViewLabels {
    pub(super) fn draw(&self, hud: &mut Hud) {
        match self {
            Self::Map(layout) => layout.draw_labels(hud),
            Self::Scene(tags) => ui::draw_name_tags(hud, tags),
        }
    }
}
