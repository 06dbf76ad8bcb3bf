//! A pinhole camera at the origin, which converts between world axes, view space and pixels.

use glam::{Mat3A, Quat, UVec2, Vec2, Vec3A};

/// In view space, X is to the right, Y is down and Z is ahead, to match pixel coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    /// The size of the picture in pixels.
    pub(crate) size: UVec2,
    /// The tangents of half the horizontal and the vertical field of view.
    pub(crate) tan_half_fov: Vec2,
    /// The horizontal and vertical focal lengths, in pixels.
    focal_length: Vec2,
    /// How many times finer than a pixel the finest detail may be.
    detail: f32,
    /// The secants of half the field of view.
    secants: Vec2,
    to_world: Mat3A,
    to_view: Mat3A,
}

impl Camera {
    /// A camera that looks along the -Z axis of `attitude`, with +Y up.
    ///
    /// Pixels need not be square. `tan_half_fov` has the aspect ratio of the picture as it will be
    /// displayed, which keeps circles round.
    pub(crate) fn new(attitude: Quat, size: UVec2, tan_half_fov: Vec2) -> Self {
        let to_world = Mat3A::from_quat(attitude) * Mat3A::from_diagonal([1.0, -1.0, -1.0].into());
        let focal_length = size.as_vec2() / (2.0 * tan_half_fov);
        let secants = (tan_half_fov * tan_half_fov + 1.0).sqrt();
        Self {
            size,
            tan_half_fov,
            focal_length,
            detail: 1.0,
            secants,
            to_world,
            to_view: to_world.transpose(),
        }
    }

    /// The same view at a different resolution.
    pub(crate) fn resized(&self, size: UVec2) -> Self {
        Self { size, focal_length: size.as_vec2() / (2.0 * self.tan_half_fov), ..*self }
    }

    /// The same view with detail that is this many times finer. That suits a picture that will be
    /// filtered down, which averages away the aliasing.
    pub(crate) fn with_detail(self, detail: f32) -> Self {
        Self { detail, ..self }
    }

    /// The rotation from the world's axes into view space.
    #[inline]
    pub(crate) fn world_to_view(&self) -> Mat3A {
        self.to_view
    }

    /// The rotation from view space into the world's axes.
    #[inline]
    pub(crate) fn view_to_world(&self) -> Mat3A {
        self.to_world
    }

    /// The angle that a pixel at the centre of the picture covers vertically, in radians.
    #[inline]
    pub(crate) fn pixel_angle(&self) -> f32 {
        1.0 / self.focal_length.y
    }

    /// The angle of the finest detail that is worth drawing, in radians. Levels of detail use this.
    #[inline]
    pub(crate) fn detail_angle(&self) -> f32 {
        self.pixel_angle() / self.detail
    }

    /// The focal lengths: the number of pixels in one unit of view space at depth 1.
    #[inline]
    pub(super) fn focal_length(&self) -> Vec2 {
        self.focal_length
    }

    /// The size of a pixel in view space, at depth 1.
    #[inline]
    pub(crate) fn pixel_pitch(&self) -> Vec2 {
        1.0 / self.focal_length
    }

    /// The pixel coordinates of a view-space point, which must be in front of the camera.
    #[inline]
    pub(crate) fn project(&self, view: Vec3A) -> Vec2 {
        (Vec2::new(view.x, view.y) / view.z + self.tan_half_fov) * self.focal_length
    }

    /// The X and Y of the view-space point at depth 1 that projects to `pixel`.
    #[inline]
    pub(crate) fn unproject(&self, pixel: Vec2) -> Vec2 {
        pixel / self.focal_length - self.tan_half_fov
    }

    /// The pixel coordinates of a point in the world's axes, if it is in the picture.
    #[inline]
    pub(crate) fn project_visible(&self, point: Vec3A) -> Option<Vec2> {
        let view = self.to_view * point;
        let limit = self.tan_half_fov * view.z;
        (view.x.abs() < limit.x && view.y.abs() < limit.y).then(|| self.project(view))
    }

    /// A conservative frustum test: whether any part of a sphere can be in the picture. `centre` is
    /// in view space.
    #[inline]
    pub(crate) fn may_see(&self, centre: Vec3A, radius: f32) -> bool {
        let beyond = centre.abs().truncate() - self.tan_half_fov * centre.z;
        (centre.z > -radius) & beyond.cmplt(self.secants * radius).all()
    }
}
