//! Shows the view as real pixels, with the kitty graphics protocol or as sixels.

mod adaptive_palette;
mod kitty;
mod sixel;

use glam::UVec2;

use super::{CellRole, Screen, ViewArea};
pub(super) use adaptive_palette::AdaptivePalette;
pub(super) use kitty::KittyEncoder;
pub(crate) use kitty::SharedMemory;
use sixel::SixelEncoder;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Image {
    pub(crate) protocol: ImageProtocol,
    pub(crate) size: UVec2,
    /// The red, green and blue levels of each pixel, in row-major order.
    pub(crate) pixels: Vec<[u8; 3]>,
    /// The size of a cell in the terminal's own pixels.
    pub(crate) cell_size: UVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageProtocol {
    Kitty,
    Sixel {
        /// How many colours an image may have.
        colors: u16,
    },
}

/// Remembers the image that the terminal shows, so that an unchanged one is not sent again.
#[derive(Default)]
pub(super) struct ImageEncoder {
    shown: Option<(Image, ViewArea)>,
    /// Whether the terminal may have moved or damaged that image.
    is_stale: bool,
    pub(super) kitty: KittyEncoder,
    sixel: SixelEncoder,
}

impl ImageProtocol {
    /// The bytes that remove the game's image from the screen and from the terminal's memory. They
    /// may clear the text as well.
    pub(crate) fn erase_sequence(self) -> &'static [u8] {
        match self {
            Self::Kitty => kitty::DELETE_IMAGE,
            Self::Sixel { .. } => b"\x1b[2J",
        }
    }
}

impl ImageEncoder {
    pub(super) fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    /// Erases the last image, unless the screen's image will exactly cover it. Returns whether it did.
    pub(super) fn erase_if_stale(&mut self, screen: &Screen, out: &mut Vec<u8>) -> bool {
        let is_stale = std::mem::take(&mut self.is_stale);
        let placement = |image: &Image, view: ViewArea| (image.protocol, image.cell_size, view);
        let next =
            screen.image.as_ref().zip(screen.view).map(|(image, view)| placement(image, view));
        let erased =
            self.shown.take_if(|(image, view)| is_stale || Some(placement(image, *view)) != next);
        out.extend(erased.iter().flat_map(|(image, _)| image.protocol.erase_sequence()));
        erased.is_some()
    }

    /// Appends the screen's image if it has changed, or if cells under it have been written.
    pub(super) fn encode(&mut self, screen: &Screen, is_damaged: bool, out: &mut Vec<u8>) {
        let Some((image, view)) = screen.image.as_ref().zip(screen.view) else { return };
        if !is_damaged && self.shown.as_ref().is_some_and(|(shown, _)| shown == image) {
            return;
        }
        let is_visible = |cell: UVec2| {
            screen.roles[(cell.y * screen.size.x + cell.x) as usize] == CellRole::Image
        };
        match image.protocol {
            ImageProtocol::Kitty => self.kitty.write(image, &view, is_visible, out),
            ImageProtocol::Sixel { colors } => {
                self.sixel.write(image, &view, colors.into(), is_visible, out)
            }
        }
        self.shown = Some((image.clone(), view));
    }
}

#[cfg(test)]
mod tests;
