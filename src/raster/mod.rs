//! A software rasteriser, which knows nothing about the game.
//!
//! Shading is deferred. Triangles and spheres are first depth-tested into a multisampled
//! [`Coverage`] buffer. Each surface that is visible in a pixel is then shaded once, into a
//! [`Framebuffer`] of linear light. Points and lines go in an [`Overlay`], which has the resolution
//! of the terminal's braille dots.
//!
//! Positions are in metres from the eye. Depth is stored as its reciprocal in a float, so its error
//! is a fixed fraction of the distance, from the cockpit out to the stars.

mod bitmap;
mod camera;
mod coverage;
mod fragments;
mod framebuffer;
mod lattice;
mod mesh;
mod overlay;
mod parallel;
mod resolve;
mod sphere;
mod triangle;
mod vertex;

pub(crate) use bitmap::Bitmap;
pub(crate) use camera::Camera;
pub(crate) use coverage::{Coverage, Cylinder, SurfaceTag};
pub(crate) use fragments::{Fragments, Radiance};
#[cfg(test)]
pub(crate) use framebuffer::Pixel;
pub(crate) use framebuffer::{Framebuffer, LUMA_WEIGHTS, Rgb, gamma_encode, luma, rgb};
pub(crate) use mesh::Mesh;
pub(crate) use overlay::{Mark, Overlay};
pub(crate) use parallel::{map_rows, parallel_map};
pub(crate) use sphere::Sphere;
pub(crate) use vertex::Vertex;

#[cfg(test)]
mod tests;
