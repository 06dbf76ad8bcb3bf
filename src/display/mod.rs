//! Turns one shot of a flight, and the text that goes with it, into a screen of cells. It knows nothing of the game.

mod compose;
mod grading;
mod instruments;
mod photo;
mod picture;
mod shot;
mod surface;
mod test_card;
mod text_cells;
mod viewport;
mod window;

use std::cell::Cell;

use crate::raster::Bitmap;
use crate::scene::Detail;
use crate::term::Screen;
use crate::ui::{self, Hud, Readout};
use compose::{Compositor, TextContext};
pub(crate) use instruments::{Instruments, PlayerText};
pub(crate) use photo::Photo;
use picture::Picture;
pub(crate) use shot::{Ping, Shot, SteadyText};
pub(crate) use surface::{OutputLimits, Surface};
pub(crate) use test_card::test_card;
pub(crate) use viewport::Viewport;
pub(crate) use window::Window;

/// Everything here is a cache or a reused buffer.
#[derive(Default)]
pub(crate) struct Display {
    picture: Picture,
    compositor: Compositor,
}

thread_local! {
    /// All the games that are seldom drawn on a thread share this. Nothing that a frame leaves in it shows in the next.
    static SPARE_PICTURE: Cell<Picture> = Cell::default();
}

/// The stages of a frame, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FrameStage {
    Scene,
    Cells,
    Instruments,
}

impl Display {
    /// Draws a frame. `instruments` is not called if the last frame's will do. `finished` is called after each stage,
    /// so that a benchmark can time them.
    pub(crate) fn draw<'a>(
        &mut self,
        surface: &Surface,
        mut shot: Shot,
        instruments: impl FnOnce() -> Instruments<'a>,
        mut finished: impl FnMut(FrameStage),
    ) -> &Screen {
        let Self { picture, compositor } = self;
        let (size, settings) = (surface.window.size, &surface.settings);
        let Some((layout, viewport)) = surface.layout().zip(surface.viewport()) else {
            compositor.clear(size);
            ui::draw_too_small(&mut compositor.text);
            return compositor.compose(&mut Screen::default(), settings, false);
        };
        let viewport = Viewport { is_moving: shot.is_moving, ..viewport };
        if surface.limits.is_seldom_drawn {
            *picture = SPARE_PICTURE.take();
        }
        let readout = Readout::new(shot.sim, shot.trip.take());
        let labels = shot.draw(&readout, &viewport, settings, picture);
        finished(FrameStage::Scene);
        picture.fit_to_terminal(&viewport, settings.colors);
        finished(FrameStage::Cells);

        let keeps_text = match shot.steady_text {
            Some(SteadyText { notice, tick }) if surface.limits.detail == Detail::Minimal => {
                compositor.keep_text_or_clear(TextContext { size, layout, notice }, tick)
            }
            _ => {
                compositor.clear(size);
                false
            }
        };
        if !keeps_text {
            let instruments = instruments();
            let (glyphs, bindings) = (viewport.glyphs, instruments.bindings);
            let hud = &mut Hud { layout, glyphs, bindings, buffer: &mut compositor.text };
            labels.draw(hud);
            instruments.draw(hud, settings, readout, shot.sim.flight(), &shot.peers);
        }
        let screen = compositor.compose(&mut picture.cells, settings, surface.has_wide_symbols());
        if surface.limits.is_seldom_drawn {
            SPARE_PICTURE.set(std::mem::take(picture));
        }
        finished(FrameStage::Instruments);
        screen
    }

    /// Draws the scene alone, and returns its cells and its pixels. Returns `None` if the window is too small.
    pub(crate) fn draw_scene(
        &mut self,
        surface: &Surface,
        shot: &Shot,
    ) -> Option<(&Screen, Bitmap)> {
        let (viewport, picture) = (surface.viewport()?, &mut self.picture);
        picture.begin(&viewport);
        picture.render(shot.scenario(), &viewport, surface.settings.reduced_motion);
        let bitmap = picture.to_bitmap(viewport.picture_size());
        picture.fit_to_terminal(&viewport, surface.settings.colors);
        Some((&picture.cells, bitmap))
    }

    #[cfg(test)]
    pub(crate) fn framebuffer(&self) -> &crate::raster::Framebuffer {
        &self.picture.frame
    }
}
