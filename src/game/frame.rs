//! Draws a frame. Drawing changes nothing but caches, so a host may skip any frames that it likes.

use std::time::Duration;

use super::company::Sighting;
use super::compose::TextContext;
use super::instruments::{Audience, ViewLabels};
use super::output_limits::OutputLimits;
use super::viewport::Viewport;
use super::{Game, Photo, Window};
use crate::cameras::{Look, Viewpoint};
use crate::flight::Status;
use crate::raster::Bitmap;
use crate::scene::{Detail, Extras, Livery, ShipPose};
use crate::settings::{HudMode, Resolution, Settings};
use crate::term::{ColorDepth, Glyphs, ImageProtocol, Screen, target_frame_bytes};
use crate::ui::{self, Layout, LayoutRules, MapLayout, Peer, ViewShape};

/// The stages of a frame, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FrameStage {
    Scene,
    Cells,
    Instruments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ViewMotion {
    Stopped,
    Slow,
    Fast,
}

impl Game {
    /// Draws a frame. `finished` is called after each stage, so that a benchmark can time them.
    pub(crate) fn draw(&mut self, finished: impl FnMut(FrameStage)) -> &Screen {
        self.draw_for(Audience::Player, finished)
    }

    fn draw_for(&mut self, audience: Audience, mut finished: impl FnMut(FrameStage)) -> &Screen {
        let Some((layout, viewport)) = self.layout().zip(self.viewport()) else {
            self.compositor.clear(self.host.window.size);
            ui::draw_too_small(&mut self.compositor.text);
            return self.compositor.compose(&mut Screen::default(), &self.settings, false);
        };
        let is_moving = self.motion() == ViewMotion::Fast && !self.mode.is_view_stopped();
        let viewport = Viewport { is_moving, ..viewport };
        let sightings = self.sightings();
        let mut peers = self.peers(&sightings);
        let labels = self.draw_view(&viewport, &sightings, &mut peers);
        finished(FrameStage::Scene);
        self.picture.fit_to_terminal(&viewport, self.settings.colors);
        finished(FrameStage::Cells);
        if !self.keep_instruments_or_clear(layout) {
            self.draw_instruments(audience, layout, viewport.glyphs, &labels, &peers);
        }
        let has_wide_symbols = self.has_wide_symbols();
        let screen =
            self.compositor.compose(&mut self.picture.cells, &self.settings, has_wide_symbols);
        finished(FrameStage::Instruments);
        screen
    }

    /// At the least detail, a frame of plain flight may show the instruments of the one before. Returns whether it does.
    fn keep_instruments_or_clear(&mut self, layout: Layout) -> bool {
        let size = self.host.window.size;
        let is_plain_flight = self.mode.dialog.is_none()
            && self.mode.shown_map().is_none()
            && self.mode.replay.is_none();
        if self.host.output.detail == Detail::Minimal && is_plain_flight {
            let context =
                TextContext { size, layout, toast: self.messages.toast().map(String::from) };
            return self.compositor.keep_text_or_clear(context, self.clock.ticks());
        }
        self.compositor.clear(size);
        false
    }

    /// Draws a frame for a recording, which has cells only, and is not limited by the player's link.
    pub(crate) fn draw_for_recording(&mut self) -> &Screen {
        let limits = std::mem::take(&mut self.host.output);
        self.draw_for(Audience::Viewer, |_| ());
        self.host.output = limits;
        self.compositor.screen()
    }

    /// Draws a frame for a video, in another window than the player's and with the view in real pixels.
    pub(crate) fn draw_for_video(&mut self, window: Window) -> &Screen {
        let own = (self.host.window, self.host.output, self.settings);
        (self.host.window, self.host.output) = (window, OutputLimits::for_video());
        self.settings = Settings {
            glyphs: Glyphs::Pixels,
            resolution: Resolution::Native,
            colors: ColorDepth::True,
            cell_shape: None,
            ..self.settings
        };
        self.draw_for(Audience::Viewer, |_| ());
        (self.host.window, self.host.output, self.settings) = own;
        self.compositor.screen()
    }

