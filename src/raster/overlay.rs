//! Points and lines at the resolution of the terminal's dots, so that a star is one sharp dot in a
//! window of any size.

use glam::{IVec2, UVec2, Vec2};

use super::Rgb;

/// A grid of dots over the picture. Few are ever set, so they are stored as a list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    size: UVec2,
    /// How many of the overlay's dots span one braille dot. Markers are scaled by this.
    scale: f32,
    dots: Vec<(UVec2, Mark)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// Light that is added to the picture, such as a star.
    Glow(Rgb),
    /// A marker, which must be legible whatever is behind it.
    Marker(Rgb),
}

impl Overlay {
    pub(crate) fn reset(&mut self, size: UVec2) {
        (self.size, self.scale) = (size, 1.0);
        self.dots.clear();
    }

    /// Says that the overlay is this many times finer than the terminal's braille dots.
    pub(crate) fn set_scale(&mut self, scale: f32) {
        self.scale = scale;
    }

    pub(crate) fn scale(&self) -> f32 {
        self.scale
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    pub(crate) fn dots(&self) -> &[(UVec2, Mark)] {
        &self.dots
    }

    /// Sets one dot, if it is in the picture.
    pub(crate) fn point(&mut self, dot: IVec2, mark: Mark) {
        if dot.cmpge(IVec2::ZERO).all() && dot.as_uvec2().cmplt(self.size).all() {
            self.dots.push((dot.as_uvec2(), mark));
        }
    }

    /// Draws an unbroken line. `mark` is called with each dot's position and its fraction of the
    /// way along the line. It can return `None` to hide the dot, for example after a depth test.
    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, mark: impl Fn(Vec2, f32) -> Option<Mark>) {
        let (first, last) = (from.floor(), to.floor());
        let max_steps = self.size.element_sum() as f32;
        let steps = (last - first).abs().max_element().max(1.0);
        for step in 0..=(last - first).abs().max_element().min(max_steps) as u32 {
            let fraction = step as f32 / steps;
            let at = first.lerp(last, fraction) + 0.5;
            if let Some(mark) = mark(at, fraction) {
                self.point(at.floor().as_ivec2(), mark);
            }
        }
    }
}
