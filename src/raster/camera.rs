//! A pinhole at the origin: between directions, view space and pixels.

use glam::{Mat3A, Quat, UVec2, Vec2, Vec3A};

/// View space has X to the right, Y down and Z ahead, as the pixels do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub(crate) size: UVec2,
    /// The tangents of half the field of view, across and down.
    pub(crate) half_view: Vec2,
    /// Pixels to a unit of tangent.
    focal: Vec2,
    /// The secants of half the field of view.
    secants: Vec2,
    to_world: Mat3A,
    to_view: Mat3A,
}

impl Camera {
    /// A camera that looks along the -Z of `attitude`, with its +Y up. Pixels need not be square:
    /// `half_view` has the shape of the picture as it will be shown, which keeps circles round.
    pub(crate) fn new(attitude: Quat, size: UVec2, half_view: Vec2) -> Self {
        let to_world = Mat3A::from_quat(attitude) * Mat3A::from_diagonal([1.0, -1.0, -1.0].into());
        let focal = size.as_vec2() / (2.0 * half_view);
        let secants = (half_view * half_view + 1.0).sqrt();
        Self { size, half_view, focal, secants, to_world, to_view: to_world.transpose() }
    }

    /// The same view with another number of pixels.
    pub(crate) fn resized(&self, size: UVec2) -> Self {
        Self { size, focal: size.as_vec2() / (2.0 * self.half_view), ..*self }
    }

    /// The rotation from the world's axes into view space.
    #[inline]
    pub(crate) fn view(&self) -> Mat3A {
        self.to_view
    }

    #[inline]
    pub(crate) fn world(&self) -> Mat3A {
        self.to_world
    }

    /// The angle that a pixel in the middle covers, in radians.
    #[inline]
    pub(crate) fn pixel_angle(&self) -> f32 {
        1.0 / self.focal.y
    }

    /// Pixels to a unit of view space, at depth 1.
    #[inline]
    pub(super) fn focal(&self) -> Vec2 {
        self.focal
    }

    /// The size of a pixel in view space, at depth 1.
    #[inline]
    pub(super) fn pixel_pitch(&self) -> Vec2 {
        1.0 / self.focal
    }

    /// The pixel coordinates of a point in view space that is ahead.
    #[inline]
    pub(crate) fn project(&self, view: Vec3A) -> Vec2 {
        (Vec2::new(view.x, view.y) / view.z + self.half_view) * self.focal
    }

    /// The X and Y of the view-space point at depth 1 that projects to `pixel`.
    #[inline]
    pub(crate) fn unproject(&self, pixel: Vec2) -> Vec2 {
        pixel / self.focal - self.half_view
    }

    /// The pixel coordinates of a point in the world's axes, if it is in the picture.
    #[inline]
    pub(crate) fn locate(&self, point: Vec3A) -> Option<Vec2> {
        let view = self.to_view * point;
        let limit = self.half_view * view.z;
        (view.x.abs() < limit.x && view.y.abs() < limit.y).then(|| self.project(view))
    }

    /// Whether any of a ball, whose centre is in view space, can be in the picture.
    #[inline]
    pub(crate) fn may_see(&self, centre: Vec3A, radius: f32) -> bool {
        let beyond = centre.abs().truncate() - self.half_view * centre.z;
        (centre.z > -radius) & beyond.cmplt(self.secants * radius).all()
    }
}