    /// Draws the picture and the overlay: of the map if it is open, and of the scene if not. It leaves only the
    /// listed `peers`.
    fn draw_view(
        &mut self,
        viewport: &Viewport,
        sightings: &[Sighting],
        peers: &mut Vec<Peer>,
    ) -> ViewLabels {
        let (viewpoint, has_markers) = (
            self.viewpoint(),
            self.shown_camera().is_for_piloting() && self.answer_viewpoint().is_none(),
        );
        let extras = self.extras(sightings);
        let ping = self
            .shown_ping()
            .map(|ping| (ping.spot.pose(self.mode.shown(&self.sim).flight()).position, ping.color));
        let Self { sim, mode, picture, settings, .. } = self;
        picture.begin(viewport);
        if let Some(map) = mode.shown_map() {
            peers.retain(|peer| peer.is_listed);
            let layout =
                map.paint(sim, peers, viewport.aspect(), &mut picture.frame, &mut picture.overlay);
            picture.tone_map();
            return ViewLabels::Map(Box::new(layout));
        }
        let camera =
            picture.render(mode.shown(sim), &extras, viewpoint, viewport, settings.reduced_motion);
        let (camera, flight) = (camera.resized(picture.overlay.size()), mode.shown(sim).flight());
        let (eye, has_hud) =
            (flight.ship.position + viewpoint.offset, settings.hud != HudMode::Off);
        let mut tags = ui::draw_peers(
            &camera,
            eye,
            flight,
            peers,
            has_hud && has_markers,
            &mut picture.overlay,
        );
        peers.retain(|peer| peer.is_listed);
        tags.extend(ping.and_then(|(spot, color)| {
            ui::draw_ping(&camera, (spot - eye).as_vec3a(), color, &mut picture.overlay)
        }));
        if has_hud
            && has_markers
            && !matches!(flight.status(), Status::Crashed(..) | Status::Docked(_))
        {
            let pointer = self.manual_input.pointer;
            if viewport.glyphs == Glyphs::Ascii || settings.colors == ColorDepth::None {
                tags.extend(ui::tag_of_next_gate(&camera, flight));
            }
            for ghost in extras.ships.iter().filter(|ship| ship.livery == Livery::Ghost) {
                ui::draw_ghost_marker(
                    &camera,
                    (ghost.position - eye).as_vec3a(),
                    &mut picture.overlay,
                );
            }
            ui::draw_markers(
                &camera,
                &mode.readout(sim),
                pointer,
                viewport.glyphs,
                &mut picture.overlay,
            );
        }
        ViewLabels::Scene(if has_hud { tags } else { Vec::new() })
    }

    /// Draws the view alone, and returns its cells and its pixels. Returns `None` if the window is too small.
    pub(crate) fn render_view(&mut self) -> Option<(&Screen, Bitmap)> {
        let (viewport, viewpoint) = (self.viewport()?, self.viewpoint());
        let (extras, picture) = (self.extras(&self.sightings()), &mut self.picture);
        picture.begin(&viewport);
        picture.render(
            self.mode.shown(&self.sim),
            &extras,
            viewpoint,
            &viewport,
            self.settings.reduced_motion,
        );
        picture.fit_to_terminal(&viewport, self.settings.colors);
        Some((&picture.cells, picture.to_bitmap(viewport.picture_size())))
    }

    /// Copies what is needed to render the present view later.
    pub(crate) fn snapshot_view(&mut self) -> Photo {
        let (viewpoint, aspect) =
            (self.viewpoint(), self.viewport().map_or(1.0, |viewport| viewport.aspect()));
        let extras = self.extras(&self.sightings());
        Photo::new(self.mode.shown(&self.sim).flight(), extras, viewpoint, aspect)
    }

    fn extras(&mut self, sightings: &[Sighting]) -> Extras {
        let mut ships = self.other_ships(sightings);
        let meeting = self
            .meeting
            .as_mut()
            .filter(|_| self.mode.replay.is_none() && self.mode.watch.is_none());
        let ghost = meeting.and_then(|meeting| meeting.ghost_flight(self.sim.flight()));
        ships.extend(ghost.map(|ghost| ShipPose::of(&ghost).painted(Livery::Ghost)));
        Extras { livery: self.shown_livery(), ships, sites: self.shown_sites() }
    }

    /// How long a frame may stay on the screen before another is worth drawing.
    pub(crate) fn min_frame_interval(&self) -> Duration {
        const SLOW_FRAME: Duration = Duration::from_micros(1_000_000 / 24);
        /// While time is stopped, only toasts come and go.
        const STILL_FRAME: Duration = Duration::from_millis(250);
        /// Images are costly, so their time goes into resolution instead of a higher frame rate.
        const IMAGE_FRAME: Duration = Duration::from_millis(32);
        let interval = match self.motion() {
            ViewMotion::Stopped => STILL_FRAME,
            ViewMotion::Slow => SLOW_FRAME,
            ViewMotion::Fast => Duration::ZERO,
        };
        if self.image_format().is_some() { interval.max(IMAGE_FRAME) } else { interval }
    }

