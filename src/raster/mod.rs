//! A rasteriser that knows no game.
//!
//! Drawing is deferred. Triangles and spheres first claim samples of a [`Coverage`] buffer by depth;
//! then each surface that shows in a pixel is shaded once, into a [`Framebuffer`] of linear light.
//! Points and lines go in an [`Overlay`], which has a dot for each of the terminal's.
//!
//! Positions are in metres from the eye. Depth is kept as its reciprocal in a float, so its error
//! is a fixed share of the distance, from a cockpit to a star.

mod camera;
mod coverage;
mod framebuffer;
mod mesh;
mod overlay;
mod resolve;
mod sphere;
mod triangle;

pub(crate) use camera::Camera;
pub(crate) use coverage::{Coverage, Tag};
pub(crate) use framebuffer::{Framebuffer, Pixel, Rgb, luma, rgb, tones};
pub(crate) use mesh::Mesh;
pub(crate) use overlay::{Mark, Overlay};
pub(crate) use resolve::{Fragments, Seen};
pub(crate) use sphere::Sphere;
pub(crate) use triangle::Vertex;

#[cfg(test)]
mod tests;
