//! Draws a frame. Drawing changes nothing but caches, so a host may skip any frames that it likes.

use std::time::Duration;

use super::mode::Dialog;
use super::viewport::Viewport;
use super::{Game, Photo, hints};
use crate::places::ShareCode;
use crate::raster::Bitmap;
use crate::scene::Viewpoint;
use crate::settings::{HudMode, Resolution};
use crate::term::{Glyphs, ImageProtocol, Screen, target_frame_bytes};
use crate::ui::{self, HeaderFlags, Hud, Layout, LayoutRules, MapLayout, Readout, ViewShape};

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
            return self.compositor.compose(&mut Screen::default(), &self.settings, false);
        };
        let map_layout = self.draw_view(&viewport);
        finished(FrameStage::Scene);
        self.picture.fit_to_terminal(&viewport, self.settings.colors);
        finished(FrameStage::Cells);
        self.draw_instruments(layout, viewport.glyphs, map_layout.as_ref());
        let has_wide_symbols = self.has_wide_symbols();
        let screen =
            self.compositor.compose(&mut self.picture.cells, &self.settings, has_wide_symbols);
        finished(FrameStage::Instruments);
        screen
    }

    /// Draws a frame for a recording, which has cells only, and is not limited by the player's link.
    pub(crate) fn draw_for_recording(&mut self) -> &Screen {
        let limits = std::mem::take(&mut self.host.output);
        self.draw(|_| ());
        self.host.output = limits;
        self.compositor.screen()
    }

    /// Draws the picture and the overlay: of the map if it is open, and of the scene if not.
    fn draw_view(&mut self, viewport: &Viewport) -> Option<MapLayout> {
        let viewpoint = self.viewpoint();
        let Self { sim, picture, settings, .. } = self;
        picture.begin(viewport);
        if let Some(map) = &self.mode.map {
            let layout = map.paint(
                sim,
                &self.host.peers,
                viewport.aspect(),
                &mut picture.frame,
                &mut picture.overlay,
            );
            picture.tone_map();
            return Some(layout);
        }
        let camera = picture.render(sim.flight(), viewpoint, viewport, settings.reduced_motion);
        if settings.hud != HudMode::Off {
            let (camera, pointer) =
                (camera.resized(picture.overlay.size()), self.manual_input.pointer);
            ui::draw_markers(
                &camera,
                &Readout::new(sim),
                pointer,
                viewport.glyphs,
                &mut picture.overlay,
            );
        }
        None
    }

    fn draw_instruments(&mut self, layout: Layout, glyphs: Glyphs, map_layout: Option<&MapLayout>) {
        let (hint, is_link_slow) = (hints::hint(self), self.is_link_slow());
        let Self { sim, logbook, settings, bindings, host, .. } = self;
        let readout = Readout::new(sim);
        let hud = &mut Hud { layout, glyphs, bindings, buffer: &mut self.compositor.text };
        if let Some(map_layout) = map_layout {
            map_layout.draw_labels(hud);
        }
        if let Some(caption) = self.messages.caption() {
            ui::draw_caption(hud, caption);
        }
        ui::draw_brake_alarm(hud, &readout);
        if settings.hud == HudMode::Off {
            ui::draw_notices_alone(hud, self.mode.is_paused, self.messages.toast());
        } else {
            let flags = HeaderFlags {
                is_recording: host.is_recording,
                is_store_unwritable: logbook
                    .as_ref()
                    .is_some_and(|logbook| logbook.is_store_unwritable),
                is_paused: self.mode.is_paused,
                is_link_slow,
            };
            ui::draw_header(hud, &readout, flags);
            ui::draw_panels(hud, &readout, if map_layout.is_some() { &host.peers } else { &[] });
            ui::draw_hint(hud, &hint);
        }
        match (&self.mode.dialog, logbook.as_ref()) {
            (Some(Dialog::Help), _) => ui::draw_help(hud),
            (Some(Dialog::Menu(menu)), logbook) => {
                menu.list(settings, logbook).draw_as_menu(menu.title(), hud)
            }
            (Some(Dialog::Autopilot), _) => ui::draw_autopilot_list(hud, sim),
            (Some(Dialog::Logbook(browser)), Some(logbook)) => {
                browser.list(logbook).draw_as_logbook(hud)
            }
            (Some(Dialog::Keys(editor)), _) => editor.list(bindings).draw_as_menu("Keys", hud),
            (Some(Dialog::Share), _) => {
                let code = ShareCode::of(sim.flight()).to_string();
                match &host.ssh_command {
                    Some(command) => ui::draw_invitation(hud, command, &code),
                    None => ui::draw_share_code(hud, &code),
                }
            }
            (Some(Dialog::Logbook(_)) | None, _) => ui::draw_crash_if_wrecked(hud, sim.flight()),
        }
    }

    /// Draws the view alone, and returns its cells and its pixels. Returns `None` if the window is too small.
    pub(crate) fn render_view(&mut self) -> Option<(&Screen, Bitmap)> {
        let (viewport, viewpoint) = (self.viewport()?, self.viewpoint());
        let picture = &mut self.picture;
        picture.begin(&viewport);
        picture.render(self.sim.flight(), viewpoint, &viewport, self.settings.reduced_motion);
        picture.fit_to_terminal(&viewport, self.settings.colors);
        Some((&picture.cells, picture.to_bitmap(viewport.picture_size())))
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
        /// Images are costly, so their time goes into resolution instead of a higher frame rate.
        const IMAGE_FRAME: Duration = Duration::from_millis(32);
        let interval = if self.clock.is_player_active() {
            Duration::ZERO
        } else if self.mode.is_time_stopped() {
            STILL_FRAME
        } else if self.flight().apparent_motion() * f64::from(self.sim.helm().warp) < SLOW_MOTION {
            SLOW_FRAME
        } else {
            Duration::ZERO
        };
        if self.image_format().is_some() { interval.max(IMAGE_FRAME) } else { interval }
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

    pub(super) fn viewpoint(&self) -> Viewpoint {
        self.camera.viewpoint(self.flight(), self.settings.reduced_motion)
    }

    /// Returns `None` if the window is too small.
    pub(super) fn viewport(&self) -> Option<Viewport> {
        let image = self.image_format();
        Some(Viewport {
            area: self.layout()?.view,
            cell_aspect: self.cell_aspect(),
            is_classic: self.is_classic(),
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

    fn layout(&self) -> Option<Layout> {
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

    /// Whether the framebuffer is 64x64.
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
