//! Tests of the rasteriser against simple ray casting.

use glam::{Affine3A, DVec3, Quat, UVec2, Vec2, Vec3, Vec3A};

use super::coverage::{SAMPLE_X, SAMPLE_Y, sample_offsets};
use super::*;
use crate::math::simd::{Vec3x16, gather};
use crate::universe::Rng;

fn camera() -> Camera {
    Camera::new(Quat::IDENTITY, UVec2::splat(64), Vec2::splat(0.7))
}

fn tag(surface: u16) -> SurfaceTag {
    SurfaceTag { surface: surface + 1, face: 0 }
}

fn draw(coverage: &mut Coverage, corners: [Vec3A; 3], tag: SurfaceTag) {
    let vertices = Vertex::project_all(&camera(), &Vec3x16::gather(|lane| corners[lane % 3]));
    coverage.triangles(&vertices, &[[0, 1, 2]], tag.surface);
}

/// Each sample's view-space ray at depth 1, with the sample's inverse depth and tag.
fn samples(coverage: &Coverage) -> impl Iterator<Item = (Vec3A, f32, SurfaceTag)> {
    (0..64 * coverage.rows.len() as u32).flat_map(|index| {
        let [samples] =
            coverage.pixels(coverage.index(index % 64, coverage.rows.start + index / 64));
        (0..4).map(move |lane| {
            let within = Vec2::new(
                sample_offsets(SAMPLE_X).to_array()[lane],
                sample_offsets(SAMPLE_Y).to_array()[lane],
            );
            let pixel = Vec2::new((index % 64) as f32, (index / 64) as f32) + within;
            (
                camera().unproject(pixel).extend(1.0).into(),
                samples.inverse_depth.to_array()[lane],
                samples.tag(lane),
            )
        })
    })
}

#[test]
fn triangles_cover_what_rays_hit_at_the_depth_they_hit_it() {
    let mut rng = Rng::from_seed(1);
    let (mut hits, mut mismatches, mut depth_error) = (0.0, 0.0, 0.0);
    for _ in 0..300 {
        // Many of these pass behind the eye, and must be clipped.
        let [a, b, c] = [(); 3].map(|()| rng.in_cube(-9.0..9.0).as_vec3a() + Vec3A::Z * 6.0);
        let mut coverage = Coverage::new(camera(), 0..64);
        draw(&mut coverage, [a, b, c], tag(0));
        let normal = (b - a).cross(c - a);
        for (ray, inverse_depth, _) in samples(&coverage) {
            let depth = normal.dot(a) / normal.dot(ray);
            let inside = [(a, b), (b, c), (c, a)].iter().all(|(p, q)| p.cross(*q).dot(ray) < 0.0);
            let hit = inside && depth > 0.1;
            hits += f32::from(hit);
            mismatches += f32::from(hit != (inverse_depth > 0.0));
            depth_error +=
                if hit && inverse_depth > 0.0 { (inverse_depth * depth - 1.0).abs() } else { 0.0 };
        }
    }
    assert!(hits > 1e5 && mismatches / hits < 0.003 && depth_error / hits < 0.002);
}

#[test]
fn a_closed_mesh_around_the_eye_covers_every_sample_exactly_once() {
    let mut rng = Rng::from_seed(2);
    for subdivisions in [0, 0, 0, 1, 1, 1, 2, 2] {
        let rotation = rng.tilt(3.0).as_quat();
        let shift = rng.in_cube(-1.0..1.0).as_vec3a();
        let mesh = Mesh::icosphere(subdivisions).warped(|point| rotation * point * 4.0 + shift);
        let mut counts = vec![0; 64 * 64 * 4];
        for &[a, b, c] in &mesh.faces {
            let mut coverage = Coverage::new(camera(), 0..64);
            draw(&mut coverage, [a, c, b].map(|index| mesh.points()[usize::from(index)]), tag(0));
            for (count, (_, inverse_depth, _)) in counts.iter_mut().zip(samples(&coverage)) {
                *count += u32::from(inverse_depth > 0.0);
            }
        }
        assert!(counts.iter().all(|&count| count == 1));
    }
}

#[test]
fn surfaces_a_ten_thousandth_apart_do_not_z_fight_at_any_distance() {
    for distance in [1.0, 1e3, 1e6, 5e8] {
        for order in [[0, 1], [1, 0]] {
            let mut coverage = Coverage::new(camera(), 0..64);
            for layer in order {
                let radius = distance * (0.3 - 1e-4 * f64::from(layer));
                coverage.sphere(&Sphere::new(DVec3::NEG_Z * distance, radius), tag(layer));
            }
            let surfaces = || samples(&coverage).map(|(_, _, tag)| tag.surface);
            assert!(
                surfaces().any(|surface| surface == 1) && surfaces().all(|surface| surface != 2)
            );
        }
    }
}