    /// A view counts as fast for a moment after any input, so that it answers at once.
    fn motion(&self) -> ViewMotion {
        /// In radians a second. A view that moves more slowly shifts by under a tenth of a dot in a slow frame.
        const SLOW_MOTION: f64 = 0.05;
        if self.clock.is_player_active() {
            ViewMotion::Fast
        } else if self.mode.is_view_stopped() {
            ViewMotion::Stopped
        } else if self.mode.replay.is_none()
            && self.mode.watch.is_none()
            && self.camera.kind().is_for_piloting()
            && self.flight().apparent_motion() * f64::from(self.sim.helm().warp) < SLOW_MOTION
        {
            ViewMotion::Slow
        } else {
            ViewMotion::Fast
        }
    }

    /// The bytes that a frame needs to look good, at this size and colour depth.
    pub(crate) fn target_bytes(&self) -> f64 {
        /// A noisy picture takes about this much as an image.
        const IMAGE_BYTES_PER_PIXEL: f64 = 2.0;
        match self.viewport() {
            Some(viewport) if viewport.image.is_some() => {
                IMAGE_BYTES_PER_PIXEL * f64::from(viewport.overlay_size().element_product())
            }
            viewport => target_frame_bytes(
                viewport.map_or(1, |viewport| viewport.area.area()),
                self.settings.colors,
            ),
        }
    }

    /// Where things are on the open map at this moment, for picking one of them.
    pub(super) fn map_layout(&self) -> Option<MapLayout> {
        let (map, viewport) = self.mode.map.as_ref().zip(self.viewport())?;
        Some(map.layout(&self.sim, viewport.aspect(), viewport.dots()))
    }

    pub(super) fn viewpoint(&mut self) -> Viewpoint {
        if let Some(watch) = &self.mode.watch {
            return watch.camera.viewpoint(&watch.sim, self.settings.reduced_motion);
        }
        if let Some(viewpoint) = self.answer_viewpoint() {
            return viewpoint;
        }
        match &mut self.mode.replay {
            Some(replay) => replay.viewpoint(self.settings.reduced_motion),
            None => self.camera.viewpoint(&self.sim, self.settings.reduced_motion),
        }
    }

    pub(super) fn shown_look(&mut self) -> &mut Look {
        let live = self.mode.watch.as_mut().map_or(&mut self.camera, |watch| &mut watch.camera);
        self.mode.replay.as_mut().map_or(&mut live.look, |replay| &mut replay.look)
    }

    /// Returns `None` if the window is too small.
    pub(super) fn viewport(&self) -> Option<Viewport> {
        let image = self.image_format();
        Some(Viewport {
            area: self.layout()?.view,
            cell_aspect: self.cell_aspect(),
            is_classic: self.is_classic(),
            is_moving: false,
            detail: match self.host.output.detail {
                // An image is made smaller instead.
                Detail::Coarse | Detail::Minimal if image.is_some() => Detail::Plain,
                detail => detail,
            },
            glyphs: match self.settings.glyphs {
                // The block characters are among those of ambiguous width.
                Glyphs::Pixels | Glyphs::Blocks if image.is_none() && self.has_wide_symbols() => {
                    Glyphs::Braille
                }
                Glyphs::Pixels if image.is_none() => Glyphs::Blocks,
                glyphs => glyphs,
            },
            image,
        })
    }

    pub(super) fn layout(&self) -> Option<Layout> {
        self.layout_within(self.max_view_cells())
    }

    pub(super) fn layout_within(&self, max_view_cells: Option<u32>) -> Option<Layout> {
        let rules = LayoutRules {
            cell_aspect: self.cell_aspect(),
            shape: if self.is_classic() { ViewShape::Square } else { ViewShape::Wide },
            hud: self.settings.hud,
            max_view_cells,
            avoids_last_row: matches!(self.image_protocol(), Some(ImageProtocol::Sixel { .. })),
        };
        Layout::new(self.host.window.size, rules)
    }

    /// Whether the picture is 64x64.
    fn is_classic(&self) -> bool {
        const MIN_NATIVE_ROWS: u16 = 30;
        match self.settings.resolution {
            Resolution::Auto => {
                self.host.window.size.height < MIN_NATIVE_ROWS && self.image_format().is_none()
            }
            Resolution::Classic => true,
            Resolution::Native => false,
        }
    }

    fn cell_aspect(&self) -> f32 {
        self.settings.cell_shape.unwrap_or(self.host.window.cell_aspect)
    }
}
