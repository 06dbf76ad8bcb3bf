//! Draws a frame. Drawing changes nothing but caches, so a host may skip any frames that it likes.

use std::time::Duration;

use ratatui::layout::Rect;

use super::mode::Dialog;
use super::viewport::Viewport;
use super::{Game, Photo, hints};
use crate::places::ShareCode;
use crate::raster::Framebuffer;
use crate::scene::Viewpoint;
use crate::settings::Resolution;
use crate::term::{Screen, target_frame_bytes};
use crate::ui::{self, HeaderFlags, Hud, Layout, MapLayout, Readout, ViewShape};

/// The stages of a frame, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FrameStage {
    Scene,
    Cells,
    Instruments,
}

impl Game {
    /// Draws a frame. `finished` is called after each stage, so that a benchmark can time them.
    pub(crate) fn draw(&mut self, mut finished: impl FnMut(FrameStage)) -> &Screen {
        self.compositor.clear(self.host.window.size);
        let Some((layout, viewport)) = self.layout().zip(self.viewport()) else {
            ui::draw_too_small(&mut self.compositor.text);
            return self.compositor.compose(&self.picture.cells, Rect::ZERO, &self.settings);
        };
        let map_layout = self.draw_view(&viewport);
        finished(FrameStage::Scene);
        self.picture.fit_cells();
        finished(FrameStage::Cells);
        self.draw_instruments(layout, map_layout.as_ref());
        let screen = self.compositor.compose(&self.picture.cells, layout.view, &self.settings);
        finished(FrameStage::Instruments);
        screen
    }

    /// Fills the framebuffer and the overlay, with the map if it is open and with the scene if not.
    fn draw_view(&mut self, viewport: &Viewport) -> Option<MapLayout> {
        let viewpoint = self.viewpoint();
        let Self { sim, picture, .. } = self;
        if let Some(map) = &self.mode.map {
            picture.overlay.reset(viewport.dots());
            return Some(map.paint(
                sim,
                &self.host.peers,
                viewport.aspect(),
                &mut picture.frame,
                &mut picture.overlay,
            ));
        }
        let camera =
            picture.render(sim.flight(), viewpoint, viewport, self.settings.reduced_motion);
        let pointer = self.manual_input.pointer;
        ui::draw_markers(
            &camera.resized(viewport.dots()),
            &Readout::new(sim),
            pointer,
            &mut picture.overlay,
        );
        None
    }

    fn draw_instruments(&mut self, layout: Layout, map_layout: Option<&MapLayout>) {
        let hint = hints::hint(self);
        let Self { sim, logbook, settings, bindings, host, .. } = self;
        let readout = Readout::new(sim);
        let hud = &mut Hud {
            layout,
            glyphs: settings.glyphs,
            bindings,
            buffer: &mut self.compositor.text,
        };
        if let Some(map_layout) = map_layout {
            map_layout.draw_labels(hud);
        }
        ui::draw_panels(
            hud,
            &readout,
            if map_layout.is_some() { &host.peers } else { &[] },
            settings,
        );
        ui::draw_hint(hud, &hint);
        if let Some(caption) = self.messages.caption() {
            ui::draw_caption(hud, caption);
        }
        ui::draw_brake_alarm(hud, &readout);
        let flags = HeaderFlags {
            is_recording: host.is_recording,
            is_store_unwritable: logbook
                .as_ref()
                .is_some_and(|logbook| logbook.is_store_unwritable),
            is_paused: self.mode.is_paused,
        };
        ui::draw_header(hud, &readout, flags);
        match (&self.mode.dialog, logbook.as_ref()) {
            (Some(Dialog::Help), _) => ui::draw_help(hud),
            (Some(Dialog::Menu(menu)), logbook) => menu.list(settings, logbook).draw_as_menu(hud),
            (Some(Dialog::Autopilot), _) => ui::draw_autopilot_list(hud, sim),
            (Some(Dialog::Logbook(browser)), Some(logbook)) => {
                browser.list(logbook).draw_as_logbook(hud)
            }
            (Some(Dialog::Share), logbook) => {
                let is_on_a_server = logbook.is_some_and(|logbook| logbook.is_shared);
                ui::draw_share_code(hud, &ShareCode::of(sim.flight()).to_string(), is_on_a_server);
            }
            (Some(Dialog::Logbook(_)) | None, _) => ui::draw_crash_if_wrecked(hud, sim.flight()),
        }
    }

    /// Draws the view alone, and returns its cells and its pixels. Returns `None` if the window is too small.
    pub(crate) fn render_view(&mut self) -> Option<(&Screen, Framebuffer)> {
        let (viewport, viewpoint) = (self.viewport()?, self.viewpoint());
        let picture = &mut self.picture;
        picture.render(self.sim.flight(), viewpoint, &viewport, self.settings.reduced_motion);
        picture.fit_cells();
        Some((&picture.cells, picture.frame.with_overlay(&picture.overlay)))
    }

    /// Copies what is needed to render the present view later.
    pub(crate) fn snapshot_view(&self) -> Photo {
        Photo::new(self.flight(), self.viewpoint())
    }

    /// How long a frame may stay on the screen before another is worth drawing.
    pub(crate) fn min_frame_interval(&self) -> Duration {
        /// In radians a second. A view that moves more slowly shifts by under a tenth of a dot in a slow frame.
        const SLOW_MOTION: f64 = 0.05;
        const SLOW_FRAME: Duration = Duration::from_micros(1_000_000 / 24);
        /// While time is stopped, only toasts come and go.
        const STILL_FRAME: Duration = Duration::from_millis(250);
        if self.clock.is_player_active() {
            Duration::ZERO
        } else if self.mode.is_time_stopped() {
            STILL_FRAME
        } else if self.flight().apparent_motion() * f64::from(self.sim.helm().warp) < SLOW_MOTION {
            SLOW_FRAME
        } else {
            Duration::ZERO
        }
    }

    /// The bytes that a frame needs to look good, at this size and colour depth.
    pub(crate) fn target_bytes(&self) -> f64 {
        target_frame_bytes(self.size().element_product(), self.settings.colors)
    }

    /// Where things are on the open map at this moment, for picking one of them.
    pub(super) fn map_layout(&self) -> Option<MapLayout> {
        let (map, viewport) = self.mode.map.as_ref().zip(self.viewport())?;
        Some(map.layout(&self.sim, viewport.aspect(), viewport.dots()))
    }

    pub(super) fn viewpoint(&self) -> Viewpoint {
        self.camera.viewpoint(self.flight(), self.settings.reduced_motion)
    }

    /// Returns `None` if the window is too small.
    pub(super) fn viewport(&self) -> Option<Viewport> {
        let area = self.layout()?.view;
        Some(Viewport {
            area,
            cell_aspect: self.cell_aspect(),
            resolution: self.settings.resolution,
        })
    }

    fn layout(&self) -> Option<Layout> {
        let shape = match self.settings.resolution {
            Resolution::Classic => ViewShape::Square,
            Resolution::Native => ViewShape::Wide,
        };
        Layout::new(self.host.window.size, self.cell_aspect(), shape)
    }

    fn cell_aspect(&self) -> f32 {
        self.settings.cell_shape.unwrap_or(self.host.window.cell_aspect)
    }
}