#[test]
fn spheres_match_ray_casting_in_double_precision() {
    let mut rng = Rng::from_seed(3);
    for case in 0..200 {
        let radius = libm::exp(rng.range(0.0..11.0));
        let distance = radius * [1.0002, 0.999, 1.5, 40.0][case % 4];
        let centre = (rng.direction() + DVec3::NEG_Z).normalize() * distance;
        let mut coverage = Coverage::new(camera(), 0..64);
        coverage.sphere(&Sphere::new(centre, radius), tag(0));
        let wrong = samples(&coverage).filter(|&(view, inverse_depth, _)| {
            let ray = (camera().view_to_world() * view).as_dvec3();
            let along = ray.normalize().dot(centre);
            let half_chord = (along * along - distance * distance + radius * radius).sqrt();
            let hit = if distance < radius { along + half_chord } else { along - half_chord };
            let exact = if hit > 0.0 { ray.length() / hit } else { 0.0 };
            (f64::from(inverse_depth) - exact).abs() > 0.01 * exact
        });
        assert!(wrong.count() < 20, "case {case}");
    }
}

#[test]
fn bands_of_rows_hold_the_same_samples_as_the_whole_picture() {
    let mut rng = Rng::from_seed(4);
    let mesh = Mesh::icosphere(1);
    for _ in 0..100 {
        let [at, centre] = [(); 2].map(|()| rng.in_cube(-6.0..6.0) + DVec3::NEG_Z * 6.0);
        let scale = rng.in_cube(0.2..4.0).as_vec3();
        let pose =
            Affine3A::from_scale_rotation_translation(scale, rng.tilt(3.0).as_quat(), at.as_vec3());
        let draw = |rows| {
            let mut coverage = Coverage::new(camera(), rows);
            coverage.mesh(&mesh, pose, 1);
            coverage.sphere(&Sphere::new(centre, 2.0), tag(1));
            Vec::from_iter(samples(&coverage).map(|(_, inverse_depth, tag)| (inverse_depth, tag)))
        };
        assert!([draw(0..9), draw(9..40), draw(40..64)].concat() == draw(0..64));
    }
}

#[test]
fn normals_are_interpolated_in_perspective() {
    let mesh = Mesh::icosphere(2).smoothed();
    let centre = Vec3A::NEG_Z * 1.6;
    let pose = Affine3A::from_translation(centre.into());
    let (rasterise, mut frame) =
        (|coverage: &mut Coverage| coverage.mesh(&mesh, pose, 1), Framebuffer::default());
    frame.render(&camera(), rasterise, &[0, 1], |shader, fragments| {
        let points = fragments.ray * fragments.distance - centre;
        let error = |lane: usize, tag: &SurfaceTag| {
            mesh.normal_at(tag.face, points.lane(lane)).angle_between(points.lane(lane))
        };
        let errors = gather(|lane| {
            fragments.tags.get(lane).filter(|_| shader == 1).map_or(0.0, |tag| error(lane, tag))
        });
        Radiance { light: errors.into(), transmittance: (shader as f32).into() }
    });
    let covered: f32 = frame.pixels().map(|pixel| pixel.transmittance).sum();
    let error: f32 = frame.pixels().map(|pixel| pixel.light.x).sum();
    assert!(covered > 3000.0 && error / covered < 0.02, "{}", error / covered);
}

#[test]
fn a_pixel_is_the_mean_of_its_samples_whether_or_not_its_tile_has_an_edge() {
    let (mut rng, mesh) = (Rng::from_seed(1), Mesh::icosphere(1));
    for size in [UVec2::new(64, 64), UVec2::new(37, 50), UVec2::new(3, 2)] {
        let camera = camera().resized(size);
        let poses = [(); 6].map(|()| {
            Affine3A::from_translation(rng.in_cube(-2.0..2.0).as_vec3() + Vec3::NEG_Z * 5.0)
        });
        let rasterise = |coverage: &mut Coverage| {
            (1..).zip(poses).for_each(|(surface, pose)| coverage.mesh(&mesh, pose, surface))
        };
        let (mut frame, mut coverage) = (Framebuffer::default(), Coverage::new(camera, 0..size.y));
        rasterise(&mut coverage);
        frame.render(&camera, rasterise, &[0, 1, 2, 1, 2, 1, 2], |_, fragments| {
            let surface =
                |lane: usize| fragments.tags.get(lane).map_or(0.0, |tag| tag.surface.into());
            Radiance::opaque(gather(surface).into())
        });
        for (index, pixel) in (0..).zip(frame.pixels()) {
            let [samples] = coverage.pixels(coverage.index(index % size.x, index / size.x));
            let mean =
                (0..4).map(|sample| f32::from(samples.tag(sample).surface)).sum::<f32>() / 4.0;
            assert_eq!(pixel.light.x, mean);
        }
    }
}

#[test]
fn a_line_is_unbroken_and_reaches_both_ends() {
    let mut overlay = Overlay::default();
    overlay.reset(UVec2::splat(40));
    overlay.line(Vec2::new(2.2, 30.9), Vec2::new(35.5, 4.1), |_, _| Some(Mark::Marker(Rgb::ONE)));
    let dots: Vec<_> = overlay.dots().iter().map(|(dot, _)| dot.as_ivec2()).collect();
    assert_eq!((dots[0].to_array(), dots[dots.len() - 1].to_array()), ([2, 30], [35, 4]));
    assert!(dots.windows(2).all(|pair| (pair[1] - pair[0]).abs().max_element() == 1));
}
